//! The moves that the policy weighs in a position: the played one, and a sample of its rivals.
//!
//! Each move's odds count once for every candidate that it stands for. So a softmax over the sample has the
//! same optimum as one over all candidates, at a fraction of the time.

use arrayvec::ArrayVec;

use crate::game::{Cell, CellSet};
use crate::position::{Position, Threats, boxed};

/// The most moves that any draw weighs.
pub const MOST_WEIGHED: usize = 32;

/// How moves are drawn.
#[derive(Clone, Copy)]
pub struct Draw {
    seed: u32,
    moves: usize,
    /// The most of those that are drawn from the forcing cells alone.
    forcing: usize,
}

impl Draw {
    /// All candidates alike. The reported loss is taken over these.
    pub const EVEN: Draw = Draw { seed: 0, moves: MOST_WEIGHED, forcing: 0 };

    /// The serious rivals are mostly forcing moves. With those drawn apart, fewer moves teach as much.
    pub fn to_learn(seed: u32) -> Draw {
        Draw { seed, moves: 16, forcing: 10 }
    }
}

/// The moves of one position at a time.
pub struct Rivals {
    /// The played move, then its rivals.
    pub moves: ArrayVec<Cell, MOST_WEIGHED>,
    /// The candidates that each stands for.
    pub stands_for: [f32; MOST_WEIGHED],
    listed: Box<[Cell; Cell::SLOTS]>,
}

impl Rivals {
    pub fn new() -> Rivals {
        Rivals { moves: ArrayVec::new(), stands_for: [0.0; _], listed: boxed(Cell::default()) }
    }

    /// Draws from the moves that a search would consider in `position`, which has these `forcing` cells.
    #[inline(always)]
    pub fn draw(&mut self, position: &Position, forcing: CellSet, played: Cell, draw: Draw) {
        let mut candidates = candidates(position);
        candidates.insert(played);
        self.moves.clear();
        self.stands_for = [0.0; _];
        self.moves.push(played);
        let apart = if draw.forcing > 0 { candidates & forcing } else { CellSet::EMPTY };
        let (start, count) = (position.hash() as u32 ^ draw.seed, apart.len().min(draw.forcing));
        self.add(apart, count, start);
        self.add(candidates - apart, draw.moves - count, start);
    }

    /// Makes it up to `count` moves of `group`, the played one included if it is there.
    #[inline(always)]
    fn add(&mut self, mut group: CellSet, count: usize, start: u32) {
        let (size, played, listed) = (group.len(), self.moves[0], &mut *self.listed);
        let (count, has_played) = (count.min(size), group.contains(played));
        let stands_for = size as f32 / count.max(1) as f32;
        if has_played {
            self.stands_for[0] = stands_for;
        }
        group.remove(played);
        for (place, cell) in listed.iter_mut().zip(group.iter()) {
            *place = cell;
        }
        // Evenly spaced from a random start: each is as likely to be kept as any other.
        let [total, kept] = [size, count].map(|moves| moves as u32 - u32::from(has_played));
        let start = start % total.max(1);
        for nth in 0..kept {
            self.stands_for[self.moves.len()] = stands_for;
            self.moves.push(listed[((start + nth * total) / kept) as usize]);
        }
    }
}

#[inline(always)]
fn candidates(position: &Position) -> CellSet {
    let mover = position.to_move();
    let open_fours = position.cells_with(!mover, Threats::OPEN_FOUR) - position.suspects(!mover);
    let cells = if open_fours.is_empty() {
        position.near_cells()
    } else {
        position.open_four_blocks(!mover) | position.cells_with(mover, Threats::FOUR)
    };
    cells - position.forbidden_cells()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::simd::Simd;
    use crate::testing::{all_rules, random_board, rng};

    #[test]
    fn the_drawn_moves_differ_and_stand_for_all_the_candidates() {
        let (mut rng, mut rivals) = (rng(39), Rivals::new());
        for (rules, stones) in
            all_rules().into_iter().flat_map(|rules| (1..60).map(move |stones| (rules, stones)))
        {
            let mut position = Position::new(rules, Simd::detect());
            position.set(&random_board(rules, stones, &mut rng));
            let (empty, forcing) = (position.empty_cells(), position.forcing_cells());
            let Some(played) = empty.iter().nth(rng.random_range(0..empty.len().max(1))) else { continue };
            let all = candidates(&position) | CellSet::from_iter([played]);
            for (draw, group) in [
                (Draw::EVEN, all),
                (Draw::to_learn(rng.random()), all & forcing),
                (Draw::to_learn(1), all - forcing),
            ] {
                rivals.draw(&position, forcing, played, draw);
                let drawn: CellSet = rivals.moves.iter().copied().collect();
                assert!(
                    rivals.moves[0] == played
                        && drawn.len() == rivals.moves.len()
                        && (drawn - all).is_empty()
                );
                let shares =
                    rivals.moves.iter().zip(rivals.stands_for).filter(|&(&cell, _)| group.contains(cell));
                assert_eq!(
                    shares.map(|(_, share)| share).sum::<f32>().round() as usize,
                    group.len(),
                    "{rules}"
                );
            }
        }
    }
}
