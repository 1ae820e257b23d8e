/** An agent's tokens, cost and saving, by day. */
import { count, LOCALE, percent } from "../format.js";
import { billed, savingInWords } from "../inspector/saving.js";
import { html } from "../libraries.js";
import { figures, table } from "../ui/parts.js";

const amount = new Intl.NumberFormat(LOCALE, { minimumFractionDigits: 2, maximumFractionDigits: 4 }).format;

/** @param {Api.DayOfUsage[]} days */
export function usageView(days) {
  if (days.length === 0) {
    return html`<p class="muted">The model has not been called for this agent.</p>`;
  }
  const all = totals(days);
  const row = (/** @type {Api.DayOfUsage} */ day) => {
    const { calls, input, cached, output, cost, saving } = totals([day]);
    return [day.day, count(calls), count(input), count(cached), count(output), cost, saving];
  };
  return html`
    <div class="usage">
      ${figures([
        ["Calls", count(all.calls)],
        ["Tokens", count(all.input + all.output), `${percent(all.cached / (all.input || 1))} of the input cached`],
        ["Cost", all.cost],
        ["Saving", all.saving, `With no cache: ${all.savingUncached}`],
      ])}
    </div>
    ${table("Usage by day", ["Day (UTC)", "Calls", "Input", "Cached", "Output", "Cost", "Saving"], days.map(row))}
    <p class="muted fine">
      The saving compares what was paid with an estimate for sending the full history on every call, with all but its
      newest part cached. It is negative when cutting the prompt cost more in lost cache than it saved. Without prices,
      it compares input tokens, and a cached one counts as a tenth.
      ${all.cached === 0 ? html`<b>This model reported no cached tokens. If it has no cache, use the second figure.</b>` : ""}
    </p>
  `;
}

/** @param {Api.DayOfUsage[]} days */
function totals(days) {
  const sum = (/** @type {(day: Api.DayOfUsage) => number} */ of) => days.reduce((total, day) => total + of(day), 0);
  const calls = sum((day) => day.calls);
  const unpriced = sum((day) => day.unpricedCalls);
  const spent = sum((day) => day.cost);
  const byPrice = unpriced === 0 && spent > 0;
  const paid = byPrice ? spent : sum((day) => billed(day.input, day.cached));
  const otherwise = sum(({ fullHistory: full }) => (byPrice ? full.cost : billed(full.input, full.cached)));
  return {
    calls,
    input: sum((day) => day.input),
    cached: sum((day) => day.cached),
    output: sum((day) => day.output),
    cost: unpriced === calls ? "No prices" : `${unpriced > 0 ? "At least " : ""}${amount(spent)}`,
    savingUncached: savingInWords(1 - sum((day) => day.input) / (sum((day) => day.fullHistory.input) || 1)),
    saving: savingInWords(otherwise > 0 ? 1 - paid / otherwise : 0),
  };
}
