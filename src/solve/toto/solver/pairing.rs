//! Proving a draw without search, by a pair of squares on every line.
//!
//! A defender who answers one square of each pair with the other blocks every line. Lines that overlap can share
//! a pair, so the task is to match two squares to each such bundle of lines, and augmenting paths do that exactly.

use arrayvec::ArrayVec;

use super::grid::{Grid, Lines, Squares, each_line, first, members, several};

/// The largest board has squares for 24 pairs, and one stone closes four bundles.
const MOST_BUNDLES: usize = 28;
/// Those four bundles wanted eight squares, and the stone takes one.
const MOST_RELIEF: u32 = 7;
/// The replies that are tried for a complete pairing. More seldom answer any further attack.
const REPLIES: usize = 6;

/// The attacks after which no reply is found that leaves a pair on each of the attacker's `lines`.
///
/// It works backwards from the reply: the pairs that follow one reply answer every attack that they can spare.
pub fn unanswered(grid: &Grid, lines: Lines, empty: Squares) -> Squares {
    let Some(pairing) = Pairing::new(grid, lines, empty, MOST_RELIEF) else { return empty };
    if pairing.shortfall == 0 {
        return 0;
    }
    let (relief, mut replies, mut attacks) = (pairing.relief(), pairing.contested, empty);
    for _ in 0..REPLIES {
        let Some(reply) = members(replies).max_by_key(|&reply| relief[reply]) else { break };
        if attacks == 0 || u32::from(relief[reply]) <= pairing.shortfall {
            break;
        }
        replies &= !(1 << reply);
        if let Some(after) = Pairing::new(grid, lines & !grid.through[reply], empty & !(1 << reply), 0) {
            attacks &= !after.spare();
        }
    }
    attacks
}

/// Lines of one row, column or diagonal that share a pair.
#[derive(Clone, Copy)]
struct Bundle {
    /// The numbers of its first and its last line.
    ends: [u8; 2],
    /// The empty squares on all of its lines.
    shared: Squares,
    /// Those that it has been given.
    held: Squares,
}

/// As many squares as can be given to the bundles of the attacker's lines, two to each.
#[derive(Clone)]
struct Pairing {
    bundles: ArrayVec<Bundle, MOST_BUNDLES>,
    /// The bundle that holds each square that is not free.
    holders: [u8; 64],
    free: Squares,
    /// How many squares the bundles still lack. With none the attacker cannot win.
    shortfall: u32,
    /// The squares that are too few for the bundles that want them.
    contested: Squares,
}

impl Pairing {
    /// The best pairing of `lines`, unless it falls short by more than `allowance`.
    fn new(grid: &Grid, lines: Lines, empty: Squares, allowance: u32) -> Option<Pairing> {
        let mut pairing =
            Pairing { bundles: ArrayVec::new(), holders: [0; 64], free: empty, shortfall: 0, contested: 0 };
        pairing.gather(grid, lines)?;
        pairing.split(grid);
        for bundle in 0..pairing.bundles.len() {
            for _ in 0..2 {
                let mut seen = pairing.contested;
                if !pairing.augment(bundle, &mut seen) {
                    (pairing.shortfall, pairing.contested) = (pairing.shortfall + 1, seen);
                    if pairing.shortfall > allowance {
                        return None;
                    }
                }
            }
        }
        Some(pairing)
    }

    /// The squares that the pairs can do without, one at a time.
    fn spare(&self) -> Squares {
        let mut spare = self.free;
        loop {
            let before = spare;
            for bundle in &self.bundles {
                spare |= if bundle.shared & spare != 0 { bundle.held } else { 0 };
            }
            if spare == before {
                return spare;
            }
        }
    }

    /// For each square, by how much a defending stone there would lower the demand for contested squares.
    fn relief(&self) -> [u8; 64] {
        let mut relief = [0; 64];
        for bundle in self.bundles.iter().filter(|bundle| bundle.shared & !self.contested == 0) {
            members(bundle.shared).for_each(|square| relief[square] += 2);
        }
        relief
    }

    /// Bundles the `lines`, unless they make too many. Lines that cross share one square at most, so stay apart.
    fn gather(&mut self, grid: &Grid, lines: Lines) -> Option<()> {
        let mut fits = true;
        each_line(lines, |line| {
            let gaps = grid.squares[line] & self.free;
            match self.bundles.last_mut() {
                Some(last) if several(last.shared & gaps) => {
                    (last.ends[1], last.shared) = (line as u8, last.shared & gaps);
                }
                _ => {
                    fits &=
                        self.bundles.try_push(Bundle { ends: [line as u8; 2], shared: gaps, held: 0 }).is_ok()
                }
            }
        });
        fits.then_some(())
    }

    /// Gives an outer line a pair of its own, where squares that no bundle wants allow it. The bundle's other lines
    /// then gain such a square too, so that together they need one of the shared squares and not two.
    fn split(&mut self, grid: &Grid) {
        let mut unwanted = self.bundles.iter().fold(self.free, |left, bundle| left & !bundle.shared);
        for index in 0..self.bundles.len() {
            let [low, high] = self.bundles[index].ends.map(usize::from);
            if high - low < 2 {
                continue;
            }
            for [alone, next, far] in [[low, low + 1, high], [high, high - 1, low]] {
                let (own, rest) = (grid.squares[alone], grid.squares[next] & grid.squares[far]);
                if several(own & !rest & unwanted) && rest & !own & unwanted != 0 && !self.bundles.is_full() {
                    self.bundles[index].shared = rest & self.free;
                    self.bundles.push(Bundle { ends: [alone as u8; 2], shared: own & self.free, held: 0 });
                    unwanted &= !(own | rest);
                    break;
                }
            }
        }
    }

    /// Gives a bundle one more square: a free one, or one whose holder can be given another in the same way.
    fn augment(&mut self, bundle: usize, seen: &mut Squares) -> bool {
        let shared = self.bundles[bundle].shared;
        let square = if shared & self.free != 0 {
            first(shared & self.free)
        } else {
            let fresh = shared & !*seen & !self.bundles[bundle].held;
            *seen |= shared;
            let Some(square) = members(fresh).find(|&square| self.augment(self.holders[square].into(), seen))
            else {
                return false;
            };
            self.bundles[usize::from(self.holders[square])].held &= !(1 << square);
            square
        };
        self.free &= !(1 << square);
        self.bundles[bundle].held |= 1 << square;
        self.holders[square] = bundle as u8;
        true
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::Rules;
    use crate::solve::toto::solver::line_state::LineState;
    use crate::testing::{random_board, rng};

    fn assert_blocks(pairing: &Pairing, grid: &Grid, lines: Lines, empty: Squares) {
        let pairs = || pairing.bundles.iter().map(|bundle| bundle.held);
        assert!(pairs().all(|pair| pair.count_ones() == 2 && pair & !empty == 0));
        assert_eq!(pairs().fold(0, |all, pair| all | pair).count_ones() as usize, 2 * pairs().len());
        each_line(lines, |line| assert!(pairs().any(|pair| pair & !grid.squares[line] == 0)));
    }

    #[test]
    fn a_complete_pairing_blocks_every_line_and_can_lose_just_its_spare_squares() {
        let (mut rng, mut counts) = (rng(6), [0; 2]);
        for (size, length) in [(5, 4), (6, 4), (6, 5), (7, 4), (7, 5), (7, 6)].repeat(200) {
            let rules = Rules::toto(size, length).unwrap();
            let (grid, board) = (Grid::new(rules), random_board(rules, rng.random_range(4..20), &mut rng));
            let LineState { attacker, empty, .. } = LineState::new(&grid, &board, board.to_move());
            let Some(pairing) = Pairing::new(&grid, attacker.open(), empty, 0) else { continue };
            assert_blocks(&pairing, &grid, attacker.open(), empty);
            for square in members(empty & !pairing.free) {
                let (mut without, holder) = (pairing.clone(), usize::from(pairing.holders[square]));
                without.bundles.iter_mut().for_each(|bundle| bundle.shared &= !(1 << square));
                without.bundles[holder].held &= !(1 << square);
                let is_spare = pairing.spare() >> square & 1 == 1;
                assert_eq!(without.augment(holder, &mut 0), is_spare, "{board:?}");
                if is_spare {
                    assert_blocks(&without, &grid, attacker.open(), empty & !(1 << square));
                }
                counts[usize::from(is_spare)] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count > 100), "needed and spare: {counts:?}");
    }
}
