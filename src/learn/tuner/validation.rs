//! How some weights do on games, in floats and in the engine's integers side by side.
//!
//! The engine's sums wrap. Comparing its answers with the floats' guards all of them at once, whatever
//! tables the model has.

use super::descent::run;
use super::loss::{Losses, Target};
use super::parameters::Parameters;
use super::replay::{Step, replay};
use super::rivals::Draw;
use super::samples::{Extractor, Sequence};
use crate::data::games::Game;
use crate::game::{CellSet, Rules};
use crate::model::tables::POLICY_ONE;
use crate::model::{Evaluator, RatedMoves, Score};
use crate::position::Position;
use crate::simd::Simd;

/// Each net's losses on some games.
#[derive(Default)]
pub struct Measured {
    pub losses: [Losses; 2],
    /// The furthest that a logit of the engine's lay from the floats'.
    pub drift: f32,
    /// Both nets' cross-entropy, summed over each game.
    by_game: Vec<f64>,
}

/// What tuning has done to the held-out loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gain {
    /// It fell by more than the choice of games explains.
    Clear,
    /// It fell, but so few games may do that by chance.
    Unsure { games: usize },
    /// It rose, for the evaluation or for both nets together.
    None,
}

impl Gain {
    /// With so many games, a fall of so many standard errors is chance 2% of the time.
    const CLEAR: (usize, f64) = (8, 2.5);

    /// A game's positions share their luck, so the games are what is counted.
    pub fn between(before: &Measured, after: &Measured) -> Gain {
        let falls: Vec<f64> = before.by_game.iter().zip(&after.by_game).map(|(was, is)| was - is).collect();
        let (games, count) = (falls.len(), falls.len() as f64);
        let mean = falls.iter().sum::<f64>() / count;
        let variance = falls.iter().map(|fall| (fall - mean) * (fall - mean)).sum::<f64>() / (count - 1.0);
        if games < Gain::CLEAR.0 {
            Gain::Unsure { games }
        } else if mean <= 0.0 || after.losses[0].squared_error > before.losses[0].squared_error {
            Gain::None
        } else if mean > Gain::CLEAR.1 * (variance / count).sqrt() {
            Gain::Clear
        } else {
            Gain::Unsure { games }
        }
    }
}

impl Measured {
    /// With no `engine`, there is no drift.
    pub fn of<const L: usize>(
        nets: &[Parameters<L>; 2],
        mut engine: Option<Evaluator>,
        games: &[Game],
        target: Target,
        rules: Rules,
    ) -> Measured {
        let (mut measured, mut sequences, mut rated) =
            (Measured::default(), <[Sequence; 2]>::default(), RatedMoves::new());
        let (mut position, mut extractor) =
            (Position::new(rules, Simd::detect()), Extractor::new(rules, nets[0].channels, usize::MAX));
        for game in games {
            extractor.extract(game, target, Draw::EVEN, &mut sequences);
            let before = measured.cross_entropy();
            // By side, then net.
            let mut floats = sequences.each_ref().map(|sequence| {
                [0, 1].map(|net| {
                    let mut logits = Vec::new();
                    run(&nets[net], sequence, None, &mut measured.losses[net], &mut logits);
                    logits.into_iter()
                })
            });
            measured.by_game.push(measured.cross_entropy() - before);
            let Some(engine) = &mut engine else { continue };
            let mut seen = [0; 2];
            replay(&mut position, game, |position, step| {
                let (Step::Quiet { .. }, side) = (step, position.to_move()) else { return };
                let ([values, logits], moves) = (&mut floats[side], sequences[side].moves.of(seen[side]));
                seen[side] += 1;
                let value =
                    Score::guess((values.next().unwrap_or_default() * Score::PER_LOGIT as f32) as i32);
                let mut drift =
                    (engine.score(position).get() - value.get()).abs() as f32 / Score::PER_LOGIT as f32;
                engine.rate(position, &moves.iter().map(|rows| rows.cell).collect::<CellSet>(), &mut rated);
                for (rows, logit) in moves.iter().zip(logits) {
                    let (_, rounded) = rated[rated.partition_point(|&(cell, _)| cell < rows.cell)];
                    drift = drift.max((rounded as f32 / POLICY_ONE as f32 - logit).abs());
                }
                measured.drift = measured.drift.max(drift);
            });
        }
        measured
    }

    fn cross_entropy(&self) -> f64 {
        self.losses[0].cross_entropy + self.losses[1].cross_entropy
    }

    pub fn plus(mut self, other: Measured) -> Measured {
        self.by_game.extend(&other.by_game);
        self.losses.iter_mut().zip(&other.losses).for_each(|(sum, part)| sum.merge(part));
        Measured { drift: self.drift.max(other.drift), ..self }
    }
}
