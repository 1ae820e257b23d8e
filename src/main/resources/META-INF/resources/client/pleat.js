/** A client for one thread's WebSocket. It has no dependencies, and needs only a global WebSocket. */
/* eslint max-lines: ["error", 350] -- It stays one file, so that it can be copied. */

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
 * @property {(frame: Frame) => void} [onUnsent] Gets a `cancel` or `resume` that the connection died under.
 * @property {string} [agent]
 * @property {object} [forwardedProps] Sent with each message, for the agent to use as `context`.
 * @property {boolean} [create] If false, an unknown thread is an error, and no message makes it.
 * @property {boolean} [changes] Asks for `queue` and `constraints` frames.
 * @property {string} [server] By default, the server that this file came from.
 * @property {string} [after] A cursor to carry on from.
 * @property {() => Promise<string | undefined>} [ticket] Called before each connection, where there is sign-in.
 */

/** @typedef {{ name: string, type: string, data: string }} Attachment Its `data` is in base64. */

export const MOST_MESSAGE_CHARS = 500_000;

const TOO_LONG = `A message can have at most ${MOST_MESSAGE_CHARS} characters.`;
const MOST_FRAME_BYTES = 4 << 20;
/** A connection that has been quiet for this long is pinged. */
const QUIET_MILLIS = 10_000;
/** It is taken for dead if nothing comes back in this time, plus that of a slow upload. */
const ANSWER_MILLIS = 5000;
const SLOWEST_BYTES_PER_MILLI = 20;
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

/**
 * The `text` or `content` field of a message.
 * @param {string} text
 * @param {Attachment[]} files
 */
export function contentOf(text, files) {
  const parts = files.map(({ name, type, data }) => ({
    type: type.startsWith("image/") ? "image" : "document",
    source: { type: "data", mimeType: type, value: data },
    metadata: { filename: name },
  }));
  return parts.length > 0 ? { content: [{ type: "text", text }, ...parts] } : { text };
}

/** Follows a thread until it is closed, and carries on from its cursor when the connection drops. */
export class Thread {
  /** @type {Status} */
  status = "connecting";
  /** @type {string | undefined} */
  cursor;
  /** Whether a message may make the thread. A change applies from the next connection. */
  create;

  #options;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<string, Frame>} */
  #unacknowledged = new Map();
  /** @type {Map<string, (refusal?: string) => void>} for each branch that was asked for, what settles its promise */
  #branching = new Map();
  #wait = FIRST_WAIT_MILLIS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watchdog;

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    this.cursor = options.after;
    this.create = options.create ?? true;
    globalThis.addEventListener?.("online", this.#networkChanged);
    void this.#connect();
  }

  /**
   * Sends a message, now or when the connection is back. The server takes it once, however often it
   * is sent, and answers with an `accepted` or `error` frame that has its id.
   * @param {string} text
   * @param {{ pin?: boolean, id?: string, files?: Attachment[] }} [options] `pin` keeps the words in every later prompt.
   * @throws {RangeError} for more than the server takes, which it might not even read
   */
  send(text, { pin = false, id = newId(), files = [] } = {}) {
    if (text.length > MOST_MESSAGE_CHARS) {
      throw new RangeError(TOO_LONG);
    }
    const frame = { type: "message", id, ...contentOf(text, files), pin, forwardedProps: this.#options.forwardedProps };
    if (new Blob([JSON.stringify(frame)]).size > MOST_FRAME_BYTES) {
      throw new RangeError("A socket takes about 3 MB of files at once. Post more to /v1/threads/{id}/messages.");
    }
    this.#unacknowledged.set(id, frame);
    if (this.status === "closed") {
      queueMicrotask(() => this.#giveUp());
    }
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
    return this.#writeOnce({ type: "resume", resume });
  }

  /**
   * Stops the turn in progress.
   * @param {{ message?: string }} [options] With a message's id, it stops only that message's turn, or
   *   withdraws the message if it is still queued.
   * @returns {boolean} whether there was a connection to send it on
   */
  cancel({ message } = {}) {
    return this.#writeOnce({ type: "cancel", message });
  }

  /**
   * Retries, regenerates or edits a message, in a new branch. This thread stays as it is.
   * @param {string} before the id of one of the user's messages
   * @param {{ text?: string, resend?: boolean }} [options] `text` replaces the message's own. With `resend: false`,
   *   the branch waits for a message.
   * @returns {Promise<string>} the branch's thread id
   */
  branch(before, { text, resend = true } = {}) {
    return new Promise((done, fail) => {
      const id = newId();
      if ((text?.length ?? 0) > MOST_MESSAGE_CHARS) {
        throw new RangeError(TOO_LONG);
      }
      if (!this.#write({ type: "branch", id, before, text, resend })) {
        throw new Error("That was not sent, because there is no connection.");
      }
      this.#branching.set(id, (refusal) => {
        this.#branching.delete(id);
        return refusal ? fail(new Error(refusal)) : done(id);
      });
    });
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
    const { thread, agent, changes, server = import.meta.url } = this.#options;
    const url = new URL(`/v1/threads/${encodeURIComponent(thread)}/ws?synced=true`, server);
    url.protocol = url.protocol.replace("http", "ws");
    const query = { agent, ticket, after: this.cursor, changes: changes && "true", create: !this.create && "false" };
    for (const [name, value] of Object.entries(query)) {
      if (value) {
        url.searchParams.set(name, value);
      }
    }
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code, reason }) =>
      code === POLICY_VIOLATION && !PASSING.has(reason) ? this.#giveUp() : this.#retry();
    this.#expectAnswer(QUIET_MILLIS);
  }

  /** The server will not have this thread followed, so each message that waits is refused. */
  #giveUp() {
    this.close();
    for (const id of this.#unacknowledged.keys()) {
      this.#unacknowledged.delete(id);
      this.#options.onFrame({ type: "error", code: "closed", message: "That was not sent: the thread is closed.", id });
    }
  }

  /** A browser shows no sign of a network that has died, so silence has to be tested. */
  #heard() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#transmit(), QUIET_MILLIS);
  }

  /** @param {number} extraMillis */
  #expectAnswer(extraMillis) {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#retry(), ANSWER_MILLIS + extraMillis);
  }

  /**
   * Sends frames, and a ping, which the server answers at once.
   * @param {Frame[]} frames
   */
  #transmit(...frames) {
    [...frames, { type: "ping" }].forEach((frame) => this.#socket?.send(JSON.stringify(frame)));
    this.#expectAnswer((this.#socket?.bufferedAmount ?? 0) / SLOWEST_BYTES_PER_MILLI);
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.cursor = frame.metadata?.pleat?.cursor ?? this.cursor;
    this.#heard();
    if (frame.type === "pong") {
      return;
    }
    if (frame.type === "synced") {
      this.#wait = FIRST_WAIT_MILLIS;
      this.#transmit(...this.#unacknowledged.values());
      this.#become("live");
    } else if (frame.type === "error" && PASSING.has(frame.code) && (!frame.id || frame.code === "unavailable")) {
      this.#recover(frame);
    } else if (this.#branching.has(frame.id)) {
      this.#branching.get(frame.id)?.(frame.message);
    } else {
      const answered = frame.type === "accepted" || frame.type === "error" ? frame.id : undefined;
      const ofControl = (this.#unacknowledged.get(answered)?.type ?? "message") !== "message";
      this.#unacknowledged.delete(answered);
      if (!ofControl || frame.type === "error") {
        this.#options.onFrame(frame);
      }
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
    clearTimeout(this.#watchdog);
    this.#branching.forEach((settle) => settle("The connection was lost before the server answered."));
    for (const [id, frame] of this.#unacknowledged) {
      if (frame.type !== "message") {
        this.#unacknowledged.delete(id);
        this.#options.onUnsent?.(frame);
      }
    }
  }

  /** @param {Frame} frame which is dropped, not sent again, if the connection is lost */
  #writeOnce(frame) {
    const numbered = { ...frame, id: newId() };
    if (this.status === "live") {
      this.#unacknowledged.set(numbered.id, numbered);
    }
    return this.#write(numbered);
  }

  /** @param {Frame} frame */
  #write(frame) {
    const live = this.status === "live";
    if (live) {
      this.#transmit(frame);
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
