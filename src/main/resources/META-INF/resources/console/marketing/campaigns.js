import { get, path, send } from "../api.js";
import { html, nothing } from "../libraries.js";
import { addressOf } from "../routes.js";
import { confirmThen } from "../ui/dialog.js";
import { Loaded } from "../ui/loaded.js";
import { attempt } from "../ui/notice.js";
import { page } from "../ui/page.js";
import { resourceLink } from "../ui/parts.js";
import { label, when } from "./format.js";
import { journeyView } from "./journey.js";
import { listPage, pageOf, stateBadge } from "./layout.js";
import { countsOf, resultsView } from "./results.js";

const REFRESH_MILLIS = 10_000;

/** Messages that were on their way at a pause get their outcomes just after it. */
const SETTLING_MILLIS = 1000;

export const campaignsPage = () =>
  listPage("campaigns", {
    lead: "Each is a draft until someone approves it in a chat.",
    headings: ["Campaign", "State", "Channels", "Launched"],
    row: (/** @type {Api.Campaign} */ campaign) => [
      html`${resourceLink(campaign)}<small>${campaign.audience}</small>`,
      stateBadge(campaign.state),
      campaign.channels.map(label).join(", "),
      campaign.launchedAt ? when(campaign.launchedAt) : "Not yet",
    ],
  });

/** A campaign's journey and results, kept fresh once it is launched. */
export class CampaignPage {
  title = "Campaign";
  /** @type {Loaded<[Api.Campaign, Api.Results]>} */
  #campaign;
  #refresh = 0;
  #closed = false;

  /** @param {string} id */
  constructor(id) {
    this.#campaign = new Loaded(() =>
      Promise.all([get(path`/v1/campaigns/${id}`), get(path`/v1/campaigns/${id}/results`)]).finally(() =>
        this.#refreshLater(),
      ),
    );
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#refresh);
  }

  #refreshLater(millis = REFRESH_MILLIS) {
    clearTimeout(this.#refresh);
    if (!this.#closed) {
      this.#refresh = setTimeout(() => (document.hidden ? this.#refreshLater() : this.#campaign.reload()), millis);
    }
  }

  /** @param {string} address */
  async #control(address) {
    await send("POST", address);
    await this.#campaign.reload();
    this.#refreshLater(SETTLING_MILLIS);
  }

  view() {
    return pageOf(this.#campaign, ([campaign, results]) => {
      const { name, state, segment, audience, editedAudience, journey, schedule, templates } = campaign;
      const names = new Map(templates.map((template) => [template.id, template.name]));
      const lead = html`${stateBadge(state)} To ${editedAudience ? "the approved audience" : resourceLink(segment)}:
      ${audience}`;
      return page({ title: name, lead, within: "campaigns", actions: this.#controls(campaign) }, [
        results.pauseReason
          ? html`<p class="callout bad" role="alert"><b>Pleat paused this campaign.</b> ${results.pauseReason}</p>`
          : nothing,
        campaign.needsApproval && state !== "cancelled" ? unapproved(campaign) : nothing,
        state === "draft" ? nothing : resultsView(results, names),
        html`<section class="card stack">
          <h2>Journey</h2>
          ${journeyView(journey, schedule, names, state === "draft" ? undefined : countsOf(results))}
        </section>`,
      ]);
    });
  }

  /**
   * Pause and Resume each keep their own place, so that a second click cannot undo the first.
   * @param {Api.Campaign} campaign
   */
  #controls({ id, state }) {
    const control = (/** @type {string} */ verb) => () =>
      attempt(() => this.#control(path`/v1/campaigns/${id}/${verb}`));
    const question = {
      title: "Cancel this campaign?",
      text: "Nobody gets any more of its messages, and it cannot be resumed.",
      verb: "Cancel the campaign",
    };
    return html`
      ${state === "draft" ? nothing : html`<a class="button" href=${addressOf("outbox", id)}>Its messages</a>`}
      ${
        state === "running" || state === "paused"
          ? html`
              <button ?disabled=${state === "paused"} @click=${control("pause")}>Pause</button>
              <button ?disabled=${state === "running"} @click=${control("resume")}>Resume</button>
              <button @click=${() => confirmThen(question, control("cancel"))}>Cancel</button>
            `
          : nothing
      }
    `;
  }
}

/** @param {Api.Campaign} campaign */
function unapproved({ id, state, segment, editedAudience }) {
  return html`
    <p class="callout warn">
      ${state === "draft" ? "This is a draft, and nothing has been sent." : "It was edited after its approval, and keeps to the approved version."}
      ${editedAudience ? html`The edit to ${resourceLink(segment)} is not in force: ${editedAudience}.` : nothing} To
      review and approve it, tell Launchpad: <q>Launch ${id}</q>.
    </p>
  `;
}
