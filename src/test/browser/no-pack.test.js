/** The console of a server with the support example, no pack and no model. */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { audit, launch, newTab, say, sees } from "./browser.js";

const { PLEAT_URL: server } = process.env;

const browser = await launch();
after(() => browser.close());

test("it has no marketing page, loads no marketing file and logs no error", async (t) => {
  const page = await newTab(t, browser, { server });
  const faults = [];
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  page.on("request", (request) => /marketing|shop/.test(request.url()) && faults.push(request.url()));

  await page.goto("/#/outbox");
  await sees(page, "This server has no model");
  assert.deepEqual(await page.locator(".sections a").allInnerTexts(), ["New chat", "Agents"]);
  assert.deepEqual(await page.locator(".choice b").allInnerTexts(), ["Support"]);
  await audit(page, "no-pack");

  await say(page, "Hello");
  await sees(page, "No model is set. Set PLEAT_MODEL_PROVIDER");
  assert.deepEqual(faults, []);
});
