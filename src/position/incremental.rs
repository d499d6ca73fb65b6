//! The search's board: every empty cell's codes and threats, kept current move by move.

mod blocks;
mod forbidden;
#[cfg(test)]
mod tests;

use super::byte_rows::ByteRows;
use super::n_tuples::{NTuple, NTuples};
use super::patterns::{MAX_SPAN, boxed};
use super::rings::{Rings, reached};
use super::{Code, Patterns, Spot, Threats, shape};
use crate::game::{Board, Cell, CellSet, Rules, Side};
use crate::simd::Simd;

/// A cell whose classes a move changed.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// Where.
    pub cell: Cell,
    /// The cell before the move, with the first player first.
    pub old: Spot,
    /// The cell after it.
    pub new: Spot,
}

/// One move, with what it takes to undo it.
#[derive(Clone)]
pub struct Frame {
    cell: Cell,
    side: Side,
    /// Each side's threats after the move.
    threats: [Threats; 2],
    /// The hash of the stones after the move.
    pub hash: u64,
    len: usize,
    changes: [Change; Frame::MAX_CHANGES],
}

impl Frame {
    /// Room for a move's own cell and all that it reaches.
    pub const MAX_CHANGES: usize = 64;

    #[inline]
    pub fn changes(&self) -> &[Change] {
        &self.changes[..self.len]
    }
}

/// A position that trusts its moves and knows its patterns. It needs no weights.
pub struct Position {
    rules: Rules,
    patterns: &'static Patterns,
    simd: Simd,
    /// The side that has forbidden moves: black, in renju.
    restricted: Option<Side>,
    to_move: Side,
    cells: CellSet,
    stones: CellSet,
    rings: Rings,
    n_tuples: NTuples,
    spots: Box<[Spot; Cell::SLOTS]>,
    threat_maps: Box<[ByteRows; 2]>,
    /// Frame 0 is the empty board; frame `count` is the latest move.
    frames: Vec<Frame>,
    count: usize,
    /// The board's stone limit, or more stones than any board holds.
    stone_limit: usize,
    /// The limit's share of the hash, since what is proved under one limit does not hold under another.
    limit_key: u64,
}

/// A stone's share of the hash.
#[inline]
fn stone_key(cell: Cell, side: Side) -> u64 {
    mix(cell.index() as u64 * 2 + side as u64 + 1)
}

/// SplitMix64's mixer, which costs less than a table's cache misses.
#[inline]
fn mix(number: u64) -> u64 {
    let key = number.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let key = (key ^ key >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let key = (key ^ key >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    key ^ key >> 31
}

/// What a [`Position::hash`] becomes when `side` plays on `cell`.
#[inline]
pub fn hash_after(hash: u64, cell: Cell, side: Side) -> u64 {
    !hash ^ stone_key(cell, side)
}

impl Position {
    /// The empty board.
    pub fn new(rules: Rules, simd: Simd) -> Position {
        let changes = [Change::default(); Frame::MAX_CHANGES];
        let frame = Frame {
            cell: Cell::default(),
            side: Side::First,
            threats: Default::default(),
            hash: 0,
            len: 0,
            changes,
        };
        let mut position = Position {
            rules,
            patterns: Patterns::of(rules.row()),
            simd,
            restricted: shape::restricted(rules.row()),
            to_move: Side::First,
            cells: rules.cells(),
            stones: CellSet::EMPTY,
            rings: Rings([0; _]),
            n_tuples: NTuples::new(rules),
            spots: boxed(Spot::default()),
            threat_maps: boxed(ByteRows::ZERO),
            frames: vec![frame; rules.area() + 1],
            count: 0,
            stone_limit: usize::MAX,
            limit_key: 0,
        };
        rules.cells().iter().for_each(|cell| position.rings.flip(cell, 3));
        rules.cells().iter().for_each(|cell| position.write(cell, position.read_spot(cell)));
        position.frames[0].threats = position.scan_threats();
        position
    }

    /// Becomes `board`, keeping the moves that the two have in common.
    pub fn set(&mut self, board: &Board) {
        debug_assert_eq!(board.rules(), self.rules);
        let played = self.frames[1..=self.count].iter().zip(board.moves());
        let common = played
            .take_while(|&(frame, &cell)| frame.cell == cell && board.stone(cell) == Some(frame.side))
            .count();
        while self.count > common {
            self.undo();
        }
        for &cell in &board.moves()[common..] {
            self.to_move = board.stone(cell).expect("a played cell holds a stone");
            self.play(cell);
        }
        self.to_move = board.to_move();
        self.stone_limit = board.stone_limit().unwrap_or(usize::MAX);
        self.limit_key = board.stone_limit().map_or(0, |limit| mix(!(limit as u64)));
    }

    /// Plays on an empty cell for the side to move.
    pub fn play(&mut self, cell: Cell) {
        debug_assert!(self.empty_cells().contains(cell));
        let side = self.to_move;
        self.simd.run(
            #[inline(always)]
            |_| {
                self.rings.toggle(cell, side);
                self.n_tuples.change(cell, side, u16::wrapping_add);
                self.stones.insert(cell);
                let hash = self.frames[self.count].hash ^ stone_key(cell, side);
                self.count += 1;
                self.update_around(cell);
                let threats = self.scan_threats();
                let frame = &mut self.frames[self.count];
                (frame.cell, frame.side, frame.hash, frame.threats) = (cell, side, hash, threats);
            },
        );
        self.to_move = !side;
    }

    /// Takes back the latest stone and gives the turn to its owner.
    pub fn undo(&mut self) {
        let frame = &self.frames[self.count];
        for change in frame.changes() {
            write(&mut self.spots, &mut self.threat_maps, self.patterns, change.cell, change.old);
        }
        let (cell, side) = (frame.cell, frame.side);
        self.rings.toggle(cell, side);
        self.n_tuples.change(cell, side, u16::wrapping_sub);
        self.stones.remove(cell);
        self.count -= 1;
        self.to_move = side;
    }

    /// Hands the turn over; passing again hands it back.
    #[inline]
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
    }

    /// The rules in force.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The instructions that this position runs on.
    #[inline]
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// Whose turn it is.
    #[inline]
    pub fn to_move(&self) -> Side {
        self.to_move
    }

    /// The number of stones.
    #[inline]
    pub fn stone_count(&self) -> usize {
        self.count
    }

    /// The plies that are left before the stone limit draws the game. With no limit, more than any game has.
    #[inline]
    pub fn plies_left(&self) -> usize {
        self.stone_limit.saturating_sub(self.count)
    }

    /// A hash of the stones, the turn and the stone limit.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.frames[self.count].hash ^ (self.to_move as u64).wrapping_neg() ^ self.limit_key
    }

    /// The latest move (`age` 0), or an earlier one.
    #[inline]
    pub fn recent(&self, age: usize) -> Option<Cell> {
        (age < self.count).then(|| self.frames[self.count - age].cell)
    }

    /// The pattern tables of its rules.
    #[inline]
    pub fn patterns(&self) -> &'static Patterns {
        self.patterns
    }

    /// Its stones alone.
    #[inline]
    pub fn rings(&self) -> &Rings {
        &self.rings
    }

    /// What a stone of `side` on `cell` would make.
    #[inline]
    pub fn code(&self, cell: Cell, side: Side) -> Code {
        self.spots[cell.index()].codes[side]
    }

    /// What the side to move, and then the other, would make on `cell`.
    #[inline(always)]
    pub fn spot(&self, cell: Cell) -> Spot {
        self.spots[cell.index()].seen_by(self.to_move)
    }

    /// The n-tuples through `cell`, as the side to move sees them.
    #[inline(always)]
    pub fn n_tuples(&self, cell: Cell) -> [NTuple; 4] {
        self.n_tuples.through(cell, self.to_move)
    }

    /// Who holds which threats, as an index; see `Threats::state`.
    #[inline(always)]
    pub fn threat_state(&self) -> usize {
        Threats::state(self.threats(self.to_move), self.threats(!self.to_move))
    }

    /// Whether the other side has a winning combination ready, so that the mover must think of defence.
    #[inline(always)]
    pub fn is_threatened(&self) -> bool {
        let with_fours = Threats::OPEN_FOUR | Threats::FOUR_THREE;
        let winning =
            if self.is_restricted(!self.to_move) { with_fours } else { with_fours | Threats::DOUBLE_THREE };
        self.threats(!self.to_move).has(winning)
    }

    /// The cells where either side could make a forcing move.
    #[inline(always)]
    pub fn forcing_cells(&self) -> CellSet {
        self.cells_with(Side::First, Threats::FORCING) | self.cells_with(Side::Second, Threats::FORCING)
    }

    /// Every threat that `side` could make with its next stone.
    #[inline]
    pub fn threats(&self, side: Side) -> Threats {
        self.frames[self.count].threats[side]
    }

    /// The threats that a stone of `side` on `cell` would make.
    #[inline]
    pub fn threats_at(&self, cell: Cell, side: Side) -> Threats {
        Threats(self.threat_maps[side].0[cell.index()])
    }

    /// The cells where a stone of `side` would make any of `wanted`.
    #[inline]
    pub fn cells_with(&self, side: Side, wanted: Threats) -> CellSet {
        if self.threats(side).has(wanted) {
            self.threat_maps[side].find(wanted.0, self.simd)
        } else {
            CellSet::EMPTY
        }
    }

    /// The cells with no stone.
    #[inline]
    pub fn empty_cells(&self) -> CellSet {
        self.cells - self.stones
    }

    /// The empty cells within two steps of a stone, where nearly every good move lies.
    #[inline(always)]
    pub fn near_cells(&self) -> CellSet {
        self.stones.grown().grown() & self.empty_cells()
    }

    /// The cells that the latest move changed.
    #[inline]
    pub fn changes(&self) -> &[Change] {
        self.frames[self.count].changes()
    }

    /// The empty board, then each move.
    #[inline]
    pub fn frames(&self) -> &[Frame] {
        &self.frames[..=self.count]
    }

    /// Reclassifies the cells that a new stone reaches, and logs those that changed.
    ///
    /// This is the hottest loop. All four directions share it, and it has no other branch, because
    /// a mispredicted one costs more than a cell does.
    #[inline(always)]
    fn update_around(&mut self, stone: Cell) {
        // Plain references, so that the loop does not fetch these pointers again after every store.
        let (patterns, spots, threat_maps) = (self.patterns, &mut *self.spots, &mut *self.threat_maps);
        let frame = &mut self.frames[self.count];
        frame.changes[0] = Change { cell: stone, old: spots[stone.index()], new: Spot::default() };
        write(spots, threat_maps, patterns, stone, Spot::default());

        // Turned so that the stone is at place `MAX_SPAN`, as it is in a reach mask.
        let mut rings = [0; 4];
        let mut pending = 0;
        for (direction, (ring, place)) in stone.places().into_iter().enumerate() {
            rings[direction] = self.rings.0[ring].rotate_right(2 * (place + 32 - MAX_SPAN as u32));
            pending |= u64::from(patterns.reach(rings[direction], MAX_SPAN as u32)) << (16 * direction);
        }

        let mut len = 1;
        while pending != 0 {
            let bit = pending.trailing_zeros();
            pending &= pending - 1;
            let (cell, direction) = (reached(stone, bit), bit / 16);
            let old = spots[cell.index()];
            let line = patterns.classes(rings[direction as usize], bit % 16);
            let classes = old.classes & !(0x000F_000F << (4 * direction)) | line << (4 * direction);
            let [first, second] = [patterns.crux(classes as u16), patterns.crux((classes >> 16) as u16)];
            let new = Spot { classes, codes: [first.code, second.code] };
            spots[cell.index()] = new;
            threat_maps[0].0[cell.index()] = first.threats[Side::First].0;
            threat_maps[1].0[cell.index()] = second.threats[Side::Second].0;
            frame.changes[len % Frame::MAX_CHANGES] = Change { cell, old, new };
            len += usize::from(new.classes != old.classes);
        }
        frame.len = len;
    }

    /// An empty cell's spot, from the rings alone.
    fn read_spot(&self, cell: Cell) -> Spot {
        let lines = cell.places().into_iter().enumerate();
        let classes =
            lines.map(|(i, (ring, place))| self.patterns.classes(self.rings.0[ring], place) << (4 * i));
        Spot::new(self.patterns, classes.sum())
    }

    fn write(&mut self, cell: Cell, spot: Spot) {
        write(&mut self.spots, &mut self.threat_maps, self.patterns, cell, spot);
    }

    #[inline(always)]
    fn scan_threats(&self) -> [Threats; 2] {
        [Threats(self.threat_maps[0].union()), Threats(self.threat_maps[1].union())]
    }
}

#[inline(always)]
fn write(
    spots: &mut [Spot; Cell::SLOTS],
    maps: &mut [ByteRows; 2],
    patterns: &Patterns,
    cell: Cell,
    spot: Spot,
) {
    spots[cell.index()] = spot;
    maps[0].0[cell.index()] = patterns.threats(spot.codes[0], Side::First).0;
    maps[1].0[cell.index()] = patterns.threats(spot.codes[1], Side::Second).0;
}
