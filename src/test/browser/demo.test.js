/** The console on the demo: the sample shop and the playbook model. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { audit, button, launch, link, NARROW, newTab, say, sees, startChat, tabTo } from "./browser.js";

const { PLEAT_URL: server, OWN_PORT } = process.env;
const WIN_BACK =
  "Build a win-back campaign for lapsed VIPs (net spend of at least 500 and no purchase for over 120 days), and launch it.";

const browser = await launch();
after(() => browser.close());

const json = async (path) => (await fetch(server + path)).json();
const call = (method, path, body) =>
  fetch(server + path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
const threadOf = (page) => page.url().split("/").at(-1);
const approval = (page) => page.getByRole("form", { name: "Approval" });
const messagesSoFar = async () => (await json("/v1/outbox?status=all&limit=1")).total;

async function reviewIn(page) {
  await approval(page).waitFor();
  return (await json(`/v1/threads/${threadOf(page)}`)).interrupts[0].metadata.pleat.details;
}

test("the sample request runs to a launched campaign, by keyboard alone", async (t) => {
  const page = await newTab(t, browser, { server });
  await page.goto("/");
  await sees(page, "A scripted stand-in, not a language model.");
  await sees(page, "All its data is synthetic.");
  await audit(page, "welcome");
  const before = await messagesSoFar();

  await tabTo(page, button(page, /Run the sample request/));
  await page.keyboard.press("Enter");
  const review = await reviewIn(page);
  const card = await approval(page).innerText();
  assert.match(card, new RegExp(`Audience\\s+${review.audience.matched}\\s[^]*Recipients\\s+${review.recipients}\\s`));
  for (const shown of [review.audience.definition, review.schedule, review.messages[0].subject, "No consent"]) {
    assert.ok(card.includes(shown), shown);
  }
  await sees(approval(page).frameLocator("iframe"), review.messages[0].text.split("\n")[0]);
  assert.equal(await page.locator(".rail .done").count(), 4);
  assert.equal(await messagesSoFar(), before);
  await audit(page, "approval");

  await tabTo(page, button(page, "Approve"));
  await page.keyboard.press("Enter");
  await sees(page.locator(".prose"), `with ${review.recipients} new recipients`);
  await sees(page.locator(".decision"), "Approved");
  assert.equal(await messagesSoFar(), before + review.recipients);

  await t.test("the inspector has every call, its exact prompt, and what each fold put away", async () => {
    const thread = `/v1/threads/${threadOf(page)}`;
    const [calls, journal] = [await json(`${thread}/calls`), await json(`${thread}/journal`)];
    assert.equal(await button(page, /^Call \d+/).count(), calls.total);
    assert.equal(await page.locator(".chart .cut.fold").count(), journal.total);
    const { tokensBefore, tokensAfter, left, artifacts } = journal.items[0];
    await sees(page, `${tokensBefore.toLocaleString("en")} → ${tokensAfter.toLocaleString("en")} tokens; kept`);
    await audit(page, "inspector", { inspector: true });

    await tabTo(page, button(page, /^Call \d+/).last());
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Enter");
    const prompt = await json(`${thread}/calls/${calls.total - 1}/prompt`);
    assert.equal(await page.locator("dialog pre").first().textContent(), prompt.system);
    await audit(page, "prompt");
    await page.keyboard.press("Escape");

    await button(page, "Memory").click();
    await sees(page.getByRole("region", { name: "Root" }), artifacts[0].text);
    await link(page.getByRole("region", { name: "Manifest" }), review.campaign.name)
      .first()
      .waitFor();
    await audit(page, "memory", { inspector: true });

    await button(page, "Journal").click();
    await audit(page, "journal", { inspector: true });
    await button(page, `${left[0].handle} ${left[0].tool}`).click();
    const whole = await (await fetch(`${server}${thread}/results/${left[0].handle}`)).text();
    assert.equal(await page.locator("dialog pre").textContent(), whole);
    await page.keyboard.press("Escape");
  });

  await t.test("its segment, template and messages are on the marketer's pages", async () => {
    await link(page, "Segments").click();
    await sees(page, review.audience.definition);
    await audit(page, "segments");
    await page.locator(`main a[href$="/${review.audience.segment.id}"]`).click();
    await sees(page, `of ${review.audience.matched}`);
    await audit(page, "segment");

    await link(page, "Templates").click();
    await page.locator(`main a[href$="/${review.messages[0].template}"]`).waitFor();
    await audit(page, "templates");
    await page.locator(`main a[href$="/${review.messages[0].template}"]`).click();
    // The sample shop is made for today's date, and some of its customers have no name or address.
    const members = await json(`/v1/segments/${review.audience.segment.id}/customers?offset=7`);
    const member = members.items.find(({ firstName, email }) => firstName && email);
    await page.getByLabel("As a customer").fill(member.email);
    await page.waitForFunction(() => document.querySelectorAll("main [aria-pressed]").length === 1);
    await page.locator("main [aria-pressed]").click();
    await sees(page.frameLocator("iframe"), member.firstName);
    await audit(page, "template");

    await link(page, "Campaigns").click();
    await page.locator(`main a[href$="/${review.campaign.id}"]`).waitFor();
    await audit(page, "campaigns");
    await page.locator(`main a[href$="/${review.campaign.id}"]`).click();
    await sees(page, `${review.recipients} (100%)`);
    await link(page, "Its messages").click();
    await sees(page, `1–20 of ${review.recipients}`);
    await button(page, "Next").click();
    await sees(page, "21–40");
    await audit(page, "outbox");
    const { to } = (await json("/v1/outbox?limit=1")).items[0];
    await page.getByLabel("Recipient").fill(to);
    await page.waitForFunction(() => document.querySelectorAll("tbody tr").length === 1);
    await sees(page.locator("tbody"), to);
    await page.locator("td button").first().click();
    await sees(page.frameLocator("iframe"), "Unsubscribe");
    await audit(page, "sent");
  });
});

test("a rejection's comment is acted on, and neither it nor an outdated approval sends anything", async (t) => {
  const page = await newTab(t, browser, { server });
  const before = await messagesSoFar();
  await page.goto("/");
  await button(page, "Pin as a rule").click();
  await say(page, WIN_BACK);
  await sees(approval(page), WIN_BACK);

  const first = (await reviewIn(page)).messages[0];
  await page.locator(".fold summary").first().click();
  await sees(page, "Put away");
  assert.equal(await page.getByText("Retired:").count(), 0);

  await page.getByLabel("Comment").fill("Make the subject shorter.");
  await button(page, "Reject").click();
  await sees(page.locator(".prose"), "The change needs a new approval.");
  const revised = (await reviewIn(page)).messages[0];
  assert.ok(revised.subject.length < first.subject.length, revised.subject);

  await call("PATCH", `/v1/templates/${first.template}`, { subject: "Changed behind its back" });
  await button(page, "Approve").click();
  await sees(page.locator(".decision"), "Approved, but it failed");
  await sees(page.locator(".prose"), /Nothing was sent: .* changed after you were asked/);
  await audit(page, "revised");
  await say(page, "Launch it");
  await sees(approval(page), "Changed behind its back");

  await page.reload();
  await page.getByLabel("Comment").fill("Too <b>pushy</b>");
  await button(page, "Reject").click();

  await sees(page.locator(".prose"), "Too <b>pushy</b>");
  await sees(page.locator(".decision"), "Rejected");
  assert.equal(await messagesSoFar(), before);
});

test("Compass explains an opportunity, and Build this hands its audience to Launchpad", async (t) => {
  const page = await newTab(t, browser, { server });
  const [best] = (await json("/v1/opportunities")).items;
  await startChat(page, "Compass", "What are our best opportunities?");
  await link(page.locator(".prose"), best.id).first().click();
  await sees(page, best.evidence[0]);
  await link(page.getByRole("main"), "Opportunities").click();
  await button(page, "Scan again").waitFor();
  await audit(page, "opportunities");

  await button(page.getByRole("article", { name: best.title }), "Build this").click();

  const { audience } = await reviewIn(page);
  assert.deepEqual([audience.segment.id, audience.matched], [best.segment, best.customers]);
});

test("a journey is drawn with its branches, measured against its holdout, and paused", async (t) => {
  const page = await newTab(t, browser, { server });
  const [best] = (await json("/v1/opportunities")).items;
  const request = `Take the opportunity ${best.id}: email, wait three days, then SMS or push to those who didn't buy, with a 10% holdout.`;
  await startChat(page, "Launchpad", request);
  const { campaign, exclusions, recipients } = await reviewIn(page);
  await button(page, "Approve").click();
  await link(page.locator(".prose", { hasText: "Launched" }), campaign.id)
    .first()
    .click();

  await sees(page, `Held out (${exclusions.holdout})`);
  assert.match(
    await page.getByRole("group", { name: "Journey" }).innerText(),
    /10% are held out[^]*3 days[^]*It did not[^]*or else/,
  );
  await sees(page.locator(".node.start"), `${best.customers.toLocaleString("en")} in the audience at approval`);
  await sees(page.locator(".node.clock"), `${recipients.toLocaleString("en")} here now`);
  await button(page, "Pause").dblclick({ delay: 150 });
  await sees(page.locator(".page-head"), "Paused");
  await audit(page, "campaign");
  assert.equal((await json(`/v1/campaigns/${campaign.id}`)).state, "paused");

  await t.test("building it again offers that campaign, and then warns of the overlap", async () => {
    await link(page, "Opportunities").click();
    await button(page.getByRole("article", { name: best.title }), "Build this").click();
    await link(page.getByRole("dialog"), campaign.name).waitFor();
    await audit(page, "built-before");
    await button(page, "Build another").click();
    await sees(approval(page), `(${campaign.id}): ${recipients.toLocaleString("en")} of its recipients`);
  });
});

test("a template keeps its text through a conflict, and asks before the text is lost", async (t) => {
  const page = await newTab(t, browser, { server });
  await page.goto("/#/templates/tpl-1");
  await page.getByLabel("Body").fill("<p>Mine</p>");
  await call("PATCH", "/v1/templates/tpl-1", { name: "Theirs" });
  await button(page, "Save").click();
  await sees(page.getByRole("alert"), "somebody else has changed this template");

  page.once("dialog", (question) => question.dismiss());
  await link(page, "Brand").click();
  assert.equal(await page.getByLabel("Body").inputValue(), "<p>Mine</p>");
  await audit(page, "conflict");
  page.once("dialog", (question) => question.accept());
  await link(page, "Brand").click();
  await page.getByLabel("Reply-To address").waitFor();
});

test("a suppression is found and lifted", async (t) => {
  const page = await newTab(t, browser, { server });
  await call("POST", "/v1/suppressions", { channel: "email", address: "a+b/c@lift.example" });
  await page.goto("/#/suppressions");
  await sees(page, "a+b/c@lift.example");
  await audit(page, "suppressions");
  await page.getByLabel("Address").fill("lift.example");
  await button(page.getByRole("row", { name: "lift.example" }), "Lift").click();
  await button(page, "Lift it").click();
  await sees(page, "None matches this search.");
});

test("on a phone, the menu leads to the brand, whose settings are saved once all are right", async (t) => {
  const page = await newTab(t, browser, { server });
  await page.setViewportSize(NARROW);
  await page.goto("/");
  await button(page, "Menu").click();
  await link(page, "Brand").click();
  await page.getByLabel("Discount codes").fill("BACK10\nBACK20");
  await page.getByLabel("Unsubscribe address").fill("nowhere");
  await button(page, "Save").click();
  await sees(page.getByRole("alert"), "must be a whole address");
  await audit(page, "brand");

  await page.getByLabel("Unsubscribe address").fill("");
  await button(page, "Save").click();
  await sees(page, "Saved.");
  assert.deepEqual((await json("/v1/brand")).discountCodes, ["BACK10", "BACK20"]);
});

test("the embedding example runs an approved turn from another origin", async (t) => {
  const example = readFileSync("examples/embed/index.html", "utf8");
  assert.ok(example.trimEnd().split("\n").length < 50);
  const site = createServer((_, response) =>
    response.writeHead(200, { "Content-Type": "text/html" }).end(example.replace("http://127.0.0.1:8080", server)),
  );
  await once(site.listen(OWN_PORT, "127.0.0.1"), "listening");
  t.after(() => site.close());
  const origin = `http://127.0.0.1:${OWN_PORT}`;
  const page = await newTab(t, browser, { server, alsoFrom: origin });

  await page.goto(origin);
  await say(page, WIN_BACK);
  await button(page, "Approve").click();

  await sees(page, "Launched");
  assert.equal(await button(page, "Approve").count(), 0);
});
