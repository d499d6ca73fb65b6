//! The weights file: named tables. Embedded bytes and files on disk go through the same checks.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::migration;
use super::stored::{Notes, Records, StoredTable, WeightsError};
use super::tables::{CHANNEL_COUNTS, HIDDEN, Table};
use super::weights::Weights;
use crate::envelope::{self, Kind};
use crate::error::{Error, Result};
use crate::files;
use crate::game::Rules;
use crate::position::Patterns;

const VERSION: u16 = 4;
const MAX_BYTES: usize = 32 << 20;

/// The rules, and the sizes that give the tables their meaning.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Header {
    rules: Rules,
    classes: usize,
    channels: usize,
    hidden: usize,
}

impl Header {
    fn of(weights: &Weights) -> Header {
        let (rules, channels) = (weights.rules(), weights.channels());
        let classes = Patterns::of(rules.row()).class_count();
        Header { rules, classes, channels, hidden: if channels > 1 { HIDDEN } else { 0 } }
    }
}

impl Weights {
    /// Reads a weights file.
    pub fn load(path: &(impl AsRef<Path> + ?Sized)) -> Result<Weights> {
        let path = path.as_ref();
        Weights::decode(&files::read(path, MAX_BYTES, "a weights file")?)
            .map_err(|cause| Error::in_file(path, cause))
    }

    /// Writes a weights file. Any file at `path` is replaced, whole or not at all.
    #[cfg(feature = "workshop")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write(path.as_ref(), &self.to_bytes())
    }

    /// Reads the bytes of a weights file of any version, such as those of `include_bytes!`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights> {
        Weights::decode(bytes).map_err(Error::input)
    }

    /// Tables that the file lacks are zero.
    fn decode(bytes: &[u8]) -> Result<Weights, WeightsError> {
        let mut records = Records { file_length: bytes.len(), rest: bytes };
        let (version, header, _): (_, Header, _) =
            envelope::read_header(&mut records.rest, Kind::Weights, VERSION)?;
        let Header { rules, classes, channels, hidden } = header;
        let zero = CHANNEL_COUNTS.contains(&channels).then(|| Weights::zero_with_channels(rules, channels));
        let mut weights = zero.filter(|zero| Header::of(zero) == header).ok_or_else(|| {
            WeightsError::Layout(format!(
                "{rules} with {classes} classes, {channels} channels and {hidden} hidden units"
            ))
        })?;
        if version == VERSION {
            let (id, tables);
            ((weights.origin, weights.search), id, tables) = records.take::<(Notes, _, _)>()?;
            records.take_tables(tables, &mut weights)?;
            weights.keep_id(id);
        } else {
            migration::read(version, &mut records, &mut weights)?;
        }
        if !records.rest.is_empty() {
            return Err(WeightsError::Contents("there are bytes after its end"));
        }
        Table::ALL.into_iter().try_for_each(|table| weights.check(table))?;
        Ok(weights)
    }

    /// The channels that the header of a weights file gives.
    pub(crate) fn channels_in(mut bytes: &[u8]) -> Result<usize, WeightsError> {
        Ok(envelope::read_header::<Header>(&mut bytes, Kind::Weights, VERSION)?.1.channels)
    }

    fn check(&self, table: Table) -> Result<(), WeightsError> {
        let (spec, row) = (table.spec(), self.rules().row());
        let mut blanks = self.rows(table).enumerate().filter(|&(index, _)| table.is_blank(row, index));
        if !self[table].iter().all(|&value| spec.holds(value)) {
            Err(WeightsError::Table(spec.name.into(), "is damaged: it has a value past 16 bits"))
        } else if blanks.any(|(_, values)| values.iter().any(|&value| value != 0)) {
            Err(WeightsError::Table(spec.name.into(), "is damaged: a pattern with no stone has a weight"))
        } else {
            Ok(())
        }
    }

    /// The bytes of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let used: Vec<Table> = Table::ALL.into_iter().filter(|&table| self.uses(table)).collect();
        let mut bytes = envelope::write_header(Kind::Weights, VERSION, &Header::of(self));
        envelope::write_record(&mut bytes, &(&self.origin, &self.search, self.id_number(), used.len()));
        for table in used {
            let (name, scale) = (table.spec().name.into(), table.spec().scale);
            envelope::write_record(&mut bytes, &StoredTable { name, scale, values: self[table].into() });
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::{all_rules, random_weights, rng};

    #[test]
    fn weights_survive_their_file() {
        let mut rng = rng(6);
        for (rules, channels) in all_rules().into_iter().zip(CHANNEL_COUNTS.into_iter().cycle()) {
            let mut weights = random_weights(rules, channels, &mut rng);
            let id = weights.id();
            weights.origin.insert("from the future".into(), "kept".into());
            assert_eq!(weights.id(), id);
            weights.search.insert("margin".into(), -7);
            assert_ne!(weights.id(), id);
            assert!(Weights::from_bytes(&weights.to_bytes()).unwrap() == weights, "{rules}");
        }
    }

    #[test]
    fn migrated_weights_keep_their_id_in_a_new_file_until_they_change() {
        let old = Weights::from_bytes(include_bytes!("../../tests/golden/v3/peaks.weights")).unwrap();
        let mut new = Weights::from_bytes(&old.to_bytes()).unwrap();
        assert_eq!([old.id(), new.id()], ["36cf6dfd"; 2]);
        new[Table::States][0] += 1;
        assert_ne!(new.id(), old.id());
        assert_eq!(Weights::from_bytes(&new.to_bytes()).unwrap().id(), new.id());
    }

    #[test]
    fn weights_that_fill_their_records_still_have_an_id() {
        let mut weights = random_weights(Rules::CONNECT5, 16, &mut rng(8));
        weights.search.insert("x".repeat(3_900_000), 1);
        assert_eq!(Weights::from_bytes(&weights.to_bytes()).unwrap().id(), weights.id());
    }

    #[test]
    fn the_largest_weights_fit_a_file() {
        let mut weights = Weights::zero_with_channels(Rules::RENJU, 64);
        for table in Table::ALL {
            let [_, width] = weights.shape(table);
            let rows = weights[table].chunks_mut(width).enumerate();
            rows.filter(|&(row, _)| !table.is_blank(Rules::RENJU.row(), row))
                .for_each(|(_, row)| row.fill(-30_000));
        }
        let bytes = weights.to_bytes();
        assert!(bytes.len() < MAX_BYTES && Weights::from_bytes(&bytes).unwrap() == weights);
    }

    #[test]
    fn no_cut_changed_or_extended_file_is_accepted() {
        let mut rng = rng(7);
        let bytes = random_weights(Rules::toto(4, 3).unwrap(), 1, &mut rng).to_bytes();
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= rng.random_range(1..=255);
            assert!(Weights::from_bytes(&changed).is_err(), "changed at {at}");
            assert!(Weights::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
        }
        assert!(Weights::from_bytes(&[&bytes[..], b"\n"].concat()).is_err());
    }

    #[test]
    fn tables_are_known_by_name_and_checked() {
        let zero = Weights::zero(Rules::CONNECT5);
        let read = |name: &str, scale, values: Vec<i32>| {
            let mut bytes = envelope::write_header(Kind::Weights, VERSION, &Header::of(&zero));
            envelope::write_record(&mut bytes, &(&zero.origin, &zero.search, 0_u32, 1_usize));
            envelope::write_record(
                &mut bytes,
                &StoredTable { name: name.into(), scale, values: values.into() },
            );
            Weights::from_bytes(&bytes).map_err(|cause| cause.to_string())
        };
        let weights = read("policy.distances", 128, vec![7; 256]).unwrap();
        assert!(weights[Table::MoveDistances] == [7; 256] && !weights.uses(Table::Patterns));
        for (found, cause) in [
            (read("value.novel", 128, vec![7; 256]), "\"value.novel\" is of a newer rowsmith"),
            (read("policy.distances", 64, vec![7; 256]), "another shape or scale"),
            (read("policy.distances", 128, vec![7; 255]), "another shape or scale"),
            (read("policy.distances", 128, vec![40_000; 256]), "past 16 bits"),
            (read("value.patterns", 512, vec![7; 6120]), "no stone"),
        ] {
            assert!(found.unwrap_err().contains(cause), "{cause}");
        }
    }

    #[test]
    fn foreign_and_newer_files_are_named() {
        let cause = |bytes: &[u8]| Weights::from_bytes(bytes).unwrap_err().to_string();
        assert_eq!(cause(b""), "not a rowsmith weights file");
        assert_eq!(
            cause(&envelope::write_header(Kind::Games, 1, &())),
            "a rowsmith game file, not a weights file"
        );
        assert_eq!(
            cause(&envelope::write_header(Kind::Weights, 5, &())),
            "format version 5 is newer than this rowsmith reads"
        );
    }
}
