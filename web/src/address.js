// The position in the address, which a link shares, and the whole state in the history, which a reload keeps.
/** @import { Position, State, TabName } from "./types.js" */
/** @import { Referee } from "./referee.js" */

/** @type {TabName[]} */
export const TABS = ["play", "analyse", "review"];
const USUAL_LEVEL = 3;

/** The game that the board shows. @param {State} state @returns {Position} */
export function positionOf({ tab, duel, study }) {
  return tab === "play" ? { game: duel, ply: duel.stones.length } : study;
}

/** @param {State} state */
export function addressOf(state) {
  const { tab, level, you, nodes } = state;
  const { game, ply } = positionOf(state);
  const fields = {
    tab,
    rules: game.rules,
    game: game.link,
    ply: ply < game.stones.length ? `${ply}` : "",
    level: tab === "play" ? `${level}` : "",
    you: tab === "play" && you === 1 ? "second" : "",
    nodes: nodes ? `${nodes}` : "",
  };
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  return `#${query}`.replaceAll("%3A", ":").replaceAll("%2C", ",");
}

/**
 * The state that an address stands for. It throws if the address is wrong.
 * @param {string} address @param {Referee} referee @param {{ rules: string, levels: number }} page @returns {State}
 */
export function stateAt(address, referee, page) {
  const query = new URLSearchParams(address.slice(1));
  /** @param {string} key @param {number} least @param {number} most */
  function number(key, least, most) {
    const value = Number(query.get(key));
    if (!query.has(key)) return null;
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new Error(`${key} is ${least} to ${most}, not ${query.get(key)}`);
  }
  const game = referee.read(query.get("rules") ?? page.rules, query.get("game") ?? "");
  const tab = TABS.find((tab) => tab === query.get("tab")) ?? (game.stones.length > 0 ? "analyse" : "play");
  return {
    tab,
    duel: tab === "play" ? game : referee.read(game.rules, ""),
    level: number("level", 1, page.levels) ?? USUAL_LEVEL,
    you: query.get("you") === "second" ? 1 : 0,
    study: { game, ply: number("ply", game.placed, game.stones.length) ?? game.stones.length },
    trunk: null,
    studied: null,
    reviews: [],
    nodes: number("nodes", 1, 1e9),
  };
}
