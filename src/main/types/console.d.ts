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

  interface Turn {
    id: string;
    request: string;
    items: Item[];
    phases: Set<string>;
    /** Rises with each change, so that no other turn is drawn again. */
    version: number;
  }

  type Item =
    Text | Reasoning | Tool | Fold | Compaction | Approval | { kind: "stopped" } | { kind: "failure"; message: string };
  type Status = "ok" | "failed" | "rejected" | "not_run" | "unknown";
  type Text = { kind: "text"; id: string; text: string };
  type Reasoning = { kind: "reasoning"; id: string; text: string; open?: boolean };
  type Retry = { cause: string; attempt: number; delay: number; model: string };
  type Fold = { kind: "fold"; fold: Api.Fold; open?: boolean };
  type Compaction = { kind: "compaction"; compaction: Api.Compaction; open?: boolean };
  type Approval = { kind: "approval"; questions: Question[]; answered: boolean };

  interface Tool {
    kind: "tool";
    id: string;
    /** The id of the reply that made the call. */
    reply: string;
    name: string;
    arguments: string;
    result?: { view: string; failed: boolean; status: Status; tokens: number; wholeTokens: number };
    delegated?: { task: string; items: Item[] };
    open?: boolean;
  }

  interface Question {
    interrupt: Api.Interrupt;
    tool?: Tool;
    answer?: Api.Answer;
    open?: boolean;
  }
}
