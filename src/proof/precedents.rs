//! What the checker remembers, so that it need not check a plan again for each far stone of the defender.

use std::collections::HashMap;

use super::plan::Plan;
use super::zones::Zones;
use crate::game::{Board, CellSet};

/// So many are kept for one plan and one set of the attacker's stones, and so many in all.
const MOST_ALIKE: usize = 32;
const MOST_KEPT: usize = 100_000;

/// Positions with the defender to move in which a plan was checked, by that plan and the attacker's stones.
#[derive(Default)]
pub struct Precedents {
    by_attack: HashMap<(CellSet, Plan), Vec<Precedent>>,
    count: usize,
}

struct Precedent {
    defence: CellSet,
    /// None if the check failed.
    zones: Option<Zones>,
}

impl Precedents {
    /// The zones of `plan` on `board`, if it has won a position that lacks only stones which it can bear.
    pub fn cover(&self, board: &Board, plan: &Plan) -> Option<Zones> {
        let defence = board.stones(board.to_move());
        self.alike(board, plan).iter().rev().filter(|known| (known.defence - defence).is_empty()).find_map(
            |known| {
                (defence - known.defence)
                    .iter()
                    .try_fold(known.zones?, |zones, stone| zones.less(board.rules(), stone))
            },
        )
    }

    /// Fewer stones of the defender with which `plan` is worth checking: those that the most alike precedent has too.
    pub fn common_defence(&self, board: &Board, plan: &Plan) -> Option<CellSet> {
        let (defence, alike) = (board.stones(board.to_move()), self.alike(board, plan));
        let common = alike.iter().map(|known| known.defence & defence).max_by_key(CellSet::len)?;
        (common != defence && alike.iter().all(|known| known.defence != common)).then_some(common)
    }

    /// Notes how the check of `plan` on `board` came out.
    pub fn add(&mut self, board: &Board, plan: &Plan, zones: Option<Zones>) {
        if self.count == MOST_KEPT {
            *self = Precedents::default();
        }
        let alike = self.by_attack.entry((board.stones(!board.to_move()), plan.clone())).or_default();
        if alike.len() == MOST_ALIKE {
            // One with fewer stones covers more.
            let fullest = (0..MOST_ALIKE).rev().max_by_key(|&at| alike[at].defence.len());
            alike.remove(fullest.expect("there are some"));
        } else {
            alike.reserve_exact(1);
            self.count += 1;
        }
        alike.push(Precedent { defence: board.stones(board.to_move()), zones });
    }

    fn alike(&self, board: &Board, plan: &Plan) -> &[Precedent] {
        self.by_attack.get(&(board.stones(!board.to_move()), plan.clone())).map_or(&[], Vec::as_slice)
    }
}
