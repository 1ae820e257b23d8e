/** A thread's events, reduced to what the chat and the inspector show. It touches no page. */

/** @import { Frame } from "../../client/pleat.js" */

/** Frames that can come at any moment, and say nothing of what the agent is doing. */
const ASIDES = /^(STATE_|constraints$)/;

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
  /** Whether a model call has begun and shown nothing yet. */
  calling = false;
  running = false;
  phase = "";
  /** Rises with every event that may have changed the agent's memory. */
  memoryVersion = 0;

  /** @type {Map<string, Chat.Text | Chat.Reasoning>} */
  #texts = new Map();
  /** @type {Map<string, Chat.Tool>} */
  #tools = new Map();

  /** @type {Set<string>} the mission lines about other branches that have been shown */
  #elsewhere = new Set();

  /** @param {Frame} event */
  take(event) {
    if (event.type === "RUN_STARTED") {
      this.#start(event.input?.messages.at(-1));
    }
    const turn = this.turns.at(-1);
    if (turn) {
      turn.version++;
      this.memoryVersion += /^(TEXT_|REASONING_|TOOL_CALL_ARGS)/.test(event.type) ? 0 : 1;
      if (!ASIDES.test(event.type)) {
        this.calling = event.name === "pleat.context";
        this.retry = this.calling ? this.retry : undefined;
      }
      this.#apply(event, turn, this.#tools.get(event.subagentRunId)?.delegated?.items ?? turn.items);
    }
  }

  /** @param {{ id: string, content: string, metadata?: Frame } | undefined} message absent when an approval resumes a turn */
  #start(message) {
    this.running = true;
    if (this.approval) {
      this.approval.answered = true;
      this.approval = undefined;
    }
    if (message) {
      const { id, content: request, metadata } = message;
      this.turns.push({ id, request, files: metadata?.pleat.files ?? [], items: [], phases: new Set(), version: 0 });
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
      case "STATE_SNAPSHOT":
        this.#noteOtherBranches(event.snapshot, items);
        break;
      case "constraints":
        assign(this.approval, { constraints: event.constraints });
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
    } else if (name === "pleat.decision") {
      const tool = this.#tools.get(value.toolCallId);
      assign(tool, { decisions: [...(tool?.decisions ?? []), value] });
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
      const questions = outcome.interrupts.map((interrupt) => {
        const tool = this.#tools.get(interrupt.id);
        return { interrupt, tool, cause: tool?.decisions?.at(-1) };
      });
      const { constraints } = outcome.interrupts[0].metadata.pleat;
      this.approval = { kind: "approval", questions, constraints, answered: false };
      items.push(this.approval);
    } else if (outcome.type === "cancelled") {
      items.push({ kind: "stopped" });
    }
  }

  /**
   * @param {{ mission: string[], missionKinds: string[] }} memory
   * @param {Chat.Item[]} items
   */
  #noteOtherBranches({ mission, missionKinds }, items) {
    const lines = mission.filter((line, index) => missionKinds[index] === "elsewhere" && !this.#elsewhere.has(line));
    if (lines.length > 0) {
      lines.forEach((line) => this.#elsewhere.add(line));
      items.push({ kind: "elsewhere", lines });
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
