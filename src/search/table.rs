//! The transposition table, which threads share without locks.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::entry::Entry;
use super::moves::Shortlist;
use super::params::PLY;
use crate::simd::{Aligned, Simd};

/// The searches that are told apart.
const AGES: u64 = 1 << (u64::BITS - Entry::BITS);
/// What an entry loses, as depth, with each search that does not write it.
const AGEING: i32 = 2 * PLY;

/// `N` words, and their position's hash xored with them all. If two threads write at once and leave
/// some words each, the mix matches no position.
struct Slot<const N: usize> {
    check: AtomicU64,
    words: [AtomicU64; N],
}

impl<const N: usize> Slot<N> {
    /// Its hash is that of no position. The empty board's is 0.
    fn unused() -> Slot<N> {
        Slot { check: AtomicU64::new(1), words: [const { AtomicU64::new(0) }; N] }
    }

    #[inline]
    fn read(&self) -> (u64, [u64; N]) {
        let words: [u64; N] = std::array::from_fn(|at| self.words[at].load(Relaxed));
        (words.iter().fold(self.check.load(Relaxed), |hash, word| hash ^ word), words)
    }

    #[inline]
    fn write(&self, hash: u64, words: [u64; N]) {
        self.check.store(words.iter().fold(hash, |check, word| check ^ word), Relaxed);
        self.words.iter().zip(words).for_each(|(to, from)| to.store(from, Relaxed));
    }

    fn clear(&self) {
        self.write(1, [0; N]);
    }
}

/// A new position replaces the oldest or shallowest of these.
type Bucket = Aligned<[Slot<1>; 4]>;

/// An [`Entry`] for each position met, and a [`Shortlist`] for the one in five whose moves were tried.
/// Clones share them.
#[derive(Clone)]
pub(super) struct TranspositionTable {
    buckets: Arc<[Bucket]>,
    shortlists: Arc<[Aligned<Slot<{ Shortlist::WORDS }>>]>,
    age: u64,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> TranspositionTable {
        let lines = 0..(bytes / size_of::<Bucket>() / 2).max(1);
        TranspositionTable {
            buckets: lines.clone().map(|_| Aligned(std::array::from_fn(|_| Slot::unused()))).collect(),
            shortlists: lines.map(|_| Aligned(Slot::unused())).collect(),
            age: 0,
        }
    }

    pub fn clear(&mut self) {
        self.buckets.iter().flat_map(|bucket| &bucket.0).for_each(Slot::clear);
        self.shortlists.iter().for_each(|line| line.0.clear());
        self.age = 0;
    }

    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// Starts to load a position's entry, so that its probe need not wait.
    #[inline]
    pub fn prefetch(&self, hash: u64, simd: Simd) {
        simd.prefetch(line(&self.buckets, hash));
    }

    /// The same for its shortlist.
    #[inline]
    pub fn prefetch_shortlist(&self, hash: u64, simd: Simd) {
        simd.prefetch(line(&self.shortlists, hash));
    }

    #[inline]
    pub fn probe(&self, hash: u64) -> Option<Entry> {
        let mut slots = line(&self.buckets, hash).iter().map(Slot::read);
        slots.find(|&(found, _)| found == hash).map(|(_, [word])| Entry::unpack(word))
    }

    #[inline]
    pub fn store(&self, hash: u64, entry: Entry) {
        let worth = |slot: &&Slot<1>| match slot.read() {
            (found, _) if found == hash => i32::MIN,
            (_, [0]) => i32::MIN + 1,
            (_, [word]) => {
                Entry::unpack(word).depth
                    - AGEING * (self.age.wrapping_sub(word >> Entry::BITS) % AGES) as i32
            }
        };
        let slot = line(&self.buckets, hash).iter().min_by_key(worth).expect("a bucket has slots");
        // Another thread may have proved the position while this one searched it.
        let (found, [old]) = slot.read();
        if found == hash && Entry::unpack(old).proof(0).is_some() && entry.proof(0).is_none() {
            return;
        }
        slot.write(hash, [entry.pack() | self.age << Entry::BITS]);
    }

    #[inline]
    pub fn shortlist(&self, hash: u64) -> Option<Shortlist> {
        let (found, words) = line(&self.shortlists, hash).read();
        (found == hash).then(|| Shortlist::unpack(words))
    }

    #[inline]
    pub fn store_shortlist(&self, hash: u64, shortlist: &Shortlist) {
        line(&self.shortlists, hash).write(hash, shortlist.pack());
    }
}

#[inline]
fn line<T>(lines: &[Aligned<T>], hash: u64) -> &T {
    &lines[((u128::from(hash) * lines.len() as u128) >> 64) as usize].0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Score;

    fn of_depth(plies: i32) -> Entry {
        Entry { depth: plies * PLY, ..Entry::quiet(Score::new(7), false) }
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry_and_in_time_its_deep_ones() {
        let mut table = TranspositionTable::new(0);
        let kept =
            |table: &TranspositionTable| Vec::from_iter((10..20).filter(|&hash| table.probe(hash).is_some()));
        for (hash, plies) in [(10, 5), (11, 1), (12, 9), (13, 4), (14, 2)] {
            table.store(hash, of_depth(plies));
        }
        assert_eq!(kept(&table), [10, 12, 13, 14]);
        (0..3).for_each(|_| table.begin_search());
        (15..18).for_each(|hash| table.store(hash, of_depth(1)));
        assert_eq!(kept(&table), [12, 15, 16, 17]);
        table.clear();
        assert!(kept(&table).is_empty() && table.probe(0).is_none() && table.shortlist(0).is_none());
    }

    #[test]
    fn a_guess_never_replaces_the_proof_of_its_position() {
        let (table, proof) = (TranspositionTable::new(0), Entry::proved(Score::loss_in(8), None));
        [of_depth(1), proof, of_depth(9)].into_iter().for_each(|entry| table.store(10, entry));
        assert_eq!(table.probe(10), Some(proof));
    }

    #[test]
    fn a_slot_with_the_words_of_two_writers_belongs_to_neither() {
        let slot = Slot::unused();
        slot.write(10, [0x1100, 0x2200]);
        assert_eq!(slot.read(), (10, [0x1100, 0x2200]));
        slot.words[1].store(0x4400, Relaxed);
        assert_ne!(slot.read().0, 10);
    }
}
