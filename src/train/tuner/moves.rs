//! The policy in floats, forwards and backwards.

use super::gradient::Gradient;
use super::layout::{MOVE_DISTANCES, MOVE_STATES, policy_place};
use super::maths::{Block, exp, ones};
use super::model::Model;
use super::sums::Lines;
use crate::game::Cell;
use crate::model::policy::View;
use crate::model::weights::LANES;
use crate::position::{Position, Threats};

/// The most moves weighed in a position. Softmax over the played move and rivals drawn evenly from
/// the rest has the same optimum as softmax over all, at a fraction of the time.
const MAX_MOVES: usize = 32;
/// A move that is this unlikely has nothing to teach.
const NEGLIGIBLE: f32 = 1e-3;
/// A vector's even lanes speak for the move, and its odd ones against.
const SIGNS: Block = Block([1., -1., 1., -1., 1., -1., 1., -1., 1., -1., 1., -1., 1., -1., 1., -1.]);

/// The moves of one position: the one that was played, then its rivals.
pub struct Moves {
    cells: Vec<Cell>,
    vectors: [Block; MAX_MOVES],
    pub logits: [f32; MAX_MOVES],
    /// The softmax of the logits, padded with next to nothing.
    pub chances: [f32; MAX_MOVES],
    candidates: Vec<Cell>,
}

impl Moves {
    pub fn new() -> Moves {
        let (cells, candidates) = Default::default();
        Moves { cells, candidates, vectors: [Block::ZERO; _], logits: [0.0; _], chances: [0.0; _] }
    }

    /// Draws rivals from the moves that a search would consider. Each `draw` gives others.
    #[inline(always)]
    pub fn choose(&mut self, position: &Position, played: Cell, draw: u32) {
        let mover = position.to_move();
        let mut cells = if position.threats(!mover).has(Threats::OPEN_FOUR) {
            position.open_four_blocks(!mover) | position.cells_with(mover, Threats::FOUR)
        } else {
            position.near_cells()
        };
        cells.remove(played);
        self.candidates.clear();
        for cell in cells.iter() {
            self.candidates.push(cell);
        }

        // Evenly spaced from a random start: each is as likely to be kept as any other.
        let total = self.candidates.len() as u32;
        let (kept, start) = (total.min(MAX_MOVES as u32 - 1), (position.hash() as u32 ^ draw) % total.max(1));
        self.cells.clear();
        self.cells.push(played);
        self.cells.extend((0..kept).map(|nth| self.candidates[((start + nth * total) / kept) as usize]));
    }

    #[inline(always)]
    pub fn forward(&mut self, model: &Model, position: &Position, lines: &Lines) {
        let (blocks, view) = (&*model.blocks, View::of(position));
        let by_state = &blocks[MOVE_STATES + position.threat_state()];
        self.logits = [f32::MIN; _];
        let mut top = f32::MIN;
        for ((&cell, logit), vector) in self.cells.iter().zip(&mut self.logits).zip(&mut self.vectors) {
            *logit = 0.0;
            for &slot in &view.slots(cell) {
                let (block, lane) = policy_place(slot);
                *logit += blocks[block].0[lane];
            }
            if model.has_context {
                let mut sum = lines.cell(blocks, cell, position.spot(cell));
                sum.add(&blocks[MOVE_DISTANCES + view.distances(cell)], 1.0);
                sum.add(by_state, 1.0);
                *logit += sum.where_positive(&sum).product(&SIGNS).sum();
                *vector = sum;
            }
            top = if *logit > top { *logit } else { top };
        }
        let mut total = Block::ZERO;
        for (chances, logits) in
            self.chances.as_chunks_mut::<LANES>().0.iter_mut().zip(self.logits.as_chunks::<LANES>().0)
        {
            for (chance, logit) in chances.iter_mut().zip(logits) {
                *chance = exp((logit - top).max(-60.0));
            }
            total.add(&Block(*chances), 1.0);
        }
        let share = 1.0 / total.sum();
        self.chances.iter_mut().for_each(|chance| *chance *= share);
    }

    /// Adds the gradient of the played move's surprise.
    #[inline(always)]
    pub fn backward(&self, model: &Model, position: &Position, lines: &mut Lines, gradient: &mut Gradient) {
        let (view, mut by_state) = (View::of(position), Block::ZERO);
        let mut slopes = self.chances;
        slopes[0] -= 1.0;
        let telling =
            (0..MAX_MOVES).fold(0, |bits, at| bits | u64::from(slopes[at].abs() >= NEGLIGIBLE) << at);
        for at in ones(telling) {
            let (cell, slope) = (self.cells[at], slopes[at]);
            for &slot in &view.slots(cell) {
                let (block, lane) = policy_place(slot);
                gradient.at(block).0[lane] += slope;
            }
            if model.has_context {
                let by_vector = SIGNS.times(slope).where_positive(&self.vectors[at]);
                lines.learn_cell(&model.blocks, (cell, position.spot(cell)), &by_vector, gradient);
                gradient.at(MOVE_DISTANCES + view.distances(cell)).add(&by_vector, 1.0);
                by_state.add(&by_vector, 1.0);
            }
        }
        gradient.at(MOVE_STATES + position.threat_state()).add(&by_state, 1.0);
    }
}
