import { get, path } from "../api.js";
import { html, nothing } from "../libraries.js";
import { openDialog } from "../ui/dialog.js";
import { changed } from "../ui/forms.js";
import { Loaded } from "../ui/loaded.js";
import { page } from "../ui/page.js";
import { Paged } from "../ui/paged.js";
import { empty, properties, resourceLink, table } from "../ui/parts.js";
import { label, when } from "./format.js";
import { stateBadge } from "./layout.js";
import { messageView, templateLink } from "./message.js";

const STATUSES = ["outbox", "sent", "queued", "sending", "skipped", "failed", "bounced", "unknown", "cancelled"];

/** Every message, and what became of it. */
export class OutboxPage {
  title = "Outbox";
  #status = "all";
  #recipient = "";
  #campaign;
  /** @type {Loaded<Api.Page<Api.Campaign>>} */
  #campaigns = new Loaded(() => get("/v1/campaigns"));
  /** @type {Paged<Api.Sent>} */
  #list;

  /** @param {string} campaign the only one to show, unless it is empty */
  constructor(campaign) {
    this.#campaign = campaign;
    this.#list = new Paged(
      () =>
        path`/v1/outbox?status=${this.#status}&q=${this.#recipient}` +
        (this.#campaign && path`&campaign=${this.#campaign}`),
    );
  }

  view() {
    const filter = changed((status) => {
      this.#status = status;
      return this.#list.reload(0);
    });
    const search = changed((words) => {
      this.#recipient = words;
      return this.#list.reload(0);
    });
    const choose = changed((campaign) => {
      this.#campaign = campaign;
      return this.#list.reload(0);
    });
    const campaigns = this.#campaigns.value?.items.filter((each) => each.launchedAt) ?? [];
    const filtered = this.#recipient || this.#campaign || this.#status !== "all";
    const filters = html`
      <input type="search" aria-label="Recipient" placeholder="Address, name or id" @input=${search} />
      <select aria-label="Campaign" @change=${choose}>
        <option value="">Any campaign</option>
        ${campaigns.map(({ id, name }) => html`<option value=${id} ?selected=${id === this.#campaign}>${name} (${id})</option>`)}
      </select>
      <select aria-label="Status" @change=${filter}>
        <option value="all">Any status</option>
        ${STATUSES.map((status) => html`<option value=${status}>${status === "outbox" ? "Kept here" : label(status)}</option>`)}
      </select>
    `;
    const lead = html`
      ${this.#campaign ? html`The messages of ${resourceLink({ id: this.#campaign, name: this.#campaign })}.` : nothing}
      Where a channel has no provider, its messages are kept here and reach nobody.
    `;
    return page({ title: this.title, lead }, [
      html`<div class="filters">${filters}</div>`,
      this.#list.view(
        (all) => table(this.title, ["Message", "Channel", "Status", "When"], all.map(row)),
        empty("No messages", filtered ? "None matches this search." : "They appear here once a campaign is approved."),
      ),
    ]);
  }
}

/** @param {Api.Sent} message */
function row(message) {
  const { to, customer, subject, text, detail, channel, status, sentAt } = message;
  return [
    html`<button class="link" @click=${() => read(message)}>${to ?? customer ?? "Unknown"}</button>
      <small>${subject ?? text ?? detail}</small>`,
    label(channel),
    stateBadge(status),
    sentAt && when(sentAt),
  ];
}

/** @param {Api.Sent} message */
function read({ to, customer, campaign, template, status, detail, text, openedAt, ...content }) {
  const body = () => [
    properties([
      ["Status", html`${stateBadge(status)} ${detail}`],
      ["Campaign", campaign && resourceLink({ id: campaign, name: campaign })],
      ["Template", templateLink(template)],
      ["Delivered", content.deliveredAt && when(content.deliveredAt)],
      ["Opened", openedAt && when(openedAt)],
    ]),
    text === undefined ? nothing : messageView({ ...content, text }, `To ${to ?? customer}`),
  ];
  openDialog({ title: `Message to ${to ?? customer}`, body });
}
