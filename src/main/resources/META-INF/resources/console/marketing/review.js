/** What a campaign would do if it were approved now. */
import { html, nothing } from "../libraries.js";
import { bullets, figures, properties, resourceLink } from "../ui/parts.js";
import { count, label, money } from "./format.js";
import { journeyView } from "./journey.js";
import { previewView } from "./message.js";

/** @param {Api.Review} review */
export function reviewView({
  campaign,
  audience,
  recipients,
  reach,
  exclusions,
  delivery,
  schedule,
  journey,
  ...rest
}) {
  const excluded = Object.entries(exclusions);
  const names = new Map(rest.messages.map(({ template, channel }) => [template, `${label(channel)} ${template}`]));
  const isJourney = journey.steps.length > 1 || journey.steps[0].type !== "message";
  const oneByOne = ["segment_entry", "event"].includes(journey.start.type);
  const start = `${count(audience.matched)} in the audience · ${oneByOne ? "nobody enters yet" : `${count(recipients)} to send to`}`;
  return html`
    ${rest.warnings.map((warning) => html`<p class="callout warn">${warning}</p>`)}
    ${figures([
      ["Audience", count(audience.matched), `${money(audience.netSpend)} net spend`],
      ["Excluded", count(excluded.reduce((sum, [, people]) => sum + people, 0))],
      oneByOne ? ["Recipients", "None yet", "People enter one by one"] : ["Recipients", count(recipients)],
    ])}
    ${properties([
      ["Campaign", resourceLink(campaign)],
      ["Audience", html`${resourceLink(audience.segment)}: ${audience.definition}`],
      [
        "Reach",
        lines(Object.entries(reach).map(([key, people]) => `${label(key)}: ${count(people)}, ${delivery[key]}`)),
      ],
      ["Exclusions", lines(excluded.map(([reason, people]) => `${label(reason)}: ${count(people)}`))],
      ["Schedule", schedule],
    ])}
    ${isJourney ? journeyView(journey, schedule, names, { start }) : nothing} ${rest.messages.map(previewView)}
  `;
}

/** @param {string[]} texts */
function lines(texts) {
  return texts.length > 1 ? bullets(texts) : (texts[0] ?? "None");
}
