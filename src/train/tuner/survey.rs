//! What some games hold, as far as the tuner must know before it starts.

use super::layout::{MOVES, PATTERNS};
use super::replay::{Follower, Sample, replay};
use super::scale::Outcomes;
use crate::data::games::Game;
use crate::game::{Cell, Rules, Side};
use crate::position::{Patterns, Position, Spot};
use crate::simd::Simd;

/// Counts over the quiet positions of some games.
pub struct Survey {
    patterns: &'static Patterns,
    pub outcomes: Outcomes,
    /// By the side to move.
    samples: [i64; 2],
    /// For each pattern block, the cells that use it. Blank codes' counts mean nothing.
    uses: Vec<i64>,
}

impl Survey {
    pub fn of(rules: Rules, games: &[Game]) -> Survey {
        let mut position = Position::new(rules, Simd::detect());
        let patterns = position.patterns();
        let mut survey =
            Survey { patterns, outcomes: Outcomes::new(), samples: [0; 2], uses: vec![0; MOVES] };
        games.iter().for_each(|game| replay(&mut position, game, &mut survey));
        survey
    }

    pub fn merge(&mut self, other: &Survey) {
        self.outcomes.merge(&other.outcomes);
        let own = self.samples.iter_mut().chain(&mut self.uses);
        own.zip(other.samples.iter().chain(&other.uses)).for_each(|(sum, part)| *sum += part);
    }

    /// The number of quiet positions.
    pub fn samples(&self) -> u64 {
        self.samples.iter().sum::<i64>() as u64
    }

    /// For each pattern block, how many cells of a position use it on average; none for a blank code.
    pub fn mean_uses(&self) -> Vec<f32> {
        let mut means = vec![0.0; MOVES];
        for code in self.patterns.codes().filter(|&code| !self.patterns.is_blank(code)) {
            for block in PATTERNS.map(|table| table + code.index()) {
                means[block] = self.uses[block] as f32 / self.samples() as f32;
            }
        }
        means
    }
}

impl Follower for Survey {
    /// A pattern was used by the samples up to its going, less those up to its coming.
    fn change(&mut self, _: Cell, [old, new]: [Spot; 2]) {
        for owner in Side::BOTH {
            for (table, mover) in PATTERNS.into_iter().zip([owner, !owner]) {
                self.uses[table + old.codes[owner].index()] += self.samples[mover];
                self.uses[table + new.codes[owner].index()] -= self.samples[mover];
            }
        }
    }

    fn sample(&mut self, position: &Position, sample: Sample) {
        self.samples[position.to_move()] += 1;
        self.outcomes.add(&sample);
    }
}
