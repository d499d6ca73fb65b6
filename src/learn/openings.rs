//! Lists of positions that self-play starts from, or learns them from.

use std::collections::HashSet;
use std::path::Path;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::arena::openings::stock;
use crate::data::openings::{self, OpeningList, fingerprint};
use crate::error::{Error, Result, warn};
use crate::game::{Board, Cell, Rules, notation};

/// Distinct positions, none of them empty. They are known by their moves, whatever file they came from.
pub struct ListedOpenings {
    list: OpeningList,
    checksum: u32,
}

impl ListedOpenings {
    /// Reads `plies` moves of each game, as a match does.
    pub fn read(path: &Path, rules: Rules, plies: Option<u32>, skip_bad: bool) -> Result<ListedOpenings> {
        let all = openings::read(path, rules, plies.map(|plies| plies as usize), skip_bad)?;
        let with_stones = (0..all.count()).filter(|&index| !all.moves(index).is_empty());
        let list = ListedOpenings::of(rules, with_stones.map(|index| all.board(index)));
        match list.count() {
            0 => return Err(Error::in_file(path, "holds no opening but the empty board")),
            count if count < all.count() => warn(path, "the empty board is left out of its openings"),
            _ => {}
        }
        if let tests @ 1.. = stock::count_in(&all, rules) {
            let flaw = format!(
                "{tests} of its openings are those that matches start from, so a match would flatter"
            );
            warn(
                path,
                format!("{flaw} weights that learn from them; `rowsmith openings --training` makes others"),
            );
        }
        Ok(list)
    }

    /// These positions, less any that is an earlier one, mirrored or not.
    pub fn of(rules: Rules, boards: impl IntoIterator<Item = Board>) -> ListedOpenings {
        let mut seen = HashSet::new();
        let list =
            OpeningList::new(rules, boards.into_iter().filter(|board| seen.insert(fingerprint(board))));
        ListedOpenings { checksum: crc32fast::hash(text(&list).as_bytes()), list }
    }

    pub fn count(&self) -> usize {
        self.list.count()
    }

    pub fn board(&self, index: usize) -> Board {
        self.list.board(index)
    }

    /// One a line, in pos notation.
    pub fn to_text(&self) -> String {
        text(&self.list)
    }

    /// The name of a run's copy, which holds their checksum.
    pub fn file_name(&self, stem: &str) -> String {
        format!("{stem}-{:08x}.txt", self.checksum)
    }

    pub fn describe(&self) -> String {
        format!("{} listed, with checksum {:08x}", self.list.count(), self.checksum)
    }

    pub fn moves(&self, index: usize) -> &[Cell] {
        self.list.moves(index)
    }

    /// Each index once, in an order that `seed` decides.
    pub fn shuffled(&self, seed: u64) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.list.count()).collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(!seed));
        order
    }
}

fn text(list: &OpeningList) -> String {
    (0..list.count()).map(|index| notation::pos(list.moves(index)) + "\n").collect()
}
