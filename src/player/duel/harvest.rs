//! The fours that a side can make by force, with threats of five that leave the opponent one reply.

use std::cmp::Reverse;

use super::masks::LineMasks;
use crate::game::{Cell, Side};

/// Sequences kept at each length. Most threats commute, so a few cover the orders that matter.
const BEAM: usize = 8;
/// Keeps the plan to a few milliseconds.
const LONGEST: usize = 16;

/// The best run of threats that was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Harvest {
    /// The threat to start with.
    pub first: Cell,
    /// What the run adds to the side's lead in fours; at least 1.
    pub fours: i32,
}

struct Run {
    masks: LineMasks,
    first: Option<Cell>,
    /// The sum of [`LineMasks::gain`], which also credits a threat that only prepares a four.
    promise: i32,
}

/// The best harvest of `side`, if it were to move. Neither side may have a five to make.
pub fn plan(masks: &LineMasks, side: Side) -> Option<Harvest> {
    let lead = masks.lead(side);
    let mut best: Option<Harvest> = None;
    let mut runs = vec![Run { masks: masks.clone(), first: None, promise: 0 }];
    for _ in 0..LONGEST {
        runs = runs.iter().flat_map(|run| extensions(run, side)).collect();
        runs.sort_by_key(|run| Reverse(run.promise));
        runs.dedup_by(|a, b| a.masks == b.masks);
        runs.truncate(BEAM);
        for run in &runs {
            let fours = run.masks.lead(side) - lead;
            if fours > best.map_or(0, |best| best.fours) {
                best = run.first.map(|first| Harvest { first, fours });
            }
        }
        // A block that threatens five takes the initiative away.
        runs.retain(|run| run.masks.fives(!side).is_empty());
    }
    best
}

fn extensions(run: &Run, side: Side) -> impl Iterator<Item = Run> {
    run.masks.threats(side).iter().filter_map(move |cell| {
        let threatened = run.masks.after(cell, side);
        let block = threatened.fives(side).iter().next()?;
        let promise = run.promise + run.masks.gain(cell, side) - threatened.gain(block, !side);
        Some(Run { masks: threatened.after(block, !side), first: run.first.or(Some(cell)), promise })
    })
}
