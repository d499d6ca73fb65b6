//! From a board and limits to a move: the proofs, the book, the solver, the duel's tactics and the search.

mod budget;
mod choice;
mod duel;
mod lines;
mod opening;
mod proof_line;
mod proofs;
mod slots;
mod time;
mod toto;

use std::sync::Arc;
use std::time::Duration;

use crate::game::{Board, Cell, CellSet, Family, Rules};
use crate::model::{Score, Weights};
use crate::search::{Limits, Report, Searcher};
use budget::Budget;
pub use choice::{Choice, Source};
pub use proofs::{Proofs, STOCK_PROOFS};
pub use slots::{Slot, Slots, embedded_weights, opening_judge};
pub use time::{TABLE_BYTES, TimeControl, less_margin};

/// The Toto solver's time in an analysis that has no clock.
const SOLVER_TIME: Duration = Duration::from_secs(10);

/// What a player uses beside the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Nothing, so that a match measures its weights.
    SearchOnly,
    /// The proofs, but no play for Connect Five's tie-break.
    NoFours,
    /// All that its contest rewards: the proofs, fours in Connect Five and, on a clock, Toto's book and solver.
    Contest,
}

/// Chooses moves on unfinished boards of one set of rules.
pub struct Player {
    /// The search, with the tables that it keeps from move to move.
    pub engine: Searcher,
    /// Where a proof wins, the player keeps to it.
    pub proofs: Proofs,
    pub style: Style,
}

impl Player {
    /// A player of `rules`, which `weights` must fit.
    pub fn new(rules: Rules, weights: Arc<Weights>, table_bytes: usize, style: Style) -> Player {
        Player { engine: Searcher::new(rules, weights, table_bytes), proofs: Proofs::default(), style }
    }

    /// The move to play. All the searches for it together keep within `limits`.
    pub fn choose(&mut self, board: &Board, limits: &Limits) -> Choice {
        let (proved, engine, rules) = (self.proved_move(board), &mut self.engine, board.rules());
        // The book, the solver and the count of fours are all about a game that goes on until the board is full.
        let style = if board.stone_limit().is_some() { Style::SearchOnly } else { self.style };
        match (style, rules.family(), limits.clock) {
            (Style::Contest, Family::Toto, Some(clock)) => toto::choose(engine, board, clock),
            (Style::Contest, Family::Connect5, _) if let Some(cell) = proved => {
                duel::choose_proved(engine, board, proofs::by_proof(board, cell), Budget::new(limits))
            }
            _ if let Some(cell) = proved => proofs::by_proof(board, cell),
            _ if board.moves().is_empty() => Choice::unsearched(rules.centre(), Score::ZERO, Source::Search),
            (Style::Contest, Family::Connect5, _) => duel::choose(engine, board, Budget::new(limits)).into(),
            _ => engine.search(board, limits).into(),
        }
    }

    fn proved_move(&self, board: &Board) -> Option<Cell> {
        (self.style != Style::SearchOnly).then(|| self.proofs.winning_move(board))?
    }

    /// The `count` best moves, the best first, each with its score and line, and proved if it can be.
    /// A proof's line goes on to the winning row. It plays for no tie-break.
    pub fn best_lines(&mut self, board: &Board, count: usize, limits: &Limits) -> Vec<Choice> {
        let clock = limits.clock.or(Limits::time(SOLVER_TIME).clock);
        let is_toto = board.rules().family() == Family::Toto && board.stone_limit().is_none();
        let solved = clock.filter(|_| is_toto).and_then(|clock| {
            if count > 1 {
                return lines::solve(&mut self.engine, board, count, clock);
            }
            let choice = toto::choose_with_line(&mut self.engine, board, clock);
            (choice.source != Source::Search || limits.clock.is_some()).then(|| vec![choice])
        });
        solved.unwrap_or_else(|| self.search_lines(board, board.empty_cells(), count, limits))
    }

    /// The same by the search and the proofs, among the moves in `allowed`, of which at least one must be legal.
    pub fn search_lines(
        &mut self,
        board: &Board,
        allowed: CellSet,
        count: usize,
        limits: &Limits,
    ) -> Vec<Choice> {
        let (engine, allowed) = (&mut self.engine, allowed & board.empty_cells());
        let mut lines =
            lines::analyse(engine, board, allowed, count, limits).into_iter().map(Choice::from).collect();
        if self.style != Style::SearchOnly {
            self.proofs.settle(engine, board, allowed, &mut lines);
        }
        lines
    }

    /// The `count` best of the legal moves in `allowed`, within `limits`. It plays for no tie-break.
    /// `listener` is given them as they stand after each iteration, and last as they are returned.
    pub fn think_aloud(
        &mut self,
        board: &Board,
        allowed: CellSet,
        count: usize,
        limits: &Limits,
        listener: &mut dyn FnMut(&[Report]),
    ) -> Vec<Report> {
        if count > 1 {
            return lines::search(&mut self.engine, board, allowed, count, None, limits, listener);
        }
        let lines = if let Some(cell) = self.proved_move(board).filter(|&cell| allowed.contains(cell)) {
            vec![proofs::by_proof(board, cell).report]
        } else if board.moves().is_empty() && allowed.contains(board.rules().centre()) {
            vec![self.choose(board, limits).report]
        } else {
            vec![self.engine.search_aloud(board, &allowed, limits, Some(&mut |report| listener(&[report])))]
        };
        listener(&lines);
        lines
    }

    /// The stones to add to a Swap2 opening of 0, 3 or 5. None means taking the other colour.
    pub fn swap2(&mut self, board: &Board, limits: &Limits) -> Vec<Cell> {
        opening::swap2(&mut self.engine, board, &mut Budget::new(limits))
    }

    /// Up to `count` moves in turn from among `cells`, after which the side that is now to move scores near `aim`.
    /// There are fewer if the game ends, or none of the cells may be played.
    pub fn even_moves(
        &mut self,
        board: &Board,
        cells: CellSet,
        count: usize,
        aim: Score,
        limits: &Limits,
    ) -> Vec<Cell> {
        // With a depth, even a forced move is searched for its score.
        let limits = Limits { depth: limits.depth.or(Some(u32::MAX)), ..limits.clone() };
        opening::even_moves(&mut self.engine, board, cells, count, aim, &mut Budget::new(&limits))
    }
}
