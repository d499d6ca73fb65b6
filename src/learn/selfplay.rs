//! Self-play. Game number `i` depends on the job and on `i` alone, so any threads, shards or
//! restarts give the same games.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::census::GameCounts;
use super::openings::ListedOpenings;
use super::shard::Shard;
use crate::arena::balance::{OpeningSpec, balanced_opening};
use crate::data::games::{End, Game, GameWriter, Header, ScoredMove, Variation};
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Outcome, Rules};
use crate::learn::settings::SelfPlayConfig;
use crate::model::Weights;
use crate::ordered;
use crate::search::{Leaf, Limits, Searcher};
use crate::stop::Stop;

/// The searched moves of a variation. The later ones make the first one's target deeper.
const VARIATION_MOVES: usize = 6;
/// Where there are mistakes to study, one game in so many is a *drill*, which starts at one.
const DRILL_INTERVAL: u64 = 3;
/// A drill's searched moves. Later ones would have little to do with the mistake.
const DRILL_MOVES: usize = 14;
/// The first of them, which get so many times the nodes. The usual search is what went wrong there.
const DEEP_MOVES: usize = 2;
const DEEP_FACTOR: u64 = 32;
/// A drill's variations come from a search of its start, with so many times the nodes.
const MISLED_FACTORS: RangeInclusive<u64> = 1..=8;

/// What a self-play job leaves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Totals {
    /// Every game in the file, resumed ones included.
    pub counts: GameCounts,
    /// Those of them with the very stones and end of an earlier one.
    pub repeats: u64,
    /// Nodes searched by this call.
    pub nodes: u64,
}

/// Games that one set of weights plays against itself, for [`Tuning`](crate::Tuning) to learn from.
///
/// The same settings give the same file on any machine and any number of threads.
///
/// ```
/// use rowsmith::{Rules, SelfPlay, Weights};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("first.games");
/// let rules = Rules::freestyle(9)?;
/// let mut job = SelfPlay::new(rules, &Weights::zero(rules))?;
/// job.games = 10;
/// assert_eq!(job.run(path)?.counts.games, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SelfPlay {
    /// The rules, which the weights must fit.
    pub(crate) rules: Rules,
    /// The player of both sides.
    pub(crate) weights: Arc<Weights>,
    /// The number of games.
    pub games: u64,
    /// Nodes a move, on average.
    pub nodes: u64,
    /// Searched moves after which a game is cut short.
    pub max_moves: usize,
    /// The most variations of a game, up to 64.
    pub variations: usize,
    /// How games start, unless their openings are listed.
    pub(crate) opening: OpeningSpec,
    /// The list, and the order in which games go round it.
    listed: Option<Arc<(Arc<ListedOpenings>, Vec<usize>)>>,
    /// Positions whose last move is wrong.
    pub(crate) mistakes: Option<Arc<ListedOpenings>>,
    /// With a game's number, the source of all its randomness.
    pub seed: u64,
    /// The games to play here.
    pub(crate) shard: Shard,
}

impl SelfPlay {
    /// The job that `config` describes.
    pub(crate) fn of(
        rules: Rules,
        config: &SelfPlayConfig,
        weights: Arc<Weights>,
        seed: u64,
        shard: Shard,
    ) -> SelfPlay {
        let SelfPlayConfig { games, nodes, max_moves, variations, .. } = *config;
        SelfPlay {
            rules,
            weights,
            games,
            nodes,
            max_moves: max_moves as usize,
            variations: variations as usize,
            opening: config.opening(rules),
            listed: None,
            mistakes: None,
            seed,
            shard,
        }
    }

    /// The same job from `openings`, if there are any. Each is played once before any is played twice.
    pub(crate) fn starting_from(self, openings: Option<Arc<ListedOpenings>>) -> SelfPlay {
        let listed = openings.map(|list| Arc::new((Arc::clone(&list), list.shuffled(self.seed))));
        SelfPlay { listed, ..self }
    }

    /// The same job, with drills of these `mistakes` among its games.
    pub(crate) fn studying(self, mistakes: Option<Arc<ListedOpenings>>) -> SelfPlay {
        SelfPlay { mistakes: mistakes.filter(|list| list.count() > 0), ..self }
    }

    /// The part of the job that one shard plays.
    pub(crate) fn shard(&self, shard: Shard) -> SelfPlay {
        SelfPlay { shard, ..self.clone() }
    }

    /// Everything that the games depend on. Their count is not among it, so a job can be extended.
    pub(crate) fn header(&self) -> Header {
        let OpeningSpec { min_stones, max_stones, balance, nodes, tries } = self.opening;
        let random =
            format!("{min_stones} to {max_stones} stones, within {balance} at {nodes} nodes, {tries} tries");
        let origin = [
            ("weights", self.weights.id()),
            ("nodes", self.nodes.to_string()),
            ("max_moves", self.max_moves.to_string()),
            ("opening", self.listed.as_ref().map_or(random, |listed| listed.0.describe())),
            ("seed", self.seed.to_string()),
            ("shard", self.shard.to_string()),
        ];
        let variations = (self.variations > 0).then(|| (Header::VARIATIONS, self.variations.to_string()));
        let mistakes = self.mistakes.as_ref().map(|list| ("mistakes", list.describe()));
        let origin =
            origin.into_iter().chain(variations).chain(mistakes).map(|(key, value)| (key.to_owned(), value));
        Header { rules: self.rules, origin: origin.collect() }
    }

    /// Plays the games that the file at `path` lacks, on all of rayon's threads, and appends them
    /// in order. `progress` is told how many the file holds.
    pub(crate) fn complete(
        &self,
        path: &Path,
        stop: &Stop,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Totals> {
        self.complete_beside(path, stop, progress, || ())
    }

    /// The same, while one thread first does `beside`, as in [`ordered::run`].
    pub(crate) fn complete_beside(
        &self,
        path: &Path,
        stop: &Stop,
        progress: &(dyn Fn(u64) + Sync),
        beside: impl FnOnce() + Send,
    ) -> Result<Totals> {
        let wanted = self.shard.share_of(self.games);
        let (mut counts, mut distinct) = (GameCounts::default(), HashSet::new());
        let mut writer = GameWriter::resume(path, &self.header(), |game| {
            if counts.games == wanted || game.number != self.shard.number(counts.games) {
                return Err(Error::in_file(
                    path,
                    format!("holds game {}, which is not among the {wanted} asked for", game.number),
                ));
            }
            counts.add(game);
            distinct.insert(game.fingerprint());
            Ok(())
        })?;

        progress(counts.games);
        let (places, mut nodes) = (writer.games()..wanted, 0);
        let most_nodes = self.nodes * if self.mistakes.is_some() { DEEP_FACTOR } else { 1 };
        let worker = || {
            let mut engine =
                Searcher::new(self.rules, Arc::clone(&self.weights), Searcher::table_bytes_for(most_nodes));
            move |place| {
                let before = engine.nodes_searched();
                let game = self.play(&mut engine, self.shard.number(place), stop)?;
                Ok((game, engine.nodes_searched() - before))
            }
        };
        let append = |(game, searched): (Game, u64)| {
            writer.append(&game)?;
            counts.add(&game);
            distinct.insert(game.fingerprint());
            nodes += searched;
            progress(counts.games);
            Ok(())
        };
        ordered::run(places, &Stop::default(), worker, append, beside)?;
        writer.finish()?;
        Ok(Totals { repeats: counts.games - distinct.len() as u64, counts, nodes })
    }

    /// Plays one game, up to the first proved result, and then its variations.
    pub(crate) fn play(&self, engine: &mut Searcher, number: u64, stop: &Stop) -> Result<Game> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(number);
        engine.new_game();
        let (game, mut leaves) =
            match self.mistakes.as_ref().filter(|_| number.is_multiple_of(DRILL_INTERVAL)) {
                Some(list) => self.drill(engine, number, list, &mut rng, stop)?,
                None => self.whole_game(engine, number, &mut rng, stop)?,
            };

        // In this order a replay takes each of the game's stones back only once.
        leaves.sort_by_key(|leaf| Reverse(leaf.root_stones));
        let variation = |Leaf { root_stones: from, path }| {
            let stones: Vec<Cell> = game.cells_via(from, &path).collect();
            let (moves, _) = self.play_on(engine, &stones, VARIATION_MOVES, None, &mut rng, stop)?;
            Ok(Variation { from, path, moves })
        };
        Ok(Game { variations: leaves.into_iter().map(variation).collect::<Result<_>>()?, ..game })
    }

    /// A game from an opening, and leaves of all its searches.
    fn whole_game(
        &self,
        engine: &mut Searcher,
        number: u64,
        rng: &mut ChaCha8Rng,
        stop: &Stop,
    ) -> Result<(Game, Vec<Leaf>)> {
        let opening = match self.listed.as_deref() {
            Some((list, order)) => list.moves(order[(number % order.len() as u64) as usize]).to_vec(),
            None => balanced_opening(engine, &self.opening, rng),
        };
        let play = |engine: &mut Searcher| self.play_on(engine, &opening, self.max_moves, None, rng, stop);
        let (played, leaves) = engine.sampling_leaves(self.variations, 0, play);
        let (moves, end) = played?;
        Ok((Game { number, opening, moves, end, variations: Vec::new() }, leaves))
    }

    /// A short game from just before or after one of the `mistakes`, and leaves that a short search there relies on.
    /// That search prefers the wrong move for as long as it misjudges them.
    fn drill(
        &self,
        engine: &mut Searcher,
        number: u64,
        mistakes: &ListedOpenings,
        rng: &mut ChaCha8Rng,
        stop: &Stop,
    ) -> Result<(Game, Vec<Leaf>)> {
        let mistake = mistakes.moves(rng.random_range(0..mistakes.count() as u64) as usize);
        let opening = mistake[..mistake.len().saturating_sub(rng.random::<bool>().into())].to_vec();
        let board = Board::from_moves(self.rules, &opening).expect("mistakes are legal");
        let limits = Limits {
            stop: Some(stop.clone()),
            ..Limits::nodes(self.nodes * rng.random_range(MISLED_FACTORS))
        };
        let (_, leaves) =
            engine.sampling_leaves(self.variations, rng.random(), |engine| engine.search(&board, &limits));
        let (moves, end) =
            self.play_on(engine, &opening, DRILL_MOVES.min(self.max_moves), Some(mistake), rng, stop)?;
        Ok((Game { number, opening, moves, end, variations: Vec::new() }, leaves))
    }

    /// Searches and plays up to `most` moves after `stones`. A `mistake` is searched deeply, and not made again.
    fn play_on(
        &self,
        engine: &mut Searcher,
        stones: &[Cell],
        most: usize,
        mistake: Option<&[Cell]>,
        rng: &mut ChaCha8Rng,
        stop: &Stop,
    ) -> Result<(Vec<ScoredMove>, End)> {
        let mut board = Board::from_moves(self.rules, stones).expect("openings and leaves are legal");
        let mut limits = Limits { stop: Some(stop.clone()), ..Limits::default() };
        let mut moves = Vec::new();
        let end = loop {
            // An uneven budget keeps two games apart even when they draw the same opening.
            let nodes = rng.random_range(self.nodes - self.nodes / 4..=self.nodes + self.nodes / 4);
            let is_deep = mistake.is_some() && moves.len() < DEEP_MOVES;
            limits.nodes = Some(if is_deep { nodes * DEEP_FACTOR } else { nodes });
            let report =
                match mistake.and_then(<[Cell]>::split_last).filter(|(_, before)| *before == board.moves()) {
                    Some((wrong, _)) => engine.search_among(
                        &board,
                        &board.empty_cells().iter().filter(|cell| cell != wrong).collect(),
                        &limits,
                    ),
                    None => engine.search(&board, &limits),
                };
            let mover = board.to_move();
            stop.check()?;
            moves.push(ScoredMove { cell: report.best, score: report.score.get() as i16 });
            board.play(report.best).expect("the engine's moves are legal");
            match board.outcome() {
                Some(Outcome::Win(side)) => break End::Won(side),
                Some(Outcome::Draw) => break End::Drawn,
                None if report.score.is_win() => break End::Won(mover),
                None if report.score.is_loss() => break End::Won(!mover),
                None if moves.len() >= most => break End::CutShort,
                None => {}
            }
        };
        Ok((moves, end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::schedule::SelfPlaySchedule;
    use crate::position::Position;
    use crate::search::is_quiet;
    use crate::simd::Simd;
    use crate::testing::{all_rules, cells, random_weights, rng};

    #[test]
    fn variations_are_legal_distinct_and_start_where_the_evaluation_was_asked() {
        let (mut rng, mut count) = (rng(37), 0);
        for rules in all_rules() {
            let config = SelfPlayConfig {
                nodes: 150,
                max_moves: 30,
                variations: 5,
                ..SelfPlaySchedule::default().at(0)
            };
            let job =
                SelfPlay::of(rules, &config, Arc::new(random_weights(rules, 1, &mut rng)), 1, Shard::ALL);
            let mut engine = Searcher::new(rules, Arc::clone(&job.weights), 1 << 14);
            let game = job.play(&mut engine, 0, &Stop::default()).unwrap();
            let (mut position, mut starts) = (Position::new(rules, Simd::detect()), HashSet::new());
            for Variation { from, path, moves } in &game.variations {
                let stones: Vec<Cell> = game.cells_via(*from, path).collect();
                let mut board = Board::from_moves(rules, &stones).unwrap();
                position.set(&board);
                assert!(
                    !path.is_empty() && is_quiet(&position) && starts.insert(position.hash()),
                    "{game:?}"
                );
                assert!((1..=VARIATION_MOVES).contains(&moves.len()));
                moves.iter().for_each(|played| board.play(played.cell).unwrap());
            }
            assert!(starts.len() <= 5);
            count += starts.len();
        }
        assert!(count > 100, "{count}");
    }

    #[test]
    fn a_drill_starts_at_its_mistake_and_so_do_its_variations() {
        let (rules, mistake) = (Rules::CONNECT5, cells("k10 l11 k12 j11 a1"));
        let config = SelfPlayConfig { nodes: 60, variations: 4, ..SelfPlaySchedule::default().at(0) };
        let list = ListedOpenings::of(rules, vec![Board::from_moves(rules, &mistake).unwrap()]);
        let job = SelfPlay::of(rules, &config, crate::player::opening_judge(rules), 1, Shard::ALL)
            .studying(Some(Arc::new(list)));
        let mut engine = Searcher::new(rules, Arc::clone(&job.weights), 1 << 18);
        let (mut starts, mut paths) = (HashSet::new(), HashSet::new());
        for number in (0..16).map(|nth| nth * DRILL_INTERVAL) {
            let game = job.play(&mut engine, number, &Stop::default()).unwrap();
            assert!(mistake.starts_with(&game.opening) && game.moves.len() <= DRILL_MOVES, "{game:?}");
            assert_ne!(game.moves[0].cell, mistake[4]);
            assert!(game.variations.iter().all(|variation| variation.from == game.opening.len()));
            starts.insert(game.opening.len());
            paths.extend(game.variations.into_iter().map(|variation| variation.path));
        }
        assert_eq!(starts, HashSet::from([4, 5]));
        assert!(paths.len() > 20, "drills share their leaves: {paths:?}");
    }
}
