/** The answer to an agent's SQL, in the chat. */
import { get, path } from "../api.js";
import { html, nothing } from "../libraries.js";
import { addStylesheet } from "../site.js";
import { Loaded } from "../ui/loaded.js";
import { counted } from "./format.js";
import { chartView, shown } from "./query-chart.js";

const MOST_ROWS = 200;

/** @type {WeakMap<Chat.Tool, Loaded<Api.QueryAnswer>>} */
const answers = new WeakMap();

void addStylesheet("/console/marketing/query.css");

/**
 * Draws the whole stored result, of which the model may have seen only a part.
 * @type {NonNullable<Pack["resultView"]>}
 */
export function queryView(tool, thread, touch) {
  if (tool.name !== "query_shop") {
    return undefined;
  }
  const answer =
    answers.get(tool) ?? new Loaded(() => get(path`/v1/threads/${thread}/results/${tool.id}`).finally(touch));
  answers.set(tool, answer);
  return html`<div class="query stack">${answer.view(answerView)}</div>`;
}

/** @param {Api.QueryAnswer} answer */
function answerView({ chart, columns, rows: objects }) {
  const rows = objects.map((row) => columns.map((column) => row[column] ?? null));
  if (rows.length === 0) {
    return html`<p class="muted">No rows.</p>`;
  }
  const drawn = chartView(chart, columns, rows);
  return drawn
    ? html`${drawn}
        <details>
          <summary>${counted(rows.length, "row")}</summary>
          ${rowsView(columns, rows)}
        </details>`
    : rowsView(columns, rows);
}

/**
 * @param {string[]} columns
 * @param {import("./query-chart.js").Cell[][]} rows
 */
function rowsView(columns, rows) {
  const kinds = columns.map((_, place) => (rows.some((row) => typeof row[place] === "string") ? "words" : nothing));
  return html`
    <div class="query-grid" role="group" aria-label="Rows" tabindex="0">
      <table>
        <thead>
          <tr>
            ${columns.map((name, place) => html`<th scope="col" class=${kinds[place]}>${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.slice(0, MOST_ROWS).map(
            (row) =>
              html`<tr>
                ${row.map((cell, place) => html`<td class=${kinds[place]}>${shown(cell)}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
    ${
      rows.length > MOST_ROWS
        ? html`<p class="fine">
            The first ${MOST_ROWS} of ${counted(rows.length, "row")}. Open the call for all of them.
          </p>`
        : nothing
    }
  `;
}
