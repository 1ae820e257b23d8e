import { newId } from "../../client/pleat.js";
import { get, path, send } from "../api.js";
import { redraw } from "../screen.js";
import { Action } from "../ui/action.js";
import { Loaded } from "../ui/loaded.js";
import { loadShop } from "./shop.js";

const PREVIEW_BYTES = 1 << 20;
const POLL_MILLIS = 400;

/** One file on its way in: how it would be read, the user's corrections, and how its import goes. */
export class Upload {
  /** @type {Map<string, string>} a header for each column that the user has set */
  mapping = new Map();
  /** @type {Map<string, string>} */
  options = new Map();
  importing = new Action();
  /** @type {Api.Progress | undefined} */
  progress;
  /** @type {Api.Report | undefined} */
  report;
  /** @type {Loaded<Api.ImportPreview>} */
  preview;

  /**
   * @param {string} kind
   * @param {File} file
   */
  constructor(kind, file) {
    this.kind = kind;
    this.file = file;
    this.preview = new Loaded(() =>
      send("POST", `/v1/imports/${kind}/preview?${this.#query()}`, file.slice(0, PREVIEW_BYTES)),
    );
  }

  start() {
    const id = newId();
    return this.importing.run(async () => {
      this.progress = undefined;
      const polling = setInterval(() => void this.#poll(id), POLL_MILLIS);
      try {
        const report = await send("POST", `/v1/imports/${this.kind}?id=${id}&${this.#query()}`, this.file);
        await loadShop();
        this.report = report;
      } finally {
        clearInterval(polling);
      }
    });
  }

  /**
   * Only the replica that has the file knows its progress, so an empty answer means nothing.
   * @param {string} id
   */
  async #poll(id) {
    const found = await get(path`/v1/imports?id=${id}`).catch(() => undefined);
    this.progress = found?.items[0] ?? this.progress;
    redraw();
  }

  #query() {
    return new URLSearchParams([
      ...[...this.mapping].map(([column, header]) => ["map", `${column}:${header}`]),
      ...[...this.options].filter(([, value]) => value),
    ]);
  }
}
