/** Small pieces that many pages draw. */
import { html, nothing } from "../libraries.js";
import { addressOfResource } from "../routes.js";
import { icon } from "./icons.js";

const MOST_CODE_CHARS = 100_000;

/** @param {unknown[][]} entries each a name, a value and perhaps a note */
export function figures(entries) {
  return html`
    <dl class="figures">
      ${entries.map(
        ([name, value, note]) => html`
          <div>
            <dt>${name}</dt>
            <dd>${value}${note ? html`<small>${note}</small>` : nothing}</dd>
          </div>
        `,
      )}
    </dl>
  `;
}

/** @param {[name: string, value: unknown][]} entries those with no value are left out */
export function properties(entries) {
  const given = entries.filter(([, value]) => value);
  return html`<dl class="properties">
    ${given.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

/** @param {unknown[]} items */
export function bullets(items) {
  return html`<ul class="bullets">
    ${items.map((item) => html`<li>${item}</li>`)}
  </ul>`;
}

/**
 * @param {string} name for a screen reader
 * @param {unknown[]} headings
 * @param {unknown[][]} rows
 */
export function table(name, headings, rows) {
  const labels = headings.map((heading) => (typeof heading === "string" ? heading : nothing));
  return html`
    <div class="table" role="group" aria-label=${name} tabindex="0">
      <table>
        <thead>
          <tr>
            ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) =>
              html`<tr>
                ${row.map((cell, column) => html`<td data-heading=${labels[column]}>${cell}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
  `;
}

/** @param {string} text exactly as it is, unless it is too long to lay out */
export function code(text) {
  const cut = text.length > MOST_CODE_CHARS ? "\n[Cut here. Download it for the rest.]" : "";
  return html`<pre class="code" tabindex="0">${text.slice(0, MOST_CODE_CHARS)}${cut}</pre>`;
}

/**
 * A button that shows only an icon.
 * @param {import("./icons.js").IconName} picture
 * @param {string} name
 * @param {() => unknown} act
 */
export function iconButton(picture, name, act) {
  return html`<button type="button" class="quiet" aria-label=${name} title=${name} @click=${() => act()}>
    ${icon(picture)}
  </button>`;
}

/** @param {Api.Pointer} pointer */
export function resourceLink({ id, name }) {
  return html`<a href=${addressOfResource(id) ?? nothing}>${name}</a>`;
}

/**
 * @param {string} title
 * @param {unknown} next what to do about it
 */
export function empty(title, next) {
  return html`<div class="empty stack">
    <h2>${title}</h2>
    <p class="muted">${next}</p>
  </div>`;
}

/**
 * Hands the browser a file to save.
 * @param {string} name
 * @param {Blob} content
 */
export function saveAs(name, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
