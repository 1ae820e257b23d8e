/** The card on which a person approves or rejects what an agent wants to do. */
import { html, nothing } from "../libraries.js";
import { focusOn } from "../screen.js";
import { site } from "../site.js";
import { disclosure } from "../ui/disclosure.js";
import { submitted } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { bullets, code } from "../ui/parts.js";

/** @import { Place } from "./items.js" */

/** What became of a question, by the status of its tool's result. */
const VERDICTS = { ok: "Approved", failed: "Approved", unknown: "Approved", rejected: "Rejected", not_run: "Not run" };

/**
 * @param {Chat.Approval} approval
 * @param {Place} place
 */
export function approvalView(approval, place) {
  return approval.questions.map((question) =>
    approval.answered ? answered(question, place) : asked(question, approval, place),
  );
}

/**
 * @param {Chat.Question} question
 * @param {Chat.Approval} approval
 * @param {Place} place
 */
function asked(question, { questions }, { session, touch }) {
  const decide = submitted(({ decision, comment }) => {
    question.answer = { interruptId: question.interrupt.id, approved: decision === "approve", comment };
    touch();
    const answers = questions.flatMap((each) => each.answer ?? []);
    if (answers.length === questions.length) {
      session.answer(answers);
      focusOn("#message");
    }
  });
  const chosen = question.answer?.approved ? "approve" : "reject";
  return html`
    <form class="approval" aria-label="Approval" @submit=${decide}>
      <div class="approval-head">
        <h2 class="eyebrow">Needs your approval</h2>
        <p>${question.interrupt.message}</p>
      </div>
      <div class="stack approval-body">${proposal(question.interrupt)}</div>
      <div class="approval-foot">
        <textarea
          name="comment"
          rows="1"
          maxlength="4000"
          aria-label="Comment"
          placeholder="Comment, or what to change"
        ></textarea>
        <button name="decision" value="reject">Reject</button>
        <button name="decision" value="approve" class="primary">${icon("check")}Approve</button>
        ${
          question.answer && questions.length > 1
            ? html`<p class="muted fine">You chose to ${chosen} this. The answers go together, once each has one.</p>`
            : nothing
        }
      </div>
    </form>
  `;
}

/**
 * @param {Chat.Question} question
 * @param {Place} place
 */
function answered(question, { touch }) {
  const result = question.tool?.result;
  const verdict = result ? VERDICTS[result.status] : "Answered";
  return disclosure(question, {
    kind: "decision",
    summary: html`${icon(verdict === "Approved" ? "check" : "close")}<b>${verdict}</b>
      <span class="gist">${question.interrupt.message}</span>`,
    body: () => proposal(question.interrupt),
    onToggle: touch,
  });
}

/** @param {Api.Interrupt} interrupt */
function proposal({ metadata }) {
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
