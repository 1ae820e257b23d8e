/** A thread's events, reduced to what the chat and the inspector show. It touches no page. */

/** @import { Frame } from "../../client/pleat.js" */

export class Conversation {
  /** @type {Chat.Turn[]} */
  turns = [];
  /** @type {Api.Call[]} */
  calls = [];
  /** @type {Api.Fold[]} */
  folds = [];
  /** @type {Chat.Approval | undefined} the one that is open */
  approval;
  /** @type {Chat.Retry | undefined} set from a failed attempt until the next one has something to show */
  retry;
  running = false;
  phase = "";
  /** Rises with every event that may have changed the agent's memory. */
  memoryVersion = 0;

  /** @type {Map<string, Chat.Text | Chat.Reasoning>} */
  #texts = new Map();
  /** @type {Map<string, Chat.Tool>} */
  #tools = new Map();

  /** @param {Frame} event */
  take(event) {
    if (event.type === "RUN_STARTED") {
      this.#start(event.input?.messages.at(-1));
    }
    const turn = this.turns.at(-1);
    if (turn) {
      turn.version++;
      this.memoryVersion += /^(TEXT_|REASONING_|TOOL_CALL_ARGS)/.test(event.type) ? 0 : 1;
      this.retry = event.name === "pleat.context" ? this.retry : undefined;
      this.#apply(event, turn, this.#tools.get(event.subagentRunId)?.delegated?.items ?? turn.items);
    }
  }

  /** @param {{ id: string, content: string } | undefined} message absent when an approval resumes a turn */
  #start(message) {
    this.running = true;
    if (this.approval) {
      this.approval.answered = true;
      this.approval = undefined;
    }
    if (message) {
      this.turns.push({ id: message.id, request: message.content, items: [], phases: new Set(), version: 0 });
    }
  }

  /**
   * @param {Frame} event
   * @param {Chat.Turn} turn
   * @param {Chat.Item[]} items the turn's, or those of the sub-agent that the event is from
   */
  #apply(event, turn, items) {
    const text = this.#texts.get(event.messageId);
    const tool = this.#tools.get(event.toolCallId ?? event.parentToolCallId);
    switch (event.type) {
      case "STEP_STARTED":
        this.phase = event.stepName;
        turn.phases.add(event.stepName);
        break;
      case "TEXT_MESSAGE_START":
        items.push(added(this.#texts, { kind: "text", id: event.messageId, text: "" }));
        break;
      case "REASONING_MESSAGE_START":
        items.push(added(this.#texts, { kind: "reasoning", id: event.messageId, text: "" }));
        break;
      case "REASONING_MESSAGE_CONTENT":
      case "TEXT_MESSAGE_CONTENT":
        assign(text, { text: text?.text + event.delta });
        break;
      case "TOOL_CALL_START":
        items.push(
          added(this.#tools, {
            kind: "tool",
            id: event.toolCallId,
            reply: event.parentMessageId,
            name: event.toolCallName,
            arguments: "",
          }),
        );
        break;
      case "TOOL_CALL_ARGS":
        assign(tool, { arguments: tool?.arguments + event.delta });
        break;
      case "TOOL_CALL_RESULT":
        assign(tool, { result: { view: event.content, ...event.metadata.pleat } });
        break;
      case "SUBAGENT_STARTED":
        assign(tool, { delegated: { task: event.description, items: [] } });
        break;
      case "MESSAGES_SNAPSHOT":
        withdraw(turn, event.messages);
        break;
      case "ACTIVITY_SNAPSHOT":
        withdrawOne(turn, [event.messageId, event.content.reasoningId]);
        break;
      case "CUSTOM":
        this.#custom(event, items);
        break;
      case "RUN_FINISHED":
        this.#finish(event.outcome, items);
        break;
      case "RUN_ERROR":
        this.running = false;
        items.push({ kind: "failure", message: event.message });
        break;
    }
  }

  /**
   * @param {Frame} event
   * @param {Chat.Item[]} items
   */
  #custom({ name, value, subagentRunId }, items) {
    const lastCall = this.calls.at(-1) ?? {};
    if (name === "pleat.context") {
      this.calls.push({ ...value, subAgent: subagentRunId });
    } else if (name === "pleat.retry") {
      this.retry = value;
    } else if (name === "pleat.fold") {
      this.folds.push(value);
      items.push({ kind: "fold", fold: value });
      Object.assign(lastCall, { cut: "fold" });
    } else if (name === "pleat.compaction") {
      items.push({ kind: "compaction", compaction: value });
      Object.assign(lastCall, { cut: this.calls.at(-1)?.cut ?? "compaction" });
    }
  }

  /**
   * @param {{ type: string, interrupts: Api.Interrupt[] }} outcome
   * @param {Chat.Item[]} items
   */
  #finish(outcome, items) {
    this.running = false;
    if (outcome.type === "interrupt") {
      const questions = outcome.interrupts.map((interrupt) => ({ interrupt, tool: this.#tools.get(interrupt.id) }));
      this.approval = { kind: "approval", questions, answered: false };
      items.push(this.approval);
    } else if (outcome.type === "cancelled") {
      items.push({ kind: "stopped" });
    }
  }
}

/**
 * @template {{ id: string }} T
 * @param {Map<string, T>} index
 * @param {NoInfer<T>} item
 */
function added(index, item) {
  index.set(item.id, item);
  return item;
}

/**
 * @template {object} T
 * @param {T | undefined} item
 * @param {Partial<T>} changes
 */
function assign(item, changes) {
  Object.assign(item ?? {}, changes);
}

/**
 * Takes back what a failed attempt streamed, which the snapshot no longer has.
 * @param {Chat.Turn} turn
 * @param {{ id: string, toolCalls?: { id: string }[] }[]} messages
 */
function withdraw(turn, messages) {
  const kept = new Set(messages.flatMap((message) => [message, ...(message.toolCalls ?? [])]).map(({ id }) => id));
  turn.items = turn.items.filter((item) => !("id" in item) || kept.has(item.id));
}

/**
 * Takes back one reply, with its tool calls.
 * @param {Chat.Turn} turn
 * @param {string[]} ids those of the reply and of its reasoning
 */
function withdrawOne(turn, ids) {
  turn.items = turn.items.filter(
    (item) => !("id" in item && ids.includes(item.kind === "tool" ? item.reply : item.id)),
  );
}
