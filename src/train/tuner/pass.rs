//! One pass over some games: their losses, and the gradient of those.
//!
//! The evaluation descends the cross-entropy of its prediction. The squared error, which is what is
//! reported, aims at the same prediction, but its gradient vanishes when one is confidently wrong.

use super::fit::{Fit, Target};
use super::gradient::Gradient;
use super::maths::sigmoid;
use super::model::Model;
use super::moves::Moves;
use super::replay::{Follower, Sample, replay};
use super::sums::Sums;
use super::value::{Forward, Value};
use crate::data::games::Game;
use crate::game::{Cell, Rules};
use crate::model::mesh::Mesh;
use crate::model::weights::LANE_ONE;
use crate::position::{Patterns, Position, Spot};
use crate::simd::Simd;

/// Lines are fullest at the end of a game, so only these last plies are checked for their overflow.
const FULLEST_PLIES: usize = 4;

/// Room for a pass to work in.
pub struct Desk {
    position: Position,
    sheet: Box<Sheet>,
}

struct Sheet {
    /// By the side to move.
    sums: [Sums; 2],
    forward: Forward,
    moves: Moves,
    gradient: Gradient,
}

impl Desk {
    pub fn new(rules: Rules) -> Desk {
        let (sums, forward) = ([Sums::new(), Sums::new()], Forward::default());
        let sheet = Box::new(Sheet { sums, forward, moves: Moves::new(), gradient: Gradient::new() });
        Desk { position: Position::new(rules, Simd::detect()), sheet }
    }

    /// The gradient of the latest pass.
    pub fn gradient(&self) -> &Gradient {
        &self.sheet.gradient
    }
}

/// The model, ready to be run on games.
pub struct Pass<'a> {
    model: &'a Model,
    value: Value<'a>,
    target: Target,
    /// Which rivals the played moves meet.
    draw: u32,
}

impl<'a> Pass<'a> {
    pub fn new(model: &'a Model, target: Target, draw: u32) -> Pass<'a> {
        Pass { model, value: Value::new(model), target, draw }
    }

    /// How well the model fits `games`. Their gradient is left on the `desk`.
    pub fn run<'g>(&self, games: impl IntoIterator<Item = &'g Game>, desk: &mut Desk) -> Fit {
        self.watch(games, desk, |_, _| {})
    }

    /// The same, telling `watcher` each sample's logits: the evaluation's, and the played move's.
    pub fn watch<'g>(
        &self,
        games: impl IntoIterator<Item = &'g Game>,
        Desk { position, sheet }: &mut Desk,
        watcher: impl FnMut(Sample, [f32; 2]),
    ) -> Fit {
        let patterns = position.patterns();
        let mut learner =
            Learner { pass: self, patterns, sheet, targets: Vec::new(), fit: Fit::default(), watcher };
        position.simd().run(
            #[inline(always)]
            |_| {
                learner.sheet.gradient.clear();
                for game in games {
                    learner.targets = self.target.of(game);
                    for sums in &mut learner.sheet.sums {
                        sums.start(self.model);
                    }
                    replay(position, game, &mut learner);
                    for sums in &learner.sheet.sums {
                        sums.finish(self.model, &mut learner.sheet.gradient);
                    }
                }
            },
        );
        learner.fit
    }
}

struct Learner<'a, W> {
    pass: &'a Pass<'a>,
    patterns: &'static Patterns,
    sheet: &'a mut Sheet,
    targets: Vec<f32>,
    fit: Fit,
    watcher: W,
}

impl<W: FnMut(Sample, [f32; 2])> Follower for Learner<'_, W> {
    #[inline(always)]
    fn change(&mut self, cell: Cell, spots: [Spot; 2]) {
        let Sheet { sums, gradient, .. } = self.sheet;
        Sums::change(sums, (cell, spots), self.patterns, self.pass.model, gradient);
    }

    #[inline(always)]
    fn sample(&mut self, position: &Position, sample: Sample) {
        let (Pass { model, value, draw, .. }, Sheet { sums, forward, moves, gradient }) =
            (self.pass, &mut *self.sheet);
        let (sums, fit) = (&mut sums[position.to_move()], &mut self.fit);

        value.forward(position, sums, forward);
        let (predicted, target) = (sigmoid(forward.logit), self.targets[sample.ply]);
        value.backward(position.threat_state(), forward, predicted - target, sums, gradient);
        fit.add(predicted, target, sample.result);
        fit.peak = fit.peak.max(forward.inputs[0].peak());
        if model.has_context && sample.ply + FULLEST_PLIES >= self.targets.len() {
            let lines = sums.value.sums.iter().chain(&sums.policy.sums);
            let peak = lines.fold(0.0, |peak: f32, line| peak.max(line.value.peak()));
            fit.peak = fit.peak.max(peak * Mesh::ONE as f32 / LANE_ONE as f32);
        }

        moves.choose(position, sample.played, *draw);
        moves.forward(model, position, &sums.policy);
        moves.backward(model, position, &mut sums.policy, gradient);
        fit.surprise -= f64::from(libm::logf(moves.chances[0]));
        fit.hits += u64::from(moves.chances[1..].iter().all(|&rival| rival < moves.chances[0]));
        (self.watcher)(sample, [forward.logit, moves.logits[0]]);
    }
}
