/** What the server's marketing routes look like to the console. */
declare namespace Api {
  type Counts = Record<string, number>;

  interface Shop extends Record<"customers" | "orders" | "campaigns" | "events", number> {
    hasData: boolean;
    currency?: string;
    ordersCompleteTo?: string;
    products: number;
  }

  interface Customer extends Partial<Record<"customerId" | "email" | "firstName" | "lastName" | "country", string>> {
    id: number;
    netSpend: number;
    orders: number;
    lastPurchase?: string;
    reachableBy: string[];
    phone?: string;
  }

  interface CustomerData {
    profile: Customer;
    erasedAt?: string;
    channels: { channel: string; address?: string; consent: string; suppressedBecause?: string }[];
    events: unknown[];
    messages: unknown[];
  }

  type Erasure = { kept: string[]; notReached: string[] };
  type QueryAnswer = {
    chart?: "bar" | "line" | "grid";
    columns: string[];
    rows: Record<string, string | number | null>[];
  };

  type Condition = { all?: Condition[]; any?: Condition[]; none?: Condition[] };
  type Segment = Pointer & { rule: string; matched: number; netSpend: number; reachable: Counts };

  interface Opportunity extends Record<"id" | "kind" | "title" | "rule" | "segment" | "suggestion", string> {
    status: "open" | "handed_over" | "dismissed";
    current: boolean;
    customers: number;
    reachable: Counts;
    evidence: string[];
    assumptions: string[];
    impact: Record<"low" | "high" | "baseline" | "days", number>;
  }

  type Template = Pointer & { channel: string; subject?: string; body: string; language?: string; version: number };
  type Rendered = { subject?: string; text: string; html?: string; smsParts?: number };
  type Preview = Rendered & { template: string; channel: string; customer: string; note?: string };

  type Step =
    | { type: "message"; templates: string[] }
    | { type: "delay"; duration: string }
    | { type: "wait"; until: string; timeout: string; yes: Step[]; no: Step[] }
    | { type: "split"; condition: Condition; yes: Step[]; no: Step[] }
    | { type: "test"; templates: string[]; subjects?: string[]; measure: string; percent: number; duration: string }
    | { type: "ab"; percent: number; a: Step[]; b: Step[] };

  type Journey = {
    start: { type: string };
    steps: Step[];
    holdout_percent: number;
    exit_on_purchase: boolean;
    reenter_after?: string;
  };

  interface Campaign extends Pointer {
    state: "draft" | "running" | "paused" | "finished" | "cancelled";
    needsApproval: boolean;
    launchedAt?: string;
    segment: Pointer;
    audience: string;
    editedAudience?: string;
    templates: Pointer[];
    channels: string[];
    schedule: string;
    journey: Journey;
  }

  interface Review {
    campaign: Pointer;
    warnings: string[];
    audience: { segment: Pointer; definition: string; matched: number; netSpend: number };
    recipients: number;
    reach: Counts;
    exclusions: Counts;
    schedule: string;
    delivery: Record<string, string>;
    journey: Journey;
    messages: Preview[];
  }

  type Group = Record<"people" | "buyers" | "spend", number>;
  type Lift = { treated: Group; holdout: Group; perPerson: number; low?: number; high?: number; verdict: string };

  type Comparison = Omit<Lift, "treated" | "holdout"> & { a: Group; b: Group };
  type Variant = { variant: string; template: string; subject?: string; people: number; responded: number };
  type TestOutcome = { measure: string; variants: Variant[]; winner?: string; verdict: string };

  interface Messages extends Record<"unsubscribed" | "scanned" | "delivered" | "complained", number> {
    step: string;
    template: string;
    channel: string;
    statuses: Counts;
    skipped: Counts;
    opened?: number;
    clicked?: number;
    tracking?: string;
  }

  interface Results {
    pauseReason?: string;
    audience?: number;
    branches: Counts;
    waiting: Counts;
    people: Counts;
    messages: Messages[];
    tests?: Record<string, TestOutcome>;
    revenue?: { note: string; treated: Group; lift?: Lift; experiments: Record<string, Comparison> };
  }

  type Sent = Partial<Rendered> &
    Record<"template" | "channel" | "status", string> &
    Partial<Record<"campaign" | "customer" | "to" | "detail" | "sentAt" | "openedAt" | "deliveredAt", string>>;

  type Suppression = Record<"channel" | "address" | "reason" | "since", string> & { liftable: boolean };

  interface Brand extends Record<"name" | "guidelines" | "website" | "postalAddress" | "unsubscribeUrl", string> {
    replyTo: string;
    logoUrl: string;
    color: string;
    backgroundColor: string;
    language: string;
    links: string[];
    discountCodes: string[];
    testAddresses: string[];
    quietHours: { from: string; until: string; channels: string[] };
    frequencyCap?: { messages: number; days: number };
  }

  interface ImportPreview {
    headers: string[];
    rows: string[][];
    mapping: Record<string, string>;
    columns: string[];
    missing: string[];
  }

  type Progress = { state: string; bytes: number; rows: number; percent: number };
  type Report = { imported: number; skipped: number; problems: { line?: number; message: string }[] };
}
