//! What the transposition table keeps of one position.

use super::params::PLY;
use crate::game::Cell;
use crate::model::Score;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// Nothing: the position has not been searched.
    None = 0,
    /// The true score is no higher.
    Upper = 0b01,
    /// It is no lower.
    Lower = 0b10,
    /// It is this.
    Exact = 0b11,
}

impl Bound {
    /// Whether `score`, as such a bound, is a better estimate than `guess`.
    #[inline]
    pub fn corrects(self, guess: Score, score: Score) -> bool {
        !score.is_decisive() && self.holds_for(score > guess)
    }

    /// Whether the true score is at least the stored one or, with `at_least` false, at most.
    #[inline]
    fn holds_for(self, at_least: bool) -> bool {
        self as u8 & if at_least { Bound::Lower } else { Bound::Upper } as u8 != 0
    }
}

/// What was seen in a position, and what a search of it found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// `best` is the one move that stops a five, and nothing else is filled in.
    pub is_forced: bool,
    pub evaluation: Score,
    /// See `Position::is_threatened`.
    pub is_threatened: bool,
    /// The search of fours has found no victory by consecutive fours (VCF) here.
    pub has_no_vcf: bool,
    pub best: Option<Cell>,
    /// A proof counts its plies from this position.
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
}

impl Entry {
    /// The bits that [`Entry::pack`] uses.
    pub const BITS: u32 = 59;
    const MOST_DEPTH: i32 = (1 << 11) - 1;

    /// For a quiet position that has not been searched.
    #[inline]
    pub fn quiet(evaluation: Score, is_threatened: bool) -> Entry {
        Entry { evaluation, is_threatened, ..Entry::unpack(0) }
    }

    /// For a position in which only `block` stops a five.
    #[inline]
    pub fn forced(block: Cell) -> Entry {
        Entry { is_forced: true, best: Some(block), ..Entry::unpack(0) }
    }

    /// For a position that is won by `best`, or lost. A longer proof is kept longer.
    #[inline]
    pub fn proved(score: Score, best: Option<Cell>) -> Entry {
        let bound = if score.is_win() { Bound::Lower } else { Bound::Upper };
        let depth = score.plies_to_end().map_or(0, |plies| plies as i32 * PLY / 4);
        Entry { best, score, bound, depth, ..Entry::unpack(0) }
    }

    /// The score `ply` plies from the root, if it is a proof. Those hold at any depth.
    #[inline]
    pub fn proof(&self, ply: i32) -> Option<Score> {
        (self.score.is_decisive() && self.bound.holds_for(self.score.is_win()))
            .then(|| self.score.delayed(ply))
    }

    /// That score, if it settles a search to `depth` of the null window below `beta`.
    #[inline]
    pub fn cutoff(&self, depth: i32, beta: Score, ply: i32) -> Option<Score> {
        let score = self.score.delayed(ply);
        (self.depth >= depth && self.bound.holds_for(score >= beta)).then_some(score)
    }

    /// `estimate`, corrected by what the stored search learned.
    #[inline]
    pub fn refine(&self, estimate: Score) -> Score {
        if self.bound.corrects(estimate, self.score) { self.score } else { estimate }
    }

    #[inline]
    pub fn pack(self) -> u64 {
        let flags = [self.is_forced, self.is_threatened, self.has_no_vcf].map(u64::from);
        let best = self.best.map_or(0, |cell| cell.index() as u64 + 1);
        let [score, evaluation] = [self.score, self.evaluation].map(|score| u64::from(score.get() as u16));
        let small = best | flags[0] << 10 | flags[1] << 11 | flags[2] << 12 | (self.bound as u64) << 13;
        score | evaluation << 16 | small << 32 | (self.depth.clamp(0, Entry::MOST_DEPTH) as u64) << 48
    }

    #[inline]
    pub fn unpack(word: u64) -> Entry {
        let (score_at, small) = (|shift: u32| Score::new(((word >> shift) as i16).into()), word >> 32);
        Entry {
            score: score_at(0),
            evaluation: score_at(16),
            best: (small as usize % Cell::SLOTS).checked_sub(1).map(Cell::from_index),
            is_forced: small >> 10 & 1 == 1,
            is_threatened: small >> 11 & 1 == 1,
            has_no_vcf: small >> 12 & 1 == 1,
            bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][small as usize >> 13 & 3],
            depth: (word >> 48) as i32 & Entry::MOST_DEPTH,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::rng;

    #[test]
    fn an_entry_survives_packing() {
        let mut rng = rng(31);
        for _ in 0..2000 {
            let entry = Entry {
                is_forced: rng.random(),
                evaluation: Score::guess(rng.random_range(-7000..7000)),
                is_threatened: rng.random(),
                has_no_vcf: rng.random(),
                best: rng
                    .random_bool(0.9)
                    .then(|| Cell::new(rng.random_range(0..22), rng.random_range(0..22))),
                score: Score::new(rng.random_range(-30_001..=30_001)),
                bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][rng.random_range(0..4)],
                depth: rng.random_range(0..=Entry::MOST_DEPTH),
            };
            assert_eq!(Entry::unpack(entry.pack()), entry);
            assert_eq!(entry.pack() >> Entry::BITS, 0);
        }
    }
}
