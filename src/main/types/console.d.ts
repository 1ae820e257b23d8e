/** What fills the frame. It is made when its address is opened, and closed when another is. */
interface Page {
  readonly title: string;
  view(): unknown;
  close?(): void;
}

/** What a pack adds to the console. Its module's default export is an async function that gives this. */
interface Pack {
  sections?: Section[];
  /** The body of an approval card, or undefined if the tool is not this pack's. */
  approvalCard?(tool: string, details: object): unknown;
  /** What to show under a call that succeeded, or undefined. Call `touch` when that has changed. */
  resultView?(tool: Chat.Tool, thread: string, touch: () => void): unknown;
  /** What a new chat with one of this pack's agents shows: a note, and a request to try. */
  welcome?(agent: string): { note?: unknown; sample?: string } | undefined;
  /** Shown at the foot of the menu. */
  aboutNote?(): unknown;
}

/** An entry in the menu, and the pages under `#/section`. `resource` is the prefix of the ids that link there. */
type Section = { section: string; icon: string; resource?: string; open(id: string): Page };

/** A thread, as the chat shows it. */
declare namespace Chat {
  /** A message on its way out. The first of a thread names the agent. */
  type Message = { id: string; text: string; pin: boolean; agent?: string };

  /** A message as it leaves the box. */
  type Written = { id: string; text: string; pin: boolean; files: File[] };
  /** A message that has not begun its turn. `files` has their names, and `stored` is set once the server has it. */
  type Waiting = { id: string; text: string; files?: string[]; stored?: boolean };
  type Draft = import("../resources/META-INF/resources/console/ui/draft.js").Draft;

  interface Turn {
    id: string;
    request: string;
    files: Api.File[];
    edit?: Draft;
    items: Item[];
    phases: Set<string>;
    /** Rises with each change, so that no other turn is drawn again. */
    version: number;
  }

  type Item =
    | Text
    | Reasoning
    | Tool
    | Fold
    | Compaction
    | Approval
    | { kind: "elsewhere"; lines: string[] }
    | { kind: "stopped" }
    | { kind: "failure"; message: string };
  type Status = "ok" | "failed" | "rejected" | "denied" | "not_run" | "unknown";
  type Text = { kind: "text"; id: string; text: string };
  type Reasoning = { kind: "reasoning"; id: string; text: string; open?: boolean };
  type Retry = { cause: string; attempt: number; delay: number; model?: string };
  type Fold = { kind: "fold"; fold: Api.Fold; open?: boolean };
  type Compaction = { kind: "compaction"; compaction: Api.Compaction; open?: boolean };

  interface Approval {
    kind: "approval";
    questions: Question[];
    /** As they stand, until it is answered. */
    constraints: Api.Constraint[];
    /** Whether this tab's answer is on its way. */
    sent?: boolean;
    answered: boolean;
  }

  interface Decision {
    effect: "allow" | "ask" | "deny";
    ground: "none" | "phase" | "gate" | "sub_agent" | "rule" | "constraint" | "approval";
    source?: string;
    reason: string;
  }

  interface Tool {
    kind: "tool";
    id: string;
    /** The id of the reply that made the call. */
    reply: string;
    name: string;
    arguments: string;
    result?: { view: string; failed: boolean; status: Status; tokens: number; wholeTokens: number; files?: Api.File[] };
    decisions?: Decision[];
    delegated?: { task: string; items: Item[] };
    open?: boolean;
  }

  interface Question {
    interrupt: Api.Interrupt;
    tool?: Tool;
    /** What made it need approval. */
    cause?: Decision;
    answer?: Api.Answer;
    open?: boolean;
  }
}
