/** First use of an empty server behind a key, and other people's markup. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { audit, button, launch, link, newTab, sees, startChat } from "./browser.js";
import { Model } from "./model.js";

const { PLEAT_URL: server, PLEAT_KEY: key, OWN_PORT } = process.env;

const model = new Model();
await model.listen(OWN_PORT);
const browser = await launch();
after(() => Promise.all([browser.close(), model.close()]));

async function drop(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.content], file.name));
      return transfer;
    },
    { name, content },
  );
  await page.getByText("Drop a file here").dispatchEvent("drop", { dataTransfer });
}

test("a new server asks for its key, then leads to an import with a mapping and its problems", async (t) => {
  const page = await newTab(t, browser, { server });
  await page.goto("/");
  await page.getByLabel("API key").fill("not-the-key");
  await page.keyboard.press("Enter");
  await sees(page.getByRole("alert"), "That is not this server's key.");
  await audit(page, "sign-in");
  await page.getByLabel("API key").fill(key);
  await page.keyboard.press("Enter");
  await link(page, "Import data").waitFor();
  await audit(page, "empty");
  await link(page, "Import data").click();

  await drop(
    page,
    "sales.csv",
    "Order,Email,Rung up,Total\n1,ada@example.com,2025-03-01,40\n2,bo@example.com,2025-03-02,lots\n3,bo@example.com,2025-03-04,25\n",
  );
  await sees(page, "Choose a column for each of these");
  assert.ok(await button(page, "Import orders").isDisabled());
  await page.getByRole("combobox", { name: "Rung up" }).selectOption("date");
  await sees(page, "1 row cannot be read");
  await sees(page.getByRole("region", { name: "What this import will do" }), "+65.00");
  await audit(page, "import-outlook");
  await button(page, "Import orders").click();
  await sees(page.getByRole("alert"), /line 3/i);
  await audit(page, "import");

  await page.getByLabel("A row that cannot be read").selectOption("Is skipped");
  await button(page, "Import orders").click();
  await sees(page, "Imported 2 rows, and skipped 1.");
  await sees(page.getByRole("group", { name: "Problems" }), "lots");
  await audit(page, "imported");

  await button(page, "Sign out").click();
  await page.getByLabel("API key").waitFor();
});

test("an import lists its bad rows, asks for a mended file, outlives the page and is undone", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "pleat-import"));
  t.after(() => rm(folder, { recursive: true }));
  const file = join(folder, "spring.csv");
  const orders = (total) =>
    ["#,Email,Date,Total", ...Array.from({ length: 25 }, (_, i) => `S${i},s${i}@example.com,2025-04-01,${total}`)].join(
      "\n",
    );
  await writeFile(file, orders("ten"));
  const page = await newTab(t, browser, { server, key });
  await link(page, "Import").click();
  await page.locator("[type=file]").setInputFiles(file);
  await page.getByRole("combobox", { name: /^#/ }).selectOption("order");
  await button(page, "Import orders").click();
  await sees(page.getByRole("alert"), "Line 26");
  assert.equal(await page.getByRole("alert").getByRole("row").count(), 26);
  assert.doesNotMatch(await page.locator("main").innerText(), /skipBadRows/);

  await writeFile(file, orders("10.00"));
  await button(page, "Import orders").click();
  await sees(page.getByRole("alert"), "spring.csv has changed since you chose it");
  await page.locator("[type=file]").setInputFiles(file);
  await sees(page, "It will take in 25 rows");
  assert.equal(await page.getByRole("combobox", { name: /^#/ }).inputValue(), "order");

  let release;
  const away = new Promise((resolve) => (release = resolve));
  await page.route(/imports\/orders\?.*&id=/, (route) => away.then(() => route.continue()));
  await button(page, "Import orders").click();
  await link(page, "Segments").click();
  await page.getByRole("heading", { name: "Segments", exact: true }).waitFor();
  release();
  await sees(page, "spring.csv: Imported 25 rows");
  await link(page, "Import").click();
  await sees(page.getByRole("region", { name: "spring.csv" }), "+250.00");

  await button(page, "Undo").click();
  await button(page, "Undo the import").click();
  await sees(page.getByRole("group", { name: "History" }), "Undone");
  await sees(page, "complete to 2025-03-04");
  await audit(page, "import-undone");
});

test("markup from a user, a model, a tool, a customer or a template never runs and loads nothing", async (t) => {
  const elsewhere = createServer((_, response) => response.end());
  let connections = 0;
  await once(elsewhere.on("connection", () => connections++).listen(0, "127.0.0.1"), "listening");
  t.after(() => elsewhere.close());
  const remote = `http://127.0.0.1:${elsewhere.address().port}`;
  const markup = `<img src=${remote}/a onerror=top.ran=1><script>top.ran=1</script><iframe src=${remote}/b></iframe>`;
  const page = await newTab(t, browser, { server, key });

  await link(page, "Import").click();
  await page.getByRole("radio", { name: /^Customers/ }).check();
  const people = `Email,First Name,Accepts Email Marketing\neve@example.com,${markup},yes\n`;
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "people.csv", mimeType: "text/csv", buffer: Buffer.from(people) });
  await sees(page, markup);
  await button(page, "Import customers").click();
  await sees(page, "Imported 1 row");

  await startChat(page, "Helper", markup);
  (await model.next()).call({ echo: { text: markup } });
  (await model.next()).end(
    `${markup}\n\nSee ![pixel](${remote}/c), [this](javascript:top.ran=1) and [that](${remote}/d).\n\n| a |\n| - |\n| ${markup} |`,
  );
  await sees(page.locator(".prose td"), markup);
  await page.locator("summary", { hasText: "echo" }).click();
  await button(page, "Whole result").click();
  await sees(page.getByRole("dialog"), markup);
  await page.keyboard.press("Escape");
  const links = await page.locator(".prose a[href]").evaluateAll((all) => all.map(({ href }) => href));
  assert.deepEqual(new Set(links), new Set([`${remote}/a`, `${remote}/c`, `${remote}/d`]));
  assert.equal(await page.locator("main :is(img, script, iframe)").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);

  await startChat(page, "Launchpad", "Write an email");
  (await model.next()).call({ phase_handoff: { next_phase: "content", artifacts: [] } });
  const body = `<p style="color: rgb(1, 2, 3)">Hello {{ customer.first_name }}</p><img alt="logo" src="${remote}/e"><a href="${remote}/f">Shop</a>`;
  (await model.next()).call({ create_template: { name: "Hello", channel: "email", subject: "Hello", body } });
  (await model.next()).end("It is resource(tpl-1).");
  await link(page, "tpl-1").click();
  await button(page, markup).click();
  const email = page.frameLocator("iframe");
  await sees(email, `Hello ${markup}`);
  await sees(email, "[Image: logo]");
  await email.getByText("Shop", { exact: true }).click();

  assert.equal(await email.getByText("Hello").evaluate((text) => getComputedStyle(text).color), "rgb(1, 2, 3)");
  assert.equal(await page.locator("iframe").getAttribute("sandbox"), "allow-same-origin");
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.equal(connections, 0);
});

test("a subject test is shown for approval, and then with its counts", async (t) => {
  const page = await newTab(t, browser, { server, key });
  const step = { type: "test", templates: ["tpl-1"], subjects: ["Plain", "Curious"], measure: "open" };
  const journey = { steps: [{ ...step, percent: 100, duration: "4h" }] };
  await startChat(page, "Launchpad", "Test two subjects on everyone");
  for (const call of [
    { phase_handoff: { next_phase: "audience", artifacts: [] } },
    { create_segment: { name: "Everyone", condition: { all: [] } } },
    { phase_handoff: { next_phase: "journey", artifacts: [] } },
    { create_campaign: { name: "Two subjects", segment: "seg-1", journey } },
    { preflight_campaign: { campaign: "cmp-1" } },
    { phase_handoff: { next_phase: "launch", artifacts: [] } },
    { launch_campaign: { campaign: "cmp-1" } },
  ]) {
    (await model.next()).call(call);
  }
  await sees(page, "with 2 subjects, on 100% for 4 hours");
  await sees(page, "likely too few for a winner");
  await audit(page, "test-approval");
  await button(page, "Approve").click();
  (await model.next()).end("It is resource(cmp-1).");
  await link(page.locator(".prose"), "cmp-1").click();

  await sees(page, "B: Curious");
  await sees(page, "Running until");
  await sees(page, "Not tracked");
  await audit(page, "test-results");
});

test("an agent's query is drawn, and a customer is exported and erased", async (t) => {
  const page = await newTab(t, browser, { server, key });
  await startChat(page, "Compass", "How do sales look?");
  (await model.next()).call({ phase_handoff: { next_phase: "explore", artifacts: [] } });
  const days = `SELECT day, SUM(net) AS "1", -SUM(net) / 2 AS "<b>half</b>" FROM orders WHERE month = '2025-03' GROUP BY 1`;
  for (const [sql, chart] of [
    [days, "line"],
    [days, "bar"],
    ["SELECT 'Spring' AS cohort, 0 AS later, 71 AS buyers", "grid"],
  ]) {
    (await model.next()).call({ query_shop: { sql, chart } });
  }
  (await model.next()).end("Those are the sales.");
  await sees(page.getByRole("img", { name: "A line chart" }), "2025-03-04");
  await sees(page.locator(".query-bars"), "-12.5");
  await sees(page.getByRole("row", { name: "Spring" }), "71");
  assert.deepEqual(await page.locator(".query-legend").first().getByRole("listitem").allTextContents(), [
    "1",
    "<b>half</b>",
  ]);
  await audit(page, "query");

  await link(page, "Customers").click();
  await page.getByLabel("Name, email or id").fill("bo@example");
  await link(page, "bo@example.com").click();
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Export data").click()]);
  assert.equal(JSON.parse(await readFile(await saved.path(), "utf8")).profile.email, "bo@example.com");
  await button(page, "Erase").click();
  await button(page, "Erase for good").click();
  await sees(page, "What Pleat could not reach");
  await page.getByRole("heading", { name: "Erased customer" }).waitFor();
  await audit(page, "erased");
});

test("the content policies hold even for markup that got past the sanitiser", async (t) => {
  const context = await browser.newContext({ baseURL: server });
  t.after(() => context.close());
  const page = await context.newPage();
  const refusedBy = () =>
    new Promise((resolve) => {
      document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      document.body.append(Object.assign(new Image(), { src: "data:," }));
    });

  await page.goto("/");
  assert.equal(await page.evaluate(refusedBy), "img-src");
  await assert.rejects(
    page.evaluate(() => void (document.body.innerHTML = "<b>")),
    /TrustedHTML/,
  );
  const policyOf = async (path) => (await fetch(server + path)).headers.get("Content-Security-Policy");
  assert.match(await policyOf("/"), /frame-ancestors 'none'/);
  assert.match(
    await policyOf("/console/email.html"),
    /default-src 'none';.* img-src data:;.* sandbox allow-same-origin(,|$)/,
  );
});
