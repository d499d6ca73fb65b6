// The picture of a board, as SVG. Every board on every page is drawn here.
/** @import { Cell, Diagram, Game, Mark, Piece } from "./types.js" */
import { html } from "./markup.js";

/** The distance between two cells, in the picture's units. */
export const STEP = 40;

/** A cell's column and row, from 0. @param {Cell} cell @returns {[number, number]} */
export function placeOf(cell) {
  return [cell.charCodeAt(0) - 97, Number(cell.slice(1)) - 1];
}

/** @param {number} x */
function columnName(x) {
  return String.fromCharCode(97 + x);
}

/** @param {number} x @param {number} y @returns {Cell} */
export function cellAt(x, y) {
  return `${columnName(x)}${y + 1}`;
}

/** @param {Cell} cell */
export function centreOf(cell) {
  return placeOf(cell).map((index) => index * STEP);
}

/** @param {number} length */
function upTo(length) {
  return Array.from({ length }, (_, index) => index);
}

/** The size of the coordinates, which suits the whole board and not a cell. @param {Diagram} diagram */
function labelSize({ width, height, isBare }) {
  return isBare ? 0 : Math.min(21, 1 + 1.05 * Math.max(width, height));
}

/** The SVG's `viewBox`. @param {Diagram} diagram */
export function frameOf(diagram) {
  const label = labelSize(diagram);
  const [before, after] = [STEP / 2 + 1.6 * label, STEP / 2 + 0.5 * label];
  const [width, height] = [diagram.width, diagram.height].map((cells) => (cells - 1) * STEP + before + after);
  return `${-before} ${-before} ${width} ${height}`;
}

/** The dots that help the eye on a large board. @param {Diagram} diagram */
function starPoints({ width, height }) {
  if (Math.min(width, height) < 13) return [];
  const corners = [3, width - 4].flatMap((x) => [3, height - 4].map((y) => [x, y]));
  return width % 2 && height % 2 ? [...corners, [width >> 1, height >> 1]] : corners;
}

/** @param {Diagram} diagram */
function grid(diagram) {
  const { width, height, hasSquares } = diagram;
  // Stones stand where lines cross, but noughts and crosses stand between them.
  const [start, extra] = hasSquares ? [-STEP / 2, 1] : [0, 0];
  const [across, down] = [width, height].map((cells) => (cells - 1 + extra) * STEP);
  const rows = upTo(height + extra).map((y) => `M${start} ${start + y * STEP}h${across}`);
  const columns = upTo(width + extra).map((x) => `M${start + x * STEP} ${start}v${down}`);
  const size = labelSize(diagram);
  const edge = -STEP / 2 - 0.7 * size;
  return html`<path class="grid" d="${rows}${columns}"/>
    ${starPoints(diagram).map(([x, y]) => html`<circle class="star" cx="${x * STEP}" cy="${y * STEP}" r="3.5"/>`)}
    ${
      size > 0 &&
      html`<g class="coordinates" font-size="${size}">
      ${upTo(width).map((x) => html`<text x="${x * STEP}" y="${edge}">${columnName(x)}</text>`)}
      ${upTo(height).map((y) => html`<text x="${edge}" y="${y * STEP}">${y + 1}</text>`)}</g>`
    }`;
}

/** @param {Piece} piece @param {string} kind */
export function drawPiece({ cell, look, number }, kind) {
  const stone = html`<circle r="18.6"/>`;
  const shapes = {
    black: stone,
    white: stone,
    cross: html`<path d="M-10-10L10 10M10-10L-10 10"/>`,
    nought: html`<circle r="11"/>`,
  };
  const label = number && html`<text class="${number > 99 && "long"}">${number}</text>`;
  return html`<g class="${kind} ${look}" data-cell="${cell}" transform="translate(${centreOf(cell).join()})">
    ${shapes[look]}${label}</g>`;
}

/** @param {Mark} mark */
function drawMark({ cell, kind, label }) {
  const isCross = kind === "forbidden" || kind === "block" || kind === "played";
  const shape = isCross ? html`<path d="M-8-8L8 8M8-8L-8 8"/>` : html`<circle r="${kind === "ring" ? 13 : 18.6}"/>`;
  return html`<g class="mark ${kind}" data-cell="${cell}" transform="translate(${centreOf(cell).join()})">
    ${shape}${label && html`<text class="${label.length > 2 && "long"}">${label}</text>`}</g>`;
}

/** Squares that are the darker the larger their share. @param {[Cell, number][]} shares */
function heatMap(shares) {
  const most = Math.max(...shares.map(([, share]) => share));
  return shares.map(([cell, share]) => {
    const [x, y] = centreOf(cell);
    return html`<g class="heat"><rect x="${x - 19}" y="${y - 19}" width="38" height="38" rx="7"
      opacity="${(0.9 * (share / most) ** 0.4).toFixed(2)}"/>
      ${share >= 0.02 && html`<text x="${x}" y="${y}">${Math.round(100 * share)}</text>`}</g>`;
  });
}

/** What goes inside the SVG. @param {Diagram} diagram */
export function drawBoard(diagram) {
  const { rows = [], ghosts = [], marks = [], heat = [] } = diagram;
  // A line has numbers of its own.
  const pieces = ghosts.length > 0 ? diagram.pieces.map(({ cell, look }) => ({ cell, look })) : diagram.pieces;
  const strike = (/** @type {Cell[]} */ row) => html`<polyline class="row" points="${row.flatMap(centreOf).join()}"/>`;
  return html`${grid(diagram)}${heatMap(heat)}${rows.map(strike)}${pieces.map((piece) => drawPiece(piece, "piece"))}
    ${marks.map(drawMark)}${ghosts.map((piece) => drawPiece(piece, "ghost"))}`;
}

/** A board that is only looked at. @param {Diagram} diagram */
export function picture(diagram) {
  return html`<svg class="board" viewBox="${frameOf(diagram)}" aria-hidden="true">${drawBoard(diagram)}</svg>`;
}

/** Whose turn it is once `ply` stones are down. @param {Game} game @param {number} ply */
export function sideAt(game, ply) {
  return game.stones[ply]?.[1] ?? game.toMove;
}

/** The position once `ply` stones are down. @param {Game} game @param {number} ply @returns {Diagram & { marks: Mark[] }} */
export function diagramOf(game, ply) {
  const { width, height, looks, placed } = game;
  const pieces = game.stones.slice(0, ply).map(([cell, side], index) => {
    return { cell, look: looks[side], number: index < placed ? undefined : index + 1 };
  });
  const rows = ply === game.stones.length ? game.rows : [];
  /** @type {Mark[]} */
  const marks = [
    ...(game.forbidden[ply] ?? []).map((cell) => /** @type {Mark} */ ({ cell, kind: "forbidden" })),
    ...rows.flat().map((cell) => /** @type {Mark} */ ({ cell, kind: "won" })),
  ];
  if (ply > placed) marks.push({ cell: pieces[ply - 1].cell, kind: "last" });
  return { width, height, hasSquares: looks[0] === "cross", pieces, rows, marks };
}

/** A line of play from there, as stones that are not yet down. @param {Game} game @param {number} ply @param {Cell[]} line */
export function ghostsOf(game, ply, line) {
  return line.map((cell, index) => ({ cell, look: game.looks[(sideAt(game, ply) + index) % 2], number: index + 1 }));
}
