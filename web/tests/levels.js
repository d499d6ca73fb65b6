// Measures how far apart the levels of a shipped page are. It is no test, and takes minutes:
//     node web/tests/levels.js PAGE RULES OPENINGS LEVEL...
// Each level plays the one below it, twice from each line of the file OPENINGS.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { startReferee } from "../src/referee.js";

const [path, rules, openingsPath, ...levels] = process.argv.slice(2);
const page = readFileSync(path, "utf8");
const openings = readFileSync(openingsPath, "utf8")
  .split("\n")
  .filter((line) => /^[a-z]\d/.test(line));

/** @param {string} attribute */
function unpacked(attribute) {
  return gunzipSync(Buffer.from(page.split(`<script ${attribute} type="text/plain">`)[1].split("<")[0], "base64"));
}

const module = await WebAssembly.compile(unpacked('id="engine"'));
const seats = [await startReferee(module), await startReferee(module)];
for (const { ask, read } of seats) ask("weights", {}, unpacked(`data-weights="${read(rules, "").slot}"`));

/** The points of `level`, which has this `side`. @param {number} level @param {string} opening @param {number} side */
function play(level, opening, side) {
  let game = seats[0].read(rules, opening);
  while (!game.isOver) {
    const [{ sgf, stones }, below] = [game, Number(game.toMove !== side)];
    const cell = seats[below].ask("choose", { sgf, level: level - below, nodes: null, seed: level });
    game = seats[0].ask("play", { sgf, ply: stones.length, cell });
  }
  return game.rows.length === 0 ? 0.5 : Number(game.toMove !== side);
}

const elo = (/** @type {number} */ share) => Math.round(400 * Math.log10(Math.max(share, 0) / Math.max(1 - share, 0)));
for (const level of levels.map(Number)) {
  const pairs = openings.map((opening) => (play(level, opening, 0) + play(level, opening, 1)) / 2);
  const mean = pairs.reduce((sum, share) => sum + share) / pairs.length;
  const margin = (1.96 * Math.hypot(...pairs.map((share) => share - mean))) / pairs.length;
  console.log(
    `level ${level}: ${elo(mean)} Elo [${elo(mean - margin)}, ${elo(mean + margin)}] in ${2 * pairs.length} games`,
  );
}
