import { html, nothing } from "../libraries.js";

/**
 * @param {string} title
 * @param {unknown} control
 * @param {string} [hint]
 */
export function field(title, control, hint) {
  return html`<label class="field">${title} ${control} ${hint ? html`<small>${hint}</small>` : nothing}</label>`;
}

/**
 * A submit handler that is given the form's fields, with the button that was pressed among them.
 * @param {(fields: Record<string, string>) => void} act
 */
export function submitted(act) {
  return (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    const fields = [...new FormData(form, event.submitter)].map(([name, value]) => [name, String(value)]);
    act(Object.fromEntries(fields));
  };
}

/**
 * An input or change handler that is given the control's value.
 * @param {(value: string) => unknown} act
 */
export function changed(act) {
  return (/** @type {Event} */ event) => act(/** @type {HTMLInputElement} */ (event.currentTarget).value);
}

/**
 * A key handler for a text box in which Enter sends, and Shift+Enter starts a line.
 * @param {() => unknown} act
 */
export function onEnter(act) {
  return (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      act();
    }
  };
}
