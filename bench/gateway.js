// What a proxy adds to the late steps of a long conversation, and what Pleat stores of it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { median, percentile, rounded, timed } from "./measure.js";
import { startModel, textOf } from "./model.js";
import { startPleat, startRedis } from "./processes.js";
import { GATEWAY_SETTINGS, RECORDINGS, startHeadroom } from "./recordings.js";

/** The steps that count have this many tokens of history. */
const [FEWEST, MOST] = [120_000, 140_000];
const SUMMARY = JSON.stringify({ goal: "", constraints: [], decisions: [], actions: [], open_questions: [] });

/**
 * Joins the user's messages that come in a row, and puts one between two replies, as `pleat eval` does.
 * @param {import("./model.js").Message[]} recorded
 */
function alternating(recorded) {
  /** @type {typeof recorded} */
  const messages = [];
  for (const message of recorded) {
    const last = messages.at(-1);
    if (last?.role === "user" && message.role === "user") {
      last.content = `${textOf(last)}\n\n${textOf(message)}`;
    } else if (last?.role === "assistant" && message.role === "assistant") {
      messages.push({ role: "user", content: "Continue." }, message);
    } else {
      messages.push(message);
    }
  }
  return messages;
}

export async function gateway() {
  /** @type {{ model: string, messages: import("./model.js").Message[] }} */
  const recording = JSON.parse(gunzipSync(readFileSync(join(RECORDINGS, "coding.jsonl.gz"))).toString());
  const messages = alternating(recording.messages);
  const steps = [...messages.keys()].filter((i) => messages[i].role === "assistant");
  const names = new Set(messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name)));
  const tools = [...names].map((name) => ({ type: "function", function: { name, parameters: { type: "object" } } }));
  /** @type {object} */
  let reply = {};
  const model = await startModel((request) => (request.model === "summary" ? { content: SUMMARY } : reply));

  const redis = await startRedis();
  const upstream = Number(new URL(model.url).port);
  const proxies = {
    "pleat, SQLite": await startPleat({ model: model.url, more: GATEWAY_SETTINGS }),
    "pleat, Redis": await startPleat({ model: model.url, redis, more: GATEWAY_SETTINGS }),
    "headroom-cache": await startHeadroom("cache", upstream),
    "headroom-token": await startHeadroom("token", upstream),
  };
  const direct = caller("direct", upstream);
  const callers = Object.entries(proxies).map(([system, { port }]) => caller(system, port));

  // Each step goes to all of them in turn, so that they meet the same load on the machine.
  let sent = 0;
  for (const step of steps) {
    const body = JSON.stringify({ model: recording.model, tools, messages: messages.slice(0, step) });
    reply = messages[step];
    sent += Buffer.byteLength(body);
    for (const each of [direct, ...callers]) {
      await each.send(body);
    }
  }

  const logs = await Promise.all(callers.slice(0, 2).map(logOf));
  await Promise.all([redis, ...Object.values(proxies)].map((program) => program.stop()));
  model.stop();
  const { history } = logs[0];
  const late = [...history.keys()].filter((step) => history[step] >= FEWEST && history[step] <= MOST);
  if (history.length !== steps.length || late.length === 0) {
    throw new Error(`Pleat's thread has ${history.length} of ${steps.length} steps, and ${late.length} late ones.`);
  }
  const said = messages.slice(0, Math.max(...steps) + 1).filter(({ role }) => role !== "system").length;
  return callers.map(({ system, times, threads }, index) => {
    const added = late.map((step) => times[step] - direct.times[step]);
    const log = logs.at(index);
    return {
      system,
      steps: late.length,
      "added ms": rounded(median(added)),
      p90: rounded(percentile(added, 0.9)),
      "sent MB": rounded(sent / 1e6),
      ...(log && { threads: threads.size, messages: `${log.messages} of ${said}`, "log MB": rounded(log.bytes / 1e6) }),
    };
  });
}

/**
 * @param {string} system
 * @param {number} port
 */
function caller(system, port) {
  const base = `http://127.0.0.1:${port}/v1`;
  const headers = { "Content-Type": "application/json", Authorization: "Bearer none" };
  /** @type {number[]} */
  const times = [];
  const threads = new Set();
  /** @param {string} body */
  async function post(body) {
    const response = await fetch(`${base}/chat/completions`, { method: "POST", headers, body });
    const text = await response.text();
    if (!response.ok) {
      throw new Error(`${system} answered ${response.status}: ${text}`);
    }
    threads.add(response.headers.get("Pleat-Thread"));
  }
  return {
    system,
    base,
    times,
    threads,
    send: async (/** @type {string} */ body) => times.push(await timed(() => post(body))),
  };
}

/**
 * What Pleat holds of a caller's thread, with the tokens of the whole history at each step.
 * @param {ReturnType<typeof caller>} caller
 */
async function logOf({ base, threads }) {
  const log = await (await fetch(`${base}/threads/${[...threads][0]}/export`)).text();
  /** @type {{ type: string, aside?: object, fullHistory: number }[]} */
  const events = JSON.parse(log).entries.map((/** @type {{ event: object }} */ entry) => entry.event);
  return {
    history: events.filter(({ type, aside }) => type === "call_started" && !aside).map((call) => call.fullHistory),
    messages: events.filter(({ type }) => ["turn_started", "replied", "tool_finished"].includes(type)).length,
    bytes: Buffer.byteLength(log),
  };
}
