//! Openings after which the other side picks its colour, so that the stones should favour neither.

use super::budget::Budget;
use crate::game::{Board, Cell, CellSet, Outcome};
use crate::model::Score;
use crate::search::Searcher;

/// The stones to add to a Swap2 opening. None means taking the other colour.
pub fn swap2(engine: &mut Searcher, board: &Board, budget: &mut Budget) -> Vec<Cell> {
    if board.moves().is_empty() {
        // The first player's lead is too large in the middle of the board; an edge takes it away.
        let pair = [Cell::new(1, 1), Cell::new(3, 2)];
        let board = Board::from_moves(board.rules(), &pair).expect("the two cells differ");
        let third =
            even_moves(engine, &board, CellSet::from_iter(pair).grown().grown(), 1, Score::ZERO, budget);
        return [pair.to_vec(), third].concat();
    }
    let report = budget.search(engine, board);
    if report.score < Score::ZERO { Vec::new() } else { vec![report.best] }
}

/// Up to `count` moves in turn from among `cells`, each of which brings the score of the side that is now to move
/// as near to `aim` as it can.
pub fn even_moves(
    engine: &mut Searcher,
    board: &Board,
    cells: CellSet,
    count: usize,
    mut aim: Score,
    budget: &mut Budget,
) -> Vec<Cell> {
    let mut end = board.clone();
    for _ in 0..count {
        let Some(cell) = nearest(engine, &end, cells, aim, count as u32, budget) else { break };
        end.play(cell).expect("the cell is empty");
        aim = -aim;
    }
    end.moves()[board.moves().len()..].to_vec()
}

/// The one of `cells` whose score is nearest to `aim`, by one of `parts` parts of the budget.
///
/// Each round spends as much as any other and keeps the better half, so the last rivals get the longest searches.
fn nearest(
    engine: &mut Searcher,
    board: &Board,
    cells: CellSet,
    aim: Score,
    parts: u32,
    budget: &mut Budget,
) -> Option<Cell> {
    if board.outcome().is_some() {
        return None;
    }
    let distinct = board.distinct_moves(cells & board.allowed_cells());
    let mut rivals = engine.ranked_moves(board);
    rivals.retain(|&cell| distinct.contains(cell));
    let rounds = rivals.len().next_power_of_two().ilog2();
    while rivals.len() > 1 && !budget.is_spent() {
        let mut gaps = Vec::new();
        for &cell in &rivals {
            let mut next = board.clone();
            next.play(cell).expect("the cell is empty");
            let score = match next.outcome() {
                Some(Outcome::Win(_)) => Score::win_in(1),
                Some(Outcome::Draw) => Score::ZERO,
                None => -budget.search_part(engine, &next, parts * rounds * rivals.len() as u32).score,
            };
            gaps.push((score.get().abs_diff(aim.get()), cell));
            if budget.is_spent() {
                break;
            }
        }
        gaps.sort_by_key(|&(gap, _)| gap);
        rivals = gaps.iter().take(rivals.len().div_ceil(2)).map(|&(_, cell)| cell).collect();
    }
    rivals.first().copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::player::opening_judge;
    use crate::search::Limits;
    use crate::testing::cells;

    /// One miss in five is over 120, and the mean is about 80. The policy's favourites miss by 220 on average.
    #[test]
    fn even_moves_bring_the_score_near_the_aim() {
        let rules = Rules::STANDARD;
        let mut engine = Searcher::new(rules, opening_judge(rules), 1 << 20);
        let lopsided = Board::from_moves(rules, &cells("h8 i9")).unwrap();
        assert!(engine.search(&lopsided, &Limits::nodes(20_000)).score > Score::new(250));
        let mut misses = Vec::new();
        for start in ["h8 i9", "h8 i8", "h8 j9"] {
            let board = Board::from_moves(rules, &cells(start)).unwrap();
            for (count, aim) in [(1, 0), (2, 0), (2, -250), (2, 300)] {
                let (limits, all) = (Limits::nodes(300_000), board.empty_cells());
                let moves =
                    even_moves(&mut engine, &board, all, count, Score::new(aim), &mut Budget::new(&limits));
                assert_eq!(moves.len(), count);
                let end = Board::from_moves(rules, &[board.moves(), &moves].concat()).unwrap();
                let score = engine.search(&end, &Limits::nodes(10_000)).score;
                misses.push(if count == 1 { -score } else { score }.get().abs_diff(aim));
            }
        }
        assert!(misses.iter().sum::<u32>() < 140 * misses.len() as u32, "{misses:?}");
    }
}
