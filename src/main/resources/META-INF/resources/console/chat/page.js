import { get, path } from "../api.js";
import { label } from "../format.js";
import { Inspector } from "../inspector/panel.js";
import { html, nothing } from "../libraries.js";
import { addressOf } from "../routes.js";
import { redraw } from "../screen.js";
import { site } from "../site.js";
import { Action } from "../ui/action.js";
import { notify } from "../ui/notice.js";
import { code } from "../ui/parts.js";
import { whileWatched } from "../ui/watch.js";
import { Composer } from "./composer.js";
import { postWithFiles, StoredFiles } from "./files.js";
import { phaseRail } from "./phase-rail.js";
import { Session } from "./session.js";
import { threadActions } from "./thread-actions.js";
import { Transcript } from "./transcript.js";

/** @import { ThreadList } from "./thread-list.js" */

/** A thread: its transcript, a box to write in, and the inspector. */
export class ChatPage {
  /** @type {Api.ThreadDetail | undefined} absent until its first message is stored */
  #info;
  #threads;
  #session;
  #files;
  #transcript;
  #inspector;
  #composer;
  #branching = new Action();
  #stopWatching = whileWatched(() => this.#describe());

  /**
   * @param {string} id
   * @param {ThreadList} threads
   */
  constructor(id, threads) {
    this.#threads = threads;
    this.#composer = new Composer(id, (message) => this.#send(message));
    this.#session = new Session(id, { changed: this.#refresh, refused: (text) => this.#composer.restore(text) });
    this.#files = new StoredFiles(id);
    this.#inspector = new Inspector(this.#session);
    this.#transcript = new Transcript({
      session: this.#session,
      files: this.#files,
      pin: (text) => this.#inspector.pin(text),
      branch: (turn, text) => this.#branch(turn, text),
      writable: () => this.#writable,
      versions: (number) => this.#info?.versions.find(({ turn }) => turn === number)?.threads,
    });
    if (!this.#session.outgoing.messages.some((message) => message.agent)) {
      void this.#describe();
    }
  }

  get title() {
    return this.#session.ended?.gone ? "Not found" : (this.#info?.title ?? "Chat") || "Untitled";
  }

  /** A thread of the gateway is its caller's to carry on, and one whose agent is gone cannot be. */
  get #writable() {
    return !this.#info || site.agents.some(({ id }) => id === this.#info?.agent);
  }

  close() {
    [this.#session, this.#files, this.#transcript, this.#inspector].forEach((part) => part.close());
    this.#stopWatching();
  }

  #refresh = () => void Promise.all([this.#describe(), this.#threads.reload()]);

  async #describe() {
    this.#info = await get(path`/v1/threads/${this.#session.id}?messages=false`).catch(() => this.#info);
    this.#threads.open = this.#info;
    redraw();
  }

  /** @param {Chat.Written} message */
  async #send(message) {
    if (message.files.length > 0) {
      await postWithFiles(this.#session.id, message);
    } else {
      this.#session.send(message.text, message.pin);
    }
    this.#transcript.follow();
  }

  /**
   * @param {Chat.Turn} turn
   * @param {string} [text]
   */
  async #branch(turn, text) {
    let made = false;
    await this.#branching.run(async () => {
      const id = await this.#session.branch(turn.id, { text });
      made = true;
      location.hash = addressOf("chat", id);
    });
    if (this.#branching.problem) {
      notify(this.#branching.problem, { bad: true });
    }
    return made;
  }

  view() {
    const session = this.#session;
    if (session.ended?.gone) {
      return notFound(this.#composer.text);
    }
    const agent = site.agents.find(({ id }) => id === this.#info?.agent);
    const inspects = agent?.inspect ?? site.agents.every(({ inspect }) => inspect);
    return html`
      <div class="chat ${inspects && this.#inspector.open ? "inspecting" : ""}">
        <div class="chat-head">
          <h1>${this.title}</h1>
          ${this.#info ? html`<span class="badge">${label(this.#info.agent)}</span>${threadActions(this.#info, inspects, this.#refresh)}` : nothing}
          ${inspects ? this.#inspector.toggleView() : nothing}
        </div>
        <div class="dialogue">
          ${agent?.inspect ? phaseRail(agent, session.conversation) : nothing} ${this.#transcript.view()}
          <div class="chat-foot">
            ${connection(session)}
            ${
              this.#writable
                ? this.#composer.view({
                    placeholder: `Message ${agent ? label(agent.id) : "the agent"}`,
                    stop: session.conversation.running ? () => session.stop() : undefined,
                  })
                : html`<p class="muted fine">
                    This thread can only be read here: it came through the gateway, or its agent is not open to you.
                  </p>`
            }
          </div>
        </div>
        ${inspects ? this.#inspector.view(agent) : nothing}
      </div>
    `;
  }
}

/** @param {string} unsent what the user had written */
function notFound(unsent) {
  return html`
    <div class="welcome">
      <h1>Not found</h1>
      <p>This thread has been deleted, or the address is wrong. <a href="#/chat">Start a new chat</a></p>
      ${
        unsent
          ? html`<p class="muted">This was not sent:</p>
              ${code(unsent)}`
          : nothing
      }
    </div>
  `;
}

/** @param {Session} session */
function connection({ status, ended }) {
  if (ended) {
    return html`<p class="callout bad" role="alert">${ended.message} <a href="#/chat">Start a new chat</a></p>`;
  }
  return status === "offline"
    ? html`<p class="callout warn" role="status">Reconnecting. The agent keeps working, and you will miss nothing.</p>`
    : nothing;
}
