import { Thread } from "../../client/pleat.js";
import { get, path, ticket } from "../api.js";
import { redraw } from "../screen.js";
import { notify } from "../ui/notice.js";
import { Conversation } from "./conversation.js";
import { Outgoing } from "./outgoing.js";

/** @import { Frame } from "../../client/pleat.js" */

/** One thread on screen: its socket, what has happened in it, and what the user can do to it. */
export class Session {
  conversation = new Conversation();
  /** Whether the thread so far has arrived. Nothing is drawn piecemeal before that. */
  replayed = false;
  /** Why the server will not let this thread be followed. */
  ended = "";
  outgoing;

  #thread;
  #listener;
  #lastError = "";

  /**
   * @param {string} id
   * @param {{ accepted: () => void, refused: (text: string) => void }} listener
   */
  constructor(id, listener) {
    this.id = id;
    this.outgoing = new Outgoing(id);
    this.#listener = listener;
    this.#thread = new Thread({
      thread: id,
      agent: this.outgoing.messages.find((message) => message.agent)?.agent,
      ticket,
      onFrame: (frame) => this.#take(frame),
      onReset: () => Object.assign(this, { conversation: new Conversation(), replayed: false }),
      onStatus: (status) => {
        this.replayed ||= status === "live";
        this.ended = status === "closed" ? this.#lastError : "";
        if (status === "live") {
          void this.refreshConstraints();
        }
        redraw();
      },
    });
    this.outgoing.messages.forEach((message) => this.#thread.send(message.text, message));
  }

  get status() {
    return this.#thread.status;
  }

  /**
   * @param {string} text
   * @param {boolean} pin
   */
  send(text, pin) {
    this.#thread.send(text, this.outgoing.add({ text, pin }));
    redraw();
  }

  stop() {
    this.#sent(this.#thread.cancel());
  }

  /** @param {Parameters<Thread["resume"]>[0]} answers */
  answer(answers) {
    this.#sent(this.#thread.resume(answers));
  }

  /** No event is sent between runs, so an open approval card has to ask what is pinned now. */
  async refreshConstraints() {
    const { approval, turns } = this.conversation;
    const pinned = approval && (await get(path`/v1/threads/${this.id}/constraints`).catch(() => undefined));
    if (pinned) {
      approval.questions.forEach(({ interrupt }) => (interrupt.metadata.pleat.constraints = pinned.items));
      turns[turns.length - 1].version++;
      redraw();
    }
  }

  close() {
    this.#thread.close();
  }

  /** @param {boolean} went */
  #sent(went) {
    if (!went) {
      notify("That was not sent, because there is no connection. Try again when it is back.", { bad: true });
    }
  }

  /** @param {Frame} frame */
  #take(frame) {
    if (frame.type === "accepted") {
      this.#listener.accepted();
    } else if (frame.type === "error") {
      this.#refused(frame);
    } else {
      this.conversation.take(frame);
      if (frame.type === "RUN_STARTED" && frame.input) {
        this.outgoing.remove(frame.input.messages.at(-1).id);
      }
    }
    if (this.replayed) {
      redraw();
    }
  }

  /** @param {Frame} error */
  #refused({ id, code, message }) {
    this.#lastError = message;
    const unsent = this.outgoing.remove(id);
    if (unsent) {
      this.#listener.refused(unsent.text);
    }
    if (unsent || (this.replayed && code !== "thread_deleted")) {
      notify(message, { bad: true });
    }
  }
}
