import assert from "node:assert/strict";
import { test } from "node:test";
import { file, press, rowsmith, sees, visit } from "./support.js";

test("a rating list steps through the games of the match that is clicked", async (t) => {
  const flags = [
    "--rules",
    "freestyle:9x7",
    "--nodes",
    "20",
    "--pairs",
    "1",
    "--set",
    "1.name=<b>x",
    "--resume",
    "list",
  ];
  rowsmith("tournament", "zero", "embedded", "zero", ...flags);
  rowsmith("report", "list");
  const page = await visit(t, file("list.html"));
  assert.equal((await page.locator(".coordinates text").allTextContents()).join(""), "abcdefghi1234567");
  await page.locator('[data-match="0-1"]').first().click();
  await sees(page, "output", "<b>x");
  const count = await page.locator(".piece").count();
  await press(page, "Back");
  assert.equal(await page.locator(".piece").count(), count - 1);
});

test("a run shows its patterns and its games", async (t) => {
  const tiny = [
    "rules = 'freestyle:9'",
    "generations = 1",
    "selfplay = { games = 30, first_games = 30, nodes = 30 }",
    "tune = { lanes = 1, epochs = 1 }",
    "gate = { pairs = 2, nodes = 30 }",
    "measure = { pairs = 2, nodes = 30 }",
  ];
  rowsmith("train", file("tiny.toml", tiny.join("\n")), "--out", "run");
  const page = await visit(t, file("run/report.html"));
  assert.equal(await page.locator(".pattern .ring").count(), 12);
  await sees(page, "output", "score");
});
