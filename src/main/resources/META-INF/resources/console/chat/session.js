import { Thread } from "../../client/pleat.js";
import { ticket } from "../api.js";
import { redraw } from "../screen.js";
import { notify } from "../ui/notice.js";
import { Conversation } from "./conversation.js";
import { Outgoing } from "./outgoing.js";

/** @import { Frame } from "../../client/pleat.js" */

/** The errors that mean that there is no such thread. */
const GONE = new Set(["not_found", "thread_deleted"]);

/** One thread on screen: its socket, what has happened in it, and what the user can do to it. */
export class Session {
  conversation = new Conversation();
  /** Whether the thread so far has arrived. Nothing is drawn piecemeal before that. */
  replayed = false;
  /** @type {{ gone: boolean, message: string } | undefined} why the server will not let this thread be followed */
  ended;
  /** When the agent last did anything. */
  heardAt = Date.now();
  outgoing;

  #thread;
  #listener;
  /** @type {Chat.Waiting[]} the messages in the server's inbox, from any tab */
  #queue = [];
  /** @type {Session["ended"]} */
  #lastError;

  /**
   * @param {string} id
   * @param {{ changed: () => void, refused: (text: string) => void }} listener `changed` is called when the thread's
   *   status may have
   */
  constructor(id, listener) {
    this.id = id;
    this.outgoing = new Outgoing(id);
    this.#listener = listener;
    const agent = this.outgoing.messages.find((message) => message.agent)?.agent;
    this.#thread = new Thread({
      thread: id,
      agent,
      create: Boolean(agent),
      changes: true,
      ticket,
      onFrame: (frame) => this.#take(frame),
      onUnsent: (frame) => this.#unsent(frame.type),
      onReset: () => Object.assign(this, { conversation: new Conversation(), replayed: false }),
      onStatus: (status) => {
        this.replayed ||= status === "live";
        this.ended = status === "closed" ? this.#lastError : undefined;
        if ((status === "live" && this.conversation.turns.length > 0) || this.ended) {
          listener.changed();
        }
        redraw();
      },
    });
    this.outgoing.messages.forEach((message) => this.#thread.send(message.text, message));
  }

  get status() {
    return this.#thread.status;
  }

  /** @returns {Chat.Waiting[]} the messages that have not begun their turn, in the order in which they will */
  get waiting() {
    const queued = new Set(this.#queue.map(({ id }) => id));
    const own = this.outgoing.messages.filter(({ id }) => !queued.has(id));
    return [...this.#queue.map((message) => ({ ...message, stored: true })), ...own];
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
    return this.#thread.cancel({ message: this.conversation.turns.at(-1)?.id }) || this.#unsent("cancel");
  }

  /** @type {Thread["branch"]} */
  branch = (before, options) => this.#thread.branch(before, options);

  /** @param {string} message the id of one that is queued */
  withdraw(message) {
    if (this.#thread.cancel({ message })) {
      this.#giveBack(message);
    } else {
      this.#unsent("cancel");
    }
  }

  /** @param {Parameters<Thread["resume"]>[0]} answers */
  answer(answers) {
    this.#markAnswerSent(true);
    return this.#thread.resume(answers) || this.#unsent("resume");
  }

  close() {
    this.#lastError = undefined;
    this.#thread.close();
  }

  /** @param {boolean} sent */
  #markAnswerSent(sent) {
    const { approval, turns } = this.conversation;
    if (approval) {
      approval.sent = sent;
      turns[turns.length - 1].version++;
      redraw();
    }
  }

  /** @param {string} type of the frame */
  #unsent(type) {
    this.#markAnswerSent(false);
    const what = type === "cancel" ? "Stop" : "Your answer";
    if (this.status !== "closed") {
      notify(`${what} was not sent, because the connection is lost. Try again when it is back.`, { bad: true });
    }
  }

  /** @param {Frame} frame */
  #take(frame) {
    if (frame.type === "accepted") {
      this.#thread.create = false;
    } else if (frame.type === "error") {
      this.#refused(frame);
    } else if (frame.type === "queue") {
      const begun = new Set(this.conversation.turns.map(({ id }) => id));
      this.#queue = frame.messages.filter((/** @type {Chat.Waiting} */ { id }) => !begun.has(id));
    } else {
      this.heardAt = Date.now();
      this.conversation.take(frame);
      if (frame.type === "RUN_STARTED" && frame.input) {
        this.#forget(frame.input.messages.at(-1).id);
      }
    }
    if (this.replayed) {
      redraw();
      if (frame.type.startsWith("RUN_")) {
        this.#listener.changed();
      }
    }
  }

  /** @param {Frame} error */
  #refused({ id, code, message }) {
    const unsent = this.#giveBack(id);
    if (code === "closed" || code === "withdrawn") {
      return;
    }
    this.#lastError = { gone: GONE.has(code), message };
    this.#markAnswerSent(false);
    if (unsent || (this.replayed && !GONE.has(code))) {
      notify(message, { bad: true });
    }
  }

  /** @param {string} id of a message, which goes back to the box if it was written in this tab */
  #giveBack(id) {
    const own = this.#forget(id);
    if (own) {
      this.#listener.refused(own.text);
    }
    redraw();
    return own;
  }

  /** @param {string} id */
  #forget(id) {
    this.#queue = this.#queue.filter((message) => message.id !== id);
    return this.outgoing.remove(id);
  }
}
