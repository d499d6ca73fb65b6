//! What has been proved about positions with the attacker to move.

use super::grid::EVERYWHERE;
use super::threats::Win;

/// A lossy map from [`LineState::key`](super::line_state::LineState::key) to proofs.
///
/// An entry is a key and a word of fields. Plain words let the system hand out zeroed pages as they are
/// touched, so a new table costs nothing.
pub struct ProofTable(Vec<[u64; 2]>);

/// The result of one search.
#[derive(Clone, Copy)]
pub enum Known {
    Win(Win),
    /// The attacker cannot win in this many moves.
    NoWinWithin(u8),
}

const MOVES_SHIFT: u32 = 49;
const SQUARE_SHIFT: u32 = 56;

impl ProofTable {
    /// A table of `2^bits` entries of 16 bytes.
    pub fn new(bits: usize) -> ProofTable {
        ProofTable(vec![[0; 2]; 1 << bits])
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Known> {
        let [stored, fields] = self.0[self.index(key)];
        let (zone, moves) = (fields & EVERYWHERE, (fields >> MOVES_SHIFT) as u8 % 128);
        // A win needs at least one square, so an empty zone marks the other kind.
        (stored == key).then_some(match zone {
            0 => Known::NoWinWithin(moves),
            _ => Known::Win(Win { square: (fields >> SQUARE_SHIFT) as usize, moves, zone }),
        })
    }

    #[inline]
    pub fn put(&mut self, key: u64, known: Known) {
        let fields = match known {
            Known::Win(win) => {
                win.zone | u64::from(win.moves) << MOVES_SHIFT | (win.square as u64) << SQUARE_SHIFT
            }
            Known::NoWinWithin(moves) => u64::from(moves) << MOVES_SHIFT,
        };
        let index = self.index(key);
        self.0[index] = [key, fields];
    }

    fn index(&self, key: u64) -> usize {
        key as usize & (self.0.len() - 1)
    }
}
