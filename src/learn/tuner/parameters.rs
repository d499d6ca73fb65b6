//! One net's weights as floats, and the way back to integers.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::vector::Vector;
use crate::error::{Error, Result};
use crate::game::Side;
use crate::model::tables::{Net, Start, colours};
use crate::model::{Table, Weights};

/// Where each table's rows start. Those of the other net take no room.
pub type Layout = [usize; Table::ALL.len()];

/// All the rows of one net's tables, in one array, so that one gradient and one optimiser serve them all.
/// Channels past a table's width stay zero.
#[derive(Clone)]
pub struct Parameters<const L: usize> {
    pub net: Net,
    pub channels: usize,
    /// By the side to move.
    pub layouts: [Layout; 2],
    pub rows: Vec<Vector<L>>,
}

impl<const L: usize> Parameters<L> {
    /// The same weights; [`Parameters::quantise`] gives them back exactly.
    pub fn of(weights: &Weights, net: Net) -> Parameters<L> {
        let mut parameters =
            Parameters { net, channels: weights.channels(), layouts: [[0; _]; 2], rows: Vec::new() };
        for table in net.tables() {
            for mover in Side::BOTH {
                parameters.layouts[mover][table as usize] =
                    parameters.rows.len() + weights.first_row(table, mover);
            }
            for values in weights.rows(table) {
                let mut row = Vector::ZERO;
                row.0
                    .iter_mut()
                    .zip(values)
                    .for_each(|(to, &from)| *to = from as f32 / table.spec().scale as f32);
                parameters.rows.push(row);
            }
        }
        parameters
    }

    /// Puts the nearest integers into `weights`, or names the first that does not fit.
    pub fn quantise(&self, weights: &mut Weights) -> Result<()> {
        for table in self.net.tables() {
            let (spec, [_, width]) = (table.spec(), weights.shape(table));
            let floats = self.rows[self.layouts[0][table as usize]..].iter().flat_map(|row| &row.0[..width]);
            for (to, &from) in weights[table].iter_mut().zip(floats) {
                *to = (from * spec.scale as f32).round() as i32;
                if !from.is_finite() || !spec.holds(*to) {
                    let name = spec.name;
                    return Err(Error::failure(format!(
                        "a weight of {from} in {name} overflows when quantised; lower the learning rate"
                    )));
                }
            }
        }
        Ok(())
    }
}

/// `weights` with this many `channels`. Every channel of a table that is still all zero gets its start,
/// since equal channels would stay equal.
pub fn with_channels(weights: &Weights, channels: usize, rng: &mut ChaCha8Rng) -> Weights {
    let mut resized = Weights::zero_with_channels(weights.rules(), channels);
    resized.search.clone_from(&weights.search);
    let colours = colours(weights.rules().row());
    for table in Table::ALL {
        let (spec, [rows, width]) = (table.spec(), resized.shape(table));
        // Some tables have a row for each channel, so the second colour's rows may move.
        for mover in Side::BOTH.into_iter().take(colours) {
            let first = resized.first_row(table, mover);
            let own = resized[table].chunks_mut(width).skip(first).take(rows / colours);
            for (to, from) in own.zip(weights.rows_for(table, mover)) {
                to.iter_mut().zip(from).for_each(|(to, &from)| *to = from);
            }
        }
        let values = &mut resized[table];
        for channel in 0..width {
            if (0..rows).any(|row| values[row * width + channel] != 0) {
                continue;
            }
            for row in (0..rows).filter(|&row| !table.is_blank(weights.rules().row(), row)) {
                let integer = |value: f32| (value * spec.scale as f32) as i32;
                values[row * width + channel] = match spec.start {
                    Start::Zero => 0,
                    Start::Mirrored(_) if channel == 0 => 0,
                    Start::Mirrored(_) if row % 2 == 1 => -values[(row - 1) * width + channel],
                    Start::Uniform(reach) | Start::Mirrored(reach) => {
                        integer(rng.random_range(-reach..reach))
                    }
                    Start::Signs(size) => integer(size) * [1, -1, -1, 1][row % 4],
                };
            }
        }
    }
    resized
}
