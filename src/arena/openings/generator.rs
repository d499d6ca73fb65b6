//! Random openings, each of which follows from a seed and its own number.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{USUAL_SEED, stock};
use crate::arena::balance::{OpeningSpec, Sieved, is_cramped, sieve};
use crate::error::{Error, Result};
use crate::game::{Board, Rules};
use crate::model::Weights;
use crate::ordered;
use crate::player::TimeControl;
use crate::search::Searcher;
use crate::stop::Stop;

/// The deepest search that judges an opening, unless a deeper one is asked for.
const FULL_NODES: u64 = 100_000;
/// A match's openings are judged by a search so many times as long as one of its moves.
const MOVES_WORTH: u64 = 5;
/// Turns a time limit into nodes. It is a constant, so that all machines get the same openings.
const NODES_PER_MILLISECOND: u64 = 1000;
/// A set is complete once so many openings in a row were in it already,
const MOST_REPEATS: u32 = 200;
/// or so many were not level.
const MOST_FAILURES: u32 = 20;

/// What openings are for. Each purpose has random streams of its own, so no seed gives one the openings of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    /// Matches that measure strength.
    Test,
    /// Lists for self-play to start from.
    Training,
    /// The matches by which training chooses weights.
    Trial,
}

impl Series {
    /// Self-play's own random openings have the streams from 0 up.
    fn stream(self, number: u64) -> u64 {
        match self {
            Series::Training => (1 << 62) + number,
            Series::Test => (1 << 63) + number,
            Series::Trial => !number,
        }
    }
}

/// An endless supply of random openings that `judge` calls balanced.
#[derive(Clone)]
pub struct Generator {
    rules: Rules,
    series: Series,
    seed: u64,
    judge: Arc<Weights>,
    spec: OpeningSpec,
    /// The first ones, where they need no search.
    ready: Vec<Board>,
}

impl Generator {
    /// Openings for trials, judged as self-play's are.
    pub fn quick(rules: Rules, seed: u64, judge: Arc<Weights>) -> Generator {
        let spec = OpeningSpec::for_rules(rules);
        Generator { rules, series: Series::Trial, seed, judge, spec, ready: Vec::new() }
    }

    /// Openings for tests, which every search up to one of `nodes` calls level.
    pub fn level(rules: Rules, seed: u64, judge: Arc<Weights>, nodes: u64) -> Generator {
        let spec = OpeningSpec::level(rules, nodes);
        Generator { rules, series: Series::Test, seed, judge, spec, ready: Vec::new() }
    }

    /// The nodes that judge openings when nothing hurries.
    ///
    /// On a cramped board a deep search would leave only dead draws, so there it stays shallow.
    pub fn full_nodes(rules: Rules) -> u64 {
        if is_cramped(rules) { OpeningSpec::for_rules(rules).nodes } else { FULL_NODES }
    }

    /// The nodes that judge openings for a match under `control`: more than its players see, and few beside its games.
    pub fn nodes_for(rules: Rules, control: TimeControl) -> u64 {
        let by_time = control.usual_move().map(|time| time.as_millis() as u64 * NODES_PER_MILLISECOND);
        let nodes = control.nodes.or(by_time).unwrap_or(u64::MAX).saturating_mul(MOVES_WORTH);
        nodes.clamp(OpeningSpec::for_rules(rules).nodes, Generator::full_nodes(rules))
    }

    /// The same kind of openings for another purpose.
    pub fn in_series(self, series: Series) -> Generator {
        Generator { series, ready: Vec::new(), ..self }
    }

    /// Begins with the openings that are built in, if those are of its rules, series and seed.
    pub fn with_stock(self) -> Generator {
        let is_stocked = (self.series, self.seed) == (Series::Test, USUAL_SEED);
        Generator { ready: if is_stocked { stock::openings(self.rules) } else { Vec::new() }, ..self }
    }

    /// The quick openings of the same seed.
    pub(super) fn to_quick(&self) -> Generator {
        Generator::quick(self.rules, self.seed, Arc::clone(&self.judge))
    }

    pub(super) fn most_stones(&self) -> usize {
        self.spec.max_stones
    }

    /// `engine` is made when it is first needed, and kept for the next call.
    pub(super) fn opening(&self, number: u64, engine: &mut Option<Searcher>) -> Sieved {
        if let Some(board) = self.ready.get(number as usize) {
            return Sieved { board: board.clone(), is_balanced: true };
        }
        let engine = engine.get_or_insert_with(|| {
            Searcher::new(self.rules, Arc::clone(&self.judge), Searcher::table_bytes_for(self.spec.nodes))
        });
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(self.series.stream(number));
        sieve(engine, &self.spec, &mut rng)
    }

    /// The first `count` that are balanced, less any that is an earlier one, mirrored or not. There are fewer
    /// if the rules have no more. `progress` is told how many are found.
    pub fn distinct(&self, count: usize, progress: impl Fn(usize) + Sync) -> Result<Vec<Board>> {
        let (mut boards, mut seen) = (Vec::new(), HashSet::new());
        let (done, mut repeats, mut failures) = (Stop::default(), 0, 0);
        let worker = || {
            let mut engine = None;
            move |number| Ok(self.opening(number, &mut engine))
        };
        let take = |Sieved { board, is_balanced }| {
            if !is_balanced {
                failures += 1;
            } else if seen.insert(board.canonical()) {
                boards.push(board);
                (repeats, failures) = (0, 0);
                progress(boards.len());
            } else {
                (repeats, failures) = (repeats + 1, 0);
            }
            if boards.len() == count || repeats == MOST_REPEATS || failures == MOST_FAILURES {
                done.request();
            }
            Ok(())
        };
        match ordered::run(0..u64::MAX, &done, worker, take, || ()) {
            Ok(()) | Err(Error::Interrupted) => Ok(boards),
            Err(cause) => Err(cause),
        }
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.series {
            Series::Test => "level openings",
            Series::Training => "training openings",
            Series::Trial => "openings",
        };
        write!(f, "{kind} from seed {}", self.seed)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::player::opening_judge;

    #[test]
    fn no_series_has_an_opening_of_another() {
        let rules = Rules::CONNECT5;
        let generator = Generator::level(rules, USUAL_SEED, opening_judge(rules), 300);
        let all: HashSet<_> = [Series::Test, Series::Training, Series::Trial]
            .into_iter()
            .flat_map(|series| generator.clone().in_series(series).distinct(10, |_| ()).unwrap())
            .map(|board| board.canonical())
            .collect();
        assert_eq!(all.len(), 30);
    }

    #[test]
    fn the_sieve_deepens_with_the_match_between_its_bounds() {
        let nodes = |control| Generator::nodes_for(Rules::STANDARD, control);
        let [brief, long] = [2, 200].map(|ms| TimeControl::per_move(Duration::from_millis(ms)));
        assert_eq!([10, 2000, u64::MAX].map(TimeControl::nodes).map(nodes), [600, 10_000, 100_000]);
        assert_eq!([brief, long].map(nodes), [10_000, 100_000]);
        assert_eq!(Generator::nodes_for(Rules::toto(7, 5).unwrap(), long), 100);
    }
}
