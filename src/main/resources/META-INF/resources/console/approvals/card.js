/** The card on which a person approves, edits or rejects what an agent wants to do. */
import { label } from "../format.js";
import { html, nothing } from "../libraries.js";
import { site } from "../site.js";
import { field, submitted } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { notify } from "../ui/notice.js";
import { bullets, code } from "../ui/parts.js";

/**
 * @param {Api.Interrupt} interrupt
 * @param {object} options
 * @param {(answer: Api.Answer) => void} options.onAnswer
 * @param {unknown} [options.heading] in place of the usual one
 * @param {Api.Answer} [options.chosen] an answer that waits for those to the other calls
 */
export function approvalCard(interrupt, { onAnswer, heading, chosen }) {
  const { arguments: given, approvers } = interrupt.metadata.pleat;
  const mine = site.user.id === "local" || approvers.length === 0 || approvers.some(isHeld);
  const decide = submitted(({ decision, comment, ...fields }) => {
    const approved = decision === "approve";
    try {
      onAnswer({
        interruptId: interrupt.id,
        approved,
        comment,
        editedArgs: approved ? edited(given, fields) : undefined,
      });
    } catch (mistake) {
      notify(/** @type {Error} */ (mistake).message, { bad: true });
    }
  });
  return html`
    <form class="approval" aria-label="Approval" @submit=${decide} @keydown=${ignoreEnter} @click=${ignoreSecondClick}>
      <div class="approval-head">
        <h2 class="eyebrow">
          ${heading ?? (mine ? "Needs your approval" : `Waiting for approval: ${approvers.join(" or ")}`)}
        </h2>
        <p>${interrupt.message}</p>
      </div>
      <div class="stack approval-body">${proposal(interrupt)} ${mine ? editor(given) : nothing}</div>
      <div class="approval-foot">
        <textarea
          name="comment"
          rows="1"
          maxlength="4000"
          aria-label="Comment"
          placeholder="Comment for the agent"
        ></textarea>
        <button name="decision" value="reject" formnovalidate>${mine ? "Reject" : "Withdraw"}</button>
        ${mine ? html`<button name="decision" value="approve" class="primary">${icon("check")}Approve</button>` : nothing}
        ${
          chosen
            ? html`<p class="muted fine">
                You chose to ${chosen.approved ? "approve" : "reject"} this. The answers go together, once each has one.
              </p>`
            : nothing
        }
      </div>
    </form>
  `;
}

/** @param {Api.Interrupt} interrupt */
export function proposal({ metadata }) {
  const { tool, details, constraints, arguments: given } = metadata.pleat;
  const card = site.packs.map((pack) => pack.approvalCard?.(tool, details)).find(Boolean);
  return html`
    ${card ?? [given, details].filter((part) => Object.keys(part).length > 0).map((part) => code(JSON.stringify(part, null, 2)))}
    <h3 class="eyebrow">Constraints in force</h3>
    ${
      constraints.length > 0
        ? bullets(constraints.map(({ quote }) => html`<q>${quote}</q>`))
        : html`<p class="muted">None are pinned in this thread.</p>`
    }
  `;
}

/** @param {string} role */
const isHeld = (role) => site.user.roles.includes(role);

/** Enter in a field would press the form's first button, which rejects. */
function ignoreEnter(/** @type {KeyboardEvent} */ event) {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) {
    event.preventDefault();
  }
}

/** By the second half of a double click, another request's card may be under the pointer. */
function ignoreSecondClick(/** @type {MouseEvent} */ event) {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest("button")) {
    event.preventDefault();
  }
}

/** @param {unknown} value */
const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/**
 * JavaScript has rounded any number this large, so an edit would send back another.
 * @param {unknown} value
 * @returns {boolean}
 */
function isExact(value) {
  return typeof value === "object"
    ? Object.values(value ?? {}).every(isExact)
    : typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

/** @param {object} given */
function editor(given) {
  const controls = Object.entries(given).map(([name, value], index) =>
    field(
      label(name),
      typeof value === "number"
        ? html`<input name=${index} inputmode="decimal" value=${value} required />`
        : html`<textarea name=${index} rows="1" .defaultValue=${textOf(value)}></textarea>`,
    ),
  );
  return controls.length > 0 && isExact(given)
    ? html`<details class="approval-edit">
        <summary>Edit before approving</summary>
        ${controls}
      </details>`
    : nothing;
}

/**
 * The whole new arguments, or undefined if no field was changed.
 * @param {object} given
 * @param {Record<string, string>} fields by each argument's index
 */
function edited(given, fields) {
  const changes = Object.entries(given).flatMap(([name, value], index) => {
    const text = fields[index];
    if (text === undefined || text === textOf(value).replace(/\r\n?/g, "\n")) {
      return [];
    }
    try {
      return [[name, typeof value === "string" ? text : JSON.parse(text)]];
    } catch {
      throw new Error(`${label(name)} must be ${typeof value === "number" ? "a number, such as 12.5" : "JSON"}.`);
    }
  });
  return changes.length > 0 ? { ...given, ...Object.fromEntries(changes) } : undefined;
}
