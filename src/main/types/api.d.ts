/** What the server's threads and agents look like to the console. */
declare namespace Api {
  type Page<T> = { items: T[]; total: number };
  type Auth = { mode: "none" | "key" | "jwt" };
  type Server = { version: string; model?: string; playbook: boolean; demo: boolean; consoleModules: string[] };
  type Pointer = { id: string; name: string };
  type File = { type: string; name: string; handle: string };
  type Usage = { input: number; cached: number; output: number };

  interface Thread {
    id: string;
    agent: string;
    title: string;
    status: "idle" | "running" | "awaiting_approval" | "awaiting_tools";
    lastActivity: string;
    lastTurn?: { outcome: "answered" | "cancelled" | "failed" };
    /** The same for a thread and all its branches. */
    family: string;
  }

  type ThreadDetail = Thread & { branches: number; versions: { turn: number; threads: string[] }[] };

  type RegionTokens = Record<"system" | "tools" | "memory" | "conversation" | "toolResults" | "documents", number>;
  type Budget = RegionTokens & { fixed: string[] };
  type Regions = RegionTokens & { total: number };
  type Agent = {
    id: string;
    description: string;
    inspect: boolean;
    documents: boolean;
    phases: { name: string; purpose: string }[];
    budget?: Budget;
  };
  type User = { id: string; roles: string[]; approves: boolean; onlyChats: boolean };
  /** In a list, or found by a search. */
  type Document = { id: string; title: string; characters?: number; updatedAt?: string; snippet?: string };

  type NamedModel = { name: string; model: string };

  interface AgentDetail {
    description: string;
    start: string;
    models: NamedModel[];
    phases: { name: string; purpose: string; tools: string[]; requires: string[]; models: NamedModel[] }[];
    tools: { name: string; description: string; repeatable: boolean; approval: boolean }[];
    rules: {
      source: string;
      tools: string[];
      when?: string;
      then?: "allow" | "ask" | "deny";
      approvers: string[];
      say: string;
    }[];
  }

  interface DayOfUsage extends Usage {
    day: string;
    calls: number;
    unpricedCalls: number;
    cost: number;
    fullHistory: { input: number; cached: number; cost: number };
  }

  interface Call {
    call: number;
    phase: string;
    model: string;
    purpose: "work" | "summary";
    tokens: Regions;
    fullHistory: number;
    subAgent?: string;
    /** What made the prompt smaller, after this call. */
    cut?: "fold" | "compaction";
  }

  interface Prompt {
    system: string;
    tools: { name: string; description: string }[];
    messages: { role: string; text: string; tool?: string; calls?: { name: string; arguments: string }[] }[];
  }

  type Artifact = { key: string; text: string };
  type Constraint = {
    id: string;
    quote: string;
    turn: number;
    by: "user" | "agent" | "compaction";
    check?: { tool: string; when?: string };
  };
  type Fact = { key: string; value: string };
  type Summary = { goal: string } & Record<"constraints" | "decisions" | "actions" | "openQuestions", string[]>;

  interface Fold {
    from: string;
    to: string;
    reason?: string;
    artifacts: Artifact[];
    retired: string[];
    left: { handle: string; tool: string }[];
    tokensBefore: number;
    tokensAfter: number;
  }

  interface Compaction {
    failure?: string;
    method: "summary" | "trim" | "clear";
    items: number;
    tokensBefore: number;
    tokensAfter: number;
    summary?: Summary;
  }

  interface Memory {
    transient: { handle: string; tool: string }[];
    message: { phase: string; tools: string[]; gates: string[] };
    root: { artifacts: Artifact[]; briefings: { title: string; text: string }[]; mission: string[] };
    constraints: Constraint[];
    manifest: Pointer[];
    summary: Summary;
  }

  interface Interrupt {
    id: string;
    message: string;
    metadata: {
      pleat: { tool: string; arguments: object; details: object; constraints: Constraint[]; approvers: string[] };
    };
  }

  type Answer = { interruptId: string; approved: boolean; comment: string; editedArgs?: object };
  type Waiting = { id: string; agent: string; user: string; askedAt: string; interrupts: Interrupt[] };
}
