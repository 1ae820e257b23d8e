// Loads on the SQL database and on sending, each on a 512 MB heap, beside a bystander.
import { throws } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { HELLO, besideBystander } from "./bystander.js";
import { open, upload } from "./client.js";
import { until } from "./loads.js";
import { median, rounded, timed } from "./measure.js";
import { startModel, textOf } from "./model.js";
import { listen, scratch, startPleat, startRedis } from "./processes.js";

/** @import { ChatRequest, Reply } from "./model.js" */
/** @import { Program } from "./processes.js" */
/** @typedef {{ server: Program, redis: Program, mail: Awaited<ReturnType<typeof startMail>>, retail: string }} Stage */

const SENDING_SECONDS = 60;
/** The one load that keeps its threads in SQLite, on a small disk. */
const FULL_DISK = "the disk was full";
const DISK_MB = 64;
/** The calls that make and launch a campaign, in order. */
const LAUNCH = Object.entries({
  create_segment: { name: "Everyone", condition: { field: "reachable", op: "=", value: "email" } },
  create_template: {
    name: "News",
    channel: "email",
    subject: "News",
    body: "<p>Hello {{ customer.first_name }}, the lanterns are back.</p>",
  },
  create_campaign: { name: "News", segment: "seg-1", journey: { steps: [{ type: "message", templates: ["tpl-1"] }] } },
  launch_campaign: { campaign: "cmp-1" },
});

/**
 * Makes the next call of a launch. In the bystander's turns it stores a fact, so that they need SQL too.
 * @param {ChatRequest} request
 * @returns {Reply}
 */
function answer({ messages, tools }) {
  if (!tools?.length) {
    return { content: JSON.stringify({ goal: "", constraints: [], decisions: [], actions: [], open_questions: [] }) };
  }
  const asked = messages.findLastIndex((message) => message.role === "user");
  const remember = /** @type {[string, object]} */ (["remember", { key: "visit", value: `${Date.now()}` }]);
  const calls = textOf(messages[asked]) === "Launch." ? LAUNCH : [remember];
  const next = calls[messages.slice(asked).filter((message) => message.role === "tool").length];
  if (!next) {
    return { content: "Done." };
  }
  const call = { name: next[0], arguments: JSON.stringify(next[1]) };
  return { tool_calls: [{ id: randomUUID(), type: "function", function: call }] };
}

/** @type {Record<string, (stage: Stage) => Promise<() => Promise<string>>>} each prepares, and gives its load */
const LOADS = {
  async "300 opens during an import"({ server, mail, retail }) {
    await (
      await prepareLaunch(server, 300)
    )();
    await until(() => mail.times.length === 300);
    const sent = await outbox(server);
    // An open within ten seconds of sending is taken for a scanner's.
    await sleep(11_000);
    return async () => {
      let importing = true;
      const imported = upload(server, "orders", retail).finally(() => (importing = false));
      await sleep(3000);
      const images = sent.map(({ html }) => String(html.match(/\/r\/open\/[^"]+/)));
      const times = await Promise.all(images.map((path) => timed(async () => (await ask(server, path)).blob())));
      const when = importing ? "during" : "AFTER";
      await imported;
      await until(async () => (await outbox(server)).every((message) => message.openedAt));
      return `300 answered ${when} it, within ${Math.round(Math.max(...times))} ms, and recorded`;
    };
  },

  async "a launch to 100,000 people"({ server, mail }) {
    const approve = await prepareLaunch(server, 100_000);
    return async () => {
      const ms = await timed(approve);
      const start = Date.now();
      await sleep(SENDING_SECONDS * 1000);
      const rates = Array.from(
        { length: SENDING_SECONDS / 5 },
        (_, n) => mail.times.filter((time) => Math.floor((time - start) / 5000) === n).length / 5,
      );
      return `answered in ${rounded(ms / 1000)} s; then ${median(rates)} emails/s, and ${Math.min(...rates)} in the worst 5 s`;
    };
  },

  async "Redis was full"({ server, redis }) {
    const limit = (/** @type {string} */ bytes) =>
      execFileSync("redis-cli", ["-p", `${redis.port}`, "config", "set", "maxmemory", bytes]);
    limit("1");
    return afterBeingFull(server, () => limit("0"));
  },

  async [FULL_DISK]({ server }) {
    const filler = `/proc/${server.pid}/cwd/data/filler`;
    throws(() => writeFileSync(filler, Buffer.alloc(DISK_MB << 20)), { code: "ENOSPC" });
    return afterBeingFull(server, () => rmSync(filler));
  },
};

/**
 * Notes what a full server says, and makes room. It refuses every turn until then, so the bystander comes after.
 * @param {Program} server
 * @param {() => void} makeRoom
 */
async function afterBeingFull(server, makeRoom) {
  const ready = () => fetch(`http://127.0.0.1:${server.port}/q/health/ready`);
  const probe = await ready();
  const cause = (await probe.text()).match(/"cause": *("[^"]*")/)?.[1];
  const turn = (await open(server)).say(HELLO);
  const refusal = await turn.then(
    () => "an answer",
    (error) => `"${error.message}"`,
  );
  makeRoom();
  return async () =>
    `readiness ${probe.status} ${cause}, and ${(await ready()).status} after; a message got ${refusal}`;
}

/**
 * @param {string} retail
 * @param {string} [only] part of the name of the loads to run
 */
export async function shopLoads(retail, only = "") {
  const rows = [];
  for (const [name, prepare] of Object.entries(LOADS).filter(([name]) => name.includes(only))) {
    const [model, mail, redis] = await Promise.all([startModel(answer), startMail(), startRedis()]);
    const phases = { work: { purpose: "Launch.", tools: LAUNCH.map(([tool]) => tool) } };
    const server = await startPleat({
      model: model.url,
      ...(name === FULL_DISK ? { disk: `${DISK_MB}m` } : { redis }),
      agent: { id: "bench", instructions: "You help.", builtins: ["remember"], phases },
      heap: "512m",
      more: {
        PLEAT_SMTP_URL: `smtp://127.0.0.1:${mail.port}`,
        PLEAT_MAIL_FROM: "shop@example.com",
        PLEAT_PUBLIC_URL: "https://shop.example",
      },
    });
    rows.push(await besideBystander(name, server, await prepare({ server, redis, mail, retail })));
    await server.stop();
    await redis.stop();
    mail.stop();
    model.stop();
  }
  return rows;
}

/**
 * Imports people, and takes a campaign to all of them as far as its approval. Gives the way to approve it.
 * @param {Program} server
 * @param {number} people
 */
async function prepareLaunch(server, people) {
  const file = join(scratch(), "customers.csv");
  const rows = Array.from({ length: people }, (_, n) => `P${n},Name${n},p${n}@example.com,yes\n`);
  writeFileSync(file, `Customer ID,First Name,Email,Accepts Email Marketing\n${rows.join("")}`);
  await upload(server, "customers", file);
  const brand = { name: "Lanterns", postalAddress: "1 Mill Lane, Leeds" };
  const headers = { "Content-Type": "application/json" };
  await ask(server, "/v1/brand", { method: "PUT", headers, body: JSON.stringify(brand) });
  const { socket, say } = await open(server);
  /** @type {{ outcome?: { interrupts?: { id: string }[] } }[]} */
  const endings = [];
  const asking = say("Launch.");
  socket.on("message", (data) => `${data}`.includes('"RUN_FINISHED"') && endings.push(JSON.parse(`${data}`)));
  await asking;
  const interruptId = endings[0].outcome?.interrupts?.[0].id;
  if (!interruptId) {
    throw new Error("The launch did not ask for approval");
  }
  return () => {
    const resume = [{ interruptId, status: "resolved", payload: { approved: true } }];
    socket.send(JSON.stringify({ type: "resume", resume }));
    return until(() => endings.length === 2);
  };
}

/**
 * @param {Program} server
 * @param {string} path
 * @param {RequestInit} [request]
 */
async function ask({ port }, path, request) {
  const response = await fetch(`http://127.0.0.1:${port}${path}`, request);
  if (!response.ok) {
    throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  }
  return response;
}

/**
 * @param {Program} server
 * @returns {Promise<{ html: string, openedAt?: string }[]>}
 */
const outbox = async (server) => JSON.parse(await (await ask(server, "/v1/outbox?limit=300")).text()).items;

/** An SMTP server that takes everything, and notes when. */
async function startMail() {
  const times = /** @type {number[]} */ ([]);
  const server = createServer({ noDelay: true }, (socket) => {
    let inBody = false;
    socket.write("220 bench\r\n");
    const lines = createInterface({ input: socket, crlfDelay: Infinity }).on("error", () => socket.destroy());
    lines.on("line", (line) => {
      if (!inBody) {
        inBody = line === "DATA";
        socket.write(inBody ? "354 Go on\r\n" : "250 OK\r\n");
      } else if (line === ".") {
        inBody = false;
        times.push(Date.now());
        socket.write("250 OK\r\n");
      }
    });
  });
  return { port: await listen(server), times, stop: () => server.close() };
}
