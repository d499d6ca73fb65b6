//! Where the pairs of a match start.

use std::collections::HashSet;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::balance::{OpeningSpec, balanced_opening};
use crate::data::openings::OpeningList;
use crate::game::{Board, Rules};
use crate::model::Weights;
use crate::search::Engine;

/// Openings generated between two looks at what is new. A batch with nothing new ends the search.
const BATCH: u64 = 200;

/// A numbered supply of unfinished positions.
#[derive(Clone)]
pub enum Openings {
    /// Random ones that a short search with `judge` calls balanced. Each depends on the seed and its number alone.
    Generated { seed: u64, judge: Arc<Weights> },
    /// These, in order, once each.
    Listed(OpeningList),
    /// The empty board every time.
    Empty,
}

impl Openings {
    /// How many there are, if they can run out.
    pub fn count(&self) -> Option<u64> {
        if let Openings::Listed(list) = self { Some(list.count() as u64) } else { None }
    }

    /// The stones of the longest.
    pub fn most_stones(&self, rules: Rules) -> usize {
        match self {
            Openings::Generated { .. } => OpeningSpec::for_rules(rules).max_stones,
            Openings::Listed(list) => {
                (0..list.count()).map(|index| list.moves(index).len()).max().unwrap_or(0)
            }
            Openings::Empty => 0,
        }
    }

    /// The first `count` that are not the empty board or an earlier one, mirrored or not.
    pub fn distinct(&self, rules: Rules, count: usize, progress: impl Fn(usize)) -> Vec<Board> {
        let (mut boards, mut seen) = (Vec::new(), HashSet::from([Board::new(rules).canonical()]));
        for first in (0..).step_by(BATCH as usize) {
            let numbers = (first..first + BATCH).into_par_iter();
            let batch: Vec<Board> =
                numbers.map_init(|| self.dealer(rules), |deal, number| deal(number)).collect();
            let before = boards.len();
            boards.extend(
                batch.into_iter().filter(|board| seen.insert(board.canonical())).take(count - before),
            );
            progress(boards.len());
            if boards.len() == count || boards.len() == before {
                break;
            }
        }
        boards
    }

    /// A function from an opening's number to its board, for one thread.
    pub fn dealer(&self, rules: Rules) -> impl FnMut(u64) -> Board {
        let (spec, mut engine) = (OpeningSpec::for_rules(rules), None);
        move |number| match self {
            Openings::Generated { seed, judge } => {
                let engine = engine.get_or_insert_with(|| {
                    Engine::new(rules, Arc::clone(judge), Engine::table_bytes_for(spec.nodes))
                });
                let mut rng = ChaCha8Rng::seed_from_u64(*seed);
                // Self-play counts its streams from 0, and a match must not replay what was learned from.
                rng.set_stream(!number);
                let moves = balanced_opening(engine, &spec, &mut rng);
                Board::from_moves(rules, &moves).expect("generated openings are legal")
            }
            Openings::Listed(list) => list.board(number as usize),
            Openings::Empty => Board::new(rules),
        }
    }
}
