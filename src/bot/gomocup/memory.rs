//! What the bot takes beside its table.

use crate::game::Row;
use crate::model::tables::bulk;

pub const LEAST_TABLE: usize = 1 << 20;
/// The most that `hash_size` can ask for.
pub const LARGEST_TABLE: usize = 1 << 30;
/// Pattern tables, stacks and the whole executable: the system may map the other slots' weights and the proofs too.
const BASE: usize = 20 << 20;
/// For each unit of the weights' [`bulk`], while they are laid out for the engine.
const WEIGHTS: usize = 6 << 20;
/// What stays of a rule that was played earlier: its pattern tables, and gaps in the heap.
const EARLIER_RULE: usize = 2 << 20;
/// For each thread after the first, for each unit of bulk.
const HELPER: usize = 2 << 20;

/// The rules that this process has played. Memory that it has freed may never go back to the system,
/// so each of them still counts.
#[derive(Default)]
pub struct Footprint {
    rows: Vec<Row>,
    largest_bulk: usize,
}

impl Footprint {
    /// Counts in weights of these `channels` for `row`.
    pub fn add(&mut self, row: Row, channels: usize) {
        if !self.rows.contains(&row) {
            self.rows.push(row);
        }
        self.largest_bulk = self.largest_bulk.max(bulk(row, channels));
    }

    /// All that the bot needs with the smallest table and one thread.
    pub fn least(&self) -> usize {
        BASE + self.largest_bulk * WEIGHTS + self.rows.len().saturating_sub(1) * EARLIER_RULE + LEAST_TABLE
    }

    /// The further threads that fit in `bytes`.
    pub fn helpers_in(&self, bytes: usize) -> usize {
        bytes / (self.largest_bulk.max(1) * HELPER)
    }
}
