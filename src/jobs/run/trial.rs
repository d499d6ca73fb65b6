//! Trials: the matches in which a candidate wins its place as `best.weights`.
//!
//! There is one each time the run's work has doubled, at a *checkpoint*, and one when the run ends. Later
//! trials take no notice of that last kind, so a run that is extended ends as an unbroken one does.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::arena::stats::PairCounts;
use crate::error::Result;
use crate::model::Weights;

/// The work at the first checkpoint, which is some seconds' worth.
const FIRST_CHECKPOINT: u64 = 1 << 24;
/// A trial takes this share of the run's work so far. All of a run's take at most four times that.
const SHARE: f64 = 0.02;
/// The fewest and the most pairs in a trial's match.
const PAIRS: [u64; 2] = [24, 4000];
/// A lead over the start counts if it shows in so many pairs,
const SURE_PAIRS: u64 = 200;
/// or in as few as these if it is at least so many Elo.
const ROUT: (u64, f64) = (16, 100.0);
/// A candidate has had more work than the best so far, so that stays only if it looks clearly stronger: by one standard error.
const LEAST_SUPERIORITY: f64 = 0.16;

/// A candidate that has mended most of the mistakes that the run studies has gained what no match from other
/// openings shows. It need only be surely within so much Elo of the start.
const STUDY_MARGIN: f64 = 20.0;
/// To show that takes a further match, of so many times the trial's pairs.
const STUDY_PAIRS: u64 = 3;

/// One trial and its outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The generation on trial: the latest that was promoted.
    pub candidate: u32,
    pub is_checkpoint: bool,
    pub nodes: u64,
    /// The id of the reference weights.
    pub reference: String,
    /// The candidate's pairs against each opponent, by its id.
    pub matches: Vec<(String, PairCounts)>,
    /// Of the mistakes that the run studies, how many the candidate no longer makes, and how many there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mended: Option<[usize; 2]>,
    /// The best generation after it.
    pub best: u32,
    /// The loss of each generation that has been on trial, on this one's held-out games.
    pub losses: Vec<(u32, f64)>,
}

impl Trial {
    /// Whether a record that was read could be that of a trial after `generation`.
    pub fn is_sound_after(&self, generation: u32) -> bool {
        self.candidate.max(self.best) <= generation
            && self.matches.iter().flat_map(|(_, pairs)| pairs.0).all(|count| count < 1 << 32)
    }
}

/// Whether the run's work doubles during this generation.
pub fn is_checkpoint(plan: Plan) -> bool {
    let [before, after] = plan.places.map(|place| (place.own / FIRST_CHECKPOINT).checked_ilog2());
    before != after
}

/// The nodes that a pair of games takes at `nodes` a move, with its opening.
pub fn work_of_pair(nodes: u64) -> u64 {
    70 * nodes + 4000
}

/// The pairs that a trial has for all its matches, after so much `work`.
pub fn budget(work: u64, nodes: u64) -> u64 {
    (work as f64 * SHARE) as u64 / work_of_pair(nodes)
}

/// Who takes part in a trial.
pub struct Field<'a> {
    pub start: &'a Arc<Weights>,
    /// The best after the last checkpoint.
    pub best: &'a Arc<Weights>,
    /// It plays only so that the candidate can be rated.
    pub reference: Option<&'a Arc<Weights>>,
}

impl Field<'_> {
    /// Whether the candidate wins, and its matches. `play` gives its pairs against an opponent.
    ///
    /// It must be stronger than the start with 97.5% confidence, and not clearly weaker than the best.
    pub fn try_candidate(
        &self,
        budget: u64,
        mended: Option<[usize; 2]>,
        mut play: impl FnMut(&Arc<Weights>, u64) -> Result<PairCounts>,
    ) -> Result<(bool, Vec<(String, PairCounts)>)> {
        let [pairs, few] = [budget * 3 / 4, budget / 4].map(|pairs| pairs.clamp(PAIRS[0], PAIRS[1]));
        let leads = |pairs: PairCounts, elo: f64| pairs.elo().compared_to(elo) == Some(Ordering::Greater);

        let mut matches = Vec::new();
        let mut meet = |opponent: &Arc<Weights>, pairs| {
            play(opponent, pairs).inspect(|&counts| matches.push((opponent.id(), counts)))
        };
        let against_best = meet(self.best, pairs)?;
        let holds_its_own =
            against_best.superiority().is_none_or(|likelihood| likelihood >= LEAST_SUPERIORITY);
        let is_best_start = self.best.id() == self.start.id();
        let wins = if is_best_start && leads(against_best, ROUT.1) {
            true
        } else if mended.is_some_and(|[gone, all]| 2 * gone > all) {
            let pairs = (STUDY_PAIRS * budget).clamp(SURE_PAIRS, PAIRS[1]);
            (is_best_start || holds_its_own) && leads(meet(self.start, pairs)?, -STUDY_MARGIN)
        } else if is_best_start {
            leads(against_best, 0.0) && (pairs >= SURE_PAIRS || leads(meet(self.start, SURE_PAIRS)?, 0.0))
        } else {
            holds_its_own
                && (leads(meet(self.start, ROUT.0)?, ROUT.1)
                    || leads(meet(self.start, pairs.max(SURE_PAIRS))?, 0.0))
        };
        let is_new = |reference: &&Arc<Weights>| matches.iter().all(|(id, _)| *id != reference.id());
        if let Some(reference) = self.reference.filter(is_new) {
            matches.push((reference.id(), play(reference, few)?));
        }
        Ok((wins, matches))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::Rules;
    use crate::testing::{random_weights, rng};

    /// Of 400 simulated trials, how many a candidate wins with these leads over the start and over the best.
    fn wins(budget: u64, leads: [f64; 2]) -> usize {
        let mut rng = rng(5);
        let rules: Rules = "toto:3,3".parse().unwrap();
        let [start, other] = [(); 2].map(|()| Arc::new(random_weights(rules, 1, &mut rng)));
        let field = Field {
            start: &start,
            best: if leads[0] == leads[1] { &start } else { &other },
            reference: None,
        };
        let mut play = |opponent: &Arc<Weights>, pairs| {
            let lead = leads[usize::from(!Arc::ptr_eq(opponent, &start))];
            let (mut counts, score) = ([0; 5], 1.0 / (1.0 + 10_f64.powf(-lead / 400.0)));
            (0..pairs).for_each(|_| counts[2 * (0..2).filter(|_| rng.random_bool(score)).count()] += 1);
            Ok(PairCounts(counts))
        };
        (0..400).filter(|_| field.try_candidate(budget, None, &mut play).unwrap().0).count()
    }

    #[test]
    fn a_weaker_candidate_hardly_ever_wins_and_a_stronger_one_does() {
        assert!(wins(0, [-10.0, -10.0]) <= 1);
        assert!(wins(400, [-10.0, -10.0]) <= 4);
        assert!(wins(400, [-10.0, 50.0]) <= 4);
        assert!(wins(400, [300.0, -50.0]) <= 8);
        assert!(wins(400, [60.0, 60.0]) >= 380);
        assert!(wins(0, [600.0, 40.0]) >= 360);
    }
}
