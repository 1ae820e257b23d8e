import { counted } from "../format.js";
import { guard, html, nothing, ref, repeat } from "../libraries.js";
import { focusOn, redraw } from "../screen.js";
import { activity, announcement } from "./activity.js";
import { turnView, words } from "./turn.js";

const TURNS_AT_ONCE = 20;

const NEAR_THE_END_PIXELS = 40;

/** A thread's latest turns. It keeps to the end as they grow, unless the user has scrolled away. */
export class Transcript {
  #session;
  #host;
  /** @type {number | undefined} the first turn that is drawn */
  #first;
  #following = true;
  #lastTop = 0;
  /** @type {Element | undefined} */
  #scroller;
  #growth = new ResizeObserver(() => this.#following && this.follow());

  /** Keeps the length of a wait up to date. */
  #clock = setInterval(() => this.#session.conversation.running && redraw(), 1000);

  /** @param {import("./turn.js").Host} host */
  constructor(host) {
    this.#session = host.session;
    this.#host = host;
  }

  close() {
    clearInterval(this.#clock);
  }

  follow() {
    this.#following = true;
    this.#scroller?.scrollTo({ top: this.#scroller.scrollHeight });
  }

  view() {
    const { conversation, replayed, waiting, heardAt } = this.#session;
    const turns = replayed ? conversation.turns : [];
    const first = replayed ? (this.#first ??= Math.max(0, turns.length - TURNS_AT_ONCE)) : (this.#first = undefined);

    return html`
      <section class="transcript" aria-label="Conversation" tabindex="0" ${ref(this.#watch)} @scroll=${this.#scrolled}>
        <div class="turns" @click=${this.#clicked}>
          ${first ? html`<button class="small earlier" @click=${this.#showEarlier}>${counted(first, "earlier turn")}</button>` : nothing}
          ${repeat(
            turns.slice(first),
            (turn) => turn,
            (turn, index) => this.#turn(turn, (first ?? 0) + index + 1),
          )}
          ${replayed && conversation.running ? html`<p class="working" aria-hidden="true">${activity(conversation, Date.now() - heardAt)}</p>` : nothing}
          ${waiting.map((message) => this.#waiting(message))}
        </div>
      </section>
      <p class="unseen" role="status">${replayed ? announcement(conversation) : ""}</p>
    `;
  }

  /**
   * @param {Chat.Turn} turn
   * @param {number} number
   */
  #turn(turn, number) {
    const { conversation, waiting } = this.#session;
    const versions = this.#host.versions(number);
    const queued = turn === conversation.turns.at(-1) && waiting.length;
    return guard([turn.version, conversation.running, this.#host.writable(), String(versions), queued], () =>
      turnView(turn, versions, this.#host),
    );
  }

  /** @param {Chat.Waiting} message */
  #waiting({ id, text, files = [], stored }) {
    const { running, approval } = this.#session.conversation;
    const queued = stored && (running || approval);
    return html`
      <div class="request waiting">
        ${words([text, ...files].filter(Boolean).join("\n"))}
        <small>
          ${queued ? html`Queued until this turn ends. <button class="link" @click=${() => this.#session.withdraw(id)}>Withdraw</button>` : "Sending"}
        </small>
      </div>
    `;
  }

  #showEarlier = () => {
    const first = this.#first ?? 0;
    this.#first = Math.max(0, first - TURNS_AT_ONCE);
    this.#following = false;
    focusOn(`[data-turn="${CSS.escape(this.#session.conversation.turns[first - 1].id)}"]`);
  };

  #watch = (/** @type {Element | undefined} */ scroller) => {
    this.#scroller = scroller;
    this.#growth.disconnect();
    for (const element of scroller ? [scroller, ...scroller.children] : []) {
      this.#growth.observe(element);
    }
  };

  /** A card that the user opens must stay where it is. */
  #clicked = (/** @type {Event} */ { target }) => {
    if (target instanceof Element && target.closest("summary")) {
      this.#following = false;
    }
  };

  #scrolled = (/** @type {Event} */ event) => {
    const { scrollTop, scrollHeight, clientHeight } = /** @type {Element} */ (event.currentTarget);
    const atTheEnd = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PIXELS;
    this.#following = atTheEnd || (this.#following && scrollTop >= this.#lastTop);
    this.#lastTop = scrollTop;
  };
}
