//! A sample of the positions at which searches took the evaluation's word.
//!
//! Most come after moves that no game would show, and self-play returns to them so that the evaluation learns them too.

use std::collections::BTreeMap;

use super::node::Node;
use super::path::Path;
use crate::game::Cell;
use crate::model::Score;

/// A leaf counts if its evaluation lies this near beta, where an error may change the result...
const NEAR: i32 = 150;
/// ...and beta lies within this, where the game is still open.
const OPEN: i32 = 700;

/// The end of a line that a search tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// The stones at the search's root.
    pub root_stones: usize,
    /// The moves from there.
    pub path: Vec<Cell>,
}

/// The leaves with the lowest hashes: an even sample, in which meeting a leaf again changes nothing.
pub(super) struct LeafSample {
    most: usize,
    /// Mixed into each hash, so that two samples of one search can differ.
    salt: u64,
    by_hash: BTreeMap<u64, Leaf>,
}

impl LeafSample {
    /// None for a sample of no leaves.
    pub fn of(most: usize, salt: u64) -> Option<LeafSample> {
        (most > 0).then(|| LeafSample { most, salt, by_hash: BTreeMap::new() })
    }

    /// Considers the `node` at the end of `path`, whose evaluation is `guess`.
    #[inline(never)]
    pub fn offer(&mut self, path: &Path, node: Node, guess: Score) {
        let (beta, hash) = (node.beta.get(), path.hash() ^ self.salt);
        if node.depth > 0 || beta.abs() > OPEN || (guess.get() - beta).abs() >= NEAR {
            return;
        }
        if self.by_hash.keys().next_back().is_some_and(|&last| hash > last && self.by_hash.len() == self.most)
        {
            return;
        }
        let root_stones = path.stone_count() - path.ply() as usize;
        self.by_hash.entry(hash).or_insert_with(|| Leaf { root_stones, path: path.moves().collect() });
        if self.by_hash.len() > self.most {
            self.by_hash.pop_last();
        }
    }

    pub fn into_leaves(self) -> Vec<Leaf> {
        self.by_hash.into_values().collect()
    }
}
