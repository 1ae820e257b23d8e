import { newId } from "../../client/pleat.js";
import { get, path, send } from "../api.js";
import { redraw } from "../screen.js";
import { Action } from "../ui/action.js";
import { Loaded } from "../ui/loaded.js";
import { loadShop } from "./shop.js";

const PREVIEW_BYTES = 1 << 20;
const POLL_MILLIS = 400;

/** A check takes as long as the import, so a larger file is checked only when the user asks. */
const CHECKED_UNASKED_BYTES = 5 << 20;

/** One file on its way in: how it would be read, the user's corrections, and how its import goes. */
export class Upload {
  /** @type {Map<string, string>} a header for each column that the user has set */
  mapping;
  /** @type {Map<string, string>} */
  options;
  importing = new Action();
  /** @type {Imports.Progress | undefined} */
  progress;
  /** @type {Imports.Report | undefined} */
  report;
  /** @type {Loaded<Api.ImportPreview>} */
  preview;
  /** @type {Loaded<Imports.Report> | undefined} what the import would do, with its bad rows skipped */
  outlook;

  /**
   * @param {string} kind
   * @param {File} file
   * @param {Upload} [before] an earlier try, whose choices hold if this is the same file, mended
   */
  constructor(kind, file, before) {
    /** @type {string} */
    this.kind = kind;
    /** @type {File} */
    this.file = file;
    const again = before?.kind === kind && before.file.name === file.name ? before : undefined;
    this.mapping = new Map(again?.mapping);
    this.options = new Map(again?.options);
    this.preview = new Loaded(() => this.#read());
  }

  /** Call when a choice has changed. */
  reread() {
    this.outlook = undefined;
    this.importing.problem = "";
    return this.preview.reload();
  }

  async #read() {
    const query = String(this.#query());
    // A zip archive, which a workbook is too, cannot be read from its start alone.
    const sample = (await this.#start()) === "PK" ? this.file : this.file.slice(0, PREVIEW_BYTES);
    /** @type {Api.ImportPreview} */
    const preview = await send("POST", `/v1/imports/${this.kind}/preview?${query}`, sample);
    if (preview.missing.length === 0 && this.file.size <= CHECKED_UNASKED_BYTES && query === String(this.#query())) {
      this.check();
    }
    return preview;
  }

  check() {
    const query = this.#query();
    query.set("dryRun", "true");
    query.set("skipBadRows", "true");
    this.outlook = new Loaded(() => this.#post(query));
    redraw();
  }

  start() {
    const id = newId();
    const query = this.#query();
    query.set("id", id);
    return this.importing.run(async () => {
      this.progress = undefined;
      const polling = setInterval(() => void this.#poll(id), POLL_MILLIS);
      try {
        const report = await this.#post(query);
        await loadShop();
        this.report = report;
      } finally {
        clearInterval(polling);
        await this.#poll(id);
      }
    });
  }

  /** @param {URLSearchParams} query */
  async #post(query) {
    await this.#start();
    return send("POST", `/v1/imports/${this.kind}?${query}`, this.file);
  }

  /** The first bytes. A browser will not read a file that has changed since it was chosen. */
  #start() {
    return this.file
      .slice(0, 2)
      .text()
      .catch(() => {
        throw new Error(`${this.file.name} has changed since you chose it. Choose it again: your choices are kept.`);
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
      ["name", this.file.name],
      ["fromPage", "true"],
      ...[...this.mapping].map(([column, header]) => ["map", `${column}:${header}`]),
      ...[...this.options].filter(([, value]) => value),
    ]);
  }
}
