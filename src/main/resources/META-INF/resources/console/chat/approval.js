/** A thread's requests for approval, open or answered. */
import { approvalCard, commentOn, proposal, warnOfUnread } from "../approvals/card.js";
import { html, nothing } from "../libraries.js";
import { focusOn } from "../screen.js";
import { disclosure } from "../ui/disclosure.js";
import { icon } from "../ui/icons.js";

/** @import { Place } from "./items.js" */

/** What became of a question, by the status of its tool's result. */
const VERDICTS = {
  ok: "Approved",
  failed: "Approved, but it failed",
  denied: "Approved, but then denied",
  unknown: "Approved; outcome unknown",
  rejected: "Rejected",
  not_run: "Not run",
};

/**
 * @param {Chat.Approval} approval
 * @param {Place} place
 */
export function approvalView(approval, place) {
  return approval.questions.map((question) => (approval.answered ? answered : asked)(question, approval, place));
}

/**
 * @param {Chat.Question} question
 * @param {Chat.Approval} approval
 * @param {Place} place
 */
function asked(question, approval, { session, touch }) {
  const { questions, constraints } = approval;
  const give = (/** @type {Api.Answer} */ answer) => {
    question.answer = answer;
    touch();
    const answers = questions.flatMap((each) => each.answer ?? []);
    if (answers.length === questions.length && !approval.sent && !approval.answered) {
      session.answer(answers);
      focusOn("#message");
    }
  };
  // Stopping the turn drops its calls, and lets the queued message begin.
  const changeFirst = () => approval.answered || session.stop();
  const unread = html`<p class="callout warn spread wrap" role="status">
    The agent has not read your queued message.
    <button type="button" class="small" @click=${changeFirst}>Skip this, and send it now</button>
  </p>`;
  return approvalCard(question.interrupt, {
    request: session.id,
    constraints,
    cause: question.cause,
    note: session.waiting.length > 0 ? unread : nothing,
    chosen: questions.length > 1 ? question.answer : undefined,
    busy: approval.sent,
    onAnswer: (answer) =>
      answer.approved && session.waiting.length > 0
        ? warnOfUnread("queued message", { changeFirst, approve: () => give(answer) })
        : give(answer),
  });
}

/**
 * @param {Chat.Question} question
 * @param {Chat.Approval} approval
 * @param {Place} place
 */
function answered(question, { constraints }, { session, touch }) {
  commentOn(session.id, question.interrupt).discard();
  const status = question.tool?.result?.status;
  const fine = status === "ok" || status === undefined;
  return disclosure(question, {
    kind: fine || status === "rejected" || status === "not_run" ? "decision" : "decision failed",
    summary: html`${icon(fine ? "check" : "close")}<b>${status ? VERDICTS[status] : "Answered"}</b>
      <span class="gist">${question.interrupt.message}</span>`,
    body: () =>
      html`<h3 class="eyebrow">As it was asked, before any edit</h3>
        ${proposal(question.interrupt, { constraints, cause: question.cause })}`,
    onToggle: touch,
  });
}
