/** What every page may know about this server. */
import { access, get } from "./api.js";

export const site = {
  /** @type {Api.Server} */
  server: { version: "", playbook: false, demo: false, consoleModules: [] },
  /** @type {Api.User} */
  user: { id: "", roles: [], approves: false, onlyChats: true },
  /** @type {Api.Agent[]} */
  agents: [],
  /** @type {Pack[]} */
  packs: [],
};

export const packSections = () => site.packs.flatMap((pack) => pack.sections ?? []);

export async function loadSite() {
  access.mode = (await get("/v1/auth")).mode;
  const [server, user, agents] = await Promise.all(["/v1/server", "/v1/auth/me", "/v1/agents?limit=1000"].map(get));
  Object.assign(site, { server, user, agents: agents.items });
  const modules = site.user.onlyChats ? [] : site.server.consoleModules;
  site.packs = await Promise.all(modules.map(async (url) => (await import(url)).default()));
  return site;
}

/**
 * Settles once the styles apply, or have failed to load.
 * @param {string} href
 */
export function addStylesheet(href) {
  return new Promise((done) => {
    const link = { rel: "stylesheet", href, onload: done, onerror: done };
    document.head.append(Object.assign(document.createElement("link"), link));
  });
}
