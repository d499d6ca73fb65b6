//! Games as the rows of the model's tables that they use.
//!
//! A position has hundreds of patterns and crossings, but a move changes a few dozen. So samples come
//! in sequences, and each lists only what differs from the one before.

use std::ops::Range;

use super::links::{Link, Linker};
use super::loss::Target;
use super::replay::{Step, replay};
use super::rivals::{Draw, MOST_WEIGHED, Rivals};
use crate::data::games::Game;
use crate::game::{Cell, CellSet, Rules, Side};
use crate::model::crossings::bytes;
use crate::model::features::RecentMoves;
use crate::model::neighbours::{Neighbourhood, Neighbours};
use crate::position::{Code, Patterns, Position, Spot, boxed};
use crate::simd::{Simd, nonzero_bytes};

/// One list for each sample, end to end.
#[derive(Default)]
pub struct Lists<T> {
    items: Vec<T>,
    ends: Vec<usize>,
}

impl<T: Copy> Lists<T> {
    #[inline(always)]
    pub fn of(&self, sample: usize) -> &[T] {
        &self.items[sample.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[sample]]
    }

    /// The length of the longest list.
    pub fn longest(&self) -> usize {
        (0..self.ends.len()).map(|sample| self.of(sample).len()).max().unwrap_or(0)
    }

    #[inline(always)]
    fn push<I>(&mut self, list: impl IntoIterator<Item = I>)
    where
        Vec<T>: Extend<I>,
    {
        self.items.extend(list);
        self.ends.push(self.items.len());
    }

    fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }
}

/// A line, and the rows of two crossings: one that leaves it, and one that comes in its place.
#[derive(Clone, Copy, Default)]
pub struct CrossingChange(u32);

impl CrossingChange {
    /// Where each part starts. A mask alone makes the first an offset in a table of 16 channels.
    const GOES: u32 = 6;
    const COMES: u32 = 15;
    const LINE: u32 = 24;

    /// What differs between two sets of a cell's crossings, and how many of those eight changes are meant.
    #[inline(always)]
    fn between(cell: Cell, goes: [u8; 8], comes: [u8; 8], simd: Simd) -> ([CrossingChange; 8], usize) {
        let differ = nonzero_bytes(u64::from_le_bytes(goes) ^ u64::from_le_bytes(comes));
        let mut all = simd.interleave([goes, comes, [0; 8], LINES[cell.index()]]);
        for (word, role) in all.iter_mut().zip([0, 0, 0, 0, 1, 1, 1, 1]) {
            let row = |byte: u32| 2 * (*word >> (8 * byte) & 0xFF) + role;
            *word = row(0) << Self::GOES | row(1) << Self::COMES | *word & 0xFF << Self::LINE;
        }
        (simd.compress(all, differ).map(CrossingChange), differ.count_ones() as usize)
    }

    #[inline(always)]
    pub fn line(self) -> usize {
        (self.0 >> Self::LINE) as usize
    }

    /// The one that goes, and the one that comes.
    #[inline(always)]
    pub fn rows(self) -> [usize; 2] {
        [(self.0 >> Self::GOES) as usize % 512, (self.0 >> Self::COMES) as usize % 512]
    }
}

/// Each cell's lines, once for each role.
static LINES: [[u8; 8]; Cell::SLOTS] = {
    let (mut lines, mut at) = ([[0; 8]; _], 0);
    while at < 8 * Cell::MAX_SIZE * Cell::MAX_SIZE {
        let cell = Cell::new(at / 8 % Cell::MAX_SIZE, at / 8 / Cell::MAX_SIZE);
        lines[cell.index()][at % 8] = cell.lines()[at % 4] as u8;
        at += 1;
    }
    lines
};

/// The rows that one empty cell uses.
#[derive(Clone, Copy, Default)]
pub struct CellRows {
    pub cell: Cell,
    pub codes: [u16; 2],
    pub lines: [u8; 4],
    pub gates: [u8; 4],
    pub n_tuples: [u16; 4],
    pub distances: u8,
}

/// One quiet position. Labels are for the side to move.
#[derive(Clone, Copy)]
pub struct Sample {
    pub target: f32,
    pub result: Option<f32>,
    pub state: usize,
    pub threatened: bool,
    /// The candidates that each of its moves stands for.
    pub stands_for: [f32; MOST_WEIGHED],
}

/// The quiet positions that one side met in one game and its variations.
#[derive(Default)]
pub struct Sequence {
    pub mover: Side,
    pub samples: Vec<Sample>,
    /// Before each sample, the rows of patterns that go and come. After each stint, one more list empties the board.
    patterns: Lists<[u16; 2]>,
    /// The same for the crossings.
    crossings: Lists<CrossingChange>,
    /// The cells where either side could make a forcing move.
    pub forcing: Lists<CellRows>,
    /// The neighbours among them.
    pub neighbours: Lists<Neighbours>,
    /// The played move, then its rivals.
    pub moves: Lists<CellRows>,
    /// The signals from those cells to those moves.
    pub links: Lists<Link>,
    /// The sample that follows each stint.
    stint_ends: Vec<usize>,
}

/// Some of a sequence's samples. It starts and ends with an empty board, so it can be learned by itself.
pub struct Stint<'a> {
    pub sequence: &'a Sequence,
    pub samples: Range<usize>,
    /// The stints before it.
    nth: usize,
}

impl Sequence {
    pub fn stints(&self) -> impl Iterator<Item = Stint<'_>> {
        let starts = [0].into_iter().chain(self.stint_ends.iter().copied());
        let ranges = starts.zip(&self.stint_ends).map(|(start, &end)| start..end);
        ranges.enumerate().map(|(nth, samples)| Stint { sequence: self, samples, nth })
    }
}

impl Stint<'_> {
    /// The patterns and crossings that change before sample `at`. One past its last, those that empty the board.
    #[inline(always)]
    pub fn changes(&self, at: usize) -> (&[[u16; 2]], &[CrossingChange]) {
        (self.sequence.patterns.of(at + self.nth), self.sequence.crossings.of(at + self.nth))
    }
}

/// Room for the changes before a sample: more than eight for each cell.
const ROOM: usize = 4096;

/// The board as one side last saw it.
struct Snapshot {
    /// Each cell's codes by role, and its crossings by role and then direction.
    cells: Box<[([Code; 2], [u8; 8]); Cell::SLOTS]>,
    /// The cells that moves have changed since, as a list and as marks.
    changed: Box<[Cell; Cell::SLOTS]>,
    count: usize,
    is_changed: Box<[bool; Cell::SLOTS]>,
}

impl Snapshot {
    fn new() -> Snapshot {
        Snapshot {
            cells: boxed(Default::default()),
            changed: boxed(Cell::default()),
            count: 0,
            is_changed: boxed(false),
        }
    }

    #[inline(always)]
    fn mark(&mut self, cells: impl Iterator<Item = Cell>) {
        let (changed, is_changed, mut count) = (&mut *self.changed, &mut *self.is_changed, self.count);
        for cell in cells {
            changed[count % Cell::SLOTS] = cell;
            count += usize::from(!std::mem::replace(&mut is_changed[cell.index()], true));
        }
        self.count = count;
    }

    /// Takes the marks off.
    #[inline(always)]
    fn forget(&mut self) {
        self.is_changed.fill(false);
        self.count = 0;
    }
}

/// Turns games into sequences.
pub struct Extractor {
    position: Position,
    snapshots: [Snapshot; 2],
    buffers: Buffers,
    longest_stint: usize,
}

struct Buffers {
    /// Without line accumulators, crossings and forcing cells are not listed.
    has_layers: bool,
    patterns: Box<[[u16; 2]; ROOM]>,
    crossings: Box<[CrossingChange; ROOM + 8]>,
    rivals: Rivals,
    linker: Linker,
    neighbourhood: Neighbourhood,
}

impl Extractor {
    /// A stint has at most about `longest_stint` samples.
    pub fn new(rules: Rules, channels: usize, longest_stint: usize) -> Extractor {
        let (patterns, crossings) = (boxed([0; 2]), boxed(CrossingChange::default()));
        Extractor {
            longest_stint,
            position: Position::new(rules, Simd::detect()),
            snapshots: Side::BOTH.map(|_| Snapshot::new()),
            buffers: Buffers {
                has_layers: channels > 1,
                patterns,
                crossings,
                rivals: Rivals::new(),
                linker: Linker::new(),
                neighbourhood: Neighbourhood::new(Patterns::of(rules.row())),
            },
        }
    }

    /// Replaces `sequences` with each side's in `game`.
    pub fn extract(&mut self, game: &Game, target: Target, draw: Draw, sequences: &mut [Sequence; 2]) {
        let (Extractor { position, snapshots, buffers, longest_stint }, targets) = (self, target.of(game));
        let stints = targets.len().div_ceil(longest_stint.saturating_mul(2));
        for (
            Sequence { mover, samples, patterns, crossings, forcing, neighbours, moves, links, stint_ends },
            side,
        ) in sequences.iter_mut().zip(Side::BOTH)
        {
            *mover = side;
            samples.clear();
            patterns.clear();
            crossings.clear();
            neighbours.clear();
            links.clear();
            stint_ends.clear();
            [forcing, moves].into_iter().for_each(Lists::clear);
        }
        position.simd().run(
            #[inline(always)]
            |simd| {
                replay(
                    position,
                    game,
                    #[inline(always)]
                    |position, step| match step {
                        Step::Played | Step::Undoing => {
                            for snapshot in &mut *snapshots {
                                snapshot.mark(position.changes().iter().map(|change| change.cell));
                            }
                        }
                        Step::Quiet { nth, next, result, .. } => {
                            let side = position.to_move();
                            let (snapshot, sequence) = (&mut snapshots[side], &mut sequences[side]);
                            if nth * stints / targets.len() > sequence.stint_ends.len() {
                                buffers.end_stint(snapshot, position, sequence, simd);
                            }
                            buffers.list_changes(
                                snapshot,
                                position.patterns(),
                                |cell| position.spot(cell),
                                sequence,
                                simd,
                            );
                            snapshot.forget();
                            buffers.list_cells(position, next.cell, draw, sequence);
                            sequence.samples.push(Sample {
                                target: targets[nth],
                                result,
                                state: position.threat_state(),
                                threatened: position.is_threatened(),
                                stands_for: buffers.rivals.stands_for,
                            });
                        }
                    },
                );
                for (snapshot, sequence) in snapshots.iter_mut().zip(sequences) {
                    buffers.end_stint(snapshot, position, sequence, simd);
                    snapshot.forget();
                }
            },
        );
    }
}

impl Buffers {
    /// Lists what goes and comes as `snapshot` catches up with the board, whose cells `spot_at` gives.
    #[inline(always)]
    fn list_changes(
        &mut self,
        snapshot: &mut Snapshot,
        patterns: &Patterns,
        spot_at: impl Fn(Cell) -> Spot,
        sequence: &mut Sequence,
        simd: Simd,
    ) {
        // Every item is written, and only those that are wanted are counted.
        let (of_patterns, of_crossings, mut counts) = (&mut *self.patterns, &mut *self.crossings, [0; 2]);
        let seen = &mut *snapshot.cells;
        for &cell in &snapshot.changed[..snapshot.count] {
            let new = spot_at(cell);
            let comes = new.crossings(patterns);
            let (old_codes, goes) = std::mem::replace(&mut seen[cell.index()], (new.codes, comes));
            for role in 0..2 {
                // Blank codes weigh nothing, and are the ones with no crossing.
                let rows = [2 * old_codes[role].0 + role as u16, 2 * new.codes[role].0 + role as u16];
                of_patterns[counts[0] % ROOM] = rows;
                counts[0] += usize::from((rows[0] != rows[1]) & (goes[4 * role] | comes[4 * role] != 0));
            }
            if self.has_layers {
                let (changes, count) = CrossingChange::between(cell, goes, comes, simd);
                of_crossings[counts[1] % ROOM..][..8].copy_from_slice(&changes);
                counts[1] += count;
            }
        }
        sequence.patterns.push(&of_patterns[..counts[0]]);
        sequence.crossings.push(&of_crossings[..counts[1]]);
    }

    /// Empties the board of `snapshot`, and leaves it marked for the way back.
    #[inline(always)]
    fn end_stint(
        &mut self,
        snapshot: &mut Snapshot,
        position: &Position,
        sequence: &mut Sequence,
        simd: Simd,
    ) {
        let used: CellSet = position
            .rules()
            .cells()
            .iter()
            .filter(|cell| snapshot.cells[cell.index()] != Default::default())
            .collect();
        snapshot.mark(used.iter());
        self.list_changes(snapshot, position.patterns(), |_| Spot::default(), sequence, simd);
        sequence.stint_ends.push(sequence.samples.len());
    }

    /// Lists the forcing cells, and the `played` move with its rivals.
    #[inline(always)]
    fn list_cells(&mut self, position: &Position, played: Cell, draw: Draw, sequence: &mut Sequence) {
        let (forcing, recent) = (position.forcing_cells(), RecentMoves::of(position));
        let listed = if self.has_layers { forcing } else { CellSet::EMPTY };
        sequence.forcing.push_cells(position, (listed.len(), listed.iter()), recent);
        self.neighbourhood.clear();
        for cell in listed.iter() {
            self.neighbourhood.push(cell, position.spot(cell));
        }
        sequence.neighbours.push(self.neighbourhood.neighbours());
        self.rivals.draw(position, forcing, played, draw);
        let moves = &self.rivals.moves;
        sequence.moves.push_cells(position, (moves.len(), moves.iter().copied()), recent);
        let at = sequence.samples.len();
        let senders = sequence.forcing.of(at).iter().map(|rows| (rows.cell, position.n_tuples(rows.cell)));
        let targets = sequence.moves.of(at).iter().map(|rows| rows.cell);
        sequence.links.push(if self.has_layers { self.linker.link(senders, targets) } else { &[] });
    }
}

impl Lists<CellRows> {
    #[inline(always)]
    fn push_cells(
        &mut self,
        position: &Position,
        (count, cells): (usize, impl Iterator<Item = Cell>),
        recent: RecentMoves,
    ) {
        let first = self.items.len();
        self.items.resize(first + count, CellRows::default());
        for (rows, cell) in self.items[first..].iter_mut().zip(cells) {
            *rows = CellRows::of(position, cell, recent);
        }
        self.ends.push(self.items.len());
    }
}

impl CellRows {
    #[inline(always)]
    fn of(position: &Position, cell: Cell, recent: RecentMoves) -> CellRows {
        let spot = position.spot(cell);
        let [own, other] = spot.code_indices();
        let ([lines, _], gates) = (bytemuck::cast(LINES[cell.index()]), bytes(spot.class_pairs()));
        let [a, b, c, d] = position.n_tuples(cell);
        let n_tuples = [a.index() as u16, b.index() as u16, c.index() as u16, d.index() as u16];
        CellRows {
            cell,
            codes: [2 * own as u16, 2 * other as u16 + 1],
            lines,
            gates,
            n_tuples,
            distances: recent.distances(cell),
        }
    }
}
