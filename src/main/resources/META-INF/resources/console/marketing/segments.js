import { get, path } from "../api.js";
import { html } from "../libraries.js";
import { Loaded } from "../ui/loaded.js";
import { page } from "../ui/page.js";
import { Paged } from "../ui/paged.js";
import { empty, figures, resourceLink } from "../ui/parts.js";
import { customersTable, download } from "./customers.js";
import { count, label, money } from "./format.js";
import { listPage, pageOf } from "./layout.js";

export const segmentsPage = () =>
  listPage("segments", {
    lead: "Each is a rule, counted afresh whenever it is read.",
    headings: ["Segment", "Customers", "By email", "Net spend"],
    row: (/** @type {Api.Segment} */ segment) => [
      html`${resourceLink(segment)}<small>${segment.rule}</small>`,
      count(segment.matched),
      count(segment.reachable.email ?? 0),
      money(segment.netSpend),
    ],
  });

/** A segment's rule, its reach and its members. */
export class SegmentPage {
  title = "Segment";
  /** @type {Loaded<Api.Segment>} */
  #segment;
  /** @type {Paged<Api.Customer>} */
  #members;

  /** @param {string} id */
  constructor(id) {
    this.#segment = new Loaded(() => get(path`/v1/segments/${id}`));
    this.#members = new Paged(() => path`/v1/segments/${id}/customers`);
  }

  view() {
    return pageOf(this.#segment, ({ id, name, rule, matched, netSpend, reachable }) =>
      page({ title: name, lead: rule, within: "segments", actions: csvButton(id) }, [
        figures([
          ["Customers", count(matched), `${money(netSpend)} net spend`],
          ...Object.entries(reachable).map(([channel, people]) => [label(channel), count(people), "reachable"]),
        ]),
        this.#members.view(
          (members) => customersTable("Members", members),
          empty("Nobody matches today", "Customers join as soon as they meet the rule."),
        ),
      ]),
    );
  }
}

/** @param {string} id */
function csvButton(id) {
  return html`<button @click=${() => download(`${id}.csv`, path`/v1/segments/${id}/customers.csv`)}>
    Download CSV
  </button>`;
}
