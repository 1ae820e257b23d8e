// A stand-in for an identity provider. It gives a token to anyone who asks, so it is only for trying things out.
import { generateKeyPairSync, randomUUID, sign, verify } from "node:crypto";

const PEOPLE = new Map([
  ["ana", { name: "Ana", roles: [] }],
  ["ben", { name: "Ben", roles: [] }],
  ["mo", { name: "Mo", roles: ["manager"] }],
  ["dev", { name: "Dev", roles: ["developer", "importer"] }],
]);
const LIFE_SECONDS = 3600;

const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const kid = randomUUID();
const encode = (/** @type {object} */ part) => Buffer.from(JSON.stringify(part)).toString("base64url");

/**
 * What it serves at a path, if anything: OpenID Connect's two documents, and a token at /tokens/NAME.
 * @param {string} path
 * @param {string} issuer this server's address
 */
export function signInRoute(path, issuer) {
  if (path === "/.well-known/openid-configuration") {
    return { issuer, jwks_uri: `${issuer}/keys` };
  }
  if (path === "/keys") {
    return { keys: [{ ...publicKey.export({ format: "jwk" }), kid }] };
  }
  const sub = path.replace("/tokens/", "");
  if (!PEOPLE.has(sub)) {
    return undefined;
  }
  const exp = Math.floor(Date.now() / 1000) + LIFE_SECONDS;
  const claims = { iss: issuer, aud: ["pleat", "shop"], sub, exp, jti: randomUUID(), ...PEOPLE.get(sub) };
  const signed = `${encode({ alg: "RS256", kid })}.${encode(claims)}`;
  return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
}

/**
 * The claims of a bearer token, if it is one of these and has not expired.
 * @param {string} authorization
 */
export function claimsOf(authorization) {
  const [head, body, signature = ""] = authorization.replace("Bearer ", "").split(".");
  if (!verify("sha256", Buffer.from(`${head}.${body}`), publicKey, Buffer.from(signature, "base64url"))) {
    return undefined;
  }
  const claims = JSON.parse(Buffer.from(body, "base64url").toString());
  return claims.exp > Date.now() / 1000 ? claims : undefined;
}
