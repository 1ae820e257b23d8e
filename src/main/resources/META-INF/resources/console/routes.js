/** The console's addresses. They are in the fragment, so the server has one page to serve. */
import { path } from "./api.js";
import { packSections } from "./site.js";

export function currentRoute() {
  const [, section = "", id = ""] = location.hash.split("/");
  return { section, id: new URLSearchParams(`id=${id}`).get("id") ?? "" };
}

/**
 * @param {string} section
 * @param {string} [id]
 */
export function addressOf(section, id) {
  return id ? path`#/${section}/${id}` : `#/${section}`;
}

/** @param {string} id its kind, a hyphen and a number */
export function addressOfResource(id) {
  const owner = packSections().find(({ resource }) => resource === id.split("-")[0]);
  return owner && addressOf(owner.section, id);
}
