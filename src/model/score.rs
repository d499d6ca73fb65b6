//! Scores, and the ranges of them that are proofs.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// How good a position is for the side to move.
///
/// Ordinary scores are estimates, [`Score::PER_LOGIT`] to the logit of the chance to win. Beyond
/// ±6,000 a score is a proof, and counts the plies to the end of the game. It prints as `+35` or `win in 7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

const WON: i32 = 30_000;

impl Score {
    /// Level, or drawn.
    pub const ZERO: Score = Score(0);
    /// The highest score that is no proof.
    pub(crate) const BEST_GUESS: Score = Score(6_000);
    /// Above every score.
    pub(crate) const INFINITE: Score = Score(WON + 1);
    /// The scale that weights are tuned to.
    pub const PER_LOGIT: i32 = 200;

    /// The score with this value.
    #[inline]
    pub(crate) const fn new(value: i32) -> Score {
        Score(value)
    }

    /// `value`, kept out of the range of proofs.
    #[inline]
    pub(crate) fn guess(value: i32) -> Score {
        Score(value.clamp(-Score::BEST_GUESS.0, Score::BEST_GUESS.0))
    }

    /// The side to move makes its row within `plies` plies.
    #[inline]
    pub(crate) const fn win_in(plies: u32) -> Score {
        Score(WON - plies as i32)
    }

    /// The other side makes its row within `plies` plies.
    #[inline]
    pub(crate) const fn loss_in(plies: u32) -> Score {
        Score(plies as i32 - WON)
    }

    /// The value; it fits an `i16`.
    #[inline]
    pub const fn get(self) -> i32 {
        self.0
    }

    /// Whether this is a proved win.
    #[inline]
    pub fn is_win(self) -> bool {
        self > Score::BEST_GUESS
    }

    /// Whether this is a proved loss.
    #[inline]
    pub fn is_loss(self) -> bool {
        self < -Score::BEST_GUESS
    }

    /// Whether this is a proof.
    #[inline]
    pub fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The length of the proof, if this is one.
    pub fn plies_to_end(self) -> Option<u32> {
        self.is_decisive().then(|| (WON - self.0.abs()).unsigned_abs())
    }

    /// The same score with the end of the game `plies` further off.
    #[inline]
    pub(crate) fn delayed(self, plies: i32) -> Score {
        if self.is_decisive() { Score(self.0 - self.0.signum() * plies) } else { self }
    }

    /// The expected result, from 0 to 1. It is the same on every platform.
    pub fn probability(self) -> f64 {
        1.0 / (1.0 + libm::exp(-f64::from(self.0) / f64::from(Score::PER_LOGIT)))
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Score;

    #[inline]
    fn add(self, margin: i32) -> Score {
        Score(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Score;

    #[inline]
    fn sub(self, margin: i32) -> Score {
        Score(self.0 - margin)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.plies_to_end() {
            Some(plies) if self.is_win() => format!("win in {plies}"),
            Some(plies) => format!("loss in {plies}"),
            None => format!("{:+}", self.0),
        })
    }
}
