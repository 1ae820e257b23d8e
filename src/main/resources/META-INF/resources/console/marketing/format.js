/** The console's formats, with money and the names of channels. */
import { label as plainLabel, LOCALE } from "../format.js";
import { shop } from "./shop.js";

export * from "../format.js";

/**
 * With no symbol where the shop's currency is not known.
 * @param {number} amount
 */
export function money(amount, decimals = 0) {
  const currency = shop?.currency;
  return amount.toLocaleString(LOCALE, {
    style: currency ? "currency" : "decimal",
    currency,
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
}

/** @param {string} key */
export const label = (key) => (key === "sms" ? "SMS" : plainLabel(key.replace("in_app", "in-app")));
