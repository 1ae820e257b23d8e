import { html, keyed, nothing } from "../libraries.js";
import { redraw } from "../screen.js";
import { changed } from "../ui/forms.js";
import { strokes } from "../ui/icons.js";
import { figures, table } from "../ui/parts.js";
import { count, counted, label } from "./format.js";
import { ICONS } from "./icons.js";
import { mappingView, optionsView } from "./import-settings.js";
import { page } from "./layout.js";
import { shop } from "./shop.js";
import { Upload } from "./upload.js";

const KINDS = Object.entries({
  orders: "Invoice lines, or Shopify's orders",
  customers: "From Shopify, Klaviyo or Mailchimp",
  campaigns: "Totals, or a row for each recipient",
  events: "Segment's JSON, or CSV",
});

/** Takes a file, shows how it would be read, and imports it. */
export class ImportPage {
  title = "Import";
  #kind = "orders";
  #dragging = false;
  /** @type {Upload | undefined} */
  #upload;

  view() {
    const upload = this.#upload;
    return page(
      {
        title: this.title,
        lead: "An import is all or nothing. Repeating one doubles nothing, and none lifts an opt-out.",
      },
      [
        shop?.hasData ? holdings(shop) : nothing,
        html`
          <fieldset class="stack" ?disabled=${upload?.importing.busy}>
            <legend>What does the file hold?</legend>
            <div class="choices">${KINDS.map((kind) => this.#kindChoice(kind))}</div>
            ${this.#dropZone()}
          </fieldset>
        `,
        upload ? keyed(upload, upload.report ? reportView(upload, upload.report) : uploadView(upload)) : nothing,
      ],
    );
  }

  /** @param {[string, string]} choice */
  #kindChoice([kind, description]) {
    const choose = changed((chosen) => {
      this.#kind = chosen;
      this.#take(this.#upload?.report ? undefined : this.#upload?.file);
    });
    return html`
      <label class="choice">
        <input type="radio" name="kind" value=${kind} .checked=${kind === this.#kind} @change=${choose} />
        <b>${label(kind)}</b><span>${description}</span>
      </label>
    `;
  }

  #dropZone() {
    const drag = (/** @type {DragEvent} */ event) => {
      event.preventDefault();
      this.#dragging = event.type === "dragover";
      this.#take(event.type === "drop" ? event.dataTransfer?.files[0] : undefined);
    };
    const pick = (/** @type {Event} */ event) => {
      const input = /** @type {HTMLInputElement} */ (event.currentTarget);
      this.#take(input.files?.[0]);
      input.value = "";
    };
    return html`
      <label class="drop ${this.#dragging ? "over" : ""}" @dragover=${drag} @dragleave=${drag} @drop=${drag}>
        ${strokes(ICONS.import)}
        <b>Drop a file here, or choose one</b>
        <span class="muted">CSV or JSON, gzipped or not</span>
        <input class="unseen" type="file" @change=${pick} />
      </label>
    `;
  }

  /** @param {File | undefined} file */
  #take(file) {
    if (file && !this.#upload?.importing.busy) {
      this.#upload = new Upload(this.#kind, file);
    }
    redraw();
  }
}

/** @param {Api.Shop} shop */
function holdings({ orders, customers, campaigns, events, ordersCompleteTo }) {
  return figures([
    ["Orders", count(orders), ordersCompleteTo && `complete to ${ordersCompleteTo}`],
    ["Customers", count(customers)],
    ["Past campaigns", count(campaigns)],
    ["Events", count(events)],
  ]);
}

/** @param {Upload} upload */
function uploadView(upload) {
  const { file, kind, preview, importing } = upload;
  return html`
    <fieldset class="card stack" aria-label=${file.name} ?disabled=${importing.busy}>
      <h2>${file.name}</h2>
      ${preview.view((read) => (read.headers.length > 0 ? mappingView(upload, read) : nothing))} ${optionsView(upload)}
      ${importing.problemView()}
      ${importing.problem ? html`<p class="muted fine">Any option that this names is among the choices above.</p>` : nothing}
      ${importing.busy ? progressView(upload) : nothing}
      <div class="row end">
        <button class="primary" ?disabled=${Boolean(preview.value?.missing.length)} @click=${() => upload.start()}>
          Import ${kind}
        </button>
      </div>
    </fieldset>
  `;
}

/** @param {Upload} upload */
function progressView({ progress, file }) {
  const reading = progress && progress.state !== "receiving";
  const done = reading ? progress.percent : (100 * (progress?.bytes ?? 0)) / (file.size || 1);
  return html`
    <label class="field">
      ${reading ? `Reading: ${counted(progress.rows, "row")} so far` : "Uploading"}
      <progress max="100" value=${done}></progress>
    </label>
  `;
}

/**
 * @param {Upload} upload
 * @param {Api.Report} report
 */
function reportView({ file }, { imported, skipped, problems }) {
  const rows = problems.map(({ line, message }) => [message, line ?? "Whole file"]);
  return html`
    <section class="card stack" aria-label=${file.name}>
      <h2>${file.name}</h2>
      <p class="callout good" role="status">Imported ${counted(imported, "row")}, and skipped ${count(skipped)}.</p>
      ${problems.length > 0 ? table("Problems", ["Problem", "Line"], rows) : nothing}
      <p>
        Import another file, <a href="#/opportunities">see the opportunities</a> or <a href="#/chat">start a chat</a>.
      </p>
    </section>
  `;
}
