//! The weights that have learned nothing, which the command line calls `zero`.

use super::migration;
use super::tables::Table;
use super::weights::Weights;
use crate::game::Rules;

impl Weights {
    /// All weights zero, with one channel.
    pub fn zero(rules: Rules) -> Weights {
        let mut zero = Weights::zero_with_channels(rules, 1);
        // Stored runs and rating lists name them by id, with no file to keep it.
        zero.keep_id(migration::id(&zero));
        zero
    }

    /// Whether these are [`Weights::zero`]: one channel that has learned nothing, and the usual search.
    pub(crate) fn is_zero(&self) -> bool {
        self.channels() == 1
            && self.search.is_empty()
            && !Table::ALL.into_iter().any(|table| self.uses(table))
    }
}
