//! The id, by which runs, game files and rating lists name a set of weights.

use super::tables::Table;
use super::weights::{KeptId, Weights};
use crate::envelope;

impl Weights {
    /// Eight hex digits that name how these weights play. Their origin has no part in it.
    pub fn id(&self) -> String {
        format!("{:08x}", self.id_number())
    }

    pub(super) fn id_number(&self) -> u32 {
        let checksum = self.checksum();
        self.kept_id.filter(|kept| kept.checksum == checksum).map_or(checksum, |kept| kept.id)
    }

    /// Makes `id` theirs for as long as they stay as they are.
    pub(super) fn keep_id(&mut self, id: u32) {
        let checksum = self.checksum();
        self.kept_id = (id != checksum).then_some(KeptId { id, checksum });
    }

    fn checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(&envelope::encode(&self.search));
        for table in Table::ALL.into_iter().filter(|&table| self.uses(table)) {
            checksum.update(table.spec().name.as_bytes());
            checksum.update(bytemuck::cast_slice(&self[table]));
        }
        checksum.finalize()
    }
}
