/** The one modal dialog. */
import { html, keyed, nothing } from "../libraries.js";
import { drawNow, redraw } from "../screen.js";
import { icon } from "./icons.js";

/** @typedef {{ title: string, body: () => unknown, narrow?: boolean }} Dialog */

/** @type {Dialog | undefined} */
let current;

const element = () => document.querySelector("dialog");
export const closeDialog = () => element()?.close();

addEventListener("hashchange", closeDialog);

/** @param {Dialog} dialog */
export function openDialog(dialog) {
  current = dialog;
  drawNow();
  element()?.showModal();
}

/**
 * Asks before something that cannot be undone.
 * @param {{ title: string, text: string, verb: string }} question
 * @param {() => unknown} act
 */
export function confirmThen({ title, text, verb }, act) {
  const agree = () => {
    closeDialog();
    act();
  };
  const body = () => html`
    <p>${text}</p>
    <div class="row end">
      <button @click=${closeDialog}>Keep it</button>
      <button class="danger" @click=${agree}>${verb}</button>
    </div>
  `;
  openDialog({ title, body, narrow: true });
}

function closed() {
  if (!element()?.open) {
    current = undefined;
    redraw();
  }
}

export function dialogView() {
  return html`
    <dialog class=${current?.narrow ? "narrow" : ""} aria-labelledby="dialog-title" @close=${closed}>
      <div class="dialog-head spread">
        <h2 id="dialog-title">${current?.title}</h2>
        <button class="quiet" aria-label="Close" @click=${closeDialog}>${icon("close")}</button>
      </div>
      ${current ? keyed(current, html`<div class="dialog-body stack" tabindex="0">${current.body()}</div>`) : nothing}
    </dialog>
  `;
}
