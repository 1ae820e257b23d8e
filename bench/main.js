import { existsSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { context } from "./context.js";
import { edge } from "./edge.js";
import { gateway } from "./gateway.js";
import { imports } from "./imports.js";
import { loads } from "./loads.js";
import { preview } from "./preview.js";
import { RECORDINGS, recordings } from "./recordings.js";
import { shopLoads } from "./shop-loads.js";
import { sockets } from "./sockets.js";
import { streaming } from "./streaming.js";
import { turns } from "./turns.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { retail: { type: "string" }, only: { type: "string" } },
});
const retail = values.retail ?? "";

/** @type {Record<string, () => Promise<object[]>>} */
const BENCHMARKS = {
  recordings,
  gateway,
  context: () => context(retail),
  sockets,
  imports: () => imports(retail),
  edge: () => edge(retail),
  preview,
  turns,
  loads: () => loads(values.only),
  "shop-loads": () => shopLoads(retail, values.only),
  streaming: () => streaming(200, values.only),
  "streaming-500": () => streaming(500, values.only),
};

const chosen = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
if (!chosen.every((name) => Object.hasOwn(BENCHMARKS, name))) {
  console.error(`Usage: bench/run [--retail FILE] [--only SYSTEM] [${Object.keys(BENCHMARKS).join("] [")}]`);
  process.exit(2);
}
if (["context", "imports", "shop-loads"].some((name) => chosen.includes(name)) && !existsSync(retail)) {
  console.error("context, imports and shop-loads need --retail FILE: the Online Retail data set, as a .csv.gz file.");
  process.exit(2);
}
if ((chosen.includes("recordings") || chosen.includes("gateway")) && !existsSync(RECORDINGS)) {
  console.error(
    `recordings and gateway need the folder ${RECORDINGS}. Set PLEAT_TEST_DATA to the folder that holds it.`,
  );
  process.exit(2);
}

const memory = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus().length} × ${cpus()[0].model}, ${memory} GiB, Node ${process.version}`);
for (const name of chosen) {
  const before = loadavg()[0];
  const rows = await BENCHMARKS[name]();
  console.log(`\n${name} (load average ${before.toFixed(1)} before, ${loadavg()[0].toFixed(1)} after)`);
  console.table(rows);
}
process.exit(0);
