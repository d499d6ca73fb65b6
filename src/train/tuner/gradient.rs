//! A sparse gradient.

use super::layout::BLOCKS;
use super::maths::{Block, ones};
use crate::position::boxed;

/// The gradient of one chunk's cross-entropies. Few blocks are not zero.
#[derive(Clone)]
pub struct Gradient {
    pub blocks: Box<[Block; BLOCKS]>,
    /// Bytes, not bits, so that marking a block does not wait on the last mark.
    pub touched: Box<[u8; BLOCKS]>,
}

impl Gradient {
    pub fn new() -> Gradient {
        Gradient { blocks: boxed(Block::ZERO), touched: boxed(0) }
    }

    /// A bit for each of the 64 blocks from `first` that is touched.
    #[inline(always)]
    pub fn touched_from(&self, first: usize) -> u64 {
        let eights = self.touched[first..first + 64].as_chunks::<8>().0.iter();
        // The product gathers the low bit of each byte into the top byte.
        eights.rfold(0, |bits, &eight| {
            bits << 8 | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        for first in (0..BLOCKS).step_by(64) {
            for bit in ones(self.touched_from(first)) {
                self.blocks[first + bit] = Block::ZERO;
            }
        }
        self.touched.fill(0);
    }

    #[inline(always)]
    pub fn at(&mut self, block: usize) -> &mut Block {
        self.touched[block] = 1;
        &mut self.blocks[block]
    }
}
