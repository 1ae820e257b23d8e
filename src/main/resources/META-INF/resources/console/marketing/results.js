/** How a campaign is going: who entered, what became of each message, and what people spent. */
import { html, nothing } from "../libraries.js";
import { figures } from "../ui/parts.js";
import { count, counted, label, money, percent } from "./format.js";
import { templateLink } from "./message.js";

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
export function resultsView({ people, messages, tests = {}, revenue }, names) {
  const sum = (/** @type {(each: Api.Messages) => number} */ of) => messages.reduce((all, each) => all + of(each), 0);
  const scanned = sum((each) => each.scanned);
  const tracked = (/** @type {"opened" | "clicked"} */ key) =>
    messages.length > 0 && messages.every((each) => each[key] === undefined)
      ? "Not tracked"
      : count(sum((each) => each[key] ?? 0));
  const kept = sum(({ statuses }) => statuses.outbox ?? 0);
  return html`
    ${figures([
      ["People", count(total(people)), listed(people)],
      ["Sent", count(sum(({ statuses }) => statuses.sent ?? 0)), kept > 0 && `${count(kept)} kept in the outbox`],
      ["Opened", tracked("opened")],
      ["Clicked", tracked("clicked"), scanned > 0 && `Not counted: scanners fetched ${counted(scanned, "message")}`],
      ["Net spend since", money(revenue?.treated.spend ?? 0), `by ${counted(revenue?.treated.buyers ?? 0, "buyer")}`],
    ])}
    ${Object.entries(tests).map(([step, outcome]) => testView(step, outcome, names))}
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
function funnel({ template, channel, statuses, skipped, tracking, ...counts }, names) {
  const { opened, clicked, unsubscribed, delivered, complained } = counts;
  const all = total(statuses);
  const reported = Object.entries({ delivered, complained }).filter(([, value]) => value > 0);
  const responses = Object.entries({ opened, clicked, unsubscribed }).flatMap(([stage, value]) =>
    value === undefined ? [] : [/** @type {const} */ ([stage, value])],
  );
  const stages = [...Object.entries(statuses), ...reported, ...responses];
  return html`
    <h3>
      ${templateLink(template, names)}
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
    ${tracking ? html`<p class="muted fine">${tracking}</p>` : nothing}
  `;
}

/**
 * @param {string} step
 * @param {Api.TestOutcome} outcome
 * @param {Map<string, string>} names
 */
function testView(step, { measure, variants, verdict }, names) {
  const rows = variants.map(({ variant, template, subject, people, responded }) => {
    const value = responded / (people || 1);
    const name = `${variant.toUpperCase()}: ${names.get(template) ?? subject}`;
    return { name, value, text: `${count(responded)} of ${count(people)} (${percent(value)})` };
  });
  return html`
    <section class="card stack">
      <h2>Test at step ${step}, by ${measure} rate</h2>
      ${bars(rows, Math.max(...rows.map(({ value }) => value)))}
      <p><b>${verdict}</b></p>
    </section>
  `;
}

/** @param {NonNullable<Api.Results["revenue"]>} revenue */
function revenueView({ note, treated, lift, experiments }) {
  return html`
    <section class="card stack">
      <h2>Net spend per person</h2>
      ${
        lift
          ? comparison(lift, [
              ["In the campaign", lift.treated],
              ["Held out", lift.holdout],
            ])
          : html`${spendBars([["In the campaign", treated]])}
              <p>With no holdout, there is no telling how much of this the campaign caused.</p>`
      }
      ${Object.entries(experiments).map(
        ([step, each]) =>
          html`<h3>A/B test at step ${step}</h3>
            ${comparison(each, [
              ["A", each.a],
              ["B", each.b],
            ])}`,
      )}
      <p class="muted fine">${note}</p>
    </section>
  `;
}

/**
 * @param {Api.Lift | Api.Comparison} difference
 * @param {[name: string, group: Api.Group][]} groups
 */
function comparison({ perPerson, low, high, verdict }, groups) {
  const interval =
    low === undefined || high === undefined ? "" : ` (95% interval ${money(low, 2)} to ${money(high, 2)})`;
  return html`
    ${spendBars(groups)}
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
