/** Asks before a form's changes are lost. Its page calls `close` when it is closed. */
export class Unsaved {
  #changed = false;
  #listening = new AbortController();

  constructor() {
    const { signal } = this.#listening;
    addEventListener("beforeunload", (event) => this.#changed && event.preventDefault(), { signal });
    const { navigation } = /** @type {{ navigation?: EventTarget }} */ (globalThis);
    navigation?.addEventListener("navigate", (event) => "hashChange" in event && event.hashChange && this.#ask(event), {
      signal,
    });
    if (!navigation) {
      addEventListener("click", (event) => isLink(event.target) && this.#ask(event), { signal });
    }
  }

  edited = () => {
    this.#changed = true;
  };

  saved() {
    this.#changed = false;
  }

  close() {
    this.#listening.abort();
  }

  /** @param {Event} leaving */
  #ask(leaving) {
    if (this.#changed && leaving.cancelable && !confirm("Your changes are not saved. Leave this page and lose them?")) {
      leaving.preventDefault();
    }
  }
}

/** @param {EventTarget | null} target */
const isLink = (target) => target instanceof Element && target.closest("a[href^='#']") !== null;
