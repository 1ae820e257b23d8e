/** What a thread's prompts cost, against sending its full history every time. */
import { percent } from "../format.js";

/** What a token that is read from the cache costs, as a share of a fresh one. It is the usual price. */
const CACHED_PRICE = 0.1;
/** The full history is an estimate, so a smaller difference means nothing. */
const MARGIN = 0.03;

/**
 * @param {number} tokens
 * @param {number} cached those among them that were read from the cache
 */
export const billed = (tokens, cached) => tokens - cached * (1 - CACHED_PRICE);

/** @param {number} share of the full history's cost that was saved, which can be negative */
export function savingInWords(share) {
  if (Math.abs(share) < MARGIN) {
    return "about even";
  }
  return share < 0 ? `${percent(-share)} dearer` : `${percent(share)} saved`;
}

/**
 * The share saved. A full history only grows, so all of its last prompt is taken to be cached.
 * @param {Api.Call[]} calls
 * @param {Map<number, Api.Usage | undefined>} reported the provider's count of each call, where it gave one
 */
export function saving(calls, reported) {
  let paid = 0;
  let otherwise = 0;
  /** @type {Map<string | undefined, Api.Call>} the last call of the agent, and of each sub-agent */
  const latest = new Map();
  for (const call of calls) {
    const { total } = call.tokens;
    const before = call.purpose === "work" ? latest.get(call.subAgent) : undefined;
    const usage = reported.get(call.call);
    paid += billed(total, usage?.input ? (total * usage.cached) / usage.input : unchanged(before, call));
    if (call.purpose === "work") {
      latest.set(call.subAgent, call);
      otherwise += call.subAgent ? 0 : billed(call.fullHistory, Math.min(before?.fullHistory ?? 0, call.fullHistory));
    }
  }
  return otherwise > 0 ? 1 - paid / otherwise : 0;
}

/**
 * An estimate of how much of a prompt's start the call before it had sent.
 * @param {Api.Call | undefined} before
 * @param {Api.Call} call
 */
function unchanged(before, { tokens }) {
  if (before?.tokens.tools !== tokens.tools || before.tokens.system !== tokens.system) {
    return 0;
  }
  const onlyGrew = !before.cut && before.tokens.memory === tokens.memory;
  return onlyGrew ? Math.min(before.tokens.total, tokens.total) : tokens.tools + tokens.system;
}
