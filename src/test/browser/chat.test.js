/** The chat, behind a key, with a model that each test speaks for. */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  answers,
  audit,
  button,
  faultyNetwork,
  finished,
  launch,
  link,
  newTab,
  say,
  sees,
  startChat,
} from "./browser.js";
import { Model } from "./model.js";

const { PLEAT_URL: server, PLEAT_KEY: key, OWN_PORT } = process.env;

const model = new Model();
await model.listen(OWN_PORT);
const browser = await launch();
after(() => Promise.all([browser.close(), model.close()]));

const api = (path, method) => fetch(server + path, { method, headers: { Authorization: `Bearer ${key}` } });

test("an answer carries on after a reload, and after the network is lost", async (t) => {
  const page = await newTab(t, browser, { server, key });
  const network = await faultyNetwork(page);
  await startChat(page, "Helper", "Count");
  const reply = (await model.next()).write("One, **two**, ");
  await sees(page.locator("strong"), "two");

  await page.reload();
  await sees(page, "One, two,");
  reply.write("three, ");
  await sees(page, "three,");

  network.up = false;
  await network.cut();
  await sees(page, "Reconnecting");
  reply.write("four, ");
  network.up = true;
  await sees(page, "four,");
  reply.end("five.");

  await finished(page);
  assert.deepEqual(await answers(page), ["One, two, three, four, five."]);
  assert.match(network.urls.at(-1), /after=/);
});

test("a message whose acknowledgement is lost is sent again, and taken once", async (t) => {
  const page = await newTab(t, browser, { server, key });
  const network = await faultyNetwork(page);
  await startChat(page, "Helper", "First");
  (await model.next()).end("Yes.");
  await finished(page);

  network.losing = true;
  await say(page, "Second");
  (await model.next()).end("Again.");
  await network.cut();
  network.losing = false;
  await sees(page, "Again.");
  await say(page, "Third");
  const reply = await model.next();
  reply.end("Last.");

  await sees(page, "Last.");
  const copies = network.sent.filter(({ text }) => text === "Second");
  assert.deepEqual(copies, [copies[0], copies[0]]);
  assert.match(reply.request.messages.at(-1).content, /Third/);
  assert.deepEqual(await page.locator(".request p").allInnerTexts(), ["First", "Second", "Third"]);
});

test("a thread that is deleted while the page is offline is not found, and what was written to it is kept", async (t) => {
  const page = await newTab(t, browser, { server, key });
  const network = await faultyNetwork(page);
  await startChat(page, "Helper", "Soon gone");
  (await model.next()).end("Forgettable.");
  await finished(page);

  network.up = false;
  await network.cut();
  await api(`/v1/threads/${page.url().split("/").at(-1)}`, "DELETE");
  await say(page, "Anyone there?");
  network.up = true;

  await page.getByRole("heading", { name: "Not found" }).waitFor();
  await sees(page.locator("pre"), "Anyone there?");
  assert.equal((await api(`/v1/threads/${page.url().split("/").at(-1)}`)).status, 404);
  await audit(page, "not-found");
  await page.goto("/#/chat/never-made");
  await page.locator("pre").waitFor({ state: "detached" });
  await page.getByRole("heading", { name: "Not found" }).waitFor();
});

test("stop closes the model's stream, keeps its text, and lets a queued message go", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await startChat(page, "Helper", "Ramble");
  const rambling = (await model.next()).write("Well, to begin with");
  await sees(page, "to begin with");
  await say(page, "Be brief");
  await sees(page, "Queued until this turn ends");

  await button(page, "Stop").dblclick({ delay: 150 });

  await rambling.closed;
  await sees(page, "Stopped.");
  (await model.next()).end("No.");
  await sees(page.locator(".prose"), "No.");
  assert.deepEqual(await answers(page), ["Well, to begin with", "No."]);
});

test("reasoning and arguments show as they stream, and a wait for a retry says why", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await startChat(page, "Helper", "Think");
  const doomed = (await model.next()).think("Let me weigh it").beginCall("echo", '{"word":"half');
  await sees(page, "word: half");
  await page.reload();
  await sees(page, "Let me weigh it");
  await sees(page, "word: half");
  doomed.cut();
  (await model.next()).refuse(429, "Please try again in 1.5s.");

  await sees(page.locator(".working"), "Trying again after 2 seconds (attempt 3).");
  await sees(page.locator(".working"), "429: Please try again");
  assert.equal(await page.getByText(/weigh it|word: half/).count(), 0);
  const third = await model.next();
  await sees(page.locator(".working"), /Waiting for the model: attempt 3, \d+ seconds? so far.*429/);
  third.think("Weighed").end("Done.");
  await finished(page);
  await sees(page, "Weighed");
});

test("a failed attempt's text is withdrawn, and a failed turn says why", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await startChat(page, "Helper", "Try");
  const doomed = (await model.next()).write("A false start");
  await sees(page, "A false start");
  doomed.cut();
  (await model.next()).end("The answer.");
  await finished(page);
  assert.deepEqual(await answers(page), ["The answer."]);

  await say(page, "Once more");
  (await model.next()).refuse(401, "That key has expired");
  await sees(page, /This turn ended early\..*That key has expired/s);
});

test("a sub-agent's work is inside its card, and two approvals go together", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await startChat(page, "Helper", "Settle order 7");
  (await model.next()).call({ delegate: { task: "Look up order 7", tools: ["echo"] } });
  (await model.next()).call({ echo: { text: "order 7" } });
  (await model.next()).end("It is unpaid.");
  (await model.next()).call({ pay: { text: "40 euros" }, ship: { text: "one wheel" } });

  await page.getByText("Sub-agent", { exact: true }).click();
  await sees(page.locator(".delegated"), "It is unpaid.");
  await audit(page, "sub-agent");
  const cards = page.getByRole("form", { name: "Approval" });
  await button(cards.filter({ hasText: "40 euros" }), "Approve").click();
  await button(cards.filter({ hasText: "one wheel" }), "Reject").click();
  (await model.next()).end("Paid, and not shipped.");

  await finished(page);
  assert.deepEqual(await page.locator(".decision summary b").allInnerTexts(), ["Approved", "Rejected"]);
});

test("a message is pinned and lifted, a fact is deleted, and so is the thread", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await startChat(page, "Helper", "Never write on Sundays");
  await button(page, "Memory").click();
  (await model.next()).call({ remember: { key: "tone", value: "Likes it dry" } });
  (await model.next()).end("Noted.");
  const [constraints, facts] = ["Constraints", "Facts"].map((name) => page.getByRole("region", { name }));

  await button(page, "Pin this message").click();
  await sees(constraints, "Never write on Sundays");
  await button(constraints, /^Lift/).click();
  await sees(constraints, "None.");

  await sees(facts, "Likes it dry");
  await button(facts, "Delete: tone").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await sees(facts, "None.");
  assert.equal((await api("/v1/facts/tone")).status, 404);

  await button(page, "Delete the thread").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await link(page, /Never write on Sundays/).waitFor({ state: "detached" });
  await sees(page, "What shall we work on?");
});
