/** The card on which a person approves, edits or rejects what an agent wants to do. */
import { checkView, decisionView } from "../chat/decision.js";
import { label } from "../format.js";
import { html, live, nothing } from "../libraries.js";
import { site } from "../site.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { Draft } from "../ui/draft.js";
import { changed, field, submitted } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { notify } from "../ui/notice.js";
import { bullets, code } from "../ui/parts.js";

/**
 * @param {Api.Interrupt} interrupt
 * @param {object} options
 * @param {string} options.request the id of the thread, or of the request in the queue
 * @param {(answer: Api.Answer) => void} options.onAnswer
 * @param {unknown} [options.heading] in place of the usual one
 * @param {Api.Answer} [options.chosen] an answer that waits for those to the other calls
 * @param {Api.Constraint[]} [options.constraints] as they stand now, if they can have changed
 * @param {Chat.Decision} [options.cause]
 * @param {unknown} [options.note] goes above the buttons
 * @param {boolean} [options.busy] whether an answer is on its way
 */
export function approvalCard(interrupt, { request, onAnswer, heading, chosen, constraints, cause, note, busy }) {
  const draft = commentOn(request, interrupt);
  const { arguments: given, approvers } = interrupt.metadata.pleat;
  const mine = site.user.id === "local" || approvers.length === 0 || approvers.some(isHeld);
  const decide = submitted(({ decision, comment, ...fields }) => {
    const approved = decision === "approve";
    try {
      const rejection = { interruptId: interrupt.id, approved: false, comment };
      /** @type {Api.Answer} */
      const answer = approved ? { ...rejection, approved, editedArgs: edited(given, fields) } : rejection;
      // A comment beside an edit explains it. Alone, it may ask for a change.
      if (approved && comment.trim() && !answer.editedArgs) {
        warnOfUnread("comment", { changeFirst: () => onAnswer(rejection), approve: () => onAnswer(answer) });
      } else {
        onAnswer(answer);
      }
    } catch (mistake) {
      notify(/** @type {Error} */ (mistake).message, { bad: true });
    }
  });
  return html`
    <form class="approval" aria-label="Approval" @submit=${decide} @keydown=${ignoreEnter}>
      <div class="approval-head">
        <h2 class="eyebrow">
          ${heading ?? (mine ? "Needs your approval" : `Waiting for approval: ${approvers.join(" or ")}`)}
        </h2>
        <p>${interrupt.message}</p>
      </div>
      <div class="stack approval-body">
        ${proposal(interrupt, { constraints, cause })} ${mine ? editor(given) : nothing}
      </div>
      <div class="approval-foot">
        ${note}
        <textarea
          name="comment"
          rows="1"
          maxlength="4000"
          aria-label="Comment"
          placeholder="Comment for the agent"
          .value=${live(draft.text ?? "")}
          @input=${changed((text) => draft.keep(text))}
        ></textarea>
        <button name="decision" value="reject" formnovalidate ?disabled=${busy}>${mine ? "Reject" : "Withdraw"}</button>
        ${mine ? html`<button name="decision" value="approve" class="primary" ?disabled=${busy}>${icon("check")}Approve</button>` : nothing}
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

/**
 * @param {string} request
 * @param {Api.Interrupt} interrupt
 */
export const commentOn = (request, interrupt) => new Draft(request, "comment", interrupt.id);

/**
 * An approved call runs before the agent reads anything more, so a change would come too late.
 * @param {string} what the user has written
 * @param {Record<"changeFirst" | "approve", () => unknown>} choices
 */
export function warnOfUnread(what, { changeFirst, approve }) {
  const choose = (/** @type {() => unknown} */ act) => () => {
    closeDialog();
    act();
  };
  const body = () => html`
    <p>If you approve, this runs as it stands. The agent reads your ${what} only afterwards.</p>
    <div class="row wrap end">
      <button @click=${choose(approve)}>Approve as it stands</button>
      <button class="primary" @click=${choose(changeFirst)}>Send the change first</button>
    </div>
  `;
  openDialog({ title: `Your ${what} has not been read`, body, narrow: true });
}

/**
 * @param {Api.Interrupt} interrupt
 * @param {{ constraints?: Api.Constraint[], cause?: Chat.Decision }} known
 */
export function proposal({ metadata }, { constraints = metadata.pleat.constraints, cause }) {
  const { tool, details, arguments: given } = metadata.pleat;
  const card = site.packs.map((pack) => pack.approvalCard?.(tool, details)).find(Boolean);
  return html`
    ${card ?? [given, details].filter((part) => Object.keys(part).length > 0).map((part) => code(JSON.stringify(part, null, 2)))}
    ${cause?.source ? decisionView({ ...cause, reason: "" }) : nothing}
    <h3 class="eyebrow">Constraints in force</h3>
    ${
      constraints.length > 0
        ? bullets(constraints.map((each) => html`<q>${each.quote}</q>${checkView(each)}`))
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
