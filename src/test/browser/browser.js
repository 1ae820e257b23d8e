/** Real Chromium, and what every test of the console checks. */
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const WIDE = { width: 1440, height: 900 };
export const NARROW = { width: 390, height: 844 };

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
export const PATIENCE_MILLIS = 1000 * (process.env.PATIENCE_SECONDS ?? 60);

/** The Chromium on the PATH, else the one that bin/test had Playwright fetch. */
export function launch() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  return chromium.launch({ executablePath });
}

/**
 * A tab with storage of its own. The test fails if a script throws in it, if it breaks a content
 * policy, if it sends a frame that the server calls invalid, or if it asks for anything from an
 * origin that is not given.
 */
export async function newTab(t, browser, { server, alsoFrom, key }) {
  const context = await browser.newContext({ baseURL: server, viewport: WIDE, reducedMotion: "reduce" });
  context.setDefaultTimeout(PATIENCE_MILLIS);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (line) => /Content Security Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => JSON.parse(payload).code === "invalid" && faults.push(payload)),
  );
  page.on("request", (request) => {
    if (![server, alsoFrom].includes(new URL(request.url()).origin)) faults.push(`Asked for ${request.url()}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (key) {
    await page.goto("/");
    await page.getByLabel("API key").fill(key);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "What shall we work on?" }).waitFor();
  }
  return page;
}

export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
export const link = (within, name) => within.getByRole("link", { name, exact: typeof name === "string" });

/** Waits until the text is shown. */
export const sees = (within, text) => within.getByText(text).first().waitFor();

export async function say(page, text) {
  await page.getByLabel("Message", { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export async function startChat(page, agent, text) {
  await page.goto("/#/chat");
  await page.getByRole("radio", { name: new RegExp(`^${agent}`) }).check();
  await say(page, text);
}

/** Presses Tab until the control has the focus. */
export async function tabTo(page, control) {
  await control.waitFor();
  for (let presses = 0; presses < 150; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`The keyboard cannot reach ${control}`);
}

/**
 * Checks what is on screen, wide in the light and narrow in the dark: axe finds nothing serious, and
 * nothing spills sideways. With SCREENSHOTS set to a folder, it also keeps a picture of each.
 */
export async function audit(page, name, { inspector = false } = {}) {
  await page.getByText("Loading…").first().waitFor({ state: "detached" });
  await page.evaluate(`window.axe ?? (() => { ${AXE} })(); undefined`);
  for (const [colorScheme, viewport] of Object.entries({ dark: NARROW, light: WIDE })) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await drawn(page);
    if (inspector && viewport === NARROW) {
      await button(page, "Inspector").dispatchEvent("click");
      await drawn(page);
    }
    if (process.env.SCREENSHOTS) {
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
    }
    assert.deepEqual(await page.evaluate(faultsOnScreen), [], `${name}, ${colorScheme}, at ${viewport.width} pixels`);
  }
}

const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

async function faultsOnScreen() {
  const { violations } = await window.axe.run({ iframes: false, preload: false, resultTypes: ["violations"] });
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
  const spilling = [...document.querySelectorAll("html, main, .transcript, .inspected, .dialog-body")]
    .filter((element) => element.scrollWidth > element.clientWidth)
    .map((element) => `${element.tagName} ${element.className} spills sideways`);
  return [...serious, ...spilling];
}

/** Stands between a page and its sockets. It can cut them, lose what the server sends, or go dead with no sign. */
export async function faultyNetwork(page) {
  const network = { up: true, losing: false, dead: false, urls: [], sent: [], cut: undefined };
  await page.routeWebSocket(/\/ws/, (socket) => {
    if (!network.up) return socket.close();
    const upstream = socket.connectToServer();
    network.urls.push(socket.url());
    network.cut = () => Promise.all([socket.close(), upstream.close()]);
    socket.onMessage((frame) => {
      network.sent.push(JSON.parse(frame));
      if (!network.dead) upstream.send(frame);
    });
    upstream.onMessage((frame) => network.losing || network.dead || socket.send(frame));
  });
  await page.reload();
  return network;
}

export const answers = async (page) => (await page.locator(".prose").allInnerTexts()).map((text) => text.trim());
export const finished = (page) => sees(page, "The agent has finished.");
