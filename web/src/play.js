// The tab for a game against the bot.
/** @import { Cell, Job, Tab } from "./types.js" */
/** @import { Store } from "./store.js" */
import { diagramOf } from "./drawing.js";
import { find, html, render } from "./markup.js";

const HINT_MILLIS = 1000;

/** @param {Store} store @param {string} botName @param {string[]} levels @returns {Tab} */
export function playTab(store, botName, levels) {
  const { referee, thinker } = store;
  const [undo, hint, pause] = ["#undo", "#hint", "#pause"].map((id) => find(id, HTMLButtonElement));
  const [level, side] = ["#level", "#side"].map((id) => find(id, HTMLSelectElement));
  /** The game in which the bot was stopped. */
  let pausedAt = "";
  /** The game in which a hint was asked for, and the hint once it has come. @type {{ sgf: string, cell?: Cell, text?: string }} */
  let advice = { sgf: "" };

  const isBotsTurn = () => !store.state.duel.isOver && store.state.duel.toMove !== store.state.you;
  const isThinking = () => isBotsTurn() && pausedAt !== store.state.duel.sgf;
  const hintNow = () => (advice.sgf === store.state.duel.sgf && !isBotsTurn() ? advice : null);

  /** The ply of the person's latest move, or -1. */
  function latestOwnMove() {
    const { duel, you } = store.state;
    return duel.stones.findLastIndex(([, side], ply) => side === you && ply >= duel.placed);
  }

  /** @param {Cell} cell @param {boolean} refusesFoul */
  function move(cell, refusesFoul) {
    const { duel, you, level } = store.state;
    const players = [0, 1].map((side) => (side === you ? "person" : `${botName}, level ${level}`));
    store.change({ duel: referee.ask("play", { sgf: duel.sgf, ply: duel.stones.length, cell, refusesFoul, players }) });
  }

  function status() {
    const { duel } = store.state;
    if (duel.isOver) return duel.result;
    if (isBotsTurn()) return isThinking() ? `${botName} is thinking…` : `${botName} is stopped`;
    return `Your move, as ${duel.names[duel.toMove]}`;
  }

  function detail() {
    const { stones, names, placed } = store.state.duel;
    const [cell, mover] = stones.at(-1) ?? [];
    if (hintNow()) return advice.cell ? `Try ${advice.cell}. ${advice.text}.` : "Looking for a hint…";
    return stones.length > placed
      ? `${stones.length}. ${names[mover ?? 0]} played ${cell}.`
      : "Choose a cell on the board.";
  }

  render(
    level,
    levels.map((name, index) => html`<option>${index + 1}. ${name}</option>`),
  );
  level.onchange = () => store.change({ level: level.selectedIndex + 1 });
  side.onchange = () => store.change({ you: side.selectedIndex });
  undo.onclick = () =>
    store.attempt(() => {
      if (latestOwnMove() >= 0)
        store.change({ duel: referee.ask("cut", { sgf: store.state.duel.sgf, ply: latestOwnMove() }) });
    });
  hint.onclick = () => {
    advice = hintNow() ?? { sgf: store.state.duel.sgf };
    store.redraw();
  };
  pause.onclick = () => {
    pausedAt = isThinking() ? store.state.duel.sgf : "";
    store.redraw();
  };

  return {
    draw() {
      const { duel, you } = store.state;
      if (!isBotsTurn()) pausedAt = "";
      find("#play-status", HTMLElement).textContent = status();
      find("#play-detail", HTMLElement).textContent = detail();
      render(
        side,
        duel.names.map((name, index) => html`<option>${name}, ${["first", "second"][index]}</option>`),
      );
      side.selectedIndex = you;
      level.selectedIndex = store.state.level - 1;
      undo.disabled = latestOwnMove() < 0;
      hint.disabled = duel.isOver || isBotsTurn();
      pause.disabled = !isBotsTurn();
      pause.textContent = isBotsTurn() && !isThinking() ? "Go on" : "Stop";
      const diagram = diagramOf(duel, duel.stones.length);
      if (hintNow() && advice.cell) diagram.marks.push({ cell: advice.cell, kind: "best", label: "★" });
      return { diagram, inHand: hint.disabled ? null : duel.looks[you] };
    },

    pick(cell) {
      const { duel } = store.state;
      if (!duel.isOver && !isBotsTurn() && duel.stones.every(([taken]) => taken !== cell)) move(cell, true);
    },

    halt() {
      pausedAt = store.state.duel.sgf;
      advice = { sgf: "" };
    },

    /** @returns {Job | null} */
    job() {
      const { duel, level, nodes } = store.state;
      const { sgf, slot } = duel;
      if (isThinking()) {
        const request = { sgf, level, nodes, seed: crypto.getRandomValues(new Uint32Array(1))[0] };
        return {
          key: `move ${level} ${sgf}`,
          run: async (signal) => move(await thinker.ask("choose", request, { slot, signal }), false),
        };
      }
      if (!hintNow() || advice.cell) return null;
      return {
        key: `hint ${sgf}`,
        async run(signal) {
          const request = { sgf, ply: duel.stones.length, count: 1, millis: HINT_MILLIS, nodes };
          const [{ line, standing }] = (await thinker.ask("advise", request, { slot, signal })).candidates;
          advice = { sgf, cell: line[0], text: standing.text };
          store.redraw();
        },
      };
    },
  };
}
