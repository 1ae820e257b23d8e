// Puts a load on a server while a bystander chats on it, and reports how both fared.
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "./client.js";
import { rounded, timed } from "./measure.js";

/** @import { Program } from "./processes.js" */

/** What the bystander says. A load's model answers it with plain text. */
export const HELLO = "Hello.";

/**
 * @param {string} name
 * @param {Program} server the bystander's
 * @param {() => Promise<string>} load gives its outcome, in a few words
 */
export async function besideBystander(name, server, load) {
  const bystander = await open(server);
  await bystander.say(HELLO);
  const [turns, probes] = /** @type {number[][]} */ ([[], []]);
  let [going, failed, resent] = [true, 0, 0];
  /** @type {(times: number[], work: () => Promise<unknown>) => Promise<void>} */
  const repeat = async (times, work) => {
    do {
      times.push(await timed(() => work().catch(() => failed++)));
      await sleep(250);
    } while (going);
  };
  const probe = async () => {
    const answer = await fetch(`http://127.0.0.1:${server.port}/q/health/live`, { signal: AbortSignal.timeout(5000) });
    await answer.text();
    if (!answer.ok) {
      throw new Error("The server is not live");
    }
  };
  const chat = () => bystander.say(HELLO, undefined, () => resent++);
  const watching = Promise.all([repeat(turns, chat), repeat(probes, probe)]);
  let outcome = "";
  const ms = await timed(async () => (outcome = await load().catch((error) => `FAILED: ${error.message}`)));
  going = false;
  await watching;
  bystander.socket.close();
  return {
    load: name,
    outcome,
    s: rounded(ms / 1000),
    "bystander's turns": turns.length,
    "slowest ms": Math.round(Math.max(...turns)),
    "slowest probe ms": Math.round(Math.max(...probes)),
    "messages resent": resent,
    "failed turns or probes": failed,
  };
}
