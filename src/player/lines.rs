//! Several best moves of one position, each with its line.

use std::cmp::Reverse;

use super::budget::Budget;
use super::choice::{Choice, Source};
use super::{proof_line, toto};
use crate::clock::Instant;
use crate::game::{Board, Cell, CellSet, Outcome};
use crate::model::Score;
use crate::search::{Clock, Limits, Report, Searcher};

/// The nodes of each search of the first round, which must finish whatever the limits are.
const GLANCE_NODES: u64 = 2000;

/// The prover first gets a quarter of the limits, up to these nodes. The wins that it finds mostly take far fewer.
const PROVER_NODES: u64 = 300_000;

/// The `count` best of the legal moves in `allowed`, the best first. A proof is as short as the limits let it be
/// made, and its line goes on to the winning row. Each report has the nodes of all.
///
/// In play the prover waits for a good score. Here it goes first, since a puzzle's win often looks like none.
pub(super) fn analyse(
    engine: &mut Searcher,
    board: &Board,
    allowed: CellSet,
    count: usize,
    limits: &Limits,
) -> Vec<Report> {
    // With a depth, even a forced move is searched for its score.
    let limits = &Limits { depth: limits.depth.or(Some(u32::MAX)), ..limits.clone() };
    let mut budget = Budget::new(limits);
    let quarter = budget.part(4);
    let head_start = Limits { nodes: Some(quarter.nodes.unwrap_or(u64::MAX).min(PROVER_NODES)), ..quarter };
    let (mut win, nodes) = engine.prove(board, allowed, &head_start);
    budget.nodes_used += nodes;
    if count > 1 {
        // The other lines may take all that is left, if they have no proof.
        win = win.map(|win| engine.shorten(board, allowed, win, &budget.part(3)));
        budget.nodes_used += win.as_ref().map_or(0, |win| win.nodes);
    }

    let left =
        Limits { nodes: limits.nodes.map(|all| all.saturating_sub(budget.nodes_used)), ..limits.clone() };
    let mut lines = match win {
        _ if count > 1 => search(engine, board, allowed, count, win, &left, &mut |_| ()),
        Some(win) => vec![Report { nodes: 0, ..win }],
        None => vec![engine.search_among(board, &allowed, &left)],
    };
    budget.nodes_used += lines[0].nodes;
    let proofs: Vec<usize> = (0..lines.len()).filter(|&rank| lines[rank].score.is_decisive()).collect();
    for &rank in &proofs {
        let own = CellSet::from_iter([lines[rank].best]);
        let moves =
            if count > 1 && lines[rank].score.is_loss() { own } else { (allowed - moves_of(&lines)) | own };
        lines[rank] = engine.shorten(board, moves, lines[rank].clone(), &budget.part(proofs.len() as u32));
        budget.nodes_used += lines[rank].nodes;
    }
    let whole =
        |line| proof_line::complete(engine, board, Report { nodes: budget.nodes_used, ..line }, limits);
    let mut lines: Vec<Report> = lines.into_iter().map(whole).collect();
    lines.sort_by_key(|line| Reverse(line.score));
    lines
}

/// The same by the search alone, which stops at its first proof of each move. A `win` may be known already.
///
/// It goes in rounds, one ply deeper each time, so that the scores compare and a stop at any moment
/// leaves a full list. `listener` is given the list after each.
pub(super) fn search(
    engine: &mut Searcher,
    board: &Board,
    allowed: CellSet,
    count: usize,
    win: Option<Report>,
    limits: &Limits,
    listener: &mut dyn FnMut(&[Report]),
) -> Vec<Report> {
    // Where renju forbids them all, there is still the one line that loses at once.
    let count = count.min((allowed & board.allowed_cells()).len()).max(1);
    let (mut lines, mut nodes) = (Vec::from_iter(win), 0);
    for depth in 1..=limits.depth.unwrap_or(u32::MAX).max(1) {
        let mut round: Vec<Report> = lines.iter().filter(|line| line.score.is_win()).cloned().collect();
        while round.len() < count {
            let left = Limits { nodes: limits.nodes.map(|all| all.saturating_sub(nodes)), ..limits.clone() };
            let left =
                Limits { depth: Some(depth), ..if depth == 1 { Limits::nodes(GLANCE_NODES) } else { left } };
            let report = engine.search_among(board, &(allowed - moves_of(&round)), &left);
            nodes += report.nodes;
            if depth > 1 && report.depth < depth && !report.score.is_decisive() {
                break;
            }
            round.push(report);
        }
        let (is_whole, renewed) = (round.len() == count, moves_of(&round));
        round.extend(lines.into_iter().filter(|line| !renewed.contains(line.best)));
        round.truncate(count);
        round.sort_by_key(|line| Reverse(line.score));
        lines = round.into_iter().map(|line| Report { nodes, ..line }).collect();
        listener(&lines);
        if !is_whole || lines.iter().all(|line| line.score.is_decisive()) {
            break;
        }
    }
    lines
}

fn moves_of(lines: &[Report]) -> CellSet {
    lines.iter().map(|line| line.best).collect()
}

/// The same by Toto's solver, or `None` if it cannot prove the best move in a third of the time.
///
/// The other moves get the next third for their values, and those that are kept the last for their lines.
pub(super) fn solve(engine: &mut Searcher, board: &Board, count: usize, clock: Clock) -> Option<Vec<Choice>> {
    let (start, time) = clock.span();
    // One of `parts` equal parts of what is left of the first `thirds` thirds.
    let share = |thirds: u32, parts: usize| {
        let share = (time * thirds / 3).saturating_sub(start.elapsed()) / parts as u32;
        Clock::new(Instant::now(), share, share)
    };
    let best = Some(toto::choose_with_line(engine, board, share(1, 1)))
        .filter(|best| best.source != Source::Search)?;
    let others = engine.ranked_moves(board).into_iter().filter(|&cell| cell != best.report.best);
    let others: Vec<Cell> = others.collect();
    let mut lines = Vec::new();
    for (done, &cell) in others.iter().enumerate() {
        lines.push(after(board, cell, |next| toto::choose(engine, next, share(2, others.len() - done))));
        // No move can be better than the best, so enough that are as good end the search.
        let is_as_good =
            |line: &&Choice| line.source != Source::Search && line.report.score >= best.report.score;
        if lines.iter().filter(is_as_good).count() + 1 == count {
            break;
        }
    }
    lines.sort_by_key(|line| {
        Reverse((line.report.score.min(best.report.score), line.source != Source::Search))
    });
    lines.truncate(count - 1);
    let kept = lines.len();
    for (done, line) in lines.iter_mut().enumerate() {
        let longer = after(board, line.report.best, |next| {
            toto::choose_with_line(engine, next, share(3, kept - done))
        });
        if longer.source != Source::Search {
            *line = longer;
        }
    }
    lines.insert(0, best);
    Some(lines)
}

/// The move `cell`, valued by the best `reply` to it.
fn after(board: &Board, cell: Cell, reply: impl FnOnce(&Board) -> Choice) -> Choice {
    let mut next = board.clone();
    next.play(cell).expect("the cell is empty");
    match next.outcome() {
        Some(Outcome::Win(_)) => Choice::unsearched(cell, Score::win_in(1), Source::Solver),
        Some(Outcome::Draw) => Choice::unsearched(cell, Score::ZERO, Source::Solver),
        None => {
            let Choice { report, source } = reply(&next);
            let line = [vec![cell], report.line].concat();
            Choice { report: Report { best: cell, score: -report.score.delayed(1), line, ..report }, source }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::sync::Arc;
    use std::time::Duration;

    use super::*;
    use crate::game::Rules;
    use crate::model::Weights;
    use crate::player::{Player, Style, opening_judge};
    use crate::testing::{random_board, rng};

    /// The value for the side to move, by plain minimax.
    fn minimax(board: &mut Board, known: &mut HashMap<[CellSet; 2], i32>) -> i32 {
        let key = crate::game::Side::BOTH.map(|side| board.stones(side));
        let value = match (board.outcome(), known.get(&key)) {
            (Some(outcome), _) => -i32::from(outcome != Outcome::Draw),
            (_, Some(&value)) => value,
            _ => board.empty_cells().iter().map(|cell| value_of(board, cell, known)).max().unwrap(),
        };
        *known.entry(key).or_insert(value)
    }

    fn value_of(board: &mut Board, cell: Cell, known: &mut HashMap<[CellSet; 2], i32>) -> i32 {
        board.play(cell).unwrap();
        let value = -minimax(board, known);
        board.undo();
        value
    }

    #[test]
    fn an_analysis_spends_the_rest_of_its_nodes_on_a_shorter_win() {
        let (mut rng, rules, limits) = (rng(2), Rules::freestyle(15).unwrap(), Limits::nodes(100_000));
        let (mut engine, mut shortened) = (Searcher::new(rules, opening_judge(rules), 1 << 21), 0);
        let boards = (8..20).cycle().map(|stones| random_board(rules, stones, &mut rng));
        for board in boards.take(200) {
            let first = engine.search(&board, &Limits::nodes(2000)).score;
            if first.is_win() && first < Score::win_in(13) {
                for count in [1, 2] {
                    let best = analyse(&mut engine, &board, board.empty_cells(), count, &limits).remove(0);
                    assert!(best.score >= first && best.nodes < 105_000, "{board:?} {best:?}");
                    shortened += usize::from(best.score > first);
                }
            }
        }
        assert!(shortened >= 10, "{shortened}");
    }

    #[test]
    fn every_line_has_the_value_that_minimax_gives_its_move() {
        let mut rng = rng(1);
        for (rules, stones) in [(Rules::toto(3, 3), 2), (Rules::toto(4, 3), 7), (Rules::toto(4, 4), 8)] {
            let rules = rules.unwrap();
            let mut player = Player::new(rules, Arc::new(Weights::zero(rules)), 1 << 16, Style::Contest);
            for _ in 0..8 {
                let (mut board, mut known) = (random_board(rules, stones, &mut rng), HashMap::new());
                let all = board.empty_cells();
                let searched = player.search_lines(&board, all, 20, &Limits::nodes(300_000));
                let solved = player.best_lines(&board, 20, &Limits::time(Duration::from_secs(600)));
                assert!(solved.iter().all(|line| line.proved(&board).is_some()));
                for lines in [searched, solved] {
                    assert_eq!(lines.iter().map(|line| line.report.best).collect::<CellSet>(), all);
                    let values: Vec<i32> =
                        lines.iter().map(|line| value_of(&mut board, line.report.best, &mut known)).collect();
                    let claims = lines.iter().map(|line| line.report.score);
                    let claims = claims.map(|score| i32::from(score.is_win()) - i32::from(score.is_loss()));
                    assert_eq!(claims.collect::<Vec<_>>(), values, "{:?}", board.moves());
                    assert!(values.is_sorted_by(|better, worse| better >= worse));
                }
            }
        }
    }
}
