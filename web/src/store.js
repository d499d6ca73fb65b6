// The state of the page, and what the tabs need to change it.
/** @import { Cell, OpenGame, State } from "./types.js" */
/** @import { Referee } from "./referee.js" */
/** @import { Thinker } from "./thinker.js" */
import { addressOf, stateAt } from "./address.js";
import { find } from "./markup.js";

/** Browsers refuse more than about three changes of the history a second, if they go on for long. */
const STEP_MILLIS = 350;

export class Store {
  /** Draws the page. It is called after every change. */
  redraw = () => {};
  #page;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {Referee} referee @param {Thinker} thinker
   * @param {{ rules: string, levels: number, build: string }} page
   */
  constructor(referee, thinker, page) {
    this.referee = referee;
    this.thinker = thinker;
    this.#page = page;
    /** @type {State} */
    this.state = stateAt("", referee, page);
    this.#restore();
    addEventListener("popstate", () => {
      clearTimeout(this.#timer);
      this.say("");
      this.#restore();
      this.redraw();
    });
  }

  /** @param {Partial<State>} changes */
  change(changes) {
    this.state = { ...this.state, ...changes };
    this.#keep("replaceState");
    this.redraw();
  }

  /** A change that gives up a game. The browser's Back button returns to it. @param {Partial<State>} changes */
  replace(changes) {
    this.#keep("replaceState");
    this.state = { ...this.state, ...changes };
    this.#keep("pushState");
    this.redraw();
  }

  /** @param {number} ply */
  seek(ply) {
    this.state = { ...this.state, study: { ...this.state.study, ply } };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#keep("replaceState"), STEP_MILLIS);
    this.redraw();
  }

  /** Plays `cell` in the study: along its game, or on a branch from it. @param {Cell} cell */
  explore(cell) {
    const { game, ply } = this.state.study;
    if (game.stones[ply]?.[0] === cell) this.change({ tab: "analyse", study: { game, ply: ply + 1 } });
    else this.branch(this.referee.ask("play", { sgf: game.sgf, ply, cell }));
  }

  /** Makes `next` the study, and remembers a game whose moves it would lose. @param {OpenGame} next */
  branch(next) {
    const { study, trunk } = this.state;
    const { stones, placed } = study.game;
    const losesMoves = stones.length > placed && (study.ply < stones.length || next.placed === next.stones.length);
    this.change({
      tab: "analyse",
      study: { game: next, ply: next.stones.length },
      trunk: trunk ?? (losesMoves ? study : null),
    });
  }

  /** Shows a message above the panel, or with no text takes it away. @param {string} text */
  say(text, isFault = false) {
    const message = find("#message", HTMLElement);
    message.textContent = text;
    message.classList.toggle("fault", isFault);
    if (text) message.scrollIntoView({ block: "nearest" });
  }

  /** Does what the person asked for, or says why not. @param {() => unknown} action */
  async attempt(action) {
    this.say("");
    try {
      await action();
    } catch (cause) {
      this.complain(cause);
    }
  }

  /** @param {unknown} cause */
  complain(cause) {
    this.say(cause instanceof Error ? cause.message : String(cause), true);
  }

  /** @param {"pushState" | "replaceState"} how */
  #keep(how) {
    clearTimeout(this.#timer);
    history[how]({ build: this.#page.build, state: this.state }, "", addressOf(this.state));
  }

  #restore() {
    try {
      // Another build of the page may have kept a state of another shape.
      const isKept = history.state?.build === this.#page.build;
      this.state = isKept ? history.state.state : stateAt(location.hash, this.referee, this.#page);
    } catch (cause) {
      this.say(`This link is wrong: ${cause instanceof Error ? cause.message : cause}`, true);
    }
  }
}
