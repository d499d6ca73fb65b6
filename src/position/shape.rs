//! What a stone makes on one line, derived from the rules by recursion.
//!
//! The words are gomoku's whatever the row length: a *five* wins, a *four* is one stone short of
//! it, a *three* two stones short.

use std::cmp::Reverse;

use crate::game::{Row, Side};

/// The cells on one side of a stone, as its owner sees them, cut at the first that is blocked.
///
/// Bit `i` is set for an own stone `i + 1` steps away; one more set bit marks the cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Half(pub u8);

impl Half {
    /// More than any half of up to six cells.
    pub const LIMIT: usize = 128;

    /// The cells before the cut.
    pub fn len(self) -> usize {
        self.0.ilog2() as usize
    }

    /// Whether the cell `at + 1` steps away, before the cut, holds a stone.
    pub fn has_stone(self, at: usize) -> bool {
        self.0 >> at & 1 == 1
    }

    fn run(self) -> usize {
        self.len().min(self.0.trailing_ones() as usize)
    }

    fn gaps(self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&at| !self.has_stone(at))
    }

    fn filled(self, at: usize) -> Half {
        Half(self.0 | 1 << at)
    }

    fn blocked(self, at: usize) -> Half {
        Half(self.0 & ((1 << at) - 1) | 1 << at)
    }
}

/// A line through a stone: the halves before and after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line(pub Half, pub Half);

impl Line {
    /// The length of a table that any [`Line::index`] fits.
    pub const SLOTS: usize = Half::LIMIT * Half::LIMIT;

    /// Every line whose halves have up to `span` cells.
    pub fn all(span: usize) -> impl Iterator<Item = Line> {
        let halves = move || (1..2 << span).map(Half);
        halves().flat_map(move |before| halves().map(move |after| Line(before, after)))
    }

    /// Its place in a table.
    pub fn index(self) -> usize {
        usize::from(self.0.0) * Half::LIMIT + usize::from(self.1.0)
    }

    /// For each empty cell: its offset from the stone, and the line with `change` made there.
    fn with_each_gap(self, change: fn(Half, usize) -> Half) -> impl Iterator<Item = (i32, Line)> {
        let before = self.0.gaps().map(move |at| (-1 - at as i32, Line(change(self.0, at), self.1)));
        let after = self.1.gaps().map(move |at| (1 + at as i32, Line(self.0, change(self.1, at))));
        before.chain(after)
    }

    /// The lines that one stone of the other side can turn this into, each with that stone's offset.
    pub fn blocks(self) -> impl Iterator<Item = (i32, Line)> {
        self.with_each_gap(Half::blocked)
    }
}

/// How near a line is to a five through its stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Stones still needed: 0 for a five, 1 for a four.
    pub needs: u8,
    /// Whether one block is not enough: an open four has two cells that complete it, and any other
    /// open shape can become an open one a stone nearer.
    pub open: bool,
    /// Ways forward, beyond the fewest that such a shape can have.
    pub spare: u8,
}

impl Shape {
    /// No five can pass through the stone.
    pub const DEAD: Shape = Shape { needs: u8::MAX, open: false, spare: 0 };
    const FIVE: Shape = Shape { needs: 0, open: false, spare: 0 };

    /// Sorts shapes from dead up to five.
    pub fn rank(self) -> impl Ord {
        (Reverse(self.needs), self.open, self.spare)
    }
}

/// The cells each way that decide a line's shape: one more where an overline must be seen.
pub fn span(row: Row) -> usize {
    row.length - 1 + usize::from(row.is_exact(Side::First))
}

/// The shape of every line, by [`Line::index`].
pub fn derive(row: Row) -> Vec<Shape> {
    let mut shapes = vec![Shape::DEAD; Line::SLOTS];
    // A stone only raises a line's index, so going down meets each line after all that it can become.
    for line in Line::all(span(row)).collect::<Vec<_>>().into_iter().rev() {
        shapes[line.index()] = if row.is_won_by(Side::First, line.0.run() + 1 + line.1.run(), false) {
            Shape::FIVE
        } else {
            one_before(|| line.with_each_gap(Half::filled).map(|(_, next)| shapes[next.index()]))
        };
    }
    shapes
}

/// The shape of a line that one more stone turns into any of `next`.
fn one_before<I: Iterator<Item = Shape>>(next: impl Fn() -> I) -> Shape {
    let Some(nearest) = next().map(|shape| shape.needs).min().filter(|&needs| needs != Shape::DEAD.needs)
    else {
        return Shape::DEAD;
    };
    let needs = nearest + 1;
    let ways = next().filter(|shape| shape.needs == nearest).count() as u8;
    let open_ways = next().filter(|shape| shape.needs == nearest && shape.open).count() as u8;
    match (needs, open_ways) {
        (1, _) => Shape { needs, open: ways > 1, spare: 0 },
        (_, 0) => Shape { needs, open: false, spare: ways - needs },
        _ => Shape { needs, open: true, spare: open_ways - nearest },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::RowKind;

    /// The shape of a picture in which `*` is the stone, and both ends are blocked.
    fn shape(picture: &str, exact: bool) -> (u8, bool) {
        let row = Row { length: 5, kind: if exact { RowKind::Exact } else { RowKind::OrMore } };
        let half = |cells: Vec<char>| {
            Half(cells.iter().take(span(row)).rev().fold(1, |bits, &cell| bits << 1 | u8::from(cell == 'X')))
        };
        let (before, after) = picture.split_once('*').unwrap();
        let found =
            derive(row)[Line(half(before.chars().rev().collect()), half(after.chars().collect())).index()];
        (found.needs, found.open)
    }

    #[test]
    fn the_textbook_shapes_come_out() {
        assert_eq!(shape("XX*XX", false), (0, false));
        assert_eq!(shape(".X*XX.", false), (1, true));
        assert_eq!(shape("X.X*X.X", false), (1, true));
        assert_eq!(shape("X*XX.", false), (1, false));
        assert_eq!(shape(".X.*X.", false), (2, true));
        assert_eq!(shape(".X*X.", false), (2, false));
        assert_eq!(shape("..X*..", false), (3, true));
        assert_eq!(shape("X*XX", false), (u8::MAX, false));
    }

    #[test]
    fn an_overline_spoils_a_shape_under_the_exact_rule() {
        assert_eq!(shape("XXX*XX", false), (0, false));
        assert_eq!(shape("XXX*XX", true), (u8::MAX, false));
        assert_eq!(shape("X.*XXX.", false), (1, true));
        assert_eq!(shape("X.*XXX.", true), (1, false));
    }
}
