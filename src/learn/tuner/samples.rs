//! Games as the rows of the model's tables that they use.
//!
//! A position has hundreds of patterns and crossings, but a move changes a few dozen. So samples come
//! in sequences, and each lists only what differs from the one before.

use super::links::{Link, Linker};
use super::loss::Target;
use super::replay::{Step, replay};
use crate::data::games::Game;
use crate::game::{Cell, CellSet, Rules, Side};
use crate::model::crossings::{CrossingChange, bytes, crossing_changes};
use crate::model::features::RecentMoves;
use crate::position::{Code, Patterns, Position, Spot, Strip, Threats, boxed};
use crate::simd::Simd;

/// The most moves weighed in a position. Softmax over the played move and rivals drawn evenly from
/// the rest has the same optimum as softmax over all, at a fraction of the time.
pub const MOST_WEIGHED: usize = 32;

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

    #[inline(always)]
    fn push(&mut self, list: &[T]) {
        self.items.extend_from_slice(list);
        self.ends.push(self.items.len());
    }

    fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }
}

/// The rows that one empty cell uses.
#[derive(Clone, Copy, Default)]
pub struct CellRows {
    pub cell: Cell,
    pub codes: [u16; 2],
    pub lines: [u8; 4],
    pub gates: [u8; 4],
    pub strips: [Strip; 4],
    pub distances: u8,
}

/// One quiet position. Labels are for the side to move.
#[derive(Clone, Copy)]
pub struct Sample {
    pub target: f32,
    pub result: Option<f32>,
    pub state: usize,
    pub threatened: bool,
}

/// The quiet positions that one side met in one game and its variations.
#[derive(Default)]
pub struct Sequence {
    pub mover: Side,
    pub samples: Vec<Sample>,
    /// Before each sample, the rows of patterns that go and come. A last list empties the board.
    pub patterns: Lists<[u16; 2]>,
    /// The same for the crossings.
    pub crossings: Lists<CrossingChange>,
    /// The cells where either side could make a forcing move.
    pub forcing: Lists<CellRows>,
    /// The played move, then its rivals.
    pub moves: Lists<CellRows>,
    /// The signals from those cells to those moves.
    pub links: Lists<Link>,
}

/// A list that is filled with no branch: every item is written, and only those that are wanted are counted.
struct Buffer<T> {
    items: Box<[T; 4096 + 8]>,
    len: usize,
}

impl<T: Copy + Default> Buffer<T> {
    fn new() -> Buffer<T> {
        Buffer { items: boxed(T::default()), len: 0 }
    }

    #[inline(always)]
    fn push_if(&mut self, wanted: bool, item: T) {
        self.items[self.len % 4096] = item;
        self.len += usize::from(wanted);
    }

    /// Adds the first `count` of `items`.
    #[inline(always)]
    fn push_some(&mut self, count: usize, items: [T; 8]) {
        self.items[self.len % 4096..][..8].copy_from_slice(&items);
        self.len += count;
    }

    #[inline(always)]
    fn take(&mut self) -> &[T] {
        &self.items[..std::mem::take(&mut self.len)]
    }
}

/// The board as one side last saw it.
struct Snapshot {
    /// Each cell's codes by role, and its crossings by role and then direction.
    cells: Box<[([Code; 2], [u8; 8]); Cell::SLOTS]>,
    changed: CellSet,
}

/// Turns games into sequences.
pub struct Extractor {
    position: Position,
    snapshots: [Snapshot; 2],
    buffers: Buffers,
}

struct Buffers {
    /// Without meshes, crossings and forcing cells are not listed.
    has_meshes: bool,
    patterns: Buffer<[u16; 2]>,
    crossings: Buffer<CrossingChange>,
    candidates: Buffer<Cell>,
    cells: Buffer<CellRows>,
    linker: Linker,
}

impl Extractor {
    pub fn new(rules: Rules, lanes: usize) -> Extractor {
        let snapshot = |_| Snapshot { cells: boxed(Default::default()), changed: CellSet::EMPTY };
        let (patterns, crossings) = (Buffer::new(), Buffer::new());
        Extractor {
            position: Position::new(rules, Simd::detect()),
            snapshots: Side::BOTH.map(snapshot),
            buffers: Buffers {
                has_meshes: lanes > 1,
                patterns,
                crossings,
                candidates: Buffer::new(),
                cells: Buffer::new(),
                linker: Linker::new(),
            },
        }
    }

    /// Replaces `sequences` with each side's in `game`. Each `draw` gives the played moves other rivals.
    pub fn extract(&mut self, game: &Game, target: Target, draw: u32, sequences: &mut [Sequence; 2]) {
        let (Extractor { position, snapshots, buffers }, targets) = (self, target.of(game));
        for (Sequence { mover, samples, patterns, crossings, forcing, moves, links }, side) in
            sequences.iter_mut().zip(Side::BOTH)
        {
            *mover = side;
            samples.clear();
            patterns.clear();
            crossings.clear();
            links.clear();
            [forcing, moves].into_iter().for_each(Lists::clear);
        }
        position.simd().run(
            #[inline(always)]
            |simd| {
                let mut ever_changed = CellSet::EMPTY;
                replay(
                    position,
                    game,
                    #[inline(always)]
                    |position, step| match step {
                        Step::Played | Step::Undoing => {
                            let changed: CellSet =
                                position.changes().iter().map(|change| change.cell).collect();
                            snapshots
                                .iter_mut()
                                .for_each(|snapshot| snapshot.changed = snapshot.changed | changed);
                            ever_changed = ever_changed | changed;
                        }
                        Step::Quiet { nth, next, result, .. } => {
                            let side = position.to_move();
                            let (snapshot, sequence) = (&mut snapshots[side], &mut sequences[side]);
                            buffers.list_changes(
                                snapshot,
                                position.patterns(),
                                |cell| position.spot(cell),
                                sequence,
                                simd,
                            );
                            buffers.list_cells(position, next.cell, draw, sequence);
                            sequence.samples.push(Sample {
                                target: targets[nth],
                                result,
                                state: position.threat_state(),
                                threatened: position.is_threatened(),
                            });
                        }
                    },
                );
                for (snapshot, sequence) in snapshots.iter_mut().zip(sequences) {
                    snapshot.changed = ever_changed;
                    buffers.list_changes(snapshot, position.patterns(), |_| Spot::default(), sequence, simd);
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
        for cell in std::mem::take(&mut snapshot.changed).iter() {
            let new = spot_at(cell);
            let comes = new.crossings(patterns);
            let (old_codes, goes) = std::mem::replace(&mut snapshot.cells[cell.index()], (new.codes, comes));
            if self.has_meshes {
                let (changes, count) = crossing_changes(cell, goes, comes, simd);
                self.crossings.push_some(count, changes);
            }
            for role in 0..2 {
                // Blank codes weigh nothing, and are the ones with no crossing.
                let rows = [2 * old_codes[role].0 + role as u16, 2 * new.codes[role].0 + role as u16];
                self.patterns.push_if((rows[0] != rows[1]) & (goes[4 * role] | comes[4 * role] != 0), rows);
            }
        }
        sequence.patterns.push(self.patterns.take());
        sequence.crossings.push(self.crossings.take());
    }

    /// Lists the forcing cells, and the `played` move with rivals from those that a search would consider.
    #[inline(always)]
    fn list_cells(&mut self, position: &Position, played: Cell, draw: u32, sequence: &mut Sequence) {
        let (mover, recent) = (position.to_move(), RecentMoves::of(position));
        for cell in if self.has_meshes { position.forcing_cells() } else { CellSet::EMPTY }.iter() {
            self.cells.push_if(true, CellRows::of(position, cell, recent));
        }
        sequence.forcing.push(self.cells.take());

        let open_fours = position.cells_with(!mover, Threats::OPEN_FOUR) - position.suspects(!mover);
        let mut rivals = if !open_fours.is_empty() {
            position.open_four_blocks(!mover) | position.cells_with(mover, Threats::FOUR)
        } else {
            position.near_cells()
        } - position.forbidden_cells();
        rivals.remove(played);
        for cell in rivals.iter() {
            self.candidates.push_if(true, cell);
        }
        // Evenly spaced from a random start: each is as likely to be kept as any other.
        let rivals = self.candidates.take();
        let total = rivals.len() as u32;
        let (kept, start) =
            (total.min(MOST_WEIGHED as u32 - 1), (position.hash() as u32 ^ draw) % total.max(1));
        self.cells.push_if(true, CellRows::of(position, played, recent));
        for nth in 0..kept {
            self.cells.push_if(
                true,
                CellRows::of(position, rivals[((start + nth * total) / kept) as usize], recent),
            );
        }
        sequence.moves.push(self.cells.take());
        let at = sequence.samples.len();
        let senders = sequence.forcing.of(at).iter().map(|rows| (rows.cell, rows.strips));
        let targets = sequence.moves.of(at).iter().map(|rows| rows.cell);
        sequence.links.push(if self.has_meshes { self.linker.link(senders, targets) } else { &[] });
    }
}

impl CellRows {
    #[inline(always)]
    fn of(position: &Position, cell: Cell, recent: RecentMoves) -> CellRows {
        let spot = position.spot(cell);
        let [own, other] = spot.code_indices();
        let (lines, gates) = (bytes(cell.lines()), bytes(spot.class_pairs()));
        let strips = position.strips(cell);
        CellRows {
            cell,
            codes: [2 * own as u16, 2 * other as u16 + 1],
            lines,
            gates,
            strips,
            distances: recent.distances(cell),
        }
    }
}
