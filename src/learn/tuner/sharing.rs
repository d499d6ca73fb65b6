//! Lets rare codes learn from their relatives.
//!
//! Most codes are seen too seldom to be fitted alone, but each is made of six pairs of lines, and
//! the pairs are common. So besides its own step, a code takes the mean step of its pairs. The
//! engine never knows: it still has one weight for each code.

use super::adam::{Moments, Stride};
use super::vector::Vector;
use crate::position::{Code, Patterns};

const PAIRS: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];

/// The optimiser of the pairs, for one table by code.
pub struct Sharing<const L: usize> {
    /// Each row that takes part, with its pairs.
    families: Vec<(usize, [usize; 6])>,
    /// By pair of classes, then role.
    pairs: Vec<(Moments<L>, Stride)>,
    gradients: Vec<Vector<L>>,
}

impl<const L: usize> Sharing<L> {
    pub fn new(patterns: &Patterns, takes_part: impl Fn(Code) -> bool) -> Sharing<L> {
        let classes = patterns.class_count();
        let family = |code: Code, role| {
            let lines = patterns.lines_of(code);
            (2 * code.index() + role, PAIRS.map(|(a, b)| lines[b] * (lines[b] + 1) + 2 * lines[a] + role))
        };
        let codes = patterns.codes().filter(|&code| takes_part(code));
        Sharing {
            families: codes.flat_map(|code| [family(code, 0), family(code, 1)]).collect(),
            pairs: vec![(Moments::NEW, Stride::default()); classes * (classes + 1)],
            gradients: vec![Vector::ZERO; classes * (classes + 1)],
        }
    }

    /// Moves the table's `rows` by their `recent` gradients, which it leaves zero.
    #[inline(always)]
    pub fn step(&mut self, rows: &mut [Vector<L>], recent: &mut [Vector<L>], strides: &[Stride], rate: f32) {
        let gradients = &mut self.gradients[..];
        gradients.fill(Vector::ZERO);
        for (row, pairs) in &self.families {
            let gradient = std::mem::replace(&mut recent[*row], Vector::ZERO) * strides[*row].step;
            for &pair in pairs {
                gradients[pair] += gradient;
            }
        }
        for (gradient, (moments, stride)) in gradients.iter_mut().zip(&mut self.pairs) {
            *gradient = moments.direction(*gradient, stride) * (1.0 / PAIRS.len() as f32);
        }
        for (row, pairs) in &self.families {
            let mut direction = Vector::ZERO;
            for &pair in pairs {
                direction += gradients[pair];
            }
            strides[*row].advance(&mut rows[*row], direction, rate);
        }
    }
}
