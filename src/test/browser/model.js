import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { PATIENCE_MILLIS } from "./browser.js";

/** An OpenAI-compatible server whose replies a test writes, piece by piece. It also serves one HTTP tool. */
export class Model {
  #unanswered = [];
  #server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === "/echo") {
      response.writeHead(200, { "Content-Type": "application/json" }).end(body);
    } else {
      this.#unanswered.push(new Reply(JSON.parse(body), response));
      this.#server.emit("asked");
    }
  });

  async listen(port) {
    await once(this.#server.listen(port, "127.0.0.1"), "listening");
    return this.#server.address().port;
  }

  /** The reply to the next call. */
  async next() {
    while (this.#unanswered.length === 0) {
      await once(this.#server, "asked", { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
    }
    return this.#unanswered.shift();
  }

  close() {
    this.#server.close().closeAllConnections();
  }
}

class Reply {
  #response;

  constructor(request, response) {
    this.request = request;
    this.closed = once(response, "close");
    this.#response = response;
  }

  write(content) {
    this.#chunk({ content });
    return this;
  }

  think(reasoning_content) {
    this.#chunk({ reasoning_content });
    return this;
  }

  /** Begins a call, and leaves its arguments unfinished. */
  beginCall(name, start) {
    this.#chunk({ tool_calls: [{ index: 0, id: "call_begun", function: { name, arguments: start } }] });
    return this;
  }

  end(content = "", usage = undefined) {
    this.write(content).#finish("stop", usage);
  }

  /** @param calls each tool's arguments, by its name */
  call(calls) {
    const tool_calls = Object.entries(calls).map(([name, given], index) => ({
      index,
      id: `call_${randomUUID()}`,
      type: "function",
      function: { name, arguments: JSON.stringify(given) },
    }));
    this.#chunk({ tool_calls });
    this.#finish("tool_calls");
  }

  cut() {
    this.#response.destroy();
  }

  refuse(status, message) {
    this.#response
      .writeHead(status, { "Content-Type": "application/json" })
      .end(JSON.stringify({ error: { message } }));
  }

  /** Answers as a proxy does when the provider behind it is down. */
  badGateway() {
    this.#response
      .writeHead(502, { "Content-Type": "text/html", "x-should-retry": "false" })
      .end("<html><head><title>502 Bad Gateway</title></head><body><center>nginx</center></body></html>");
  }

  #finish(reason, usage) {
    this.#chunk({}, reason);
    if (usage) this.#response.write(`data: ${JSON.stringify({ choices: [], usage })}\n\n`);
    this.#response.end("data: [DONE]\n\n");
  }

  #chunk(delta, finish_reason) {
    if (!this.#response.headersSent) this.#response.writeHead(200, { "Content-Type": "text/event-stream" });
    this.#response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  }
}
