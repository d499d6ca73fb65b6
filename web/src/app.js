// The page that `rowsmith ship --web` writes: one board, and three tabs that use it.
/** @import { Job, Tab, TabName } from "./types.js" */
import { TABS, positionOf } from "./address.js";
import { analyseTab } from "./analyse.js";
import { Board } from "./board.js";
import { rulesChooser } from "./chooser.js";
import { offerFiles } from "./files.js";
import { dataIn, find } from "./markup.js";
import { packedSlots, unpack } from "./packed.js";
import { playTab } from "./play.js";
import { startReferee } from "./referee.js";
import { reviewTab } from "./review.js";
import { Stepper } from "./stepper.js";
import { Store } from "./store.js";
import { offerThemes } from "./theme.js";
import { Thinker } from "./thinker.js";

/** Keeps the one job running that is wanted. @param {(cause: unknown) => void} onFailure */
function jobRunner(onFailure) {
  /** @type {{ key?: string, controller: AbortController }} */
  let running = { controller: new AbortController() };
  return (/** @type {Job | null} */ job) => {
    if (job?.key === running.key) return;
    running.controller.abort();
    running = { key: job?.key, controller: new AbortController() };
    const { signal } = running.controller;
    job?.run(signal).catch((cause) => signal.aborted || onFailure(cause));
  };
}

/** The game against the bot becomes the study if it has moved on since it last did. @param {Store} store @param {TabName} tab */
function openTab(store, tab) {
  const { duel, studied, study } = store.state;
  const isNews = duel.sgf !== studied && (duel.stones.length > 0 || study.game.stones.length === 0);
  if (store.state.tab !== "play" || tab === "play" || !isNews) return store.change({ tab });
  store.replace({ tab, study: { game: duel, ply: duel.stones.length }, trunk: null, studied: duel.sgf });
}

/** @param {Store} store @param {string} rules */
function newGame(store, rules) {
  const game = store.referee.read(rules, "");
  store.replace(store.state.tab === "play" ? { duel: game } : { study: { game, ply: 0 }, trunk: null });
}

async function start() {
  /** @type {{ name: string, rules: string, build: string }} */
  const page = dataIn(document);
  const module = await WebAssembly.compile(await unpack("#engine"));
  const referee = await startReferee(module);
  const { families, levels } = referee.ask("catalogue", { slots: packedSlots() });
  const store = new Store(referee, new Thinker(module), { ...page, levels: levels.length });

  /** @type {Record<TabName, Tab>} */
  const tabs = { play: playTab(store, page.name, levels), analyse: analyseTab(store), review: reviewTab(store) };
  const board = new Board(find("#board", HTMLElement), (cell) => store.attempt(() => tabs[store.state.tab].pick(cell)));
  const steps = find("#steps", HTMLElement);
  const stepper = new Stepper(steps, (ply) => store.seek(ply));
  const showRules = rulesChooser(families, (rules) => store.attempt(() => newGame(store, rules)));
  const keepRunning = jobRunner((cause) => {
    tabs[store.state.tab].halt();
    store.redraw();
    store.complain(cause);
  });

  store.redraw = () => {
    const { tab, trunk } = store.state;
    const { game, ply } = positionOf(store.state);
    for (const name of TABS) {
      find(`#${name}`, HTMLElement).hidden = name !== tab;
      find(`#to-${name}`, HTMLElement).ariaPressed = `${name === tab}`;
    }
    const { diagram, inHand } = tabs[tab].draw();
    board.show(diagram, inHand);
    stepper.show(game, ply);
    steps.hidden = tab === "play";
    find("#branch", HTMLElement).hidden = tab === "play" || !trunk;
    showRules(game.rules);
    keepRunning(tabs[tab].job());
  };
  for (const name of TABS) find(`#to-${name}`, HTMLElement).onclick = () => store.attempt(() => openTab(store, name));
  for (const button of document.querySelectorAll(".new")) {
    button.addEventListener("click", () => store.attempt(() => newGame(store, positionOf(store.state).game.rules)));
  }
  find("#branch button", HTMLElement).onclick = () =>
    store.replace({ study: store.state.trunk ?? store.state.study, trunk: null });
  document.onkeydown = (event) => void (store.state.tab === "play" || stepper.obey(event));
  offerFiles(store, module);
  store.redraw();
  find("main", HTMLElement).hidden = false;
}

offerThemes();
start().then(
  () => find("#loading", HTMLElement).remove(),
  (cause) => (find("#loading", HTMLElement).textContent = `This browser cannot run the engine: ${cause}`),
);
