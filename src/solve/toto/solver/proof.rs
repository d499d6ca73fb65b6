//! The proof search. It answers one question: can the attacker force a win in so many moves?

use super::grid::{EVERYWHERE, Grid, Square, Squares, each_line, first, members};
use super::line_state::LineState;
use super::pairing::unanswered;
use super::survey::{COMPLETE, Survey, dominators};
use super::table::{Known, ProofTable};
use super::threats::{self, Win};
use crate::clock::Instant;

/// More moves than any game has. It is never counted down, so that all such searches share their proofs.
const UNLIMITED: u8 = 63;
/// Nodes between looks at the clock: well under a millisecond.
const POLL_NODES: u64 = 256;
/// In ordering moves, the attacker's lines count this many times as much as the defender's.
const ATTACKING_LINES: u16 = 4;
/// What a defence gains in that order by making a threat, and by each line that it brings to the brink of one.
const COUNTERPLAY: [u16; 2] = [112, 24];
/// From this potential up a win is likely enough to look for it with fewer moves first.
const PROMISING: u16 = 240;
/// Searches of fewer moves than this are too small to gain by that.
const DEEP: u8 = 5;

/// The search ran out of nodes or of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spent;

/// How far the attacker looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reach {
    /// Its moves, the winning one included.
    moves: u8,
    /// The candidates tried at each turn. A win is a proof at any width; the lack of one, only at full width.
    width: u8,
}

impl Reach {
    const FULL_WIDTH: u8 = u8::MAX;
    /// Any win at all.
    pub const UNLIMITED: Reach = Reach::moves(UNLIMITED);

    /// Any win in at most `moves`.
    pub const fn moves(moves: u8) -> Reach {
        Reach { moves, width: Reach::FULL_WIDTH }
    }

    /// The same length with fewer candidates, if it has more than a few.
    pub fn narrower(self) -> Option<Reach> {
        [8, 3].into_iter().find(|&width| width < self.width).map(|width| Reach { width, ..self })
    }

    fn after_move(self) -> Reach {
        Reach { moves: if self.moves == UNLIMITED { UNLIMITED } else { self.moves - 1 }, ..self }
    }

    /// Where the table keeps a failure at this width, apart from the proofs at `key`.
    fn failure_key(self, key: u64) -> u64 {
        key ^ u64::from(Reach::FULL_WIDTH - self.width)
    }
}

/// The defender's prospects, on its turn.
#[derive(Clone, Copy, Debug)]
pub enum Defence {
    Holds(Square),
    Fails(Win),
}

/// The state of a proof search for one variant.
pub struct ProofSearch {
    pub grid: Grid,
    table: ProofTable,
    /// Between squares of equal weight, the higher preference is tried first.
    pub preference: [u8; 64],
    pub nodes: u64,
    pub node_limit: u64,
    pub deadline: Option<Instant>,
    next_poll: u64,
}

impl ProofSearch {
    pub fn new(grid: Grid, table: ProofTable) -> ProofSearch {
        ProofSearch {
            grid,
            table,
            preference: [0; 64],
            nodes: 0,
            node_limit: 0,
            deadline: None,
            next_poll: 0,
        }
    }

    /// A win within `reach` for the attacker, who is to move.
    pub fn attack(&mut self, mut position: LineState, reach: Reach) -> Result<Option<Win>, Spent> {
        let moves = reach.moves;
        if moves <= 2 || position.attacker.lacking(1) != 0 {
            self.nodes += 1;
            return Ok(self.win_by_threats(&position, moves));
        }
        self.count_node()?;
        position.trim(&self.grid, moves);
        let blocks = position.gaps(&self.grid, position.defender.lacking(1));
        if blocks != 0 {
            return self.attack_at(position, first(blocks), reach);
        }
        let key = position.key(&self.grid);
        for key in [key, reach.failure_key(key)] {
            match self.table.get(key) {
                Some(Known::Win(win)) if win.moves <= moves => return Ok(Some(win)),
                Some(Known::NoWinWithin(searched)) if searched >= moves => return Ok(None),
                _ => {}
            }
        }
        let win = match self.win_by_threats(&position, moves) {
            None => self.try_attacks(position, reach)?,
            win => win,
        };
        match win {
            Some(win) => self.table.put(key, Known::Win(win)),
            None => self.table.put(reach.failure_key(key), Known::NoWinWithin(moves)),
        }
        Ok(win)
    }

    /// A win within `reach` that starts on `square`, which must not complete a line.
    pub fn attack_at(
        &mut self,
        position: LineState,
        square: Square,
        reach: Reach,
    ) -> Result<Option<Win>, Spent> {
        Ok(match self.defend(position.attacked(&self.grid, square), reach.after_move())? {
            Defence::Holds(_) => None,
            Defence::Fails(win) => Some(win.after_attack(square)),
        })
    }

    /// Whether the defender, who is to move, survives every attack within `reach`.
    pub fn defend(&mut self, position: LineState, reach: Reach) -> Result<Defence, Spent> {
        self.nodes += 1;
        let wins = position.gaps(&self.grid, position.defender.lacking(1));
        if wins != 0 {
            return Ok(Defence::Holds(first(wins)));
        }
        let threats = position.gaps(&self.grid, position.attacker.lacking(1));
        if threats == 0 {
            return self.try_defences(position, reach);
        }
        let block = first(threats);
        Ok(match self.attack(position.defended(&self.grid, block), reach)? {
            None => Defence::Holds(block),
            Some(win) => Defence::Fails(win.after_block(&self.grid, &position, block)),
        })
    }

    /// Whether the nodes or the time have run out.
    pub fn is_spent(&self) -> bool {
        self.nodes >= self.node_limit || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn try_attacks(&mut self, position: LineState, reach: Reach) -> Result<Option<Win>, Spent> {
        let attacks = unanswered(&self.grid, position.attacker.open(), position.empty);
        if attacks == 0 {
            return Ok(None);
        }
        let attacker = Survey::new(&self.grid, &position.attacker, position.empty);
        let mut candidates = attacks & !attacker.harmless(attacks);
        if candidates == 0 {
            return Ok(None);
        }
        if attacker.potential >= PROMISING
            && reach.moves >= DEEP
            && let Some(narrower) = reach.narrower()
            && let Some(win) = self.attack(position, narrower)?
        {
            return Ok(Some(win));
        }
        if let Some(danger) = self.win_by_threats(&position.swapped(), UNLIMITED) {
            candidates &= danger.zone;
        }
        let defender = Survey::new(&self.grid, &position.defender, position.empty);
        candidates &= attacker.live | defender.live;
        let weights = blend(&attacker, &defender);
        let mut failed = 0;
        for _ in 0..reach.width {
            let Some(square) = self.heaviest(&weights, candidates & !failed) else { break };
            if dominators(&self.grid, position.open(), square) & failed == 0
                && let Some(win) = self.attack_at(position, square, reach)?
            {
                return Ok(Some(win));
            }
            failed |= self.grid.orbit(square, position.symmetries);
        }
        Ok(None)
    }

    fn try_defences(&mut self, position: LineState, reach: Reach) -> Result<Defence, Spent> {
        if let Some(win) = self.win_by_threats(&position.swapped(), UNLIMITED) {
            return Ok(Defence::Holds(win.square));
        }
        let attacker = Survey::new(&self.grid, &position.attacker, position.empty);
        if attacker.potential < COMPLETE {
            return Ok(Defence::Holds(self.heaviest(&attacker.weights, position.empty).unwrap_or_default()));
        }
        let defender = Survey::new(&self.grid, &position.defender, position.empty);
        let mut weights = blend(&attacker, &defender);
        for square in members(position.gaps(&self.grid, position.defender.lacking(2))) {
            weights[square] += COUNTERPLAY[0];
        }
        each_line(position.defender.lacking(3), |line| {
            members(self.grid.squares[line] & position.empty)
                .for_each(|square| weights[square] += COUNTERPLAY[1]);
        });
        let mut candidates = attacker.live | defender.live;
        let mut longest = Win { square: 0, moves: 0, zone: EVERYWHERE };
        while let Some(square) = self.heaviest(&weights, candidates) {
            let Some(win) = self.attack(position.defended(&self.grid, square), reach)? else {
                return Ok(Defence::Holds(square));
            };
            // The same proof beats every other defence outside its zone.
            candidates &= win.zone & !(1 << square);
            if win.moves > longest.moves {
                (longest.square, longest.moves) = (square, win.moves);
            }
        }
        Ok(Defence::Fails(longest))
    }

    #[inline]
    fn win_by_threats(&mut self, position: &LineState, moves: u8) -> Option<Win> {
        threats::find_win(&self.grid, position, moves, &mut self.nodes)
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
        if self.nodes >= self.next_poll.min(self.node_limit) {
            if self.is_spent() {
                return Err(Spent);
            }
            self.next_poll = self.nodes + POLL_NODES;
        }
        Ok(())
    }
}

#[inline]
fn blend(attacker: &Survey, defender: &Survey) -> [u16; 64] {
    std::array::from_fn(|square| ATTACKING_LINES * attacker.weights[square] + defender.weights[square])
}
