//! Where the pairs of a match start.

mod generator;
pub mod stock;

use std::fmt;
use std::sync::Arc;

pub use generator::{Generator, Series};

use crate::data::openings::OpeningList;
use crate::game::{Board, Rules, notation};
use crate::model::Weights;
use crate::player::{TimeControl, opening_judge};

/// The seed of a match that is given none.
pub const USUAL_SEED: u64 = 1;

/// A numbered supply of unfinished positions.
#[derive(Clone)]
pub enum Openings {
    /// Random ones, without end.
    Generated(Generator),
    /// These, in order, once each.
    Listed(OpeningList),
    /// The empty board every time.
    Empty,
}

impl Openings {
    /// Those of a match that measures players with these limits.
    pub fn level(rules: Rules, seed: u64, controls: &[TimeControl]) -> Openings {
        let nodes = controls.iter().map(|&control| Generator::nodes_for(rules, control)).fold(1, u64::max);
        Openings::Generated(Generator::level(rules, seed, opening_judge(rules), nodes).with_stock())
    }

    /// Those of a match within training. They cost little, and are never those of a test or of self-play.
    pub fn quick(rules: Rules, seed: u64, judge: &Arc<Weights>) -> Openings {
        Openings::Generated(Generator::quick(rules, seed, Arc::clone(judge)))
    }

    /// These, unless a file of results was `begun` with the quick ones of the same seed, as in version 1.
    pub fn resuming(self, begun: &str) -> Openings {
        match &self {
            Openings::Generated(generator) if generator.to_quick().to_string() == begun => {
                Openings::Generated(generator.to_quick())
            }
            _ => self,
        }
    }

    /// How many there are, if they can run out.
    pub fn count(&self) -> Option<u64> {
        if let Openings::Listed(list) = self { Some(list.count() as u64) } else { None }
    }

    /// The stones of the longest.
    pub fn most_stones(&self) -> usize {
        match self {
            Openings::Generated(generator) => generator.most_stones(),
            Openings::Listed(list) => {
                (0..list.count()).map(|index| list.moves(index).len()).max().unwrap_or(0)
            }
            Openings::Empty => 0,
        }
    }

    /// A function from an opening's number to its board, for one thread.
    pub fn dealer(&self, rules: Rules) -> impl FnMut(u64) -> Board {
        let mut engine = None;
        move |number| match self {
            Openings::Generated(generator) => generator.opening(number, &mut engine).board,
            Openings::Listed(list) => list.board(number as usize),
            Openings::Empty => Board::new(rules),
        }
    }
}

/// Files of results keep and compare this text, so it must stay.
impl fmt::Display for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Openings::Generated(generator) => generator.fmt(f),
            Openings::Listed(list) => {
                let mut sum = crc32fast::Hasher::new();
                (0..list.count())
                    .for_each(|index| sum.update((notation::pos(list.moves(index)) + "\n").as_bytes()));
                write!(f, "{} listed openings with checksum {:08x}", list.count(), sum.finalize())
            }
            Openings::Empty => f.write_str("no openings"),
        }
    }
}
