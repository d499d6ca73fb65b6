//! The proof search. It answers one question: can the attacker force a win in so many moves?

use std::time::Instant;

use super::grid::{EVERYWHERE, Grid, Square, Squares, first, members, several};
use super::position::Position;
use super::survey::{Survey, dominators, pair_off_twins};
use super::table::{Known, Table};

/// More moves than any game has. It is never counted down, so that all such searches share their proofs.
pub const UNLIMITED: u8 = 63;
/// Nodes between looks at the clock.
const CLOCK_INTERVAL: u64 = 512;

/// The search ran out of nodes or of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spent;

/// A proof that the attacker wins.
#[derive(Clone, Copy, Debug)]
pub struct Win {
    /// The move that it starts with, whoever is to move.
    pub square: Square,
    /// The attacker needs no more moves than this.
    pub moves: u8,
    /// One more defending stone outside these squares would leave the proof standing. Where the defender has
    /// no counterplay, so would any number.
    pub zone: Squares,
}

impl Win {
    /// The same proof, one attacking move earlier.
    fn after_attack(self, square: Square) -> Win {
        Win { square, moves: self.moves + 1, zone: self.zone | 1 << square }
    }
}

/// The defender's prospects, on its turn.
#[derive(Clone, Copy, Debug)]
pub enum Defence {
    Holds(Square),
    Fails(Win),
}

/// The state of a proof search for one variant.
pub struct Prover {
    pub grid: Grid,
    table: Table,
    /// Between squares of equal weight, the higher preference is tried first.
    pub preference: [u8; 64],
    pub nodes: u64,
    pub node_limit: u64,
    pub deadline: Option<Instant>,
}

impl Prover {
    pub fn new(grid: Grid, table: Table) -> Prover {
        Prover { grid, table, preference: [0; 64], nodes: 0, node_limit: u64::MAX, deadline: None }
    }

    /// A win in at most `moves` for the attacker, who is to move.
    pub fn attack(&mut self, mut position: Position, moves: u8) -> Result<Option<Win>, Spent> {
        self.count_node()?;
        if moves <= 2 || position.attacker.lacking(1) != 0 {
            return Ok(self.threat_sequence(&position, moves));
        }
        position.trim(&self.grid, moves);
        let blocks = position.gaps(&self.grid, position.defender.lacking(1));
        if blocks != 0 {
            return self.attack_at(position, first(blocks), moves);
        }
        if !position.has_counterplay() {
            pair_off_twins(&self.grid, &mut position);
        }
        let key =
            position.key(position.gaps(&self.grid, position.attacker.open() | position.defender.open()));
        match self.table.get(key) {
            Some(Known::Win(win)) if win.moves <= moves => return Ok(Some(win)),
            Some(Known::NoWinWithin(searched)) if searched >= moves => return Ok(None),
            _ => {}
        }
        let win = match self.threat_sequence(&position, moves) {
            None => self.try_attacks(position, moves)?,
            win => win,
        };
        self.table.put(key, win.map_or(Known::NoWinWithin(moves), Known::Win));
        Ok(win)
    }

    /// A win in at most `moves` that starts on `square`, which must not complete a line.
    pub fn attack_at(&mut self, position: Position, square: Square, moves: u8) -> Result<Option<Win>, Spent> {
        let left = if moves == UNLIMITED { moves } else { moves - 1 };
        Ok(match self.defend(position.attacked(&self.grid, square), left)? {
            Defence::Holds(_) => None,
            Defence::Fails(win) => Some(win.after_attack(square)),
        })
    }

    fn try_attacks(&mut self, position: Position, moves: u8) -> Result<Option<Win>, Spent> {
        let own = Survey::new(&self.grid, &position.attacker, position.empty);
        let mut candidates = own.promising();
        if candidates == 0 {
            return Ok(None);
        }
        let mut weights = own.weights;
        if position.has_counterplay() {
            if self.attack(position.blocking_only(), moves)?.is_none() {
                return Ok(None);
            }
            let other = Survey::new(&self.grid, &position.defender, position.empty);
            if !own.is_blockable() {
                candidates |= other.live;
            }
            weights = blend(&own, &other, 2);
        }
        let lines = position.attacker.open() | position.defender.open();
        let mut failed = 0;
        while let Some(square) = self.heaviest(&weights, candidates) {
            if dominators(&self.grid, lines, square) & failed == 0 {
                if let Some(win) = self.attack_at(position, square, moves)? {
                    return Ok(Some(win));
                }
            }
            failed |= self.grid.orbit(square, position.symmetries);
            candidates &= !failed;
        }
        Ok(None)
    }

    /// Whether the defender, who is to move, can survive `moves` more of the attacker's, at least one.
    pub fn defend(&mut self, position: Position, moves: u8) -> Result<Defence, Spent> {
        self.count_node()?;
        let wins = position.gaps(&self.grid, position.defender.lacking(1));
        if wins != 0 {
            return Ok(Defence::Holds(first(wins)));
        }
        let threats = position.gaps(&self.grid, position.attacker.lacking(1));
        if threats == 0 {
            return self.try_defences(position, moves);
        }
        let block = first(threats);
        Ok(match self.attack(position.defended(&self.grid, block), moves)? {
            None => Defence::Holds(block),
            Some(win) => Defence::Fails(self.despite_block(&position, block, win)),
        })
    }

    fn try_defences(&mut self, position: Position, moves: u8) -> Result<Defence, Spent> {
        let other = Survey::new(&self.grid, &position.attacker, position.empty);
        if other.is_blockable() {
            let block = self.heaviest(&other.weights, other.live);
            return Ok(Defence::Holds(block.unwrap_or(first(position.empty))));
        }
        let (mut weights, mut candidates, mut zone) = (other.weights, other.live, 0);
        if position.has_counterplay() {
            if let Some(win) = self.threat_sequence(&position.swapped(), UNLIMITED) {
                return Ok(Defence::Holds(win.square));
            }
            let own = Survey::new(&self.grid, &position.defender, position.empty);
            (weights, candidates, zone) = (blend(&other, &own, 4), candidates | own.live, EVERYWHERE);
        }
        let mut longest = Win { square: 0, moves: 0, zone };
        while let Some(square) = self.heaviest(&weights, candidates) {
            let Some(win) = self.attack(position.defended(&self.grid, square), moves)? else {
                return Ok(Defence::Holds(square));
            };
            // The same proof beats every other defence outside its zone.
            candidates &= win.zone & !(1 << square);
            longest.zone |= win.zone;
            if win.moves > longest.moves {
                (longest.square, longest.moves) = (square, win.moves);
            }
        }
        Ok(Defence::Fails(longest))
    }

    /// A win in at most `moves` by threats that each leave one reply, each growing out of the one before.
    ///
    /// It misses no win in one or two moves; longer ones may be left to the full search.
    fn threat_sequence(&mut self, position: &Position, moves: u8) -> Option<Win> {
        let wins = position.gaps(&self.grid, position.attacker.lacking(1));
        if wins != 0 && moves > 0 {
            return Some(Win { square: first(wins), moves: 1, zone: 1 << first(wins) });
        }
        self.threaten(position, moves, self.grid.lines)
    }

    fn threaten(&mut self, position: &Position, moves: u8, related: u128) -> Option<Win> {
        let pairs = position.attacker.lacking(2);
        if moves < 2 || pairs & related == 0 {
            return None;
        }
        let mut candidates = position.gaps(&self.grid, pairs & related);
        let blocks = position.gaps(&self.grid, position.defender.lacking(1));
        if several(blocks) {
            return None;
        } else if blocks != 0 {
            candidates &= blocks;
        }
        let threats_from =
            |grid: &Grid, square: Square| position.gaps(grid, pairs & grid.through[square]) & !(1 << square);
        for square in members(candidates) {
            let threats = threats_from(&self.grid, square);
            if several(threats) {
                let (block, last) = (first(threats), first(threats & (threats - 1)));
                let win = Win { square: last, moves: 1, zone: 1 << last };
                let after = position.attacked(&self.grid, square);
                return Some(self.despite_block(&after, block, win).after_attack(square));
            }
        }
        let triples = position.attacker.lacking(3);
        for square in members(candidates) {
            if moves < 3 || triples & self.grid.through[square] == 0 {
                continue;
            }
            self.nodes += 1;
            let block = first(threats_from(&self.grid, square));
            let after = position.attacked(&self.grid, square);
            if let Some(win) =
                self.threaten(&after.defended(&self.grid, block), moves - 1, self.grid.through[square])
            {
                return Some(self.despite_block(&after, block, win).after_attack(square));
            }
        }
        None
    }

    /// Carries `win` back over the defender's forced `block` in `position`.
    fn despite_block(&self, position: &Position, block: Square, win: Win) -> Win {
        // With one more stone on these, the defender would complete a line instead of blocking.
        let counters = position.gaps(&self.grid, position.defender.lacking(2));
        Win { square: block, moves: win.moves, zone: win.zone | 1 << block | counters }
    }

    #[inline]
    fn heaviest(&self, weights: &[u16; 64], among: Squares) -> Option<Square> {
        let rank = |square: Square| {
            usize::from(weights[square]) << 16 | usize::from(self.preference[square]) << 8 | square
        };
        members(among).map(rank).max().map(|rank| rank % 64)
    }

    #[inline]
    fn count_node(&mut self) -> Result<(), Spent> {
        self.nodes += 1;
        let late = self.nodes % CLOCK_INTERVAL == 0 && self.deadline.is_some_and(|end| Instant::now() >= end);
        if late || self.nodes > self.node_limit { Err(Spent) } else { Ok(()) }
    }
}

fn blend(attacker: &Survey, defender: &Survey, k: u32) -> [u16; 64] {
    std::array::from_fn(|square| 4 * attacker.weights[square] + k as u16 * defender.weights[square])
}
