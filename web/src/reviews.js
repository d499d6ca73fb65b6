// The page that `rowsmith analyze --out x.html` writes: one review, or a list of them.
/** @import { Review } from "./types.js" */
import { Board } from "./board.js";
import { dataIn, find, html, keyOf, render } from "./markup.js";
import { saveSgf } from "./save.js";
import { Stepper } from "./stepper.js";
import { offerThemes } from "./theme.js";
import { Verdicts, moveOf, turningPoint } from "./verdicts.js";

/** Each with where its game came from. @type {[string, Review][]} */
const reviews = dataIn(document);
const list = find("#games", HTMLElement);
const board = new Board(find("#board", HTMLElement));
const stepper = new Stepper(find("#steps", HTMLElement), seek);
const verdicts = new Verdicts(find("#verdicts", HTMLElement), seek);
let chosen = 0;

/** @param {[string, Review]} entry @param {number} index */
function listRow([origin, review], index) {
  const number = turningPoint(review);
  const move = number ? moveOf(review, number) : null;
  const { players, looks, result } = review.game;
  return html`<tr data-key="${index}" class="${index === chosen && "chosen"}">
    <td class="name"><button data-key="${index}" title="${origin}">${origin}</button></td>
    <td>${review.lostAt ?? ""}</td>
    <td class="name">${move && html`<i class="${looks[move.side]}"></i>${number}. ${move.cell} <span class="bad">${move.fall}</span>`}</td>
    <td>${review.mistakes.length}</td>
    <td class="name">${players.map((player, side) => player && html`<span class="player"><i class="${looks[side]}"></i>${player}</span>`)}</td>
    <td class="name">${result ?? "Unfinished"}</td></tr>`;
}

/** @param {number} ply */
function seek(ply) {
  const [, review] = reviews[chosen];
  board.show(verdicts.show(review, ply));
  stepper.show(review.game, ply);
}

/** @param {number} index */
function choose(index) {
  chosen = index;
  const [, review] = reviews[index];
  render(find("tbody", HTMLElement, list), reviews.map(listRow));
  seek(turningPoint(review) ?? review.game.stones.length);
}

/** The game that the address names, counted from 1. */
function chooseByAddress() {
  const index = Number(location.hash.slice(1)) - 1;
  choose(index in reviews ? index : 0);
}

offerThemes();
list.hidden = reviews.length < 2;
list.addEventListener("click", (event) => {
  if (keyOf(event)) location.hash = `${Number(keyOf(event)) + 1}`;
});
find("#save", HTMLElement).onclick = () => saveSgf("review", reviews[chosen][1].sgf);
document.onkeydown = (event) => stepper.obey(event);
addEventListener("hashchange", chooseByAddress);
chooseByAddress();
