import { guard, html, nothing } from "../libraries.js";
import { redraw } from "../screen.js";
import { icon } from "../ui/icons.js";
import { CallsTab } from "./calls.js";
import { foldDetails, foldSummary } from "./fold.js";
import { MemoryTab } from "./memory.js";

const TABS = /** @type {const} */ (["Context", "Memory", "Journal"]);
const FOLDS_AT_ONCE = 30;

/** Where it would cover the chat, the inspector is closed until it is asked for. */
const hasRoom = matchMedia("(min-width: 1200px)");

/** What the model sees, what the agent remembers, and what each fold put away. */
export class Inspector {
  open = hasRoom.matches;
  /** @type {(typeof TABS)[number]} */
  #tab = "Context";
  #foldsShown = FOLDS_AT_ONCE;
  #session;
  #calls;
  #memory;

  /** @param {import("../chat/session.js").Session} session */
  constructor(session) {
    this.#session = session;
    this.#calls = new CallsTab(session.id);
    this.#memory = new MemoryTab(session.id);
    hasRoom.addEventListener("change", this.#fit);
  }

  #fit = () => {
    this.open = hasRoom.matches;
    redraw();
  };

  /** @param {string} text */
  pin(text) {
    return this.#memory.pin(text);
  }

  close() {
    this.#memory.close();
    hasRoom.removeEventListener("change", this.#fit);
  }

  toggleView() {
    const toggle = () => {
      this.open = !this.open;
      redraw();
    };
    return html`<button class="small" aria-expanded=${this.open} @click=${toggle}>
      ${icon("inspector")}Inspector
    </button>`;
  }

  /** @param {Api.Agent | undefined} agent */
  view(agent) {
    if (!this.open) {
      return nothing;
    }
    const choose = (/** @type {(typeof TABS)[number]} */ tab) => () => {
      this.#tab = tab;
      redraw();
    };
    return html`
      <section class="inspector" aria-labelledby="inspector-title">
        <h2 id="inspector-title" class="unseen">Inspector</h2>
        <div class="tabs">
          ${TABS.map((tab) => html`<button aria-pressed=${tab === this.#tab} @click=${choose(tab)}>${tab}</button>`)}
        </div>
        <div class="inspected stack" tabindex="0">${this.#content(agent)}</div>
      </section>
    `;
  }

  /** @param {Api.Agent | undefined} agent */
  #content(agent) {
    const { replayed, conversation } = this.#session;
    if (!replayed || conversation.turns.length === 0) {
      return html`<p class="muted">Once the agent starts, this shows what the model sees on every call.</p>`;
    }
    switch (this.#tab) {
      case "Context":
        return html`${this.#calls.view(conversation.calls, agent?.budget, !conversation.running)}`;
      case "Memory":
        return this.#memory.view(conversation.memoryVersion);
      case "Journal":
        return html`${guard([conversation.folds.length, this.#foldsShown], () => this.#journal(conversation.folds))}`;
    }
  }

  /** @param {Api.Fold[]} folds */
  #journal(folds) {
    const more = () => {
      this.#foldsShown += FOLDS_AT_ONCE;
      redraw();
    };
    const entry = (/** @type {Api.Fold} */ fold) => html`
      <section class="tier stack">
        <p class="row wrap">${foldSummary(fold)}</p>
        ${foldDetails(fold, this.#session.id)}
      </section>
    `;
    return html`
      <p class="muted fine">
        ${folds.length > 0 ? "Every fold, newest first. The model never sees this record." : "There has been no fold yet."}
      </p>
      ${folds.slice(-this.#foldsShown).reverse().map(entry)}
      ${folds.length > this.#foldsShown ? html`<button class="small" @click=${more}>Earlier folds</button>` : nothing}
    `;
  }
}
