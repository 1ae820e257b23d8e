// Recordings of real models through Pleat and through Headroom. `pleat eval` measures both.
import { once } from "node:events";
import { openSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { rounded } from "./measure.js";
import { freePort, here, JAR, launch, scratch, start, startPleat } from "./processes.js";

export const RECORDINGS = resolve(process.env.PLEAT_TEST_DATA ?? here("../../shared/data"), "recordings");

/**
 * Pleat's upper limits by set: cost against the full history, to two places, and blind steps.
 * @type {Record<string, { cost: number, blind: number }>}
 */
const TARGETS = JSON.parse(readFileSync(here("recordings-targets.json"), "utf8"));
const MODES = ["cache", "token"];

/** `pleat eval` knows a request for a summary by this model's name. */
export const GATEWAY_SETTINGS = { PLEAT_MODEL_WINDOW: "200000", PLEAT_MODEL_SUMMARY_NAME: "summary" };

/** @param {string} mode */
const logOf = (mode) => here(`target/headroom-${mode}.log`);

/**
 * @typedef {object} Totals One set under one strategy, as report.json has it.
 * @property {string} set
 * @property {string} strategy
 * @property {number} fullCost
 * @property {number} ratio
 * @property {{ blind: number, copying: number, cut?: number, results: number, peak: number, readBack: number }} figures
 */

export async function recordings() {
  const upstream = await freePort();
  const proxies = await Promise.all(MODES.map((mode) => startHeadroom(mode, upstream)));
  const gateway = await startPleat({ model: `http://127.0.0.1:${upstream}/v1`, more: GATEWAY_SETTINGS });
  const out = scratch();
  const command = [
    ...["java", "-jar", JAR, "eval", RECORDINGS, "--strategies", "pleat", "--out", out],
    ...["--upstream-port", `${upstream}`, "--proxy", `pleat-gateway=http://127.0.0.1:${gateway.port}/v1`],
    ...proxies.flatMap(({ port }, index) => ["--proxy", `headroom-${MODES[index]}=http://127.0.0.1:${port}/v1`]),
  ];
  const [code] = await once(launch(command, { PLEAT_MODEL_WINDOW: "200000" }), "exit");
  await Promise.all([gateway, ...proxies].map((proxy) => proxy.stop()));
  /** @type {{ sets: Totals[], problems: string[] }} */
  const report = JSON.parse(readFileSync(join(out, "report.json"), "utf8"));
  if (code !== 0) {
    throw new Error(`Not every recording was replayed:\n${report.problems.join("\n")}`);
  }
  // After an error, Headroom forwards the request unchanged, which would understate what it saves.
  const failing = MODES.map(logOf).find((log) => readFileSync(log, "utf8").includes("Optimization failed"));
  if (failing) {
    throw new Error(`Headroom failed on some requests. See ${failing}`);
  }
  return report.sets.map(row);
}

/**
 * @param {string} mode
 * @param {number} upstream
 */
export function startHeadroom(mode, upstream) {
  const folder = scratch();
  // Even offline, Headroom downloads its vocabularies. LiteLLM, which it depends on, has copies.
  const lib = here("target/headroom/lib");
  const vocabularies = join(lib, readdirSync(lib)[0], "site-packages/litellm/litellm_core_utils/tokenizers");
  return start(
    (port) => [
      ...[here("target/headroom/bin/headroom"), "proxy", "--host", "127.0.0.1", "--port", `${port}`, "--mode", mode],
      ...["--no-telemetry", "--no-subscription-tracking", "--no-rate-limit", "--no-cache"],
      ...["--openai-api-url", `http://127.0.0.1:${upstream}`],
    ],
    { HEADROOM_OFFLINE: "1", HOME: folder, TIKTOKEN_CACHE_DIR: vocabularies },
    folder,
    openSync(logOf(mode), "w"),
  );
}

/** @param {Totals} totals */
function row({ set, strategy, fullCost, ratio, figures }) {
  const target = strategy.startsWith("pleat") ? TARGETS[set] : undefined;
  const reached = target && rounded(ratio, 2) <= target.cost && figures.blind <= target.blind;
  return {
    set,
    strategy,
    cost: rounded(ratio, 3),
    blind: `${figures.blind} of ${figures.copying}`,
    cut: figures.cut === undefined ? "-" : `${figures.cut} of ${figures.results}`,
    peak: figures.peak,
    readingBack: rounded(figures.readBack / fullCost, 3),
    ...(target && { target: `${target.cost.toFixed(2)}x, ${target.blind} blind: ${reached ? "reached" : "missed"}` }),
  };
}
