// Legitimate loads that could exhaust or stall a replica, each on a 512 MB heap with Redis, beside a bystander.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { HELLO, besideBystander } from "./bystander.js";
import { open } from "./client.js";
import { rounded, timed } from "./measure.js";
import { startModel, textOf } from "./model.js";
import { redisTraffic, startPleat, startRedis } from "./processes.js";

/** @import { ChatRequest, Reply } from "./model.js" */
/** @import { Program } from "./processes.js" */
/** @typedef {{ server: Program, redis: Program, another: () => Promise<Program> }} Stage */

const LARGE = JSON.stringify(
  Array.from({ length: 74_800 }, (_, id) => ({ id, sku: `P${id % 977}`, name: `Lantern no. ${id}`, cents: id % 4000 })),
);

/** The model and the tools act as the last request says. A load can hold them up. */
class Script {
  calls = 0;
  /** @type {string[]} what the model was last given, at the end of each turn that used tools */
  results = [];
  slowCalls = 0;
  began = signal();
  release = signal();
  cut = false;

  /** @type {(name: string, input?: object) => import("./model.js").ToolCall} */
  call = (name, input = {}) => ({
    id: `call_${++this.calls}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  });

  /** @type {(request: ChatRequest, emit: (text: string) => void) => Promise<Reply>} */
  answer = async ({ messages, tools }, emit) => {
    const last = messages[messages.length - 1];
    const request = textOf(last);
    if (!tools?.length) {
      return {
        content: JSON.stringify({ goal: "", constraints: [], decisions: ["Chat"], actions: [], open_questions: [] }),
      };
    }
    if (last.role === "tool") {
      const batch = messages.slice(messages.findLastIndex((message) => message.role === "assistant") + 1);
      this.results.push(...batch.map(textOf));
      return { content: "Done." };
    }
    if (request === "Hold.") {
      await this.hold();
    } else if (request === "Cut." && !this.cut) {
      this.cut = true;
      emit("A false start");
      await sleep(300);
      throw new Error("The stream is cut");
    }
    const sums = Array.from({ length: 16 }, (_, n) => ({ result: "r1", sql: `SELECT count(*) + ${n} AS n FROM rows` }));
    /** @type {Record<string, () => import("./model.js").ToolCall[]>} */
    const calls = {
      "Fetch.": () => [this.call("large")],
      "Sum.": () => sums.map((query) => this.call("query_result", query)),
      "Charge.": () => [this.call("slow")],
      "Delegate.": () => [this.call("delegate", { task: "Charge.", tools: ["slow"] })],
    };
    return Object.hasOwn(calls, request) ? { tool_calls: calls[request]() } : { content: "Hello. ".repeat(200) };
  };

  tool = async (/** @type {string} */ name) => {
    if (name === "large") {
      return LARGE;
    }
    this.slowCalls++;
    await this.hold();
    return "Charged.";
  };

  hold() {
    this.began.resolve();
    return this.release.promise;
  }
}

/** @type {Record<string, (stage: Stage, script: Script) => Promise<string>>} */
const LOADS = {
  async "100 large results"({ server }, script) {
    await Promise.all(Array.from({ length: 100 }, async () => (await open(server)).say("Fetch.")));
    return `${script.results.filter((view) => view.includes("Lantern")).length} of 100 got their ${rounded(LARGE.length / 1e6)} MB`;
  },

  async "16 parallel queries"({ server }, script) {
    const client = await open(server);
    await client.say("Fetch.");
    await client.say("Sum.");
    return `${script.results.slice(1).filter((view) => /748\d\d/.test(view)).length} answers`;
  },

  async "100 queued messages"({ server, redis }, script) {
    const { socket } = await open(server);
    const counts = { accepted: 0, RUN_FINISHED: 0 };
    socket.on("message", (data) => counts[/** @type {"accepted"} */ (JSON.parse(data.toString()).type)]++);
    const before = redisTraffic(redis).read;
    for (let sent = 0; sent <= 100; sent++) {
      const text = sent === 0 ? "Hold." : `${sent} ${"word ".repeat(99_800)}`.slice(0, 499_000);
      socket.send(JSON.stringify({ type: "message", id: randomUUID(), text }));
      await (sent === 0 ? script.began.promise : until(() => counts.accepted > sent));
    }
    script.release.resolve();
    await until(() => counts.RUN_FINISHED === 101);
    return `${rounded((redisTraffic(redis).read - before) / 1e6)} MB read from Redis for 49.9 MB sent`;
  },

  async "a cut stream after 2,000 turns"({ server }) {
    const client = await open(server);
    for (let turn = 0; turn < 2000; turn++) {
      await client.say(HELLO);
    }
    const turn = client.say("Cut.");
    const sizes = /** @type {number[]} */ ([]);
    client.socket.on(
      "message",
      (data) => /"(MESSAGES|ACTIVITY)_SNAPSHOT"/.test(`${data}`) && sizes.push(`${data}`.length),
    );
    await turn;
    return `a correction of ${sizes.join(" and ")} bytes`;
  },

  async "a tool answers while Redis is away"({ server, redis }, script) {
    const turn = (await open(server)).say("Charge.");
    await script.began.promise;
    process.kill(redis.pid, "SIGSTOP");
    script.release.resolve();
    await sleep(12_000);
    process.kill(redis.pid, "SIGCONT");
    await turn;
    return `the model read "${script.results.join()}"`;
  },

  async "a deploy during a sub-agent's work"({ server, another }, script) {
    const leaving = await another();
    const client = await open(leaving);
    client.say("Delegate.").catch(() => {});
    await script.began.promise;
    process.kill(leaving.pid, "SIGTERM");
    await once(client.socket, "close");
    await sleep(1000);
    script.release.resolve();
    await finished(server, client.thread.id);
    return `${script.slowCalls} call of its tool, and the parent read "${script.results.at(-1)}"`;
  },

  async "a SIGKILL"({ another }, script) {
    const doomed = await another();
    (await open(doomed)).say("Hold.").catch(() => {});
    await script.began.promise;
    script.began = signal();
    await doomed.stop();
    const ms = await timed(() => script.began.promise);
    script.release.resolve();
    return `taken over after ${rounded(ms / 1000)} s`;
  },
};

/** @param {string} [only] part of the name of the loads to run */
export async function loads(only = "") {
  const rows = [];
  for (const [name, load] of Object.entries(LOADS).filter(([name]) => name.includes(only))) {
    const script = new Script();
    const model = await startModel(script.answer, script.tool);
    const tool = (/** @type {string} */ path) => ({ description: path, http: { url: `${model.tools}/${path}` } });
    const agent = {
      id: "bench",
      instructions: "You help.",
      builtins: ["delegate"],
      tools: { large: { ...tool("large"), repeatable: true }, slow: tool("slow") },
    };
    const redis = await startRedis();
    const another = () => startPleat({ model: model.url, redis, agent, heap: "512m" });
    const server = await another();
    rows.push(await besideBystander(name, server, () => load({ server, redis, another }, script)));
    console.error(`${name}: ${rows[rows.length - 1].outcome}`);
    await server.stop();
    await redis.stop();
    model.stop();
  }
  return rows;
}

/** @param {() => boolean | Promise<boolean>} condition */
export async function until(condition) {
  for (const deadline = Date.now() + 300_000; !(await condition()); await sleep(10)) {
    if (Date.now() > deadline) {
      throw new Error("It did not finish in five minutes");
    }
  }
}

/**
 * @param {Program} server
 * @param {string} threadId
 */
const finished = ({ port }, threadId) =>
  until(async () => {
    const thread = await (await fetch(`http://127.0.0.1:${port}/v1/threads/${threadId}`)).json();
    return /** @type {{ status: string }} */ (thread).status === "idle";
  });

function signal() {
  let resolve = () => {};
  const promise = new Promise((raise) => (resolve = () => raise(undefined)));
  return { promise, resolve };
}
