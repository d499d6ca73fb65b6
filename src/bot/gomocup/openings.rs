//! The opening rules that Yixin-Board plays: Swap2, and renju's Soosõrv.

use crate::game::{Board, Cell, CellSet};
use crate::model::Score;
use crate::player::Player;
use crate::search::{Limits, Report};

/// Even stones are chosen within this many nodes. Their searches share the limits out, and a board may set none.
const BALANCE_NODES: u64 = 4_000_000;

/// One decision of the bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The first three stones.
    Swap2Stones,
    /// Whether to take Black after three stones.
    Swap2First,
    /// Whether to take Black after five.
    Swap2Second,
    /// The first three stones, as one of the 26 openings.
    SoosorvStones,
    /// Whether to take Black after them.
    SoosorvFirst,
    /// The fourth stone, and how many fifth ones Black must offer.
    SoosorvFourth,
    /// Whether to take White, when Black must offer so many.
    SoosorvSecond(usize),
    /// That many fifth stones.
    SoosorvOffer(usize),
    /// The one of the offered stones that stays.
    SoosorvPick,
}

impl Step {
    /// The stones that are on the board at this step.
    pub fn stones(self) -> usize {
        match self {
            Step::Swap2Stones | Step::SoosorvStones => 0,
            Step::Swap2First | Step::SoosorvFirst | Step::SoosorvFourth => 3,
            Step::SoosorvSecond(_) | Step::SoosorvOffer(_) | Step::SoosorvPick => 4,
            Step::Swap2Second => 5,
        }
    }

    /// The lines that the board waits for. Only [`Step::SoosorvPick`] has `offered` cells.
    pub fn answer(self, player: &mut Player, board: &Board, offered: CellSet, limits: &Limits) -> String {
        let distinct = board.distinct_moves(board.allowed_cells());
        let mut best = |cells, count| player.think_aloud(board, cells, count, limits, &mut |_| ());
        let swap = |lines: Vec<Report>| if lines[lines.len() - 1].score < Score::ZERO { "YES" } else { "NO" };
        let lines: Vec<String> = match self {
            Step::Swap2Stones => numbered("SWAP2", player.swap2(board, &for_balance(limits))),
            Step::Swap2First => vec![format!("SWAP2 SWAP1 {}", swap(best(board.allowed_cells(), 1)))],
            Step::Swap2Second => vec![format!("SWAP2 SWAP2 {}", swap(best(board.allowed_cells(), 1)))],
            Step::SoosorvStones => numbered("SOOSORV", even_opening(player, board, limits)),
            Step::SoosorvFirst => vec![format!("SOOSORV SWAP1 {}", swap(best(board.allowed_cells(), 1)))],
            Step::SoosorvFourth => {
                let even =
                    player.even_moves(board, board.allowed_cells(), 1, Score::ZERO, &for_balance(limits));
                // The stone is even against Black's best answer, so Black may choose that.
                vec![format!("SOOSORV MOVE4 {} 1", spaced(even[0]))]
            }
            Step::SoosorvSecond(count) => vec![format!("SOOSORV SWAP2 {}", swap(best(distinct, count)))],
            Step::SoosorvOffer(count) => {
                let cells = best(distinct, count).into_iter().map(|line| spaced(line.best));
                let words = ["REFRESH".to_owned()].into_iter().chain(cells).chain(["DONE".to_owned()]);
                words.map(|word| format!("SOOSORV MOVE5 {word}")).collect()
            }
            Step::SoosorvPick => {
                let worst = best(offered, offered.len()).pop().expect("a search gives a line");
                vec![format!("SOOSORV MOVE5C {}", spaced(worst.best))]
            }
        };
        lines.iter().map(|line| format!("MESSAGE {line}")).collect::<Vec<_>>().join("\n")
    }
}

/// `limits`, for choosing even stones.
pub fn for_balance(limits: &Limits) -> Limits {
    Limits { nodes: Some(limits.nodes.unwrap_or(u64::MAX).min(BALANCE_NODES)), ..limits.clone() }
}

/// The centre, its diagonal neighbour, and the most even third stone within two steps of the centre.
fn even_opening(player: &mut Player, empty: &Board, limits: &Limits) -> Vec<Cell> {
    let (rules, centre) = (empty.rules(), empty.rules().centre());
    let pair = [centre, Cell::new(centre.x() - 1, centre.y() + 1)];
    let board = Board::from_moves(rules, &pair).expect("the two cells differ");
    let thirds = CellSet::from_iter([centre]).grown().grown() & board.empty_cells();
    [pair.to_vec(), player.even_moves(&board, thirds, 1, Score::ZERO, &for_balance(limits))].concat()
}

fn numbered(rule: &str, stones: Vec<Cell>) -> Vec<String> {
    stones
        .into_iter()
        .zip(1..)
        .map(|(cell, number)| format!("{rule} MOVE{number} {}", spaced(cell)))
        .collect()
}

fn spaced(cell: Cell) -> String {
    format!("{} {}", cell.x(), cell.y())
}
