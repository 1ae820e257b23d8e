import { get } from "../api.js";

/** @type {Api.Shop | undefined} absent if it could not be fetched */
export let shop;

export async function loadShop() {
  shop = await get("/v1/shop").catch(() => undefined);
}
