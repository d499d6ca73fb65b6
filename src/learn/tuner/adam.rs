//! Adam, one row at a time: a row that a batch does not touch does not move.

use super::vector::Vector;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.995;
/// Gradients are sums over a batch. Below this size they move a parameter less than in full, which
/// keeps one sighting of a rare pattern from counting as much as a thousand of a common one.
const FLOOR: f32 = 0.1;

/// What Adam remembers of one row's gradients.
#[derive(Clone, Copy)]
pub struct Moments<const L: usize> {
    mean: Vector<L>,
    square: Vector<L>,
}

/// How one row moves.
#[derive(Clone, Copy, Default)]
pub struct Stride {
    /// As a multiple of the rate.
    pub step: f32,
    pub bound: f32,
    /// The weight that the row's two moments have gathered so far, which corrects their start at zero.
    pub gathered: [f32; 2],
}

impl<const L: usize> Moments<L> {
    pub const NEW: Moments<L> = Moments { mean: Vector::ZERO, square: Vector::ZERO };

    /// Takes in a gradient, and gives the way down for a rate of 1.
    #[inline(always)]
    pub fn direction(&mut self, gradient: Vector<L>, Stride { gathered, .. }: &mut Stride) -> Vector<L> {
        let mix = |old: f32, new: f32, decay: f32| old * decay + new * (1.0 - decay);
        *gathered = [mix(gathered[0], 1.0, MEAN_DECAY), mix(gathered[1], 1.0, SQUARE_DECAY)];
        let [by_mean, by_square] = [1.0 / gathered[0], 1.0 / gathered[1]];
        // The tiny terms keep fading moments from becoming subnormal, which is slow.
        self.mean = self.mean.zip(gradient, |mean, gradient| mix(mean, gradient, MEAN_DECAY) + 1e-18 - 1e-18);
        self.square = self
            .square
            .zip(gradient, |square, gradient| mix(square, gradient * gradient + 1e-18, SQUARE_DECAY));
        self.mean.zip(self.square, |mean, square| -mean * by_mean / ((square * by_square).sqrt() + FLOOR))
    }
}

impl Stride {
    /// Moves `row` along `direction`, within its bound. What is not a number stays so.
    #[inline(always)]
    pub fn advance<const L: usize>(&self, row: &mut Vector<L>, direction: Vector<L>, rate: f32) {
        let capped = (*row + direction * (rate * self.step))
            .map(|value| if value > self.bound { self.bound } else { value });
        *row = capped.map(|value| if value < -self.bound { -self.bound } else { value });
    }
}
