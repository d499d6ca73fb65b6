//! The tables that turn the stones around a cell into its pattern code.

use std::sync::OnceLock;

use super::Threats;
use super::shape::{self, Half, Line, Shape};
use crate::game::{Row, Side};

/// A line's class takes four bits.
const MAX_CLASSES: usize = 16;
/// The most cells that a line reaches each way.
pub const MAX_SPAN: i32 = 6;
/// The length of a table by line. Where the sides' lines differ, the second's come after the first's.
const LINES: usize = 2 * Line::SLOTS;
/// Two bits for each cell of a half-line.
const WINDOWS: usize = 1 << (2 * MAX_SPAN);

/// What a stone on some cell would make: the classes of its four lines, in any order.
///
/// Order is ignored, so a position and its mirror images have the same codes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(pub u16);

impl Code {
    /// The length of a table that any [`Code::index`] fits without a bounds check.
    pub const SLOTS: usize = 4096;

    /// The inverse of [`Code::index`].
    pub fn from_index(index: usize) -> Code {
        Code(index as u16)
    }

    /// Its place in a table.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % Code::SLOTS
    }

    /// Numbers the multisets of four classes without gaps (the combinatorial number system).
    pub fn of(mut classes: [usize; 4]) -> Code {
        classes.sort_unstable();
        let [a, b, c, d] = classes;
        Code::from_index(
            a + b * (b + 1) / 2 + c * (c + 1) * (c + 2) / 6 + d * (d + 1) * (d + 2) * (d + 3) / 24,
        )
    }
}

/// All that follows from one side's four classes on a cell. It is one word, so one load fetches it.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct Crux {
    pub code: Code,
    /// By whose classes they are.
    pub threats: [Threats; 2],
    /// The *crossing* in each direction: sixteen times the class along it, plus the strongest across it
    /// that holds a stone. A blank code's crossings are 0.
    pub crossings: [u8; 4],
}

/// What one side of a cell holds, for both players at once.
#[derive(Clone, Copy, Default)]
struct Window {
    /// Each player's share of its line's place in the tables by line, the first's in the low 16 bits.
    share: u32,
    /// The empty cells that a stone in the middle can affect; bit `MAX_SPAN + n` is `n` steps on.
    reach: u32,
}

/// The pattern tables for one kind of row.
///
/// They read *rings*: a line of the board with two bits a cell, one for each player who may use the
/// cell. So 3 is empty, and 0 is off the board, which spares every test for the edge.
pub struct Patterns {
    row: Row,
    span: u32,
    /// Weakest first; class 0 is dead.
    shapes: Vec<Shape>,
    windows: Box<[[Window; WINDOWS]; 2]>,
    classes: Box<[u8; LINES]>,
    /// For a four or a five: the cells where one block weakens it, as in [`Window::reach`].
    breakers: Box<[u16; LINES]>,
    /// For a four, the cells that make it a five, and for a three, those that make it a four.
    sequels: Box<[[u16; 2]; LINES]>,
    cruxes: Box<[Crux; 1 << 16]>,
    members: Vec<[usize; 4]>,
    /// By code, then side.
    threats: Box<[[Threats; 2]; Code::SLOTS]>,
}

impl Patterns {
    /// The tables for `row`, derived on first use.
    pub fn of(row: Row) -> &'static Patterns {
        static TABLES: [[OnceLock<Patterns>; 5]; 8] = [const { [const { OnceLock::new() }; 5] }; 8];
        TABLES[row.length][row.kind as usize].get_or_init(|| Patterns::derive(row))
    }

    fn derive(row: Row) -> Patterns {
        let span = shape::span(row);
        let (by_line, shapes) = classify(row);
        let mut patterns = Patterns {
            row,
            span: span as u32,
            members: vec![[0; 4]; Code::of([shapes.len() - 1; 4]).index() + 1],
            shapes,
            windows: boxed([Window::default(); WINDOWS]),
            classes: boxed(0),
            breakers: boxed(0),
            sequels: boxed([0; 2]),
            cruxes: boxed(Crux::default()),
            threats: boxed([Threats::default(); 2]),
        };
        for bits in 0..1 << (2 * span) {
            patterns.windows[0][bits] = window(row, |at| bits >> (2 * (span - 1 - at)) & 3, -1);
            patterns.windows[1][bits] = window(row, |at| bits >> (2 * at) & 3, 1);
        }
        for (line, at) in every_line(row) {
            let (shape, own) = (by_line[at], &by_line[at - line.index()..]);
            patterns.classes[at] = patterns.shapes.partition_point(|s| s.rank() < shape.rank()) as u8;
            if shape.needs <= 1 {
                let weakening = line.blocks(row).filter(|(_, blocked)| own[blocked.index()] != shape);
                patterns.breakers[at] = weakening.map(|(offset, _)| 1 << (MAX_SPAN + offset)).sum();
            }
            if let 1 | 2 = shape.needs {
                let nearer = line.extensions().filter(|(_, longer)| own[longer.index()].needs < shape.needs);
                patterns.sequels[at][usize::from(shape.needs) - 1] =
                    nearer.map(|(offset, _)| 1 << (MAX_SPAN + offset)).sum();
            }
        }
        // Downwards, so that a code's sorted classes come before its other orders.
        for key in (0..1 << 16).rev() {
            let classes = [key & 15, key >> 4 & 15, key >> 8 & 15, key >> 12];
            if classes.iter().all(|&class| class < patterns.shapes.len()) {
                let code = Code::of(classes);
                if classes.is_sorted() {
                    patterns.members[code.index()] = classes;
                    let shapes = classes.map(|class| patterns.shapes[class]);
                    patterns.threats[code.index()] =
                        Side::BOTH.map(|side| Threats::of(shapes, shape::restricted(row) == Some(side)));
                }
                let (threats, crossings) = (patterns.threats[code.index()], patterns.cross(classes));
                patterns.cruxes[key] = Crux { code, threats, crossings };
            }
        }
        patterns
    }

    fn cross(&self, classes: [usize; 4]) -> [u8; 4] {
        let [a, b, c, d] = classes.map(|class| if self.is_lone(class) { 0 } else { class });
        let others = [b.max(c).max(d), a.max(c).max(d), a.max(b).max(d), a.max(b).max(c)];
        let blank = a | b | c | d == 0;
        std::array::from_fn(|line| if blank { 0 } else { (16 * classes[line] + others[line]) as u8 })
    }

    /// The number of line classes.
    pub fn class_count(&self) -> usize {
        self.shapes.len()
    }

    /// For each class, that of `other` whose shape is most like it. A forbidden line is like a dead one, and one
    /// whose spare ways are not told apart is like the middle grade.
    pub fn nearest_classes(&self, other: &Patterns) -> Vec<usize> {
        let nearest = |&shape: &Shape| {
            let mut own = if shape.forbidden && !other.shapes.contains(&shape) { Shape::DEAD } else { shape };
            if self.grades(own) == 1 {
                own.spare = other.grades(own) / 2;
            }
            let distance = |&class: &usize| {
                let Shape { needs, open, spare, forbidden } = other.shapes[class];
                (
                    forbidden != own.forbidden,
                    needs.abs_diff(own.needs),
                    open != own.open,
                    spare.abs_diff(own.spare),
                )
            };
            (0..other.class_count()).min_by_key(distance).expect("there are classes")
        };
        self.shapes.iter().map(nearest).collect()
    }

    /// The classes that differ from `shape` in nothing but their spare ways.
    fn grades(&self, shape: Shape) -> u8 {
        self.shapes.iter().filter(|&&known| Shape { spare: shape.spare, ..known } == shape).count() as u8
    }

    /// The number of codes.
    pub fn code_count(&self) -> usize {
        self.members.len()
    }

    /// Whether no other own stone plays a part in `code`. Such codes weigh nothing, so an empty
    /// stretch of board scores nothing, and weights carry over between sizes.
    pub fn is_blank(&self, code: Code) -> bool {
        self.is_lone(self.members[code.index()][3])
    }

    fn is_lone(&self, class: usize) -> bool {
        usize::from(self.shapes[class].needs) >= self.row.length - 1
    }

    /// The weakest class that is an open three or more, and the weakest that is a four or more.
    pub fn least_forcing(&self) -> [usize; 2] {
        let is_below_three = |shape: &Shape| shape.needs > 2 || shape.needs == 2 && !shape.open;
        [self.shapes.partition_point(is_below_three), self.shapes.partition_point(|shape| shape.needs > 1)]
    }

    /// The threats that a stone of `side` with this code makes.
    #[inline]
    pub fn threats(&self, code: Code, side: Side) -> Threats {
        self.threats[code.index()][side]
    }

    /// What follows from four classes, packed four bits each.
    #[inline(always)]
    pub fn crux(&self, classes: u16) -> &Crux {
        &self.cruxes[usize::from(classes)]
    }

    /// Both players' classes for the cell at `place` of `ring`, the first's in the low 16 bits.
    #[inline(always)]
    pub fn classes(&self, ring: u64, place: u32) -> u32 {
        let lines = self.lines(ring, place);
        u32::from(self.classes[lines[0]]) | u32::from(self.classes[lines[1]]) << 16
    }

    /// What a stone of `side` would make at `place` of `ring`.
    pub(super) fn shape(&self, ring: u64, place: u32, side: Side) -> Shape {
        self.shapes[usize::from(self.classes[self.lines(ring, place)[side]])]
    }

    /// The empty cells whose class can depend on the cell at `place`; bit `MAX_SPAN + n` is `n` steps on.
    #[inline(always)]
    pub fn reach(&self, ring: u64, place: u32) -> u32 {
        let [before, after] = self.windows(ring, place);
        before.reach | after.reach
    }

    /// The cells where a block weakens the four or five, if any, that `side` could make at `place`.
    #[inline]
    pub fn breakers(&self, ring: u64, place: u32, side: Side) -> u32 {
        self.breakers[self.lines(ring, place)[side]].into()
    }

    /// The class of a stone of `side` at `place`, and the cells that would then make a five and a four of it.
    #[inline(always)]
    pub fn sequels(&self, ring: u64, place: u32, side: Side) -> (u8, [u16; 2]) {
        let [before, after] = self.windows(ring, place);
        let line = ((before.share + after.share) >> (16 * side as u32)) as usize % LINES;
        (self.classes[line], self.sequels[line])
    }

    #[inline(always)]
    fn windows(&self, ring: u64, place: u32) -> [Window; 2] {
        let mask = ((1 << (2 * self.span)) - 1) % WINDOWS;
        let from = |start: u32| ring.rotate_right(start.wrapping_mul(2)) as usize & mask;
        [self.windows[0][from(place.wrapping_sub(self.span))], self.windows[1][from(place.wrapping_add(1))]]
    }

    #[inline(always)]
    fn lines(&self, ring: u64, place: u32) -> [usize; 2] {
        let [before, after] = self.windows(ring, place);
        let both = (before.share + after.share) as usize;
        [both % LINES, (both >> 16) % LINES]
    }

    /// Every code.
    pub fn codes(&self) -> impl Iterator<Item = Code> + use<> {
        (0..self.code_count()).map(Code::from_index)
    }

    /// The classes of the four lines of `code`, weakest first.
    pub fn lines_of(&self, code: Code) -> [usize; 4] {
        self.members[code.index()]
    }

    /// A picture of `code`, strongest line first, such as `.*XX.. + *X...`.
    ///
    /// Each line is the shortest of its class: `*` is the empty cell in question, `X` an own stone,
    /// and both ends are blocked. Lines with no stone show only in a blank code; a dead one is `*`.
    pub fn draw(&self, code: Code) -> String {
        let shown = |&&class: &&usize| self.is_blank(code) || !self.is_lone(class);
        let lines =
            self.members[code.index()].iter().rev().filter(shown).map(|&class| self.draw_class(class));
        lines.collect::<Vec<_>>().join(" + ")
    }

    fn draw_class(&self, class: usize) -> String {
        let cells = |half: Half| (0..half.len()).map(move |at| if half.has_stone(at) { 'X' } else { '.' });
        let of_class = every_line(self.row).filter(|&(_, at)| usize::from(self.classes[at]) == class);
        let (Line(before, after), _) =
            of_class.min_by_key(|(line, _)| line.0.len() + line.1.len()).expect("every class has a line");
        let end = |half: Half| half.shut.then_some('O');
        let left = end(before).into_iter().chain(cells(before).rev());
        left.chain(['*']).chain(cells(after)).chain(end(after)).collect()
    }
}

/// The sides that have lines of their own.
fn sides(row: Row) -> &'static [Side] {
    if shape::restricted(row).is_some() { &Side::BOTH } else { &[Side::First] }
}

/// Their lines, each with its place in a table.
fn every_line(row: Row) -> impl Iterator<Item = (Line, usize)> {
    let of_side = move |&side: &Side| {
        Line::all(row).map(move |line| (line, side as usize * Line::SLOTS + line.index()))
    };
    sides(row).iter().flat_map(of_side)
}

/// Every line's shape, and the distinct ones in order. Spare ways are told apart as far down from
/// the five as sixteen classes allow.
fn classify(row: Row) -> (Vec<Shape>, Vec<Shape>) {
    let exact: Vec<Shape> = sides(row).iter().flat_map(|&side| shape::derive(row, side)).collect();
    let graded_down_to = |graded: u8| {
        let cap = |needs: u8| if needs <= graded { needs.saturating_sub(1) } else { 0 };
        let by_line: Vec<Shape> =
            exact.iter().map(|&s| Shape { spare: s.spare.min(cap(s.needs)), ..s }).collect();
        let mut distinct = Vec::new();
        for shape in &by_line {
            if !distinct.contains(shape) {
                distinct.push(*shape);
            }
        }
        distinct.sort_by_key(|shape| shape.rank());
        (by_line, distinct)
    };
    let mut finest_first = (0..row.length as u8 - 1).rev().map(graded_down_to);
    finest_first
        .find(|(_, distinct)| distinct.len() <= MAX_CLASSES)
        .expect("rows up to 7 have at most 14 plain shapes")
}

/// The window in which `cell(at)` gives the two bits of the cell `at + 1` steps in `sense`.
fn window(row: Row, cell: impl Fn(usize) -> usize, sense: i32) -> Window {
    let span = shape::span(row);
    let halves = Side::BOTH.map(|side| {
        let open = (0..span).take_while(|&at| cell(at) >> side as usize & 1 == 1).count();
        let cells = (0..open).rev().fold(1, |bits, at| bits << 1 | u8::from(cell(at) != 3));
        Half { cells, shut: row.can_be_shut() && open < span && cell(open) != 0 }
    });
    let share = |side: Side| {
        let start = if sides(row).contains(&side) { side as usize * Line::SLOTS } else { 0 };
        (if sense < 0 { start + halves[side].index() * Half::LIMIT } else { halves[side].index() }) as u32
    };
    let empty = (0..halves[0].len().max(halves[1].len())).filter(|&at| cell(at) == 3);
    Window {
        share: share(Side::First) | share(Side::Second) << 16,
        reach: empty.map(|at| 1 << (MAX_SPAN + sense * (at as i32 + 1))).sum(),
    }
}

/// An array built on the heap, where `Box::new` would pass it through the stack.
pub fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::testing::all_rules;

    #[test]
    fn codes_number_the_multisets_of_classes_without_gaps() {
        for rules in all_rules() {
            let patterns = Patterns::of(rules.row());
            assert!(patterns.codes().all(|code| Code::of(patterns.members[code.index()]) == code), "{rules}");
            assert_eq!(patterns.shapes[0], Shape::DEAD);
        }
        let five = Patterns::of(Rules::CONNECT5.row());
        assert_eq!((five.class_count(), five.code_count()), (15, 3060));
        assert_eq!(five.draw(Code::of([2, 2, 12, 13])), ".*XXX. + *XXX.");
    }
}
