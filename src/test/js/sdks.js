// Asks two questions through each SDK, with one tool, and prints the answers and the threads that gave them.
//   node sdks.js ORIGIN MODEL
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { tool as langChainTool } from "@langchain/core/tools";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import * as agents from "@openai/agents";
import * as vercel from "ai";
import OpenAI from "openai";
import { z } from "zod";

const [origin, model] = process.argv.slice(2);
const baseURL = `${origin}/v1`;
const apiKey = "any";
const QUESTIONS = ["Oslo", "Lima"].map((city) => `What is the weather in ${city}?`);
const instructions = "You are a forecaster.";
const [name, description] = ["get_weather", "Reads the weather."];
const schema = z.object({ city: z.string() });
const parameters = z.toJSONSchema(schema);
const weather = ({ city }) => `sunny in ${city}`;

let threads = new Set();
const plainFetch = globalThis.fetch;
globalThis.fetch = async (...request) => {
  if (!new Request(request[0]).url.startsWith(`${origin}/`)) {
    console.error(`An SDK asked for ${request[0]}`);
    process.exit(1);
  }
  const response = await plainFetch(...request);
  threads.add(response.headers.get("Pleat-Thread"));
  return response;
};

const openai = new OpenAI({ baseURL, apiKey, maxRetries: 0 });
const anthropic = new Anthropic({ baseURL: origin, apiKey, maxRetries: 0 });
agents.setDefaultOpenAIClient(openai);
agents.setTracingDisabled(true);

// Each of these starts a conversation, and gives the function that asks its next question.
function chat(stream) {
  const messages = [{ role: "system", content: instructions }];
  const tools = [
    { type: "function", function: { name, description, parameters, function: weather, parse: JSON.parse } },
  ];
  return async (content) => {
    const runner = openai.chat.completions.runTools({
      model,
      stream,
      tools,
      messages: [...messages, { role: "user", content }],
    });
    const answer = await runner.finalContent();
    messages.splice(0, Infinity, ...runner.messages);
    return answer;
  };
}

function responses(stream) {
  const tools = [{ type: "function", name, description, parameters }];
  let previous_response_id;
  return async function ask(input) {
    const request = { model, instructions, tools, input, previous_response_id };
    const response = await (stream
      ? openai.responses.stream(request).finalResponse()
      : openai.responses.create(request));
    previous_response_id = response.id;
    const results = response.output
      .filter(({ type }) => type === "function_call")
      .map((call) => ({
        type: "function_call_output",
        call_id: call.call_id,
        output: weather(JSON.parse(call.arguments)),
      }));
    return results.length > 0 ? ask(results) : response.output_text;
  };
}

function messages(stream) {
  const request = {
    model,
    max_tokens: 500,
    system: instructions,
    tools: [{ name, description, input_schema: parameters }],
    messages: [],
  };
  return async function ask(content) {
    request.messages.push({ role: "user", content });
    const reply = await (stream
      ? anthropic.messages.stream(request).finalMessage()
      : anthropic.messages.create(request));
    request.messages.push({ role: "assistant", content: reply.content });
    const results = reply.content
      .filter(({ type }) => type === "tool_use")
      .map((call) => ({ type: "tool_result", tool_use_id: call.id, content: weather(call.input) }));
    return reply.stop_reason === "tool_use" ? ask(results) : reply.content[0].text;
  };
}

function langGraph(stream) {
  const llm = new ChatOpenAI({ model, apiKey, maxRetries: 0, configuration: { baseURL } });
  const graph = createReactAgent({
    llm,
    prompt: instructions,
    tools: [langChainTool(weather, { name, description, schema })],
  });
  let messages = [];
  return async (content) => {
    const streamMode = stream ? ["values", "messages"] : ["values"];
    for await (const [mode, state] of await graph.stream(
      { messages: [...messages, { role: "user", content }] },
      { streamMode },
    )) {
      messages = mode === "values" ? state.messages : messages;
    }
    return messages.at(-1).text;
  };
}

function agentsSdk(stream) {
  const tools = [agents.tool({ name, description, parameters: schema, execute: weather })];
  const agent = new agents.Agent({ name: "Forecaster", model, instructions, tools });
  let history = [];
  return async (content) => {
    const result = await agents.run(agent, [...history, { role: "user", content }], { stream });
    await result.completed;
    history = result.history;
    return result.finalOutput;
  };
}

const vercelSdk = (provider) => (stream) => {
  const tools = { [name]: vercel.tool({ description, inputSchema: schema, execute: weather }) };
  const messages = [];
  return async (content) => {
    messages.push({ role: "user", content });
    const request = {
      model: provider(model),
      system: instructions,
      tools,
      messages,
      stopWhen: vercel.stepCountIs(3),
      maxRetries: 0,
    };
    const result = await (stream ? vercel.streamText(request) : vercel.generateText(request));
    messages.push(...(await result.response).messages);
    return result.text;
  };
};

globalThis.AI_SDK_LOG_WARNINGS = false;
const SDKS = {
  chat,
  responses,
  messages,
  langGraph,
  agentsSdk,
  vercelResponses: vercelSdk(createOpenAI({ baseURL, apiKey })),
  vercelChat: vercelSdk(createOpenAI({ baseURL, apiKey }).chat),
  vercelMessages: vercelSdk(createAnthropic({ baseURL, apiKey })),
};

const runs = {};
setTimeout(() => {
  throw new Error(`An SDK hung after ${Object.keys(runs)}`);
}, 60_000).unref();
for (const [sdk, begin] of Object.entries(SDKS)) {
  for (const stream of [false, true]) {
    threads = new Set();
    const ask = begin(stream);
    const answers = [await ask(QUESTIONS[0]), await ask(QUESTIONS[1])];
    runs[stream ? `${sdk}, streaming` : sdk] = { answers, threads: [...threads] };
  }
}

const failure = (request) => request.then(JSON.stringify, (error) => `${error.constructor.name}: ${error.message}`);
const hello = [{ role: "user", content: "Hello" }];
const errors = [
  await failure(openai.chat.completions.create({ model, messages: hello, n: 2 })),
  await failure(anthropic.messages.create({ model, max_tokens: 5, messages: hello, top_k: 3 })),
];
const models = await Promise.all(
  [openai, anthropic].map(async (sdk) => (await sdk.models.list()).data.map(({ id }) => id)),
);
console.log(JSON.stringify({ runs, errors, models }));
