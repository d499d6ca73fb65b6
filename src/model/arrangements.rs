//! How two neighbouring forcing cells lie to each other, as rows of the messages' tables.
//!
//! Their *arrangement* is the offset between them, the line along which each forces, and whose threat each holds. A *bearing*
//! is coarser, but where the two share a line, it knows what the stones leave of that line. Both are the same under all eight
//! symmetries.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::game::{Cell, Direction};
use crate::position::REACH;

/// A cell forces along one of the four directions, or along several.
pub const AXES: usize = Direction::ALL.len() + 1;
/// It offers the mover a three or a four, or the other side one of those, or something to both.
pub const THREATS: usize = 5;
/// The two cells' offsets and axes that no symmetry turns into each other.
const GEOMETRIES: usize = 286;
/// The rows of a table by arrangement.
pub const ARRANGEMENTS: usize = GEOMETRIES * THREATS * THREATS;
/// The first rows of a table by bearing: for each number of steps along a line, one for each pair of classes.
pub const BEARINGS_IN_LINE: usize = REACH * 256;
/// All its rows. The others are for the offsets that lie on no line.
pub const BEARINGS: usize = BEARINGS_IN_LINE + REACH * (REACH - 1) / 2;

/// Every arrangement, some more than once, with the one that the second cell sees.
pub fn reversals() -> impl Iterator<Item = [usize; 2]> {
    let near = BY_OFFSET.iter().zip(IS_NEAR).filter(|&(_, is_near)| is_near);
    let axes = near.flat_map(|(offset, _)| (0..AXES * AXES).map(move |axes| (offset, axes as u8)));
    axes.flat_map(|(offset, axes)| {
        (0..THREATS * THREATS).map(move |threats| offset.both_ways(axes, threats as u8).map(usize::from))
    })
}

/// More than the difference of two neighbours' indices.
pub const OFFSETS: usize = (REACH * (Cell::STRIDE + 1) + 1).next_power_of_two();

/// By the difference of two cells' indices.
pub const IS_NEAR: [bool; Cell::SLOTS] = {
    let (mut is_near, mut at) = ([false; _], 1);
    while at <= REACH * (Cell::STRIDE + 1) {
        is_near[at] = (at + REACH) % Cell::STRIDE <= 2 * REACH;
        at += 1;
    }
    is_near
};

/// What follows from an offset. The opposite one is its mirror image, so both cells use the same.
#[derive(Clone, Copy, Default)]
pub struct Offset {
    /// The first row of the geometry, by the two axes.
    arrangements: [u16; (AXES * AXES).next_power_of_two()],
    pub bearing: u16,
    /// The direction of the line that the cells share, or one past the last.
    pub line: u8,
}

impl Offset {
    /// The arrangement as each cell sees it.
    #[inline(always)]
    pub fn both_ways(&self, axes: u8, threats: u8) -> [u16; 2] {
        let swap = |both: u8, count: u8| both % count * count + both / count;
        let row = |axes: u8, threats: u8| {
            self.arrangements[usize::from(axes) % self.arrangements.len()] + u16::from(threats)
        };
        [row(axes, threats), row(swap(axes, AXES as u8), swap(threats, THREATS as u8))]
    }
}

/// Geometries are numbered as they first appear: by the difference of the indices, and then by the two axes.
pub static BY_OFFSET: LazyLock<[Offset; OFFSETS]> = LazyLock::new(|| {
    let mut numbers = BTreeMap::new();
    let offset = |at: usize| {
        let dy = (at + REACH) / Cell::STRIDE;
        let step = (at as i32 - (dy * Cell::STRIDE) as i32, dy as i32);
        let mut arrangements = [0; _];
        for (axes, first) in arrangements.iter_mut().enumerate().take(AXES * AXES) {
            let next = numbers.len() * THREATS * THREATS;
            *first = *numbers.entry(geometry(step, [axes / AXES, axes % AXES])).or_insert(next) as u16;
        }
        let (long, short) = (dy.max(step.0.unsigned_abs() as usize), dy.min(step.0.unsigned_abs() as usize));
        let is_along = |direction: &Direction| direction.index_step().unsigned_abs() as usize * long == at;
        let (bearing, line) = match Direction::ALL.iter().position(is_along) {
            Some(direction) => (256 * (long - 1), direction),
            None => (BEARINGS_IN_LINE + (long - 1) * (long - 2) / 2 + short - 1, Direction::ALL.len()),
        };
        Offset { arrangements, bearing: bearing as u16, line: line as u8 }
    };
    let mut offsets = [Offset::default(); OFFSETS];
    let near = (0..OFFSETS).filter(|&at| IS_NEAR[at]);
    near.clone().zip(near.map(offset)).for_each(|(at, offset)| offsets[at] = offset);
    offsets
});

/// The least of the eight images of a `step` and two `axes`.
fn geometry(step: (i32, i32), axes: [usize; 2]) -> [(i32, i32); 3] {
    let image = |symmetry: u8| {
        let turn = |(x, y): (i32, i32)| {
            let (x, y) = (if symmetry & 1 == 0 { x } else { -x }, if symmetry & 2 == 0 { y } else { -y });
            if symmetry & 4 == 0 { (x, y) } else { (y, x) }
        };
        let [one, other] = axes.map(|axis| {
            let (x, y) = Direction::ALL.get(axis).map_or((0, 0), |direction| turn(direction.delta()));
            (x, y).max((-x, -y))
        });
        [turn(step), one, other]
    };
    (0..8).map(image).min().expect("there are eight")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_have_just_the_rows_that_are_used() {
        let last = |row: fn(&Offset) -> u16| usize::from(BY_OFFSET.iter().map(row).max().unwrap());
        assert_eq!(
            last(|offset| *offset.arrangements.iter().max().unwrap()),
            ARRANGEMENTS - THREATS * THREATS
        );
        assert_eq!(last(|offset| offset.bearing), BEARINGS - 1);
    }
}
