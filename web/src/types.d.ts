// What the scripts exchange with rowsmith's `src/web`, and with each other.

/** In pos notation, as `h8`. */
export type Cell = string;
/** 0 for the first player, 1 for the second. */
export type Side = number;
export type Look = "black" | "white" | "cross" | "nought";

export interface Piece {
  cell: Cell;
  look: Look;
  number?: number;
}

export interface Mark {
  cell: Cell;
  kind: "last" | "won" | "mistake" | "played" | "forbidden" | "block" | "ring" | "best" | "good" | "poor";
  label?: string;
}

/** Everything that a board shows. */
export interface Diagram {
  width: number;
  height: number;
  hasSquares?: boolean;
  /** Without coordinates. */
  isBare?: boolean;
  pieces: Piece[];
  /** The winning rows. */
  rows?: Cell[][];
  /** Stones of a line that is not yet played. */
  ghosts?: Piece[];
  marks?: Mark[];
  heat?: [Cell, number][];
}

export interface Game {
  rules: string;
  width: number;
  height: number;
  looks: Look[];
  /** The sides' names, as `Black`. */
  names: string[];
  players: string[];
  stones: [Cell, Side][];
  /** How many of the stones were set up, and have no order. */
  placed: number;
  /** After the last stone. */
  toMove: Side;
  isOver: boolean;
  result: string | null;
  rows: Cell[][];
  /** By the number of stones down. Empty but for renju. */
  forbidden: Cell[][];
  notes: string[];
}

/** A game that the engine can work on. */
export interface OpenGame extends Game {
  sgf: string;
  /** Its moves as they go into an address. */
  link: string;
  /** The weights that play it. */
  slot: string;
}

/** Games with their titles, in a report. */
export interface GameList {
  key: string;
  title: string;
  games: [string, Game][];
}

/** How a position stands. */
export interface Standing {
  /** Black's expected result, from 0 to 1. */
  chance: number;
  /** As `Black 73%` or `Black wins in 7`. */
  text: string;
}

export interface Judged {
  isMistake: boolean;
  isOpening: boolean;
  /** The best move in its place, and the play after that. */
  line: Cell[];
}

export interface Review {
  game: Game;
  /** The side whose chances are shown. */
  black: Side;
  /** For each position from the end of the set-up on. */
  standings: Standing[];
  /** For each move from there on. */
  moves: Judged[];
  /** Move numbers, the worst first. */
  mistakes: number[];
  lostAt: number | null;
  credit: string;
  /** The game with the review's remarks. */
  sgf: string;
}

export interface Candidate {
  line: Cell[];
  standing: Standing;
  /** The mover's expected result. */
  chance: number;
  /** What fits on a stone: a percentage, or a proof as `W7`. */
  label: string;
  isProved: boolean;
}

export interface Advice {
  candidates: Candidate[];
  depth: number;
  nodes: number;
  millis: number;
}

/** What the weights make of a position with no search. */
export interface Insight {
  score: number;
  policy: [Cell, number][];
  patterns: { side: Side; picture: Diagram; cells: Cell[]; worth: number }[];
}

export interface Variant {
  rules: string;
  width: number;
  height: number;
  length: number;
}

export interface Catalogue {
  families: { title: string; about: string; isSquare: boolean; usual: string; variants: Variant[] }[];
  levels: string[];
}

interface At {
  sgf: string;
  ply: number;
}

/** A node limit takes the place of the time. */
interface Effort {
  millis: number;
  nodes: number | null;
}

/** The engine's requests, each with its answer. */
export interface Calls {
  catalogue: [{ slots: string[] }, Catalogue];
  /** The bytes are a weights file. */
  weights: [{}, null];
  /** The bytes are a file, or pasted text if there is no name. */
  open: [{ name: string | null; usual: string; number: number }, { game: OpenGame; count: number; warnings: string[] }];
  play: [At & { cell: Cell; refusesFoul?: boolean; players?: string[] }, OpenGame];
  cut: [At, OpenGame];
  /** Makes the position a set-up, with one cell given to `side` or emptied. */
  edit: [At & { cell: Cell | null; side: Side | null; toMove: Side }, OpenGame];
  choose: [{ sgf: string; level: number; nodes: number | null; seed: number }, Cell];
  advise: [At & Effort & { count: number }, Advice];
  inspect: [At, Insight];
  review: [{ sgf: string } & Effort, Review];
}

export type Reply = { progress: number } | { answer: unknown } | { error: string };

export type TabName = "play" | "analyse" | "review";

export interface Position {
  game: OpenGame;
  ply: number;
}

/** All that a reload brings back. */
export interface State {
  tab: TabName;
  /** The game against the bot. */
  duel: OpenGame;
  level: number;
  /** The person's side in that game. */
  you: Side;
  /** What is analysed and reviewed. */
  study: Position;
  /** Where the study left its game for a branch. */
  trunk: Position | null;
  /** The game against the bot when it last became the study. */
  studied: string | null;
  /** The latest reviews, by the SGF of their games. */
  reviews: [string, Review][];
  nodes: number | null;
}

/** Work for the engine, which goes on for as long as the tab names the same `key`. */
export interface Job {
  key: string;
  run(signal: AbortSignal): Promise<void>;
}

export interface Tab {
  /** Fills the tab's panel, and says what the board shows. */
  draw(): { diagram: Diagram; inHand: Look | null };
  pick(cell: Cell): void;
  job(): Job | null;
  /** Gives up the job, which has failed. */
  halt(): void;
}
