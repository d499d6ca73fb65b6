//! The root of the search: iterative deepening with aspiration windows.

use std::collections::BTreeSet;

use super::history::History;
use super::limits::{LimitTracker, Limits, Unrest};
use super::moves::{Choices, MoveList, Shortlist};
use super::node::Node;
use super::params::PLY;
use super::prover::Prover;
use super::tactics::Tactic;
use super::tree::Tree;
use super::vcf;
use crate::game::{Board, Cell, CellSet, Side};
use crate::model::Score;
use crate::position::Threats;

const MAX_DEPTH: u32 = 120;
/// The first iterations' scores swing too much to aim a window at.
const FULL_WINDOW_DEPTHS: u32 = 3;
/// The most fours in a win that the root looks for before it searches.
const ROOT_FOURS: i32 = 24;

/// In renju the root tries one four for so many nodes of its tree, up to a number that bounds their memory.
const NODES_FOR_A_FOUR: u64 = 16;
const MOST_FOURS: u64 = 20_000;

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The move to play; always legal.
    pub best: Cell,
    /// For the side to move.
    pub score: Score,
    /// The last iteration that finished.
    pub depth: u32,
    /// Moves tried in the search.
    pub nodes: u64,
    /// The expected play, starting with `best`.
    pub line: Vec<Cell>,
}

/// Who is told what each iteration has found, with the nodes of the first thread.
pub type Listener<'a> = Option<&'a mut dyn FnMut(Report)>;

impl Tree {
    /// Gets ready to search `board`.
    pub fn begin(&mut self, board: &Board, limits: &Limits) {
        self.path.begin(board);
        self.refuted = CellSet::EMPTY;
        self.tracker = LimitTracker::new(limits);
    }

    /// A win or a loss that needs no tree. Those in one move come first and ignore every limit.
    pub fn outright(&mut self, allowed: CellSet) -> Option<Report> {
        let (position, tracker) = (self.path.position(), &mut self.tracker);
        let among_allowed = |cells: CellSet| (cells & allowed).iter().next();
        let (best, score) = match Tactic::of(position) {
            Tactic::Wins { by, plies } => {
                (among_allowed(position.cells_with(position.to_move(), by))?, Score::win_in(plies))
            }
            Tactic::Loses { block } => {
                (among_allowed([block].into_iter().collect()).or(allowed.iter().next())?, Score::loss_in(2))
            }
            Tactic::MustBlock(block, other)
                if among_allowed(other.into_iter().chain([block]).collect()).is_none() =>
            {
                (allowed.iter().next()?, Score::loss_in(2))
            }
            Tactic::MustBlock(..) | Tactic::Drawn => return None,
            Tactic::Open => {
                let any = vcf::find_win(position, tracker, ROOT_FOURS)?;
                let shorter = (1..(any.plies as i32 - 3) / 2)
                    .find_map(|length| vcf::find_win(position, tracker, length));
                let win = shorter.into_iter().chain([any]).find(|win| allowed.contains(win.first))?;
                (win.first, Score::win_in(win.plies))
            }
        };
        Some(Report { best, score, depth: 0, nodes: 0, line: Vec::new() })
    }

    pub fn deepen(&mut self, allowed: CellSet, limits: &Limits) -> Report {
        self.deepen_aloud(allowed, limits, None)
    }

    pub fn deepen_aloud(&mut self, allowed: CellSet, limits: &Limits, mut listener: Listener) -> Report {
        let mut choices = self.root_choices(allowed);
        // The untried moves' score joins in at the end, so that a lost root still tells the others apart.
        let untried = choices.otherwise.as_mut().map(|score| std::mem::replace(score, -Score::INFINITE));
        let whole_board =
            allowed == self.path.position().empty_cells() - self.path.position().forbidden_cells();
        let forced = whole_board && limits.depth.is_none() && (choices.likely | choices.unlikely).len() == 1;
        let remembered = self.table.probe(self.path.hash()).and_then(|entry| entry.best);
        let guess = remembered.filter(|&cell| choices.likely.contains(cell));
        let best = guess.or_else(|| self.ranked(choices.likely, true).next()).expect("a move is likely");
        let score = self.evaluator.score(self.path.position());
        let shortlist = Shortlist::of(&choices, self.path.position(), &mut self.evaluator);
        let mut report = Report { best, score, depth: 0, nodes: 0, line: Vec::new() };

        // Beyond a few times the plies that are left, no reduction hides anything.
        let plies_left = self.path.position().empty_cells().len().min(self.path.position().plies_left());
        let deepest = if forced { 1 } else { MAX_DEPTH.min(4 * plies_left as u32) };
        // A hash set would ask Windows for random numbers, by a call that Debian's wine lacks.
        let mut dead_ends = BTreeSet::new();
        let mut unrest = Unrest::new(best, score);
        let mut prover =
            Prover::new(self.path.to_move(), allowed, if forced { 0 } else { self.prover_bytes });
        while report.depth < deepest
            && !report.score.is_decisive()
            && self.tracker.allows(report.depth + 1, unrest)
        {
            self.iterate(&choices, &shortlist, &mut report);
            unrest = unrest.after(report.best, report.score);
            if self.path.position().is_restricted(Side::First) && !report.score.is_decisive() {
                self.try_all_fours(allowed, &mut dead_ends, &mut report);
            }
            if !report.score.is_decisive()
                && let Some(win) = prover.catch_up(self, report.score, unrest)
            {
                (report.best, report.score) = win;
            }
            // A proof ends the search, and may still be changed by the untried moves.
            let is_news = !self.tracker.is_spent() && !report.score.is_decisive();
            if let Some(listener) = listener.as_mut().filter(|_| is_news) {
                listener(Report { nodes: self.tracker.nodes(), line: self.line(report.best), ..report });
            }
        }
        // The limits can end an iteration after it refutes the best move and before it finds another.
        self.avoid_refuted(&mut report, [choices.likely, choices.unlikely]);
        report.score = untried.map_or(report.score, |untried| report.score.max(untried));
        report
    }

    /// If the move of `report` is proved lost, puts the likeliest other of the first of `hopes` that has one in its place.
    pub fn avoid_refuted(&mut self, report: &mut Report, hopes: impl IntoIterator<Item = CellSet>) {
        if self.refuted.contains(report.best) && !report.score.is_decisive() {
            let other = hopes.into_iter().find_map(|cells| self.ranked(cells - self.refuted, true).next());
            report.best = other.unwrap_or(report.best);
        }
    }

    /// In renju a four that seems to lead nowhere can make or unmake a forbidden cell, so a share of the
    /// search goes to the orders of fours that the tree passes over.
    fn try_all_fours(&mut self, allowed: CellSet, dead_ends: &mut BTreeSet<u64>, report: &mut Report) {
        let room = MOST_FOURS.saturating_sub(dead_ends.len() as u64);
        let tries = (self.tracker.nodes() / NODES_FOR_A_FOUR).min(room) as u32;
        let win = vcf::find_any_win(self.path.position(), &mut self.tracker, tries, dead_ends);
        if let Some(win) = win.filter(|win| allowed.contains(win.first)) {
            (report.best, report.score) = (win.first, Score::win_in(win.plies));
        }
    }

    /// The root's moves. Some are always likely, even when all of them lose.
    fn root_choices(&mut self, allowed: CellSet) -> Choices {
        let only = |likely| Choices { likely, unlikely: CellSet::EMPTY, otherwise: None };
        let (centre, position) = (self.path.rules().centre(), self.path.position());
        let attacker = !position.to_move();
        let fives = allowed & position.cells_with(attacker, Threats::FIVE);
        match Tactic::of(position) {
            // Every move draws, but a referee who plays on must find the five blocked.
            Tactic::Drawn if !fives.is_empty() => return only(fives),
            Tactic::MustBlock(..) => return only(allowed & position.five_blocks().into_iter().collect()),
            Tactic::Wins { plies: 1, .. } => return only(allowed),
            _ if position.stone_count() == 0 && allowed.contains(centre) => {
                return only([centre].into_iter().collect());
            }
            _ => {}
        }
        let all = self.choices();
        let in_the_way = self.path.position().cells_with(attacker, Threats::FOUR);
        let likely =
            [all.likely, in_the_way].into_iter().map(|cells| cells & allowed).find(|cells| !cells.is_empty());
        let likely = likely.unwrap_or(allowed);
        Choices { likely, unlikely: (all.unlikely & allowed) - likely, otherwise: all.otherwise }
    }

    /// One more ply, in a window around the last score that widens until the score falls inside.
    fn iterate(&mut self, choices: &Choices, shortlist: &Shortlist, report: &mut Report) {
        let mut width = if report.depth < FULL_WINDOW_DEPTHS {
            2 * Score::INFINITE.get()
        } else {
            self.params.aspiration
        };
        let mut node = Node {
            depth: (report.depth as i32 + 1) * PLY,
            alpha: report.score,
            beta: report.score,
            expected: report.score,
        };
        let below =
            |score: Score, width| if (score - width).is_loss() { -Score::INFINITE } else { score - width };
        (node.alpha, node.beta) = (below(report.score, width), -below(-report.score, width));
        loop {
            let result = self.try_moves(node, Some(report.best), shortlist, |_| *choices);
            // That every move so far lost proves nothing of those that the limits left untried.
            if let Some(best) = result.best.filter(|_| !(self.tracker.is_spent() && result.score.is_loss())) {
                (report.best, report.score) = (best, result.score);
            }
            if self.tracker.is_spent() {
                return;
            }
            width = width.saturating_mul(2).min(2 * Score::INFINITE.get());
            match result.best {
                None => node.alpha = below(result.score.min(node.alpha), width),
                Some(_) if result.score >= node.beta && !result.score.is_win() => {
                    node.beta = -below(-result.score, width)
                }
                Some(_) => break,
            }
        }
        report.depth += 1;
    }

    /// `cells`, the most promising first.
    pub fn ranked(&mut self, cells: CellSet, remembering: bool) -> impl Iterator<Item = Cell> + use<> {
        let (mut moves, simd) = (MoveList::new(), self.path.simd());
        let history = if remembering { &self.history } else { &History::EMPTY };
        let bonuses = history.bonuses(&self.path, &self.params);
        moves.rate(cells, self.path.position(), &mut self.evaluator, bonuses);
        std::iter::from_fn(move || moves.next(simd).map(|rated| rated.cell()))
    }

    /// `first`, and what the patterns and the table expect after it.
    pub fn line(&mut self, first: Cell) -> Vec<Cell> {
        let (root, position, table) = (self.path.stone_count(), self.path.position(), &self.table);
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(cell) = next.filter(|&cell| position.empty_cells().contains(cell)) {
            line.push(cell);
            if position.threats_at(cell, position.to_move()).has(Threats::FIVE) || position.is_forbidden(cell)
            {
                break;
            }
            position.play(cell);
            next = Tactic::of(position).cell(position).or_else(|| table.probe(position.hash())?.best);
        }
        (root..position.stone_count()).for_each(|_| position.undo());
        line
    }
}
