//! What each pattern is worth, for people to read.

use std::cmp::Reverse;

use super::evaluator::Evaluator;
use super::line_accumulator::Site;
use super::weights::Weights;
use crate::game::Side;
use crate::position::{Code, Patterns, Spot, Threats};

/// What one pattern adds to its owner's score on an otherwise empty board. With one channel it adds
/// the same to any position; with a head, the other patterns change it. In renju the owner is black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Worth {
    pub code: Code,
    /// How many of its four lines hold stones.
    pub lines: usize,
    /// Whether the other lines are all wide open.
    pub has_room: bool,
    /// When its owner is to move.
    pub to_move: i32,
    /// When the other side is.
    pub waiting: i32,
}

impl Worth {
    /// Every pattern that has a stone, in the order of their codes.
    pub fn all(weights: &Weights) -> Vec<Worth> {
        let patterns = Patterns::of(weights.rules().row());
        let evaluator = Evaluator::new(weights);
        let calm = Threats::state(Threats::default(), Threats::default());
        let gain = |spot: Spot, mover| {
            let score = |sites: &[_]| evaluator.score_of(mover, sites, calm).get();
            let site = Site {
                cell: weights.rules().centre(),
                spot: spot.seen_by(mover),
                n_tuples: Default::default(),
            };
            score(&[site]) - score(&[])
        };
        let blanks = patterns.codes().filter(|&code| patterns.is_blank(code));
        let open = blanks.map(|code| patterns.lines_of(code)[3]).max().unwrap_or(0);
        let worth = |code: Code| {
            let classes = patterns.lines_of(code);
            let (lines, has_room) =
                (classes.iter().filter(|&&class| class > open).count(), classes[0] >= open);
            let spot =
                Spot::new(patterns, classes.iter().fold(0, |packed, &class| packed << 4 | class as u32));
            Worth {
                code,
                lines,
                has_room,
                to_move: gain(spot, Side::First),
                waiting: -gain(spot, Side::Second),
            }
        };
        patterns.codes().filter(|&code| !patterns.is_blank(code)).map(worth).collect()
    }

    /// Each class of line alone, strongest first, then the `top` weightiest of the other patterns.
    pub fn listed(weights: &Weights, top: usize) -> Vec<Worth> {
        let (alone, mut others): (Vec<Worth>, Vec<Worth>) =
            Worth::all(weights).into_iter().rev().partition(|worth| worth.lines == 1 && worth.has_room);
        others.sort_by_key(|worth| Reverse(worth.size()));
        alone.into_iter().chain(others.into_iter().take(top)).collect()
    }

    /// The patterns that differ between weights for one row, the largest change first, and the number of all patterns.
    pub fn changes(before: &Weights, after: &Weights) -> (Vec<(Worth, Worth)>, usize) {
        let change = |(old, new): &(Worth, Worth)| {
            (new.to_move - old.to_move).abs().max((new.waiting - old.waiting).abs())
        };
        let mut pairs: Vec<(Worth, Worth)> = Worth::all(before).into_iter().zip(Worth::all(after)).collect();
        let all = pairs.len();
        pairs.retain(|pair| change(pair) > 0);
        pairs.sort_by_key(|pair| Reverse(change(pair)));
        (pairs, all)
    }

    /// Its picture. That leaves out lines with no stone, so a pattern without room is marked.
    pub fn draw(self, patterns: &Patterns) -> String {
        let picture = patterns.draw(self.code);
        if self.has_room { picture } else { format!("{picture}  (hemmed in, code {})", self.code.index()) }
    }

    /// The larger of its two values, whatever the sign.
    fn size(self) -> i32 {
        self.to_move.abs().max(self.waiting.abs())
    }
}
