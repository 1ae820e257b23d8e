/** A journey as a diagram. It is made of nested lists, so a screen reader follows it too. */
import { html, nothing } from "../libraries.js";
import { icon, strokes } from "../ui/icons.js";
import { resourceLink } from "../ui/parts.js";
import { counted } from "./format.js";
import { ICONS } from "./icons.js";

/** @import { IconName } from "../ui/icons.js" */

const UNITS = new Map([
  ["m", "minute"],
  ["h", "hour"],
  ["d", "day"],
]);

/**
 * @param {Api.Journey} journey
 * @param {string} schedule its start, in words
 * @param {Map<string, string>} names of its templates, by id
 */
export function journeyView(journey, schedule, names) {
  const terms = [
    journey.holdout_percent > 0 && `${journey.holdout_percent}% are held out`,
    journey.exit_on_purchase && "Whoever buys leaves",
    journey.reenter_after && `People may enter again after ${span(journey.reenter_after)}`,
  ].filter(Boolean);
  return html`
    <div class="journey" role="group" aria-label="Journey" tabindex="0">
      <ol>
        <li>${node("start", schedule, terms.join(" · "))}</li>
        ${steps(journey.steps, names)}
        <li><span class="terminus">End</span></li>
      </ol>
    </div>
  `;
}

/**
 * @param {Api.Step[]} list
 * @param {Map<string, string>} names
 * @returns {unknown}
 */
function steps(list, names) {
  /** @type {(branches: [string, Api.Step[]][]) => unknown} */
  const fork = (branches) => html`
    <div class="branches">
      ${branches.map(
        ([name, branch]) =>
          html`<ol>
            <li><span class="badge">${name}</span></li>
            ${steps(branch, names)}
          </ol>`,
      )}
    </div>
  `;
  /** @param {Api.Step} step */
  const draw = (step) => {
    switch (step.type) {
      case "message": {
        const links = step.templates.map((id, index) => [
          index ? ", or else " : "",
          resourceLink({ id, name: names.get(id) ?? id }),
        ]);
        return node("templates", "Send", links);
      }
      case "delay":
        return node("clock", `Wait ${span(step.duration)}`);
      case "wait":
        return [
          node("clock", `Wait up to ${span(step.timeout)}`, `for the event "${step.until}"`),
          fork([
            ["It happened", step.yes],
            ["It did not", step.no],
          ]),
        ];
      case "split":
        return [
          node("fork", "Split", rule(step.condition)),
          fork([
            ["Yes", step.yes],
            ["No", step.no],
          ]),
        ];
      case "ab":
        return [
          node("fork", "A/B test"),
          fork([
            [`A, ${step.percent}%`, step.a],
            [`B, ${100 - step.percent}%`, step.b],
          ]),
        ];
    }
  };
  return list.map((step) => html`<li>${draw(step)}</li>`);
}

/**
 * @param {IconName | "templates"} symbol
 * @param {string} title
 * @param {unknown} [detail]
 */
function node(symbol, title, detail) {
  return html`<div class="node ${symbol}">
    ${symbol === "templates" ? strokes(ICONS.templates) : icon(symbol)}
    <p><b>${title}</b>${detail ? html`<small>${detail}</small>` : nothing}</p>
  </div>`;
}

/** @param {string} written such as `3d` */
function span(written) {
  return counted(parseInt(written), UNITS.get(written.slice(-1)) ?? "");
}

/**
 * @param {Api.Condition} condition
 * @returns {string}
 */
function rule({ all, any, none, ...test }) {
  const parts = all ?? any ?? none;
  if (parts) {
    return `${none ? "not " : ""}(${parts.map(rule).join(all ? " and " : " or ")})`;
  }
  return Object.values(test)
    .map((part) => (typeof part === "object" ? JSON.stringify(part) : part))
    .join(" ")
    .replaceAll("_", " ");
}
