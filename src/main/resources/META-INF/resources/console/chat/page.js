import { get, path, request, send } from "../api.js";
import { label } from "../format.js";
import { Inspector } from "../inspector/panel.js";
import { html, nothing } from "../libraries.js";
import { redraw } from "../screen.js";
import { site } from "../site.js";
import { confirmThen } from "../ui/dialog.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/notice.js";
import { saveAs } from "../ui/parts.js";
import { Composer } from "./composer.js";
import { constraintsButton } from "./constraints.js";
import { phaseRail } from "./phase-rail.js";
import { Session } from "./session.js";
import { Transcript } from "./transcript.js";

/** @import { ThreadList } from "./thread-list.js" */

/** A thread: its transcript, a box to write in, and the inspector. */
export class ChatPage {
  /** @type {Api.Thread | undefined} absent until its first message is stored */
  #info;
  #threads;
  #session;
  #transcript;
  #inspector;
  #composer = new Composer((text, pin) => {
    this.#session.send(text, pin);
    this.#transcript.follow();
  });

  /**
   * @param {string} id
   * @param {ThreadList} threads
   */
  constructor(id, threads) {
    this.#threads = threads;
    this.#session = new Session(id, {
      accepted: () => this.#info ?? void Promise.all([this.#describe(), threads.reload()]),
      refused: (text) => this.#composer.restore(text),
    });
    this.#inspector = new Inspector(this.#session);
    this.#transcript = new Transcript(this.#session, (text) => this.#inspector.pin(text));
    if (this.#session.outgoing.messages.length === 0) {
      void this.#describe();
    }
  }

  get title() {
    return this.#info?.title ?? "Chat";
  }

  close() {
    this.#session.close();
    this.#inspector.close();
  }

  async #describe() {
    this.#info = await get(path`/v1/threads/${this.#session.id}`).catch(() => undefined);
    redraw();
  }

  view() {
    const session = this.#session;
    const agent = site.agents.find(({ id }) => id === this.#info?.agent);
    const inspects = agent?.inspect ?? site.agents.every(({ inspect }) => inspect);
    return html`
      <div class="chat ${inspects && this.#inspector.open ? "inspecting" : ""}">
        <div class="chat-head">
          <h1>${this.title}</h1>
          ${this.#info ? this.#actions(this.#info, inspects) : nothing}
          ${inspects ? this.#inspector.toggleView() : nothing}
        </div>
        <div class="dialogue">
          ${agent?.inspect ? phaseRail(agent, session.conversation) : nothing} ${this.#transcript.view()}
          <div class="chat-foot">
            ${connection(session)}
            ${this.#composer.view({
              placeholder: `Message ${agent ? label(agent.id) : "the agent"}`,
              stop: session.conversation.running ? () => session.stop() : undefined,
            })}
          </div>
        </div>
        ${inspects ? this.#inspector.view(agent) : nothing}
      </div>
    `;
  }

  /**
   * @param {Api.Thread} thread
   * @param {boolean} inspects
   */
  #actions({ id, agent }, inspects) {
    const save = async () => saveAs(`${id}.json`, await (await request("GET", path`/v1/threads/${id}/export`)).blob());
    const remove = async () => {
      await send("DELETE", path`/v1/threads/${id}`);
      location.hash = "#/chat";
      await this.#threads.reload();
    };
    const question = {
      title: "Delete this thread?",
      text: "Its messages, prompts and results are gone for good. Anything that its tools made elsewhere stays.",
      verb: "Delete",
    };
    return html`
      <span class="badge">${label(agent)}</span>
      ${
        inspects
          ? html`<button
              class="quiet"
              aria-label="Export the thread"
              title="Export the thread"
              @click=${() => attempt(save)}
            >
              ${icon("download")}
            </button>`
          : constraintsButton(this.#session)
      }
      <button
        class="quiet"
        aria-label="Delete the thread"
        title="Delete the thread"
        @click=${() => confirmThen(question, () => attempt(remove))}
      >
        ${icon("trash")}
      </button>
    `;
  }
}

/** @param {Session} session */
function connection({ status, ended }) {
  if (ended) {
    return html`<p class="callout bad" role="alert">${ended} <a href="#/chat">Start a new chat</a></p>`;
  }
  return status === "offline"
    ? html`<p class="callout warn" role="status">Reconnecting. The agent keeps working, and you will miss nothing.</p>`
    : nothing;
}
