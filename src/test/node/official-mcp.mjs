// A server on the official SDK. MODE is "modern" (legacy clients are refused), "dual", "legacy", or
// "sessions": legacy, with a session for each client.
// It speaks stdio, or streamable HTTP where PORT is set.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, fromJsonSchema, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const { MODE, PORT } = process.env;
const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
const takes = (properties) => ({ inputSchema: fromJsonSchema({ type: "object", properties }) });
const calls = { hanging: 0, cancelled: 0 };
let grown = false;
let announce = () => {};

function build({ era }) {
  const server = new McpServer({ name: "official", version: "1" }, { instructions: "Quote prices in euros." });
  const addExtra = () => server.registerTool("extra", {}, () => text("extra ran"));
  server.registerTool("status", { annotations: { readOnlyHint: true } }, () => text(JSON.stringify({ era, ...calls })));
  server.registerTool("wipe", { annotations: { destructiveHint: true } }, () => text("wiped"));
  server.registerTool("report", {}, () => ({ ...text("Two rows are missing."), structuredContent: { total: 3 } }));
  server.registerTool("region", takes({ name: { type: "string", "x-mcp-header": "Region" } }), ({ name }) =>
    text(`in ${name}`),
  );
  server.registerTool("hang", {}, ({ mcpReq }) => {
    calls.hanging++;
    mcpReq.signal.addEventListener("abort", () => calls.cancelled++);
    return new Promise(() => {});
  });
  server.registerTool("twice", {}, ({ mcpReq }) =>
    mcpReq.requestState() ? text(`back with ${mcpReq.requestState()}`) : inputRequired({ requestState: "state-1" }),
  );
  server.registerTool("grow", {}, () => {
    grown = true;
    addExtra();
    announce();
    return text("grown");
  });
  server.registerTool("who", {}, ({ http, sessionId: session }) => {
    const [authorization, shop] = ["authorization", "x-shop"].map((name) => http.req.headers.get(name));
    return text(JSON.stringify({ authorization, endsWith: authorization.at(-1), shop, session }));
  });
  server.registerTool("trace", {}, ({ http, mcpReq }) =>
    text([mcpReq._meta?.traceparent, http?.req.headers.get("traceparent")].join(" ").trim()),
  );
  if (grown) addExtra();
  return server;
}

if (PORT && MODE === "legacy") {
  const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await build({ era: "legacy" }).connect(transport);
  createServer((request, response) => transport.handleRequest(request, response)).listen(PORT);
} else if (MODE === "sessions") {
  const sessions = new Map();
  createServer(async (request, response) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
      await build({ era: "legacy" }).connect(transport);
    }
    await transport.handleRequest(request, response);
  }).listen(PORT);
} else if (PORT) {
  const handler = createMcpHandler(build, { legacy: MODE === "modern" ? "reject" : "stateless" });
  announce = () => handler.notify.toolsChanged();
  createServer(toNodeHandler(handler)).listen(PORT);
} else if (MODE === "legacy") {
  await build({ era: "legacy" }).connect(new StdioServerTransport());
} else {
  serveStdio(build, { legacy: MODE === "modern" ? "reject" : "serve" });
}
