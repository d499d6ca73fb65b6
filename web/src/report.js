// The boards in the pages of runs and rating lists.
/** @import { Diagram, GameList } from "./types.js" */
import { Board } from "./board.js";
import { diagramOf, picture } from "./drawing.js";
import { dataIn, find, html, render } from "./markup.js";
import { Stepper } from "./stepper.js";

/** Steps through lists of games. A cell of the cross table chooses the list of its match. @param {HTMLElement} root */
function replay(root) {
  /** @type {GameList[]} */
  const lists = dataIn(root);
  render(
    root,
    html`<div class="choices"><select class="list" aria-label="Match" ${lists.length < 2 && "hidden"}>
    ${lists.map(({ title }) => html`<option>${title}</option>`)}</select><select class="game" aria-label="Game"></select></div>
    <div class="picture"></div><div class="steps"></div><output></output>`,
  );
  const listChoice = find(".list", HTMLSelectElement, root);
  const gameChoice = find(".game", HTMLSelectElement, root);
  const board = new Board(find(".picture", HTMLElement, root));
  const stepper = new Stepper(find(".steps", HTMLElement, root), show);
  const scores = [...document.querySelectorAll("[data-match]")];

  /** @param {number} [chosenPly] */
  function show(chosenPly) {
    const [, game] = lists[listChoice.selectedIndex].games[gameChoice.selectedIndex];
    const ply = chosenPly ?? game.stones.length;
    board.show(diagramOf(game, ply));
    stepper.show(game, ply);
    const players = game.players.map((player, side) => player && `${game.names[side]}: ${player}`);
    const move = ply > 0 ? `${ply}. ${game.stones[ply - 1][0]}, ${game.notes[ply - 1] || "opening"}` : "Empty board";
    const lines = [...players, move, ply === game.stones.length && game.result];
    find("output", HTMLElement, root).textContent = lines.filter(Boolean).join("\n");
  }

  /** @param {number} index */
  function choose(index) {
    listChoice.selectedIndex = index;
    gameChoice.replaceChildren(...lists[index].games.map(([title]) => new Option(title)));
    for (const score of scores) score.classList.toggle("chosen", score.getAttribute("data-match") === lists[index].key);
    show();
  }

  for (const score of scores) {
    const index = lists.findIndex(({ key }) => key === score.getAttribute("data-match"));
    if (index >= 0) score.addEventListener("click", () => choose(index));
  }
  listChoice.onchange = () => choose(listChoice.selectedIndex);
  gameChoice.onchange = () => show();
  root.onkeydown = (event) => stepper.obey(event);
  choose(0);
}

for (const root of document.querySelectorAll(".replay")) {
  if (root instanceof HTMLElement) replay(root);
}
for (const root of document.querySelectorAll(".pattern")) {
  render(root, picture(/** @type {Diagram} */ (dataIn(root))));
}
