//! Where the distinct games of some files are.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::fork;
use crate::data::games::{Game, GameReader};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::stop::Stop;

/// The work that a move of another program's game counts as.
const UNKNOWN_NODES: u64 = 1000;

/// Where a game is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub fingerprint: u64,
    pub positions: Reverse<u32>,
    pub file: u32,
    pub offset: u64,
}

/// What one reading of some files finds.
#[derive(Default)]
pub struct Index {
    /// By fingerprint. Of games with the same one, this has the first with the most positions.
    pub places: Vec<Place>,
    /// The games that it leaves out for that.
    pub repeats: usize,
    /// Nodes a move in each file.
    pub nodes: Vec<u64>,
    /// A warning for each file that was cut short.
    pub cuts: Vec<String>,
    /// The memory that all the games would take.
    bytes: usize,
}

impl Index {
    /// Reads and checks every game in `paths`, which must all have the `rules` of the first.
    pub fn of(paths: &[PathBuf], rules: Rules, stop: &Stop) -> Result<Index> {
        let of_file = |file: usize| {
            let (path, reader) = (&paths[file], GameReader::open(&paths[file])?);
            check_rules(path, reader.rules(), (&paths[0], rules))?;
            Index::of_file(reader, file as u32, stop)
        };
        let mut all = Index::default();
        for one in fork::each(0..paths.len(), of_file) {
            let Index { places, nodes, cuts, bytes, .. } = one?;
            all.places.extend(places);
            all.nodes.extend(nodes);
            all.cuts.extend(cuts);
            all.bytes += bytes;
        }
        let count = all.places.len();
        all.places.sort_unstable();
        all.places.dedup_by_key(|place| place.fingerprint);
        Ok(Index { repeats: count - all.places.len(), ..all })
    }

    fn of_file(mut reader: GameReader, file: u32, stop: &Stop) -> Result<Index> {
        let nodes = reader.header().origin.get("nodes").and_then(|text| text.parse().ok());
        let mut index = Index { nodes: vec![nodes.unwrap_or(UNKNOWN_NODES)], ..Index::default() };
        let mut offset = reader.offset();
        while let Some(game) = reader.next().transpose()? {
            stop.check()?;
            let (fingerprint, positions) = (game.fingerprint(), Reverse(game.positions() as u32));
            index.places.push(Place { fingerprint, positions, file, offset });
            (offset, index.bytes) = (reader.offset(), index.bytes + bytes_of(&game));
        }
        index.cuts.extend(reader.warning());
        Ok(index)
    }

    /// The memory that a game takes, on average.
    pub fn game_bytes(&self) -> usize {
        self.bytes / (self.places.len() + self.repeats).max(1)
    }
}

fn check_rules(path: &Path, found: Rules, (first, rules): (&Path, Rules)) -> Result<()> {
    if found == rules {
        return Ok(());
    }
    Err(Error::in_file(
        path,
        format!("holds games of {found}, but {} holds games of {rules}", first.display()),
    ))
}

/// The memory that `game` takes, with the allocator's share.
pub fn bytes_of(game: &Game) -> usize {
    let of_line = |unscored: usize, moves: usize| size_of::<Game>() + 2 * unscored + 4 * moves + 48;
    let variations = game.variations.iter().map(|line| of_line(line.path.capacity(), line.moves.capacity()));
    of_line(game.opening.capacity(), game.moves.capacity()) + variations.sum::<usize>()
}
