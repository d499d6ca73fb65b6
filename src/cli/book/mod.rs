//! `rowsmith book`: makes and checks the Toto book, and audits the Toto player.

mod audit;

use std::collections::HashSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::options::Threads;
use super::output::{bar, note, say};
use crate::error::{Error, Result};
use crate::files;
use crate::game::{Board, Family, Rules};
use crate::player::toto::book::{self, Entry};
use crate::search::solver::{Effort, Solver};

const BOOK_LIMIT: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Solves every opening, and writes down those that are slow to prove
    Make(Make),
    /// Proves every line of a book again
    Verify(Verify),
    /// Plays the bot from the empty board, and checks that every move is proved and keeps the value
    Audit(audit::Games),
    /// Counts the drawn games that the bot wins with its traps, and with any drawing move
    Traps(audit::Traps),
}

/// The options of every job.
#[derive(clap::Args)]
struct Scope {
    /// One variant, as toto:N,K [default: all 15]
    #[arg(long)]
    rules: Option<Rules>,
    #[command(flatten)]
    threads: Threads,
}

impl Scope {
    /// Starts the threads and returns the variants.
    fn start(&self) -> Result<Vec<Rules>> {
        self.threads.start()?;
        match self.rules {
            Some(rules) if rules.family() == Family::Toto => Ok(vec![rules]),
            Some(rules) => Err(Error::input(format!("--rules: the book is for toto:N,K, not {rules}"))),
            None => {
                Ok((3..=7).flat_map(|size| (3..=size).flat_map(move |row| Rules::toto(size, row))).collect())
            }
        }
    }
}

#[derive(clap::Args)]
struct Make {
    /// Solve the positions with up to this many stones
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=4))]
    stones: u8,
    /// Keep those whose proof takes more nodes than this
    #[arg(long, value_name = "N", default_value_t = 150_000)]
    nodes: u64,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "toto.book")]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
struct Verify {
    /// The book [default: the embedded one]
    file: Option<PathBuf>,
    #[command(flatten)]
    scope: Scope,
}

pub fn run(args: Args) -> Result<()> {
    match args.job {
        Job::Make(args) => make(args),
        Job::Verify(args) => verify(args),
        Job::Audit(args) => audit::games(args),
        Job::Traps(args) => audit::traps(args),
    }
}

fn make(args: Make) -> Result<()> {
    let variants = args.scope.start()?;
    files::check_output(&args.out, args.force)?;
    let boards: Vec<Board> = variants.into_iter().flat_map(|rules| openings(rules, args.stones)).collect();
    let bar = bar("solving", boards.len() as u64, "positions");
    // A fresh solver each time makes the book the same at any number of threads.
    let slow_entry = |board: &Board| {
        let mut solver = Solver::new(board.rules());
        let solution = solver.prove(board, Effort::nodes(u64::MAX)).expect("nothing limits the proof");
        bar.inc(1);
        (solver.nodes() > args.nodes).then(|| format!("{}\n", Entry { board: board.clone(), solution }))
    };
    let lines: Vec<String> = boards.par_iter().with_max_len(1).filter_map(slow_entry).collect();
    drop(bar);
    let rules = args.scope.rules.map(|rules| format!(" --rules {rules}")).unwrap_or_default();
    let origin = format!("# rowsmith book make{rules} --stones {} --nodes {}\n", args.stones, args.nodes);
    files::write(&args.out, (origin + &lines.concat()).as_bytes())?;
    say(format!("{}: {} of {} positions", args.out.display(), lines.len(), boards.len()))
}

/// Every position of up to `stones`, less mirror images. With so few, none is over.
fn openings(rules: Rules, stones: u8) -> Vec<Board> {
    let (mut boards, mut seen) = (vec![Board::new(rules)], HashSet::new());
    let mut next = 0;
    while let Some(parent) = boards.get(next).filter(|board| board.moves().len() < stones.into()).cloned() {
        for cell in parent.empty_cells().iter() {
            let mut board = parent.clone();
            if board.play(cell).is_ok() && seen.insert(board.canonical()) {
                boards.push(board);
            }
        }
        next += 1;
    }
    boards
}

fn verify(args: Verify) -> Result<()> {
    let variants = args.scope.start()?;
    let mut entries = match &args.file {
        Some(path) => {
            let text = files::read_text(path, BOOK_LIMIT, "a book")?;
            book::parse(&text).map_err(|cause| Error::in_file(path, cause))?
        }
        None => book::embedded(),
    };
    entries.retain(|entry| variants.contains(&entry.board.rules()));
    let bar = bar("proving", entries.len() as u64, "positions");
    let is_wrong = |entry: &&Entry| {
        bar.inc(1);
        !Solver::new(entry.board.rules()).confirms(&entry.board, entry.solution)
    };
    let wrong: Vec<&Entry> = entries.par_iter().with_max_len(1).filter(is_wrong).collect();
    drop(bar);
    wrong.iter().for_each(|entry| note(format!("wrong: {entry}")));
    if !wrong.is_empty() {
        return Err(Error::failure(format!("{} of {} entries are wrong", wrong.len(), entries.len())));
    }
    say(format!("{} entries proved", entries.len()))
}
