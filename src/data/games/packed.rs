//! Games as they are stored. A cell is `22 y + x`; a move is 24 bits, its cell in the low nine.

use serde::{Deserialize, Serialize};

use super::{End, Game, ScoredMove, Variation};
use crate::game::{Cell, CellSet, Rules};

/// No score lies between the estimates and the proofs, so closing that gap fits both in 15 bits.
const LARGEST_ESTIMATE: i32 = 8_191;
const PROOF_GAP: i32 = 14_000;

#[derive(Serialize, Deserialize)]
pub(super) enum Record {
    Game(PackedGame),
    /// The last record, so that a file cut between two games is known to be cut.
    End {
        games: u64,
    },
    /// Each variation follows the number of the game's stones that it starts from.
    WithVariations(PackedGame, Vec<(u16, PackedBranch)>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedGame {
    number: u64,
    end: u8,
    branch: PackedBranch,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedBranch {
    unscored: Vec<[u8; 2]>,
    moves: Vec<[u8; 3]>,
}

impl Record {
    pub fn of(game: &Game) -> Record {
        let branch = PackedBranch::of(&game.opening, &game.moves);
        let packed = PackedGame { number: game.number, end: game.end.code(), branch };
        let pack =
            |Variation { from, path, moves }: &Variation| (*from as u16, PackedBranch::of(path, moves));
        match &game.variations[..] {
            [] => Record::Game(packed),
            some => Record::WithVariations(packed, some.iter().map(pack).collect()),
        }
    }
}

impl PackedGame {
    /// The game, unless it has a stone off the board or on another stone, an unknown end, or a variation beyond its end.
    pub fn unpack(self, variations: Vec<(u16, PackedBranch)>, rules: Rules) -> Option<Game> {
        let ((opening, moves), end) =
            (self.branch.unpack(CellSet::EMPTY, rules)?, *End::ALL.get(usize::from(self.end))?);
        let game = Game { number: self.number, opening, moves, end, variations: Vec::new() };
        let unpack = |(from, branch): (u16, PackedBranch)| {
            let from = Some(from.into()).filter(|&from| from <= game.opening.len() + game.moves.len())?;
            let (path, moves) = branch.unpack(game.cells().take(from).collect(), rules)?;
            Some(Variation { from, path, moves })
        };
        Some(Game { variations: variations.into_iter().map(unpack).collect::<Option<_>>()?, ..game })
    }
}

impl PackedBranch {
    fn of(unscored: &[Cell], moves: &[ScoredMove]) -> PackedBranch {
        let number = |cell: Cell| (cell.y() * Cell::MAX_SIZE + cell.x()) as u16;
        let pack = |played: &ScoredMove| {
            let [a, b, c, _] = (shift_proof(played.score.into(), -PROOF_GAP) << 9
                | i32::from(number(played.cell)))
            .to_le_bytes();
            [a, b, c]
        };
        PackedBranch {
            unscored: unscored.iter().map(|&cell| number(cell).to_le_bytes()).collect(),
            moves: moves.iter().map(pack).collect(),
        }
    }

    fn unpack(self, mut taken: CellSet, rules: Rules) -> Option<(Vec<Cell>, Vec<ScoredMove>)> {
        let mut place = |number: i64| {
            let size = Cell::MAX_SIZE as i64;
            let cell = rules.cell(number % size, number / size).filter(|&cell| !taken.contains(cell))?;
            taken.insert(cell);
            Some(cell)
        };
        let unscored = self
            .unscored
            .into_iter()
            .map(|bytes| place(u16::from_le_bytes(bytes).into()))
            .collect::<Option<_>>()?;
        let unpack = |[a, b, c]: [u8; 3]| {
            let bits = i32::from_le_bytes([0, a, b, c]) >> 8;
            let score = shift_proof(bits >> 9, PROOF_GAP).clamp(-30_000, 30_000) as i16;
            Some(ScoredMove { cell: place((bits & 511).into())?, score })
        };
        Some((unscored, self.moves.into_iter().map(unpack).collect::<Option<_>>()?))
    }
}

/// Moves a proof `by` further from zero, and leaves an estimate.
fn shift_proof(score: i32, by: i32) -> i32 {
    if score.abs() > LARGEST_ESTIMATE { score + score.signum() * by } else { score }
}
