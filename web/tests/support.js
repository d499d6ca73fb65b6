// Chromium, the real programs, and a folder to run them in. `.ci/web` sets the variables.
/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @param {string} name */
function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set: run the tests with .ci/web`);
}

export const BOT_PAGE = join(setting("ROWSMITH_PAGES"), "rowsmith.html");
export const RENJU_PAGE = join(setting("ROWSMITH_PAGES"), "renju.html");
const folder = mkdtempSync(join(tmpdir(), "rowsmith-web-"));
const browser = await chromium.launch({
  executablePath: setting("CHROMIUM"),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** The path of a file in the tests' folder. @param {string} name @param {string | Buffer} [contents] */
export function file(name, contents) {
  if (contents !== undefined) writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

/** @param {string[]} args */
export function attempt(...args) {
  return spawnSync(join(setting("ROWSMITH_PROGRAMS"), "rowsmith"), args, { cwd: folder, encoding: "utf8" });
}

/** The output of a command that must succeed. @param {string[]} args */
export function rowsmith(...args) {
  const { status, stdout, stderr } = attempt(...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** `rowsmith-bot`, as a function that sends it lines and gives its answer. @param {TestContext} test @param {string[]} args */
export function nativeBot(test, ...args) {
  const bot = spawn(join(setting("ROWSMITH_PROGRAMS"), "rowsmith-bot"), args);
  const answers = createInterface(bot.stdout)[Symbol.asyncIterator]();
  test.after(() => void bot.kill());
  return async (/** @type {string} */ lines) => {
    bot.stdin.write(`${lines}\n`);
    return String((await answers.next()).value);
  };
}

/**
 * Opens a page from the disk. The test fails if a script throws, or if anything else is fetched.
 * @param {TestContext} test @param {string} path @param {string} address @param {BrowserContextOptions} options
 */
export async function visit(test, path, address = "", options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const [page, url] = [await context.newPage(), pathToFileURL(path).href];
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  context.on(
    "request",
    (request) => request.url().startsWith(url) || /^(blob|data):/.test(request.url()) || faults.push(request.url()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url + address);
  await page.locator(".board").first().waitFor();
  return page;
}

/** The cells of what `selector` names on the main board. @param {Page} page */
export function cells(page, selector = ".piece") {
  return page.locator(`#board ${selector}`).evaluateAll((all) => all.map((one) => one.getAttribute("data-cell") ?? ""));
}

/** Waits until the board has so many stones. @param {Page} page @param {number} count */
export function stones(page, count) {
  return page.waitForFunction((count) => document.querySelectorAll("#board .piece").length === count, count);
}

/** Where a person sees `cell`: under its letter, and beside its number. @param {Page} page @param {string} cell */
export async function spot(page, cell) {
  await page.locator("#board").scrollIntoViewIfNeeded();
  return page.evaluate((cell) => {
    const labels = [...document.querySelectorAll("#board .coordinates text")];
    const [column, row] = [cell[0], cell.slice(1)].map((text) =>
      labels.filter((label) => label.textContent === text)[0].getBoundingClientRect(),
    );
    return /** @type {[number, number]} */ ([column.x + column.width / 2, row.y + row.height / 2]);
  }, cell);
}

/** @param {Page} page @param {string} cell */
export async function click(page, cell) {
  await page.mouse.click(...(await spot(page, cell)));
}

/** @param {Page} page @param {string} name */
export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).first().click();
}

/** Waits for `text` in what `selector` names. @param {Page} page @param {string} selector @param {string | RegExp} text */
export function sees(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}
