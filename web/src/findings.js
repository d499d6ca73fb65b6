// What the analysis has found, as lists and as marks on the board.
/** @import { Advice, Candidate, Game, Insight, Mark, Side } from "./types.js" */
import { picture } from "./drawing.js";
import { html, percent } from "./markup.js";

/** A move that gives away more of a game than this is marked as poor. */
const POOR = 0.1;
const CELLS_NAMED = 3;

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {Candidate[]} candidates @returns {Mark[]} */
export function candidateMarks(candidates) {
  return candidates.map(({ line, chance, label }, rank) => {
    const kind = rank === 0 ? "best" : candidates[0].chance - chance > POOR ? "poor" : "good";
    return { cell: line[0], kind, label };
  });
}

/** @param {Candidate[]} candidates @param {number | null} chosen */
export function candidateList(candidates, chosen) {
  const marks = candidateMarks(candidates);
  return candidates.map(
    ({ line, chance, standing, isProved }, rank) => html`
    <button class="entry ${marks[rank].kind}" data-key="${rank}" aria-pressed="${`${rank === chosen}`}">
      <b>${line[0]}</b><span class="worth">${isProved ? standing.text : percent(chance)}</span>
      <span class="line">${line.slice(1).join(" ")}</span></button>`,
  );
}

/** @param {Advice} advice */
export function effortText({ depth, nodes, millis }) {
  if (nodes === 0) return "Solved";
  const speed = millis >= 50 ? ` · ${compact.format((1000 * nodes) / millis)} a second` : "";
  return `Depth ${depth} · ${compact.format(nodes)} nodes${speed}`;
}

/** @param {number} score */
function signed(score) {
  return `${score < 0 ? "−" : "+"}${Math.abs(score)}`;
}

/** @param {Insight} insight @param {Game} game @param {Side} mover @param {number | null} chosen */
export function patternList({ score, patterns }, game, mover, chosen) {
  const tiles = patterns.map(
    ({ side, picture: diagram, cells, worth }, index) => html`
    <button data-key="${index}" aria-pressed="${`${index === chosen}`}" aria-label="${signed(worth)}, ${game.names[side]} at ${cells.join(" ")}">
      ${picture(diagram)}<b>${signed(worth)}</b><span>${cells.length > CELLS_NAMED ? `${cells.length} cells` : cells.join(" ")}</span></button>`,
  );
  return html`<p>With no search, the score is <b>${signed(score)}</b> for ${game.names[mover]}.
    ${patterns.length > 0 && "Each picture is what a stone on the ring would make, with what that adds to the score. Choose one to see where it is."}</p>
    <div class="tiles">${tiles}</div>`;
}
