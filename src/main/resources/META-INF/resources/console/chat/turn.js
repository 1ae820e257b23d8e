/** One turn: the user's message, what the agent did, and the ways to try it differently. */
import { html, live, nothing } from "../libraries.js";
import { addressOf } from "../routes.js";
import { focusOn, redraw } from "../screen.js";
import { Draft } from "../ui/draft.js";
import { changed, onEnter, submitted } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { iconButton } from "../ui/parts.js";
import { itemsView } from "./items.js";

/**
 * What a turn can ask of its page.
 * @typedef {object} Host
 * @property {import("./session.js").Session} session
 * @property {import("./files.js").StoredFiles} files
 * @property {() => boolean} writable
 * @property {(text: string) => unknown} pin
 * @property {(turn: Chat.Turn, text?: string) => Promise<boolean>} branch sends its message again, or another text
 * @property {(turn: number) => string[] | undefined} versions the threads that differ from this turn on
 */

const LONG_MESSAGE_CHARS = 1500;

/**
 * @param {Chat.Turn} turn
 * @param {string[] | undefined} versions
 * @param {Host} host
 */
export function turnView(turn, versions, host) {
  const { session, files } = host;
  const touch = () => {
    turn.version++;
    redraw();
  };
  const edit = (turn.edit ??= new Draft(session.id, "edit", turn.id));
  const beginEdit = () => {
    edit.keep(turn.request);
    touch();
    focusOn(`[data-turn="${CSS.escape(turn.id)}"] .editor textarea`);
  };
  const { running, approval, turns } = session.conversation;
  const free = !running && host.writable();
  const over = free && !(approval && turn === turns.at(-1));
  const failed = turn.items.at(-1)?.kind === "failure";
  return html`
    <article class="turn" data-turn=${turn.id} tabindex="-1">
      ${
        edit.text === undefined
          ? html`
              <div class="request">
                ${files.view(turn.files, touch)} ${words(turn.request)}
                <div class="turn-actions">
                  ${versions ? switcher(versions, session.id) : nothing}
                  ${free ? iconButton("edit", "Edit this message", beginEdit) : nothing}
                  ${turn.request && host.writable() ? iconButton("pin", "Pin this message", () => host.pin(turn.request)) : nothing}
                </div>
              </div>
            `
          : editor(turn, edit, host, touch)
      }
      ${itemsView(turn.items, { session, files, touch })}
      ${
        over
          ? html`<div class="turn-actions">
              <button class="small ${failed ? "" : "quiet"}" @click=${() => host.branch(turn)}>
                ${icon("again")}${failed ? "Retry" : "Regenerate"}
              </button>
            </div>`
          : nothing
      }
    </article>
  `;
}

/** @param {string} text a user's message, which scrolls if it is long */
export function words(text) {
  const long = text.length > LONG_MESSAGE_CHARS;
  return text ? html`<p class="verbatim ${long ? "long" : ""}" tabindex=${long ? 0 : nothing}>${text}</p>` : nothing;
}

/**
 * @param {Chat.Turn} turn
 * @param {Draft} edit
 * @param {Host} host
 * @param {() => void} touch
 */
function editor(turn, edit, host, touch) {
  const close = () => {
    edit.discard();
    touch();
    focusOn(`[data-turn="${CSS.escape(turn.id)}"]`);
  };
  const send = async () => (await host.branch(turn, edit.text?.trim())) && edit.discard();
  return html`
    <form class="editor stack" @submit=${submitted(send)}>
      <textarea
        aria-label="Edited message"
        .value=${live(edit.text)}
        @input=${changed((text) => edit.keep(text))}
        @keydown=${onEnter(send)}
      ></textarea>
      <div class="row wrap end">
        <small class="muted grow">This starts a new version. What the agent has already done is not undone.</small>
        <div class="row">
          <button type="button" class="small" @click=${close}>Cancel</button>
          <button class="small primary">Send the edit</button>
        </div>
      </div>
    </form>
  `;
}

/**
 * @param {string[]} threads
 * @param {string} current
 */
function switcher(threads, current) {
  const index = threads.indexOf(current);
  /** @type {(thread: string | undefined, picture: "back" | "forward", name: string) => unknown} */
  const step = (thread, picture, name) =>
    thread
      ? html`<a class="button quiet" href=${addressOf("chat", thread)} aria-label=${name} title=${name}
          >${icon(picture)}</a
        >`
      : html`<span class="no-step">${icon(picture)}</span>`;
  return html`
    <div class="versions" role="group" aria-label="Versions">
      ${step(threads[index - 1], "back", "Previous version")}
      <span>${index + 1} / ${threads.length}</span>
      ${step(threads[index + 1], "forward", "Next version")}
    </div>
  `;
}
