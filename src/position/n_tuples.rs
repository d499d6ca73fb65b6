//! The very stones around a cell, of both colours, where a class says only what one side could make.

use super::boxed;
use crate::game::{Cell, Direction, Rules, Side};

/// The cells of an arm.
pub const REACH: usize = 4;
/// The room for one line, with an arm to spare at each end.
const LINE_ROOM: usize = (Cell::MAX_SIZE + 2 * REACH).next_power_of_two();

/// The four cells on one side of a cell, as the mover sees them, cut only by the edge of the board.
///
/// It is a number in base 3, the nearest cell lowest: 0 for empty, 1 for the mover's and 2 for the other side's.
/// Shorter arms are numbered after the longer ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arm(u16);

impl Arm {
    /// Those of four cells, three, and so on.
    pub const COUNT: usize = 81 + 27 + 9 + 3 + 1;
    /// The length of a table that any [`Arm::index`] fits without a bounds check.
    pub const SLOTS: usize = 128;
    /// By its length, the arm with no stone.
    const EMPTY: [u16; REACH + 1] = [120, 117, 108, 81, 0];

    /// Its place in a table.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % Arm::SLOTS
    }

    /// The place of its `nth` cell, from 0, in a table by step.
    #[inline(always)]
    pub fn step_index(self, nth: usize) -> usize {
        REACH * self.index() + nth
    }
}

/// The two arms of a cell along one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NTuple(u16);

impl NTuple {
    /// The n-tuples that differ when read either way.
    pub const COUNT: usize = Arm::COUNT * (Arm::COUNT + 1) / 2;
    /// As [`Arm::SLOTS`].
    pub const SLOTS: usize = NTuple::COUNT.next_power_of_two();

    const fn of(backwards: u16, forwards: u16) -> NTuple {
        NTuple(backwards + forwards * Arm::SLOTS as u16)
    }

    /// Backwards, then forwards.
    #[inline(always)]
    pub fn arms(self) -> [Arm; 2] {
        [Arm(self.0), Arm(self.0 / Arm::SLOTS as u16)]
    }

    /// Its place in a table, which is the same either way round.
    #[inline(always)]
    pub fn index(self) -> usize {
        static INDICES: [u16; Arm::SLOTS * Arm::SLOTS] = {
            let (mut indices, mut at) = ([0; _], 0);
            while at < Arm::SLOTS * Arm::SLOTS {
                let (one, other) = (at / Arm::SLOTS, at % Arm::SLOTS);
                let (low, high) = if one < other { (one, other) } else { (other, one) };
                indices[at] = (low + high * (high + 1) / 2) as u16;
                at += 1;
            }
            indices
        };
        usize::from(INDICES[usize::from(self.0) % INDICES.len()]) % NTuple::SLOTS
    }
}

/// Every cell's n-tuples for either mover, line by line. A stone is one digit of the arms that hold it,
/// so placing it is one vector addition in each direction.
pub(super) struct NTuples(Box<[[u16; 2]; (Cell::LINES * LINE_ROOM).next_power_of_two()]>);

/// By its owner, what a stone adds to the n-tuples of the cells around it, for each mover.
const DIGITS: [[[u16; 2]; 2 * REACH + 1]; 2] = {
    let (mut digits, mut steps) = ([[[0; 2]; _]; 2], 1);
    while steps <= REACH {
        let place = 3_u16.pow(steps as u32 - 1);
        let (before, after) = (NTuple::of(0, place).0, NTuple::of(place, 0).0);
        (digits[0][REACH - steps], digits[0][REACH + steps]) = ([before, 2 * before], [after, 2 * after]);
        (digits[1][REACH - steps], digits[1][REACH + steps]) = ([2 * before, before], [2 * after, after]);
        steps += 1;
    }
    digits
};

impl NTuples {
    /// Those of the empty board.
    pub fn new(rules: Rules) -> NTuples {
        let mut n_tuples = NTuples(boxed([0; 2]));
        for cell in rules.cells().iter() {
            for (at, (dx, dy)) in NTuples::starts(cell).into_iter().zip(Direction::ALL.map(Direction::delta))
            {
                let is_on_board = |steps: i32| {
                    rules
                        .cell((cell.x() as i32 + steps * dx).into(), (cell.y() as i32 + steps * dy).into())
                        .is_some()
                };
                let arm = |way: i32| {
                    Arm::EMPTY[(1..=REACH as i32).filter(|steps| is_on_board(way * steps)).count()]
                };
                n_tuples.0[at + REACH] = [NTuple::of(arm(-1), arm(1)).0; 2];
            }
        }
        n_tuples
    }

    /// Places a stone of `side` with `u16::wrapping_add`, or takes it off with `u16::wrapping_sub`.
    #[inline(always)]
    pub fn change(&mut self, cell: Cell, side: Side, by: impl Fn(u16, u16) -> u16) {
        let digits = DIGITS[side as usize];
        for at in NTuples::starts(cell) {
            let around = self.0[at..][..digits.len()].as_flattened_mut();
            around
                .iter_mut()
                .zip(digits.as_flattened())
                .for_each(|(n_tuple, &digit)| *n_tuple = by(*n_tuple, digit));
        }
    }

    /// The n-tuples through `cell`, by direction.
    #[inline(always)]
    pub fn through(&self, cell: Cell, mover: Side) -> [NTuple; 4] {
        let (at, mover) = (NTuples::starts(cell), mover as usize);
        let n_tuple = |direction: usize| NTuple(self.0[at[direction] + REACH][mover]);
        [n_tuple(0), n_tuple(1), n_tuple(2), n_tuple(3)]
    }

    /// In each direction, where the cell lies that is [`REACH`] steps before `cell`.
    #[inline(always)]
    fn starts(cell: Cell) -> [usize; 4] {
        let places = cell.places();
        let start = |direction: usize| places[direction].0 * LINE_ROOM + places[direction].1 as usize;
        [start(0), start(1), start(2), start(3)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::Position;
    use crate::simd::Simd;
    use crate::testing::{all_rules, random_board, rng};

    #[test]
    fn an_arm_numbers_the_stones_that_the_board_has_there() {
        let mut rng = rng(34);
        for rules in all_rules() {
            let (board, mut position) =
                (random_board(rules, 41, &mut rng), Position::new(rules, Simd::detect()));
            position.set(&random_board(rules, 20, &mut rng));
            position.set(&board);
            let arm = |cell: Cell, (dx, dy): (i32, i32), mover: Side| {
                let at = |steps| (cell.x() as i32 + steps * dx, cell.y() as i32 + steps * dy);
                let on_board = |(x, y): (i32, i32)| rules.cell(x.into(), y.into());
                let digits: Vec<usize> = (1..=REACH as i32)
                    .map_while(|steps| on_board(at(steps)))
                    .map(|cell| board.stone(cell).map_or(0, |side| 1 + usize::from(side != mover)))
                    .collect();
                [120, 117, 108, 81, 0][digits.len()]
                    + digits.iter().rfold(0, |number, digit| 3 * number + digit)
            };
            for (cell, mover) in board.empty_cells().iter().zip(Side::BOTH.into_iter().cycle()) {
                if mover != position.to_move() {
                    position.pass();
                }
                let n_tuples = position.n_tuples(cell);
                for (n_tuple, (dx, dy)) in n_tuples.into_iter().zip(Direction::ALL.map(Direction::delta)) {
                    let expected = [arm(cell, (-dx, -dy), mover), arm(cell, (dx, dy), mover)];
                    assert_eq!(n_tuple.arms().map(Arm::index), expected, "{rules}, {cell}");
                    let (low, high) = (expected[0].min(expected[1]), expected[0].max(expected[1]));
                    assert_eq!(n_tuple.index(), low + high * (high + 1) / 2);
                }
            }
        }
    }
}
