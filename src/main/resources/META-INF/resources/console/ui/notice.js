/** One line at the foot of the screen, about what just happened. */
import { html, nothing } from "../libraries.js";
import { redraw } from "../screen.js";
import { wordsFor } from "./action.js";
import { icon } from "./icons.js";

const GOOD_NEWS_MILLIS = 5000;
let notice = { text: "", bad: false };
let timer = 0;

/**
 * Bad news stays until it is dismissed.
 * @param {string} text
 */
export function notify(text, { bad = false } = {}) {
  clearTimeout(timer);
  notice = { text, bad };
  redraw();
  if (text && !bad) {
    timer = setTimeout(() => notify(""), GOOD_NEWS_MILLIS);
  }
}

/**
 * Does what a button asks, and says so if that fails.
 * @param {() => Promise<unknown>} work
 */
export function attempt(work) {
  return work().catch((failure) => notify(wordsFor(failure), { bad: true }));
}

export function noticeView() {
  const shown = html`
    <div class="notice card row ${notice.bad ? "bad" : ""}">
      <p>${notice.text}</p>
      <button class="quiet" aria-label="Dismiss" @click=${() => notify("")}>${icon("close")}</button>
    </div>
  `;
  return html`<div role="status">${notice.text ? shown : nothing}</div>`;
}
