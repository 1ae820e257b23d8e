/** A client for one thread's WebSocket. It has no dependencies, and needs only a global WebSocket. */

/**
 * An AG-UI event, or one of Pleat's own frames, whose types are in lower case.
 * @typedef {{ type: string, [field: string]: any }} Frame
 */

/** @typedef {"connecting" | "live" | "offline" | "closed"} Status */

/**
 * @typedef {object} Options
 * @property {string} thread An id of your choosing. The first message makes the thread.
 * @property {(frame: Frame) => void} onFrame Gets the thread so far, then what happens: each event once, in order.
 * @property {() => void} [onReset] Drop what you have, because the thread is about to be sent again.
 * @property {(status: Status) => void} [onStatus]
 * @property {string} [agent]
 * @property {object} [forwardedProps] Sent with each message, for the agent to use as `context`.
 * @property {string} [server] By default, the server that this file came from.
 * @property {string} [after] A cursor to carry on from.
 * @property {() => Promise<string | undefined>} [ticket] Called before each connection, where there is sign-in.
 */

export const MOST_MESSAGE_CHARS = 500_000;

const FIRST_WAIT_MILLIS = 250;
const LONGEST_WAIT_MILLIS = 8000;
const POLICY_VIOLATION = 1008;

/** The errors that end a connection and that the next one may not meet. */
const PASSING = new Set(["start_over", "too_slow", "too_many", "unavailable", "token_expired"]);

/** Works on plain HTTP too, where there is no `crypto.randomUUID`. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Follows a thread until it is closed, and carries on from its cursor when the connection drops. */
export class Thread {
  /** @type {Status} */
  status = "connecting";
  /** @type {string | undefined} */
  cursor;

  #options;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<string, Frame>} */
  #unacknowledged = new Map();
  #wait = FIRST_WAIT_MILLIS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    this.cursor = options.after;
    globalThis.addEventListener?.("online", this.#networkChanged);
    void this.#connect();
  }

  /**
   * Sends a message, now or when the connection is back. The server takes it once, however often it
   * is sent, and answers with an `accepted` or `error` frame that has its id.
   * @param {string} text
   * @param {{ pin?: boolean, id?: string }} [options] `pin` keeps the words in every later prompt.
   * @throws {RangeError} for more than the server takes, which it might not even read
   */
  send(text, { pin = false, id = newId() } = {}) {
    if (text.length > MOST_MESSAGE_CHARS) {
      throw new RangeError(`A message can have at most ${MOST_MESSAGE_CHARS} characters.`);
    }
    const frame = { type: "message", id, text, pin, forwardedProps: this.#options.forwardedProps };
    this.#unacknowledged.set(id, frame);
    this.#write(frame);
    return id;
  }

  /**
   * Answers every open interrupt. Like `cancel`, it is never kept for later, when it might apply to
   * something else.
   * @param {{ interruptId: string, approved: boolean, comment?: string, editedArgs?: object }[]} answers
   * @returns {boolean} whether there was a connection to send it on
   */
  resume(answers) {
    const resume = answers.map(({ interruptId, ...payload }) => ({ interruptId, status: "resolved", payload }));
    return this.#write({ type: "resume", resume });
  }

  /** @returns {boolean} whether there was a connection to send it on */
  cancel() {
    return this.#write({ type: "cancel" });
  }

  /** Stops watching. A run in progress goes on. */
  close() {
    globalThis.removeEventListener?.("online", this.#networkChanged);
    clearTimeout(this.#timer);
    this.#become("closed");
    this.#drop();
  }

  /** A socket from the last network can look open for minutes. */
  #networkChanged = () => {
    this.#wait = FIRST_WAIT_MILLIS;
    this.#retry();
  };

  async #connect() {
    try {
      const ticket = await this.#options.ticket?.();
      if (this.status !== "closed" && !this.#socket) {
        this.#open(ticket);
      }
    } catch {
      this.#retry();
    }
  }

  /** @param {string | undefined} ticket */
  #open(ticket) {
    const { thread, agent, server = import.meta.url } = this.#options;
    const url = new URL(`/v1/threads/${encodeURIComponent(thread)}/ws?synced=true`, server);
    url.protocol = url.protocol.replace("http", "ws");
    for (const [name, value] of Object.entries({ agent, ticket, after: this.cursor })) {
      if (value) {
        url.searchParams.set(name, value);
      }
    }
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code, reason }) =>
      code === POLICY_VIOLATION && !PASSING.has(reason) ? this.close() : this.#retry();
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.cursor = frame.metadata?.pleat?.cursor ?? this.cursor;
    if (frame.type === "synced") {
      this.#wait = FIRST_WAIT_MILLIS;
      const waiting = [...this.#unacknowledged.values()];
      waiting.forEach((message) => this.#socket?.send(JSON.stringify(message)));
      this.#become("live");
    } else if (frame.type === "error" && PASSING.has(frame.code) && (!frame.id || frame.code === "unavailable")) {
      this.#recover(frame);
    } else {
      if (frame.type === "accepted" || frame.type === "error") {
        this.#unacknowledged.delete(frame.id);
      }
      this.#options.onFrame(frame);
    }
  }

  /** @param {Frame} error */
  #recover(error) {
    if (error.code === "start_over") {
      this.cursor = undefined;
      this.#options.onReset?.();
    }
    this.#retry();
  }

  #retry() {
    if (this.status === "closed") {
      return;
    }
    this.#drop();
    clearTimeout(this.#timer);
    // The jitter keeps a restarted server's clients from all coming back together.
    this.#timer = setTimeout(() => void this.#connect(), this.#wait * (0.5 + Math.random()));
    this.#wait = Math.min(this.#wait * 2, LONGEST_WAIT_MILLIS);
    this.#become("offline");
  }

  #drop() {
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = undefined;
    }
  }

  /** @param {Frame} frame */
  #write(frame) {
    const live = this.status === "live";
    if (live) {
      this.#socket?.send(JSON.stringify(frame));
    }
    return live;
  }

  /** @param {Status} status */
  #become(status) {
    if (status !== this.status) {
      this.status = status;
      this.#options.onStatus?.(status);
    }
  }
}
