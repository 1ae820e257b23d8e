// An MCP server with the habits that the reference server lacks: pages, odd names, noise, crashes.
// It speaks stdio, or streamable HTTP with JSON answers where PORT is set.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
const calls = { hanging: [], cancelled: [], unanswered: 0 };
let authorization;

const tools = {
  status: () => text(JSON.stringify({ pid: process.pid, ...calls })),
  hang: (id) => void calls.hanging.push(id),
  crash: () => process.exit(1),
  fail: () => ({ ...text(`Bad token ${authorization ?? process.env.TOKEN}`), isError: true }),
  refuse: () => {
    throw new Error(`Not with ${authorization ?? process.env.TOKEN}`);
  },
  fork: () => text(spawn(process.execPath, ["-e", "setTimeout(() => {}, 300000)"], { stdio: "ignore" }).pid),
  flood: () => text("x".repeat(17 << 20)),
  remote_schema: () => text("never offered"),
};
for (const name of ["recall", "files.read", "files/read", "2fa", `${"long".repeat(16)}A`, `${"long".repeat(16)}B`]) {
  tools[name] = () => text(`${process.env.LABEL} ran ${name}`);
}

const listed = Object.keys(tools).map((name) => ({
  name,
  description: `Signed in with ${process.env.TOKEN}`,
  inputSchema: name === "remote_schema" ? { $ref: "http://127.0.0.1:1/schema" } : { type: "object" },
}));

const methods = {
  initialize: () => ({
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "awkward", version: "1" },
  }),
  "tools/list": ({ cursor }) => {
    const from = Number(cursor ?? 0);
    const next = process.env.ENDLESS ? 4 : from + 4;
    return { tools: listed.slice(from, from + 4), nextCursor: next < listed.length ? String(next) : undefined };
  },
  "tools/call": ({ name }, id) => tools[name](id),
  "notifications/initialized": () => {},
  "notifications/cancelled": ({ requestId }) => void calls.cancelled.push(requestId),
};

function answer({ id, method, params }) {
  try {
    const result = methods[method](params ?? {}, id);
    return result && JSON.stringify({ jsonrpc: "2.0", id, result });
  } catch (error) {
    return JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32603, message: error.message } });
  }
}

if (process.env.PORT) {
  const sessions = new Set();
  const held = new Map();
  const events = { "content-type": "text/event-stream" };
  createServer(async (request, response) => {
    const resumed = held.get(request.headers["last-event-id"]);
    if (resumed) return response.writeHead(200, events).end(`event: message\r\ndata:${resumed}\r\n\r\n`);
    if (request.method !== "POST") return response.writeHead(405).end();
    authorization = request.headers.authorization;
    const message = await json(request);
    let session = request.headers["mcp-session-id"];
    if (message.method === "initialize") sessions.add((session = randomUUID()));
    if (!sessions.has(session)) return response.writeHead(404).end();
    const reply = answer(message);
    if (process.env.RESUME && message.method === "tools/call") {
      held.set(message.id, reply);
      return response.writeHead(200, events).end(`id: ${message.id}\nretry: 100\ndata:\n\n`);
    }
    if (reply) response.writeHead(200, { "content-type": "application/json", "mcp-session-id": session }).end(reply);
    else if (message.id === undefined) response.writeHead(202).end();
    else {
      calls.unanswered++;
      response.on("close", () => calls.unanswered--);
      response.writeHead(200, events).write(": working\n\n");
    }
  }).listen(process.env.PORT);
} else {
  console.log(`Starting with ${process.env.TOKEN}`);
  console.error(`Warning about ${process.env.TOKEN}`);
  for await (const line of createInterface({ input: process.stdin })) {
    const reply = answer(JSON.parse(line));
    if (reply) console.log(reply);
  }
}
