/** The console of the support example that faces customers: as a customer, a manager and a developer. */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { audit, button, launch, link, newTab, say, sees } from "./browser.js";
import { Model } from "./model.js";

const { PLEAT_URL: server, SHOP_URL: shop, OWN_PORT } = process.env;

const browser = await launch();
const model = new Model();
await model.listen(OWN_PORT);
after(() => Promise.all([browser.close(), model.close()]));

/** The test fails if the console asks for anything that this user is refused. */
async function signIn(t, name) {
  const token = await (await fetch(`${shop}/tokens/${name}`)).text();
  const page = await newTab(t, browser, { server });
  await page.goto("/");
  await page.getByLabel("Access token").fill(token);
  const refused = [];
  page.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  t.after(() => assert.deepEqual(refused, []));
  await page.keyboard.press("Enter");
  await sees(page, "What shall we work on?");
  return { page, token };
}

const menu = (page) => page.locator(".sections a").allInnerTexts();
const lastSeen = (reply) => reply.request.messages.at(-1).content;

test("a developer shares a policy, and a customer's agent finds it", async (t) => {
  const { page } = await signIn(t, "dev");
  await link(page, "Documents").click();
  await page.getByLabel("Whose documents").selectOption("Shared in Shop");
  await sees(page, "Every user of Shop");
  await page.locator("input[type=file]").setInputFiles("examples/support/customers/returns.md");
  await button(page, "Returns").click();
  await sees(page.locator("dialog"), "within 30 days");
  await page.keyboard.press("Escape");
  await audit(page, "documents");

  const { page: ben } = await signIn(t, "ben");
  await say(ben, "Can I return a fitted part?");
  (await model.next()).call({ search_documents: { query: "fitted" } });
  const found = await model.next();
  found.call({ fetch_document: { id: /shared\/[\w-]+/.exec(lastSeen(found))[0] } });
  const read = await model.next();
  assert.match(lastSeen(read), /A part that has been fitted cannot/);
  read.end("Not once it is fitted.");
  await sees(ben, "Not once it is fitted.");

  await button(page, "Delete: Returns").click();
  await button(page.locator("dialog"), "Delete").click();
  await sees(page, "No documents yet");
});

test("a large refund waits in the manager's queue, is edited, and is paid once with the customer's token", async (t) => {
  const { page: ana, token } = await signIn(t, "ana");
  const { page: mo } = await signIn(t, "mo");
  const order = async () =>
    (await fetch(`${shop}/orders/A-100`, { headers: { Authorization: `Bearer ${token}` } })).json();
  assert.deepEqual(await menu(ana), ["New chat"]);
  assert.deepEqual(await ana.locator(".choice b").allInnerTexts(), ["Shop"]);
  await link(mo, "Approvals").click();
  await sees(mo, "Nothing is waiting");

  await say(ana, "My wheels arrived bent, and I am furious.");
  (await model.next()).call({ get_order: { order: "A-100" } });
  (await model.next()).call({ refund: { order: "A-100", amount: 480, reason: "Bent in transit" } });
  await sees(ana, "Waiting for approval: manager");
  for (const name of ["Approve", "Inspector", "Export the thread"]) {
    assert.equal(await button(ana, name).count(), 0, name);
  }
  assert.doesNotMatch(await ana.locator("main").innerText(), /get_order|crushed/);
  await audit(ana, "customer");

  const card = (page) => page.getByRole("form", { name: "Approval" });
  await button(ana, "Pin this message").click();
  await sees(card(ana), "I am furious");
  await sees(card(mo), "I am furious");
  await ana.reload();
  await sees(card(ana), "I am furious");
  await button(ana, "Pinned").click();
  await button(ana, /^Lift: My wheels/).click();
  await sees(ana, "Nothing is pinned.");
  await sees(card(ana), "None are pinned");
  await sees(card(mo), "None are pinned");
  await ana.keyboard.press("Escape");

  await mo.getByText("Edit before approving").click();
  await mo.getByLabel("Amount").fill("240");
  await mo.getByLabel("Comment").fill("Only one wheel was bent.");
  await audit(mo, "approvals");
  assert.doesNotMatch(await mo.locator("body").innerText(), /furious/);
  assert.deepEqual((await order()).refunds, []);
  await button(mo, "Approve").dblclick();
  await sees(mo, "Nothing is waiting");

  const told = await model.next();
  assert.match(lastSeen(told), /"amount":240.*Only one wheel was bent/);
  told.end("A manager has refunded 240.");
  await sees(ana, "A manager has refunded 240.");
  const { jti } = JSON.parse(Buffer.from(token.split(".")[1], "base64url"));
  assert.deepEqual(
    (await order()).refunds.map(({ amount, by, token_id }) => [amount, by, token_id]),
    [[240, "ana", jti]],
  );
});
