// One fixed trajectory through each system. Every figure is counted on the requests as sent.
import { createReadStream } from "node:fs";
import { createGunzip } from "node:zlib";
import { parse } from "csv-parse";
import { getEncoding } from "js-tiktoken";
import { open } from "./client.js";
import { startModel, textOf } from "./model.js";
import { PEERS } from "./peers/agents.js";
import { startPleat } from "./processes.js";

/** @import { ChatRequest, Reply } from "./model.js" */

const PHASES = ["analyse", "audience", "content", "journey", "review", "launch"];
const KILOBYTES = { orders: 50, lines: 200, customers: 100, totals: 1 };
const SHORTEST_CACHED = 1024;
const INSTRUCTIONS = "You analyse a retailer's invoices and plan a campaign. Take every figure from a tool.";
const REQUEST = "Look at how the year went, then plan, review and launch a win-back campaign.";

const TOOLS = PHASES.flatMap((phase) =>
  [...Object.keys(KILOBYTES), "returns"].map((subject) => ({
    phase,
    subject,
    name: `${phase}_${subject}`,
    description: `Lists the ${subject} that the ${phase} phase needs, as rows of invoice lines.`,
    parameters: {
      type: /** @type {const} */ ("object"),
      properties: { from: { type: /** @type {const} */ ("string"), description: "The first day, as YYYY-MM-DD" } },
    },
  })),
);
const CALLED = TOOLS.filter((tool) => tool.subject in KILOBYTES);

/** @type {typeof PEERS} */
const PLEAT = {
  "Pleat, defaults": (job) => pleat(job),
  // A result is sure of three quarters of a fixed region: the 1,500 tokens to which Deep Agents is tuned.
  "Pleat, tool_results at 2,000": (job) => pleat(job, { budget: { tool_results: 2000 } }),
};

/** @param {string} retail */
export async function context(retail) {
  const results = await resultsFrom(retail);
  const rows = [];
  for (const [system, run] of Object.entries({ ...PEERS, ...PLEAT })) {
    /** @type {ChatRequest[]} */
    const requests = [];
    const ran = new Set();
    const next = trajectory(system in PLEAT);
    const model = await startModel(
      (request) => (requests.push(request), next(request)),
      (name) => (ran.add(name), results[name]),
    );
    await run({ model, tools: TOOLS, instructions: INSTRUCTIONS, request: REQUEST });
    model.stop();
    if (ran.size !== CALLED.length) {
      throw new Error(`${system} ran ${ran.size} of the ${CALLED.length} calls`);
    }
    rows.push({ system, calls: requests.length, ...tokens(requests) });
  }
  return rows;
}

/**
 * Each called tool's result: the next rows of the file, as JSON of the wanted size.
 * @param {string} retail
 */
async function resultsFrom(retail) {
  const lines = createReadStream(retail)
    .pipe(createGunzip())
    .pipe(parse({ columns: true, cast: true }));
  const source = lines[Symbol.asyncIterator]();
  /** @type {Record<string, string>} */
  const results = {};
  for (const tool of CALLED) {
    const rows = [];
    for (let left = KILOBYTES[/** @type {keyof KILOBYTES} */ (tool.subject)] * 1024; left > 0;) {
      rows.push(JSON.stringify((await source.next()).value));
      left -= rows[rows.length - 1].length + 1;
    }
    results[tool.name] = `[${rows.join(",")}]`;
  }
  lines.destroy();
  return results;
}

/**
 * The model's moves, one call at a time. Pleat also pays for a handoff, with a note, at each phase.
 * @param {boolean} handsOff
 * @returns {(request: ChatRequest) => Reply}
 */
function trajectory(handsOff) {
  const moves = PHASES.flatMap((phase, index) => {
    const text = `Rows of ${PHASES[index - 1]} were read: 2,080 lines of 131 invoices, mostly from the UK; net 48,210.55.`;
    const handoff = {
      name: "phase_handoff",
      input: { next_phase: phase, artifacts: [{ key: `note_${index}`, text }] },
    };
    const calls = CALLED.filter((tool) => tool.phase === phase).map(({ name }) => ({
      name,
      input: { from: "2010-12-01" },
    }));
    return handsOff && index > 0 ? [handoff, ...calls] : calls;
  });
  let made = 0;
  return (request) => {
    if (!request.tools?.length) {
      return { content: "The agent has read the invoice lines of the phases so far, and carries on." };
    }
    const move = moves[made++];
    if (!move) {
      return { content: "The campaign is launched." };
    }
    const call = { name: move.name, arguments: JSON.stringify(move.input) };
    return { tool_calls: [{ id: `call_${made}`, type: "function", function: call }] };
  };
}

/**
 * @param {import("./peers/agents.js").Job} job
 * @param {object} tuning more keys for the agent's file
 */
async function pleat({ model, instructions, request }, tuning = {}) {
  const phases = PHASES.map((phase) => {
    const tools = TOOLS.filter((tool) => tool.phase === phase).map((tool) => tool.name);
    return [phase, { instructions: `Do the ${phase} work.`, tools }];
  });
  const tools = TOOLS.map(({ name, description, parameters }) => {
    const http = { method: "POST", url: `${model.tools}/${name}` };
    return [name, { description, parameters, http }];
  });
  const agent = { id: "bench", instructions, phases: Object.fromEntries(phases), tools: Object.fromEntries(tools) };
  const server = await startPleat({ model: model.url, agent: { ...agent, ...tuning } });
  await (await open(server)).say(request);
  await server.stop();
}

const encoding = getEncoding("cl100k_base");
/** @type {Map<string, Int32Array>} */
const encoded = new Map();

/**
 * A request's tokens in the order that a provider caches them: the tools, then each message.
 * @param {ChatRequest} request
 */
function encode({ tools = [], messages }) {
  const texts = [
    ...tools.map((tool) => JSON.stringify(tool)),
    ...messages.map((each) => `${each.role}\n${textOf(each)}${each.tool_calls ? JSON.stringify(each.tool_calls) : ""}`),
  ];
  const parts = texts.map((text) => {
    const part = encoded.get(text) ?? Int32Array.from(encoding.encode(text, [], []));
    encoded.set(text, part);
    return new Uint8Array(part.buffer);
  });
  return new Int32Array(new Uint8Array(Buffer.concat(parts)).buffer);
}

/** @param {ChatRequest[]} requests */
function tokens(requests) {
  const prompts = requests.map(encode);
  let total = 0;
  let cached = 0;
  prompts.forEach((prompt, index) => {
    const shared = prompts.slice(0, index).map((earlier) => {
      const differs = prompt.findIndex((token, at) => token !== earlier[at]);
      return differs < 0 ? prompt.length : differs;
    });
    total += prompt.length;
    cached += Math.max(0, ...shared.filter((length) => length >= SHORTEST_CACHED));
  });
  const peak = Math.max(...prompts.map((prompt) => prompt.length));
  return { total, peak, cacheAdjusted: Math.round(total - cached * 0.9) };
}
