//! Weights files of versions 1 to 3. The first two held unnamed lists, and none of the three held its id,
//! which was a checksum of those lists.

use super::stored::{Notes, Records, WeightsError};
use super::tables::Table::{self, *};
use super::weights::Weights;
use crate::envelope;

/// Version 1's six lists, then the one that version 2 added.
const LISTS: [&[Table]; 7] = [
    &[Patterns],
    &[States],
    &[HeadPatterns],
    &[HeadBias],
    &[HeadOutput],
    &[MoveCodes, MoveDistances],
    &[
        ValueBias,
        ValueCrossings,
        ValueCodes,
        ValueGates,
        PolicyBias,
        PolicyCrossings,
        PolicyCodes,
        PolicyGates,
        HeadLines,
        HeadCells,
        PolicyDistances,
        PolicyStates,
    ],
];

/// Fills `weights` from the `records` after the header.
pub(super) fn read(version: u16, records: &mut Records, weights: &mut Weights) -> Result<(), WeightsError> {
    if version == 3 {
        let tables;
        ((weights.origin, weights.search), tables) = records.take::<(Notes, _)>()?;
        records.take_tables(tables, weights)?;
    } else {
        let lists: [Vec<i32>; 6];
        ((weights.origin, weights.search), lists) = records.take::<(Notes, _)>()?;
        let added = (version == 2).then(|| records.take()).transpose()?;
        if !fill(weights, lists.into_iter().chain(added).collect()) {
            return Err(WeightsError::Contents("its tables do not have the sizes that its header gives"));
        }
    }
    weights.keep_id(id(weights));
    Ok(())
}

/// The id that those versions gave to `weights`.
pub(super) fn id(weights: &Weights) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&envelope::encode(&weights.search));
    lists(weights).for_each(|list| checksum.update(&envelope::encode(&list)));
    checksum.finalize()
}

/// Where each value of a table lies in it, in the order in which those files held them.
fn order(table: Table, [rows, width]: [usize; 2]) -> impl Iterator<Item = usize> {
    (0..rows * width).map(move |at| match table {
        // By pair of channels, then unit, then channel of the pair.
        HeadPatterns | HeadLines | HeadCells => at / 2 % rows * width + at / (2 * rows) * 2 + at % 2,
        // By whether the mover is threatened, then role, then code.
        MoveCodes => at % (rows / 2) * 4 + at / (rows / 2) % 2 * 2 + at / rows,
        _ => at,
    })
}

/// Fills `weights` from the lists of an old file. False if one has the wrong length.
fn fill(weights: &mut Weights, lists: Vec<Vec<i32>>) -> bool {
    LISTS.into_iter().zip(lists).all(|(tables, list)| {
        let (wanted, found) = (tables.iter().map(|&table| weights[table].len()).sum::<usize>(), list.len());
        let mut values = list.into_iter();
        for &table in tables {
            order(table, weights.shape(table))
                .zip(&mut values)
                .for_each(|(at, value)| weights[table][at] = value);
        }
        found == wanted
    })
}

/// The lists that an id is taken over: those of an old file, and one for each later table that is used.
fn lists(weights: &Weights) -> impl Iterator<Item = Vec<i32>> {
    let [first @ .., second] = LISTS;
    let later = Table::ALL.iter().filter(|table| !LISTS.concat().contains(table)).map(std::slice::from_ref);
    let used =
        [second].into_iter().chain(later).filter(|tables| tables.iter().any(|&table| weights.uses(table)));
    first.into_iter().chain(used).map(move |tables| {
        let mut list = Vec::new();
        for &table in tables {
            let values = &weights[table];
            list.extend(order(table, weights.shape(table)).map(|at| values[at]));
        }
        list
    })
}
