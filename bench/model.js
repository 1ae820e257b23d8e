// The loopback server that every system calls: Chat Completions, streamed or not.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { listen } from "./processes.js";

/**
 * @typedef {{ id: string, type: string, function: { name: string, arguments: string } }} ToolCall
 * @typedef {{ role: string, content?: string | { text: string }[] | null, tool_calls?: ToolCall[] }} Message
 * @typedef {{ model: string, messages: Message[], tools?: { function: { name: string } }[], stream?: boolean }} ChatRequest
 * @typedef {{ content?: string, tool_calls?: ToolCall[] }} Reply
 */

/** @param {Message} message */
export const textOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text).join("") : (content ?? "");

/**
 * @param {(request: ChatRequest, emit: (text: string) => void) => Reply | Promise<Reply>} answer
 *   may emit text before it gives the rest of its reply. If it throws, the connection is cut
 * @param {(name: string) => string | Promise<string>} tool answers at /tools/NAME
 */
export async function startModel(answer, tool = () => "") {
  let replies = 0;
  const server = createServer({ keepAliveTimeout: 600_000 }, async (incoming, response) => {
    const request = /** @type {ChatRequest} */ (await json(incoming));
    const name = incoming.url?.match(/^\/tools\/(\w+)/)?.[1];
    const head = { id: `chatcmpl-${++replies}`, created: 1, model: "bench" };
    response.setHeader("Content-Type", request.stream ? "text/event-stream" : "application/json");
    if (name) {
      response.end(await tool(name));
      return;
    }
    /** @type {(delta: object, finish_reason?: string) => string} */
    const event = (delta, finish_reason) =>
      `data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
    if (request.stream) {
      response.write(event({ role: "assistant", content: "" }));
    }
    const reply = await (async () => answer(request, (content) => response.write(event({ content }))))().catch(
      () => undefined,
    );
    if (!reply) {
      response.destroy();
      return;
    }
    const finish_reason = reply.tool_calls ? "tool_calls" : "stop";
    if (request.stream) {
      const delta = { ...reply, tool_calls: reply.tool_calls?.map((call, index) => ({ index, ...call })) };
      response.end(`${event(delta)}${event({}, finish_reason)}data: [DONE]\n\n`);
    } else {
      const choices = [{ index: 0, message: { role: "assistant", content: null, ...reply }, finish_reason }];
      response.end(JSON.stringify({ ...head, object: "chat.completion", choices }));
    }
  });
  const origin = `http://127.0.0.1:${await listen(server)}`;
  return { url: `${origin}/v1`, tools: `${origin}/tools`, stop: () => server.close().closeAllConnections() };
}
