import { path } from "../api.js";
import { label, lately } from "../format.js";
import { html, nothing } from "../libraries.js";
import { addressOf, currentRoute } from "../routes.js";
import { changed } from "../ui/forms.js";
import { Paged } from "../ui/paged.js";
import { whileWatched } from "../ui/watch.js";

const TYPING_MILLIS = 300;

/** The user's threads, the latest first. A thread and its branches have one line. */
export class ThreadList {
  /** @type {Api.Thread | undefined} the one whose page was last open */
  open;
  #search = "";
  #timer = 0;
  /** @type {Paged<Api.Thread>} */
  #threads = new Paged(() => path`/v1/threads?q=${this.#search}`, 30);

  constructor() {
    whileWatched(() => this.reload());
  }

  reload() {
    return this.#threads.reload();
  }

  view() {
    const list = (/** @type {Api.Thread[]} */ threads) =>
      html`<ul>
        ${threads.filter((each, index) => threads.findIndex(({ family }) => family === each.family) === index).map(this.#link)}
      </ul>`;
    const none = this.#search ? "No thread has those words." : "Your chats will be listed here.";
    return html`
      <section class="threads" aria-labelledby="threads-title">
        <h2 id="threads-title" class="eyebrow">Threads</h2>
        <input type="search" aria-label="Search threads" placeholder="Search" maxlength="200" @input=${this.#typed} />
        ${this.#threads.view(list, html`<p class="muted fine">${none}</p>`)}
        ${this.#threads.partial ? html`<p class="muted fine">Your oldest threads were not searched in full.</p>` : nothing}
      </section>
    `;
  }

  #typed = changed((words) => {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#search = words.trim();
      void this.#threads.reload(0);
    }, TYPING_MILLIS);
  });

  #link = (/** @type {Api.Thread} */ thread) => {
    const { id, title, agent, family, lastActivity } = thread;
    const current = currentRoute().id === this.open?.id && this.open.family === family;
    return html`
      <li>
        <a href=${addressOf("chat", id)} aria-current=${current ? "page" : nothing}>
          <span>${title || "Untitled"}</span>
          <small>${status(thread)}${lately(lastActivity)} · ${label(agent)}</small>
        </a>
      </li>
    `;
  };
}

/** @param {Api.Thread} thread */
function status({ status, lastTurn }) {
  const shown = {
    running: html`<b class="good">Working</b>`,
    awaiting_approval: html`<b class="warn">Needs approval</b>`,
    awaiting_tools: html`<b>With its caller</b>`,
    failed: html`<b class="bad">Failed</b>`,
    cancelled: html`<b>Stopped</b>`,
    answered: undefined,
  }[status === "idle" ? (lastTurn?.outcome ?? "answered") : status];
  return shown ? html`${shown} · ` : nothing;
}
