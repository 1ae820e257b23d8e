// Starts the programs under test on loopback, and reads what they use from Linux's /proc.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const MICROS_PER_TICK = 10_000;
const ROOT = mkdtempSync(join(tmpdir(), "pleat-bench-"));
/** @type {import("node:child_process").ChildProcess[]} */
const children = [];

process.on("exit", () => {
  children.forEach((child) => child.kill("SIGKILL"));
  rmSync(ROOT, { recursive: true, force: true, maxRetries: 3 });
});
["SIGINT", "SIGTERM"].forEach((signal) => process.on(signal, () => process.exit(1)));

/** @typedef {{ pid: number, port: number, stop: () => Promise<unknown> }} Program */

/** A folder that is removed at the end. */
export const scratch = () => mkdtempSync(join(ROOT, "run-"));

/** @param {string} path */
export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const JAR = here("../target/quarkus-app/quarkus-run.jar");

/** @param {import("node:net").Server} server */
export async function listen(server) {
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 2048 }), "listening");
  return /** @type {import("node:net").AddressInfo} */ (server.address()).port;
}

export async function freePort() {
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), "close");
  return port;
}

/**
 * Runs a program with only the given settings in its environment.
 * @param {string[]} command
 * @param {Record<string, string>} settings
 * @param {number | "inherit"} log where its standard error goes
 */
export function launch([program, ...rest], settings, folder = scratch(), log = "inherit") {
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", ...settings };
  const child = spawn(program, rest, { cwd: folder, env, stdio: ["ignore", "ignore", log] });
  children.push(child);
  return child;
}

/**
 * Launches a server, and waits until it listens.
 * @param {(port: number) => string[]} command
 * @param {Record<string, string>} settings
 * @param {number | "inherit"} log
 * @returns {Promise<Program>}
 */
export async function start(command, settings = {}, folder = scratch(), log = "inherit") {
  const port = await freePort();
  const child = launch(command(port), settings, folder, log);
  const exited = once(child, "exit");
  for (let listening = false; !listening; await sleep(5)) {
    if (child.exitCode !== null) {
      throw new Error(`${child.spawnfile} did not start`);
    }
    const socket = connect(port, "127.0.0.1");
    listening = await once(socket, "connect").then(Boolean, () => false);
    socket.destroy();
  }
  return { pid: Number(child.pid), port, stop: () => (child.kill("SIGKILL"), exited) };
}

export const startRedis = () =>
  start((port) => ["redis-server", "--bind", "127.0.0.1", "--port", `${port}`, "--save", ""]);

/**
 * @param {object} setup
 * @param {string} [setup.model]
 * @param {Program} [setup.redis]
 * @param {object} [setup.agent]
 * @param {string} [setup.heap]
 * @param {string} [setup.folder]
 * @param {string} [setup.disk] a size, such as 64m, to give the data directory a disk that only this process sees
 * @param {object} [setup.more] further settings
 */
export function startPleat({
  model,
  redis,
  agent = { id: "bench", instructions: "You help." },
  heap = "1g",
  folder = scratch(),
  disk,
  more,
}) {
  mkdirSync(join(folder, "agents"));
  writeFileSync(join(folder, "agents", "bench.yaml"), JSON.stringify(agent));
  const settings = {
    PLEAT_AGENTS_DIR: "agents",
    QUARKUS_LOG_CONSOLE_STDERR: "true",
    QUARKUS_LOG_LEVEL: "WARN",
    ...(model && { PLEAT_MODEL_PROVIDER: "openai", PLEAT_MODEL_URL: model, PLEAT_MODEL_NAME: "bench" }),
    ...(redis && { PLEAT_REDIS_URL: `redis://127.0.0.1:${redis.port}` }),
    ...more,
  };
  const options = [`-Xmx${heap}`, ...(process.env.JAVA_OPTS?.split(" ").filter(Boolean) ?? [])];
  const mount = `mkdir data && mount -t tmpfs -o size=${disk} none data && exec "$@"`;
  const java = disk ? ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh", "java"] : ["java"];
  return start((port) => [...java, ...options, `-Dquarkus.http.port=${port}`, "-jar", JAR], settings, folder);
}

/**
 * The processor time that a program has used, in user and kernel mode together.
 * @param {Program} program
 */
export function cpuMicros({ pid }) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * MICROS_PER_TICK;
}

/**
 * @param {Program} program
 * @param {"VmRSS" | "RssAnon" | "VmHWM" | "Threads"} field
 */
export const status = ({ pid }, field) =>
  Number(readFileSync(`/proc/${pid}/status`, "utf8").match(new RegExp(`${field}:\\s+(\\d+)`))?.[1]);

/**
 * The bytes that clients have read from Redis and written to it.
 * @param {Program} redis
 */
export function redisTraffic({ port }) {
  const stats = execFileSync("redis-cli", ["-p", `${port}`, "info", "stats"], { encoding: "utf8" });
  const total = (/** @type {string} */ way) => Number(stats.match(new RegExp(`total_net_${way}_bytes:(\\d+)`))?.[1]);
  return { read: total("output"), written: total("input") };
}
