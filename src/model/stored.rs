//! The records that follow the header of a weights file.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::tables::Table;
use super::weights::Weights;
use crate::envelope::{self, Fault};

/// Why some bytes are not usable weights.
#[derive(Debug, thiserror::Error)]
pub enum WeightsError {
    #[error(transparent)]
    Header(#[from] Fault),
    #[error("at byte {offset}: {fault}")]
    Body { offset: usize, fault: Fault },
    #[error("this rowsmith has no evaluation for {0}")]
    Layout(String),
    #[error("its table {0:?} {1}")]
    Table(String, &'static str),
    #[error("damaged: {0}")]
    Contents(&'static str),
}

/// The origin and the search parameters. A reader keeps names that it does not know.
pub(super) type Notes = (BTreeMap<String, String>, BTreeMap<String, i32>);

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTable<'a> {
    pub name: String,
    pub scale: i32,
    pub values: Cow<'a, [i32]>,
}

/// The unread end of a file.
pub(super) struct Records<'a> {
    pub file_length: usize,
    pub rest: &'a [u8],
}

impl Records<'_> {
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T, WeightsError> {
        let offset = self.file_length - self.rest.len();
        Ok(envelope::read_record(&mut self.rest).map_err(|fault| WeightsError::Body { offset, fault })?.0)
    }

    /// Reads `count` tables into `weights`.
    pub fn take_tables(&mut self, count: usize, weights: &mut Weights) -> Result<(), WeightsError> {
        for _ in 0..count {
            let StoredTable { name, scale, values } = self.take()?;
            let fault = |cause| WeightsError::Table(name.chars().take(60).collect(), cause);
            let table = Table::ALL.into_iter().find(|table| table.spec().name == name);
            let table = table.ok_or_else(|| fault("is of a newer rowsmith"))?;
            if (scale, values.len()) != (table.spec().scale, weights[table].len()) {
                return Err(fault("has another shape or scale than in this rowsmith"));
            }
            weights[table].copy_from_slice(&values);
        }
        Ok(())
    }
}
