//! A quick look for a victory by consecutive fours (VCF), on the rings alone.
//!
//! Nine searches of fours in ten find nothing, and keeping a whole position current is most of their
//! cost. This proves nothing: it ignores caro's second block and most forbidden cells. It only says
//! whether the real search is worth running.

use arrayvec::ArrayVec;

use super::limits::LimitTracker;
use crate::game::{Cell, Side};
use crate::position::{Patterns, Position, Prospect, Rings, Threats};

/// A crowded board has more orders of fours than are worth trying.
pub(super) const MAX_FOURS_TRIED: u32 = 100;

/// Whether `attacker`, if it were to move in a quiet position, seems to win by at most `length` fours and an open four.
#[inline]
pub(super) fn promises_win(
    position: &Position,
    attacker: Side,
    tracker: &mut LimitTracker,
    length: i32,
) -> bool {
    let own = position.threats(attacker);
    // White's wins by a forbidden block are beyond this look.
    if own.has(Threats::OPEN_FOUR)
        || own.has(Threats::FOUR)
            && position.is_restricted(!attacker)
            && position.threats(!attacker).has(Threats::SUSPECT)
    {
        return true;
    }
    own.has(Threats::FOUR_PLUS)
        && position.simd().run(
            #[inline(always)]
            |_| QuickVcf::of(position, attacker, tracker).begin(position, length),
        )
}

struct QuickVcf<'a> {
    rings: Rings,
    patterns: &'static Patterns,
    attacker: Side,
    reach: usize,
    tracker: &'a mut LimitTracker,
    tries: u32,
    /// The cells that have offered the attacker a four, at the start or along the present line.
    fours: ArrayVec<Cell, 64>,
}

impl QuickVcf<'_> {
    #[inline(always)]
    fn of<'a>(position: &Position, attacker: Side, tracker: &'a mut LimitTracker) -> QuickVcf<'a> {
        QuickVcf {
            rings: position.rings().clone(),
            patterns: position.patterns(),
            attacker,
            reach: position.rules().row().length,
            tracker,
            tries: MAX_FOURS_TRIED,
            fours: position.cells_with(attacker, Threats::FOUR).iter().take(64).collect(),
        }
    }

    #[inline(always)]
    fn begin(&mut self, position: &Position, length: i32) -> bool {
        let attacker = self.attacker;
        self.attack(self.among(|cell| position.threats_at(cell, attacker).has(Threats::FOUR_PLUS)), length)
    }

    /// A bit for each of `fours` that passes `test`.
    #[inline(always)]
    fn among(&self, test: impl Fn(Cell) -> bool) -> u64 {
        self.fours.iter().rfold(0, |bits, &cell| bits << 1 | u64::from(test(cell)))
    }

    /// Tries those of `fours` whose bit is in `candidates`. The defender has no five.
    fn attack(&mut self, mut candidates: u64, length: i32) -> bool {
        let (mut with_three, mut lively) = (0, ArrayVec::<(Cell, Prospect), 64>::new());
        while candidates != 0 {
            let at = candidates.trailing_zeros();
            candidates &= candidates - 1;
            let cell = self.fours[at as usize];
            if !self.rings.is_empty(cell) {
                continue;
            }
            let prospect = self.rings.prospect(self.patterns, cell, self.attacker);
            if prospect.threats.has(Threats::OPEN_FOUR) {
                return true;
            } else if prospect.threats.has(Threats::FOUR_PLUS) {
                with_three |= u64::from(prospect.threats.has(Threats::FOUR_THREE)) << at;
                lively.push((cell, prospect));
            }
        }
        length > 0
            && lively.iter().any(|&(cell, prospect)| self.play_four(cell, prospect, with_three, length))
    }

    /// `pending` are the candidates that stay so, whether or not they are in line with this `four`.
    fn play_four(&mut self, four: Cell, mut prospect: Prospect, pending: u64, length: i32) -> bool {
        let Some(block) = prospect.fives.next().filter(|_| self.tries > 0 && !self.tracker.is_spent()) else {
            return false;
        };
        self.tries -= 1;
        self.tracker.count_node();
        let (attacker, known) = (self.attacker, self.fours.len());
        for cell in prospect.fours {
            if !self.fours.contains(&cell) {
                let _ = self.fours.try_push(cell);
            }
        }
        let candidates =
            pending | self.among(|cell| cell.is_in_line(four, self.reach) & (cell != four) & (cell != block));
        let wins = candidates != 0 && {
            self.rings.toggle(four, attacker);
            self.rings.toggle(block, !attacker);
            let mut counters = self.rings.prospect(self.patterns, block, !attacker).fives;
            let wins = match (counters.next(), counters.next()) {
                (None, _) => self.attack(candidates, length - 1),
                (Some(counter), None) => {
                    let prospect = self.rings.prospect(self.patterns, counter, attacker);
                    prospect.threats.has(Threats::OPEN_FOUR)
                        || self.play_four(counter, prospect, candidates, length - 1)
                }
                _ => false,
            };
            self.rings.toggle(block, !attacker);
            self.rings.toggle(four, attacker);
            wins
        };
        self.fours.truncate(known);
        wins
    }
}
