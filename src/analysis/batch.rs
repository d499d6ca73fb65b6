//! Analysing many positions and games on all of rayon's threads.

use serde::Serialize;

use super::adviser::Adviser;
use super::assessment::Assessment;
use super::inputs::Case;
use super::review::Review;
use super::series::{Sourced, Subject};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::ordered;
use crate::player::TimeControl;
use crate::stop::Stop;

/// What was made of one case.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Analysis {
    Position(Box<Assessment>),
    Game(Box<Review>),
}

/// How hard to look, and how much to list.
pub struct Plan {
    /// The limit for a position.
    pub position: TimeControl,
    /// The limit for each move of a review.
    pub each_move: TimeControl,
    pub lines: usize,
    pub patterns: usize,
}

impl Plan {
    pub fn control(&self, case: &Case) -> TimeControl {
        if case.is_reviewed { self.each_move } else { self.position }
    }
}

/// Has every case reviewed. `opening` overrules how many moves each marks as its opening.
pub fn review_all(cases: &mut [Case], opening: Option<usize>) -> Result<()> {
    for Case { origin, record, is_reviewed, .. } in cases {
        if record.placed() > 0 && record.placed() == record.moves.len() {
            let place = origin.file.as_ref().map(|_| format!("{origin}: ")).unwrap_or_default();
            let cause = "a review needs the order of the moves, and this position has none";
            return Err(Error::input(place + cause));
        }
        (*is_reviewed, record.opening) = (true, opening.or(record.opening));
    }
    Ok(())
}

/// Keeps the games of the player called `name`, each with that player's side.
pub fn keep_games_of(cases: &mut Vec<Case>, name: &str) -> Result<(), String> {
    let subject = Subject::among(cases.iter().flat_map(|case| &case.record.players), name)?;
    cases.retain_mut(|case| {
        let sides = subject.sides(&case.record.players);
        case.side = sides.first().copied().filter(|_| sides.len() == 1);
        !sides.is_empty()
    });
    Ok(())
}

/// How many positions a case has searched: the unit of progress.
pub fn positions(case: &Case) -> u64 {
    if case.is_reviewed { (case.record.moves.len() - case.record.placed()) as u64 } else { 1 }
}

/// Analyses each case, and hands the results to `take` in order. Each starts with clean tables, so at a
/// node limit the threads change nothing. `progress` is called after each position.
pub fn run(
    cases: &[Case],
    plan: &Plan,
    adviser_for: impl Fn(Rules, TimeControl) -> Adviser + Sync,
    progress: impl Fn() + Sync,
    take: impl FnMut(Sourced<Analysis>) -> Result<()> + Send,
    stop: &Stop,
) -> Result<()> {
    let (adviser_for, progress) = (&adviser_for, &progress);
    let worker = || {
        let mut kept: Option<(Rules, Adviser)> = None;
        move |number: u64| {
            let case = &cases[number as usize];
            let control = plan.control(case);
            kept.take_if(|(rules, adviser)| (*rules, adviser.control) != (case.rules, control));
            kept.iter_mut().for_each(|(_, adviser)| adviser.player.engine.new_game());
            let (_, adviser) = kept.get_or_insert_with(|| (case.rules, adviser_for(case.rules, control)));
            let item = if case.is_reviewed {
                let review = Review::new(case.position(), case.side, adviser, plan.lines, |_| progress())?;
                Analysis::Game(Box::new(review))
            } else {
                let assessment = Assessment::new(&case.position().board, adviser, plan.lines, plan.patterns)?;
                progress();
                Analysis::Position(Box::new(assessment))
            };
            Ok(Sourced { origin: case.origin.clone(), item })
        }
    };
    ordered::run(0..cases.len() as u64, stop, worker, take, || ())
}
