import { html, nothing } from "../libraries.js";
import { redraw } from "../screen.js";
import { wordsFor } from "./action.js";

/**
 * Something that is fetched. It keeps its last value while it is fetched again, and only the latest
 * request counts.
 * @template T
 */
export class Loaded {
  /** @type {T | undefined} */
  value;
  #problem = "";
  #requests = 0;
  #fetch;

  /** @param {() => Promise<T>} fetch */
  constructor(fetch) {
    this.#fetch = fetch;
    void this.reload();
  }

  async reload() {
    const request = ++this.#requests;
    const [outcome] = await Promise.allSettled([this.#fetch()]);
    if (request === this.#requests) {
      this.#problem = outcome.status === "rejected" ? wordsFor(outcome.reason) : "";
      this.value = outcome.status === "fulfilled" ? outcome.value : this.value;
      redraw();
    }
  }

  /** @param {(value: T) => unknown} draw */
  view(draw) {
    const problem = html`
      <div class="callout bad spread" role="alert">
        <p>${this.#problem}</p>
        <button class="small" @click=${() => this.reload()}>Try again</button>
      </div>
    `;
    const waiting = this.#problem ? nothing : html`<p class="loading muted" role="status">Loading…</p>`;
    return html`${this.#problem ? problem : nothing}${this.value === undefined ? waiting : draw(this.value)}`;
  }
}
