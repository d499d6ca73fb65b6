//! Gradients: dense while some samples add to one, and then sparse, since few rows are not zero.

use super::parameters::{Layout, Parameters};
use super::vector::{Vector, ones};
use crate::game::Side;
use crate::model::Table;
use crate::simd::nonzero_bytes;

/// The rows that one word of a [`SparseGradient`] covers.
pub const STRETCH: usize = 64;

/// The gradients of a line accumulator's crossings, in four parts each.
pub type Tallies<const L: usize> = [[Vector<L>; 4]; 512];

/// A gradient for every row of a net. It is all zero between uses.
#[derive(Default)]
pub struct DenseGradient<const L: usize> {
    rows: Vec<Vector<L>>,
    /// Bytes, not bits, so that marking a row does not wait on the last mark.
    touched: Vec<u8>,
    tallies: Vec<[Vector<L>; 4]>,
}

/// The rows that some samples touched.
#[derive(Default)]
pub struct SparseGradient<const L: usize> {
    /// For each stretch: a bit for each row that is here, and where the first of them is.
    stretches: Vec<(u64, usize)>,
    rows: Vec<Vector<L>>,
}

/// A net's weights to read, and their gradient to add to.
pub struct Pass<'a, const L: usize> {
    /// Whether there are line accumulators and a head.
    pub has_layers: bool,
    /// Whether the gradient is wanted.
    pub learns: bool,
    layout: Layout,
    weights: &'a [Vector<L>],
    gradients: &'a mut [Vector<L>],
    touched: &'a mut [u8],
    tallies: &'a mut [[Vector<L>; 4]],
}

impl<'a, const L: usize> Pass<'a, L> {
    #[inline(always)]
    pub fn new(
        parameters: &'a Parameters<L>,
        mover: Side,
        gradient: Option<&'a mut DenseGradient<L>>,
    ) -> Pass<'a, L> {
        let (learns, rows) = (gradient.is_some(), parameters.rows.len());
        let (gradients, touched, tallies): (&mut [_], &mut [_], &mut [_]) =
            gradient.map_or_else(Default::default, |gradient| {
                let room = gradient.rows.len().max(rows.next_multiple_of(STRETCH));
                gradient.rows.resize(room, Vector::ZERO);
                gradient.touched.resize(room, 0);
                gradient.tallies.resize(512, [Vector::ZERO; _]);
                (&mut gradient.rows[..rows], &mut gradient.touched[..], &mut gradient.tallies[..])
            });
        Pass {
            has_layers: parameters.channels > 1,
            learns,
            layout: parameters.layouts[mover],
            weights: &parameters.rows,
            // With the same length, one bounds check serves both.
            touched: &mut touched[..gradients.len()],
            gradients,
            tallies,
        }
    }

    #[inline(always)]
    pub fn weight(&self, table: Table, row: impl Into<usize>) -> Vector<L> {
        self.weights[self.layout[table as usize] + row.into()]
    }

    #[inline(always)]
    pub fn weight_at(&self, table: Table, row: impl Into<usize>, channel: usize) -> f32 {
        self.weights[self.layout[table as usize] + row.into()].0[channel]
    }

    /// The `N` rows of a small table, for a loop that reads them with no bounds check.
    #[inline(always)]
    pub fn weights<const N: usize>(&self, table: Table) -> &'a [Vector<L>; N] {
        self.weights[self.layout[table as usize]..].first_chunk().expect("the table has so many rows")
    }

    /// Their gradients. [`Pass::touch`] must follow before the pass ends.
    #[inline(always)]
    pub fn gradients<const N: usize>(&mut self, table: Table) -> &mut [Vector<L>; N] {
        self.gradients[self.layout[table as usize]..].first_chunk_mut().expect("the table has so many rows")
    }

    /// Notes that the first `rows` of `table` may have gradients.
    #[inline(always)]
    pub fn touch(&mut self, table: Table, rows: usize) {
        self.touched[self.layout[table as usize]..][..rows].fill(1);
    }

    /// What some `changes` of rows, each from one that goes to one that comes, add to a sum over `table`.
    /// They take the sum's `gradients` so far.
    #[inline(always)]
    pub fn exchange(&mut self, table: Table, changes: &[[u16; 2]], gradients: Vector<L>) -> Vector<L> {
        let (first, mut sum) = (self.layout[table as usize], Vector::ZERO);
        let (weights, changes) = (&self.weights[first..], changes.iter().map(|rows| rows.map(usize::from)));
        if self.learns {
            let (gradient, touched) =
                (&mut self.gradients[first..][..weights.len()], &mut self.touched[first..][..weights.len()]);
            for [goes, comes] in changes {
                sum += weights[comes] - weights[goes];
                gradient[goes] += gradients;
                gradient[comes] -= gradients;
                (touched[goes], touched[comes]) = (1, 1);
            }
        } else {
            for [goes, comes] in changes {
                sum += weights[comes] - weights[goes];
            }
        }
        sum
    }

    /// A few crossings get most of the gradients, and an addition to a row must wait for the last one.
    /// So additions take turns among the parts of a tally.
    #[inline(always)]
    pub fn tallies(&mut self) -> &mut Tallies<L> {
        self.tallies.first_chunk_mut().expect("the pass learns")
    }

    /// Moves the tallies into the gradients of `table`.
    #[inline(always)]
    pub fn settle(&mut self, table: Table) {
        let first = self.layout[table as usize];
        self.touch(table, self.tallies.len());
        // Left to itself, the compiler vectorises across the rows for AVX-512, with slow gathers.
        for (gradient, parts) in
            self.gradients[first..].iter_mut().zip(self.tallies.iter_mut().map(std::hint::black_box))
        {
            *gradient += (parts[0] + parts[1]) + (parts[2] + parts[3]);
            *parts = [Vector::ZERO; _];
        }
    }

    /// The loss's gradient in one row so far.
    #[inline(always)]
    pub fn gradient(&mut self, table: Table, row: impl Into<usize>) -> &mut Vector<L> {
        let at = self.layout[table as usize] + row.into();
        self.touched[at] = 1;
        &mut self.gradients[at]
    }
}

impl<const L: usize> SparseGradient<L> {
    /// Becomes `dense`, and leaves that zero.
    #[inline(always)]
    pub fn take(&mut self, dense: &mut DenseGradient<L>) {
        self.stretches.clear();
        let mut count = 0;
        for (marks, rows) in
            dense.touched.as_chunks_mut::<STRETCH>().0.iter_mut().zip(dense.rows.as_chunks_mut::<STRETCH>().0)
        {
            let words: [u64; 8] = bytemuck::cast(std::mem::replace(marks, [0; _]));
            let touched =
                words.iter().rfold(0, |bits, &word| bits << 8 | u64::from(nonzero_bytes(u64::from_le(word))));
            let (mut kept, first) = (0, count);
            self.rows.resize(self.rows.len().max(first + STRETCH), Vector::ZERO);
            let room = &mut self.rows[..];
            // Every row is written, and those that are not zero are counted.
            for row in ones(touched) {
                let is_kept = rows[row].0.iter().fold(0, |bits, gradient| bits | gradient.to_bits()) != 0;
                room[count] = std::mem::replace(&mut rows[row], Vector::ZERO);
                kept |= u64::from(is_kept) << row;
                count += usize::from(is_kept);
            }
            self.stretches.push((kept, first));
        }
    }

    /// Adds the rows of one stretch to `sums`, and gives a bit for each.
    #[inline(always)]
    pub fn add_to(&self, stretch: usize, sums: &mut [Vector<L>; STRETCH]) -> u64 {
        let (touched, first) = self.stretches[stretch];
        for (row, &gradient) in ones(touched).zip(&self.rows[first..]) {
            sums[row] += gradient;
        }
        touched
    }
}
