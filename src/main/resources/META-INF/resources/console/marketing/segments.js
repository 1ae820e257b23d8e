import { get, path } from "../api.js";
import { html } from "../libraries.js";
import { Loaded } from "../ui/loaded.js";
import { page } from "../ui/page.js";
import { Paged } from "../ui/paged.js";
import { empty, figures, resourceLink, table } from "../ui/parts.js";
import { count, label, money } from "./format.js";
import { nameOf, listPage, pageOf } from "./layout.js";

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
    const headings = ["Customer", "Country", "Net spend", "Orders", "Last purchase", "Reachable by"];
    const row = (/** @type {Api.Customer} */ customer) => [
      html`${nameOf(customer)}<small>${customer.email}</small>`,
      customer.country,
      money(customer.netSpend, 2),
      count(customer.orders),
      customer.lastPurchase ?? "Never",
      customer.reachableBy.map(label).join(", ") || "Nothing",
    ];
    return pageOf(this.#segment, ({ name, rule, matched, netSpend, reachable }) =>
      page({ title: name, lead: rule, within: "segments" }, [
        figures([
          ["Customers", count(matched), `${money(netSpend)} net spend`],
          ...Object.entries(reachable).map(([channel, people]) => [label(channel), count(people), "reachable"]),
        ]),
        this.#members.view(
          (members) => table("Members", headings, members.map(row)),
          empty("Nobody matches today", "Customers join as soon as they meet the rule."),
        ),
      ]),
    );
  }
}
