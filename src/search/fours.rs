//! The search of forcing threats: wins by consecutive fours, and the moves that could stop one.

use super::limits::LimitTracker;
use crate::game::{Cell, CellSet, Side};
use crate::position::{Position, Threats};

/// A crowded board has more orders of fours than are worth trying.
const MAX_FOURS_TRIED: u32 = 100;

/// A proved win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Win {
    pub first: Cell,
    pub plies: u32,
}

/// A win for the side to move by at most `length` fours and then an open four.
///
/// It may miss one, but every win it finds is real: each reply in it is forced.
#[inline]
pub(super) fn find_win(position: &mut Position, tracker: &mut LimitTracker, length: i32) -> Option<Win> {
    let attacker = position.to_move();
    if !position.threats(attacker).has(Threats::FOUR_PLUS | Threats::OPEN_FOUR) {
        return None;
    }
    Fours { position, tracker, attacker, tries: MAX_FOURS_TRIED, zone: None }.attack(None, length)
}

/// If a pass would lose to fours: every move that might not, and the plies that the rest lose in.
///
/// A stone changes nothing in that win unless it takes one of its cells, or gives the defender a
/// four at some point along it. So all other moves are lost without being tried.
pub(super) fn find_defences(
    position: &mut Position,
    tracker: &mut LimitTracker,
    length: i32,
) -> Option<(CellSet, u32)> {
    let attacker = !position.to_move();
    if !position.threats(attacker).has(Threats::FOUR_PLUS | Threats::OPEN_FOUR) {
        return None;
    }
    position.pass();
    let mut search =
        Fours { position, tracker, attacker, tries: MAX_FOURS_TRIED, zone: Some(CellSet::EMPTY) };
    let found = search.attack(None, length).zip(search.zone);
    position.pass();
    found.map(|(win, zone)| (zone & position.empty_cells(), win.plies + 1))
}

struct Fours<'a> {
    position: &'a mut Position,
    tracker: &'a mut LimitTracker,
    attacker: Side,
    tries: u32,
    /// When wanted: the cells that the win depends on, gathered on the way back from it.
    zone: Option<CellSet>,
}

impl Fours<'_> {
    /// The attacker is to move, has no five, and last made a four at `last`.
    fn attack(&mut self, last: Option<Cell>, length: i32) -> Option<Win> {
        let (attacker, defender) = (self.attacker, !self.attacker);
        let own = self.position.threats(attacker);
        let win = if self.position.threats(defender).has(Threats::FIVE) {
            self.block_with_four(length)
        } else if own.has(Threats::OPEN_FOUR) {
            self.note(|position| position.open_four_blocks(attacker));
            self.position
                .cells_with(attacker, Threats::OPEN_FOUR)
                .iter()
                .next()
                .map(|first| Win { first, plies: 3 })
        } else if own.has(Threats::FOUR_PLUS) && length > 0 {
            self.try_fours(last, length)
        } else {
            None
        }?;
        self.note(|position| position.cells_with(defender, Threats::FOUR));
        Some(win)
    }

    /// The defender's block made a four. The attack goes on only if blocking that makes one too.
    fn block_with_four(&mut self, length: i32) -> Option<Win> {
        let mut fives = self.position.cells_with(!self.attacker, Threats::FIVE).iter();
        let block = fives.next()?;
        let goes_on =
            fives.next().is_none() && self.position.threats_at(block, self.attacker).has(Threats::FOUR);
        if goes_on { self.play_four(block, length) } else { None }
    }

    /// Tries the fours that have a follow-up and build on the last one, those with a three first.
    fn try_fours(&mut self, last: Option<Cell>, length: i32) -> Option<Win> {
        let best = self.position.cells_with(self.attacker, Threats::FOUR_THREE);
        let rest = self.position.cells_with(self.attacker, Threats::FOUR_PLUS) - best;
        let reach = self.position.rules().row().length;
        let related = rest.iter().filter(|&cell| last.is_none_or(|last| in_line(cell, last, reach)));
        best.iter().chain(related).find_map(|cell| self.play_four(cell, length))
    }

    fn play_four(&mut self, first: Cell, length: i32) -> Option<Win> {
        if self.tries == 0 || self.tracker.is_spent() {
            return None;
        }
        self.tries -= 1;
        self.play(first);
        let fives = self.position.cells_with(self.attacker, Threats::FIVE);
        let mut cells = fives.iter();
        let plies = match (cells.next(), cells.next()) {
            (Some(block), None) => {
                self.play(block);
                let rest = self.attack(Some(first), length - 1);
                self.position.undo();
                rest.map(|win| win.plies + 2)
            }
            _ => Some(3),
        };
        self.position.undo();
        let plies = plies?;
        self.note(|_| fives | CellSet::from_iter([first]));
        Some(Win { first, plies })
    }

    #[inline]
    fn play(&mut self, cell: Cell) {
        self.tracker.count_node();
        self.position.play(cell);
    }

    fn note(&mut self, cells: impl FnOnce(&Position) -> CellSet) {
        if let Some(zone) = &mut self.zone {
            *zone = *zone | cells(self.position);
        }
    }
}

/// Whether one row of `length` can hold both cells.
fn in_line(a: Cell, b: Cell, length: usize) -> bool {
    let (dx, dy) = (a.x().abs_diff(b.x()), a.y().abs_diff(b.y()));
    (dx == 0 || dy == 0 || dx == dy) && dx.max(dy) < length
}
