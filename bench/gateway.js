// What a proxy adds to the late steps of a long conversation, and what Pleat stores of it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { median, percentile, rounded, timed } from "./measure.js";
import { startModel, textOf } from "./model.js";
import { startPleat, startRedis } from "./processes.js";
import { GATEWAY_SETTINGS, MODES, RECORDINGS, startHeadroom } from "./recordings.js";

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

  /**
   * Sends each step with its whole history, as a caller would.
   * @param {string} base
   */
  async function replay(base) {
    const sent = { times: /** @type {number[]} */ ([]), threads: new Set(), bytes: 0 };
    for (const step of steps) {
      const body = JSON.stringify({ model: recording.model, tools, messages: messages.slice(0, step) });
      const headers = { "Content-Type": "application/json", Authorization: "Bearer none" };
      reply = messages[step];
      sent.bytes += Buffer.byteLength(body);
      const time = await timed(async () => {
        const response = await fetch(`${base}/chat/completions`, { method: "POST", headers, body });
        const text = await response.text();
        if (!response.ok) {
          throw new Error(`${base} answered message ${step} with ${response.status}: ${text}`);
        }
        sent.threads.add(response.headers.get("Pleat-Thread"));
      });
      sent.times.push(time);
    }
    return sent;
  }

  const direct = await replay(model.url);
  /** @type {{ system: string, times: number[], stored?: object }[]} */
  const runs = [];
  /** @type {number[]} */
  let history = [];
  for (const redis of [undefined, await startRedis()]) {
    const pleat = await startPleat({ model: model.url, redis, more: GATEWAY_SETTINGS });
    const base = `http://127.0.0.1:${pleat.port}/v1`;
    const { times, threads, bytes } = await replay(base);
    const log = await (await fetch(`${base}/threads/${[...threads][0]}/export`)).text();
    /** @type {{ type: string, aside?: object, fullHistory: number }[]} */
    const events = JSON.parse(log).entries.map((/** @type {{ event: object }} */ entry) => entry.event);
    history = events.filter(({ type, aside }) => type === "call_started" && !aside).map((call) => call.fullHistory);
    const logged = events.filter(({ type }) => ["turn_started", "replied", "tool_finished"].includes(type)).length;
    const stored = {
      threads: threads.size,
      messages: `${logged} of ${messages.slice(0, Math.max(...steps) + 1).filter(({ role }) => role !== "system").length}`,
      "log MB": rounded(Buffer.byteLength(log) / 1e6),
      "sent MB": rounded(bytes / 1e6),
    };
    runs.push({ system: `pleat, ${redis ? "Redis" : "SQLite"}`, times, stored });
    await Promise.all([pleat.stop(), redis?.stop()]);
  }
  for (const mode of MODES) {
    const headroom = await startHeadroom(mode, Number(new URL(model.url).port));
    runs.push({ system: `headroom-${mode}`, times: (await replay(`http://127.0.0.1:${headroom.port}/v1`)).times });
    await headroom.stop();
  }
  model.stop();

  const late = [...history.keys()].filter((step) => history[step] >= FEWEST && history[step] <= MOST);
  if (history.length !== steps.length || late.length === 0) {
    throw new Error(`Pleat's thread has ${history.length} of ${steps.length} steps, and ${late.length} late ones.`);
  }
  return runs.map(({ system, times, stored }) => {
    const added = late.map((step) => times[step] - direct.times[step]);
    return {
      system,
      steps: late.length,
      "added ms": rounded(median(added)),
      p90: rounded(percentile(added, 0.9)),
      ...stored,
    };
  });
}
