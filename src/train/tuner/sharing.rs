//! Lets rare codes learn from their relatives.
//!
//! Most codes are seen too seldom to be fitted alone, but each is made of six pairs of lines, and
//! the pairs are common. So besides its own step, a code takes the mean step of its pairs. The
//! engine never knows: it still has one weight for each code.

use super::adam::{Adam, Moments, advance};
use super::maths::Block;
use super::model::{MOVER, MOVES, Model, WAITER};
use crate::eval::{Patterns, Simd};
use crate::game::Rules;

/// Batches between shared steps. They move every code, so they cost more than the others.
const INTERVAL: u32 = 4;
const PAIRS: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];

/// The optimiser of the pairs.
pub struct Sharing {
    /// Each block that the training games use, with its pairs.
    families: Vec<(usize, [u16; 6])>,
    moments: Vec<Moments>,
    batches: u32,
}

impl Sharing {
    /// Only blocks with some `uses` take part, so a pattern that never occurs stays as it was.
    pub fn new(rules: Rules, uses: &[f32]) -> Sharing {
        let patterns = Patterns::of(rules.row());
        let classes = patterns.class_count();
        let mut families = Vec::new();
        for (nth, table) in [MOVER, WAITER, MOVES].into_iter().enumerate() {
            for code in patterns.codes().filter(|code| uses[table + code.index()] > 0.0) {
                let lines = patterns.lines_of(code);
                families.push((
                    table + code.index(),
                    PAIRS.map(|(a, b)| ((nth * classes + lines[a]) * classes + lines[b]) as u16),
                ));
            }
        }
        Sharing { families, moments: vec![Moments::NEW; 3 * classes * classes], batches: 0 }
    }

    /// Call after every batch.
    pub fn step(&mut self, model: &mut Model, adam: &mut Adam, rate: f32) {
        self.batches += 1;
        if !self.batches.is_multiple_of(INTERVAL) || rate == 0.0 {
            return;
        }
        Simd::detect().run(
            #[inline(always)]
            || {
                let mut by_pair = vec![Block::ZERO; self.moments.len()];
                for &(block, pairs) in &self.families {
                    let gradient = std::mem::take(&mut adam.recent[block]);
                    pairs
                        .iter()
                        .for_each(|&pair| by_pair[usize::from(pair)].add(&gradient, adam.paces[block]));
                }
                for (pair, moments) in by_pair.iter_mut().zip(&mut self.moments) {
                    *pair = moments.direction(pair);
                }
                for &(block, pairs) in &self.families {
                    let mut direction = Block::ZERO;
                    pairs.iter().for_each(|&pair| direction.add(&by_pair[usize::from(pair)], 1.0 / 6.0));
                    advance(&mut model.blocks[block], &direction, rate * adam.paces[block]);
                }
            },
        );
    }
}
