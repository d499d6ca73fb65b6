// The tab that judges every move of the study.
/** @import { Review, State, Tab } from "./types.js" */
/** @import { Store } from "./store.js" */
import { diagramOf } from "./drawing.js";
import { find } from "./markup.js";
import { Verdicts, turningPoint } from "./verdicts.js";

/** Enough for a game and the branches that are tried on it. */
const REVIEWS_KEPT = 4;

/** The review of the study, if it has one. @param {State} state @returns {Review | undefined} */
export function reviewOf({ reviews, study }) {
  return reviews.find(([sgf]) => sgf === study.game.sgf)?.[1];
}

/** @param {Store} store @returns {Tab} */
export function reviewTab(store) {
  const root = find("#verdicts", HTMLElement);
  const verdicts = new Verdicts(root, (ply) => store.seek(ply));
  const [progress, pause] = [find("#reviewing progress", HTMLProgressElement), find("#halt", HTMLButtonElement)];
  const time = find("#review-time", HTMLSelectElement);
  /** The game whose review was stopped. */
  let stoppedAt = "";

  const hasMoves = () => store.state.study.game.stones.length > store.state.study.game.placed;
  const isStopped = () => stoppedAt === store.state.study.game.sgf;
  const otherReviews = () => store.state.reviews.filter(([sgf]) => sgf !== store.state.study.game.sgf);

  /** @param {AbortSignal} signal */
  async function judge(signal) {
    const {
      study: { game },
      nodes,
    } = store.state;
    const onProgress = (/** @type {number} */ share) => void (progress.value = share);
    onProgress(0);
    const request = { sgf: game.sgf, millis: Number(time.value), nodes };
    const review = await store.thinker.ask("review", request, { slot: game.slot, signal, onProgress });
    const { ply } = store.state.study;
    const study = { game, ply: ply === game.stones.length ? (turningPoint(review) ?? ply) : ply };
    store.change({ study, reviews: [[game.sgf, review], ...otherReviews().slice(0, REVIEWS_KEPT - 1)] });
  }

  pause.onclick = () => {
    stoppedAt = isStopped() ? "" : store.state.study.game.sgf;
    store.redraw();
  };
  time.onchange = () => store.change({ reviews: otherReviews() });

  return {
    draw() {
      const [{ game, ply }, review] = [store.state.study, reviewOf(store.state)];
      find("#no-game", HTMLElement).hidden = hasMoves();
      find("#review-settings", HTMLElement).hidden = !hasMoves() || store.state.nodes !== null;
      find("#reviewing", HTMLElement).hidden = !hasMoves() || Boolean(review);
      find("#reviewing h2", HTMLElement).textContent = isStopped() ? "The review is stopped" : "Reviewing…";
      pause.textContent = isStopped() ? "Start again" : "Stop";
      root.hidden = !review;
      return { diagram: review ? verdicts.show(review, ply) : diagramOf(game, ply), inHand: null };
    },

    pick(cell) {
      const { game, ply } = store.state.study;
      const isOver = game.isOver && ply === game.stones.length;
      if (!isOver && game.stones.slice(0, ply).every(([taken]) => taken !== cell)) store.explore(cell);
    },

    halt() {
      stoppedAt = store.state.study.game.sgf;
    },

    job() {
      const isWanted = hasMoves() && !isStopped() && !reviewOf(store.state);
      return isWanted ? { key: `review ${time.value} ${store.state.study.game.sgf}`, run: judge } : null;
    },
  };
}
