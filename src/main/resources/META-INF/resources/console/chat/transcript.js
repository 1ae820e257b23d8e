import { counted } from "../format.js";
import { guard, html, nothing, ref, repeat } from "../libraries.js";
import { focusOn, redraw } from "../screen.js";
import { icon } from "../ui/icons.js";
import { itemsView } from "./items.js";

const TURNS_AT_ONCE = 20;
const LONG_MESSAGE_CHARS = 1500;
const NEAR_THE_END_PIXELS = 40;

/** A thread's latest turns. It keeps to the end as they grow, unless the user has scrolled away. */
export class Transcript {
  #session;
  #pin;
  /** @type {number | undefined} the first turn that is drawn */
  #first;
  #following = true;
  #lastTop = 0;
  /** @type {Element | undefined} */
  #scroller;
  #growth = new ResizeObserver(() => this.#following && this.follow());

  /**
   * @param {import("./session.js").Session} session
   * @param {(text: string) => unknown} pin
   */
  constructor(session, pin) {
    this.#session = session;
    this.#pin = pin;
  }

  follow() {
    this.#following = true;
    this.#scroller?.scrollTo({ top: this.#scroller.scrollHeight });
  }

  view() {
    const { conversation, replayed, outgoing } = this.#session;
    const turns = replayed ? conversation.turns : [];
    const first = replayed ? (this.#first ??= Math.max(0, turns.length - TURNS_AT_ONCE)) : (this.#first = undefined);
    const waits = conversation.running || conversation.approval;
    return html`
      <section class="transcript" aria-label="Conversation" tabindex="0" ${ref(this.#watch)} @scroll=${this.#scrolled}>
        <div class="turns" @click=${this.#clicked}>
          ${first ? html`<button class="small earlier" @click=${this.#showEarlier}>${counted(first, "earlier turn")}</button>` : nothing}
          ${repeat(
            turns.slice(first),
            (turn) => turn,
            (turn) => guard([turn.version], () => this.#turn(turn)),
          )}
          ${replayed && conversation.running ? html`<p class="working" aria-hidden="true">${activity(conversation.retry)}</p>` : nothing}
          ${outgoing.messages.map(
            ({ text }) => html`
              <div class="request waiting">
                ${words(text)}
                <small>${waits ? "Queued until this turn ends" : "Sending"}</small>
              </div>
            `,
          )}
        </div>
      </section>
      <p class="unseen" role="status">${replayed ? announcement(conversation) : ""}</p>
    `;
  }

  /** @param {Chat.Turn} turn */
  #turn(turn) {
    const touch = () => {
      turn.version++;
      redraw();
    };
    return html`
      <article class="turn" data-turn=${turn.id} tabindex="-1">
        <div class="request">
          <button
            class="quiet"
            aria-label="Pin this message"
            title="Pin this message"
            @click=${() => this.#pin(turn.request)}
          >
            ${icon("pin")}
          </button>
          ${words(turn.request)}
        </div>
        ${itemsView(turn.items, { session: this.#session, touch })}
      </article>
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

/** @param {string} text a user's message, which scrolls if it is long */
function words(text) {
  const long = text.length > LONG_MESSAGE_CHARS;
  return html`<p class="verbatim ${long ? "long" : ""}" tabindex=${long ? 0 : nothing}>${text}</p>`;
}

/** @param {Chat.Retry | undefined} retry */
function activity(retry) {
  if (!retry) {
    return "Working";
  }
  const { cause, attempt, delay, model } = retry;
  const when = delay > 0 ? `after ${counted(Math.ceil(delay / 1000), "second")}` : `on the model ${model}`;
  return `Trying again ${when} (attempt ${attempt}). ${cause}`;
}

/**
 * For a screen reader, which would otherwise read every token.
 * @param {import("./conversation.js").Conversation} conversation
 */
function announcement({ running, approval, phase, retry, turns }) {
  if (approval) {
    return "The agent needs approval.";
  }
  if (running) {
    return retry ? activity(retry) : `The agent is working${phase && `, in the phase ${phase}`}.`;
  }
  return turns.length > 0 ? "The agent has finished." : "";
}
