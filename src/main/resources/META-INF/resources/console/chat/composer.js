import { MOST_MESSAGE_CHARS, newId } from "../../client/pleat.js";
import { count } from "../format.js";
import { html, live, nothing } from "../libraries.js";
import { drawNow, redraw } from "../screen.js";
import { Action } from "../ui/action.js";
import { Draft } from "../ui/draft.js";
import { changed, onEnter, submitted } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { notify } from "../ui/notice.js";
import { iconButton } from "../ui/parts.js";
import { problemWith } from "./files.js";

/** @type {Map<string, File[]>} The files of each draft. They outlast a link, but not a reload. */
const attached = new Map();

/** The box that a message is written in. Enter sends, and Shift+Enter starts a line. */
export class Composer {
  #place;
  #draft;
  #pinned;
  #send;
  #sending = new Action();
  /** It lasts until the message changes, so that a second try of an upload is not a second message. */
  #id = newId();

  /**
   * @param {string} place the thread that its draft belongs to, or empty for a new one
   * @param {(message: Chat.Written) => Promise<unknown> | void} send the draft is kept unless this succeeds
   */
  constructor(place, send) {
    this.#place = place;
    this.#draft = new Draft(place, "message");
    this.#pinned = new Draft(place, "pin");
    this.#send = send;
  }

  get text() {
    return this.#draft.text ?? "";
  }

  get #files() {
    return attached.get(this.#place) ?? [];
  }

  /** @param {string} text a message that was refused or withdrawn */
  restore(text) {
    this.#write([text, this.text].filter(Boolean).join("\n\n"));
    redraw();
  }

  /** @param {{ placeholder: string, stop?: () => unknown }} options */
  view({ placeholder, stop }) {
    const { busy } = this.#sending;
    return html`
      ${this.#sending.problemView()}
      <form
        class="composer"
        @submit=${submitted(() => this.#submit())}
        @dragover=${this.#dragged}
        @drop=${(/** @type {DragEvent} */ event) => this.#received(event, event.dataTransfer)}
        @paste=${(/** @type {ClipboardEvent} */ event) => this.#received(event, event.clipboardData)}
      >
        <textarea
          id="message"
          aria-label="Message"
          rows="2"
          placeholder=${placeholder}
          ?readonly=${busy}
          .value=${live(this.text)}
          @input=${changed((text) => this.#write(text))}
          @keydown=${onEnter(() => this.#submit())}
        ></textarea>
        ${
          this.#files.length > 0
            ? html`<ul class="files row wrap" aria-label="Attached">
                ${this.#files.map(this.#file)}
              </ul>`
            : nothing
        }
        <div class="row">
          <input id="attachments" type="file" multiple hidden @change=${this.#chosen} />
          ${iconButton("attach", "Attach files", () => document.getElementById("attachments")?.click())}
          <button
            type="button"
            class="quiet small"
            aria-pressed=${Boolean(this.#pinned.text)}
            title="Keep this message in every later prompt, word for word"
            @click=${this.#togglePin}
          >
            ${icon("pin")}Pin as a rule
          </button>
          <span class="grow"></span>
          ${stop ? html`<button type="button" @click=${stop}>${icon("stop")}Stop</button>` : nothing}
          <button class="primary" ?disabled=${busy}>${icon("send")}${busy ? "Sending" : "Send"}</button>
        </div>
      </form>
    `;
  }

  #file = (/** @type {File} */ file) => {
    const remove = () => this.#attach(this.#files.filter((each) => each !== file));
    return html`<li class="file"><span>${file.name}</span>${iconButton("close", `Remove ${file.name}`, remove)}</li>`;
  };

  /** @param {string} text */
  #write(text) {
    this.#id = newId();
    this.#draft.keep(text);
  }

  /** @param {File[]} files all that go with the message */
  #attach(files) {
    const problem = problemWith(files);
    if (problem) {
      notify(problem, { bad: true });
    } else if (!this.#sending.busy) {
      this.#id = newId();
      this.#sending.problem = "";
      attached.set(this.#place, files);
      redraw();
    }
  }

  #chosen = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.currentTarget);
    this.#attach([...this.#files, ...(input.files ?? [])]);
    input.value = "";
  };

  #dragged = (/** @type {DragEvent} */ event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
    }
  };

  /**
   * A spreadsheet's cells are copied as both text and a picture. The text is what was meant.
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  #received(event, data) {
    if (data?.files.length && !(event.type === "paste" && data.types.includes("text/plain"))) {
      event.preventDefault();
      this.#attach([...this.#files, ...data.files]);
    }
  }

  #togglePin = () => {
    this.#pinned.keep(this.#pinned.text ? "" : "yes");
    redraw();
  };

  #submit() {
    const message = { id: this.#id, text: this.text.trim(), pin: Boolean(this.#pinned.text), files: this.#files };
    if (this.text.length > MOST_MESSAGE_CHARS) {
      notify(`A message can have at most ${count(MOST_MESSAGE_CHARS)} characters. Shorten it, or send it in parts.`, {
        bad: true,
      });
    } else if (message.text || message.files.length > 0) {
      void this.#sending
        .run(async () => {
          await this.#send(message);
          this.#id = newId();
          this.#draft.discard();
          this.#pinned.discard();
          attached.delete(this.#place);
        })
        .then(drawNow);
    }
  }
}
