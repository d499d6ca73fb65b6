//! The transposition table.

use crate::eval::{Score, Simd};
use crate::game::Cell;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Bound {
    /// The true score is no higher.
    #[default]
    Upper,
    /// It is no lower.
    Lower,
    /// It is this.
    Exact,
}

/// What a search of one position found. Proofs count their plies from that position.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    hash: u64,
    /// One more than the cell's index; 0 for none.
    best: u16,
    score: i16,
    depth: i16,
    bound: Bound,
    /// The search that wrote it; 0 in an unused entry.
    age: u8,
}

const _: () = assert!(size_of::<Entry>() == 16);

impl Entry {
    pub fn best(&self) -> Option<Cell> {
        self.best.checked_sub(1).map(|index| Cell::from_index(index.into()))
    }

    fn score(&self, ply: i32) -> Score {
        Score::new(self.score.into()).delayed(ply)
    }

    /// The score, if it is a proof. Those hold at any depth.
    pub fn proof(&self, ply: i32) -> Option<Score> {
        let score = self.score(ply);
        (score.is_win() && self.bound != Bound::Upper || score.is_loss() && self.bound != Bound::Lower)
            .then_some(score)
    }

    /// The score, if it settles a search to `depth` of the null window below `beta`.
    pub fn cutoff(&self, depth: i32, beta: Score, ply: i32) -> Option<Score> {
        let score = self.score(ply);
        let useless = if score >= beta { Bound::Upper } else { Bound::Lower };
        (i32::from(self.depth) >= depth && self.bound != useless).then_some(score)
    }

    /// `estimate`, corrected by what the stored search learned.
    pub fn refine(&self, estimate: Score) -> Score {
        let score = self.score(0);
        let useless = if score > estimate { Bound::Upper } else { Bound::Lower };
        if score.is_decisive() || self.bound == useless { estimate } else { score }
    }
}

/// Two entries in one cache line: a new position replaces the older or shallower.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Slot([Entry; 2]);

pub(super) struct Table {
    slots: Vec<Slot>,
    age: u8,
}

impl Table {
    pub fn new(bytes: usize) -> Table {
        Table { slots: vec![Default::default(); (bytes / size_of::<Slot>()).max(1)], age: 1 }
    }

    pub fn clear(&mut self) {
        self.slots.fill(Default::default());
        self.age = 1;
    }

    pub fn begin_search(&mut self) {
        self.age = self.age % u8::MAX + 1;
    }

    #[inline]
    fn slot(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    /// Hides the cache miss of a probe behind the making of its move.
    #[inline]
    pub fn prefetch(&self, hash: u64, simd: Simd) {
        simd.prefetch(&self.slots[self.slot(hash)]);
    }

    #[inline]
    pub fn probe(&self, hash: u64) -> Option<Entry> {
        self.slots[self.slot(hash)].0.into_iter().find(|entry| entry.hash == hash && entry.age != 0)
    }

    /// Stores a score that counts its plies from the root, `ply` plies above.
    #[inline]
    pub fn store(&mut self, hash: u64, depth: i32, ply: i32, best: Option<Cell>, score: Score, bound: Bound) {
        let (age, slot) = (self.age, self.slot(hash));
        let worth = |entry: &Entry| (entry.hash != hash, entry.age == age, entry.depth);
        let [first, second] = &mut self.slots[slot].0;
        let entry = if worth(first) <= worth(second) { first } else { second };
        let earlier = if entry.hash == hash { entry.best } else { 0 };
        let best = best.map_or(earlier, |cell| cell.index() as u16 + 1);
        *entry =
            Entry { hash, best, score: score.delayed(-ply).get() as i16, depth: depth as i16, bound, age };
    }
}
