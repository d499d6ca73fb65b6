//! The search against plain minimax and against the referee.

use std::collections::HashMap;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::limits::LimitTracker;
use super::prover::Prover;
use super::table::TranspositionTable;
use super::tactics::Tactic;
use super::tree::Tree;
use super::{Limits, Params, Searcher, quick_vcf, vcf};
use crate::game::{Board, Cell, CellSet, Outcome, Rules, Side};
use crate::model::{Evaluator, Score, Weights};
use crate::player::opening_judge;
use crate::position::Position;
use crate::simd::Simd;
use crate::testing::{all_rules, cells, random_board, random_weights, rng};

pub(super) type Known = HashMap<([CellSet; 2], u32), bool>;

/// Whether the side to move can force a row within `plies`, by trying everything.
pub(super) fn wins_within(board: &mut Board, plies: u32, known: &mut Known) -> bool {
    let key = (Side::BOTH.map(|side| board.stones(side)), plies);
    if let Some(&wins) = known.get(&key) {
        return wins;
    }
    let (mover, empty) = (board.to_move(), board.empty_cells());
    let wins = empty.iter().any(|cell| board.wins_at(cell, mover))
        || plies >= 3
            && empty.iter().any(|cell| {
                board.play(cell).unwrap();
                let wins = board.outcome().is_none() && loses_within(board, plies - 1, known);
                board.undo();
                wins
            });
    known.insert(key, wins);
    wins
}

fn loses_within(board: &mut Board, plies: u32, known: &mut Known) -> bool {
    board.outcome().is_none()
        && board.empty_cells().iter().all(|cell| {
            let mover = board.to_move();
            board.play(cell).unwrap();
            let loses = match board.outcome() {
                Some(outcome) => outcome == Outcome::Win(!mover),
                None => wins_within(board, plies - 1, known),
            };
            board.undo();
            loses
        })
}

/// The plies of the proof that a search claims, or 0. Minimax must agree with it.
fn checked_proof(engine: &mut Searcher, board: Board, limits: &Limits, known: &mut Known) -> u32 {
    let report = engine.search(&board, limits);
    checked_claim(board, report.best, report.score, known)
}

pub(super) fn checked_claim(mut board: Board, best: Cell, score: Score, known: &mut Known) -> u32 {
    assert!(board.allowed_cells().contains(best) || board.allowed_cells().is_empty());
    let (Some(plies), mover) = (score.plies_to_end(), board.to_move()) else { return 0 };
    if score.is_win() {
        board.play(best).unwrap();
    }
    let won = board.outcome() == Some(Outcome::Win(mover));
    let left = plies - u32::from(score.is_win());
    assert!(won || loses_within(&mut board, left, known), "{} {:?}", board.rules(), board.moves());
    plies
}

fn tree(rules: Rules, weights: &Weights) -> Tree {
    let table = TranspositionTable::new(1 << 18);
    Tree::new(rules, Evaluator::new(weights), Params::with(&weights.search), table, Simd::detect())
}

/// What the prover alone finds among the `allowed` moves.
fn prove(tree: &mut Tree, board: &Board, allowed: CellSet, nodes: u64) -> Option<(Cell, Score)> {
    tree.begin(board, &Limits::default());
    Prover::new(board.to_move(), allowed, 1 << 20).work(tree, nodes)
}

#[test]
fn every_proof_on_a_small_board_agrees_with_minimax() {
    let (mut rng, mut long_proofs) = (rng(8), 0);
    for (name, stones) in [
        ("toto:3,3", 1..6),
        ("toto:4,3", 1..5),
        ("toto:4,4", 5..11),
        ("toto:5,4", 8..14),
        ("freestyle:6", 18..24),
        ("standard:7x5", 19..25),
        ("mnk:6,5,4", 12..19),
        ("caro:6", 20..26),
        ("caro6:6", 20..26),
    ] {
        let rules: Rules = name.parse().unwrap();
        let mut engine = Searcher::new(rules, Arc::new(random_weights(rules, 16, &mut rng)), 1 << 16);
        engine.set_threads(3);
        let mut known = HashMap::new();
        // The small limits stop the search in the middle of its first iterations. The helpers join the last.
        let by_nodes = [3, 6, 10, 30, 100, 3000].map(Limits::nodes).into_iter();
        for limits in by_nodes.chain([Limits { depth: Some(6), ..Limits::default() }]).cycle().take(300) {
            let board = random_board(rules, rng.random_range(stones.clone()), &mut rng);
            long_proofs += usize::from(checked_proof(&mut engine, board, &limits, &mut known) > 4);
        }
    }
    assert!(long_proofs > 50, "only {long_proofs} proofs needed a search");
}

#[test]
fn under_a_stone_limit_the_proofs_are_those_of_minimax() {
    let (mut rng, mut long_proofs, mut too_late) = (rng(38), 0, 0);
    for name in ["mnk:5,5,4", "mnk:6,5,4", "freestyle:6", "caro:6", "renju:15"] {
        let rules: Rules = name.parse().unwrap();
        let weights = Arc::new(random_weights(rules, 1, &mut rng));
        let (mut tree, mut engine) = (tree(rules, &weights), Searcher::new(rules, weights, 1 << 18));
        for _ in 0..150 {
            let board = match rules.area() {
                area @ ..=36 => random_board(rules, area - rng.random_range(11..15), &mut rng),
                _ => pocket(rules, &mut rng),
            };
            if !(8..=14).contains(&board.empty_cells().len()) {
                continue;
            }
            // The table then holds proofs that the limits must not take over.
            let unlimited = engine.search(&board, &Limits::nodes(2000)).score;
            for plies in (1..=7).rev() {
                let mut board = board.clone().with_stone_limit(Some(board.moves().len() + plies as usize));
                let known = &mut Known::new();
                if let Some((best, score)) = prove(&mut tree, &board, board.allowed_cells(), 300) {
                    assert!(checked_claim(board.clone(), best, score, known) <= plies);
                }
                let report = engine.search(&board, &Limits { depth: Some(40), ..Limits::nodes(3000) });
                let proof = checked_claim(board.clone(), report.best, report.score, known);
                assert!(proof <= plies && report.line.len() <= plies as usize);
                assert!(plies > 3 || report.score.is_win() == wins_within(&mut board, plies, known));
                long_proofs += usize::from(proof > 3);
                too_late += usize::from(unlimited.is_decisive() && report.score == Score::ZERO);
            }
        }
    }
    assert!(long_proofs > 50 && too_late > 50, "{long_proofs} long proofs, {too_late} that came too late");
}

#[test]
fn any_weights_take_a_win_and_block_a_loss_with_no_nodes_at_all() {
    let (mut rng, mut urgent) = (rng(9), 0);
    for rules in all_rules() {
        let mut engine = Searcher::new(rules, Arc::new(random_weights(rules, 1, &mut rng)), 1 << 12);
        for nodes in [0, 1, 50].into_iter().cycle().take(30) {
            let board = random_board(rules, rng.random_range(0..rules.area().min(80)), &mut rng);
            let report = engine.search(&board, &Limits::nodes(nodes));
            assert!(Board::from_moves(rules, &[board.moves(), &report.line].concat()).is_ok());
            assert_eq!(report.line[0], report.best);
            let has_five = |&side: &_| board.empty_cells().iter().any(|cell| board.wins_at(cell, side));
            if let Some(side) = [board.to_move(), !board.to_move()].into_iter().find(has_five) {
                urgent += 1;
                let mut after = board.clone();
                let mut settles = |cell| {
                    after.play(cell).unwrap();
                    let is_safe = !after.empty_cells().iter().any(|five| after.wins_at(five, side));
                    let settles = after.outcome().map_or(is_safe && side != board.to_move(), |end| {
                        end != Outcome::Win(!board.to_move())
                    });
                    after.undo();
                    settles
                };
                assert!(
                    settles(report.best) || !board.empty_cells().iter().any(settles),
                    "{rules} {:?}",
                    board.moves()
                );
            }
        }
    }
    assert!(urgent > 100);
}

#[test]
fn no_move_outside_the_defences_stops_a_win_by_fours() {
    let (mut rng, mut long_threats) = (rng(10), 0);
    for rules in
        ["freestyle:9", "standard:15", "renju:15", "caro:11"].map(|name| name.parse::<Rules>().unwrap())
    {
        let mut position = Position::new(rules, Simd::detect());
        let mut engine = Searcher::new(rules, Arc::new(random_weights(rules, 1, &mut rng)), 1 << 16);
        for _ in 0..600 {
            let mut board = random_board(rules, rng.random_range(14..36), &mut rng);
            position.set(&board);
            let found = vcf::find_defences(&mut position, &mut LimitTracker::new(&Limits::default()), 10);
            let Some((defences, plies)) = found.filter(|_| Tactic::of(&position) == Tactic::Open) else {
                continue;
            };
            long_threats += usize::from(plies > 4);
            for cell in (board.allowed_cells() - defences).iter() {
                board.play(cell).unwrap();
                assert!(
                    engine.search(&board, &Limits::nodes(200_000)).score.is_win(),
                    "{rules} {:?}",
                    board.moves()
                );
                board.undo();
            }
        }
    }
    assert!(long_threats > 20, "only {long_threats} threats of more than one four");
}

#[test]
fn a_quick_vcf_misses_few_wins_by_fours_and_promises_few_in_vain() {
    let mut rng = rng(34);
    for rules in ["freestyle:15", "standard:15", "renju:15", "caro:15"].map(|name| name.parse().unwrap()) {
        let (mut position, mut tracker) =
            (Position::new(rules, Simd::detect()), LimitTracker::new(&Limits::default()));
        // By whether there is a win, then whether one was promised.
        let mut counts = [[0; 2]; 2];
        for _ in 0..3000 {
            position.set(&random_board(rules, rng.random_range(14..44), &mut rng));
            if Tactic::of(&position) == Tactic::Open {
                let promised = quick_vcf::promises_win(&position, position.to_move(), &mut tracker, 10);
                let wins = vcf::find_win(&mut position, &mut tracker, 10).is_some();
                counts[usize::from(wins)][usize::from(promised)] += 1;
            }
        }
        let [[spared, in_vain], [missed, found]] = counts;
        assert!(found > 50 && missed * 10 < found && in_vain * 5 < spared, "{rules}: {counts:?}");
    }
}

#[test]
fn a_node_limit_gives_the_same_report_on_both_paths_and_after_other_games_with_threads() {
    let (mut rng, rules) = (rng(11), Rules::CONNECT5);
    let weights = Arc::new(random_weights(rules, 16, &mut rng));
    let board = Board::from_moves(rules, &cells("k10 l11 j12 m9")).unwrap();
    let fresh = Searcher::with_simd(rules, Arc::clone(&weights), 1 << 16, Simd::Portable)
        .search(&board, &Limits::nodes(20_000));
    let mut used = Searcher::new(rules, weights, 1 << 16);
    used.set_threads(2);
    used.search(&random_board(rules, 6, &mut rng), &Limits { depth: Some(5), ..Limits::default() });
    used.new_game();
    assert_eq!(used.search(&board, &Limits::nodes(20_000)), fresh);
    assert!((20_000..20_050).contains(&fresh.nodes) && fresh.depth > 3);
}

#[test]
fn a_search_among_some_moves_plays_one_of_them() {
    let mut rng = rng(12);
    for rules in all_rules() {
        let mut engine = Searcher::new(rules, Arc::new(random_weights(rules, 1, &mut rng)), 1 << 12);
        for _ in 0..20 {
            let board = random_board(rules, rng.random_range(0..rules.area().min(50)), &mut rng);
            let mut allowed: CellSet =
                board.empty_cells().iter().filter(|_| rng.random_ratio(1, 8)).collect();
            allowed.insert(board.empty_cells().iter().last().unwrap());
            assert!(allowed.contains(engine.search_among(&board, &allowed, &Limits::nodes(300)).best));
        }
    }
}

#[test]
fn a_search_that_is_cut_off_never_keeps_a_move_that_it_has_refuted() {
    let (mut rng, rules, mut refutations) = (rng(13), Rules::freestyle(12).unwrap(), 0);
    let mut tree = tree(rules, &random_weights(rules, 1, &mut rng));
    for _ in 0..3000 {
        let board = random_board(rules, rng.random_range(8..24), &mut rng);
        let limits = Limits::nodes(rng.random_range(10..600));
        tree.begin(&board, &limits);
        if tree.outright(board.empty_cells()).is_none() {
            let report = tree.deepen(board.empty_cells(), &limits);
            let refuted = tree.refuted;
            tree.begin(&board, &Limits::default());
            if Tactic::of(tree.path.position()) == Tactic::Open
                && !(tree.choices().likely - refuted).is_empty()
            {
                refutations += usize::from(!refuted.is_empty());
                assert!(report.score.is_loss() || !refuted.contains(report.best), "{:?}", board.moves());
            }
        }
    }
    assert!(refutations > 100, "only {refutations} searches refuted a move");
}

/// A crowded corner of a board that is otherwise full, so that minimax can search it to the end.
fn endgame(rules: Rules, rng: &mut ChaCha8Rng) -> Board {
    let mut stones = [Vec::new(), Vec::new()];
    let (open_row, open_column) = (rng.random_range(0..7), rng.random_range(0..7));
    for cell in rules.cells().iter() {
        // Runs of two at most, but for a row and a column that hold long runs with gaps.
        if cell.x().max(cell.y()) > 9 || cell.y() != open_row && cell.x() != open_column {
            stones[(cell.x() / 2 + cell.y()) % 2].push(cell);
        } else if rng.random_bool(0.55) {
            stones[0].push(cell);
        }
    }
    Board::from_stones(rules, [&stones[0], &stones[1]], Side::BOTH[rng.random_range(0..2)]).unwrap()
}

#[test]
fn every_proof_under_exactly_five_agrees_with_minimax() {
    let (mut rng, rules, mut proofs, mut overlines) = (rng(14), Rules::STANDARD, 0, 0);
    let mut engine = Searcher::new(rules, Arc::new(random_weights(rules, 1, &mut rng)), 1 << 16);
    for _ in 0..600 {
        let board = endgame(rules, &mut rng);
        if board.outcome().is_some() || !(1..=10).contains(&board.empty_cells().len()) {
            continue;
        }
        let stones = Side::BOTH.map(|side| board.stones(side).iter().collect::<Vec<_>>());
        let free = Board::from_stones(Rules::freestyle(15).unwrap(), [&stones[0], &stones[1]], Side::First);
        let (free, empty) = (free.unwrap(), board.empty_cells());
        overlines +=
            usize::from(empty.iter().any(|c| free.wins_at(c, Side::First) != board.wins_at(c, Side::First)));
        proofs +=
            usize::from(checked_proof(&mut engine, board, &Limits::nodes(2000), &mut HashMap::new()) > 1);
    }
    assert!(proofs > 50 && overlines > 50, "{proofs} proofs, {overlines} boards where an overline matters");
}

/// A full board but for a dozen cells among black's stones, on which minimax can search to the end.
pub(super) fn pocket(rules: Rules, rng: &mut ChaCha8Rng) -> Board {
    let mut stones = [Vec::new(), Vec::new()];
    let (black, white) = [(52, 12), (32, 32), (12, 52)][rng.random_range(0..3)];
    for cell in rules.cells().iter() {
        let draw = rng.random_range(0..100);
        if cell.x().max(cell.y()) > 5 {
            // Runs of two at most.
            stones[(cell.x() / 2 + cell.y()) % 2].push(cell);
        } else if draw < black + white {
            stones[usize::from(draw >= black)].push(cell);
        }
    }
    // Stones that lie in a row already are taken out, or change sides.
    let free = Rules::freestyle(15).unwrap();
    loop {
        let board = Board::from_stones(free, [&stones[0], &stones[1]], Side::First).unwrap();
        let Some(Outcome::Win(side)) = board.outcome() else { break };
        let in_rows: Vec<_> = board.stones(side).iter().filter(|&cell| board.wins_at(cell, side)).collect();
        let cell = in_rows[rng.random_range(0..in_rows.len())];
        stones[side].retain(|&other| other != cell);
        if rng.random_bool(0.7) {
            stones[!side].push(cell);
        }
    }
    Board::from_stones(rules, [&stones[0], &stones[1]], Side::BOTH[rng.random_range(0..2)]).unwrap()
}

#[test]
fn every_proof_under_renju_and_caro_agrees_with_minimax() {
    let mut rng = rng(27);
    for rules in ["renju:15", "caro:15", "caro6:15"].map(|name| name.parse::<Rules>().unwrap()) {
        let mut engine = Searcher::new(rules, Arc::new(random_weights(rules, 1, &mut rng)), 1 << 16);
        let (mut proofs, mut tried) = (0, 0);
        while tried < 300 {
            let board = pocket(rules, &mut rng);
            let has_five = |side| board.empty_cells().iter().any(|cell| board.wins_at(cell, side));
            if (6..=14).contains(&board.empty_cells().len()) && !Side::BOTH.into_iter().any(has_five) {
                tried += 1;
                proofs += usize::from(
                    checked_proof(&mut engine, board, &Limits::nodes(2000), &mut HashMap::new()) > 2,
                );
            }
        }
        assert!(proofs > 20, "{rules}: {proofs} proofs");
    }
}

#[test]
fn every_win_of_the_prover_agrees_with_minimax() {
    let (mut rng, mut counts) = (rng(36), Vec::new());
    for name in ["mnk:5,5,4", "mnk:6,5,4", "freestyle:6", "standard:6", "caro:6", "renju:15"] {
        let rules: Rules = name.parse().unwrap();
        let (mut tree, mut known, mut proofs) =
            (tree(rules, &random_weights(rules, 1, &mut rng)), Known::new(), 0);
        for _ in 0..1500 {
            let board = match rules.area() {
                area @ ..=36 => random_board(rules, area - rng.random_range(11..15), &mut rng),
                _ => pocket(rules, &mut rng),
            };
            let allowed: CellSet = board.allowed_cells().iter().filter(|_| rng.random_ratio(3, 4)).collect();
            if board.empty_cells().len() <= 14
                && let Some((best, score)) = prove(&mut tree, &board, allowed, 3000)
            {
                assert!(allowed.contains(best));
                proofs += usize::from(checked_claim(board, best, score, &mut known) > 3);
            }
        }
        counts.push(proofs);
    }
    assert!(!counts.contains(&0) && counts.iter().sum::<usize>() > 50, "{counts:?} proofs needed a search");
}

#[test]
fn a_long_win_of_the_prover_holds_against_the_best_defence_and_a_random_one() {
    let mut rng = rng(37);
    for rules in ["freestyle:15", "standard:15", "renju:15", "caro:15"].map(|name| name.parse().unwrap()) {
        let (weights, mut long_wins) = (opening_judge(rules), 0);
        let (mut tree, mut engine) = (tree(rules, &weights), Searcher::new(rules, weights, 1 << 22));
        while long_wins < 10 {
            let mut board = random_board(rules, rng.random_range(8..20), &mut rng);
            let won = prove(&mut tree, &board, board.allowed_cells(), 3000);
            let Some((first, _)) = won.filter(|(_, score)| score.plies_to_end() > Some(12)) else { continue };
            let attacker = board.to_move();
            board.play(first).unwrap();
            while board.outcome().is_none() {
                // Without a depth, a forced block is played at once and proves nothing.
                let report = engine.search(&board, &Limits { depth: Some(100), ..Limits::nodes(300_000) });
                let is_attacking = board.to_move() == attacker;
                assert!(!is_attacking || report.score.is_win(), "{rules} {:?}", board.moves());
                let strays = !is_attacking && rng.random_ratio(1, 4);
                let near = board.stones(attacker).grown() & board.allowed_cells();
                board.play(near.iter().choose(&mut rng).filter(|_| strays).unwrap_or(report.best)).unwrap();
            }
            assert_eq!(board.outcome(), Some(Outcome::Win(attacker)));
            long_wins += 1;
        }
    }
}

#[test]
fn white_wins_by_a_four_whose_block_is_forbidden() {
    // Black's h8 would make two threes, and white's i9 a four that ends there.
    let stones = [cells("f8 g8 h6 h7 m13"), cells("j10 k11 l12 a1 a3")];
    let mut engine =
        Searcher::new(Rules::RENJU, Arc::new(random_weights(Rules::RENJU, 1, &mut rng(28))), 1 << 16);
    let mut board = Board::from_stones(Rules::RENJU, [&stones[0], &stones[1]], Side::Second).unwrap();
    let report = engine.search(&board, &Limits::nodes(100));
    assert_eq!((report.best, report.score.plies_to_end()), (cells("i9")[0], Some(3)));
    board.play(report.best).unwrap();
    let report = engine.search(&board, &Limits::nodes(100));
    assert!(report.score.is_loss() && !board.is_forbidden(report.best));
}
