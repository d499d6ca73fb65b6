//! Proving a draw without search, by pairs of squares and the potential.

use super::grid::{Grid, Lines, Square, Squares, each_line, first, members};
use super::line_state::Needs;
use super::survey::{COMPLETE, Survey};

/// Above this potential, pairing so seldom proves a draw that it is not worth trying.
const HOPELESS: u16 = 2 * COMPLETE;

/// A plan for a defender who only blocks: some squares are paired, and the potential looks after the rest.
///
/// The defender answers one square of a pair with the other, which closes every line through both. To be safe,
/// any other line through either is counted as if the attacker had that square already.
pub struct Blockade<'a> {
    grid: &'a Grid,
    survey: Survey,
    line_weights: [u16; 128],
    open: Lines,
    unpaired: Squares,
}

impl Blockade<'_> {
    /// The squares from which an attacker with `needs`, on its turn, might yet break through.
    #[inline]
    pub fn gaps(grid: &Grid, needs: &Needs, survey: &Survey, empty: Squares) -> Squares {
        let gaps = empty & !survey.harmless(empty);
        if gaps == 0 || survey.potential >= HOPELESS {
            return gaps;
        }
        let mut plan = Blockade::new(grid, needs, survey, empty);
        while plan.pair_more() {
            if plan.survey.potential < COMPLETE && plan.survey.harmless(plan.unpaired) == plan.unpaired {
                return 0;
            }
        }
        gaps & !plan.survey.harmless(plan.unpaired)
    }

    /// A move with which the defender can go on to block all of the attacker's `needs`, if one is found.
    #[inline]
    pub fn start(grid: &Grid, needs: &Needs, survey: &Survey, empty: Squares) -> Option<Square> {
        let heaviest = |survey: &Survey, among| {
            members(among).max_by_key(|&square| survey.weights[square]).unwrap_or(first(empty))
        };
        if survey.potential < COMPLETE {
            return Some(heaviest(survey, survey.live));
        } else if survey.potential >= HOPELESS {
            return None;
        }
        let mut plan = Blockade::new(grid, needs, survey, empty);
        while plan.pair_more() {
            if plan.survey.potential < COMPLETE {
                return Some(heaviest(&plan.survey, plan.unpaired));
            }
        }
        None
    }

    #[inline]
    fn new<'a>(grid: &'a Grid, needs: &Needs, survey: &Survey, empty: Squares) -> Blockade<'a> {
        let mut line_weights = [0; 128];
        for stones in 1..=grid.length {
            each_line(needs.lacking(stones), |line| line_weights[line] = COMPLETE >> stones);
        }
        Blockade { grid, survey: survey.clone(), line_weights, open: needs.open(), unpaired: empty }
    }

    /// Pairs the two lightest squares of each line where that pays, and says whether it did anywhere.
    fn pair_more(&mut self) -> bool {
        let before = self.open;
        each_line(before, |line| {
            if self.open >> line & 1 == 1
                && let Some(pair) = self.lightest_pair(line)
                && self.pays(pair)
            {
                self.pair(pair);
            }
        });
        self.open != before
    }

    #[inline]
    fn lightest_pair(&self, line: usize) -> Option<[Square; 2]> {
        let (mut lightest, mut next) = (usize::MAX, usize::MAX);
        for square in members(self.grid.squares[line] & self.unpaired) {
            let rank = usize::from(self.survey.weights[square]) * 64 + square;
            (lightest, next) = (lightest.min(rank), next.min(lightest.max(rank)));
        }
        (next != usize::MAX).then_some([lightest % 64, next % 64])
    }

    /// The potential falls if the two squares weigh less than three times the lines that they share. A little
    /// more is allowed, because closing a line makes the next pair cheaper.
    #[inline]
    fn pays(&self, [a, b]: [Square; 2]) -> bool {
        let cost = 4 * (self.survey.weights[a] + self.survey.weights[b]);
        if cost >= 13 * self.survey.weights[a] {
            return false;
        }
        let mut shared = 0;
        let lines = self.open & self.grid.through[a] & self.grid.through[b];
        each_line(lines, |line| shared += self.line_weights[line]);
        cost < 13 * shared
    }

    fn pair(&mut self, [a, b]: [Square; 2]) {
        let (through_a, through_b) = (self.open & self.grid.through[a], self.open & self.grid.through[b]);
        self.unpaired &= !(1 << a | 1 << b);
        self.open &= !(through_a & through_b);
        each_line(through_a & through_b, |line| self.reweigh(line, 0));
        each_line(through_a ^ through_b, |line| self.reweigh(line, 2 * self.line_weights[line]));
    }

    #[inline]
    fn reweigh(&mut self, line: usize, weight: u16) {
        let old = std::mem::replace(&mut self.line_weights[line], weight);
        self.survey.potential = self.survey.potential + weight - old;
        for square in members(self.grid.squares[line] & self.unpaired) {
            self.survey.weights[square] = self.survey.weights[square] + weight - old;
        }
    }
}
