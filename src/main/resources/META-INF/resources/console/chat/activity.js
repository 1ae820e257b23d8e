/** What the agent is doing, in words. */
import { counted } from "../format.js";

/** @import { Conversation } from "./conversation.js" */

/** A shorter silence is not worth a mention. */
const NOTABLE_SECONDS = 5;

/**
 * @param {Conversation} conversation
 * @param {number} quietMillis since its last event
 */
export function activity({ retry, calling, turns }, quietMillis) {
  const seconds = Math.floor(quietMillis / 1000);
  const lasted = seconds < 120 ? counted(seconds, "second") : counted(Math.floor(seconds / 60), "minute");
  if (retry && !calling) {
    return nextAttempt(retry);
  }
  if (retry) {
    return `Waiting for the model: attempt ${retry.attempt}, ${lasted} so far. The last one failed. ${retry.cause}`;
  }
  if (seconds < NOTABLE_SECONDS) {
    return "Working";
  }
  if (calling) {
    return `Waiting for the model: attempt 1, ${lasted} so far.`;
  }
  const running = turns
    .at(-1)
    ?.items.flatMap((item) => (item.kind === "tool" && item.decisions && !item.result ? item.name : []));
  return running?.length
    ? `Waiting for ${[...new Set(running)].join(", ")}: ${lasted} so far.`
    : `Working. Nothing new for ${lasted}.`;
}

/** @param {Chat.Retry} retry */
function nextAttempt({ cause, attempt, delay, model }) {
  const when =
    delay > 0 ? `after ${counted(Math.ceil(delay / 1000), "second")}` : model ? `on the model ${model}` : "now";
  return `Trying again ${when} (attempt ${attempt}). ${cause}`;
}

/**
 * For a screen reader, which would otherwise read every token.
 * @param {Conversation} conversation
 */
export function announcement({ running, approval, phase, retry, turns }) {
  if (approval) {
    return "The agent needs approval.";
  }
  if (running) {
    return retry ? nextAttempt(retry) : `The agent is working${phase ? `, in the phase ${phase}` : ""}.`;
  }
  if (turns.at(-1)?.items.at(-1)?.kind === "failure") {
    return "The turn ended early.";
  }
  return turns.length > 0 ? "The agent has finished." : "";
}
