//! Wins by threats that each leave the defender one reply.

use super::grid::{Grid, Lines, Square, Squares, first, members, several};
use super::line_state::LineState;

/// A proof that the attacker wins.
#[derive(Clone, Copy, Debug)]
pub struct Win {
    /// The move that it starts with, whoever is to move.
    pub square: Square,
    /// The attacker needs no more moves than this.
    pub moves: u8,
    /// One more defending stone outside these squares would leave the proof standing.
    pub zone: Squares,
}

impl Win {
    /// Completing a line at `square`.
    fn at_once(square: Square) -> Win {
        Win { square, moves: 1, zone: 1 << square }
    }

    /// The same proof, begun one attacking move earlier.
    pub fn after_attack(self, square: Square) -> Win {
        Win { square, moves: self.moves + 1, zone: self.zone | 1 << square }
    }

    /// The same proof, begun before the defender's forced `block` in `position`.
    pub fn after_block(self, grid: &Grid, position: &LineState, block: Square) -> Win {
        // With one more stone on these, the defender would complete a line instead of blocking.
        let counters = position.gaps(grid, position.defender.lacking(2));
        Win { square: block, moves: self.moves, zone: self.zone | 1 << block | counters }
    }
}

/// A win in at most `moves` for the attacker, to move, in which each threat grows out of the one before.
///
/// It misses no win in one or two moves. Longer ones may be left to the full search.
#[inline]
pub fn find_win(grid: &Grid, position: &LineState, moves: u8, nodes: &mut u64) -> Option<Win> {
    let wins = position.gaps(grid, position.attacker.lacking(1));
    if wins != 0 {
        return (moves > 0).then(|| Win::at_once(first(wins)));
    }
    threaten(grid, position, moves, grid.lines, nodes)
}

/// The same, where the first threat must be on one of the `related` lines.
fn threaten(grid: &Grid, position: &LineState, moves: u8, related: Lines, nodes: &mut u64) -> Option<Win> {
    let lines = position.attacker.lacking(2);
    if moves < 2 || lines & related == 0 {
        return None;
    }
    let candidates = position.gaps(grid, lines & related)
        & match position.gaps(grid, position.defender.lacking(1)) {
            0 => position.empty,
            blocks if several(blocks) => 0,
            block => block,
        };
    let threats_from = |square: Square| position.gaps(grid, lines & grid.through[square]) & !(1 << square);
    if let Some(square) = members(candidates).find(|&square| several(threats_from(square))) {
        let threats = threats_from(square);
        let win = Win::at_once(first(threats & (threats - 1)));
        return Some(
            win.after_block(grid, &position.attacked(grid, square), first(threats)).after_attack(square),
        );
    }
    let next_lines = if moves > 2 { position.attacker.lacking(3) } else { 0 };
    members(candidates).filter(|&square| next_lines & grid.through[square] != 0).find_map(|square| {
        *nodes += 1;
        let (after, block) = (position.attacked(grid, square), first(threats_from(square)));
        let win = threaten(grid, &after.defended(grid, block), moves - 1, grid.through[square], nodes)?;
        Some(win.after_block(grid, &after, block).after_attack(square))
    })
}
