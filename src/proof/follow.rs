//! Finding a position in a proof, in any mirror image and whatever the order of its moves.
//!
//! If the stones can be put in an order in which the attacker kept to the proof, then the proof holds for them.

use super::file::{Link, ProofFile};
use super::strategy::{Answer, Step, fives, holes, mirrors, turn};
use crate::game::{Board, Cell, CellSet, Side, Symmetry};

/// The replies that are tried beyond the game's own order, in each mirror image.
const SPARE_TRIES: usize = 64;

/// What a proof says of a position that it wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The side to move wins by this move.
    Play(Cell),
    /// The side to move loses.
    Lost,
}

impl ProofFile {
    /// What the proof says of an unfinished `board`, if it gets there and no line is open from there on.
    pub fn advise(&self, board: &Board) -> Option<Advice> {
        let (own, rules) = (self.statement().start().rules(), board.rules());
        if (own.size(), own.row()) != (rules.size(), rules.row()) || board.stone_limit().is_some() {
            return None;
        }
        rules.size().symmetries().find_map(|symmetry| self.advise_turned(board, symmetry))
    }

    fn advise_turned(&self, board: &Board, symmetry: Symmetry) -> Option<Advice> {
        let (statement, size) = (self.statement(), board.rules().size());
        let (start, attacker) = (statement.start(), statement.attacker());
        let left = Side::BOTH.map(|side| {
            let own = board.moves().iter().filter(|&&cell| board.stone(cell) == Some(side));
            let mut images: Vec<Cell> = own.map(|&cell| symmetry.apply(cell, size)).collect();
            images.retain(|&image| start.stone(image) != Some(side));
            images
        });
        if left[0].len() + left[1].len() + start.moves().len() != board.moves().len() {
            return None;
        }
        let fives = fives(start, attacker, start.empty_cells());
        let order = Order { board: start.clone(), left, fives, turns: Vec::new() };
        let mut walk =
            Walk { file: self, to_move: board.to_move(), tries: board.moves().len() + SPARE_TRIES };
        let (advice, turns) = match self.root()? {
            root if start.to_move() == attacker => walk.attack(order, root)?,
            Link::Step(number, symmetry) => walk.defend(&order, &self.step(number, symmetry)?)?,
            _ => return None,
        };
        let Advice::Play(image) = advice else { return Some(advice) };
        let in_proof =
            |cell| turns.iter().fold(symmetry.apply(cell, size), |cell, turn| turn.apply(cell, size));
        board.empty_cells().iter().find(|&cell| in_proof(cell) == image).map(Advice::Play)
    }
}

/// A game by the proof, with the stones that are still to be put into it.
#[derive(Clone)]
struct Order {
    board: Board,
    left: [Vec<Cell>; 2],
    /// Where the attacker threatens to win.
    fives: CellSet,
    /// How the board was turned along the way.
    turns: Vec<Symmetry>,
}

impl Order {
    fn is_complete(&self) -> bool {
        self.left.iter().all(Vec::is_empty)
    }

    /// Plays one of the stones that are left, unless it ends the game.
    fn play(&mut self, cell: Cell) -> Option<()> {
        let own = &mut self.left[self.board.to_move()];
        own.remove(own.iter().position(|&stone| stone == cell)?);
        self.board.play(cell).ok().filter(|()| self.board.outcome().is_none())
    }
}

struct Walk<'a> {
    file: &'a ProofFile,
    /// Whose turn it is in the end.
    to_move: Side,
    tries: usize,
}

type Found = Option<(Advice, Vec<Symmetry>)>;

impl Walk<'_> {
    fn attack(&mut self, order: Order, link: Link) -> Found {
        if let Some(five) = fives(&order.board, order.board.to_move(), order.fives).iter().next() {
            return self.end(order, Advice::Play(five));
        }
        let Link::Step(number, symmetry) = link else { return None };
        let step = self.file.step(number, symmetry)?;
        self.play(order, step.0.cell, &step)
    }

    fn play(&mut self, mut order: Order, cell: Cell, step: &(Step<Link>, bool)) -> Found {
        if order.is_complete() {
            return self.end(order, Advice::Play(cell)).filter(|_| step.1);
        }
        let attacker = order.board.to_move();
        order.play(cell)?;
        order.fives = fives(&order.board, attacker, holes(&order.board, cell, attacker));
        self.defend(&order, step)
    }

    fn defend(&mut self, order: &Order, step: &(Step<Link>, bool)) -> Found {
        if order.is_complete() {
            return self.end(order.clone(), Advice::Lost).filter(|_| step.1);
        }
        let (usual, is_whole) = match step.0.otherwise {
            Link::Step(number, symmetry) => {
                self.file.step(number, symmetry).map(|(next, is_whole)| (Some(next.cell), is_whole))?
            }
            link => (None, link == Link::Five),
        };
        order.left[order.board.to_move()].iter().find_map(|&reply| {
            self.tries = self.tries.checked_sub(1)?;
            let (mut order, mut reply) = (order.clone(), reply);
            if step.0.is_mirrored {
                let (symmetry, size) =
                    (turn(&order.board, &mirrors(&order.board), reply).0, order.board.rules().size());
                order
                    .left
                    .iter_mut()
                    .flatten()
                    .chain([&mut reply])
                    .for_each(|cell| *cell = symmetry.apply(*cell, size));
                order.turns.push(symmetry);
            }
            order.play(reply)?;
            let can_win = !fives(&order.board, order.board.to_move(), order.fives).is_empty();
            match step.0.answer(&order.board, reply, usual) {
                Answer::Listed(&link) => self.attack(order, link),
                // Until the win against a pass is whole, nobody knows which replies it can bear.
                _ if !is_whole => None,
                Answer::Block(cell) if !can_win => self.play(order, cell, step),
                _ => self.attack(order, step.0.otherwise),
            }
        })
    }

    fn end(&self, order: Order, advice: Advice) -> Found {
        (order.is_complete() && order.board.to_move() == self.to_move).then_some((advice, order.turns))
    }
}
