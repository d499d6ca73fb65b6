//! The transposition table, which threads share without locks.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::game::Cell;
use crate::model::Score;
use crate::simd::Simd;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// The true score is no higher.
    Upper,
    /// It is no lower.
    Lower,
    /// It is this.
    Exact,
}

impl Bound {
    /// Whether `score`, as such a bound, is a better estimate than `guess`.
    pub fn corrects(self, guess: Score, score: Score) -> bool {
        !score.is_decisive() && self != if score > guess { Bound::Upper } else { Bound::Lower }
    }
}

/// What a search of one position found. Proofs count their plies from that position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// One more than the cell's index; 0 for none.
    best: u16,
    score: i16,
    depth: i16,
    bound: Bound,
    /// The search that wrote it; 0 in an unused entry.
    age: u8,
}

impl Entry {
    #[inline]
    fn pack(self) -> u64 {
        let last = u16::from_le_bytes([self.bound as u8, self.age]);
        bytemuck::cast([self.best, self.score as u16, self.depth as u16, last])
    }

    #[inline]
    fn unpack(word: u64) -> Entry {
        let [best, score, depth, last]: [u16; 4] = bytemuck::cast(word);
        let [bound, age] = last.to_le_bytes();
        let bound = match bound {
            0 => Bound::Upper,
            1 => Bound::Lower,
            _ => Bound::Exact,
        };
        Entry { best, score: score as i16, depth: depth as i16, bound, age }
    }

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
        if self.bound.corrects(estimate, score) { score } else { estimate }
    }
}

/// An entry, and its position's hash xored with it. If two threads write at once and leave a word
/// each, the pair matches no position.
#[derive(Default)]
struct PackedEntry([AtomicU64; 2]);

impl PackedEntry {
    #[inline]
    fn read(&self) -> (u64, Entry) {
        let (check, word) = (self.0[0].load(Relaxed), self.0[1].load(Relaxed));
        (check ^ word, Entry::unpack(word))
    }

    #[inline]
    fn write(&self, hash: u64, word: u64) {
        self.0[0].store(hash ^ word, Relaxed);
        self.0[1].store(word, Relaxed);
    }
}

/// Two entries in one cache line: a new position replaces the older or shallower.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([PackedEntry; 2]);

const _: () = assert!(size_of::<Bucket>() == 32);

/// Clones share their entries.
#[derive(Clone)]
pub(super) struct TranspositionTable {
    buckets: Arc<[Bucket]>,
    age: u8,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> TranspositionTable {
        let buckets = (bytes / size_of::<Bucket>()).max(1);
        TranspositionTable { buckets: (0..buckets).map(|_| Bucket::default()).collect(), age: 1 }
    }

    pub fn clear(&mut self) {
        self.buckets.iter().flat_map(|bucket| &bucket.0).for_each(|packed| packed.write(0, 0));
        self.age = 1;
    }

    pub fn begin_search(&mut self) {
        self.age = self.age % u8::MAX + 1;
    }

    #[inline]
    fn bucket(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize
    }

    /// Hides the cache miss of a probe behind the making of its move.
    #[inline]
    pub fn prefetch(&self, hash: u64, simd: Simd) {
        simd.prefetch(&self.buckets[self.bucket(hash)]);
    }

    #[inline]
    pub fn probe(&self, hash: u64) -> Option<Entry> {
        let mut entries = self.buckets[self.bucket(hash)].0.iter().map(PackedEntry::read);
        entries.find(|&(found, entry)| found == hash && entry.age != 0).map(|(_, entry)| entry)
    }

    /// Stores a score that counts its plies from the root, `ply` plies above.
    #[inline]
    pub fn store(&self, hash: u64, depth: i32, ply: i32, best: Option<Cell>, score: Score, bound: Bound) {
        let (age, [first, second]) = (self.age, &self.buckets[self.bucket(hash)].0);
        let worth = |(found, entry): (u64, Entry)| (found != hash, entry.age == age, entry.depth);
        let packed = if worth(first.read()) <= worth(second.read()) { first } else { second };
        let (found, old) = packed.read();
        let earlier = if found == hash { old.best } else { 0 };
        let best = best.map_or(earlier, |cell| cell.index() as u16 + 1);
        let entry = Entry { best, score: score.delayed(-ply).get() as i16, depth: depth as i16, bound, age };
        packed.write(hash, entry.pack());
    }
}
