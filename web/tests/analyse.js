import assert from "node:assert/strict";
import { test } from "node:test";
import { BOT_PAGE, cells, click, press, rowsmith, sees, stones, visit } from "./support.js";

test("the best moves, the policy and the patterns are the command line's", async (t) => {
  const page = await visit(t, BOT_PAGE, "#rules=standard:15&game=h8i9j8g9&nodes=20000");
  const flags = ["--rules", "standard:15", "--nodes", "20000", "--multipv", "3", "--json"];
  /** @type {{ lines: { best: string, line: string[] }[], patterns: { cells: string[] }[] }} */
  const native = JSON.parse(rowsmith("analyze", "h8i9j8g9", ...flags));
  await page.locator("#board .best").waitFor();
  assert.deepEqual(
    await cells(page, ".mark:is(.best, .good, .poor)"),
    native.lines.map(({ best }) => best),
  );

  await page.locator("#candidates .entry").nth(1).click();
  assert.deepEqual(await cells(page, ".ghost"), native.lines[1].line);
  await page.getByLabel("Policy").check();
  const shares = (await page.locator("#board .heat text").allTextContents()).map(Number);
  const sum = shares.reduce((sum, share) => sum + share);
  assert(sum > 60 && sum < 105, `${shares}`);
  await page.getByText("Patterns behind the score").click();
  await page.locator("#patterns button").first().click();
  assert.deepEqual(await cells(page, ".ring"), native.patterns[0].cells);
});

test("a search deepens until it is stopped", async (t) => {
  const page = await visit(t, BOT_PAGE, "#rules=freestyle:20&game=b2c4e2");
  await sees(page, "#effort", "Depth");
  const first = await page.textContent("#effort");
  await page.waitForFunction((first) => document.querySelector("#effort")?.textContent !== first, first);
  await press(page, "Stop");
  const last = await page.textContent("#effort");
  await page.waitForTimeout(1000);
  assert.equal(await page.textContent("#effort"), last);
  await press(page, "Go on");
  await page.waitForFunction((last) => document.querySelector("#effort")?.textContent !== last, last);
});

test("a link shares a position, and a reload keeps the game that was branched from", async (t) => {
  const page = await visit(t, BOT_PAGE, "#tab=analyse&rules=caro:9&game=e5e6f5f6&ply=3&nodes=100");
  assert.deepEqual(await cells(page), ["e5", "e6", "f5"]);
  await page.keyboard.press("ArrowLeft");
  await click(page, "a1");
  await page.waitForURL(/game=e5e6a1/);
  const friend = await visit(t, BOT_PAGE, new URL(page.url()).hash);
  assert.deepEqual(await cells(friend), ["e5", "e6", "a1"]);

  await page.reload();
  await stones(page, 3);
  await press(page, "Go back");
  await page.keyboard.press("End");
  assert.deepEqual(await cells(page), ["e5", "e6", "f5", "f6"]);

  const lost = await visit(t, BOT_PAGE, "#rules=caro:9&game=e5z9");
  await sees(lost, "#message", "z9 is off a 9x9 board");
});

test("stones are placed and removed freely, and a proof names the winner", async (t) => {
  const page = await visit(t, BOT_PAGE, "#tab=analyse&rules=freestyle:15&game=a1o15");
  await page.getByLabel("Black", { exact: true }).check();
  for (const cell of ["g8", "h8", "i8"]) await click(page, cell);
  await page.getByLabel("Remove").check();
  await click(page, "o15");
  await sees(page, "#verdict", "Black wins in 3");
  await press(page, "Let White move");

  const friend = await visit(t, BOT_PAGE, await page.evaluate(() => location.hash));
  assert.deepEqual(await cells(friend, ".piece.black"), ["a1", "g8", "h8", "i8"]);
  await sees(friend, "#chances", "White");
  await press(friend, "Play on");
  await sees(friend, "#play-status", "Your move, as White");
});
