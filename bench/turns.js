// What one turn costs late in a long thread, against early in a short one. The model answers at once.

import { setTimeout as sleep } from "node:timers/promises";
import { open } from "./client.js";
import { median, rounded, timed } from "./measure.js";
import { startModel } from "./model.js";
import { redisTraffic, startPleat, startRedis } from "./processes.js";

/** @import { ChatRequest, Reply } from "./model.js" */
/** @import { Program } from "./processes.js" */
/** @typedef {{ id: string, cursor: string }} Thread */

/** Their lengths differ by a turn each, so that snapshots and compactions fall evenly. */
const THREADS = 10;
const WARMING_TURNS = 200;

const prose = (/** @type {number} */ words) =>
  Array.from({ length: words }, (_, index) => ["the", "order", "was", "sent", "late", "again."][index % 6]).join(" ");
const LINES = JSON.stringify(
  Array.from({ length: 30 }, (_, index) => ({ sku: `P${index}`, name: prose(3), quantity: index, price: 2.55 })),
);
const SUMMARY = { goal: prose(12), constraints: [], decisions: [prose(30)], actions: [], open_questions: [] };

export async function turns() {
  let orders = 0;
  /** @type {(request: ChatRequest) => Reply} */
  const answer = ({ tools, messages }) => {
    if (!tools?.length) {
      return { content: JSON.stringify(SUMMARY) };
    }
    const call = { name: "get_order", arguments: JSON.stringify({ order: ++orders }) };
    return messages[messages.length - 1].role === "user"
      ? { tool_calls: [{ id: `call_${orders}`, type: "function", function: call }] }
      : { content: prose(250) };
  };
  const model = await startModel(answer, () => LINES);
  const tool = {
    description: "Reads an order.",
    parameters: { type: "object", properties: { order: { type: "integer" } } },
    http: { method: "POST", url: `${model.tools}/get_order` },
    repeatable: true,
  };
  const redis = await startRedis();
  const setup = {
    model: model.url,
    redis,
    agent: { id: "bench", instructions: "You help.", tools: { get_order: tool } },
  };
  const [home, stranger] = [await startPleat(setup), await startPleat(setup)];
  await grown(stranger, WARMING_TURNS);
  const late = await grown(home, 1000);
  const early = await grown(home, 20);
  const rows = [];
  for (const [replica, server] of Object.entries({ "the same": home, "new to the thread": stranger })) {
    const [young, old] = /** @type {{ ms: number, bytes: number }[][]} */ ([[], []]);
    for (let index = 0; index < THREADS; index++) {
      young.push(await oneTurn(server, redis, early[index]));
      old.push(await oneTurn(server, redis, late[index]));
    }
    const [a, b] = [young, old].map((costs) => ({
      ms: median(costs.map((cost) => cost.ms)),
      kb: costs.reduce((sum, cost) => sum + cost.bytes, 0) / THREADS / 1000,
    }));
    rows.push({
      replica,
      "ms at 20": rounded(a.ms),
      "ms at 1,000": rounded(b.ms),
      "time ratio": rounded(b.ms / a.ms, 2),
      "Redis KB at 20": rounded(a.kb),
      "Redis KB at 1,000": rounded(b.kb),
      "traffic ratio": rounded(b.kb / a.kb, 2),
    });
  }
  await Promise.all([home.stop(), stranger.stop()]);
  await redis.stop();
  model.stop();
  return rows;
}

/**
 * New threads, of about so many turns.
 * @param {Program} server
 * @param {number} length
 */
const grown = (server, length) =>
  Promise.all(
    Array.from({ length: THREADS }, async (_, index) => {
      const client = await open(server);
      for (let turn = 0; turn < length - THREADS / 2 + index; turn++) {
        await client.say(prose(60));
      }
      client.socket.close();
      return client.thread;
    }),
  );

/**
 * @param {Program} server
 * @param {Program} redis
 * @param {Thread} thread
 */
async function oneTurn(server, redis, thread) {
  const before = traffic(redis);
  const client = await open(server, thread);
  const ms = await timed(() => client.say(prose(60)));
  client.socket.close();
  // The lease is given back after the last frame.
  await sleep(50);
  return { ms, bytes: traffic(redis) - before };
}

/** @param {Program} redis */
function traffic(redis) {
  const { read, written } = redisTraffic(redis);
  return read + written;
}
