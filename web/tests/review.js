/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BOT_PAGE, attempt, cells, file, press, rowsmith, sees, stones, visit } from "./support.js";

const NAME = "<img src=x onerror=alert(1)></script>";
/** White stops nothing, and Black makes five. */
// On a board with no embedded proof, since a page has none.
const GAME = `(;GM[4]SZ[16]RU[freestyle]PB[${NAME}]PW[Zoë];B[aa];W[ca];B[hh];W[ii];B[gh];W[oo]C[<b>sure</b>];B[ih];W[ao];B[jh];W[fh];B[kh])`;
const OTHER = "(;GM[4]SZ[15]RU[freestyle]PB[Zoë]PW[Ann];B[hh];W[hi];B[gh];W[ih])";

/** @param {Page} page */
async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save SGF")]);
  return readFileSync(await download.path(), "utf8");
}

/** What a review of GAME shows, with or without an engine. @param {Page} page */
async function checkReview(page) {
  /** @type {{ lost_at: number, moves: { line: string[] }[] }} */
  const native = JSON.parse(rowsmith("analyze", file("game.sgf", GAME), "--nodes", "2000", "--json"));
  await sees(page, ".summary", `White lost it at move ${native.lost_at}`);
  await stones(page, native.lost_at);
  assert((await page.locator(".graph .slip").count()) > 0);
  await page.locator('.mistakes [aria-pressed="true"]').click();
  assert.deepEqual(await cells(page, ".ghost"), native.moves[native.lost_at - 1].line);

  await page.getByLabel("Move", { exact: true }).fill("6");
  await sees(page, ".note", "<b>sure</b>");
  await sees(page, ".summary", NAME);
  rowsmith("analyze", "game.sgf", "--nodes", "2000", "--out", "native.sgf", "--force");
  assert.equal(await saved(page), readFileSync(file("native.sgf"), "utf8"));
}

test("a file is reviewed and saved as on the command line", async (t) => {
  const page = await visit(t, BOT_PAGE, "#nodes=2000");
  await page.setInputFiles("#file", file("windows.sgf", Buffer.from(`\ufeff${GAME}\r\n${OTHER}\r\n`, "utf16le")));
  await checkReview(page);
  await page.getByRole("spinbutton").fill("2");
  await page.keyboard.press("Enter");
  await sees(page, ".summary", "Ann");
});

test("a bad file gets the command line's message, and leaves the board as it was", async (t) => {
  const page = await visit(t, BOT_PAGE, "#rules=freestyle:15&game=h8i9&nodes=100");
  const bad = {
    "twice.sgf": "(;GM[4]SZ[15];B[hh];W[hh])",
    "cut.sgf": "(;GM[4];B[h",
    "empty.psq": "",
    "noise.txt": "\0\x01\x02",
  };
  for (const [name, text] of Object.entries(bad)) {
    await page.setInputFiles("#file", file(name, text));
    await sees(page, "#message", name);
    assert.equal(`error: ${await page.textContent("#message")}\n`, attempt("analyze", name).stderr);
    assert.deepEqual(await cells(page), ["h8", "i9"]);
  }
});

test("a game may be dropped or pasted, in any format", async (t) => {
  const page = await visit(t, BOT_PAGE, "#tab=review&rules=freestyle:15&nodes=100");
  rowsmith("export", file("other.sgf", OTHER), "--out", "other.psq");
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const data = new DataTransfer();
      data.items.add(new File([text], "other.psq"));
      return data;
    },
    readFileSync(file("other.psq"), "utf8"),
  );
  await page.dispatchEvent("#board", "drop", { dataTransfer });
  await sees(page, ".count", "/ 4");

  await press(page, "Paste");
  await page.getByRole("textbox").fill("1. H8 I9 2. J10");
  await page.getByRole("dialog").getByRole("button", { name: "Open" }).click();
  await sees(page, ".count", "/ 3");
});

test("analyze writes the same review as a page with no engine", async (t) => {
  rowsmith("analyze", file("game.sgf", GAME), "--nodes", "2000", "--out", "one.html");
  assert(readFileSync(file("one.html")).length < 100_000);
  await checkReview(await visit(t, file("one.html")));
});

test("a page of one player's games lists the lost one first", async (t) => {
  rowsmith("analyze", file("all.sgf", OTHER + GAME), "--name", "Zoë", "--nodes", "2000", "--out", "all.html");
  const page = await visit(t, file("all.html"), "", { viewport: { width: 360, height: 740 } });
  assert.deepEqual(await page.locator("#games button").allTextContents(), [
    `${file("all.sgf")} #2`,
    `${file("all.sgf")} #1`,
  ]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.locator("#games button").last().click();
  await sees(page, ".summary", "Ann");
});
