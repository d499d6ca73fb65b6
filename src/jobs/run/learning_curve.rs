//! How a run's strength has grown: one rating for each trial's candidate, from all their matches together.

use std::cmp::Ordering;

use super::state::RunState;
use crate::arena::stats::{Anchor, Estimate, Meeting, ratings};

/// One generation on the curve.
#[derive(Clone, Copy)]
pub struct Rated {
    pub generation: u32,
    /// The run's time up to its end.
    pub minutes: f64,
    pub elo: Estimate,
}

impl RunState {
    /// The Elo of each generation that was measured, over the reference weights.
    pub fn curve(&self) -> Vec<Rated> {
        let rated = match self.trials().next_back() {
            Some(last) => self.rated_over(&last.reference),
            // A run without trials has at most its own measurements.
            None => (0..=self.latest())
                .filter_map(|generation| Some((generation, self.strength(generation)?.elo_against_reference)))
                .collect(),
        };
        let seconds =
            |generation: u32| self.history[..generation as usize].iter().map(|done| done.seconds.total());
        let place =
            |(generation, elo)| Rated { generation, minutes: seconds(generation).sum::<f64>() / 60.0, elo };
        rated.into_iter().map(place).collect()
    }

    /// What each of the last two doublings of the run's work has gained, or the last one.
    pub fn gain_of_doubling(&self) -> Option<Estimate> {
        let work = |generation: u32| self.plan(generation).work_so_far() as f64;
        let last = self.trials().next_back()?.candidate;
        let back = |factor: f64| self.trials().rfind(|trial| work(trial.candidate) * factor <= work(last));
        let first = back(3.5).or_else(|| back(1.75))?.candidate;
        let (_, gain) =
            self.rated_over(&self.record(first)?.weights).pop().filter(|found| found.0 == last)?;
        let each = |elo: Option<f64>| Some(elo? / (work(last) / work(first)).log2());
        Some(Estimate { value: Some(each(gain.value)?), low: each(gain.low), high: each(gain.high) })
    }

    /// That gain as a sentence.
    pub fn outlook(&self) -> Option<String> {
        let gain = self.gain_of_doubling()?;
        let promise = if gain.compared_to(0.0) == Some(Ordering::Greater) {
            "Twice the time is likely to bring a little less than that."
        } else {
            "These games are too few to say whether twice the time would bring more."
        };
        Some(format!("Its last doublings of work each gave {gain} Elo. {promise}"))
    }

    /// What has become of the mistakes that the run studies, as a sentence.
    pub fn lesson(&self) -> Option<String> {
        let of_best = self.trials().rfind(|trial| trial.candidate == self.best());
        let trial = of_best.or(self.trials().next_back())?;
        let [gone, all] = trial.mended?;
        let weights = if of_best.is_some() {
            "the best weights".into()
        } else {
            format!("generation {}, which did not win its trial", trial.candidate)
        };
        Some(format!("The wrong move is gone in {gone} of the {all} studied positions, with {weights}."))
    }

    /// The candidates' ratings, with the weights of this id at zero.
    fn rated_over(&self, anchor: &str) -> Vec<(u32, Estimate)> {
        let mut ids = vec![anchor];
        let mut number = |id| {
            ids.iter().position(|&known| known == id).unwrap_or_else(|| {
                ids.push(id);
                ids.len() - 1
            })
        };
        let (mut candidates, mut meetings) = (Vec::new(), Vec::new());
        for trial in self.trials() {
            let Some(record) = self.record(trial.candidate) else { continue };
            let own = number(record.weights.as_str());
            candidates.push((trial.candidate, own));
            meetings.extend(
                trial.matches.iter().map(|(id, pairs)| Meeting { players: [own, number(id)], pairs: *pairs }),
            );
        }
        meetings.retain(|meeting| meeting.players[0] != meeting.players[1]);
        candidates.dedup();
        let elo = ratings(ids.len(), &meetings, Some(Anchor { player: 0, elo: 0.0 }));
        let rated = candidates.into_iter().map(|(generation, player)| (generation, elo[player]));
        rated.filter(|(_, elo)| elo.value.is_some()).collect()
    }
}
