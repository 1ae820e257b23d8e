/** A journey as a diagram. It is made of nested lists, so a screen reader follows it too. */
import { html, nothing } from "../libraries.js";
import { icon, strokes } from "../ui/icons.js";
import { counted } from "./format.js";
import { ICONS } from "./icons.js";
import { templateLink } from "./message.js";

/** @import { IconName } from "../ui/icons.js" */

/**
 * How many people are where, in words. Steps and branches are named by their place, as in `2.no.1`.
 * @typedef {{ start: string, end?: string, step?(name: string): string, branch?(name: string): string }} Counts
 */

const UNITS = new Map([
  ["m", "minute"],
  ["h", "hour"],
  ["d", "day"],
]);

/**
 * @param {Api.Journey} journey
 * @param {string} schedule its start, in words
 * @param {Map<string, string>} names of its templates, by id
 * @param {Counts} [counts]
 */
export function journeyView(journey, schedule, names, counts) {
  const terms = [
    journey.holdout_percent > 0 && `${journey.holdout_percent}% are held out`,
    journey.exit_on_purchase && "Whoever buys leaves",
    journey.reenter_after && `People may enter again after ${span(journey.reenter_after)}`,
  ].filter(Boolean);
  return html`
    <div class="journey" role="group" aria-label="Journey" tabindex="0">
      <ol>
        <li>${node("start", schedule, terms.join(" · "), counts?.start)}</li>
        ${steps(journey.steps, "", names, counts)}
        <li><span class="terminus">End${counts?.end ? `: ${counts.end}` : nothing}</span></li>
      </ol>
    </div>
  `;
}

/**
 * @param {Api.Step[]} list
 * @param {string} prefix of their names
 * @param {Map<string, string>} names
 * @param {Counts | undefined} counts
 * @returns {unknown}
 */
function steps(list, prefix, names, counts) {
  /** @type {(place: string, branches: [key: string, title: string, steps: Api.Step[]][]) => unknown} */
  const fork = (place, branches) => html`
    <div class="branches">
      ${branches.map(
        ([key, title, branch]) =>
          html`<ol>
            <li>
              <span class="badge">${title}${counts?.branch ? `: ${counts.branch(`${place}.${key}`)}` : nothing}</span>
            </li>
            ${steps(branch, `${place}.${key}.`, names, counts)}
          </ol>`,
      )}
    </div>
  `;
  /** @type {(step: Api.Step, place: string) => unknown} */
  const draw = (step, place) => {
    const people = counts?.step?.(place);
    switch (step.type) {
      case "message": {
        const links = step.templates.map((id, index) => [index ? ", or else " : "", templateLink(id, names)]);
        return node("templates", "Send", links, people);
      }
      case "test": {
        const links = step.templates.map((id, index) => [index ? " against " : "", templateLink(id, names)]);
        const subjects = step.subjects ? ` with ${counted(step.subjects.length, "subject")}` : "";
        const terms = `, on ${step.percent}% for ${span(step.duration)}. The winner by ${step.measure} rate goes to the rest`;
        return node("templates", "Test", [links, subjects, terms], people);
      }
      case "delay":
        return node("clock", `Wait ${span(step.duration)}`, "", people);
      case "wait":
        return [
          node("clock", `Wait up to ${span(step.timeout)}`, `for the event "${step.until}"`, people),
          fork(place, [
            ["yes", "It happened", step.yes],
            ["no", "It did not", step.no],
          ]),
        ];
      case "split":
        return [
          node("fork", "Split", rule(step.condition), people),
          fork(place, [
            ["yes", "Yes", step.yes],
            ["no", "No", step.no],
          ]),
        ];
      case "ab":
        return [
          node("fork", "A/B test"),
          fork(place, [
            ["a", `A, ${step.percent}%`, step.a],
            ["b", `B, ${100 - step.percent}%`, step.b],
          ]),
        ];
    }
  };
  return list.map((step, index) => html`<li>${draw(step, `${prefix}${index + 1}`)}</li>`);
}

/**
 * @param {IconName | "templates"} symbol
 * @param {string} title
 * @param {unknown} [detail]
 * @param {string} [people]
 */
function node(symbol, title, detail, people) {
  return html`<div class="node ${symbol}">
    ${symbol === "templates" ? strokes(ICONS.templates) : icon(symbol)}
    <p>
      <b>${title}</b
      >${detail ? html`<small>${detail}</small>` : nothing}${people ? html`<small class="people">${people}</small>` : nothing}
    </p>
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
