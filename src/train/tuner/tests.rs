//! The tuner against the engine, against finite differences, and against planted weights.

use std::path::PathBuf;
use std::sync::Arc;

use rand::RngExt;

use super::layout::*;
use super::replay::Sample;
use super::*;
use crate::data::games::{End, GameWriter, Header, ScoredMove};
use crate::game::{Board, Cell, Rules, Side};
use crate::model::policy::POLICY_ONE;
use crate::model::{Evaluator, HIDDEN, Score};
use crate::position::{Code, Patterns, Position};
use crate::search::is_quiet;
use crate::simd::Simd;
use crate::testing::{cells, random_board, random_weights, rng};

const TARGET: Target = Target { result_share: 0.4, lookahead: 0.5, scale: 200.0 };

/// Random games in which each move's score is the static one under `weights`, and each result is
/// drawn with the chance that the last of those scores gives.
fn games_scored_by(weights: &Weights, count: u64, stones: usize, rng: &mut ChaCha8Rng) -> Vec<Game> {
    let rules = weights.rules();
    let mut position = Position::new(rules, Simd::detect());
    let mut evaluator = Evaluator::new(rules, Arc::new(weights.clone()));
    let game = |number| {
        let board = random_board(rules, stones, rng);
        let (opening, rest) = board.moves().split_at(1 + number as usize % 2);
        position.set(&Board::from_moves(rules, opening).unwrap());
        let score = |&cell: &Cell| {
            let score = evaluator.score(&position).get() as i16;
            position.play(cell);
            ScoredMove { cell, score }
        };
        let moves: Vec<ScoredMove> = rest.iter().map(score).collect();
        let last_mover_wins = rng.random_bool(Score::new(moves[moves.len() - 1].score.into()).probability());
        let end = End::Won(if last_mover_wins { !board.to_move() } else { board.to_move() });
        Game { number, opening: opening.to_vec(), moves, end }
    };
    (0..count).map(game).collect()
}

fn write(folder: &tempfile::TempDir, rules: Rules, games: &[Game]) -> [PathBuf; 1] {
    let path = folder.path().join("sample.games");
    let mut writer = GameWriter::create(&path, &Header { rules, origin: Default::default() }).unwrap();
    games.iter().for_each(|game| writer.append(game).unwrap());
    writer.finish().unwrap();
    [path]
}

fn tune(paths: &[PathBuf], config: &TuneConfig, start: &Weights) -> Tuned {
    let stop = Stop::default();
    let data = Dataset::open(paths, config, &stop).unwrap();
    Tuner::new(&data, config, &stop).tune(start, 1, &|_| {}).unwrap()
}

/// Each quiet position of `game`, with the logits of its evaluation and of its move.
fn watch(model: &Model, game: &Game, desk: &mut Desk) -> (Vec<(Sample, [f32; 2])>, Fit) {
    let mut seen = Vec::new();
    let fit = Pass::new(model, TARGET, 0).watch([game], desk, |sample, logits| seen.push((sample, logits)));
    (seen, fit)
}

#[test]
fn the_tuners_score_equals_the_engines_after_export_and_reload() {
    let mut rng = rng(16);
    for (rules, lanes) in [(Rules::CONNECT5, 16), (Rules::STANDARD, 1), (Rules::toto(7, 6).unwrap(), 16)] {
        let weights = random_weights(rules, lanes, &mut rng);
        assert!(Model::of(&weights).quantise(rules).unwrap() == weights);

        // Nudged off the integers, as a tuned model is.
        let mut model = Model::of(&weights);
        let values = model.blocks.iter_mut().flat_map(|block| &mut block.0).filter(|value| **value != 0.0);
        values.for_each(|value| *value += rng.random_range(-1e-5..1e-5));
        let reloaded = Weights::from_bytes(&model.quantise(rules).unwrap().to_bytes()).unwrap();
        let (games, mut desk) = (games_scored_by(&reloaded, 20, 30, &mut rng), Desk::new(rules));
        let seen: Vec<_> = games.iter().flat_map(|game| watch(&model, game, &mut desk).0).collect();
        assert!(seen.len() > 200);
        for (Sample { score, .. }, [logit, _]) in seen {
            let tuners = logit * Score::PER_LOGIT as f32;
            assert!((tuners - score.get() as f32).abs() < 6.0, "{rules}: {tuners} and {score}");
        }
    }
}

#[test]
fn the_tuner_reads_the_policy_as_the_search_does() {
    let (mut rng, rules) = (rng(17), Rules::CONNECT5);
    for (lanes, slack) in [(1, 0.0), (16, 4.0)] {
        let weights = Arc::new(random_weights(rules, lanes, &mut rng));
        let (model, mut desk) = (Model::of(&weights), Desk::new(rules));
        let mut position = Position::new(rules, Simd::detect());
        let mut evaluator = Evaluator::new(rules, Arc::clone(&weights));
        for game in games_scored_by(&weights, 10, 20, &mut rng) {
            let mut seen = watch(&model, &game, &mut desk).0.into_iter();
            position.set(&Board::from_moves(rules, &game.opening).unwrap());
            for played in &game.moves {
                if is_quiet(&position) {
                    let tuners = seen.next().unwrap().1[1] * POLICY_ONE as f32;
                    let engines = evaluator.guide(&position, position.simd()).logit(played.cell) as f32;
                    assert!((tuners - engines).abs() <= slack, "{tuners} and {engines}");
                }
                position.play(played.cell);
            }
            assert!(seen.next().is_none());
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    let (mut rng, rules) = (rng(18), Rules::freestyle(11).unwrap());
    let weights = random_weights(rules, 16, &mut rng);
    let game = games_scored_by(&weights, 1, 18, &mut rng).remove(0);
    let (mut model, mut desk, targets) = (Model::of(&weights), Desk::new(rules), TARGET.of(&game));
    watch(&model, &game, &mut desk);
    let gradient = desk.gradient().clone();

    let mut loss = |model: &Model| {
        let (seen, fit) = watch(model, &game, &mut desk);
        let cross_entropy = |&(sample, [logit, _]): &(Sample, [f32; 2])| {
            f64::from(logit).exp().ln_1p() - f64::from(targets[sample.ply] * logit)
        };
        seen.iter().map(cross_entropy).sum::<f64>() + fit.surprise
    };
    let mut edges = vec![0, MOVES, MOVE_DISTANCES, MOVE_STATES, NEAR_MOVES, STATES, BIAS, OUTPUT, BLOCKS];
    edges.extend([VALUE, POLICY].iter().flat_map(|at| [at.codes[0], at.crossings[0], at.gates, at.bias]));
    edges.extend((0..INPUTS).map(|input| HEAD + input * HIDDEN));
    edges.sort_unstable();
    // Blank patterns and crossings are all over the board, and never learn.
    let is_fixed = |block: usize| {
        block < MOVES && Patterns::of(rules.row()).is_blank(Code::from_index(block % Code::SLOTS))
            || [VALUE, POLICY].iter().any(|at| at.crossings.contains(&block))
    };
    for part in edges.windows(2).map(|pair| pair[0]..pair[1]) {
        let (mut wrong, mut size) = (0.0, 0.0);
        for block in part.clone().filter(|&block| gradient.touched[block] == 1 && !is_fixed(block)) {
            for lane in [0, 1, 2 + block % 14] {
                let value = model.blocks[block].0[lane];
                let [above, below] = [4e-4, -4e-4].map(|step| {
                    model.blocks[block].0[lane] = value + step;
                    loss(&model)
                });
                model.blocks[block].0[lane] = value;
                let exact = f64::from(gradient.blocks[block].0[lane]);
                (wrong, size) = (wrong + ((above - below) / 8e-4 - exact).abs(), size + exact.abs());
            }
        }
        assert!(wrong < 0.1 * size, "blocks {part:?}: off by {wrong} in {size}");
    }
}

#[test]
fn a_target_looks_ahead_from_the_other_sides_point_of_view() {
    let moves = cells("b1 c1 d1").into_iter().zip([0, 0, 20_000]);
    let moves = moves.map(|(cell, score)| ScoredMove { cell, score }).collect();
    let mut game = Game { number: 0, opening: cells("a1"), moves, end: End::CutShort };
    assert_eq!(TARGET.of(&game), [0.625, 0.25, 1.0]);
    game.end = End::Won(Side::Second);
    assert_eq!(Target { result_share: 0.5, ..TARGET }.of(&game), [0.8125, 0.125, 1.0]);
}

#[test]
fn planted_weights_are_recovered_and_unseen_ones_left_alone() {
    let (mut rng, rules) = (rng(19), Rules::toto(7, 6).unwrap());
    let mut planted = random_weights(rules, 1, &mut rng);
    planted.states.fill(Default::default());
    let mut games = games_scored_by(&planted, 3000, 12, &mut rng);
    games.iter_mut().for_each(|game| game.end = End::CutShort);
    let folder = tempfile::tempdir().unwrap();
    let paths = write(&folder, rules, &games);
    let config = TuneConfig { lanes: 1, epochs: 30, batch: 256, ..TuneConfig::default() };
    let start = random_weights(rules, 1, &mut rng);
    let tuned = tune(&paths, &config, &start).weights;

    let uses = Dataset::open(&paths, &config, &Stop::default()).unwrap().training_survey().mean_uses();
    let (mut common, mut error) = (0, 0);
    for code in Patterns::of(rules.row()).codes().map(|code| code.index()) {
        let [found, planted, start] =
            [&tuned, &planted, &start].map(|weights| weights.patterns[code].mover[0]);
        if uses[code] == 0.0 {
            assert_eq!(found, start);
        } else if uses[code] > 0.05 {
            (common, error) = (common + 1, error + (found - planted).abs());
        }
    }
    // They were planted from -40 to 40, so two draws differ by 27 on average.
    assert!(common > 10 && error < 3 * common, "{common} common patterns are off by {error} in all");
}

#[test]
fn a_pattern_stays_bounded_however_long_it_is_pushed() {
    let (mut block, mut moments) = (maths::Block::ZERO, adam::Moments::NEW);
    let push = maths::Block::from_fn(|lane| if lane % 2 == 0 { 5.0 } else { -5.0 });
    (0..1000).for_each(|_| adam::advance(&mut block, 0, &moments.direction(&push), 0.1));
    assert_eq!(block.0[..2], [-8.0, 8.0]);
}

#[test]
fn overflow_of_a_weight_or_of_a_positions_sum_is_reported() {
    let (mut rng, rules, stop) = (rng(20), Rules::freestyle(9).unwrap(), Stop::default());
    for value in [64.0, f32::NAN] {
        let mut model = Model::of(&Weights::zero(rules));
        model.blocks[100].0[3] = value;
        assert!(model.quantise(rules).unwrap_err().to_string().contains("pattern weight"));
    }

    // Each of these fits; a few dozen of them do not.
    let mut heavy = random_weights(rules, 1, &mut rng);
    let folder = tempfile::tempdir().unwrap();
    let paths = write(&folder, rules, &games_scored_by(&heavy, 30, 20, &mut rng));
    heavy.patterns.iter_mut().for_each(|both| both.mover[0] = both.mover[0].abs() * 100);
    let config = TuneConfig::default();
    let data = Dataset::open(&paths, &config, &stop).unwrap();
    let error = Tuner::new(&data, &config, &stop).tune(&heavy, 1, &|_| {}).err().unwrap();
    assert!(error.to_string().contains("summed weight"), "{error}");
}

#[test]
fn labels_are_the_movers_for_odd_and_even_openings_and_skip_forced_moves() {
    // The first player makes a four with f5, the second must block at g5, and both play on.
    let stones = cells("c5 b5 d5 k9 e5 k13 f5 g5 m3 p7");
    for (opening, expected) in [(4, vec![4, 5, 6, 8, 9]), (5, vec![5, 6, 8, 9])] {
        let moves =
            (opening..stones.len()).map(|ply| ScoredMove { cell: stones[ply], score: ply as i16 }).collect();
        let mut game =
            Game { number: 0, opening: stones[..opening].to_vec(), moves, end: End::Won(Side::Second) };
        let labels = |game: &Game| -> Vec<_> {
            let model = Model::of(&Weights::zero(Rules::CONNECT5));
            let (seen, _) = watch(&model, game, &mut Desk::new(Rules::CONNECT5));
            seen.iter().map(|(sample, _)| (sample.score.get(), sample.result)).collect()
        };
        assert_eq!(
            labels(&game),
            expected.iter().map(|&ply| (ply, Some((ply % 2) as f32))).collect::<Vec<_>>()
        );
        game.end = End::CutShort;
        assert_eq!(labels(&game), expected.iter().map(|&ply| (ply, None)).collect::<Vec<_>>());
    }
}

#[test]
fn the_sigmoid_scale_is_fitted_to_the_results() {
    let mut rng = rng(21);
    let mut outcomes = scale::Outcomes::new();
    assert_eq!(outcomes.fit_scale(), 200.0);
    for _ in 0..50_000 {
        let score = rng.random_range(-900..900);
        let result = Some(rng.random_bool(maths::sigmoid(score as f32 / 330.0).into()).into());
        outcomes.add(&Sample { ply: 0, played: Cell::default(), score: Score::new(score), result });
    }
    assert!((outcomes.fit_scale() - 330.0).abs() < 15.0, "{}", outcomes.fit_scale());
}

#[test]
fn streaming_gives_the_same_weights_as_memory() {
    let (mut rng, rules) = (rng(22), Rules::freestyle(9).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let paths =
        write(&folder, rules, &games_scored_by(&random_weights(rules, 1, &mut rng), 300, 14, &mut rng));
    let (kept, streamed) = (TuneConfig::default(), TuneConfig { memory_mb: 0, ..TuneConfig::default() });
    assert!(Dataset::open(&paths, &streamed, &Stop::default()).unwrap().is_streamed());
    let zero = Weights::zero(rules);
    assert!(tune(&paths, &kept, &zero).weights == tune(&paths, &streamed, &zero).weights);
}
