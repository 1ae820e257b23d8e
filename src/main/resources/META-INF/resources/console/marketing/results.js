/** How a campaign is going: who entered, what became of each message, and what people spent. */
import { html, nothing } from "../libraries.js";
import { figures, resourceLink } from "../ui/parts.js";
import { count, counted, label, money, percent } from "./format.js";

/** @param {Record<string, number>} counts */
const total = (counts) => Object.values(counts).reduce((sum, each) => sum + each, 0);

/** @param {Record<string, number>} counts */
const listed = (counts) =>
  Object.entries(counts)
    .map(([key, number]) => `${label(key)}: ${count(number)}`)
    .join(" · ");

/**
 * @param {Api.Results} results
 * @param {Map<string, string>} names of the templates, by id
 */
export function resultsView({ people, messages, revenue }, names) {
  const sum = (/** @type {(each: Api.Messages) => number} */ of) => messages.reduce((all, each) => all + of(each), 0);
  const scanned = sum((each) => each.scanned);
  const kept = sum(({ statuses }) => statuses.outbox ?? 0);
  return html`
    ${figures([
      ["People", count(total(people)), listed(people)],
      ["Sent", count(sum(({ statuses }) => statuses.sent ?? 0)), kept > 0 && `${count(kept)} kept in the outbox`],
      ["Opened", count(sum(({ opened }) => opened))],
      [
        "Clicked",
        count(sum(({ clicked }) => clicked)),
        scanned > 0 && `Not counted: scanners fetched ${counted(scanned, "message")}`,
      ],
      ["Net spend since", money(revenue?.treated.spend ?? 0), `by ${counted(revenue?.treated.buyers ?? 0, "buyer")}`],
    ])}
    <div class="columns">
      <section class="card stack">
        <h2>Messages</h2>
        ${messages.length > 0 ? messages.map((each) => funnel(each, names)) : html`<p class="muted">None is due yet.</p>`}
      </section>
      ${revenue ? revenueView(revenue) : nothing}
    </div>
  `;
}

/**
 * What the journey's diagram says at each of its parts.
 * @param {Api.Results} results
 * @returns {import("./journey.js").Counts}
 */
export function countsOf({ audience, people, branches, waiting, messages }) {
  const { held_out = 0, completed = 0, exited = 0, left_out = 0, cancelled = 0 } = people;
  /** @type {(counts: [words: string, number: number][]) => string} */
  const some = (counts) =>
    counts
      .filter(([, number]) => number > 0)
      .map(([words, number]) => `${count(number)} ${words}`)
      .join(" · ");
  const entered = [`${count(total(people))} entered`, some([["held out", held_out]])].filter(Boolean).join(" · ");
  return {
    start: audience === undefined ? entered : `${count(audience)} in the audience at approval · ${entered}`,
    step: (name) => {
      /** @type {Map<string, number>} */
      const statuses = new Map();
      for (const [status, number] of messages
        .filter(({ step }) => step === name)
        .flatMap((each) => Object.entries(each.statuses))) {
        const words = status === "outbox" ? "kept in the outbox" : status;
        statuses.set(words, (statuses.get(words) ?? 0) + number);
      }
      return some([...statuses, ["here now", waiting[name] ?? 0]]);
    },
    branch: (name) => count(branches[name] ?? 0),
    end: [
      `${count(completed)} finished`,
      some([
        ["left on buying", exited],
        ["left out", left_out],
        ["cancelled", cancelled],
      ]),
    ]
      .filter(Boolean)
      .join(" · "),
  };
}

/**
 * @param {Api.Messages} messages
 * @param {Map<string, string>} names
 */
function funnel({ template, channel, statuses, skipped, opened, clicked, unsubscribed, delivered, complained }, names) {
  const all = total(statuses);
  const reported = Object.entries({ delivered, complained }).filter(([, value]) => value > 0);
  const stages = [...Object.entries(statuses), ...reported, ...Object.entries({ opened, clicked, unsubscribed })];
  return html`
    <h3>
      ${resourceLink({ id: template, name: names.get(template) ?? template })}
      <span class="badge">${label(channel)}</span>
    </h3>
    ${bars(
      stages.map(([stage, value]) => ({
        name: stage === "outbox" ? "Kept in the outbox" : label(stage),
        value,
        text: `${count(value)} (${percent(value / (all || 1))})`,
      })),
      all,
    )}
    ${total(skipped) > 0 ? html`<p class="muted fine">Skipped because: ${listed(skipped)}</p>` : nothing}
  `;
}

/** @param {NonNullable<Api.Results["revenue"]>} revenue */
function revenueView({ note, treated, lift, experiments }) {
  return html`
    <section class="card stack">
      <h2>Net spend per person</h2>
      ${
        lift
          ? comparison(lift, "In the campaign", "Held out")
          : html`${spendBars([["In the campaign", treated]])}
              <p>With no holdout, there is no telling how much of this the campaign caused.</p>`
      }
      ${Object.entries(experiments).map(
        ([step, each]) =>
          html`<h3>A/B test at step ${step}</h3>
            ${comparison(each, "B", "A")}`,
      )}
      <p class="muted fine">${note}</p>
    </section>
  `;
}

/**
 * @param {Api.Lift} lift
 * @param {string} treatedName
 * @param {string} holdoutName
 */
function comparison({ treated, holdout, perPerson, low, high, verdict }, treatedName, holdoutName) {
  const interval =
    low === undefined || high === undefined ? "" : ` (95% interval ${money(low, 2)} to ${money(high, 2)})`;
  return html`
    ${spendBars([
      [treatedName, treated],
      [holdoutName, holdout],
    ])}
    <p><b>${label(verdict)}.</b> The difference is ${money(perPerson, 2)} a person${interval}.</p>
  `;
}

/** @param {[name: string, group: Api.Group][]} groups */
function spendBars(groups) {
  const rows = groups.map(([name, { people, spend }]) => {
    const value = spend / (people || 1);
    return { name: `${name} (${count(people)})`, value, text: money(value, 2) };
  });
  return bars(rows, Math.max(...rows.map(({ value }) => value)));
}

/**
 * @param {{ name: string, value: number, text: string }[]} rows
 * @param {number} full the value of a whole bar
 */
function bars(rows, full) {
  const width = (/** @type {number} */ value) => (value > 0 ? (100 * value) / full : 0);
  return html`
    <dl class="bars">
      ${rows.map(
        ({ name, value, text }) => html`
          <dt>${name}</dt>
          <dd>
            <svg aria-hidden="true"><rect width="${width(value)}%" height="100%" /></svg>
          </dd>
          <dd>${text}</dd>
        `,
      )}
    </dl>
  `;
}
