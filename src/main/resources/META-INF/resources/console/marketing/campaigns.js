import { get, path, send } from "../api.js";
import { html, nothing } from "../libraries.js";
import { addressOf } from "../routes.js";
import { confirmThen } from "../ui/dialog.js";
import { Loaded } from "../ui/loaded.js";
import { attempt } from "../ui/notice.js";
import { resourceLink } from "../ui/parts.js";
import { label, when } from "./format.js";
import { journeyView } from "./journey.js";
import { listPage, page, pageOf, stateBadge } from "./layout.js";
import { resultsView } from "./results.js";

const REFRESH_MILLIS = 10_000;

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

/** A campaign's journey and results, kept fresh while it runs. */
export class CampaignPage {
  title = "Campaign";
  /** @type {Loaded<[Api.Campaign, Api.Results]>} */
  #campaign;
  #refresh = setInterval(() => {
    if (this.#campaign.value?.[0].state === "running" && !document.hidden) {
      void this.#campaign.reload();
    }
  }, REFRESH_MILLIS);

  /** @param {string} id */
  constructor(id) {
    this.#campaign = new Loaded(() =>
      Promise.all([get(path`/v1/campaigns/${id}`), get(path`/v1/campaigns/${id}/results`)]),
    );
  }

  close() {
    clearInterval(this.#refresh);
  }

  view() {
    return pageOf(this.#campaign, ([campaign, results]) => {
      const { name, state, segment, audience, journey, schedule, templates } = campaign;
      const names = new Map(templates.map((template) => [template.id, template.name]));
      const lead = html`${stateBadge(state)} To ${resourceLink(segment)}: ${audience}`;
      return page({ title: name, lead, within: "campaigns", actions: this.#controls(campaign) }, [
        campaign.needsApproval && state !== "cancelled" ? unapproved(campaign) : nothing,
        state === "draft" ? nothing : resultsView(results, names),
        html`<section class="card stack">
          <h2>Journey</h2>
          ${journeyView(journey, schedule, names)}
        </section>`,
      ]);
    });
  }

  /** @param {Api.Campaign} campaign */
  #controls({ id, state }) {
    const control = (/** @type {string} */ verb) => () =>
      attempt(() => send("POST", path`/v1/campaigns/${id}/${verb}`).then(() => this.#campaign.reload()));
    const question = {
      title: "Cancel this campaign?",
      text: "Nobody gets any more of its messages, and it cannot be resumed.",
      verb: "Cancel the campaign",
    };
    const toggle = state === "paused" ? "resume" : "pause";
    return html`
      ${state === "draft" ? nothing : html`<a class="button" href=${addressOf("outbox", id)}>Its messages</a>`}
      ${
        state === "running" || state === "paused"
          ? html`
              <button @click=${control(toggle)}>${label(toggle)}</button>
              <button @click=${() => confirmThen(question, control("cancel"))}>Cancel</button>
            `
          : nothing
      }
    `;
  }
}

/** @param {Api.Campaign} campaign */
function unapproved({ id, state }) {
  return html`
    <p class="callout warn">
      ${state === "draft" ? "This is a draft, and nothing has been sent." : "It was edited after its approval, and keeps to the approved version."}
      To review and approve it, tell Launchpad: <q>Launch ${id}</q>.
    </p>
  `;
}
