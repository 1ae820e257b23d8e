/** The user's say in how a file is read. */
import { html, live, nothing } from "../libraries.js";
import { changed } from "../ui/forms.js";
import { bullets, table } from "../ui/parts.js";
import { label } from "./format.js";

/** @import { Upload } from "./upload.js" */

/** The import route's options. The first choice of each leaves it unset. */
const OPTIONS = [
  {
    name: "dateOrder",
    title: "Dates",
    choices: { "": "Tell from the file", "day-first": "Day first", "month-first": "Month first" },
  },
  { name: "decimal", title: "Decimal mark", choices: { "": "Tell from the file", point: "Point", comma: "Comma" } },
  { name: "encoding", title: "Encoding", choices: { "": "UTF-8", "windows-1252": "Windows-1252", "UTF-16": "UTF-16" } },
  { name: "skipBadRows", title: "A row that cannot be read", choices: { "": "Stops the import", true: "Is skipped" } },
  {
    name: "consent",
    title: "Consent",
    only: "customers",
    choices: { "": "As the file says", email: "All agreed to email", sms: "All agreed to SMS" },
  },
];

/**
 * The file's first rows, with what each of its columns will be read as.
 * @param {Upload} upload
 * @param {Api.ImportPreview} preview
 */
export function mappingView(upload, { headers, rows, mapping, columns, missing }) {
  const chooser = (/** @type {string} */ header) => {
    const current = columns.find((column) => mapping[column] === header) ?? "";
    const choose = changed((column) => {
      if (current) {
        upload.mapping.set(current, "");
      }
      if (column) {
        upload.mapping.set(column, header);
      }
      return upload.reread();
    });
    return html`
      <label class="field">
        ${header}
        <select class=${current ? "mapped" : ""} @change=${choose}>
          <option value="" .selected=${live(!current)}>
            ${upload.kind === "customers" ? "An attribute" : "Not used"}
          </option>
          ${columns.map((column) => html`<option value=${column} .selected=${live(column === current)}>${label(column)}</option>`)}
        </select>
      </label>
    `;
  };
  return html`
    <p class="muted">Check what each column will be read as.</p>
    <div class="mapping">${table("Columns", headers.map(chooser), rows)}</div>
    ${
      missing.length > 0
        ? html`<div class="callout warn" role="status">
            Choose a column for each of these:${bullets(missing.map(label))}
          </div>`
        : nothing
    }
  `;
}

/** @param {Upload} upload */
export function optionsView(upload) {
  const set = (/** @type {string} */ name) =>
    changed((value) => {
      upload.options.set(name, value);
      return upload.reread();
    });
  const offered = OPTIONS.filter(({ only = upload.kind }) => only === upload.kind);
  return html`
    <div class="options">
      ${offered.map(
        ({ name, title, choices }) => html`
          <label class="field">
            ${title}
            <select @change=${set(name)}>
              ${Object.entries(choices).map(([value, text]) => html`<option value=${value} .selected=${value === (upload.options.get(name) ?? "")}>${text}</option>`)}
            </select>
          </label>
        `,
      )}
      ${
        upload.kind === "orders"
          ? html`<label class="field"
              >Complete to, if known<input
                type="date"
                .value=${upload.options.get("completeTo") ?? ""}
                @change=${set("completeTo")}
            /></label>`
          : nothing
      }
    </div>
  `;
}
