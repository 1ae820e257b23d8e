/** A thread's requests for approval, open or answered. */
import { approvalCard, proposal } from "../approvals/card.js";
import { html } from "../libraries.js";
import { focusOn } from "../screen.js";
import { disclosure } from "../ui/disclosure.js";
import { icon } from "../ui/icons.js";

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
  const onAnswer = (/** @type {Api.Answer} */ answer) => {
    question.answer = answer;
    touch();
    const answers = questions.flatMap((each) => each.answer ?? []);
    if (answers.length === questions.length) {
      session.answer(answers);
      focusOn("#message");
    }
  };
  return approvalCard(question.interrupt, { onAnswer, chosen: questions.length > 1 ? question.answer : undefined });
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
    summary: html`${icon(verdict === "Approved" || !result ? "check" : "close")}<b>${verdict}</b>
      <span class="gist">${question.interrupt.message}</span>`,
    body: () =>
      html`<h3 class="eyebrow">As it was asked, before any edit</h3>
        ${proposal(question.interrupt)}`,
    onToggle: touch,
  });
}
