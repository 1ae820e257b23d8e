import { get, path, send } from "../api.js";
import { html, nothing } from "../libraries.js";
import { redraw } from "../screen.js";
import { confirmThen, openDialog } from "../ui/dialog.js";
import { attempt, notify } from "../ui/notice.js";
import { Paged } from "../ui/paged.js";
import { table } from "../ui/parts.js";
import { count, counted, label, when } from "./format.js";
import { changesOf, reportView } from "./import-report.js";
import { stateBadge } from "./layout.js";
import { loadShop } from "./shop.js";

const POLL_MILLIS = 1000;

/** Past imports, with a way to undo the latest, and any that were running when the page was opened. */
export class ImportHistory {
  /** @type {Paged<Imports.Entry>} */
  #entries = new Paged(() => "/v1/imports/history", 10);
  /** @type {Imports.Progress[]} */
  running = [];
  #closed = false;
  #undone;

  /** @param {() => void} undone called after an import is undone */
  constructor(undone) {
    this.#undone = undone;
    void this.#follow();
  }

  async reload() {
    await loadShop();
    await this.#entries.reload(0);
  }

  close() {
    this.#closed = true;
  }

  async #follow() {
    /** @type {Api.Page<Imports.Progress> | undefined} */
    const recent = await get("/v1/imports").catch(() => undefined);
    const before = this.running.length;
    this.running = recent?.items.filter(({ state }) => state === "receiving" || state === "reading") ?? [];
    redraw();
    if (this.running.length > 0 && !this.#closed) {
      setTimeout(() => void this.#follow(), POLL_MILLIS);
    }
    if (this.running.length < before) {
      await this.reload();
    }
  }

  view() {
    const draw = (/** @type {Imports.Entry[]} */ entries) => html`
      <h2>History</h2>
      <div class="import-history">
        ${table(
          "History",
          ["File", "When", "Outcome", "Changes", "Actions"],
          entries.map((entry) => this.#row(entry)),
        )}
      </div>
    `;
    return this.#entries.view(draw, nothing);
  }

  /** @param {Imports.Entry} entry */
  #row(entry) {
    const details = () =>
      openDialog({
        title: nameOf(entry),
        body: () =>
          html`<p>${entry.failure ?? outcomeOf(entry.report)}</p>
            ${reportView(entry.report)}`,
      });
    return [
      nameOf(entry),
      when(entry.at),
      stateBadge(entry.state),
      entry.failure ? "None" : summaryOf(entry.report) || "None",
      html`<div class="row">
        <button class="small" @click=${details}>Details</button>
        ${entry.canUndo ? html`<button class="small" @click=${() => this.#askToUndo(entry)}>Undo</button>` : nothing}
      </div>`,
    ];
  }

  /** @param {Imports.Entry} entry */
  #askToUndo(entry) {
    const text =
      `This takes back what the file changed (${summaryOf(entry.report) || "nothing"}). ` +
      "Anyone who has unsubscribed since stays unsubscribed, and messages already sent stay sent.";
    confirmThen({ title: `Undo ${nameOf(entry)}?`, text, verb: "Undo the import" }, () =>
      attempt(async () => {
        try {
          await send("POST", path`/v1/imports/history/${entry.number}/undo`);
          notify(`${nameOf(entry)} has been undone.`);
          this.#undone();
        } finally {
          await this.reload();
        }
      }),
    );
  }
}

/** @param {Imports.Report} report */
export const outcomeOf = ({ imported, skipped }) =>
  `Imported ${counted(imported, "row")}, and skipped ${count(skipped)}.`;

/** @param {Imports.Entry} entry */
const nameOf = ({ name, kind }) => name || label(kind);

/** @param {Imports.Report} report */
const summaryOf = (report) =>
  changesOf(report)
    .map(([name, value]) => `${name}: ${value}`)
    .join("; ");
