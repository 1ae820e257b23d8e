import { get, path, send } from "../api.js";
import { count, label, when } from "../format.js";
import { html, nothing } from "../libraries.js";
import { addressOf } from "../routes.js";
import { site } from "../site.js";
import { confirmThen, openDialog } from "../ui/dialog.js";
import { changed, submitted } from "../ui/forms.js";
import { Loaded } from "../ui/loaded.js";
import { attempt, notify } from "../ui/notice.js";
import { page } from "../ui/page.js";
import { Paged } from "../ui/paged.js";
import { code, empty, table } from "../ui/parts.js";

/** The documents that agents search: the user's own, or those that all users of one agent share. */
export class DocumentsPage {
  title = "Documents";
  #agent;
  #query = "";
  #mayChange = site.user.roles.includes("importer");
  /** @type {Paged<Api.Document>} */
  #list;

  /** @param {string} agent whose shared documents to show; empty for the user's own */
  constructor(agent) {
    this.#agent = agent;
    this.#list = new Paged(() => this.#address("", { q: this.#query }));
  }

  view() {
    const lead = this.#agent
      ? `Every user of ${label(this.#agent)} gets answers from these.`
      : "Agents search these for you, and for nobody else.";
    const search = submitted(({ words }) => {
      this.#query = words.trim();
      void this.#list.reload(0);
    });
    const none = this.#query
      ? empty("Nothing matches", "Try other words.")
      : empty(
          "No documents yet",
          this.#mayChange
            ? "Add a text or Markdown file, such as a returns policy."
            : "Adding one needs the importer role.",
        );
    return page(
      { title: this.title, lead, actions: this.#actions() },
      html`
        <form class="row" role="search" @submit=${search}>
          <input
            class="grow"
            type="search"
            name="words"
            aria-label="Search the documents"
            placeholder="Search as the agent would"
          />
          <button>Search</button>
        </form>
        ${this.#list.view(
          (all) =>
            table(
              this.title,
              ["Document", "Characters", "Changed", html`<span class="unseen">Actions</span>`],
              all.map((each) => this.#row(each)),
            ),
          none,
        )}
      `,
    );
  }

  #actions() {
    const choose = changed((agent) => (location.hash = addressOf("documents", agent)));
    const shared = site.agents.filter(({ documents }) => documents);
    const pick = (/** @type {Event} */ { currentTarget }) =>
      /** @type {HTMLElement} */ (/** @type {Element} */ (currentTarget).nextElementSibling).click();
    return html`
      <select aria-label="Whose documents" @change=${choose}>
        <option value="">Only mine</option>
        ${shared.map(({ id }) => html`<option value=${id} ?selected=${id === this.#agent}>Shared in ${label(id)}</option>`)}
      </select>
      ${
        this.#mayChange
          ? html`
              <button class="primary" @click=${pick}>Add files</button>
              <input type="file" accept=".md,.markdown,.txt,text/*" multiple hidden @change=${this.#add} />
            `
          : nothing
      }
    `;
  }

  /** @param {Api.Document} document */
  #row({ id, title, snippet, characters, updatedAt }) {
    const read = () => {
      /** @type {Loaded<{ text: string }>} */
      const whole = new Loaded(() => get(this.#address(id)));
      openDialog({ title, body: () => whole.view(({ text }) => code(text)) });
    };
    const remove = async () => {
      await send("DELETE", this.#address(id));
      await this.#list.reload();
    };
    const question = { title: "Delete this document?", text: `No agent will find "${title}" again.`, verb: "Delete" };
    return [
      html`<button class="link" @click=${read}>${title}</button><small>${snippet ?? id}</small>`,
      characters && count(characters),
      updatedAt && when(updatedAt),
      this.#mayChange
        ? html`<button
            class="small"
            aria-label="Delete: ${title}"
            @click=${() => confirmThen(question, () => attempt(remove))}
          >
            Delete
          </button>`
        : nothing,
    ];
  }

  #add = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.currentTarget);
    const files = [...(input.files ?? [])];
    input.value = "";
    void attempt(async () => {
      for (const file of files) {
        await send("POST", this.#address(""), file).catch((failure) => {
          throw new Error(
            `${file.name} was not added${files.at(-1) === file ? "" : ", nor any file after it"}. ${failure.message}`,
          );
        });
      }
      notify("Added.");
    }).then(() => this.#list.reload(0));
  };

  /** @param {string} id empty for the list */
  #address(id, query = {}) {
    const parameters = new URLSearchParams(this.#agent ? { agent: this.#agent, ...query } : query);
    return `${id ? path`/v1/documents/${id}` : "/v1/documents"}?${parameters}`;
  }
}
