import { get, send } from "../api.js";
import { html, nothing } from "../libraries.js";
import { Action } from "../ui/action.js";
import { field, submitted } from "../ui/forms.js";
import { Loaded } from "../ui/loaded.js";
import { notify } from "../ui/notice.js";
import { page } from "../ui/page.js";
import { label } from "./format.js";
import { Unsaved } from "./unsaved.js";

const CHANNELS = ["email", "sms", "push", "in_app"];

/** The brand's voice, and the rules that every send keeps to. */
export class BrandPage {
  title = "Brand";
  /** @type {Loaded<Api.Brand>} */
  #brand = new Loaded(() => get("/v1/brand"));
  #saving = new Action();
  #unsaved = new Unsaved();

  close() {
    this.#unsaved.close();
  }

  view() {
    const save = submitted((fields) => {
      void this.#saving.run(async () => {
        if (JSON.stringify(await get("/v1/brand")) !== JSON.stringify(this.#brand.value)) {
          throw new Error(
            "Nothing was saved: somebody else has changed the brand. Copy your text, load this page again, and redo your change.",
          );
        }
        this.#brand.value = await send("PUT", "/v1/brand", brandFrom(fields));
        this.#unsaved.saved();
        notify("Saved. Agents are told at the start of their next turn.");
      });
    });
    const form = (/** @type {Api.Brand} */ brand) => html`
      <form class="stack" @submit=${save} @input=${this.#unsaved.edited}>
        <div class="columns">${identity(brand)} ${allowed(brand)}</div>
        ${look(brand)} ${limits(brand)} ${this.#saving.problemView()}
        <div class="row end"><button class="primary">Save</button></div>
      </form>
    `;
    return page(
      { title: this.title, lead: "How the agents write, and what every send keeps to." },
      this.#brand.view(form),
    );
  }
}

/** @param {Api.Brand} brand */
function identity({ name, guidelines, website, postalAddress, unsubscribeUrl, replyTo }) {
  return html`
    <section class="card stack">
      <h2>Identity</h2>
      ${line("Name", "name", name)}
      ${area("Voice and guidelines", "guidelines", guidelines, "In every prompt of Launchpad's.")}
      ${line("Website", "website", website)}
      ${line("Postal address", "postalAddress", postalAddress, "Real email cannot be sent without it.")}
      ${line("Unsubscribe address", "unsubscribeUrl", unsubscribeUrl, "Your own, if recipients cannot reach this server.")}
      ${line("Reply-To address", "replyTo", replyTo, "Where replies to email go, if not to its sender.")}
    </section>
  `;
}

/** @param {Api.Brand} brand */
function look({ logoUrl, color, backgroundColor, language }) {
  return html`
    <section class="card stack">
      <h2>How emails look</h2>
      <div class="columns">
        ${line("Logo", "logoUrl", logoUrl, "The address of a PNG or JPEG. Without one, the name stands at the top.")}
        ${line("Language", "language", language, "Of the footer, dates and amounts, such as de or pt-BR. English if empty.")}
        ${line("Colour", "color", color, "Of buttons and links, such as #1f5f4a.")}
        ${line("Background", "backgroundColor", backgroundColor, "Around the email, such as #f4f1e8.")}
      </div>
    </section>
  `;
}

/** @param {Api.Brand} brand */
function allowed({ links, discountCodes, testAddresses }) {
  return html`
    <section class="card stack">
      <h2>What messages may use</h2>
      ${area("Links", "links", links.join("\n"), "One a line. Anything under these addresses is allowed too.")}
      ${area("Discount codes", "discountCodes", discountCodes.join("\n"), "One a line. Preflight flags any other.")}
      ${area("Test addresses", "testAddresses", testAddresses.join("\n"), "One a line. Agents may send tests here.")}
    </section>
  `;
}

/** @param {Api.Brand} brand */
function limits({ quietHours, frequencyCap }) {
  const box = (/** @type {string} */ channel) => html`
    <label class="row">
      <input
        type="checkbox"
        name="quiet-${channel}"
        .checked=${quietHours.channels.includes(channel)}
      />${label(channel)}
    </label>
  `;
  return html`
    <section class="card columns">
      <fieldset class="stack">
        <legend>Quiet hours, on the recipient's clock</legend>
        <div class="row wrap">
          <label class="row">
            From <input name="from" type="time" required .value=${quietHours.from.slice(0, 5)} />
          </label>
          <label class="row">
            until <input name="until" type="time" required .value=${quietHours.until.slice(0, 5)} />
          </label>
        </div>
        <div class="checks">${CHANNELS.map(box)}</div>
      </fieldset>
      <fieldset class="stack">
        <legend>Frequency cap, over all campaigns</legend>
        <div class="row wrap">
          <label class="row">
            At most <input name="messages" type="number" min="1" value=${frequencyCap?.messages ?? nothing} /> messages
          </label>
          <label class="row">
            in <input name="days" type="number" min="1" max="365" required value=${frequencyCap?.days ?? 7} /> days
          </label>
        </div>
        <p class="muted fine">Leave the number of messages empty for no cap.</p>
      </fieldset>
    </section>
  `;
}

/** @typedef {(title: string, name: string, value: string, hint?: string) => unknown} TextField */

/** @type {TextField} */
const line = (title, name, value, hint) => field(title, html`<input name=${name} .value=${value} />`, hint);

/** @type {TextField} */
const area = (title, name, value, hint) =>
  field(title, html`<textarea name=${name} rows="3" .value=${value}></textarea>`, hint);

/**
 * @param {Record<string, string>} fields
 * @returns {Api.Brand}
 */
function brandFrom({ name, guidelines, website, postalAddress, unsubscribeUrl, from, until, messages, days, ...rest }) {
  return {
    name,
    guidelines,
    website,
    postalAddress,
    unsubscribeUrl,
    replyTo: rest.replyTo,
    logoUrl: rest.logoUrl,
    color: rest.color,
    backgroundColor: rest.backgroundColor,
    language: rest.language,
    links: rest.links.split("\n"),
    discountCodes: rest.discountCodes.split("\n"),
    testAddresses: rest.testAddresses.split("\n"),
    quietHours: { from, until, channels: CHANNELS.filter((channel) => `quiet-${channel}` in rest) },
    frequencyCap: messages ? { messages: Number(messages), days: Number(days) } : undefined,
  };
}
