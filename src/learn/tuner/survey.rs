//! What some games hold, as far as the tuner must know before it starts.

use super::replay::{Step, replay};
use super::scale::{Outcomes, promise_for};
use crate::data::games::Game;
use crate::game::{Rules, Side};
use crate::model::Score;
use crate::position::{Code, Position, Spot};
use crate::simd::Simd;

/// Counts over the quiet positions of some games.
pub struct Survey {
    pub outcomes: Outcomes,
    /// By the side to move.
    samples: [i64; 2],
    /// By twice a code plus a role, the cells that have it. Blank codes' counts mean nothing.
    uses: Vec<i64>,
}

impl Survey {
    pub fn of(rules: Rules, games: &[Game]) -> Survey {
        let mut position = Position::new(rules, Simd::detect());
        let mut survey =
            Survey { outcomes: Outcomes::new(), samples: [0; 2], uses: vec![0; 2 * Code::SLOTS] };
        for game in games {
            let promises = Side::BOTH.map(|side| promise_for(side, game));
            replay(&mut position, game, |position, step| match step {
                Step::Played => {
                    position.changes().iter().for_each(|change| survey.count([change.old, change.new]))
                }
                Step::Undoing => {
                    position.changes().iter().for_each(|change| survey.count([change.new, change.old]))
                }
                Step::Quiet { next, in_variation, result, .. } => {
                    survey.samples[position.to_move()] += 1;
                    if !in_variation {
                        survey.outcomes.add(
                            Score::new(next.score.into()),
                            result,
                            promises[position.to_move()],
                        );
                    }
                }
            });
            for cell in position.empty_cells().iter() {
                // Seen twice by the mover, it has the first player first again.
                survey.count([position.spot(cell).seen_by(position.to_move()), Spot::default()]);
            }
        }
        survey
    }

    /// A pattern was used by the samples up to its going, less those up to its coming.
    fn count(&mut self, [old, new]: [Spot; 2]) {
        for owner in Side::BOTH.into_iter().filter(|&owner| old.codes[owner] != new.codes[owner]) {
            for (role, mover) in [owner, !owner].into_iter().enumerate() {
                self.uses[2 * old.codes[owner].index() + role] += self.samples[mover];
                self.uses[2 * new.codes[owner].index() + role] -= self.samples[mover];
            }
        }
    }

    pub fn merge(&mut self, other: &Survey) {
        self.outcomes.merge(&other.outcomes);
        let own = self.samples.iter_mut().chain(&mut self.uses);
        own.zip(other.samples.iter().chain(&other.uses)).for_each(|(sum, part)| *sum += part);
    }

    /// The number of quiet positions.
    pub fn samples(&self) -> u64 {
        self.samples.iter().sum::<i64>() as u64
    }

    /// How many cells of a position have the code and role of `row`, on average.
    pub fn mean_uses(&self, row: usize) -> f32 {
        self.uses[row] as f32 / self.samples() as f32
    }
}
