/** Finds a customer, to hand over their data or erase it. */
import { get, path, request, send } from "../api.js";
import { html, nothing } from "../libraries.js";
import { addressOf } from "../routes.js";
import { Action } from "../ui/action.js";
import { confirmThen } from "../ui/dialog.js";
import { changed } from "../ui/forms.js";
import { Loaded } from "../ui/loaded.js";
import { attempt } from "../ui/notice.js";
import { page } from "../ui/page.js";
import { Paged } from "../ui/paged.js";
import { bullets, empty, figures, properties, saveAs, table } from "../ui/parts.js";
import { count, label, money, when } from "./format.js";
import { nameOf, noneYet, pageOf } from "./layout.js";

/**
 * @param {string} name
 * @param {string} address
 */
export const download = (name, address) =>
  attempt(async () => saveAs(name, await (await request("GET", address)).blob()));

/**
 * @param {string} name for a screen reader
 * @param {Api.Customer[]} customers
 */
export function customersTable(name, customers) {
  return table(
    name,
    ["Customer", "Country", "Net spend", "Orders", "Last purchase", "Reachable by"],
    customers.map((customer) => [
      html`<a href=${addressOf("customers", String(customer.id))}>${nameOf(customer)}</a
        ><small>${customer.email}</small>`,
      customer.country,
      money(customer.netSpend, 2),
      count(customer.orders),
      customer.lastPurchase ?? "Never",
      customer.reachableBy.map(label).join(", ") || "Nothing",
    ]),
  );
}

export class CustomersPage {
  title = "Customers";
  #search = "";
  /** @type {Paged<Api.Customer>} */
  #list = new Paged(() => path`/v1/customers?q=${this.#search}`);

  view() {
    const search = changed((words) => {
      this.#search = words;
      return this.#list.reload(0);
    });
    const actions = html`<input
      type="search"
      aria-label="Name, email or id"
      placeholder="Name, email or id"
      @input=${search}
    />`;
    return page(
      { title: this.title, lead: "Highest net spend first. Open one to export or erase their data.", actions },
      this.#list.view(
        (customers) => customersTable(this.title, customers),
        this.#search ? empty("Nobody matches", "Try a part of their name or address.") : noneYet("customers"),
      ),
    );
  }
}

export class CustomerPage {
  title = "Customer";
  #id;
  /** @type {Loaded<Api.CustomerData>} */
  #data;
  #erasing = new Action();
  /** @type {Api.Erasure | undefined} */
  #receipt;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
    this.#data = new Loaded(() => get(path`/v1/customers/${id}/export`));
  }

  view() {
    return pageOf(this.#data, ({ profile, erasedAt, channels, events, messages }) =>
      page(
        {
          title: nameOf(profile),
          lead: erasedAt && `Erased on ${when(erasedAt)}. Their orders still count, anonymously.`,
          within: "customers",
          actions: this.#actions(profile, Boolean(erasedAt)),
        },
        [
          this.#erasing.problemView(),
          this.#receipt ? receiptView(this.#receipt) : nothing,
          figures([
            ["Net spend", money(profile.netSpend, 2)],
            ["Purchases", count(profile.orders), profile.lastPurchase && `last on ${profile.lastPurchase}`],
            ["Events", count(events.length)],
            ["Messages", count(messages.length)],
          ]),
          properties([["Customer id", profile.customerId], ["Country", profile.country], ...channels.map(standing)]),
        ],
      ),
    );
  }

  /**
   * @param {Api.Customer} profile
   * @param {boolean} erased
   */
  #actions(profile, erased) {
    const save = () => download(`customer-${this.#id}.json`, path`/v1/customers/${this.#id}/export`);
    const question = {
      title: `Erase ${nameOf(profile)}?`,
      text: "Their name, addresses and messages are deleted for good, and no import can bring them back. Their orders still count, anonymously. Earlier imports can no longer be undone.",
      verb: "Erase for good",
    };
    const erase = () =>
      this.#erasing.run(async () => {
        this.#receipt = await send("DELETE", path`/v1/customers/${this.#id}`);
        await this.#data.reload();
      });
    return html`
      <button @click=${save}>Export data</button>
      ${erased ? nothing : html`<button class="danger" ?disabled=${this.#erasing.busy} @click=${() => confirmThen(question, erase)}>Erase</button>`}
    `;
  }
}

/**
 * @param {Api.CustomerData["channels"][number]} channel
 * @returns {[string, unknown]}
 */
function standing({ channel, address, consent, suppressedBecause }) {
  const state = suppressedBecause
    ? `suppressed: ${suppressedBecause}`
    : consent === "none"
      ? "no consent"
      : `consent ${consent}`;
  return [label(channel), address && `${address} (${state})`];
}

/** @param {Api.Erasure} receipt */
function receiptView({ kept, notReached }) {
  return html`
    <section class="callout good stack" role="status">
      <h2>What was kept</h2>
      ${bullets(kept)}
      <h2>What Pleat could not reach</h2>
      ${bullets(notReached)}
    </section>
  `;
}
