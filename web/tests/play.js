import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { BOT_PAGE, RENJU_PAGE, cells, click, file, nativeBot, press, sees, spot, stones, visit } from "./support.js";

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** Between a cell's name and Gomocup's `x,y`. */
const point = (/** @type {string} */ cell) => `${cell.charCodeAt(0) - 97},${Number(cell.slice(1)) - 1}`;
const named = (/** @type {string} */ point) =>
  String.fromCharCode(97 + parseInt(point)) + (Number(point.split(",")[1]) + 1);

for (const [rules, start] of [
  ["freestyle:19", "START 19"],
  ["renju:15", "INFO rule 4\nSTART 15"],
]) {
  test(`a whole game of ${rules} has the native bot's moves, and ends with its row`, async (t) => {
    const page = await visit(t, BOT_PAGE, `#rules=${rules}&nodes=3000&you=second`);
    const [twin, person] = [nativeBot(t, "--nodes", "3000"), nativeBot(t, "--nodes", "30")];
    await Promise.all([twin(start), person(start)]);
    const played = [named(await twin("BEGIN"))];
    for (;;) {
      await stones(page, played.length);
      assert.deepEqual(await cells(page), played);
      if (!(await page.textContent("#play-status"))?.startsWith("Your move")) break;
      const own = await person(`TURN ${point(played[played.length - 1])}`);
      await click(page, named(own));
      played.push(named(own), named(await twin(`TURN ${own}`)));
    }
    await sees(page, "#play-status", "Black has won");
    assert((await cells(page, ".won")).includes(played[played.length - 1]) && (await cells(page, ".won")).length >= 5);

    await press(page, "Undo");
    assert.deepEqual(await cells(page), played.slice(0, -2));
    await press(page, "Review");
    await sees(page, ".summary", "person");
  });
}

test("hints beat the lowest level, and Back returns to a game that was given up", async (t) => {
  const page = await visit(t, BOT_PAGE, "#tab=play&rules=freestyle:15&game=h8a1i8a15h9o1i9o15&level=1");
  while ((await page.textContent("#play-status")) !== "Black has won") {
    await press(page, "Hint");
    await page.locator("#board .best").waitFor();
    await click(page, (await cells(page, ".best"))[0]);
    await sees(page, "#play-status", /Your move|has won/);
  }
  const game = await cells(page);
  await press(page, "New game");
  await stones(page, 0);
  await page.goBack();
  await stones(page, game.length);
});

test("renju's forbidden cells are marked and refused", async (t) => {
  const page = await visit(t, BOT_PAGE, "#tab=play&rules=renju:15&game=h8a1i8a3j9a5j10a7");
  assert.deepEqual(await cells(page, ".forbidden"), ["j8"]);
  await click(page, "j8");
  await sees(page, "#message", "j8 is forbidden to Black");
  await stones(page, 8);
});

test("every kind of rules can be chosen, and gets an answer", async (t) => {
  const page = await visit(t, BOT_PAGE, "#level=5");
  const kinds = await page.locator("#family option").allTextContents();
  assert.equal(kinds.length, 8);
  for (const label of kinds) {
    await page.selectOption("#family", { label });
    await stones(page, 0);
    await click(page, "c3");
    await stones(page, 2);
  }
  await page.selectOption("#width", "3");
  await page.waitForURL(/rules=toto:3,3/);
  await page.selectOption("#level", { index: 7 });
  await click(page, "a1");
  await stones(page, 2);
  assert.deepEqual(await cells(page, ".nought"), ["b2"], "no other answer draws");
});

test("a page for one league is small, and says so of other rules", async (t) => {
  assert(statSync(RENJU_PAGE).size < 3e6);
  const page = await visit(t, RENJU_PAGE, "#you=second");
  await stones(page, 1);
  assert.deepEqual(await page.locator("#family option").allTextContents(), ["Renju"]);
  await page.setInputFiles("#file", file("caro.sgf", "(;GM[4]SZ[15]RU[caro];B[hh];W[ii])"));
  await sees(page, "#message", "no weights");
  await sees(page, "#reviewing", "stopped");
});

test("the bot can be stopped, and goes on when told", async (t) => {
  const page = await visit(t, BOT_PAGE, "#tab=play&rules=freestyle:20&game=k10&nodes=1000000000");
  await sees(page, "#play-status", "thinking");
  await press(page, "Stop");
  await sees(page, "#play-status", "is stopped");
  // That stop may have come while the weights loaded, which ends no worker. The next one comes during a search.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (/** @type {{ request?: { call: string } }} */ message) {
      if (message.request && message.request.call !== "weights") document.body.classList.add("searching");
      Reflect.apply(post, this, [message]);
    };
  });
  await press(page, "Go on");
  await page.locator("body.searching").waitFor();
  await press(page, "Stop");
  await sees(page, "#play-status", "is stopped");
  while (page.workers().length > 0) await page.workers()[0].waitForEvent("close");
  const restarted = page.waitForEvent("worker");
  await press(page, "Go on");
  await restarted;
  await press(page, "Undo");
  await stones(page, 0);
});

test("a phone plays by touch, and no tab is wider than it", async (t) => {
  const page = await visit(t, BOT_PAGE, "#rules=connect5&nodes=200", PHONE);
  await page.touchscreen.tap(...(await spot(page, "j11")));
  await stones(page, 2);
  assert.equal((await cells(page, ".piece.white"))[0], "j11");
  for (const [tab, shown] of [
    ["Analyse", "#candidates .entry"],
    ["Review", ".graph"],
    ["Play", "#undo"],
  ]) {
    await page.getByRole("button", { name: tab, exact: true }).tap();
    await page.locator(shown).first().waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, tab);
  }
});

test("the keyboard alone plays", async (t) => {
  const page = await visit(t, BOT_PAGE, "#rules=standard:15&level=1");
  for (let tabs = 0; (await page.locator("#board svg:focus").count()) === 0; tabs++) {
    assert(tabs < 6);
    await page.keyboard.press("Tab");
  }
  for (const key of ["ArrowLeft", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await stones(page, 2);
  assert.equal((await cells(page))[0], "g6");
});
