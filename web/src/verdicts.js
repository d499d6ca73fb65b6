// A review beside its board: the graph, the move at hand and the mistakes. It needs no engine.
/** @import { Review } from "./types.js" */
import { revealBoard } from "./board.js";
import { diagramOf, ghostsOf } from "./drawing.js";
import { chanceGraph, plyUnder } from "./graph.js";
import { find, html, keyOf, percent, render } from "./markup.js";

/** The move that lost the game, or else the worst mistake. @param {Review} review @returns {number | undefined} */
export function turningPoint({ lostAt, mistakes }) {
  return lostAt ?? mistakes[0];
}

/** The move with this number, if it was played and not set up. @param {Review} review @param {number} number */
export function moveOf({ game, moves, standings, black, lostAt }, number) {
  const index = number - game.placed - 1;
  if (index < 0) return null;
  const [cell, side] = game.stones[number - 1];
  const own = (/** @type {number} */ at) => percent(side === black ? standings[at].chance : 1 - standings[at].chance);
  const isBlamed = moves[index].isMistake || number === lostAt;
  return { ...moves[index], cell, side, isBlamed, name: game.names[side], fall: `${own(index)} → ${own(index + 1)}` };
}

export class Verdicts {
  #root;
  /** @type {Review | null} */
  #review = null;
  /** The move in whose place the board shows the better line. @type {number | null} */
  #replaced = null;

  /** @param {HTMLElement} root @param {(ply: number) => void} onSeek */
  constructor(root, onSeek) {
    this.#root = root;
    render(
      root,
      html`<section class="card"><div class="summary"></div><div class="chances"></div></section>
      <section class="card moment" aria-live="polite"></section><section class="card mistakes"></section>`,
    );
    const chances = find(".chances", HTMLElement, root);
    chances.onpointerdown = chances.onpointermove = ({ buttons, clientX }) => {
      if (buttons === 1 && this.#review) onSeek(plyUnder(this.#review, chances, clientX));
    };
    root.onclick = (event) => {
      const [control, number] = keyOf(event)?.split("-") ?? [];
      if (!control) return;
      this.#replaced = control === "toggle" && this.#replaced ? null : Number(number);
      onSeek(Number(number));
      revealBoard();
    };
  }

  /** Fills the panel for the position after `ply` stones, and gives its board. @param {Review} review @param {number} ply */
  show(review, ply) {
    if (review !== this.#review || ply !== this.#replaced) this.#replaced = null;
    this.#review = review;
    render(find(".summary", HTMLElement, this.#root), this.#summary(review));
    render(find(".chances", HTMLElement, this.#root), chanceGraph(review, ply));
    render(find(".moment", HTMLElement, this.#root), this.#moment(review, ply));
    render(find(".mistakes", HTMLElement, this.#root), this.#mistakes(review, ply));

    const move = moveOf(review, ply);
    const diagram = diagramOf(review.game, this.#replaced ? ply - 1 : ply);
    if (move && this.#replaced) {
      diagram.ghosts = ghostsOf(review.game, ply - 1, move.line);
      if (!move.line.includes(move.cell)) diagram.marks.push({ cell: move.cell, kind: "played" });
    } else if (move?.isBlamed) {
      diagram.marks.push({ cell: move.cell, kind: "mistake" }, { cell: move.line[0], kind: "best", label: "★" });
    }
    return diagram;
  }

  /** @param {Review} review */
  #summary({ game, black, lostAt }) {
    const players = game.players.map(
      (player, side) =>
        player &&
        html`<p class="player"><i class="${game.looks[side]}"></i>
      <span class="unseen">${game.names[side]}: </span>${player}</p>`,
    );
    return html`<h2 class="headline">${game.result ?? "The game is unfinished"}</h2>
      ${lostAt && html`<p>${game.names[game.stones[lostAt - 1][1]]} lost it at move ${lostAt}.</p>`}${players}
      <h3>${game.names[black]}'s chances</h3>`;
  }

  /** @param {Review} review @param {number} ply */
  #moment(review, ply) {
    const { text } = review.standings[ply - review.game.placed];
    const move = moveOf(review, ply);
    if (!move) return html`<h2>The start <span>${text}</span></h2>`;
    const [best, note] = [move.line[0], review.game.notes[ply - 1]];
    const plain = move.isOpening
      ? "Part of the opening."
      : best === move.cell
        ? "The best move."
        : `${best} was preferred.`;
    return html`<h2>${ply}. ${move.name} ${move.cell} <span>${text}</span></h2>
      <div class="buttons"><p>${move.isBlamed ? html`<b class="bad">A mistake.</b> ${best} was better.` : plain}</p>
      ${best !== move.cell && html`<button data-key="toggle-${ply}" aria-pressed="${`${this.#replaced === ply}`}">Show the line</button>`}</div>
      ${this.#replaced && html`<p class="better">${move.line.join(" ")}</p>`}${note && html`<p class="note">${note}</p>`}`;
  }

  /** @param {Review} review @param {number} ply */
  #mistakes(review, ply) {
    const numbers = new Set([...review.mistakes, ...(review.lostAt ? [review.lostAt] : [])]);
    const rows = [...numbers].map((number) => {
      const move = moveOf(review, number);
      return (
        move &&
        html`<button class="entry" data-key="mistake-${number}" aria-pressed="${`${number === ply}`}">
        <b><i class="${review.game.looks[move.side]}" role="img" aria-label="${move.name}"></i>${number}. ${move.cell}</b>
        <span class="worth bad">${move.fall}</span><span class="line">better: ${move.line.join(" ")}</span></button>`
      );
    });
    return html`<h2>${rows.length > 0 ? "Mistakes, the worst first" : "No mistakes were found"}</h2>${rows}
      <p class="credit">${review.credit}</p>`;
  }
}
