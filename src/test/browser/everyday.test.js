/** What people expect of any chat: versions, files, drafts, search, and plain words when things go wrong. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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

const box = (page) => page.getByLabel("Message", { exact: true });
const card = (page) => page.getByRole("form", { name: "Approval" });
const threads = (page) => page.getByRole("region", { name: "Threads" });
const sent = (reply) => JSON.stringify(reply.request.messages);
const constraints = (page, method, rest = "", data = undefined) =>
  page.request.fetch(`/v1/threads/${page.url().split("/").at(-1)}/constraints${rest}`, {
    method,
    data,
    headers: { Authorization: `Bearer ${key}` },
  });

async function answer(page, text, usage) {
  const reply = await model.next();
  reply.end(text, usage);
  await sees(page.locator(".prose"), text);
  await finished(page);
  return reply;
}

async function secondTab(t, first) {
  const page = await newTab(t, browser, { server, key });
  await page.goto(first.url());
  return page;
}

test("a turn is retried, regenerated and edited, and each version can be gone back to", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await startChat(page, "Helper", "Name a colour");
  (await model.next()).badGateway();
  await sees(page, 'answered 502: an error page, titled "502 Bad Gateway".');
  await sees(link(threads(page), /Name a colour/), "Failed");
  await audit(page, "failed");

  await button(page, "Retry").dblclick();
  await answer(page, "Teal.");
  await button(page, "Regenerate").click();
  assert.doesNotMatch(sent(await answer(page, "Ochre.")), /Teal/);
  await sees(page, "3 / 3");
  await say(page, "And a fruit");
  await answer(page, "Quince.");

  await button(page, "Edit this message").last().click();
  await page.getByLabel("Edited message").fill("And a tree");
  await page.reload();
  await button(page, "Send the edit").waitFor();
  await audit(page, "edit");
  await button(page, "Send the edit").click();
  const edited = sent(await answer(page, "Alder."));
  assert.match(edited, /Ochre.*And a tree/);
  assert.doesNotMatch(edited, /fruit|Quince/);
  await sees(page, "2 / 2");
  await audit(page, "versions");

  await link(page, "Previous version").last().click();
  await sees(page, "Quince.");
  await sees(page, "1 / 2");
  await link(page, "Previous version").click();
  await sees(page, "2 / 3");
  assert.deepEqual(await answers(page), ["Teal."]);

  await t.test("the versions are one thread to rename, find and delete", async () => {
    await button(page, "Rename the thread").click();
    await page.getByLabel("Title").fill("Paint <b>box</b>");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Paint <b>box</b>" }).waitFor();
    await page.getByLabel("Search threads").fill("nothing-like-it");
    await sees(page, "No thread has those words.");
    await page.getByLabel("Search threads").fill("QUINCE paint");
    await link(threads(page), /Paint/).waitFor();
    assert.equal(await threads(page).getByRole("link").count(), 1);

    await button(page, "Delete the thread").click();
    await sees(page, "its 3 other versions");
    await button(page.getByRole("dialog"), "Delete").click();
    await sees(page, "No thread has those words.");
  });
});

test("files go with a message and with its next version, and a bad one loses nothing", async (t) => {
  const page = await newTab(t, browser, { server, key });
  const attach = (name, mimeType, buffer) => page.locator("#attachments").setInputFiles({ name, mimeType, buffer });
  await page.getByRole("radio", { name: /^Helper/ }).check();
  await attach("huge.png", "image/png", Buffer.alloc(5_000_001));
  await sees(page, "huge.png was not attached");
  await attach("screen.png", "image/png", readFileSync("docs/console.png"));
  await attach("notes.txt", "text/plain", Buffer.from("The code is 4711."));
  await attach("program.bin", "application/octet-stream", Buffer.from([0, 1, 2]));
  await say(page, "What are these?");
  await sees(page.getByRole("alert"), "program.bin cannot be used");
  await audit(page, "attaching");

  await button(page, "Remove program.bin").click();
  await button(page, "Send").click();
  assert.match(sent(await answer(page, "A screen and a code.")), /^(?=.*data:image\/png)(?=.*4711)/);
  await button(page, "Regenerate").click();
  assert.match(sent(await answer(page, "The same again.")), /^(?=.*data:image\/png)(?=.*4711)/);
  await page.waitForFunction(() => document.querySelector(".request img")?.naturalWidth > 0);
  await audit(page, "files");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "notes.txt").click()]);
  assert.equal(readFileSync(await download.path(), "utf8"), "The code is 4711.");
});

test("files can be dropped or pasted, but a spreadsheet's copied cells are no picture", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await page.getByRole("radio", { name: /^Helper/ }).check();
  const give = (type, name, text) =>
    page.getByLabel("Message", { exact: true }).evaluate(
      (box, given) => {
        const data = new DataTransfer();
        data.items.add(new File([`Inside ${given.name}`], given.name, { type: "text/plain" }));
        if (given.text) {
          data.setData("text/plain", given.text);
        }
        const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
        box.dispatchEvent(
          given.type === "drop" ? new DragEvent("drop", options) : new ClipboardEvent("paste", options),
        );
      },
      { type, name, text },
    );
  await give("drop", "dropped.txt");
  await button(page, "Remove dropped.txt").waitFor();
  await give("paste", "cells.txt", "1\t2");
  await give("paste", "pasted.txt");
  await button(page, "Remove pasted.txt").waitFor();
  await say(page, "What are these?");

  const prompt = sent(await answer(page, "Two files."));
  assert.deepEqual(prompt.match(/Inside \w+/g), ["Inside dropped", "Inside pasted"]);
});

test("each call says which rule decided it, and an open card follows the constraints", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await startChat(page, "Helper", "Repeat after me");
  for (const text of ["plain", "secret", "loud"]) {
    (await model.next()).call({ echo: { text } });
  }
  await sees(page, /Denied by the rule at .*helper.yaml:\d+.*Secrets are not repeated/s);
  await sees(card(page), /Approval asked for by the rule at .*helper.yaml/s);
  await page.locator("summary", { hasText: "plain" }).click();
  await sees(page, "Allowed: no rule stood in its way.");

  const other = await secondTab(t, page);
  await button(other, "Memory").click();
  await button(page, "Memory").click();
  await constraints(page, "POST", "", { text: "Keep it down", check: { tool: "echo", when: 'args.text == "loud"' } });
  await sees(card(page), 'echo is refused when args.text == "loud"');
  await audit(page, "rules");
  await button(other, "Lift: Keep it down").click();
  await sees(card(page), "None are pinned in this thread.");
  await sees(page.getByRole("region", { name: "Constraints" }), "None.");

  await constraints(page, "POST", "", { text: "No noise", check: { tool: "echo" } });
  await sees(card(page), "No noise");
  await button(page, "Approve").dblclick({ delay: 50 });
  await answer(page, "I may not.");
  await sees(page.locator(".decision"), "Approved, but then denied");
  await sees(page, "Denied by your constraint c2");
  assert.deepEqual(await page.locator(".notice.bad").allInnerTexts(), []);
});

test("a change that the agent has not read is not overtaken by an approval", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await startChat(page, "Helper", "Pay everyone");
  (await model.next()).call({ pay: { text: "everyone" } });
  await page.getByLabel("Comment").fill("Only half");
  await box(page).fill("Leave out Spain");
  await link(page, "Agents").click();
  await page.goBack();
  await page.reload();
  assert.equal(await page.getByLabel("Comment").inputValue(), "Only half");
  assert.equal(await box(page).inputValue(), "Leave out Spain");

  await button(page, "Approve").click();
  await sees(page.getByRole("dialog"), "reads your comment only afterwards");
  await button(page, "Send the change first").click();
  const rejected = await model.next();
  assert.match(sent(rejected), /rejected this call.*Only half/);
  rejected.call({ pay: { text: "half" } });

  await sees(card(page), "half");
  await button(page, "Send").click();
  const other = await secondTab(t, page);
  await sees(other.locator(".waiting"), "Leave out Spain");
  await sees(link(threads(other), /Pay everyone/), "Needs approval");
  await button(other, "Withdraw").click();
  await page.locator(".waiting").waitFor({ state: "detached" });
  assert.equal(await box(page).inputValue(), "Leave out Spain");

  await say(page, "Leave out France");
  await sees(card(page), "The agent has not read your queued message.");
  await audit(page, "queued");
  await button(page, "Approve").click();
  await audit(page, "unread");
  await button(page, "Send the change first").click();
  const changed = await model.next();
  assert.match(sent(changed), /was not run.*Leave out France/);
  assert.doesNotMatch(sent(changed), /Spain/);
  changed.call({ pay: { text: "not France" } });
  await button(card(page).filter({ hasText: "not France" }), "Approve").click();
  await answer(page, "Paid.");

  await button(page, "Regenerate").last().click();
  await answer(page, "That is paid already.");
  await sees(page.locator(".callout"), /Really called in another branch.*pay \{"text":"not France"\}: done/);
  await audit(page, "elsewhere");
});

test("a model that hangs and a network that dies silently are both reported", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await page.clock.install();
  const network = await faultyNetwork(page);
  await startChat(page, "Helper", "Take your time");
  const hanging = await model.next();
  await page.locator(".chart").waitFor();
  await page.clock.fastForward(6000);
  await sees(page.locator(".working"), /Waiting for the model: attempt 1, \d+ seconds so far/);

  network.dead = true;
  await button(page, "Stop").click();
  await page.clock.fastForward(6000);
  await sees(page, "Stop was not sent");
  await sees(page, "Reconnecting");

  network.dead = false;
  await network.cut();
  await page.clock.fastForward(20_000);
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await button(page, "Stop").click();
  await hanging.closed;
  await sees(page, "Stopped. Send a message");
});

test("text stays as written, a pin that is too long says so, and the saving allows for the cache", async (t) => {
  const page = await newTab(t, browser, { server, key });
  const usage = { prompt_tokens: 1000, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 0 } };
  await startChat(page, "Scribe", "Keep to this. ".repeat(400));
  await answer(page, "It takes 3~5 days, or 7~10, and 2*3*4 is 24.", usage);
  await say(page, "And markup?");
  (await model.next()).end("It is ~~gone~~ *still* there.", usage);
  await sees(page.locator(".prose del"), "gone");
  await sees(page.locator(".prose em"), "still");
  await button(page, "Pin this message").first().click();
  await sees(page, "That was not pinned, because it is too long.");

  // Nothing was cut, and the provider cached nothing: 2 against about 1 + 0.1.
  await sees(page.locator(".saving"), /[78]\d(\.\d)?% dearer/);
  await page.goto("/#/agents/scribe");
  await sees(page.getByRole("group", { name: "Usage by day" }), /[78]\d(\.\d)?% dearer/);
  await sees(page.locator(".figures"), "2,020");

  await link(page.getByRole("main"), "Helper").click();
  await sees(page.getByRole("group", { name: "Rules" }), 'args.text == "secret"');
  await sees(page.getByRole("group", { name: "Phases" }), "scripted");
  await sees(page.getByRole("row", { name: /^pay Pays/ }), "Always");
  await audit(page, "agents");
});
