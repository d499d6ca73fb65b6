//! The whole line of a proof. A search keeps only scraps of it, so it is played out move by move.

use super::forced_foul;
use crate::game::{Board, Cell, CellSet, Outcome};
use crate::model::Score;
use crate::search::{Engine, Limits, Report};

/// Each search along the line may take twice the nodes of the proof, and these.
const SPARE_NODES: u64 = 50_000;
/// A search stops at the first win that it finds. The winner asks at most this often for a shorter one.
const TRIES: usize = 4;

/// `report` with a line that ends in the winning row, if it is a proof. Of `limits` only a stop counts.
///
/// The winner's moves are all proved again, and the loser's are the longest defence found. Should a
/// proof not be found again, the line ends there.
pub(super) fn complete(engine: &mut Engine, board: &Board, report: Report, limits: &Limits) -> Report {
    let Some(mut plies) = report.score.plies_to_end() else { return report };
    let winner = if report.score.is_win() { board.to_move() } else { !board.to_move() };
    let nodes = Some(2 * report.nodes + SPARE_NODES);
    let limits = Limits { nodes, depth: Some(u32::MAX), clock: None, stop: limits.stop.clone() };

    let (mut end, mut line, mut next) = (board.clone(), Vec::new(), Some(report.best));
    while let Some(cell) = next.filter(|&cell| end.play(cell).is_ok()) {
        line.push(cell);
        let played = line.len() as u32;
        next = if end.outcome().is_some() {
            None
        } else if end.to_move() == winner {
            winning_move(engine, &end, plies.saturating_sub(played), &limits)
        } else if let Some(foul) = forced_foul(&end, end.empty_cells()) {
            Some(foul.best)
        } else {
            let defence = engine.search(&end, &limits);
            // This covers every answer to the first move, so it may sharpen the proof.
            if played == 1 && defence.score.is_loss() {
                plies = defence.score.plies_to_end().map_or(plies, |rest| plies.min(rest + 1));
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

/// A move that wins within `plies`, or else the quickest win found.
fn winning_move(engine: &mut Engine, board: &Board, plies: u32, limits: &Limits) -> Option<Cell> {
    let (mut untried, mut wins) = (board.allowed_cells(), Vec::new());
    while wins.len() < TRIES && !untried.is_empty() {
        let report = engine.search_among(board, &untried, limits);
        if !report.score.is_win() {
            break;
        }
        wins.push((report.score, report.best));
        if report.score >= Score::win_in(plies) {
            break;
        }
        untried = untried - CellSet::from_iter([report.best]);
    }
    wins.into_iter().max().map(|(_, cell)| cell)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::player::{Player, Style, embedded_weights};
    use crate::testing::{random_board, rng};

    #[test]
    fn a_proved_line_ends_in_the_winning_row_in_time() {
        let (mut rng, mut proofs, mut longest) = (rng(1), 0, 0);
        for rules in [Rules::CONNECT5, Rules::STANDARD] {
            let mut player = Player::new(rules, embedded_weights(rules).unwrap(), 1 << 20, Style::Contest);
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
        }
        assert!(proofs >= 20 && longest >= 9, "{proofs} proofs, the longest of {longest}");
    }
}
