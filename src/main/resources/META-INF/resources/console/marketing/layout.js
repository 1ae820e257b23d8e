/** What the marketer's pages have in common. */
import { html } from "../libraries.js";
import { page } from "../ui/page.js";
import { Paged } from "../ui/paged.js";
import { empty, table } from "../ui/parts.js";
import { label } from "./format.js";
import { shop } from "./shop.js";

const TONES = new Map(
  Object.entries({
    good: ["running", "finished", "sent", "handed_over"],
    warn: ["paused", "skipped", "unknown"],
    bad: ["failed", "bounced"],
  }).flatMap(([tone, states]) => states.map((state) => [state, tone])),
);

/**
 * A page that shows the list at `/v1/section` as a table.
 * @template T
 * @param {string} section
 * @param {{ lead: string, headings: string[], row: (item: T) => unknown[] }} content
 * @returns {Page}
 */
export function listPage(section, { lead, headings, row }) {
  const title = label(section);
  /** @type {Paged<T>} */
  const list = new Paged(() => `/v1/${section}`);
  const draw = (/** @type {T[]} */ items) => table(title, headings, items.map(row));
  return { title, view: () => page({ title, lead }, list.view(draw, noneYet(section))) };
}

/**
 * A page about one thing, which has to be fetched before even its title is known.
 * @template T
 * @param {import("../ui/loaded.js").Loaded<T>} loaded
 * @param {(value: T) => unknown} draw
 */
export function pageOf(loaded, draw) {
  return html`<div class=${loaded.value ? "" : "page"}>${loaded.view(draw)}</div>`;
}

/** @param {string} state of a campaign, a message or an opportunity */
export function stateBadge(state) {
  return html`<span class="badge ${TONES.get(state) ?? ""}">${state === "outbox" ? "Kept here" : label(state)}</span>`;
}

/**
 * An empty list, with the next step.
 * @param {string} things
 */
export function noneYet(things, next = html`<a href="#/chat">Ask Launchpad</a> to build a campaign.`) {
  return empty(`No ${things} yet`, shop?.hasData ? next : html`Begin by <a href="#/import">importing your orders</a>.`);
}

/** @param {Api.Customer} customer */
export function nameOf({ customerId, firstName, lastName, email, phone }) {
  return (
    [firstName, lastName].filter(Boolean).join(" ") ||
    email ||
    (customerId ? `Customer ${customerId}` : (phone ?? "Erased customer"))
  );
}
