//! The model's sums over the board, and their share of the gradient, as a game goes on.
//!
//! A position has hundreds of patterns and crossings, but a move changes a few dozen. So the sums
//! are kept incrementally, as in the engine, and so is the gradient: each sum keeps a running total
//! of its slopes, and a weight gets the difference between that total when it leaves and when it came.

use super::gradient::Gradient;
use super::layout::{BLOCKS, MeshAt, PATTERNS, POLICY, VALUE};
use super::maths::{Block, ones};
use super::model::Model;
use crate::game::{Cell, Side};
use crate::model::mesh::{LINES, lines_through};
use crate::position::{Patterns, Spot};

/// A sum of weights.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub value: Block,
    /// The total of the loss's slopes in that value, over the game so far.
    pub slopes: Block,
}

impl Sum {
    /// Takes the `old` entry of the table at `start` out, and puts the `new` one in.
    #[inline(always)]
    fn exchange(
        &mut self,
        start: usize,
        [old, new]: [usize; 2],
        blocks: &[Block; BLOCKS],
        gradient: &mut Gradient,
    ) {
        let (old, new, slopes) = (start + old, start + new, self.slopes);
        self.value.add(&blocks[new].with(&blocks[old], |new, old| new - old), 1.0);
        gradient.at(old).add(&slopes, 1.0);
        gradient.at(new).add(&slopes, -1.0);
    }
}

/// The lines of one mesh.
pub struct Lines {
    pub at: MeshAt,
    pub sums: [Sum; LINES],
}

/// The sums with one side as the mover.
pub struct Sums {
    pub patterns: Sum,
    pub value: Lines,
    pub policy: Lines,
    /// The lines that have had a crossing in this game. The others hold only the bias.
    pub live: LineSet,
}

/// Some of the board's lines.
#[derive(Clone, Copy, Default)]
pub struct LineSet([u64; LINES.div_ceil(64)]);

impl LineSet {
    #[inline(always)]
    fn insert(&mut self, line: usize) {
        self.0[line / 64] |= 1 << (line % 64);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).flat_map(move |word| ones(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

impl Sums {
    pub fn new() -> Sums {
        let lines = |at| Lines { at, sums: [Sum::default(); LINES] };
        Sums {
            patterns: Sum::default(),
            value: lines(VALUE),
            policy: lines(POLICY),
            live: LineSet::default(),
        }
    }

    /// Becomes the sums of the empty board.
    #[inline(always)]
    pub fn start(&mut self, model: &Model) {
        (self.patterns, self.live) = Default::default();
        if model.has_context {
            for Lines { at, sums } in [&mut self.value, &mut self.policy] {
                sums.fill(Sum { value: model.blocks[at.bias], slopes: Block::ZERO });
            }
        }
    }

    /// After a game: the biases, which were in every line all along, get their slopes.
    #[inline(always)]
    pub fn finish(&self, model: &Model, gradient: &mut Gradient) {
        if model.has_context {
            for Lines { at, sums } in [&self.value, &self.policy] {
                for sum in sums {
                    gradient.at(at.bias).add(&sum.slopes, 1.0);
                }
            }
        }
    }

    /// Follows a change of `cell` in both movers' sums.
    #[inline(always)]
    pub fn change(
        both: &mut [Sums; 2],
        (cell, spots): (Cell, [Spot; 2]),
        patterns: &Patterns,
        model: &Model,
        gradient: &mut Gradient,
    ) {
        let blocks = &*model.blocks;
        let [old, new] = [spots[0].crossings(patterns), spots[1].crossings(patterns)];
        for owner in Side::BOTH {
            // Blank codes weigh nothing, and are the ones with no crossing.
            let codes = [spots[0].codes[owner].index(), spots[1].codes[owner].index()];
            if codes[0] != codes[1] && old[owner][0] | new[owner][0] != 0 {
                both[owner].patterns.exchange(PATTERNS[0], codes, blocks, gradient);
                both[!owner].patterns.exchange(PATTERNS[1], codes, blocks, gradient);
            }
        }
        if !model.has_context {
            return;
        }
        let lines = lines_through(cell);
        for line in lines {
            both[0].live.insert(line);
        }
        both[1].live = both[0].live;
        for (owner, direction, crossings) in changed(old, new) {
            let line = lines[direction];
            both[owner].value.sums[line].exchange(VALUE.crossings[0], crossings, blocks, gradient);
            both[owner].policy.sums[line].exchange(POLICY.crossings[0], crossings, blocks, gradient);
            both[!owner].value.sums[line].exchange(VALUE.crossings[1], crossings, blocks, gradient);
            both[!owner].policy.sums[line].exchange(POLICY.crossings[1], crossings, blocks, gradient);
        }
    }
}

/// The crossings of a cell that differ between `old` and `new`: each one's owner, direction and two values.
#[inline(always)]
fn changed(old: [&[u8; 4]; 2], new: [&[u8; 4]; 2]) -> impl Iterator<Item = (Side, usize, [usize; 2])> {
    const LOW: u64 = 0x7F7F_7F7F_7F7F_7F7F;
    let word = |[first, second]: [&[u8; 4]; 2]| u64::from_le_bytes(bytemuck::cast([*first, *second]));
    let (old, new) = (word(old), word(new));
    // The top bit of each byte that differs.
    let tops = ((((old ^ new) & LOW) + LOW) | (old ^ new)) & !LOW;
    ones(tops >> 7).map(move |bit| {
        (Side::BOTH[bit / 32], bit / 8 % 4, [(old >> bit) as usize & 0xFF, (new >> bit) as usize & 0xFF])
    })
}

impl Lines {
    /// The vector of a cell that the mover sees as `spot`.
    #[inline(always)]
    pub fn cell(&self, blocks: &[Block; BLOCKS], cell: Cell, spot: Spot) -> Block {
        let mut vector = blocks[self.at.codes[0] + spot.codes[0].index()];
        vector.add(&blocks[self.at.codes[1] + spot.codes[1].index()], 1.0);
        for (&line, &pair) in lines_through(cell).iter().zip(&spot.class_pairs()) {
            let sum = &self.sums[line].value;
            vector.add(&sum.where_positive(sum).product(&blocks[self.at.gates + pair]), 1.0);
        }
        vector
    }

    /// Passes the loss's `slope` in that vector back.
    #[inline(always)]
    pub fn learn_cell(
        &mut self,
        blocks: &[Block; BLOCKS],
        (cell, spot): (Cell, Spot),
        slope: &Block,
        gradient: &mut Gradient,
    ) {
        for (table, code) in self.at.codes.iter().zip(&spot.codes) {
            gradient.at(table + code.index()).add(slope, 1.0);
        }
        for (&line, &pair) in lines_through(cell).iter().zip(&spot.class_pairs()) {
            let sum = &mut self.sums[line];
            let through = slope.where_positive(&sum.value);
            gradient.at(self.at.gates + pair).add(&through.product(&sum.value), 1.0);
            sum.slopes.add(&through.product(&blocks[self.at.gates + pair]), 1.0);
        }
    }
}
