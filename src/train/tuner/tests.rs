//! The tuner and the engine against the reference model, and the tuner against planted weights.

use std::path::PathBuf;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::gradient::{DenseGradient, STRETCH, SparseGradient};
use super::loss::Losses;
use super::optimiser::Optimiser;
use super::reference::Reference;
use super::samples::{Extractor, Sequence, Step, replay};
use super::vector::Vector;
use super::*;
use crate::data::games::{End, Game, GameWriter, Header, ScoredMove};
use crate::game::{Board, Cell, Rules, Side};
use crate::model::tables::{LANE_COUNTS, POLICY_ONE};
use crate::model::{RatedMoves, Score, Table};
use crate::position::Position;
use crate::simd::Simd;
use crate::testing::{cells, random_board, random_weights, rng};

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

fn sequences_of(game: &Game, rules: Rules) -> [Sequence; 2] {
    let mut sequences = Default::default();
    Extractor::new(rules, 16).extract(game, TARGET, 0, &mut sequences);
    sequences
}

/// Each sample of `game` that `side` met: its position, and the moves that the policy weighs there.
fn samples_of(game: &Game, rules: Rules, side: Side, sequence: &Sequence) -> Vec<(Position, Vec<Cell>)> {
    let (stones, mut samples): (Vec<Cell>, _) = (game.cells().collect(), Vec::new());
    replay(&mut Position::new(rules, Simd::detect()), game, |seen, step| {
        if matches!(step, Step::Quiet { .. }) && seen.to_move() == side {
            let mut position = Position::new(rules, Simd::detect());
            position.set(&Board::from_moves(rules, &stones[..seen.stone_count()]).unwrap());
            samples.push((position, sequence.moves.of(samples.len()).iter().map(|rows| rows.cell).collect()));
        }
    });
    samples
}

/// The furthest that the engine with `weights`, and then the tuner with `nets`, lie from each mover's reference.
fn distances<const L: usize>(
    references: [&Reference; 2],
    weights: &Weights,
    nets: &[Parameters<L>; 2],
    games: &[Game],
) -> [f64; 2] {
    let (mut engine, mut rated, mut furthest, mut count) =
        (Evaluator::new(weights), RatedMoves::new(), [0.0_f64; 2], 0);
    for game in games {
        for (side, sequence) in Side::BOTH.into_iter().zip(&sequences_of(game, weights.rules())) {
            let reference = references[side];
            let [mut values, mut logits] = nets.each_ref().map(|net| {
                let mut logits = Vec::new();
                descent::run(net, sequence, None, &mut Losses::default(), &mut logits);
                logits.into_iter()
            });
            let mut compare = |exact: f64, (integer, one): (i32, i32), float: Option<f32>| {
                let found = [f64::from(integer) / f64::from(one), float.unwrap().into()];
                furthest = [0, 1].map(|nth| furthest[nth].max((found[nth] - exact).abs()));
                count += 1;
            };
            for (position, moves) in samples_of(game, weights.rules(), side, sequence) {
                compare(
                    reference.value(&position),
                    (engine.score(&position).get(), Score::PER_LOGIT),
                    values.next(),
                );
                for (&cell, exact) in moves.iter().zip(reference.policy(&position, &moves)) {
                    engine.rate(&position, &[cell].into_iter().collect(), &mut rated);
                    compare(exact, (rated[0].1, POLICY_ONE), logits.next());
                }
            }
        }
    }
    assert!(count > 500);
    furthest
}

#[test]
fn the_engine_and_the_tuner_equal_the_reference_at_every_width() {
    let mut rng = rng(16);
    for rules in [Rules::CONNECT5, Rules::RENJU, Rules::toto(7, 6).unwrap()] {
        for lanes in LANE_COUNTS {
            let weights = random_weights(rules, lanes, &mut rng);
            let games = games_scored_by(&weights, 3, 30, &mut rng);
            let [engine, tuner] = with_width!(lanes, L => {
                let (nets, mut again) = (Net::BOTH.map(|net| Parameters::<L>::of(&weights, net)), Weights::zero_with_lanes(rules, lanes));
                nets.iter().for_each(|net| net.quantise(&mut again).unwrap());
                assert!(again == weights);
                distances(Side::BOTH.map(|mover| Reference::of(&weights, mover)).each_ref(), &weights, &nets, &games)
            });
            assert!(engine < 0.06 && tuner < 1e-4, "{rules}, {lanes} lanes: off by {engine} and {tuner}");
        }
    }
}

#[test]
fn trained_floats_keep_their_scores_when_quantised_and_reloaded() {
    let (mut rng, rules, stop) = (rng(17), Rules::freestyle(13).unwrap(), Stop::default());
    let games = games_scored_by(&random_weights(rules, 16, &mut rng), 400, 24, &mut rng);
    let (folder, config) = (tempfile::tempdir().unwrap(), TuneConfig { batch: 256, ..TuneConfig::default() });
    let data = Dataset::open(&write(&folder, rules, &games), &config, &stop).unwrap();
    let (nets, _) =
        Descent::<16>::new(&data, &config, TARGET, &stop).descend(&Weights::zero(rules), 1, &|_| {}).unwrap();

    let mut weights = Weights::zero_with_lanes(rules, 16);
    nets.iter().for_each(|net| net.quantise(&mut weights).unwrap());
    let (weights, mut floats) =
        (Weights::from_bytes(&weights.to_bytes()).unwrap(), Reference::of(&weights, Side::First));
    for (net, table) in nets.iter().flat_map(|net| net.net.tables().map(move |table| (net, table))) {
        assert!(weights.uses(table), "{table:?} learned nothing");
        for (to, from) in
            floats.tables[table as usize].iter_mut().zip(&net.rows[net.layouts[0][table as usize]..])
        {
            to.iter_mut().zip(from.0).for_each(|(to, from)| *to = from.into());
        }
    }
    let [engine, tuner] = distances([&floats; 2], &weights, &nets, &games[..10]);
    assert!(engine < 0.15 && tuner < 1e-4, "off by {engine} and {tuner}");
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

/// Moves whole tables, so that a row which the gradient should have touched and did not is found too.
fn check_gradient<const L: usize>(lanes: usize, rng: &mut ChaCha8Rng) {
    const STEP: f64 = 1e-8;
    let rules = Rules::freestyle(11).unwrap();
    let weights = random_weights(rules, lanes, rng);
    let game = games_scored_by(&weights, 1, 18, rng).remove(0);
    let sequence = &sequences_of(&game, rules)[Side::First];
    let samples = samples_of(&game, rules, Side::First, sequence);
    // Off the integers, so that no sum lies exactly on a rectifier's corner.
    let (mut reference, mut nets) =
        (Reference::of(&weights, Side::First), Net::BOTH.map(|net| Parameters::<L>::of(&weights, net)));
    let entries = |table: Table| {
        let [rows, width] = weights.shape(table);
        (0..rows)
            .filter(move |&row| !table.is_blank(rules.row(), row))
            .flat_map(move |row| (0..width).map(move |lane| (row, lane)))
    };
    for net in &mut nets {
        for (table, (row, lane)) in
            net.net.tables().flat_map(|table| entries(table).map(move |entry| (table, entry)))
        {
            let value = &mut net.rows[net.layouts[0][table as usize] + row].0[lane];
            *value += rng.random_range(-0.002..0.002);
            reference.tables[table as usize][row][lane] = (*value).into();
        }
    }

    for net in &nets {
        let (mut dense, mut sparse) = (DenseGradient::default(), SparseGradient::default());
        descent::run(net, sequence, Some(&mut dense), &mut Losses::default(), &mut Vec::new());
        sparse.take(&mut dense);
        let gradient = all_rows(&sparse, net.rows.len());
        // The logits' changes, each times the cross-entropy's slope in it.
        let change = |moved: &Reference| -> f64 {
            let of_sample =
                |((position, moves), sample): (&(Position, Vec<Cell>), &samples::Sample)| match net.net {
                    Net::Value => {
                        let logit = reference.value(position);
                        (moved.value(position) - logit)
                            * (1.0 / (1.0 + (-logit).exp()) - f64::from(sample.target))
                    }
                    Net::Policy => {
                        let (logits, after) =
                            (reference.policy(position, moves), moved.policy(position, moves));
                        let total: f64 = logits.iter().map(|logit| logit.exp()).sum();
                        let slopes = (0..moves.len())
                            .map(|nth| (nth, logits[nth].exp() / total - f64::from(nth == 0)));
                        let telling = slopes.filter(|(_, slope)| slope.abs() >= policy::NEGLIGIBLE.into());
                        telling.map(|(nth, slope)| (after[nth] - logits[nth]) * slope).sum()
                    }
                };
            samples.iter().zip(&sequence.samples).map(of_sample).sum()
        };
        for table in net.net.tables().filter(|&table| weights.uses(table)).flat_map(|table| [table; 2]) {
            let (mut moved, mut expected, mut size) = (reference.clone(), 0.0, 0.0);
            for (row, lane) in entries(table) {
                let (sign, slope) = (
                    rng.random_range(-1.0..1.0),
                    f64::from(gradient[net.layouts[0][table as usize] + row].0[lane]),
                );
                moved.tables[table as usize][row][lane] += sign * STEP;
                (expected, size) = (expected + sign * slope, size + slope * slope);
            }
            let (found, size) = (change(&moved) / STEP, f64::sqrt(size));
            assert!(
                size > 0.0 && (found - expected).abs() < 1e-3 * size,
                "{table:?}, {lanes} lanes: {found}, not {expected}"
            );
        }
    }
}

#[test]
fn the_gradient_of_every_table_matches_finite_differences_of_the_reference() {
    let mut rng = rng(18);
    for lanes in [1, 16, 32] {
        with_width!(lanes, L => check_gradient::<L>(lanes, &mut rng));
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
    planted[Table::States].fill(0);
    let mut games = games_scored_by(&planted, 3000, 12, &mut rng);
    games.iter_mut().for_each(|game| game.end = End::CutShort);
    let folder = tempfile::tempdir().unwrap();
    let paths = write(&folder, rules, &games);
    let config = TuneConfig { lanes: 1, epochs: 30, batch: 256, ..TuneConfig::default() };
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
            moments.direction(Vector(std::array::from_fn(|lane| [5.0, -5.0][lane % 2])), &mut stride);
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

    let (folder, config) = (tempfile::tempdir().unwrap(), TuneConfig { epochs: 1, ..TuneConfig::default() });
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
        (&[PolicyDistances, PolicyStates], 20_000),
        (&[HeadOutput, HeadPatterns], 32_000),
    ] {
        let mut heavy = sound.clone();
        for &table in tables {
            let lanes = heavy.shape(table)[1];
            heavy[table].iter_mut().step_by(lanes).filter(|lane| **lane != 0).for_each(|lane| *lane = value);
        }
        assert!(tuner.measure(&heavy).unwrap().drift > MOST_DRIFT, "{tables:?}");
        if tables == [Patterns] {
            assert!(
                tuner.tune(&heavy, 1, &|_| {}).is_err_and(|error| error.to_string().contains("overflows"))
            );
        }
    }
}

#[test]
fn widening_keeps_the_old_lanes_and_starts_the_new_ones() {
    let (mut rng, rules) = (rng(24), Rules::toto(5, 4).unwrap());
    let narrow = random_weights(rules, 16, &mut rng);
    let wide = parameters::with_lanes(&narrow, 32, &mut rng);
    assert!(parameters::with_lanes(&wide, 16, &mut rng) == narrow);
    assert!(
        wide.rows(Table::ValueGates).any(|row| row[31] != 0)
            && wide.rows(Table::Patterns).all(|row| row[31] == 0)
    );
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
        let mut game =
            Game { number: 0, opening: stones[..opening].to_vec(), moves, end: End::Won(Side::Second) };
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
        outcomes.add(Score::new(score), result);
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
