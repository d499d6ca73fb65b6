//! How many more stones of the defender a win can bear, and where.
//!
//! A further stone can spoil a win in three ways. It can take a cell that the attacker needs. It can help to
//! fill a window, which is as many cells in a line as a winning row has. Or it can change what the rules say
//! of a move: it may shut a five in caro, and make or unmake a forbidden cell in renju.

use std::array::from_fn;
use std::ops::BitOr;

use crate::game::{Board, Cell, CellSet, Direction, RowKind, Rules, Side, Size};
use crate::simd::Simd;

const ZONES: usize = 4;

/// The relevance zones of a win, each of which holds the one before.
///
/// The win stands if the defender gets further stones, provided that no window has more than `k` of them in zone `k`.
/// The zone after the last is the whole board.
#[derive(Clone, Copy)]
pub struct Zones([CellSet; ZONES]);

impl Zones {
    /// For a win that no stone is known to spoil.
    pub const NONE: Zones = Zones([CellSet::EMPTY; ZONES]);

    /// For a win that bears no stone on `cells`.
    pub fn of(cells: CellSet) -> Zones {
        Zones([cells; ZONES])
    }

    /// Where a single stone could spoil the win.
    pub fn innermost(&self) -> CellSet {
        self.0[0]
    }

    /// The zones that are left when one stone, which may lie anywhere outside the innermost, is spoken for.
    pub fn less_one_stone(&self) -> Zones {
        Zones(from_fn(|k| self.zone(k + 1)))
    }

    /// The zones that are left after this very `stone`, if the win bears it. It counts only in its own lines.
    pub fn less(&self, rules: Rules, stone: Cell) -> Option<Zones> {
        let first = (0..ZONES).find(|&k| self.0[k].contains(stone)).unwrap_or(ZONES).checked_sub(1)?;
        let lines = lines(rules.size(), stone, rules.row().length as i32 - 1);
        Some(Zones(from_fn(|k| if k < first { self.0[k] } else { self.0[k] | self.zone(k + 1) & lines })))
    }

    fn zone(&self, k: usize) -> CellSet {
        self.0.get(k).copied().unwrap_or_else(|| Size::LARGEST.cells())
    }

    /// For the side to move, who wins on `five`. It must stay empty, and the defender must have filled no window.
    pub fn of_five(board: &Board, five: Cell) -> Zones {
        let (rules, mut needed) = (board.rules(), CellSet::from_iter([five]));
        let (own, empty) = (board.stones(!board.to_move()), board.empty_cells() - needed);
        if rules.row().can_be_shut() {
            needed = star(rules.size(), five);
        }
        let windows = Simd::detect().run(
            #[inline(always)]
            |_| windows(own, empty, rules.row().length),
        );
        windows | Zones::of(needed)
    }

    /// For a move of the attacker, who is to move, on `cell`. It must stay empty and allowed.
    pub fn of_attack(board: &Board, cell: Cell) -> Zones {
        let stones = Side::BOTH.map(|side| board.stones(side));
        let is_restricted = board.rules().row().kind == RowKind::Renju && board.to_move() == Side::First;
        // White's stones add no line to a black move. They can only make a false three real, and that takes two.
        let is_at_risk = is_restricted && !crossing_threes(board.rules().size(), stones, cell).is_empty();
        if is_at_risk { Zones::of_ruling(board, cell) } else { Zones::of(CellSet::from_iter([cell])) }
    }

    /// For renju's ruling on a black move on the empty `cell`, which must stay as it is.
    pub fn of_ruling(board: &Board, cell: Cell) -> Zones {
        Zones::of(ruling_cells(board.rules().size(), Side::BOTH.map(|side| board.stones(side)), cell))
    }
}

impl BitOr for Zones {
    type Output = Zones;

    #[inline]
    fn bitor(self, other: Zones) -> Zones {
        Zones(from_fn(|k| self.0[k] | other.0[k]))
    }
}

/// Zone `k` has the cells of every window that is all `own` but for at most `k + 1` of the `empty` cells.
#[inline(always)]
fn windows(own: CellSet, empty: CellSet, length: usize) -> Zones {
    let [own, empty] = [own, empty].map(|cells| from_fn(|y| cells.row(y)));
    let mut zones = [[0; HEIGHT]; ZONES];
    add_windows::<1, 0>(&mut zones, own, empty, length);
    add_windows::<0, 1>(&mut zones, own, empty, length);
    add_windows::<1, 1>(&mut zones, own, empty, length);
    add_windows::<1, -1>(&mut zones, own, empty, length);
    Zones(from_fn(|k| CellSet::from_rows(|y| zones[k][y])))
}

/// A bit for each cell, in whole vector registers. The spare rows and bits are more than a window is long.
type Rows = [u32; HEIGHT];
const HEIGHT: usize = 32;

/// The same along one direction, which is a constant so that the rows stay in registers.
#[inline(always)]
fn add_windows<const DX: i32, const DY: i32>(
    zones: &mut [Rows; ZONES],
    mut own: Rows,
    mut empty: Rows,
    length: usize,
) {
    // `starts[n]` has the first cell of each window that so far lacks at most `n` stones.
    let mut starts = [[u32::MAX; HEIGHT]; ZONES + 1];
    for _ in 0..length {
        let mut fewer = [0; HEIGHT];
        for starts in &mut starts {
            let before = *starts;
            for y in 0..HEIGHT {
                starts[y] = before[y] & own[y] | fewer[y] & empty[y];
            }
            fewer = before;
        }
        (own, empty) = (moved(own, -DX, -DY), moved(empty, -DX, -DY));
    }
    for (zone, &(mut cells)) in zones.iter_mut().zip(&starts[1..]) {
        for _ in 0..length {
            for y in 0..HEIGHT {
                zone[y] |= cells[y];
            }
            cells = moved(cells, DX, DY);
        }
    }
}

#[inline(always)]
fn moved(rows: Rows, dx: i32, dy: i32) -> Rows {
    let mut moved = [0; HEIGHT];
    for y in 0..HEIGHT {
        moved[y] = rows[y.wrapping_add_signed(-dy as isize) % HEIGHT].rotate_left(dx.cast_unsigned());
    }
    moved
}

/// The cells in line with `cell`, up to `reach` steps away.
fn lines(size: Size, cell: Cell, reach: i32) -> CellSet {
    let line = |direction| (-reach..=reach).filter_map(move |steps| size.step(cell, direction, steps));
    Direction::ALL.into_iter().flat_map(line).collect()
}

/// The cells that have a say in any five through `cell`.
fn star(size: Size, cell: Cell) -> CellSet {
    lines(size, cell, 5)
}

/// Every cell that renju's rule can look at to judge `cell`: its lines and, where threes cross, all that
/// decides whether each may become an open four.
fn ruling_cells(size: Size, [black, white]: [CellSet; 2], cell: Cell) -> CellSet {
    let after = [black | CellSet::from_iter([cell]), white];
    let gaps = crossing_threes(size, [black, white], cell);
    gaps.iter().fold(star(size, cell), |cells, gap| cells | ruling_cells(size, after, gap))
}

/// If a black stone on `cell` could make threes on two lines: the cells that turn them into open fours.
fn crossing_threes(size: Size, [black, white]: [CellSet; 2], cell: Cell) -> CellSet {
    let empty = size.cells() - black - white - CellSet::from_iter([cell]);
    let gaps_along = |direction| {
        let gap = |first: i32| {
            let at = |steps| size.step(cell, direction, first + steps);
            let (ends, middle) = ([at(-1)?, at(4)?], [at(0)?, at(1)?, at(2)?, at(3)?]);
            let is_three = middle.iter().filter(|&&cell| black.contains(cell)).count() == 2;
            let is_open = ends.iter().all(|&end| empty.contains(end));
            middle.into_iter().find(|&cell| is_three && is_open && empty.contains(cell))
        };
        (-3..=0).filter_map(gap).collect::<CellSet>()
    };
    let gaps = Direction::ALL.map(gaps_along);
    let cross = gaps.iter().filter(|gaps| !gaps.is_empty()).count() > 1;
    gaps.into_iter().filter(|_| cross).fold(CellSet::EMPTY, BitOr::bitor)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::proof::holes;
    use crate::testing::{all_rules, cells, random_board, rng};

    /// The empty cells of every window that holds no stone of the side to move.
    fn open_windows(board: &Board) -> Vec<(Vec<Cell>, CellSet)> {
        let rules = board.rules();
        let starts = rules.cells().iter().flat_map(|cell| Direction::ALL.map(|direction| (cell, direction)));
        let window = |(cell, direction)| -> Option<Vec<Cell>> {
            (0..rules.row().length as i32).map(|steps| rules.step(cell, direction, steps)).collect()
        };
        let is_open =
            |window: &Vec<Cell>| window.iter().all(|&cell| board.stone(cell) != Some(board.to_move()));
        let with_gaps = |window: Vec<Cell>| {
            let gaps = window.iter().copied().collect::<CellSet>() & board.empty_cells();
            (window, gaps)
        };
        starts.filter_map(window).filter(is_open).map(with_gaps).collect()
    }

    #[test]
    fn zones_and_holes_equal_a_count_of_every_window() {
        let mut rng = rng(1);
        for rules in all_rules().into_iter().cycle().take(200) {
            let board = random_board(rules, rng.random_range(0..rules.area()), &mut rng);
            let (side, empty, all) = (!board.to_move(), board.empty_cells(), open_windows(&board));
            let zones = windows(board.stones(side), empty, rules.row().length);
            for (k, zone) in zones.0.into_iter().enumerate() {
                let lacking = all.iter().filter(|(_, gaps)| gaps.len() <= k + 1);
                assert_eq!(zone & empty, lacking.flat_map(|(_, gaps)| gaps.iter()).collect(), "{board:?}");
            }
            for stone in board.stones(side).iter() {
                let fours = all.iter().filter(|(window, gaps)| gaps.len() == 1 && window.contains(&stone));
                assert_eq!(holes(&board, stone, side), fours.flat_map(|(_, gaps)| gaps.iter()).collect());
            }
        }
    }

    fn renju([black, white]: [CellSet; 2]) -> Board {
        let [black, white]: [Vec<Cell>; 2] = [black, white].map(|stones| stones.iter().collect());
        Board::from_stones(Rules::RENJU, [&black, &white], Side::First).unwrap()
    }

    #[test]
    fn a_white_stone_off_its_lines_can_forbid_a_move_and_lies_in_its_zone() {
        let [black, white] =
            ["e8 f8 h6 h7 g10 g11 e10 d11", "f9"].map(|text| CellSet::from_iter(cells(text)));
        let (before, cell) = (renju([black, CellSet::EMPTY]), cells("h8")[0]);
        assert!(!before.is_forbidden(cell) && renju([black, white]).is_forbidden(cell));
        assert!((star(Rules::RENJU.size(), cell) & white).is_empty());
        assert_eq!(Zones::of_attack(&before, cell).innermost() & white, white);
    }

    #[test]
    fn no_stones_outside_the_zone_change_a_ruling() {
        let (mut rng, mut forbidden) = (rng(2), 0);
        for _ in 0..60 {
            let middle = || Rules::RENJU.cells().iter().filter(|cell| cell.x().max(cell.y()) < 11);
            let black: CellSet = middle().sample(&mut rng, 26).into_iter().collect();
            let board = renju([black, CellSet::EMPTY]);
            for cell in middle().filter(|&cell| !black.contains(cell)) {
                let mut outside = |zones: Zones| -> CellSet {
                    (board.empty_cells() - zones.innermost())
                        .iter()
                        .filter(|_| rng.random_bool(0.3))
                        .collect()
                };
                if board.is_forbidden(cell) {
                    forbidden += 1;
                    let more = outside(Zones::of_ruling(&board, cell));
                    assert!(renju([black | more, CellSet::EMPTY]).is_forbidden(cell), "{cell} {board:?}");
                } else {
                    let more = outside(Zones::of_attack(&board, cell));
                    assert!(!renju([black, more]).is_forbidden(cell), "{cell} {board:?}");
                }
            }
        }
        assert!(forbidden > 200, "{forbidden}");
    }
}
