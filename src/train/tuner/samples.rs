//! From whole games to what the tuner reads: each quiet position's patterns, moves and labels.

use std::ops::Range;

use super::maths::ones;
use super::model::{MOVER, WAITER};
use crate::data::games::{End, Game};
use crate::eval::policy::{Features, Mood, View};
use crate::eval::{Code, Patterns, Position, Score, Simd, Threats};
use crate::game::{Board, Cell, Rules, Side};
use crate::search::is_quiet;

/// The most moves kept for a position. Softmax over the played move and rivals drawn evenly from
/// the rest has the same optimum as softmax over all, at a fraction of the memory and time.
pub const MAX_MOVES: usize = 32;

/// One of the model's pattern blocks, and how many cells of a position have it: 1 to 8.
#[derive(Clone, Copy, Debug)]
pub struct Term(u16);

impl Term {
    const BLOCKS: usize = 2 * Code::SLOTS;
    const MAX_COUNT: u16 = 8;

    #[inline(always)]
    fn new(block: usize, count: u16) -> Term {
        Term(block as u16 + (count - 1) * Term::BLOCKS as u16)
    }

    #[inline(always)]
    pub fn block(self) -> usize {
        usize::from(self.0) % Term::BLOCKS
    }

    #[inline(always)]
    pub fn count(self) -> f32 {
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0][usize::from(self.0) / Term::BLOCKS]
    }
}

/// One quiet position. Labels are for the side to move.
#[derive(Clone, Debug)]
pub struct Sample {
    terms: Range<u32>,
    moves: Range<u32>,
    /// 1, a half or 0; none for a game that was cut short.
    pub result: Option<f32>,
    pub score: Score,
    pub state: u8,
    pub mood: Mood,
}

/// The samples of a few games.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub samples: Vec<Sample>,
    terms: Vec<Term>,
    moves: Vec<Features>,
}

impl Piece {
    /// The samples of `games`.
    pub fn of(rules: Rules, games: &[Game]) -> Piece {
        let most: usize = games.iter().map(|game| game.moves.len()).sum();
        let mut piece = Piece {
            samples: Vec::with_capacity(most),
            terms: Vec::with_capacity(most * 64),
            moves: Vec::with_capacity(most * MAX_MOVES),
        };
        let mut replay = Replay::new(rules);
        Simd::detect().run(
            #[inline(always)]
            || {
                for game in games {
                    replay.add_game(game, &mut piece);
                }
            },
        );
        piece.samples.shrink_to_fit();
        piece.terms.shrink_to_fit();
        piece.moves.shrink_to_fit();
        piece
    }

    /// The patterns of one of its samples.
    #[inline(always)]
    pub fn terms(&self, sample: &Sample) -> &[Term] {
        &self.terms[sample.terms.start as usize..sample.terms.end as usize]
    }

    /// The move that was played in one of its samples, then the rivals.
    #[inline(always)]
    pub fn moves(&self, sample: &Sample) -> &[Features] {
        &self.moves[sample.moves.start as usize..sample.moves.end as usize]
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.samples) + size_of_val(&*self.terms) + size_of_val(&*self.moves)
    }
}

/// The words of a bit set of codes.
const WORDS: usize = Code::SLOTS / 64;

/// Plays games through the engine's own position, counting each side's codes as they change.
struct Replay {
    position: Position,
    /// A bit for each code that is not blank.
    weighty: [u64; WORDS],
    /// Blank codes are never read, so their counts may wrap.
    counts: [[u16; Code::SLOTS]; 2],
    /// A bit for each code whose count may be above zero.
    present: [[u64; WORDS]; 2],
    /// Room for one side's terms, which are no more than the cells.
    found: [Term; Cell::SLOTS],
    rivals: [Cell; Cell::SLOTS],
}

impl Replay {
    fn new(rules: Rules) -> Replay {
        let patterns = Patterns::of(rules.row());
        let mut weighty = [0; WORDS];
        for code in patterns.codes().filter(|&code| !patterns.is_blank(code)) {
            weighty[code.index() / 64] |= 1 << (code.index() % 64);
        }
        let position = Position::new(rules, Simd::detect());
        Replay {
            position,
            weighty,
            counts: [[0; _]; 2],
            present: [[0; _]; 2],
            found: [Term(0); _],
            rivals: [Cell::default(); _],
        }
    }

    #[inline(always)]
    fn add_game(&mut self, game: &Game, piece: &mut Piece) {
        self.position.set(&Board::new(self.position.rules()));
        (self.counts, self.present) = ([[0; _]; 2], [[0; _]; 2]);
        game.opening.iter().for_each(|&cell| self.play(cell));
        for played in &game.moves {
            if is_quiet(&self.position) {
                let mover = self.position.to_move();
                let result = match game.end {
                    End::Won(side) => Some(f32::from(side == mover)),
                    End::Drawn => Some(0.5),
                    End::CutShort => None,
                };
                piece.samples.push(Sample {
                    terms: self.add_terms(&mut piece.terms),
                    moves: self.add_moves(played.cell, &mut piece.moves),
                    result,
                    score: Score::new(played.score.into()),
                    state: Threats::state(self.position.threats(mover), self.position.threats(!mover)) as u8,
                    mood: View::of(&self.position).mood,
                });
            }
            self.play(played.cell);
        }
    }

    #[inline(always)]
    fn play(&mut self, cell: Cell) {
        self.position.play(cell);
        for (old, new) in self.position.changed_codes() {
            for side in Side::BOTH {
                let (counts, old, new) = (&mut self.counts[side], old[side].index(), new[side].index());
                counts[old] = counts[old].wrapping_sub(1);
                counts[new] = counts[new].wrapping_add(1);
                self.present[side][new / 64] |= 1 << (new % 64);
            }
        }
    }

    /// Whether a code is still there is too erratic to branch on, so its term is written first and
    /// then kept or not.
    #[inline(always)]
    fn add_terms(&mut self, terms: &mut Vec<Term>) -> Range<u32> {
        let (start, mover) = (terms.len(), self.position.to_move());
        for (side, table) in [(mover, MOVER), (!mover, WAITER)] {
            let (present, counts, found) = (&mut self.present[side], &self.counts[side], &mut self.found);
            let wanted: [u64; WORDS] = std::array::from_fn(|word| present[word] & self.weighty[word]);
            let mut len = 0;
            for word in ones(wanted.iter().rfold(0, |words, &bits| words << 1 | u64::from(bits != 0))) {
                let mut gone = 0;
                for bit in ones(wanted[word]) {
                    let (block, mut left) = (table + word * 64 + bit, counts[word * 64 + bit]);
                    gone |= u64::from(left == 0) << bit;
                    while left > Term::MAX_COUNT {
                        found[len] = Term::new(block, Term::MAX_COUNT);
                        (len, left) = (len + 1, left - Term::MAX_COUNT);
                    }
                    found[len] = Term::new(block, left.max(1));
                    len += usize::from(left > 0);
                }
                present[word] ^= gone;
            }
            terms.extend_from_slice(&found[..len]);
        }
        start as u32..terms.len() as u32
    }

    /// The played move, and rivals from among the moves that a search would consider.
    #[inline(always)]
    fn add_moves(&mut self, played: Cell, moves: &mut Vec<Features>) -> Range<u32> {
        let (position, start) = (&self.position, moves.len());
        let mover = position.to_move();
        let mut cells = if position.threats(!mover).has(Threats::OPEN_FOUR) {
            position.open_four_blocks(!mover) | position.cells_with(mover, Threats::FOUR)
        } else {
            position.near_cells()
        };
        cells.remove(played);
        self.rivals.iter_mut().zip(cells.iter()).for_each(|(slot, cell)| *slot = cell);

        // Evenly spaced from a random start: each is as likely to be kept as any other.
        let total = cells.len() as u32;
        let (kept, offset) = (total.min(MAX_MOVES as u32 - 1), position.hash() as u32 % total.max(1));
        let rivals = (0..kept).map(|nth| self.rivals[((offset + nth * total) / kept) as usize]);
        let view = View::of(position);
        moves.push(view.features(played));
        moves.extend(rivals.map(|cell| view.features(cell)));
        start as u32..moves.len() as u32
    }
}
