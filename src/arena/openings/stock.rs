//! The first level openings of the usual seed, built in so that most matches need not search for any.
//!
//! Each file was made by this command, with its own rules and number of lines:
//!
//! ```text
//! rowsmith openings --rules freestyle:20 --nodes 100000 --count 600 --out freestyle-20.txt
//! ```

use std::collections::HashSet;

use crate::data::openings::OpeningList;
use crate::game::{Board, Rules, notation};

const SETS: [(&str, &str); 5] = [
    ("freestyle:20", include_str!("stock/freestyle-20.txt")),
    ("freestyle:15", include_str!("stock/freestyle-15.txt")),
    ("standard:15", include_str!("stock/standard-15.txt")),
    ("renju:15", include_str!("stock/renju-15.txt")),
    ("caro:15", include_str!("stock/caro-15.txt")),
];

/// Those for `rules`, or for others with the same board and row. Most rules have none.
pub fn openings(rules: Rules) -> Vec<Board> {
    let fits = |own: Rules| (own.size(), own.row()) == (rules.size(), rules.row());
    let set = SETS.iter().find(|(name, _)| name.parse().is_ok_and(fits));
    let board = |line| Board::from_moves(rules, &notation::parse_pos(line, rules.size()).ok()?).ok();
    let lines = set.into_iter().flat_map(|(_, text)| text.lines());
    lines.map(|line| board(line).expect("the stock openings are legal")).collect()
}

/// How many of them `list` has, mirrored or not.
pub fn count_in(list: &OpeningList, rules: Rules) -> usize {
    let stock: HashSet<_> = openings(rules).iter().map(Board::canonical).collect();
    (0..list.count()).filter(|&index| stock.contains(&list.board(index).canonical())).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::opening_judge;
    use crate::search::{Limits, Searcher};

    /// When other stock weights or another search make this fail, the sets must be made again.
    #[test]
    fn every_set_is_distinct_and_still_level() {
        for (name, _) in SETS {
            let rules: Rules = name.parse().unwrap();
            let boards = openings(rules);
            assert!(boards.len() >= 200 && boards.iter().all(|board| board.outcome().is_none()), "{name}");
            assert_eq!(boards.iter().map(Board::canonical).collect::<HashSet<_>>().len(), boards.len());
            let mut engine = Searcher::new(rules, opening_judge(rules), 1 << 20);
            let is_lopsided =
                |board: &&Board| engine.search(board, &Limits::nodes(5000)).score.get().abs() > 300;
            assert!(boards[..40].iter().filter(is_lopsided).count() <= 4, "{name}");
        }
    }
}
