//! What a stone makes on one line, derived from the rules by recursion.
//!
//! The words are gomoku's whatever the row length: a *five* wins, a *four* is one stone short of
//! it, a *three* two stones short.

use std::cmp::Reverse;

use crate::game::{Row, RowKind, Side};

/// The cells on one side of a stone, as its owner sees them, cut at the first that is blocked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Half {
    /// Bit `i` is set for an own stone `i + 1` steps away; one more set bit marks the cut.
    pub cells: u8,
    /// In caro, whether the cut is an enemy stone. Such a half has at most four cells.
    pub shut: bool,
}

impl Half {
    /// More than any half of up to six cells.
    pub const LIMIT: usize = 128;

    /// The cells before the cut.
    pub fn len(self) -> usize {
        self.cells.ilog2() as usize
    }

    /// Whether the cell `at + 1` steps away, before the cut, holds a stone.
    pub fn has_stone(self, at: usize) -> bool {
        self.cells >> at & 1 == 1
    }

    /// Its place among [`Half::LIMIT`].
    pub fn index(self) -> usize {
        usize::from(self.cells) + Half::LIMIT / 2 * usize::from(self.shut)
    }

    fn run(self) -> usize {
        self.len().min(self.cells.trailing_ones() as usize)
    }

    fn gaps(self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&at| !self.has_stone(at))
    }

    fn filled(self, at: usize) -> Half {
        Half { cells: self.cells | 1 << at, ..self }
    }

    fn blocked(self, at: usize, shut: bool) -> Half {
        Half { cells: self.cells & ((1 << at) - 1) | 1 << at, shut }
    }
}

/// A line through a stone: the halves before and after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line(pub Half, pub Half);

impl Line {
    /// The length of a table that any [`Line::index`] fits.
    pub const SLOTS: usize = Half::LIMIT * Half::LIMIT;

    /// Every line that `row` tells apart.
    pub fn all(row: Row) -> impl Iterator<Item = Line> {
        let below = |limit: u8, shut| (1..limit).map(move |cells| Half { cells, shut });
        let halves =
            move || below(2 << span(row), false).chain(below(u8::from(row.can_be_shut()) << span(row), true));
        halves().flat_map(move |before| halves().map(move |after| Line(before, after)))
    }

    /// Its place in a table.
    pub fn index(self) -> usize {
        self.0.index() * Half::LIMIT + self.1.index()
    }

    /// For each empty cell: its offset from the stone, and the line with `change` made there.
    fn with_each_gap(self, change: impl Fn(Half, usize) -> Half + Copy) -> impl Iterator<Item = (i32, Line)> {
        let before = self.0.gaps().map(move |at| (-1 - at as i32, Line(change(self.0, at), self.1)));
        let after = self.1.gaps().map(move |at| (1 + at as i32, Line(self.0, change(self.1, at))));
        before.chain(after)
    }

    /// The lines that one stone of the other side can turn this into, each with that stone's offset.
    pub fn blocks(self, row: Row) -> impl Iterator<Item = (i32, Line)> {
        self.with_each_gap(move |half, at| half.blocked(at, row.can_be_shut()))
    }

    /// The same for one more stone of its owner.
    pub fn extensions(self) -> impl Iterator<Item = (i32, Line)> {
        self.with_each_gap(Half::filled)
    }

    fn run(self) -> usize {
        self.0.run() + 1 + self.1.run()
    }

    fn wins(self, row: Row, side: Side) -> bool {
        row.is_won_by(
            side,
            self.run(),
            [self.0, self.1].iter().all(|half| half.shut && half.run() == half.len()),
        )
    }

    fn is_four(self, row: Row, side: Side) -> bool {
        self.extensions().any(|(_, next)| next.wins(row, side))
    }
}

/// How near a line is to a five through its stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Stones still needed: 0 for a five, 1 for a four.
    pub needs: u8,
    /// Whether one block is not enough: an open four is a four after any block, and any other
    /// open shape can become an open one a stone nearer.
    pub open: bool,
    /// Ways forward, beyond the fewest that such a shape can have.
    pub spare: u8,
    /// For black in renju: an overline, or two fours on this one line.
    pub forbidden: bool,
}

impl Shape {
    /// No five can pass through the stone.
    pub const DEAD: Shape = Shape { needs: u8::MAX, open: false, spare: 0, forbidden: false };
    const FIVE: Shape = Shape { needs: 0, ..Shape::DEAD };
    const FORBIDDEN: Shape = Shape { needs: 1, open: true, spare: 0, forbidden: true };

    /// Sorts shapes from dead up to five.
    pub fn rank(self) -> impl Ord {
        (Reverse(self.needs), self.open, self.spare, self.forbidden)
    }
}

/// The cells each way that decide a line's shape: one more where what ends a five matters.
pub fn span(row: Row) -> usize {
    row.length - 1 + usize::from(row.kind != RowKind::OrMore)
}

/// The shape of every line of `side`, by [`Line::index`].
pub fn derive(row: Row, side: Side) -> Vec<Shape> {
    let (mut shapes, is_restricted) = (vec![Shape::DEAD; Line::SLOTS], restricted(row) == Some(side));
    // A stone only raises a line's index, so going down meets each line after all that it can become.
    for line in Line::all(row).collect::<Vec<_>>().into_iter().rev() {
        let next = || line.extensions().map(|(_, next)| shapes[next.index()]);
        shapes[line.index()] = if line.wins(row, side) {
            Shape::FIVE
        } else if is_restricted && line.run() > row.length {
            Shape::FORBIDDEN
        } else if next().any(|shape| shape == Shape::FIVE) {
            match line.blocks(row).all(|(_, blocked)| blocked.is_four(row, side)) {
                true if is_restricted && line.run() < row.length - 1 => Shape::FORBIDDEN,
                open => Shape { needs: 1, open, ..Shape::DEAD },
            }
        } else {
            one_before(|| next().filter(|shape| !shape.forbidden))
        };
    }
    shapes
}

/// The side that has forbidden moves, if any.
pub fn restricted(row: Row) -> Option<Side> {
    (row.kind == RowKind::Renju).then_some(Side::First)
}

/// The shape of a line, short of a four, that one more stone turns into any of `next`.
fn one_before<I: Iterator<Item = Shape>>(next: impl Fn() -> I) -> Shape {
    let Some(nearest) = next().map(|shape| shape.needs).min().filter(|&needs| needs != Shape::DEAD.needs)
    else {
        return Shape::DEAD;
    };
    let needs = nearest + 1;
    let ways = next().filter(|shape| shape.needs == nearest).count() as u8;
    let open_ways = next().filter(|shape| shape.needs == nearest && shape.open).count() as u8;
    let spare = if open_ways == 0 { ways.saturating_sub(needs) } else { open_ways.saturating_sub(nearest) };
    Shape { needs, open: open_ways > 0, spare, forbidden: false }
}

#[cfg(test)]
mod tests {
    use super::*;
    use RowKind::*;

    const DEAD: (u8, bool) = (u8::MAX, false);

    /// The shape of a picture in which `*` is the stone. It ends at an enemy's `O`, or at the board's edge.
    fn found(picture: &str, kind: RowKind, side: Side) -> Shape {
        let row = Row { length: 5, kind };
        let half = |seen: Vec<char>| {
            let seen = &seen[..seen.len().min(span(row))];
            let own = seen.iter().filter(|&&cell| cell != 'O');
            let cells = own.rev().fold(1, |bits, &cell| bits << 1 | u8::from(cell == 'X'));
            Half { cells, shut: seen.contains(&'O') }
        };
        let (before, after) = picture.split_once('*').unwrap();
        derive(row, side)[Line(half(before.chars().rev().collect()), half(after.chars().collect())).index()]
    }

    fn shape(picture: &str, kind: RowKind) -> (u8, bool) {
        let Shape { needs, open, .. } = found(picture, kind, Side::First);
        (needs, open)
    }

    #[test]
    fn the_textbook_shapes_come_out() {
        assert_eq!(shape("XX*XX", OrMore), (0, false));
        assert_eq!(shape(".X*XX.", OrMore), (1, true));
        assert_eq!(shape("X.X*X.X", OrMore), (1, true));
        assert_eq!(shape("X*XX.", OrMore), (1, false));
        assert_eq!(shape(".X.*X.", OrMore), (2, true));
        assert_eq!(shape(".X*X.", OrMore), (2, false));
        assert_eq!(shape("..X*..", OrMore), (3, true));
        assert_eq!(shape("X*XX", OrMore), DEAD);
    }

    #[test]
    fn an_overline_spoils_a_shape_under_the_exact_rule() {
        assert_eq!(shape("XXX*XX", OrMore), (0, false));
        assert_eq!(shape("XXX*XX", Exact), DEAD);
        assert_eq!(shape("X.*XXX.", OrMore), (1, true));
        assert_eq!(shape("X.*XXX.", Exact), (1, false));
    }

    #[test]
    fn in_caro_stones_shut_a_five_and_the_edge_does_not() {
        assert_eq!(shape("OXX*XXO", Caro), DEAD);
        assert_eq!(shape("OXX*XX", Caro), (0, false));
        assert_eq!([Caro, Caro6].map(|kind| shape("OXXX*XXO", kind)), [DEAD, (0, false)]);
        assert_eq!(shape("O.X*XX..", Caro), (1, false));
        assert_eq!(shape(".X*XX..", Caro), (1, true));
    }

    #[test]
    fn in_renju_one_line_can_be_forbidden_to_black_alone() {
        for picture in ["XXX*XX", "X.X*X.X", "XX.*X.XX", "XXX.*.XXX"] {
            assert_eq!(
                Side::BOTH.map(|side| found(picture, Renju, side).forbidden),
                [true, false],
                "{picture}"
            );
        }
        assert!(!found(".X*XX.", Renju, Side::First).forbidden);
        assert_eq!(shape("X..X*X..X", Renju), (2, false));
    }
}
