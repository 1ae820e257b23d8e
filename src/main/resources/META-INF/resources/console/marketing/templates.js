import { get, path, send } from "../api.js";
import { html, nothing } from "../libraries.js";
import { Action } from "../ui/action.js";
import { changed, field, submitted } from "../ui/forms.js";
import { Loaded } from "../ui/loaded.js";
import { notify } from "../ui/notice.js";
import { page } from "../ui/page.js";
import { resourceLink } from "../ui/parts.js";
import { label } from "./format.js";
import { nameOf, listPage, pageOf } from "./layout.js";
import { previewView } from "./message.js";
import { Unsaved } from "./unsaved.js";

export const templatesPage = () =>
  listPage("templates", {
    lead: "Messages in Liquid, one for each channel.",
    headings: ["Template", "Channel", "Version"],
    row: (/** @type {Api.Template} */ template) => [
      html`${resourceLink(template)}<small>${template.subject ?? template.body}</small>`,
      html`<span class="badge">${label(template.channel)}</span>`,
      template.version,
    ],
  });

/** A template's source, beside how it looks to any one customer. */
export class TemplatePage {
  title = "Template";
  #search = "";
  #customer = "";
  #saving = new Action();
  #unsaved = new Unsaved();
  /** @type {Loaded<Api.Template>} */
  #template;
  /** @type {Loaded<Api.Preview>} */
  #preview;
  /** @type {Loaded<Api.Page<Api.Customer>>} */
  #found = new Loaded(() => get(path`/v1/customers?limit=6&q=${this.#search}`));

  /** @param {string} id */
  constructor(id) {
    this.#template = new Loaded(() => get(path`/v1/templates/${id}`));
    this.#preview = new Loaded(() =>
      get(path`/v1/templates/${id}/preview` + (this.#customer && path`?customer=${this.#customer}`)),
    );
  }

  close() {
    this.#unsaved.close();
  }

  view() {
    return pageOf(this.#template, (template) =>
      page(
        { title: template.name, lead: `${label(template.channel)}, version ${template.version}`, within: "templates" },
        html`<div class="columns">${this.#previewer()}${this.#editor(template)}</div>`,
      ),
    );
  }

  #previewer() {
    const search = changed((words) => {
      this.#search = words;
      return this.#found.reload();
    });
    const choices = (/** @type {Api.Page<Api.Customer>} */ { items }) => html`
      <div class="row wrap">${items.length > 0 ? items.map((each) => this.#choice(each)) : "Nobody matches."}</div>
    `;
    return html`
      <section class="card stack" aria-label="Preview">
        <h2>Preview</h2>
        ${field("As a customer", html`<input type="search" placeholder="Name, email or id" @input=${search} />`)}
        ${this.#found.view(choices)} ${this.#preview.view(previewView)}
      </section>
    `;
  }

  /** @param {Api.Customer} customer */
  #choice(customer) {
    const key = customer.customerId ?? customer.email;
    const choose = () => {
      this.#customer = key ?? "";
      return this.#preview.reload();
    };
    return key
      ? html`<button class="small" aria-pressed=${key === this.#customer} @click=${choose}>${nameOf(customer)}</button>`
      : nothing;
  }

  /** @param {Api.Template} template */
  #editor({ id, channel, subject, body, language, version }) {
    const save = submitted((fields) => {
      void this.#saving.run(async () => {
        await send("PATCH", path`/v1/templates/${id}`, { ...fields, version });
        this.#unsaved.saved();
        await Promise.all([this.#template.reload(), this.#preview.reload()]);
        notify("Saved. A campaign that uses it needs a new approval.");
      });
    });
    return html`
      <form class="card stack" aria-label="Source" @submit=${save} @input=${this.#unsaved.edited}>
        <h2>Source</h2>
        ${
          channel === "sms"
            ? nothing
            : field(channel === "email" ? "Subject" : "Title", html`<input name="subject" .value=${subject ?? ""} />`)
        }
        ${field("Body", html`<textarea class="source" name="body" rows="12" spellcheck="false" required .value=${body}></textarea>`)}
        ${field("Language", html`<input name="language" .value=${language ?? ""} />`, "Such as de. The brand's if empty.")}
        ${this.#saving.problemView()}
        <div class="row end"><button class="primary">Save</button></div>
      </form>
    `;
  }
}
