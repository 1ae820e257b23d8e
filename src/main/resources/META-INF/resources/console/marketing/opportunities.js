import { get, path, send } from "../api.js";
import { startThread } from "../chat/outgoing.js";
import { html, nothing, repeat } from "../libraries.js";
import { Action } from "../ui/action.js";
import { openDialog } from "../ui/dialog.js";
import { Loaded } from "../ui/loaded.js";
import { attempt } from "../ui/notice.js";
import { page } from "../ui/page.js";
import { Paged } from "../ui/paged.js";
import { bullets, resourceLink } from "../ui/parts.js";
import { count, counted, label, money, when } from "./format.js";
import { noneYet, pageOf, stateBadge } from "./layout.js";

/** What Compass found, best first. */
export class OpportunitiesPage {
  title = "Opportunities";
  #dismissed = false;
  #scan = new Action();
  /** @type {Paged<Api.Opportunity>} */
  #list = new Paged(() => `/v1/opportunities?dismissed=${this.#dismissed}`);

  view() {
    const reload = () => this.#list.reload();
    const scan = () => this.#scan.run(() => send("POST", "/v1/opportunities/scan").then(reload));
    const toggle = () => {
      this.#dismissed = !this.#dismissed;
      void this.#list.reload(0);
    };
    const actions = html`
      <label class="row"><input type="checkbox" @change=${toggle} />Show dismissed</label>
      <button @click=${scan}>${this.#scan.busy ? "Scanning…" : "Scan again"}</button>
    `;
    const cards = (/** @type {Api.Opportunity[]} */ all) =>
      repeat(
        all,
        ({ id }) => id,
        (each) => card(each, reload),
      );
    return page({ title: this.title, lead: "What Compass found in your data, best first.", actions }, [
      this.#scan.problemView(),
      this.#list.view(cards, noneYet("opportunities", html`Compass looks again after every import.`)),
    ]);
  }
}

/** One opportunity, where a pointer leads. */
export class OpportunityPage {
  title = "Opportunity";
  /** @type {Loaded<Api.Opportunity>} */
  #opportunity;

  /** @param {string} id */
  constructor(id) {
    this.#opportunity = new Loaded(() => get(path`/v1/opportunities/${id}`));
  }

  view() {
    return pageOf(this.#opportunity, (found) =>
      page(
        {
          title: this.title,
          within: "opportunities",
          lead: found.current ? "" : "The latest scan no longer finds this.",
        },
        card(found, () => this.#opportunity.reload()),
      ),
    );
  }
}

/**
 * @param {Api.Opportunity} opportunity
 * @param {() => Promise<void>} reload
 */
function card({ id, kind, status, title, rule, segment, customers, reachable, impact, ...why }, reload) {
  const build = async () => {
    const { agent, message } = await send("POST", path`/v1/opportunities/${id}/handover`);
    startThread(agent, message);
  };
  const buildUnlessLaunched = async () => {
    /** @type {Api.Page<Api.Campaign>} */
    const { items } = await get(path`/v1/campaigns?segment=${segment}`);
    const launched = items.filter((each) => each.launchedAt);
    return launched.length > 0 ? offerExisting(launched, build) : build();
  };
  const verb = status === "dismissed" ? "restore" : "dismiss";
  const mark = () => send("POST", path`/v1/opportunities/${id}/${verb}`).then(reload);
  return html`
    <article class="card opportunity" aria-label=${title}>
      <div class="stack">
        <div class="row">
          <span class="badge">${label(kind)}</span>${status === "open" ? nothing : stateBadge(status)}
        </div>
        <h2>${title}</h2>
        <p class="muted">
          ${resourceLink({ id: segment, name: counted(customers, "customer") })}, ${count(reachable.email ?? 0)}
          reachable by email: ${rule}
        </p>
        <h3 class="eyebrow">Evidence</h3>
        ${bullets(why.evidence)}
        <details>
          <summary class="muted">Assumptions</summary>
          ${bullets(why.assumptions)}
        </details>
      </div>
      <div class="stack impact">
        <h3 class="eyebrow">Could add, in ${counted(impact.days, "day")}</h3>
        <p class="range">${money(impact.low)} to ${money(impact.high)}</p>
        <p class="muted fine">beyond the ${money(impact.baseline)} that they would spend anyway</p>
        <p>${why.suggestion}</p>
        <div class="row">
          <button class="primary" @click=${() => attempt(buildUnlessLaunched)}>Build this</button>
          <button @click=${() => attempt(mark)}>${label(verb)}</button>
        </div>
      </div>
    </article>
  `;
}

/**
 * @param {Api.Campaign[]} campaigns
 * @param {() => Promise<void>} build
 */
function offerExisting(campaigns, build) {
  const line = (/** @type {Api.Campaign} */ each) =>
    html`${resourceLink(each)} ${stateBadge(each.state)} launched ${when(each.launchedAt ?? "")}`;
  const body = () => html`
    ${bullets(campaigns.map(line))}
    <p>Another campaign would write to the same people again, and to those who were held out.</p>
    <div class="row end"><button @click=${() => attempt(build)}>Build another</button></div>
  `;
  openDialog({ title: "This audience already has a campaign", body, narrow: true });
}
