import { get } from "../api.js";
import { count } from "../format.js";
import { html, nothing } from "../libraries.js";
import { Loaded } from "./loaded.js";

/**
 * A list route, a page at a time.
 * @template T
 */
export class Paged {
  #offset = 0;
  #size;
  /** @type {Loaded<Api.Page<T> & { offset: number, complete?: boolean }>} */
  #page;

  /** @param {() => string} address which may have a query */
  constructor(address, size = 20) {
    this.#size = size;
    this.#page = new Loaded(async () => {
      const offset = this.#offset;
      const url = address();
      return { offset, ...(await get(`${url}${url.includes("?") ? "&" : "?"}offset=${offset}&limit=${size}`)) };
    });
  }

  /** Whether the server stopped a search before its end. */
  get partial() {
    return this.#page.value?.complete === false;
  }

  async reload(offset = this.#offset) {
    this.#offset = offset;
    await this.#page.reload();
    if (offset > 0 && this.#page.value?.items.length === 0) {
      await this.reload(offset - this.#size);
    }
  }

  /**
   * @param {(items: T[]) => unknown} draw
   * @param {unknown} empty what to show when there are none
   */
  view(draw, empty) {
    return this.#page.view(({ items, total, offset }) =>
      total === 0 ? empty : html`${draw(items)}${total > this.#size ? this.#pager(offset, total) : nothing}`,
    );
  }

  /**
   * @param {number} offset
   * @param {number} total
   */
  #pager(offset, total) {
    const end = Math.min(offset + this.#size, total);
    const turnTo = (/** @type {number} */ start) => async (/** @type {Event} */ event) => {
      const list = /** @type {Element} */ (event.currentTarget).closest("main, section");
      await this.reload(start);
      list?.scrollTo({ top: 0 });
    };
    return html`
      <div class="pager">
        <span class="muted">${count(offset + 1)}–${count(end)} of ${count(total)}</span>
        <button class="small" ?disabled=${offset === 0} @click=${turnTo(offset - this.#size)}>Previous</button>
        <button class="small" ?disabled=${end === total} @click=${turnTo(end)}>Next</button>
      </div>
    `;
  }
}
