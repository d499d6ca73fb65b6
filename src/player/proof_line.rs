//! The whole line of a proof. A search keeps only scraps of it, so it is played out move by move.

use crate::game::{Board, Cell, Outcome};
use crate::model::Score;
use crate::search::{Limits, Report, Searcher};

/// To find a win again, the winner may take twice the nodes of the proof, and these.
const SPARE_NODES: u64 = 50_000;
/// The loser takes one of so many parts of the proof's nodes for each defence, within these bounds.
const DEFENCE_PARTS: u64 = 50;
const DEFENCE_NODES: [u64; 2] = [1000, 20_000];

/// `report` with a line that ends in the winning row, if it is a proof. Of `limits` only a stop counts.
///
/// The winner's moves are all proved, and the loser's are the longest defence found. Should a
/// proof not be found again, the line ends there.
pub(super) fn complete(engine: &mut Searcher, board: &Board, report: Report, limits: &Limits) -> Report {
    let Some(mut plies) = report.score.plies_to_end() else { return report };
    let winner = if report.score.is_win() { board.to_move() } else { !board.to_move() };
    let [to_win, to_defend] = [
        2 * report.nodes + SPARE_NODES,
        (report.nodes / DEFENCE_PARTS).clamp(DEFENCE_NODES[0], DEFENCE_NODES[1]),
    ]
    .map(|nodes| Limits {
        nodes: Some(nodes),
        depth: Some(u32::MAX),
        clock: None,
        stop: limits.stop.clone(),
    });

    let (mut end, mut line, mut next) = (board.clone(), Vec::new(), Some(report.best));
    while let Some(cell) = next.filter(|&cell| end.play(cell).is_ok()) {
        line.push(cell);
        let left = plies.saturating_sub(line.len() as u32);
        next = if end.outcome().is_some() {
            None
        } else if end.to_move() == winner {
            engine.win_within(&end, left, &to_win).or_else(|| any_win(engine, &end, &to_win))
        } else {
            let defence = longest_defence(engine, &end, left, &to_defend);
            // This covers every answer to the first move, so it may sharpen the proof.
            if line.len() == 1 {
                plies = defence.score.plies_to_end().map_or(plies, |rest| rest + 1);
            }
            Some(defence.best)
        };
    }
    // The count is a bound, and stays true if it is raised to fit the line.
    if end.outcome() == Some(Outcome::Win(winner)) {
        plies = plies.max(line.len() as u32);
    }
    let score = if report.score.is_win() { Score::win_in(plies) } else { Score::loss_in(plies) };
    Report { score, line, ..report }
}

fn any_win(engine: &mut Searcher, board: &Board, limits: &Limits) -> Option<Cell> {
    Some(engine.search(board, limits)).filter(|report| report.score.is_win()).map(|report| report.best)
}

/// For a side that is known to lose within `plies`.
fn longest_defence(engine: &mut Searcher, board: &Board, plies: u32, limits: &Limits) -> Report {
    let natural = engine.search(board, limits);
    let score = natural.score.min(Score::loss_in(plies));
    engine.shorten(board, board.empty_cells(), Report { score, ..natural }, limits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{RowKind, Rules, Side};
    use crate::player::{Player, Style, opening_judge};
    use crate::testing::{cells, random_board, rng};

    #[test]
    fn a_proved_line_ends_in_the_winning_row_in_time() {
        let mut rng = rng(1);
        for rules in RowKind::ALL.map(Rules::league) {
            let (mut proofs, mut longest) = (0, 0);
            let mut player = Player::new(rules, opening_judge(rules), 1 << 20, Style::Contest);
            for stones in 10..40 {
                let board = random_board(rules, stones, &mut rng);
                for choice in player.best_lines(&board, 1 + stones % 2, &Limits::nodes(3000)) {
                    let Some(plies) = choice.report.score.plies_to_end() else { continue };
                    let end =
                        Board::from_moves(rules, &[board.moves(), &choice.report.line].concat()).unwrap();
                    assert_eq!(end.outcome(), choice.proved(&board), "{:?} {choice:?}", board.moves());
                    assert!(choice.report.line.len() <= plies as usize);
                    (proofs, longest) = (proofs + 1, longest.max(choice.report.line.len()));
                }
            }
            assert!(proofs >= 8 && longest >= 7, "{rules}: {proofs} proofs, the longest of {longest}");
        }
    }

    #[test]
    fn a_four_whose_block_is_forbidden_is_played_out_to_five() {
        // White's k11 leaves only h8 to block, where black would make two threes.
        let (black, white) = (cells("f8 g8 h6 h7 m13"), cells("i9 j10 l12 a1"));
        let board = Board::from_stones(Rules::RENJU, [&black, &white], Side::Second).unwrap();
        let mut player = Player::new(Rules::RENJU, opening_judge(Rules::RENJU), 1 << 20, Style::Contest);
        let Report { score, line, .. } = player.best_lines(&board, 1, &Limits::nodes(3000)).remove(0).report;
        assert_eq!((score, line.len()), (Score::win_in(3), 3), "{line:?}");
        assert_eq!([line[0], line[2]], cells("k11 h8")[..]);
    }

    #[test]
    fn black_loses_at_once_with_only_a_forbidden_cell_to_choose() {
        let board = Board::from_moves(Rules::RENJU, &cells("f8 a1 g8 c1 h6 e1 h7 g1")).unwrap();
        let mut player = Player::new(Rules::RENJU, opening_judge(Rules::RENJU), 1 << 16, Style::Contest);
        for count in [1, 2] {
            let lines =
                player.search_lines(&board, cells("h8").into_iter().collect(), count, &Limits::nodes(9));
            assert_eq!((lines.len(), lines[0].report.score.is_loss()), (1, true));
        }
    }
}
