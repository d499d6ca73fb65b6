//! A set of weights: an integer for every entry of every table.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use super::tables::{Table, colours};
use crate::game::{Rules, Side};

/// Everything that is learned: the evaluation, the policy and the search's parameters.
///
/// Weights fit any board on which the same row wins.
///
/// ```
/// use rowsmith::{Rules, Weights};
///
/// let weights = Weights::embedded(Rules::toto(4, 3)?)?;
/// let copy = Weights::from_bytes(&weights.to_bytes())?;
/// assert_eq!(copy.id(), weights.id());
/// # Ok::<(), rowsmith::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    rules: Rules,
    channels: usize,
    tables: [Vec<i32>; Table::ALL.len()],
    pub(super) kept_id: Option<KeptId>,
    /// Where these weights came from: `config`, `seed`, `generation`, `parent` and the like.
    pub(crate) origin: BTreeMap<String, String>,
    /// Search parameters that differ from the defaults, by name.
    pub(crate) search: BTreeMap<String, i32>,
}

/// The id that a file gave its weights, where that is not their checksum. It lapses when they change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct KeptId {
    pub id: u32,
    pub checksum: u32,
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
    /// All weights zero, with one of `tables::CHANNEL_COUNTS`.
    pub(crate) fn zero_with_channels(rules: Rules, channels: usize) -> Weights {
        let tables = Table::ALL.map(|table| vec![0; table.shape(rules.row(), channels).iter().product()]);
        Weights { rules, channels, tables, kept_id: None, origin: BTreeMap::new(), search: BTreeMap::new() }
    }

    /// The rules that they were trained for.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Notes on where they came from, such as `seed`, `games` and `parent`.
    pub fn origin(&self) -> &BTreeMap<String, String> {
        &self.origin
    }

    /// Their width: 1, 16, 32 or 64.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Weights fit any rules with the same row.
    pub(crate) fn check_fits(&self, rules: Rules) -> Result<(), Misfit> {
        if self.rules.row() == rules.row() { Ok(()) } else { Err(Misfit { own: self.rules, wanted: rules }) }
    }

    /// The rows of `table`, and their width.
    pub(crate) fn shape(&self, table: Table) -> [usize; 2] {
        table.shape(self.rules.row(), self.channels)
    }

    /// The rows of `table`, in order.
    pub(crate) fn rows(&self, table: Table) -> impl Iterator<Item = &[i32]> {
        self[table].chunks(self.shape(table)[1])
    }

    /// The first of those rows that apply when `mover` is to move.
    pub(crate) fn first_row(&self, table: Table, mover: Side) -> usize {
        (colours(self.rules.row()) - 1) * mover as usize * self.shape(table)[0] / 2
    }

    /// The rows that apply then.
    pub(crate) fn rows_for(&self, table: Table, mover: Side) -> impl Iterator<Item = &[i32]> {
        self.rows(table)
            .skip(self.first_row(table, mover))
            .take(self.shape(table)[0] / colours(self.rules.row()))
    }

    /// The root mean square of the values in `table` and the largest of them, without their scale.
    pub(crate) fn magnitudes(&self, table: Table) -> [f64; 2] {
        let sizes =
            || self[table].iter().map(|&value| f64::from(value).abs() / f64::from(table.spec().scale));
        let mean_square = sizes().map(|size| size * size).sum::<f64>() / self[table].len() as f64;
        [mean_square.sqrt(), sizes().fold(0.0, f64::max)]
    }

    /// Whether `table` has any effect.
    pub(crate) fn uses(&self, table: Table) -> bool {
        self[table].iter().any(|&value| value != 0)
    }
}

/// A table's values, row after row.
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
