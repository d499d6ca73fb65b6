//! The engine's integers and the tuner's floats and gradients, against the reference model.

use std::collections::BTreeMap;

use super::*;
use crate::search::is_quiet;

/// Each sample of `game` that `side` met: its position, and the moves that the policy weighs there.
fn samples_of(game: &Game, rules: Rules, side: Side, sequence: &Sequence) -> Vec<(Position, Vec<Cell>)> {
    let mut samples = Vec::new();
    for branch in game.branches() {
        let mut stones: Vec<Cell> = game.cells_via(branch.from, branch.unscored).collect();
        for played in branch.moves {
            let mut position = Position::new(rules, Simd::detect());
            position.set(&Board::from_moves(rules, &stones).unwrap());
            stones.push(played.cell);
            if is_quiet(&position) && position.to_move() == side {
                let moves: Vec<Cell> =
                    sequence.moves.of(samples.len()).iter().map(|rows| rows.cell).collect();
                assert_eq!(moves[0], played.cell);
                samples.push((position, moves));
            }
        }
    }
    assert_eq!(samples.len(), sequence.samples.len());
    samples
}

/// `games` with three variations each, in any order.
fn varied(games: Vec<Game>, rules: Rules, rng: &mut ChaCha8Rng) -> Vec<Game> {
    let vary =
        |game| Game { variations: (0..3).map(|_| random_variation(&game, rules, rng)).collect(), ..game };
    games.into_iter().map(vary).collect()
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
        for channels in CHANNEL_COUNTS {
            let weights = random_weights(rules, channels, &mut rng);
            let games = varied(games_scored_by(&weights, 3, 30, &mut rng), rules, &mut rng);
            let [engine, tuner] = with_width!(channels, L => {
                let (nets, mut again) = (Net::BOTH.map(|net| Parameters::<L>::of(&weights, net)), Weights::zero_with_channels(rules, channels));
                nets.iter().for_each(|net| net.quantise(&mut again).unwrap());
                assert!(again == weights);
                distances(Side::BOTH.map(|mover| Reference::of(&weights, mover)).each_ref(), &weights, &nets, &games)
            });
            assert!(
                engine < 0.06 && tuner < 1e-4,
                "{rules}, {channels} channels: off by {engine} and {tuner}"
            );
        }
    }
}

#[test]
fn the_survey_counts_the_patterns_of_every_sample() {
    let (mut rng, rules) = (rng(34), Rules::freestyle(11).unwrap());
    let games = varied(games_scored_by(&Weights::zero(rules), 6, 16, &mut rng), rules, &mut rng);
    let (mut uses, mut samples) = (BTreeMap::<usize, f32>::new(), 0.0);
    for game in &games {
        for (side, sequence) in Side::BOTH.into_iter().zip(&sequences_of(game, rules)) {
            for (position, _) in samples_of(game, rules, side, sequence) {
                samples += 1.0;
                for [own, other] in
                    position.empty_cells().iter().map(|cell| position.spot(cell).code_indices())
                {
                    [2 * own, 2 * other + 1].into_iter().for_each(|row| *uses.entry(row).or_default() += 1.0);
                }
            }
        }
    }
    uses.retain(|&row, _| !Table::Patterns.is_blank(rules.row(), row));
    let survey = survey::Survey::of(rules, &games);
    assert!(uses.len() > 100 && uses.iter().all(|(&row, count)| survey.mean_uses(row) == count / samples));
}

#[test]
fn trained_floats_keep_their_scores_when_quantised_and_reloaded() {
    let (mut rng, rules, stop) = (rng(17), Rules::freestyle(13).unwrap(), Stop::default());
    let games = games_scored_by(&random_weights(rules, 16, &mut rng), 400, 24, &mut rng);
    let (folder, config) = (tempfile::tempdir().unwrap(), TuneConfig { batch: 256, ..CONFIG });
    let data = Dataset::open(&write(&folder, rules, &games), &config, &stop).unwrap();
    let mut nets = Vec::new();
    let keep = |_, tuned: [&Parameters<16>; 2], _: &Losses| {
        nets = tuned.map(Parameters::clone).into();
        Ok(())
    };
    Descent::<16>::new(&data, &config, TARGET, &stop)
        .descend(&Weights::zero(rules), 1, &|_| {}, keep)
        .unwrap();
    let nets = [nets.remove(0), nets.remove(0)];

    let mut weights = Weights::zero_with_channels(rules, 16);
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

/// Moves whole tables, so that a row which the gradient should have touched and did not is found too.
fn check_gradient<const L: usize>(channels: usize, rng: &mut ChaCha8Rng) {
    const STEP: f64 = 1e-8;
    let rules = Rules::freestyle(11).unwrap();
    let weights = random_weights(rules, channels, rng);
    let game = varied(games_scored_by(&weights, 1, 14, rng), rules, rng).remove(0);
    let sequence = &sequences_of(&game, rules)[Side::First];
    let samples = samples_of(&game, rules, Side::First, sequence);
    // Off the integers, so that no sum lies exactly on a rectifier's corner.
    let (mut reference, mut nets) =
        (Reference::of(&weights, Side::First), Net::BOTH.map(|net| Parameters::<L>::of(&weights, net)));
    let entries = |table: Table| {
        let [rows, width] = weights.shape(table);
        (0..rows)
            .filter(move |&row| !table.is_blank(rules.row(), row))
            .flat_map(move |row| (0..width).map(move |channel| (row, channel)))
    };
    for net in &mut nets {
        for (table, (row, channel)) in
            net.net.tables().flat_map(|table| entries(table).map(move |entry| (table, entry)))
        {
            let value = &mut net.rows[net.layouts[0][table as usize] + row].0[channel];
            *value += rng.random_range(-0.002..0.002);
            reference.tables[table as usize][row][channel] = (*value).into();
        }
    }

    for net in &nets {
        let (mut dense, mut sparse) = (DenseGradient::default(), SparseGradient::default());
        descent::run(net, sequence, Some(&mut dense), &mut Losses::default(), &mut Vec::new());
        sparse.take(&mut dense);
        let gradient = all_rows(&sparse, net.rows.len());
        // The logits' changes, each times the cross-entropy's gradient in it.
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
                        let odds = |nth: usize| logits[nth].exp() * f64::from(sample.stands_for[nth]);
                        let total: f64 = (0..moves.len()).map(odds).sum();
                        // Only a rival's gain on the played move counts, so raising all alike changes nothing.
                        let gain = |nth: usize| (after[nth] - logits[nth]) - (after[0] - logits[0]);
                        let chances = (1..moves.len()).map(|nth| (nth, odds(nth) / total));
                        let telling = chances.filter(|&(_, chance)| chance >= policy::NEGLIGIBLE.into());
                        telling.map(|(nth, chance)| gain(nth) * chance).sum()
                    }
                };
            samples.iter().zip(&sequence.samples).map(of_sample).sum()
        };
        for table in net.net.tables().filter(|&table| weights.uses(table)).flat_map(|table| [table; 2]) {
            let (mut moved, mut expected, mut size) = (reference.clone(), 0.0, 0.0);
            for (row, channel) in entries(table) {
                let (sign, gradient) = (
                    rng.random_range(-1.0..1.0),
                    f64::from(gradient[net.layouts[0][table as usize] + row].0[channel]),
                );
                moved.tables[table as usize][row][channel] += sign * STEP;
                (expected, size) = (expected + sign * gradient, size + gradient * gradient);
            }
            let (found, size) = (change(&moved) / STEP, f64::sqrt(size));
            assert!(
                size > 0.0 && (found - expected).abs() < 1e-3 * size,
                "{table:?}, {channels} channels: {found}, not {expected}"
            );
        }
    }
}

#[test]
fn the_gradient_of_every_table_matches_finite_differences_of_the_reference() {
    let mut rng = rng(18);
    for channels in [1, 16, 32] {
        with_width!(channels, L => check_gradient::<L>(channels, &mut rng));
    }
}
