// Drives the real @ag-ui/client, and prints what it ended up with. Any warning of its own is a failure.
//   node stock-client.js sse URL THREAD    one turn over server-sent events, approving what is asked
//   node stock-client.js frames FILE       a socket's recorded frames, run by run
//   node stock-client.js tools URL THREAD  one turn over server-sent events, running a front-end tool
import { readFileSync } from "node:fs";
import { AbstractAgent, HttpAgent } from "@ag-ui/client";
import { from } from "rxjs";

const complaints = [];
console.warn = console.error = (...words) => complaints.push(words.join(" "));

async function overSse(url, threadId) {
  const agent = new HttpAgent({ url, threadId });
  agent.addMessage({ id: "question", role: "user", content: "Refund it." });
  const outcomes = [];
  const subscriber = { onRunFinishedEvent: ({ event }) => void outcomes.push(event.outcome) };
  await agent.runAgent({}, subscriber);
  const resume = outcomes[0].interrupts.map(({ id }) => ({
    interruptId: id,
    status: "resolved",
    payload: { approved: true },
  }));
  await agent.runAgent({ resume }, subscriber);
  return { agent, outcomes: outcomes.map(({ type }) => type) };
}

async function withTool(url, threadId) {
  const agent = new HttpAgent({ url, threadId, initialState: { cart: ["tea"] } });
  const input = {
    tools: [{ name: "pick_colour", description: "Asks the user for a colour.", parameters: { type: "object" } }],
    context: [{ description: "The open page", value: "/checkout" }],
  };
  agent.addMessage({ id: "question", role: "user", content: "Paint it." });
  const outcomes = [];
  const subscriber = { onRunFinishedEvent: ({ event }) => void outcomes.push(event.outcome) };
  await agent.runAgent(input, subscriber);
  for (const toolCallId of outcomes[0].pendingToolCallIds) {
    agent.addMessage({ id: `result-${toolCallId}`, role: "tool", toolCallId, content: "Teal" });
  }
  await agent.runAgent(input, subscriber);
  return { agent, outcomes: outcomes.map(({ type }) => type) };
}

async function fromFrames(file) {
  const frames = JSON.parse(readFileSync(file, "utf8")).filter(({ type }) => /^[A-Z]/.test(type));
  const outcomes = [];
  const agent = new (class extends AbstractAgent {
    run() {
      const end = frames.findIndex(({ type }) => type === "RUN_FINISHED" || type === "RUN_ERROR");
      outcomes.push(frames[end].outcome?.type ?? frames[end].code);
      return from(frames.splice(0, end + 1));
    }
  })({ threadId: frames[0].threadId });
  while (frames.length > 0) {
    const resume = agent.pendingInterrupts.map(({ id }) => ({ interruptId: id, status: "cancelled" }));
    await agent.runAgent(resume.length > 0 ? { resume } : {});
  }
  return { agent, outcomes };
}

const [mode, ...rest] = process.argv.slice(2);
const { agent, outcomes } = await { sse: overSse, tools: withTool, frames: fromFrames }[mode](...rest);
console.log(JSON.stringify({ complaints, outcomes, messages: agent.messages, state: agent.state }));
