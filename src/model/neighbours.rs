//! Which forcing cells are neighbours: those within [`REACH`](crate::position::REACH) columns and rows of each other.

use super::arrangements::{AXES, BY_OFFSET, IS_NEAR, OFFSETS, THREATS};
use super::crossings::bytes;
use crate::game::Cell;
use crate::position::{Patterns, Spot, boxed};

/// More than the cells of any board.
pub const PLACES: usize = (Cell::MAX_SIZE * Cell::MAX_SIZE).next_power_of_two();
/// Two forcing cells that are neighbours. Each field has the first's view of the second, and then the reverse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Neighbours {
    /// Among the forcing cells.
    pub places: [u16; 2],
    pub arrangements: [u16; 2],
    pub bearings: [u16; 2],
}

/// The forcing cells of one position at a time.
pub struct Neighbourhood {
    /// What carries a class into bit 4 if it is an open three or more, and if it is a four or more, in each byte.
    carries: [u32; 2],
    count: usize,
    /// For each cell: its pair of classes in each direction, and then zeros.
    class_pairs: Box<[[u8; 8]; PLACES]>,
    /// What each gives to a [`Meeting`] in which it is the second.
    as_second: Box<[u64; PLACES]>,
    /// The meetings of all neighbours, and room for more.
    meetings: Vec<u64>,
    met: usize,
}

/// Two forcing cells, in fields that are each a sum of one term for either cell. So one addition of words makes them all.
struct Meeting {
    /// The first cell's axis times [`AXES`], plus the second's.
    axes: u8,
    threats: u8,
    /// The difference of their indices, modulo [`Cell::SLOTS`].
    offset: u16,
    places: [u16; 2],
}

impl Meeting {
    #[inline(always)]
    fn pack(self) -> u64 {
        let fields =
            [u16::from_le_bytes([self.axes, self.threats]), self.offset, self.places[0], self.places[1]];
        fields.into_iter().rfold(0, |word, field| word << 16 | u64::from(field))
    }

    #[inline(always)]
    fn unpack(word: u64) -> Meeting {
        let field = |nth: u32| (word >> (16 * nth)) as u16;
        Meeting {
            axes: word as u8,
            threats: (word >> 8) as u8,
            offset: field(1),
            places: [field(2), field(3)],
        }
    }
}

impl Neighbourhood {
    pub fn new(patterns: &Patterns) -> Neighbourhood {
        Neighbourhood {
            carries: patterns.least_forcing().map(|class| (16 - class as u32) * 0x0101_0101),
            count: 0,
            class_pairs: boxed([0; 8]),
            as_second: boxed(0),
            meetings: Vec::new(),
            met: 0,
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.count, self.met) = (0, 0);
    }

    /// Adds a forcing cell, which follows the last in reading order, and its `spot` as the mover sees it.
    #[inline(always)]
    pub fn push(&mut self, cell: Cell, spot: Spot) {
        /// By the mover's threat and then the other side's: none, a three or a four.
        const THREAT: [[u8; 3]; 3] = [[4, 2, 3], [0, 4, 4], [1, 4, 4]];
        let class_pairs = u32::from_le_bytes(bytes(spot.class_pairs()));
        let lines =
            |shift: u32, nth: usize| ((class_pairs >> shift & 0x0F0F_0F0F) + self.carries[nth]) & 0x1010_1010;
        let level = |shift| usize::from(lines(shift, 0) != 0) + usize::from(lines(shift, 1) != 0);
        let forcing = lines(4, 0) | lines(0, 0);
        let axis =
            if forcing.is_power_of_two() { forcing.trailing_zeros() as u8 / 8 } else { AXES as u8 - 1 };
        let (threat, place, cell) = (THREAT[level(4)][level(0)], self.count % PLACES, cell.index() as u16);
        let as_first = Meeting {
            axes: axis * AXES as u8,
            threats: threat * THREATS as u8,
            offset: cell,
            places: [place as u16, 0],
        };
        let as_second = Meeting {
            axes: axis,
            threats: threat,
            offset: Cell::SLOTS as u16 - cell,
            places: [0, place as u16],
        };
        (self.class_pairs[place], self.as_second[place]) =
            (u64::from(class_pairs).to_le_bytes(), as_second.pack());
        self.count += 1;

        if self.meetings.len() < self.met + place {
            self.meetings.resize(self.met + place, 0);
        }
        // Every meeting is written, and only those of neighbours are counted.
        let (as_first, meetings, mut met) = (as_first.pack(), &mut self.meetings[..], self.met);
        for as_second in &self.as_second[..place] {
            let meeting = as_first + as_second;
            meetings[met] = meeting;
            met += usize::from(IS_NEAR[usize::from(Meeting::unpack(meeting).offset) % Cell::SLOTS]);
        }
        self.met = met;
    }

    /// All neighbours among them.
    #[inline(always)]
    pub fn neighbours(&self) -> impl Iterator<Item = Neighbours> {
        let (offsets, class_pairs) = (&*BY_OFFSET, &*self.class_pairs);
        self.meetings[..self.met].iter().map(
            #[inline(always)]
            move |&meeting| {
                let Meeting { axes, threats, offset, places } = Meeting::unpack(meeting);
                let offset = &offsets[usize::from(offset) % OFFSETS];
                let bearing = |place: u16| {
                    offset.bearing
                        + u16::from(class_pairs[usize::from(place) % PLACES][usize::from(offset.line) % 8])
                };
                Neighbours {
                    places,
                    arrangements: offset.both_ways(axes, threats),
                    bearings: [bearing(places[0]), bearing(places[1])],
                }
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::game::{Board, Rules};
    use crate::position::{Position, REACH};
    use crate::simd::Simd;
    use crate::testing::{all_rules, cells, random_board, rng};

    /// Each neighbour's view of the other: the two cells, the arrangement and the bearing.
    fn views(board: &Board) -> BTreeMap<[Cell; 2], [u16; 2]> {
        let mut position = Position::new(board.rules(), Simd::detect());
        position.set(board);
        let (mut neighbourhood, forcing) =
            (Neighbourhood::new(position.patterns()), Vec::from_iter(position.forcing_cells().iter()));
        forcing.iter().for_each(|&cell| neighbourhood.push(cell, position.spot(cell)));
        let both = |Neighbours { places, arrangements, bearings }| {
            let cell = |nth: usize| forcing[usize::from(places[nth])];
            [0, 1].map(|nth| ([cell(nth), cell(1 - nth)], [arrangements[nth], bearings[nth]]))
        };
        let views: BTreeMap<_, _> = neighbourhood.neighbours().flat_map(both).collect();
        for (&one, &other) in forcing.iter().flat_map(|one| forcing.iter().map(move |other| (one, other))) {
            let steps = one.distance(other);
            assert_eq!(views.contains_key(&[one, other]), (1..=REACH).contains(&steps), "{one} {other}");
        }
        views
    }

    #[test]
    fn neighbours_lie_alike_in_every_mirror_image() {
        let (mut rng, mut count) = (rng(40), 0);
        for rules in all_rules() {
            let board = random_board(rules, rules.area() / 4, &mut rng);
            let plain = views(&board);
            count += plain.len();
            for symmetry in rules.size().symmetries() {
                let turn = |cell| symmetry.apply(cell, rules.size());
                let moves: Vec<Cell> = board.moves().iter().map(|&cell| turn(cell)).collect();
                let turned = plain.iter().map(|(cells, &rows)| (cells.map(turn), rows)).collect();
                assert_eq!(views(&Board::from_moves(rules, &moves).unwrap()), turned, "{rules}");
            }
        }
        assert!(count > 1000, "{count}");
    }

    /// Stored weights depend on these numbers.
    #[test]
    fn rows_are_numbered_as_the_format_says() {
        let views = views(&Board::parse(Rules::freestyle(15).unwrap(), "h8 l9 i8 l10").unwrap());
        let rows = |text| views[&cells(text)[..]];
        // One step apart on the row along which both offer the mover a three: the first geometry and threats.
        assert_eq!(rows("g8 f8")[0], 0);
        assert!((0..256).contains(&rows("g8 f8")[1]) && (512..768).contains(&rows("g8 j8")[1]));
        // A knight's move, from the mover's three to the other side's and back.
        assert_eq!(
            [rows("j8 l7"), rows("l7 j8")].map(|[row, bearing]| (row % 25, bearing)),
            [(2, 1024), (10, 1024)]
        );
    }
}
