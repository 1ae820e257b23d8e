import { html, keyed, nothing } from "../libraries.js";
import { redraw } from "../screen.js";
import { addStylesheet } from "../site.js";
import { changed } from "../ui/forms.js";
import { strokes } from "../ui/icons.js";
import { notify } from "../ui/notice.js";
import { page } from "../ui/page.js";
import { figures } from "../ui/parts.js";
import { count, counted, label } from "./format.js";
import { ICONS } from "./icons.js";
import { ImportHistory, outcomeOf } from "./import-history.js";
import { problemsView, reportView } from "./import-report.js";
import { mappingView, optionsView } from "./import-settings.js";
import { shop } from "./shop.js";
import { Upload } from "./upload.js";

const KINDS = Object.entries({
  orders: "From Shopify, WooCommerce, Stripe and others",
  customers: "From Shopify, Klaviyo or Mailchimp",
  products: "Prices, pictures, links and stock",
  campaigns: "Totals, or a row for each recipient",
  events: "Segment's JSON, or CSV",
});

/** @type {Upload | undefined} It outlives the page, so that an import is still there on the user's return. */
let upload;
/** @type {ImportHistory | undefined} that of the page, while it is open */
let shown;

void addStylesheet("/console/marketing/import.css");

addEventListener("beforeunload", (event) => {
  if (upload?.importing.busy && upload.progress?.state !== "reading") {
    event.preventDefault();
  }
});

/** Takes a file, shows how it would be read and what it would change, and imports it. */
export class ImportPage {
  title = "Import";
  #history = new ImportHistory(() => {
    upload = upload?.report ? undefined : upload;
    void upload?.reread();
  });
  #kind = upload?.kind ?? "orders";
  #dragging = false;

  constructor() {
    shown = this.#history;
  }

  close() {
    shown = undefined;
    upload = upload?.importing.busy ? upload : undefined;
    this.#history.close();
  }

  view() {
    return page(
      {
        title: this.title,
        lead: "An import is all or nothing. It can be undone, repeating it doubles nothing, and none lifts an opt-out.",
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
        upload ? keyed(upload, upload.report ? doneView(upload, upload.report) : uploadView(upload)) : nothing,
        upload ? nothing : this.#history.running.map((each) => progressView(each, each.bytes)),
        this.#history.view(),
      ],
    );
  }

  /** @param {[string, string]} choice */
  #kindChoice([kind, description]) {
    const choose = changed((chosen) => {
      this.#kind = chosen;
      this.#take(upload?.report ? undefined : upload?.file);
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
        <span class="muted">CSV, Excel (.xlsx), JSON, or a zip of those</span>
        <input class="unseen" type="file" @change=${pick} />
      </label>
    `;
  }

  /** @param {File | undefined} file */
  #take(file) {
    if (file && !upload?.importing.busy) {
      upload = new Upload(this.#kind, file, upload);
    }
    redraw();
  }
}

/** @param {Api.Shop} shop */
function holdings({ orders, customers, products, campaigns, events, ordersCompleteTo }) {
  return figures([
    ["Orders", count(orders), ordersCompleteTo && `complete to ${ordersCompleteTo}`],
    ["Customers", count(customers)],
    ["Products", count(products), "in the catalogue"],
    ["Past campaigns", count(campaigns)],
    ["Events", count(events)],
  ]);
}

/** @param {Upload} chosen */
async function start(chosen) {
  await chosen.start();
  if (shown) {
    await shown.reload();
  } else if (chosen.report) {
    notify(`${chosen.file.name}: ${outcomeOf(chosen.report)}`);
  } else {
    notify(`${chosen.file.name}: ${chosen.importing.problem}`, { bad: true });
  }
}

/** @param {Upload} chosen */
function uploadView(chosen) {
  const { file, kind, preview, importing, outlook, progress } = chosen;
  const incomplete = Boolean(preview.value?.missing.length);
  const refusal = html`
    <div class="stack" role="alert">
      <p class="callout bad">${importing.problem}</p>
      ${problemsView(progress?.problems ?? [])}
    </div>
  `;
  return html`
    <fieldset class="card stack" aria-label=${file.name} ?disabled=${importing.busy}>
      <h2>${file.name}</h2>
      ${preview.view((read) => (read.headers.length > 0 ? mappingView(chosen, read) : nothing))} ${optionsView(chosen)}
      ${importing.problem ? refusal : outlook?.view((report) => outlookView(chosen, report))}
      ${importing.busy ? progressView(progress, file.size) : nothing}
      <div class="row end">
        ${outlook || incomplete ? nothing : html`<button @click=${() => chosen.check()}>Check first</button>`}
        <button class="primary" ?disabled=${incomplete} @click=${() => start(chosen)}>Import ${kind}</button>
      </div>
    </fieldset>
  `;
}

/**
 * @param {Upload} chosen
 * @param {Imports.Report} report
 */
function outlookView({ options }, report) {
  const stopped = report.badRows > 0 && !options.get("skipBadRows");
  return html`
    <section class="stack" aria-label="What this import will do">
      <h3>What this import will do</h3>
      <p class=${stopped ? "callout bad" : "muted"} role="status">
        ${
          stopped
            ? `${counted(report.badRows, "row")} cannot be read, which stops the import. Correct the file and choose it again, or skip what cannot be read, with this result:`
            : `It will take in ${counted(report.imported, "row")} and skip ${count(report.skipped)}. Nothing has changed yet.`
        }
      </p>
      ${reportView(report)}
    </section>
  `;
}

/**
 * @param {Imports.Progress | undefined} progress
 * @param {number} size of the file
 */
function progressView(progress, size) {
  const reading = progress && progress.state !== "receiving";
  const done = reading ? progress.percent : (100 * (progress?.bytes ?? 0)) / (size || 1);
  return html`
    <label class="field">
      ${reading ? `Reading: ${counted(progress.rows, "row")} so far` : "Uploading"}
      <progress max="100" value=${done}></progress>
    </label>
  `;
}

/**
 * @param {Upload} chosen
 * @param {Imports.Report} report
 */
function doneView({ file }, report) {
  return html`
    <section class="card stack" aria-label=${file.name}>
      <h2>${file.name}</h2>
      <p class="callout good" role="status">${outcomeOf(report)}</p>
      ${reportView(report)}
      <p>
        Import another file, <a href="#/opportunities">see the opportunities</a> or <a href="#/chat">start a chat</a>.
      </p>
    </section>
  `;
}
