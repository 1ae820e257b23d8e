/** Why a tool call was allowed, put to a person or denied, and how a constraint is enforced. */
import { html, nothing } from "../libraries.js";

const EFFECTS = { allow: "Allowed", ask: "Approval asked for", deny: "Denied" };

/** @param {Chat.Decision} decision */
export function decisionView({ effect, ground, source, reason }) {
  const causes = {
    none: effect === "allow" ? ": no rule stood in its way" : "",
    phase: " by the phase, which does not have this tool",
    gate: " by a gate that is still closed",
    sub_agent: " by a limit on sub-agents",
    rule: html` by the rule at <code>${source}</code>`,
    constraint: html` by your constraint <code>${source}</code>`,
    approval: effect === "allow" ? " by a person's approval" : " because this tool always needs it",
  };
  const said = ground === "rule" || ground === "constraint";
  return html`<p class="why">
    ${EFFECTS[effect]}${causes[ground]}. ${said && reason ? html`<q>${reason}</q>` : nothing}
  </p>`;
}

/** @param {Api.Constraint} constraint */
export function checkView({ check }) {
  if (!check) {
    return nothing;
  }
  const calls = check.when ? html`when <code>${check.when}</code>` : "every time";
  return html`<small class="check muted">Enforced: <code>${check.tool}</code> is refused ${calls}.</small>`;
}
