// The tab in which stones are placed freely, and the search deepens for as long as they stay.
/** @import { Advice, Diagram, Insight, Mark, Tab } from "./types.js" */
/** @import { Store } from "./store.js" */
import { revealBoard } from "./board.js";
import { diagramOf, ghostsOf, sideAt } from "./drawing.js";
import { candidateList, candidateMarks, effortText, patternList } from "./findings.js";
import { find, html, keyOf, percent, render } from "./markup.js";

/** Each search takes longer than the one before, and starts from its tables. Together they take some minutes. */
const ROUND_MILLIS = [50, 100, 150, 250, 400, 700, 1200, 2000, 3500, 6000, 10_000, 20_000, 40_000, 80_000];

/** @param {Store} store @returns {Tab} */
export function analyseTab(store) {
  const { referee, thinker } = store;
  const form = find("#analyse", HTMLFormElement);
  const [candidates, patterns] = ["#candidates", "#patterns"].map((id) => find(id, HTMLElement));
  const [pause, turn] = ["#search", "#turn"].map((id) => find(id, HTMLButtonElement));
  /** @param {"overlay" | "tool" | "count"} name */
  const field = (name) => /** @type {RadioNodeList | HTMLSelectElement} */ (form.elements.namedItem(name));
  let isStopped = false;
  /** What is known of the position with this key, and which parts of it the person points at. */
  let found = nothingFound("");

  /** @param {string} key */
  function nothingFound(key) {
    return {
      key,
      /** @type {Advice | null} */ advice: null,
      /** @type {Insight | null} */ insight: null,
      /** @type {number | null} */ hovered: null,
      /** @type {number | null} */ pattern: null,
      line: 0,
      rounds: 0,
    };
  }

  const isOver = () => store.state.study.game.isOver && store.state.study.ply === store.state.study.game.stones.length;
  const isDone = () => isOver() || found.rounds >= ROUND_MILLIS.length;

  /** @param {Diagram & { marks: Mark[] }} diagram */
  function overlay(diagram) {
    const { game, ply } = store.state.study;
    const { advice, insight, hovered, pattern, line } = found;
    const kind = hovered === null ? field("overlay").value : "line";
    if (pattern !== null)
      diagram.marks.push(
        ...(insight?.patterns[pattern].cells ?? []).map((cell) => /** @type {Mark} */ ({ cell, kind: "ring" })),
      );
    else if (kind === "moves") diagram.marks.push(...candidateMarks(advice?.candidates ?? []));
    else if (kind === "line") diagram.ghosts = ghostsOf(game, ply, advice?.candidates[hovered ?? line]?.line ?? []);
    else if (kind === "policy") diagram.heat = insight?.policy;
    return diagram;
  }

  /** @param {AbortSignal} signal */
  async function deepen(signal) {
    const {
      study: {
        game: { sgf, slot },
        ply,
      },
      nodes,
    } = store.state;
    const own = found;
    own.insight ??= await thinker.ask("inspect", { sgf, ply }, { slot, signal });
    store.redraw();
    while (!isStopped && own.rounds < ROUND_MILLIS.length) {
      const request = { sgf, ply, count: Number(field("count").value), millis: ROUND_MILLIS[own.rounds], nodes };
      own.advice = await thinker.ask("advise", request, { slot, signal });
      const isSettled = nodes !== null || own.advice.candidates.every(({ isProved }) => isProved);
      own.rounds = isSettled ? Infinity : own.rounds + 1;
      store.redraw();
    }
  }

  /** @param {Partial<typeof found>} changes */
  function point(changes) {
    Object.assign(found, changes);
    store.redraw();
  }

  form.onsubmit = (event) => event.preventDefault();
  form.onchange = () => point({ pattern: null });
  pause.onclick = () => {
    isStopped = !isStopped;
    store.redraw();
  };
  turn.onclick = () =>
    store.attempt(() => {
      const { game, ply } = store.state.study;
      store.branch(referee.ask("edit", { sgf: game.sgf, ply, cell: null, side: null, toMove: 1 - sideAt(game, ply) }));
    });
  find("#play-on", HTMLButtonElement).onclick = () => {
    const { game, ply } = store.state.study;
    const duel = referee.ask("cut", { sgf: game.sgf, ply });
    store.replace({ tab: "play", duel, you: duel.toMove, studied: duel.sgf });
  };
  candidates.onclick = (event) => {
    if (!keyOf(event)) return;
    const line = Number(keyOf(event));
    field("overlay").value = field("overlay").value === "line" && line === found.line ? "moves" : "line";
    point({ line, pattern: null, hovered: null });
  };
  candidates.onpointermove = (event) => {
    const hovered = event.pointerType === "mouse" && keyOf(event) ? Number(keyOf(event)) : null;
    if (hovered !== found.hovered) point({ hovered });
  };
  candidates.onpointerleave = () => point({ hovered: null });
  patterns.onclick = (event) => {
    if (!keyOf(event)) return;
    point({ pattern: Number(keyOf(event)) === found.pattern ? null : Number(keyOf(event)) });
    revealBoard();
  };

  return {
    draw() {
      const {
        study: { game, ply },
        nodes,
      } = store.state;
      const key = `${field("count").value} ${nodes} ${ply} ${game.sgf}`;
      if (key !== found.key) found = nothingFound(key);
      const { advice, insight } = found;
      const [mover, standing] = [sideAt(game, ply), advice?.candidates[0].standing];

      const waiting = isStopped || isDone() ? "Stopped" : "Searching…";
      find("#verdict", HTMLElement).textContent = isOver() ? game.result : (standing?.text ?? waiting);
      find("#effort", HTMLElement).textContent = advice && effortText(advice);
      find("#meter", HTMLElement).hidden = isOver();
      if (standing) find("#meter", HTMLElement).style.setProperty("--chance", percent(standing.chance));
      find("#chances", HTMLElement).textContent = `Best moves, with ${game.names[mover]}'s chances`;
      pause.textContent = isStopped ? "Go on" : "Stop";
      pause.disabled = isDone();
      turn.textContent = `Let ${game.names[1 - mover]} move`;
      find("#play-on", HTMLButtonElement).disabled = isOver();
      game.names.forEach((name, side) => (find(`#stone-${side}`, HTMLElement).textContent = name));
      candidates.style.setProperty("--rows", field("count").value);
      render(
        candidates,
        candidateList(advice?.candidates ?? [], field("overlay").value === "line" ? found.line : null),
      );
      render(
        patterns,
        insight
          ? patternList(insight, game, mover, found.pattern)
          : html`<p>${isOver() ? "The game is over." : "…"}</p>`,
      );

      const tool = field("tool").value;
      const inHand = tool === "move" ? !isOver() && game.looks[mover] : game.looks[Number(tool)];
      return { diagram: overlay(diagramOf(game, ply)), inHand: inHand || null };
    },

    pick(cell) {
      const { game, ply } = store.state.study;
      const owner = game.stones.slice(0, ply).find(([taken]) => taken === cell)?.[1] ?? null;
      const tool = field("tool").value;
      if (tool === "move") return owner === null && !isOver() ? store.explore(cell) : undefined;
      // The same stone again takes it away.
      const side = tool === "erase" || Number(tool) === owner ? null : Number(tool);
      if (side !== owner)
        store.branch(referee.ask("edit", { sgf: game.sgf, ply, cell, side, toMove: sideAt(game, ply) }));
    },

    halt() {
      found.rounds = Infinity;
    },

    job: () => (isDone() ? null : { key: `analyse ${isStopped} ${found.key}`, run: deepen }),
  };
}
