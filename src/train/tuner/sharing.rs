//! Lets rare codes learn from their relatives.
//!
//! Most codes are seen too seldom to be fitted alone, but each is made of six pairs of lines, and
//! the pairs are common. So besides its own step, a code takes the mean step of its pairs. The
//! engine never knows: it still has one weight for each code.

use rayon::prelude::*;

use super::adam::{Adam, Moments, advance};
use super::layout::{BY_CODE, MOVES, PATTERNS};
use super::maths::Block;
use super::model::Model;
use crate::game::Rules;
use crate::position::{Code, Patterns};
use crate::simd::Simd;

/// Batches between shared steps. They move every code, so they cost more than the others.
const INTERVAL: u32 = 4;
/// A shared step moves all of a position's codes the same way, and a mesh adds up many more of them.
const MESH_DAMPING: f32 = 3.0;
const PAIRS: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];

/// The optimiser of the pairs.
pub struct Sharing {
    /// For the model's tables by code, which come first in it.
    tables: Vec<Table>,
    batches: u32,
}

impl Sharing {
    /// Only patterns with some `uses` take part, so one that never occurs stays as it was.
    pub fn new(rules: Rules, model: &Model, uses: &[f32]) -> Sharing {
        let patterns = Patterns::of(rules.row());
        let table = |start: usize| {
            let occurs = |code: Code| PATTERNS.iter().any(|table| uses[table + code.index()] > 0.0);
            Table::new(patterns, start, |code| occurs(code) || start >= MOVES && patterns.is_blank(code))
        };
        let end = if model.has_context { BY_CODE * Code::SLOTS } else { MOVES + Code::SLOTS };
        Sharing { tables: (0..end).step_by(Code::SLOTS).map(table).collect(), batches: 0 }
    }

    /// Call after every batch.
    pub fn step(&mut self, model: &mut Model, adam: &mut Adam, rate: f32) {
        self.batches += 1;
        if !self.batches.is_multiple_of(INTERVAL) || rate == 0.0 {
            return;
        }

        let rate = if model.has_context { rate / MESH_DAMPING } else { rate };
        let tables = (
            self.tables.par_iter_mut(),
            model.blocks.par_chunks_mut(Code::SLOTS),
            adam.recent.par_chunks_mut(Code::SLOTS),
            adam.paces.par_chunks(Code::SLOTS),
        );
        tables.into_par_iter().for_each(|(table, blocks, recent, paces)| {
            Simd::detect().run(
                #[inline(always)]
                |_| table.step(blocks, recent, paces, rate),
            );
        });
    }
}

struct Table {
    /// Its place in the model.
    start: usize,
    /// Each code that the training games use, with its pairs.
    families: Vec<(Code, [u8; 6])>,
    /// By pair.
    moments: Vec<Moments>,
}

impl Table {
    fn new(patterns: &Patterns, start: usize, takes_part: impl Fn(Code) -> bool) -> Table {
        let classes = patterns.class_count();
        let family = |code| {
            let lines = patterns.lines_of(code);
            (code, PAIRS.map(|(a, b)| (lines[a] * classes + lines[b]) as u8))
        };
        let families = patterns.codes().filter(|&code| takes_part(code)).map(family).collect();
        Table { start, families, moments: vec![Moments::NEW; classes * classes] }
    }

    #[inline(always)]
    fn step(&mut self, blocks: &mut [Block], recent: &mut [Block], paces: &[f32], rate: f32) {
        let mut by_pair = [Block::ZERO; 256];
        for &(code, pairs) in &self.families {
            let gradient = std::mem::take(&mut recent[code.index()]);
            for &pair in &pairs {
                by_pair[usize::from(pair)].add(&gradient, paces[code.index()]);
            }
        }
        for (pair, moments) in by_pair.iter_mut().zip(&mut self.moments) {
            *pair = moments.direction(pair);
        }
        for &(code, pairs) in &self.families {
            let mut direction = Block::ZERO;
            for &pair in &pairs {
                direction.add(&by_pair[usize::from(pair)], 1.0 / 6.0);
            }
            advance(
                &mut blocks[code.index()],
                self.start + code.index(),
                &direction,
                rate * paces[code.index()],
            );
        }
    }
}
