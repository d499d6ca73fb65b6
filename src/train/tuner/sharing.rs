//! Lets rare codes learn from their relatives.
//!
//! Most codes are seen too seldom to be fitted alone, but each is made of six pairs of lines, and
//! the pairs are common. So besides its own step, a code takes the mean step of its pairs. The
//! engine never knows: it still has one weight for each code.

use rayon::prelude::*;

use super::adam::{Adam, Moments, advance};
use super::maths::Block;
use super::model::{MOVER, MOVES, Model, WAITER};
use crate::eval::{Code, Patterns, Simd};
use crate::game::Rules;

/// Batches between shared steps. They move every code, so they cost more than the others.
const INTERVAL: u32 = 4;
const PAIRS: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];

/// The optimiser of the pairs.
pub struct Sharing {
    /// For the model's tables by code, which come first in it.
    tables: [Table; 3],
    batches: u32,
}

impl Sharing {
    /// Only blocks with some `uses` take part, so a pattern that never occurs stays as it was.
    pub fn new(rules: Rules, uses: &[f32]) -> Sharing {
        let patterns = Patterns::of(rules.row());
        Sharing {
            tables: [MOVER, WAITER, MOVES].map(|start| Table::new(patterns, &uses[start..])),
            batches: 0,
        }
    }

    /// Call after every batch.
    pub fn step(&mut self, model: &mut Model, adam: &mut Adam, rate: f32) {
        self.batches += 1;
        if !self.batches.is_multiple_of(INTERVAL) || rate == 0.0 {
            return;
        }
        let tables = (
            self.tables.par_iter_mut(),
            model.blocks.par_chunks_mut(Code::SLOTS),
            adam.recent.par_chunks_mut(Code::SLOTS),
            adam.paces.par_chunks(Code::SLOTS),
        );
        tables.into_par_iter().for_each(|(table, blocks, recent, paces)| {
            Simd::detect().run(
                #[inline(always)]
                || table.step(blocks, recent, paces, rate),
            );
        });
    }
}

struct Table {
    /// Each code that the training games use, with its pairs.
    families: Vec<(Code, [u8; 6])>,
    /// By pair.
    moments: Vec<Moments>,
}

impl Table {
    fn new(patterns: &Patterns, uses: &[f32]) -> Table {
        let classes = patterns.class_count();
        let family = |code| {
            let lines = patterns.lines_of(code);
            (code, PAIRS.map(|(a, b)| (lines[a] * classes + lines[b]) as u8))
        };
        let families = patterns.codes().filter(|code| uses[code.index()] > 0.0).map(family).collect();
        Table { families, moments: vec![Moments::NEW; classes * classes] }
    }

    #[inline(always)]
    fn step(&mut self, blocks: &mut [Block], recent: &mut [Block], paces: &[f32], rate: f32) {
        let mut by_pair = [Block::ZERO; 256];
        for &(code, pairs) in &self.families {
            let gradient = std::mem::take(&mut recent[code.index()]);
            pairs.iter().for_each(|&pair| by_pair[usize::from(pair)].add(&gradient, paces[code.index()]));
        }
        for (pair, moments) in by_pair.iter_mut().zip(&mut self.moments) {
            *pair = moments.direction(pair);
        }
        for &(code, pairs) in &self.families {
            let mut direction = Block::ZERO;
            pairs.iter().for_each(|&pair| direction.add(&by_pair[usize::from(pair)], 1.0 / 6.0));
            advance(&mut blocks[code.index()], &direction, rate * paces[code.index()]);
        }
    }
}
