//! Versions 1 and 2 of the weights file, which held unnamed lists. Ids are still taken over those lists,
//! so that no weights ever change theirs.

use super::tables::Table::{self, *};
use super::weights::Weights;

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
pub fn fill(weights: &mut Weights, lists: Vec<Vec<i32>>) -> bool {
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
pub fn lists(weights: &Weights) -> impl Iterator<Item = Vec<i32>> {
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
