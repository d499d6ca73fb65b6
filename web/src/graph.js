// Black's chances through a game, with the mistakes marked.
/** @import { Review } from "./types.js" */
import { html } from "./markup.js";

const [WIDTH, HEIGHT] = [360, 150];
const [LEFT, RIGHT, TOP, BOTTOM] = [34, WIDTH - 8, 8, HEIGHT - 20];

/** @param {Review} review @param {number} ply */
export function chanceGraph({ game, black, standings, moves, lostAt }, ply) {
  const x = (/** @type {number} */ ply) => +(LEFT + ((RIGHT - LEFT) * (ply - game.placed)) / moves.length).toFixed(1);
  const y = (/** @type {number} */ chance) => +(BOTTOM - (BOTTOM - TOP) * chance).toFixed(1);
  const point = (/** @type {number} */ ply) => [x(ply), y(standings[ply - game.placed].chance)];
  const plies = standings.map((_, index) => game.placed + index);
  const curve = plies.map((ply) => point(ply).join()).join(" ");
  const step = [1, 2, 5, 10, 20, 50].find((step) => moves.length <= 8 * step) ?? 100;
  const mistakes = plies.filter((ply) => moves[ply - game.placed - 1]?.isMistake || ply === lostAt);
  return html`<svg class="graph" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${game.names[black]}'s chances after each move">
    <path class="above" d="M${LEFT} ${TOP}H${RIGHT}V${BOTTOM}H${LEFT}z"/>
    <polygon class="below" points="${LEFT},${BOTTOM} ${curve} ${RIGHT},${BOTTOM}"/>
    <polyline class="curve" points="${curve}"/>
    <path class="level" d="M${LEFT} ${y(0.5)}H${RIGHT}"/>
    ${[0, 0.5, 1].map((chance) => html`<text class="side" x="${LEFT - 5}" y="${y(chance) + 3.5}">${100 * chance}%</text>`)}
    ${plies.filter((ply) => ply % step === 0).map((ply) => html`<text x="${x(ply)}" y="${HEIGHT - 5}">${ply}</text>`)}
    <path class="now" d="M${x(ply)} ${TOP - 4}V${BOTTOM + 4}"/>
    ${mistakes.map((ply) => html`<circle class="slip" cx="${point(ply)[0]}" cy="${point(ply)[1]}" r="${ply === lostAt ? 6 : 4}"/>`)}</svg>`;
}

/** The ply at a place on the screen. @param {Review} review @param {Element} graph @param {number} clientX */
export function plyUnder({ game, moves }, graph, clientX) {
  const { left, width } = graph.getBoundingClientRect();
  const share = (((clientX - left) * WIDTH) / width - LEFT) / (RIGHT - LEFT);
  return game.placed + Math.round(moves.length * Math.max(0, Math.min(1, share)));
}
