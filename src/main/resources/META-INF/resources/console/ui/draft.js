/** Text that the user has typed and not sent. It outlasts a reload, until the tab closes. */
export class Draft {
  /** @type {string | undefined} absent if there is no draft */
  text;
  #key;

  /** @param {string[]} place what it is a draft of */
  constructor(...place) {
    this.#key = `pleat.draft.${JSON.stringify(place)}`;
    this.text = sessionStorage.getItem(this.#key) ?? undefined;
  }

  /** @param {string} text */
  keep(text) {
    this.text = text;
    try {
      sessionStorage.setItem(this.#key, text);
    } catch {
      // Too long for the tab's storage. An older version must not come back in its place.
      sessionStorage.removeItem(this.#key);
    }
  }

  discard() {
    this.text = undefined;
    sessionStorage.removeItem(this.#key);
  }
}
