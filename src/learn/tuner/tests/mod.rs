//! The tuner on games whose right answer is known.

mod agreement;

use std::path::PathBuf;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::gradient::{DenseGradient, STRETCH, SparseGradient};
use super::loss::Losses;
use super::optimiser::Optimiser;
use super::reference::Reference;
use super::samples::{Extractor, Sequence};
use super::vector::Vector;
use super::*;
use crate::data::games::{End, Game, GameWriter, Header, ScoredMove, Variation};
use crate::game::{Board, Cell, Rules, Side};
use crate::model::tables::{CHANNEL_COUNTS, POLICY_ONE};
use crate::model::{RatedMoves, Score, Table};
use crate::position::Position;
use crate::simd::Simd;
use crate::testing::{cells, random_board, random_variation, random_weights, rng};

const TARGET: Target = Target { result_share: 0.4, lookahead: 0.5, scale: 200.0 };

/// Random games in which each move's score is the static one under `weights`, and each result is
/// drawn with the chance that the last of those scores gives.
fn games_scored_by(weights: &Weights, count: u64, stones: usize, rng: &mut ChaCha8Rng) -> Vec<Game> {
    let rules = weights.rules();
    let mut position = Position::new(rules, Simd::detect());
    let mut evaluator = Evaluator::new(weights);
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
        Game { number, opening: opening.to_vec(), moves, end, variations: Vec::new() }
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

/// These tests are of the tuner, and stay as they are when the schedule changes.
const CONFIG: TuneConfig = TuneConfig {
    channels: 16,
    window: 1,
    epochs: 4,
    batch: 1024,
    learning_rate: 0.006,
    shared_rate: 0.015,
    result_share: 0.15,
    lookahead: 0.0,
    validation_percent: 5,
    memory_mb: 2048,
};

fn tune(paths: &[PathBuf], config: &TuneConfig, start: &Weights) -> Tuned {
    let stop = Stop::default();
    let data = Dataset::open(paths, config, &stop).unwrap();
    Tuner::new(&data, config, &stop).tune(start, 1, &|_| {}).unwrap()
}

fn sequences_of(game: &Game, rules: Rules) -> [Sequence; 2] {
    let mut sequences = Default::default();
    Extractor::new(rules, 16, 5).extract(game, TARGET, rivals::Draw::to_learn(0), &mut sequences);
    sequences
}

/// Every row of a sparse gradient, touched or not.
fn all_rows<const L: usize>(sparse: &SparseGradient<L>, rows: usize) -> Vec<Vector<L>> {
    let stretch = |stretch| {
        let mut sums = [Vector::ZERO; STRETCH];
        sparse.add_to(stretch, &mut sums);
        sums
    };
    (0..rows.div_ceil(STRETCH)).flat_map(stretch).collect()
}

#[test]
fn a_target_looks_ahead_from_the_other_sides_point_of_view() {
    let moves = cells("b1 c1 d1").into_iter().zip([0, 0, 20_000]);
    let moves = moves.map(|(cell, score)| ScoredMove { cell, score }).collect();
    let mut game =
        Game { number: 0, opening: cells("a1"), moves, end: End::CutShort, variations: Vec::new() };
    assert_eq!(TARGET.of(&game), [0.625, 0.25, 1.0]);
    game.end = End::Won(Side::Second);
    assert_eq!(Target { result_share: 0.5, ..TARGET }.of(&game), [0.8125, 0.125, 1.0]);
    // A variation learns nothing from the game's scores or result.
    game.variations.push(Variation { from: 1, path: cells("k9"), moves: game.moves[1..].to_vec() });
    assert_eq!(Target { result_share: 0.5, ..TARGET }.of(&game), [0.8125, 0.125, 1.0, 0.25, 1.0]);
}

#[test]
fn planted_weights_are_recovered_and_unseen_ones_left_alone() {
    let (mut rng, rules) = (rng(19), Rules::toto(7, 6).unwrap());
    let mut planted = random_weights(rules, 1, &mut rng);
    planted[Table::States].fill(0);
    let mut games = games_scored_by(&planted, 3000, 12, &mut rng);
    games.iter_mut().for_each(|game| game.end = End::CutShort);
    let folder = tempfile::tempdir().unwrap();
    let paths = write(&folder, rules, &games);
    let config = TuneConfig { channels: 1, epochs: 30, batch: 256, ..CONFIG };
    let start = random_weights(rules, 1, &mut rng);
    let tuned = tune(&paths, &config, &start).weights;

    let data = Dataset::open(&paths, &config, &Stop::default()).unwrap();
    let (mut common, mut error) = (0, 0);
    for row in (0..tuned[Table::Patterns].len())
        .step_by(2)
        .filter(|&row| !Table::Patterns.is_blank(rules.row(), row))
    {
        let [found, planted, start] = [&tuned, &planted, &start].map(|weights| weights[Table::Patterns][row]);
        match data.training_survey().mean_uses(row) {
            0.0 => assert_eq!(found, start),
            0.05.. => (common, error) = (common + 1, error + (found - planted).abs()),
            _ => {}
        }
    }
    // They were planted from -40 to 40, so two draws differ by 27 on average.
    assert!(common > 10 && error < 3 * common, "{common} common patterns are off by {error} in all");
}

#[test]
fn a_pattern_stays_bounded_however_long_it_is_pushed() {
    let (mut row, mut moments) = (Vector::<16>::ZERO, adam::Moments::NEW);
    let mut stride = adam::Stride { step: 1.0, bound: 8.0, ..Default::default() };
    for _ in 0..1000 {
        let direction =
            moments.direction(Vector(std::array::from_fn(|channel| [5.0, -5.0][channel % 2])), &mut stride);
        stride.advance(&mut row, direction, 0.1);
    }
    assert_eq!(row.0[..2], [-8.0, 8.0]);
}

#[test]
fn a_gradient_that_is_not_a_number_stops_the_tuner() {
    let (mut rng, rules) = (rng(23), Rules::freestyle(9).unwrap());
    let weights = random_weights(rules, 16, &mut rng);
    let games = games_scored_by(&weights, 1, 14, &mut rng);
    let mut net = Parameters::<16>::of(&weights, Net::Value);
    let mut optimiser = Optimiser::new(&net, rules.row(), &survey::Survey::of(rules, &games));
    net.rows[net.layouts[0][Table::HeadOutput as usize]].0[0] = f32::NAN;
    let (mut dense, mut sparse) = (DenseGradient::default(), SparseGradient::default());
    descent::run(
        &net,
        &sequences_of(&games[0], rules)[0],
        Some(&mut dense),
        &mut Losses::default(),
        &mut Vec::new(),
    );
    sparse.take(&mut dense);
    let error = optimiser.step(&mut net, &[sparse], [0.01; 2]).unwrap_err().to_string();
    assert!(error.contains("Value net's gradient is not a number at step 1"), "{error}");
    assert!(net.quantise(&mut weights.clone()).unwrap_err().to_string().contains("NaN"));
}

#[test]
fn overflow_of_a_weight_or_of_any_sum_is_reported() {
    let (mut rng, rules, stop) = (rng(20), Rules::freestyle(9).unwrap(), Stop::default());
    let sound = random_weights(rules, 16, &mut rng);
    let mut net = Parameters::<16>::of(&sound, Net::Value);
    net.rows[100].0[3] = 64.0;
    assert!(net.quantise(&mut sound.clone()).unwrap_err().to_string().contains("64 in value.patterns"));

    let (folder, config) = (tempfile::tempdir().unwrap(), TuneConfig { epochs: 1, ..CONFIG });
    let data =
        Dataset::open(&write(&folder, rules, &games_scored_by(&sound, 30, 20, &mut rng)), &config, &stop)
            .unwrap();
    let tuner = Tuner::new(&data, &config, &stop);
    assert!(tuner.tune(&sound, 1, &|_| {}).is_ok());
    // Each of these values fits. The sums that they go into do not: of patterns, lines, cells, moves and units.
    use Table::*;
    for (tables, value) in [
        (&[Patterns][..], 4000),
        (&[ValueCrossings], 4000),
        (&[PolicyCrossings], 4000),
        (&[ValueCodes], 20_000),
        (&[MessageBias], 32_000),
        (&[PolicyDistances, PolicyStates], 20_000),
        (&[HeadOutput, HeadPatterns], 32_000),
    ] {
        let mut heavy = sound.clone();
        for &table in tables {
            let channels = heavy.shape(table)[1];
            heavy[table]
                .iter_mut()
                .step_by(channels)
                .filter(|channel| **channel != 0)
                .for_each(|channel| *channel = value);
        }
        assert!(
            tuner.measure(&heavy, Some(&Evaluator::new(&heavy))).unwrap().drift > MOST_DRIFT,
            "{tables:?}"
        );
        if tables == [Patterns] {
            assert!(
                tuner.tune(&heavy, 1, &|_| {}).is_err_and(|error| error.to_string().contains("overflows"))
            );
        }
    }
}

#[test]
fn widening_keeps_the_old_channels_and_starts_the_new_ones() {
    let (mut rng, rules) = (rng(24), Rules::toto(5, 4).unwrap());
    let narrow = random_weights(rules, 16, &mut rng);
    let wide = parameters::with_channels(&narrow, 32, &mut rng);
    assert!(parameters::with_channels(&wide, 16, &mut rng) == narrow);
    assert!(
        wide.rows(Table::ValueGates).any(|row| row[31] != 0)
            && wide.rows(Table::Patterns).all(|row| row[31] == 0)
    );
}

#[test]
fn each_colour_of_renju_keeps_its_own_weights_at_another_width() {
    let mut rng = rng(37);
    for (from, to) in [(16, 32), (32, 16)] {
        let before = random_weights(Rules::RENJU, from, &mut rng);
        let after = parameters::with_channels(&before, to, &mut rng);
        for (table, mover) in Table::ALL.into_iter().flat_map(|table| Side::BOTH.map(|mover| (table, mover)))
        {
            let mut rows = before.rows_for(table, mover).zip(after.rows_for(table, mover));
            assert!(rows.all(|(old, new)| old.starts_with(new) || new.starts_with(old)), "{table:?}");
        }
    }
}

#[test]
fn promotion_by_loss_adds_two_cross_entropies() {
    let [mut value, mut policy] = [Losses::default(); 2];
    value.add_value(3.0_f32.ln(), 0.0, None);
    policy.add_policy(&[0.5, 0.25, 0.25]);
    let validation = Validation::from([value, policy]);
    assert!((validation.total() - 8.0_f64.ln()).abs() < 1e-5 && (validation.loss - 0.5625).abs() < 1e-5);
}

#[test]
fn labels_are_the_movers_for_odd_and_even_openings_and_skip_forced_moves() {
    // The first player makes a four with f5, the second must block at g5, and both play on.
    let stones = cells("c5 b5 d5 k9 e5 k13 f5 g5 m3 p7");
    for (opening, expected) in [(4, vec![4, 5, 6, 8, 9]), (5, vec![5, 6, 8, 9])] {
        let moves =
            (opening..stones.len()).map(|ply| ScoredMove { cell: stones[ply], score: ply as i16 }).collect();
        let mut game = Game {
            number: 0,
            opening: stones[..opening].to_vec(),
            moves,
            end: End::Won(Side::Second),
            variations: Vec::new(),
        };
        let check = |game: &Game, first_players: Option<f32>| {
            let targets = TARGET.of(game);
            for (side, sequence) in sequences_of(game, Rules::CONNECT5).iter().enumerate() {
                let label = |ply: &usize| {
                    (targets[ply - opening], first_players.map(|result| (result - side as f32).abs()))
                };
                let found: Vec<_> =
                    sequence.samples.iter().map(|sample| (sample.target, sample.result)).collect();
                assert_eq!(
                    found,
                    expected.iter().filter(|&ply| ply % 2 == side).map(label).collect::<Vec<_>>()
                );
            }
        };
        check(&game, Some(0.0));
        game.end = End::CutShort;
        check(&game, None);
    }
}

#[test]
fn the_sigmoid_scale_is_fitted_to_the_results() {
    let mut rng = rng(21);
    let mut outcomes = scale::Outcomes::new();
    assert_eq!(outcomes.fit_scale(), 200.0);
    for _ in 0..50_000 {
        let score = rng.random_range(-900..900);
        let result = Some(rng.random_bool(vector::sigmoid(score as f32 / 330.0).into()).into());
        outcomes.add(Score::new(score), result, 0.5);
    }
    assert!((outcomes.fit_scale() - 330.0).abs() < 15.0, "{}", outcomes.fit_scale());
}

#[test]
fn games_that_were_cut_short_leave_true_scores_their_scale() {
    // Two leads in three are won. The rest are cut short with the other side as far ahead.
    let lead = 220;
    let game = |number: u64, leader: Side| {
        let (end, last) =
            if number.is_multiple_of(3) { (End::CutShort, -lead) } else { (End::Won(leader), 29_000) };
        let sign = if leader == Side::First { 1 } else { -1 };
        let moves = cells("a1 i9 a9").into_iter().zip([lead, -lead, last]);
        let moves = moves.map(|(cell, score)| ScoredMove { cell, score: sign * score }).collect();
        Game { number, opening: cells("e5 i1"), moves, end, variations: Vec::new() }
    };
    for leader in Side::BOTH {
        let games: Vec<Game> = (0..300).map(|number| game(number, leader)).collect();
        let scale = survey::Survey::of(Rules::freestyle(9).unwrap(), &games).outcomes.fit_scale();
        // The lead promises 3/4 of a point, and brings 2/3 + 1/3 * 1/4.
        assert!((scale - 200.0).abs() <= 4.0, "{scale}");
    }
}

#[test]
fn streaming_gives_the_same_weights_as_memory() {
    let (mut rng, rules) = (rng(22), Rules::freestyle(9).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let paths =
        write(&folder, rules, &games_scored_by(&random_weights(rules, 1, &mut rng), 300, 14, &mut rng));
    let (kept, streamed) = (CONFIG, TuneConfig { memory_mb: 0, ..CONFIG });
    assert!(Dataset::open(&paths, &streamed, &Stop::default()).unwrap().is_streamed());
    let zero = Weights::zero(rules);
    assert!(tune(&paths, &kept, &zero).weights == tune(&paths, &streamed, &zero).weights);
}

#[test]
fn a_window_that_moves_on_is_surveyed_as_if_it_were_opened_afresh() {
    let (mut rng, rules, stop) = (rng(38), Rules::freestyle(9).unwrap(), Stop::default());
    let games = games_scored_by(&random_weights(rules, 1, &mut rng), 220, 14, &mut rng);
    // Each file repeats some games of the one before, which count for it once that one has left.
    let folders = [(); 5].map(|()| tempfile::tempdir().unwrap());
    let files = folders.iter().zip(games.windows(60).step_by(40));
    let paths: Vec<_> = files.flat_map(|(folder, games)| write(folder, rules, games)).collect();
    let facts = |survey: &survey::Survey| {
        let rows = (0..Table::Patterns.shape(rules.row(), 1)[0])
            .filter(|&row| !Table::Patterns.is_blank(rules.row(), row));
        (
            survey.samples(),
            survey.outcomes.fit_scale(),
            rows.map(|row| survey.mean_uses(row)).collect::<Vec<_>>(),
        )
    };
    let known = KnownSurveys::default();
    for window in [0..2, 0..3, 1..4, 1..4, 2..5] {
        let moved = Dataset::reopen(&paths[window.clone()], &CONFIG, &known, &stop).unwrap();
        assert_eq!(moved.games() as usize, 40 * window.len() + 20);
        let trained: Vec<_> = moved
            .training_pieces()
            .into_iter()
            .flat_map(|piece| moved.piece(piece).unwrap().to_vec())
            .collect();
        assert!(facts(moved.training_survey()) == facts(&survey::Survey::of(rules, &trained)), "{window:?}");
    }
}

#[test]
fn in_renju_each_colour_learns_its_own_weights() {
    let mut rng = rng(29);
    let weights = random_weights(Rules::RENJU, 16, &mut rng);
    let sequences = sequences_of(&games_scored_by(&weights, 1, 18, &mut rng)[0], Rules::RENJU);
    for (net, sequence) in
        Net::BOTH.into_iter().flat_map(|net| sequences.iter().map(move |sequence| (net, sequence)))
    {
        let (parameters, mut dense, mut sparse) =
            (Parameters::<16>::of(&weights, net), DenseGradient::default(), SparseGradient::default());
        descent::run(&parameters, sequence, Some(&mut dense), &mut Losses::default(), &mut Vec::new());
        sparse.take(&mut dense);
        let gradient = all_rows(&sparse, parameters.rows.len());
        for (table, mover) in net.tables().flat_map(|table| Side::BOTH.map(|mover| (table, mover))) {
            let rows = &gradient[parameters.layouts[mover][table as usize]..][..weights.shape(table)[0] / 2];
            assert_eq!(rows.iter().any(|&row| row != Vector::ZERO), mover == sequence.mover, "{table:?}");
        }
    }
}
