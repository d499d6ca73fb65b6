//! A set of weights: an integer for every entry of every table.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use super::tables::{Table, colours};
use crate::game::{Rules, Side};

/// Everything that is learned. Indexing by a `Table` gives its values, row after row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    rules: Rules,
    channels: usize,
    tables: [Vec<i32>; Table::ALL.len()],
    /// Where these weights came from: `config`, `seed`, `generation`, `parent` and the like.
    pub origin: BTreeMap<String, String>,
    /// Search parameters that differ from the defaults, by name.
    pub search: BTreeMap<String, i32>,
}

/// Weights were offered for rules with another row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("weights for {own} ({}) do not fit {wanted} ({}){}", own.row(), wanted.row(), self.remedy())]
pub struct Misfit {
    own: Rules,
    wanted: Rules,
}

impl Misfit {
    /// Whether [`Weights::adapted_to`] can mend it.
    pub(super) fn is_mendable(self) -> bool {
        self.own.row().length == self.wanted.row().length
    }

    fn remedy(self) -> &'static str {
        if self.is_mendable() { "; `rowsmith adapt` makes some that do" } else { "" }
    }
}

impl Weights {
    /// All weights zero, with one channel.
    pub fn zero(rules: Rules) -> Weights {
        Weights::zero_with_channels(rules, 1)
    }

    /// All weights zero, with one of `tables::CHANNEL_COUNTS`.
    pub fn zero_with_channels(rules: Rules, channels: usize) -> Weights {
        let tables = Table::ALL.map(|table| vec![0; table.shape(rules.row(), channels).iter().product()]);
        Weights { rules, channels, tables, origin: BTreeMap::new(), search: BTreeMap::new() }
    }

    /// The rules that they were trained for.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Their width.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Weights fit any rules with the same row.
    pub fn check_fits(&self, rules: Rules) -> Result<(), Misfit> {
        if self.rules.row() == rules.row() { Ok(()) } else { Err(Misfit { own: self.rules, wanted: rules }) }
    }

    /// The rows of `table`, and their width.
    pub fn shape(&self, table: Table) -> [usize; 2] {
        table.shape(self.rules.row(), self.channels)
    }

    /// The rows of `table`, in order.
    pub fn rows(&self, table: Table) -> impl Iterator<Item = &[i32]> {
        self[table].chunks(self.shape(table)[1])
    }

    /// The first of those rows that apply when `mover` is to move.
    pub fn first_row(&self, table: Table, mover: Side) -> usize {
        (colours(self.rules.row()) - 1) * mover as usize * self.shape(table)[0] / 2
    }

    /// The rows that apply then.
    pub fn rows_for(&self, table: Table, mover: Side) -> impl Iterator<Item = &[i32]> {
        self.rows(table)
            .skip(self.first_row(table, mover))
            .take(self.shape(table)[0] / colours(self.rules.row()))
    }

    /// Whether these are [`Weights::zero`]: one channel that has learned nothing, and the usual search.
    pub fn is_zero(&self) -> bool {
        self.channels == 1 && self.search.is_empty() && !Table::ALL.into_iter().any(|table| self.uses(table))
    }

    /// Whether `table` has any effect.
    pub fn uses(&self, table: Table) -> bool {
        self[table].iter().any(|&value| value != 0)
    }
}

impl Index<Table> for Weights {
    type Output = [i32];

    fn index(&self, table: Table) -> &[i32] {
        &self.tables[table as usize]
    }
}

impl IndexMut<Table> for Weights {
    fn index_mut(&mut self, table: Table) -> &mut [i32] {
        &mut self.tables[table as usize]
    }
}
