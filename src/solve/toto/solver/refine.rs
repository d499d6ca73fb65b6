//! Choosing among moves of equal value: win soonest, lose latest, and draw with the most traps.

use std::cmp::Reverse;

use super::grid::{Square, Squares, cell_of, first, members, square_of};
use super::line_state::LineState;
use super::proof::{Reach, Spent};
use super::survey::Survey;
use super::{Solution, Solver, Value};

/// How likely an imperfect opponent is to consider a reply that loses in 1, 2, 3… moves, in thousandths of
/// the chance for a safe one. The deeper the loss, the likelier it is overlooked.
const OVERLOOKED: [u32; 5] = [0, 10, 300, 700, 1000];
const SAFE: u32 = 1000;
/// The chance of a later trap, in millionths, for each unit of weight that a quiet move adds to its own lines.
const BUILDING: u64 = 1500;

/// A move in a drawn position, and what is known of the replies to it.
struct Trap {
    square: Square,
    /// The replies not yet seen to lose.
    safe: Squares,
    /// The sum of [`OVERLOOKED`] over the others.
    bait: u32,
    /// The weight that it adds to its own lines. A threat counts as none, for the forced reply spends its line.
    growth: u16,
}

impl Trap {
    /// The chance, in millionths, that the opponent goes wrong, now or later.
    fn chance(&self) -> u64 {
        let now =
            1_000_000 * u64::from(self.bait) / u64::from(self.bait + SAFE * self.safe.count_ones()).max(1);
        now + BUILDING * u64::from(self.growth)
    }
}

impl Solver {
    /// Shortens a win in `moves` until no shorter one exists.
    pub(super) fn hasten(
        &mut self,
        position: LineState,
        mut moves: u8,
        best: &mut Solution,
    ) -> Result<(), Spent> {
        while let Some(win) = self.search.attack(position, Reach::moves(moves - 1))? {
            (moves, *best) = (win.moves, Solution::won(win));
        }
        if moves > 1 {
            for square in self.in_order(position) {
                if let Some(win) = self.search.attack_at(position, square, Reach::moves(moves))? {
                    *best = Solution::won(win);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Finds the defence that lasts longest against an attacker who wins in at most `most` moves.
    pub(super) fn resist(&mut self, position: LineState, most: u8, best: &mut Solution) -> Result<(), Spent> {
        let mut defences = self.in_order(position).into_iter().peekable();
        for moves in 1..most {
            loop {
                let Some(&square) = defences.peek() else {
                    best.value = Value::Loss { plies: 2 * u32::from(moves) };
                    return Ok(());
                };
                if self
                    .search
                    .attack(position.defended(&self.search.grid, square), Reach::moves(moves))?
                    .is_none()
                {
                    best.cell = cell_of(square);
                    break;
                }
                defences.next();
            }
        }
        Ok(())
    }

    /// Spends `nodes` on ranking the moves as traps, and the rest on proving that the best of them draws.
    pub(super) fn set_trap(
        &mut self,
        position: LineState,
        nodes: u64,
        best: &mut Solution,
    ) -> Result<(), Spent> {
        let lines = Survey::new(&self.search.grid, &position.attacker, position.empty);
        let threats = position.gaps(&self.search.grid, position.attacker.lacking(2));
        let trap = |square: Square| {
            let growth = if threats >> square & 1 == 1 { 0 } else { lines.weights[square] };
            Trap { square, safe: position.empty & !(1 << square), bait: 0, growth }
        };
        let mut traps: Vec<Trap> = self.in_order(position).into_iter().map(trap).collect();
        let (Ok(()) | Err(Spent)) = self.within(nodes, |solver| {
            (1..position.turns()).try_for_each(|moves| solver.deepen_traps(position, &mut traps, moves))
        });
        traps.sort_by_key(|trap| Reverse(trap.chance()));
        for Trap { square, .. } in traps {
            if square == square_of(best.cell) || self.survives(position, square, Reach::UNLIMITED)? {
                best.cell = cell_of(square);
                break;
            }
        }
        Ok(())
    }

    /// Drops the traps that lose in `moves`, and finds the replies that lose to the others in as many.
    fn deepen_traps(&mut self, position: LineState, traps: &mut Vec<Trap>, moves: u8) -> Result<(), Spent> {
        let overlooked = OVERLOOKED[usize::from(moves).min(OVERLOOKED.len()) - 1];
        for index in (0..traps.len()).rev() {
            if !self.survives(position, traps[index].square, Reach::moves(moves))? {
                traps.remove(index);
            }
        }
        for trap in traps {
            let after = position.attacked(&self.search.grid, trap.square);
            let safe = self.safe_replies(after, trap.safe, Reach::moves(moves))?;
            trap.bait += overlooked * (trap.safe & !safe).count_ones();
            trap.safe = safe;
        }
        Ok(())
    }

    /// Those of `replies` after which the attacker cannot win within `reach`.
    fn safe_replies(
        &mut self,
        position: LineState,
        mut replies: Squares,
        reach: Reach,
    ) -> Result<Squares, Spent> {
        // A reply is never worse than a pass, and only those in the zone of a win can be better.
        let Some(threat) = self.search.attack(position, reach)? else { return Ok(replies) };
        replies &= threat.zone;
        let mut safe = 0;
        while replies != 0 {
            let reply = first(replies);
            replies &= !(1 << reply);
            match self.search.attack(position.defended(&self.search.grid, reply), reach)? {
                Some(win) => replies &= win.zone,
                None => safe |= 1 << reply,
            }
        }
        Ok(safe)
    }

    /// Whether, after the attacker takes `square`, the other side has no win within `reach`.
    pub(super) fn survives(
        &mut self,
        position: LineState,
        square: Square,
        reach: Reach,
    ) -> Result<bool, Spent> {
        Ok(self.search.attack(position.attacked(&self.search.grid, square).swapped(), reach)?.is_none())
    }

    /// The empty squares, the preferred first, less mirror images of earlier ones.
    fn in_order(&self, position: LineState) -> Vec<Square> {
        let mut squares: Vec<Square> = members(position.empty).collect();
        squares.sort_by_key(|&square| Reverse(self.search.preference[square]));
        let mut seen = 0;
        squares.retain(|&square| {
            let fresh = seen >> square & 1 == 0;
            seen |= self.search.grid.orbit(square, position.symmetries);
            fresh
        });
        squares
    }
}
