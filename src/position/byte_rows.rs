//! A byte for each cell, laid out so that a row of the board is one vector.

use bytemuck::cast;

use crate::game::{Cell, CellSet};
use crate::simd::Simd;

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct ByteRows(pub [u8; Cell::SLOTS]);

impl ByteRows {
    pub const ZERO: ByteRows = ByteRows([0; Cell::SLOTS]);

    /// The cells whose byte has any of `bits`.
    pub fn find(&self, bits: u8, simd: Simd) -> CellSet {
        let rows = self.0.as_chunks::<{ Cell::STRIDE }>().0;
        simd.run(
            #[inline(always)]
            |simd| {
                CellSet::from_rows(
                    #[inline(always)]
                    |y| simd.find(cast::<_, [u64; 4]>(rows[y]).map(u64::from_le), bits),
                )
            },
        )
    }

    /// The bits that are set in any byte.
    #[inline(always)]
    pub fn union(&self) -> u8 {
        self.0[..Cell::MAX_SIZE * Cell::STRIDE].iter().fold(0, |any, byte| any | byte)
    }
}
