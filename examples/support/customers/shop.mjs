// A shop's REST API, in memory and with made-up data. Each token reaches only its own customer's orders.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { claimsOf, signInRoute } from "./sign-in.mjs";

const { PORT = 9000 } = process.env;
const ADDRESS = `http://127.0.0.1:${PORT}`;

const orders = [
  { id: "A-100", customer: "ana", item: "Wheel set", total: 480, delivery: "delivered; parcel crushed" },
  { id: "A-101", customer: "ana", item: "Chain", total: 24.5, delivery: "in transit; due tomorrow" },
  { id: "A-102", customer: "ben", item: "Frame", total: 900, delivery: "delivered" },
].map((order) => ({ ...order, card_number: "4242424242424242", fraud_score: 0.07, refunded: 0, refunds: [] }));

async function route(request, claims) {
  const [, kind, id, part] = request.url.split("/");
  const own = orders.filter(({ customer }) => customer === claims.sub);
  const order = own.find((each) => each.id === id);
  if (id && !order) {
    // Like many real servers, this one quotes the request in its errors, token and all.
    return [404, { error: `You have no order ${id}.`, headers: request.headers }];
  }
  switch ([request.method, kind, id && "{id}", part].filter(Boolean).join(" ")) {
    case "GET orders":
      return [200, own];
    case "GET orders {id}":
      return [200, order];
    case "POST orders {id} refunds":
      return refund(order, await json(request), request.headers["idempotency-key"], claims);
    default:
      return [404, { error: "There is no such route." }];
  }
}

function refund(order, { amount, reason }, key, claims) {
  if (!order.refunds.some((each) => each.key === key)) {
    if (!(amount > 0 && order.refunded + amount <= order.total)) {
      return [409, { error: `Only ${order.total - order.refunded} is left to refund.` }];
    }
    order.refunds.push({ amount, reason, key, by: claims.sub, token_id: claims.jti });
    order.refunded += amount;
  }
  return [201, order];
}

async function answer(request) {
  const open = signInRoute(request.url, ADDRESS);
  if (open) {
    return [200, open];
  }
  const claims = claimsOf(request.headers.authorization ?? "");
  return claims ? route(request, claims) : [401, { error: "Sign in first." }];
}

createServer(async (request, response) => {
  const [status, body] = await answer(request).catch((error) => [400, { error: error.message }]);
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json" });
  response.end(isText ? body : JSON.stringify(body));
}).listen(PORT, "127.0.0.1", () => console.log(`The shop is at ${ADDRESS}`));
