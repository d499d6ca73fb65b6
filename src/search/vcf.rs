//! The search for a victory by consecutive fours (VCF), and for the moves that could stop one.

use std::collections::BTreeSet;

use super::limits::LimitTracker;
use super::quick_vcf::{MAX_FOURS_TRIED, promises_win};
use super::tactics::allowed_with;
use crate::game::{Cell, CellSet, Side};
use crate::position::{Position, Threats};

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
    Vcf::new(position, tracker).attack(None, length)
}

/// The same in a quiet position, at a fraction of the cost, and missing a few more.
#[inline]
pub(super) fn find_likely_win(
    position: &mut Position,
    tracker: &mut LimitTracker,
    length: i32,
) -> Option<Win> {
    promises_win(position, position.to_move(), tracker, length)
        .then(|| find_win(position, tracker, length))?
}

/// The same with every order of every four, up to `tries` of them. `dead_ends` are the positions that
/// earlier calls searched to the end in vain, so each call goes on where the last one stopped.
pub(super) fn find_any_win(
    position: &mut Position,
    tracker: &mut LimitTracker,
    tries: u32,
    dead_ends: &mut BTreeSet<u64>,
) -> Option<Win> {
    Vcf { tries, dead_ends: Some(dead_ends), ..Vcf::new(position, tracker) }.attack(None, i32::MAX)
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
    promises_win(position, !position.to_move(), tracker, length)
        .then(|| defences(position, tracker, length, None))?
}

/// The same, and the threat may need any fours in any order.
pub(super) fn find_any_defences(
    position: &mut Position,
    tracker: &mut LimitTracker,
) -> Option<(CellSet, u32)> {
    defences(position, tracker, i32::MAX, Some(&mut BTreeSet::new()))
}

#[inline]
fn defences(
    position: &mut Position,
    tracker: &mut LimitTracker,
    length: i32,
    dead_ends: Option<&mut BTreeSet<u64>>,
) -> Option<(CellSet, u32)> {
    position.pass();
    let mut search = Vcf { passes: 1, zone: Some(CellSet::EMPTY), dead_ends, ..Vcf::new(position, tracker) };
    let found = search.attack(None, length).zip(search.zone);
    position.pass();
    found.map(|(win, zone)| (zone & position.empty_cells(), win.plies + 1))
}

/// Whether `attacker` has a four with a follow-up or, in renju, one whose block may be forbidden.
#[inline(always)]
fn has_prospects(position: &Position, attacker: Side) -> bool {
    let own = position.threats(attacker);
    own.has(Threats::FOUR_PLUS | Threats::OPEN_FOUR)
        || position.is_restricted(!attacker)
            && own.has(Threats::FOUR)
            && position.threats(!attacker).has(Threats::SUSPECT)
}

struct Vcf<'a> {
    position: &'a mut Position,
    tracker: &'a mut LimitTracker,
    attacker: Side,
    tries: u32,
    /// The moves that stand for any stone, and so count towards the stone limit.
    passes: usize,
    /// When wanted: the cells that the win depends on, gathered on the way back from it.
    zone: Option<CellSet>,
    /// When every four is tried.
    dead_ends: Option<&'a mut BTreeSet<u64>>,
}

impl<'a> Vcf<'a> {
    #[inline]
    fn new(position: &'a mut Position, tracker: &'a mut LimitTracker) -> Vcf<'a> {
        let attacker = position.to_move();
        Vcf { position, tracker, attacker, tries: MAX_FOURS_TRIED, passes: 0, zone: None, dead_ends: None }
    }

    /// The attacker is to move, has no five, and last made a four at `last`.
    fn attack(&mut self, last: Option<Cell>, length: i32) -> Option<Win> {
        // The quickest win is a four, any answer and the five.
        if self.position.plies_left() < 3 + self.passes {
            return None;
        }
        let (attacker, defender) = (self.attacker, !self.attacker);
        let own = self.position.threats(attacker);
        let win = if self.position.threats(defender).has(Threats::FIVE) {
            self.block_with_four(length)
        } else if own.has(Threats::OPEN_FOUR)
            && let Some(first) = allowed_with(self.position, Threats::OPEN_FOUR)
        {
            self.note(|position| position.open_four_blocks(attacker));
            Some(Win { first, plies: 3 })
        } else if self.dead_ends.is_some() {
            self.try_all_fours(last)
        } else if has_prospects(self.position, attacker) && length > 0 {
            self.try_fours(last, length)
        } else {
            None
        }?;
        self.note(|position| position.cells_with(defender, Threats::FOUR) | position.suspects(defender));
        Some(win)
    }

    /// The defender's block made a four. The attack goes on only if blocking that makes one too.
    fn block_with_four(&mut self, length: i32) -> Option<Win> {
        self.position.five_blocks().into_iter().find_map(|block| {
            let goes_on = self.position.threats_at(block, self.attacker).has(Threats::FOUR);
            if goes_on { self.play_four(block, length) } else { None }
        })
    }

    /// Tries the fours that have a follow-up and build on the last one, those with a three first. In
    /// renju white also tries those that point at a forbidden cell.
    fn try_fours(&mut self, last: Option<Cell>, length: i32) -> Option<Win> {
        let best = self.position.cells_with(self.attacker, Threats::FOUR_THREE);
        let rest = self.position.cells_with(self.attacker, Threats::FOUR_PLUS) - best;
        let reach = self.position.rules().row().length;
        let is_related = |cell: Cell| last.is_none_or(|last| cell.is_in_line(last, reach));
        let win = best
            .iter()
            .chain(rest.iter().filter(|&cell| is_related(cell)))
            .find_map(|cell| self.play_four(cell, length));
        if win.is_some() || !self.position.is_restricted(!self.attacker) {
            return win;
        }
        let (suspects, fours) =
            (self.position.suspects(!self.attacker), self.position.cells_with(self.attacker, Threats::FOUR));
        let untried = (fours - best).iter().filter(|&cell| !(rest.contains(cell) && is_related(cell)));
        let mut traps = untried.filter(|&cell| {
            suspects.iter().any(|suspect| suspect != cell && cell.is_in_line(suspect, reach))
        });
        traps.find_map(|cell| self.play_four(cell, length))
    }

    fn try_all_fours(&mut self, last: Option<Cell>) -> Option<Win> {
        let (hash, reach) = (self.position.hash(), self.position.rules().row().length);
        if self.dead_ends.as_ref()?.contains(&hash) {
            return None;
        }
        let fours = self.position.cells_with(self.attacker, Threats::FOUR);
        let related: CellSet =
            fours.iter().filter(|&cell| last.is_some_and(|last| cell.is_in_line(last, reach))).collect();
        let win =
            related.iter().chain((fours - related).iter()).find_map(|cell| self.play_four(cell, i32::MAX));
        if win.is_none() && self.tries > 0 {
            self.dead_ends.as_mut()?.insert(hash);
        }
        win
    }

    fn play_four(&mut self, first: Cell, length: i32) -> Option<Win> {
        if self.tries == 0 || self.tracker.is_spent() || self.position.is_forbidden(first) {
            return None;
        }
        self.tries -= 1;
        self.play(first);
        let plies = self.position.five_blocks().into_iter().try_fold(3, |plies: u32, block| {
            self.play(block);
            let rest = self.attack(Some(first), length - 1);
            self.position.undo();
            Some(plies.max(rest?.plies + 2))
        });
        if plies.is_some() {
            self.note(|position| four_zone(position, first));
        }
        self.position.undo();
        let plies = plies?;
        self.note(|position| position.forbidding_zone(first));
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

/// The cells where a stone of the defender, who is to move, could have changed the answers to this `four`.
fn four_zone(position: &Position, four: Cell) -> CellSet {
    if position.rules().row().can_be_shut() {
        return position.star(four);
    }
    let fives = position.cells_with(!position.to_move(), Threats::FIVE);
    let is_forbidden = |&five: &Cell| position.is_forbidden(five);
    fives
        .iter()
        .filter(is_forbidden)
        .fold(fives | CellSet::from_iter([four]), |zone, five| zone | position.forbidding_zone(five))
}
