/** The rows of a query as bars, lines or a shaded grid. */
import { html, nothing, svg } from "../libraries.js";
import { compact, LOCALE } from "./format.js";

const WIDTH = 520;
const HEIGHT = 220;
const MARGIN = { left: 48, right: 40, top: 10, bottom: 26 };
const MOST_SERIES = 5;
const MOST_BARS = 40;
const MOST_GRID_SIDE = 60;
const SHADES = 6;

const figure = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 4, useGrouping: "min2" });

/** @typedef {string | number | null} Cell */

/** @param {Cell | undefined} cell */
export const shown = (cell) => (typeof cell === "number" ? figure.format(cell) : (cell ?? "–"));

/**
 * The chart, or undefined if there is too much to draw legibly.
 * @param {Api.QueryAnswer["chart"]} kind
 * @param {string[]} columns
 * @param {Cell[][]} rows
 */
export function chartView(kind, columns, rows) {
  if (kind === "grid") {
    return grid(columns, rows);
  }
  if (!kind || columns.length - 1 > MOST_SERIES || (kind === "bar" && rows.length > MOST_BARS)) {
    return undefined;
  }
  const values = rows.flatMap((row) => row.slice(1)).map(Number);
  const low = Math.min(0, ...values);
  const high = Math.max(0, ...values);
  const share = (/** @type {number} */ value) => (value - low) / (high - low || 1);
  return html`
    <ul class="query-legend">
      ${columns.slice(1).map((name, series) => html`<li class="series-${series}">${name}</li>`)}
    </ul>
    ${kind === "bar" ? bars(rows, share) : lines(columns, rows, share, [low, low * high < 0 ? 0 : (low + high) / 2, high])}
  `;
}

/**
 * @param {Cell[][]} rows
 * @param {(value: number) => number} share how far along the axis a value lies
 */
function bars(rows, share) {
  const bar = (/** @type {Cell} */ cell, /** @type {number} */ series) => {
    const ends = [share(0), share(Number(cell))];
    const left = Math.min(...ends);
    return html`
      <svg aria-hidden="true" class="series-${series}">
        <rect x="${left * 100}%" width="${(Math.max(...ends) - left) * 100}%" height="100%" rx="2" />
      </svg>
      <span>${shown(cell)}</span>
    `;
  };
  return html`<dl class="query-bars">
    ${rows.map(
      ([name, ...cells]) =>
        html`<dt>${shown(name)}</dt>
          <dd>${cells.map(bar)}</dd>`,
    )}
  </dl>`;
}

/**
 * @param {string[]} columns
 * @param {Cell[][]} rows
 * @param {(value: number) => number} share
 * @param {number[]} ticks
 */
function lines(columns, rows, share, ticks) {
  const x = (/** @type {number} */ place) =>
    MARGIN.left + ((WIDTH - MARGIN.left - MARGIN.right) * place) / Math.max(1, rows.length - 1);
  const y = (/** @type {number} */ value) => MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (1 - share(value));
  const line = (/** @type {number} */ column) => {
    // A blank breaks the line. "h0" draws a point that has no neighbour.
    const steps = rows.map((row, place) => {
      const joined = typeof rows[place - 1]?.[column] === "number";
      return row[column] === null ? "" : `${joined ? "L" : "M"}${x(place)} ${y(Number(row[column]))}h0`;
    });
    return svg`<path class="series-${column - 1}" d=${steps.join("")} />`;
  };
  const every = Math.ceil(rows.length / 5);
  return html`
    <svg class="query-lines" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="A line chart of the rows below">
      ${ticks.map(
        (tick) => svg`
          <line x1=${MARGIN.left} x2=${WIDTH - MARGIN.right} y1=${y(tick)} y2=${y(tick)} />
          <text x=${MARGIN.left - 6} y=${y(tick) + 4} text-anchor="end">${compact(tick)}</text>
        `,
      )}
      ${rows.map(([name], place) =>
        place % every ? nothing : svg`<text x=${x(place)} y=${HEIGHT - 6} text-anchor="middle">${shown(name)}</text>`,
      )}
      ${columns.slice(1).map((_, series) => line(series + 1))}
    </svg>
  `;
}

/**
 * @param {string[]} columns
 * @param {Cell[][]} rows each a row's label, a column's label and a number
 */
function grid([down, across, measure], rows) {
  const sides = [...new Set(rows.map((row) => row[0]))];
  const tops = [...new Set(rows.map((row) => row[1]))].sort((one, other) =>
    String(one).localeCompare(String(other), LOCALE, { numeric: true }),
  );
  const cells = new Map(rows.map(([side, top, value]) => [JSON.stringify([side, top]), value]));
  if (cells.size < rows.length || Math.max(sides.length, tops.length) > MOST_GRID_SIDE) {
    return undefined;
  }
  const most = Math.max(...rows.map((row) => Math.abs(Number(row[2])))) || 1;
  const cell = (/** @type {Cell | undefined} */ value) =>
    typeof value === "number"
      ? html`<td class="shade-${Math.round((Math.abs(value) / most) * SHADES)}">${shown(value)}</td>`
      : html`<td></td>`;
  return html`
    <div class="query-grid" role="group" aria-label=${measure ?? nothing} tabindex="0">
      <table>
        <caption>
          ${measure}, by ${down} and ${across}
        </caption>
        <thead>
          <tr>
            <th scope="col" class="words">${down}</th>
            ${tops.map((top) => html`<th scope="col">${shown(top)}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${sides.map(
            (side) => html`
              <tr>
                <th scope="row">${shown(side)}</th>
                ${tops.map((top) => cell(cells.get(JSON.stringify([side, top]))))}
              </tr>
            `,
          )}
        </tbody>
      </table>
    </div>
  `;
}
