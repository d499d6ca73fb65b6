//! `rowsmith book`: makes and checks the Toto book, and audits the Toto player.

use std::path::PathBuf;
use std::time::Duration;

use super::options::Threads;
use super::output::{bar, note, say};
use super::table::TextTable;
use crate::arena::stats::share_interval;
use crate::error::{Error, Result};
use crate::files::{self, Claim, Endings};
use crate::game::{Board, Family, Rules, notation};
use crate::player::embedded_weights;
use crate::solve::toto::audit::{self, Audit, Totals};
use crate::solve::toto::book::{self, make};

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
    Audit(Games),
    /// Counts the drawn games that the bot wins with its traps, and with any drawing move
    Traps(Traps),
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
            None => Ok(Rules::all().filter(|rules| rules.family() == Family::Toto).collect()),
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

#[derive(clap::Args)]
struct Games {
    /// Games with each side, for each variant and opponent
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    pairs: u64,
    /// The bot's time for a move
    #[arg(long, value_name = "T", default_value_t = 1400, value_parser = clap::value_parser!(u64).range(1..=3_600_000))]
    move_ms: u64,
    /// Decides the opponents' random moves
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    scope: Scope,
}

impl Games {
    fn of(&self, rules: Rules) -> Audit {
        let weights = embedded_weights(rules).expect("Toto has stock weights");
        Audit {
            rules,
            weights,
            pairs: self.pairs,
            move_time: Duration::from_millis(self.move_ms),
            seed: self.seed,
        }
    }
}

#[derive(clap::Args)]
struct Traps {
    /// The opponent sees wins of this many moves, its own and the bot's
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=25))]
    depth: u8,
    #[command(flatten)]
    games: Games,
}

pub fn run(args: Args) -> Result<()> {
    match args.job {
        Job::Make(args) => make(args),
        Job::Verify(args) => verify(args),
        Job::Audit(args) => audit(args),
        Job::Traps(args) => traps(args),
    }
}

fn make(args: Make) -> Result<()> {
    let variants = args.scope.start()?;
    let claim = Claim::file(&args.out, Endings::BOOK, args.force, &[])?;
    let boards: Vec<Board> =
        variants.into_iter().flat_map(|rules| make::openings(rules, args.stones)).collect();
    let bar = bar("solving", boards.len() as u64, "positions");
    let entries = make::slow_entries(&boards, args.nodes, || bar.inc(1));
    drop(bar);
    let rules = args.scope.rules.map(|rules| format!(" --rules {rules}")).unwrap_or_default();
    let origin = format!("# rowsmith book make{rules} --stones {} --nodes {}\n", args.stones, args.nodes);
    let lines: String = entries.iter().map(|entry| format!("{entry}\n")).collect();
    claim.write((origin + &lines).as_bytes())?;
    say(format!("{}: {} of {} positions", args.out.display(), entries.len(), boards.len()))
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
    let wrong = make::wrong_entries(&entries, || bar.inc(1));
    drop(bar);
    wrong.iter().for_each(|entry| note(format!("wrong: {entry}")));
    if !wrong.is_empty() {
        return Err(Error::failure(format!("{} of {} entries are wrong", wrong.len(), entries.len())));
    }
    say(format!("{} entries proved", entries.len()))
}

fn audit(args: Games) -> Result<()> {
    let header = "rules,won,drawn,lost,proved,book,unproved,below value,drifted,slowest";
    let (mut table, mut faults) = (TextTable::new(header.split(',')), 0);
    for rules in args.scope.start()? {
        let bar = bar(&rules.to_string(), 2 * args.pairs * audit::OPPONENTS.len() as u64, "games");
        let games = args.of(rules).games(|| bar.inc(1));
        drop(bar);
        for game in games.iter().filter(|game| Totals::of([*game]).faults() > 0) {
            note(format!(
                "fault as {} in {rules} {}",
                ["X", "O"][game.side],
                notation::pos(game.board.moves())
            ));
        }
        let totals = Totals::of(&games);
        let Totals { won, drawn, lost, proved, book, unproved, below_value, drifted, slowest } = totals;
        let counts =
            [won, drawn, lost, proved, book, unproved, below_value, drifted].map(|count| count.to_string());
        table.push(
            [rules.to_string()].into_iter().chain(counts).chain([format!("{} ms", slowest.as_millis())]),
        );
        faults += totals.faults();
    }
    say(table)?;
    if faults == 0 { Ok(()) } else { Err(Error::failure(format!("the audit found {faults} faults"))) }
}

fn traps(Traps { depth, games: args }: Traps) -> Result<()> {
    let mut rows = Vec::new();
    for rules in args.scope.start()?.into_iter().filter(|&rules| audit::value(rules) == 0) {
        let bar = bar(&rules.to_string(), 4 * args.pairs, "games");
        rows.push((rules.to_string(), 2 * args.pairs, args.of(rules).trap_wins(depth, || bar.inc(1))));
    }
    if rows.is_empty() {
        return Err(Error::input("--rules: X wins this variant, and traps are for the drawn ones"));
    }
    let all_wins = [0, 1].map(|player| rows.iter().map(|(_, _, wins)| wins[player]).sum());
    rows.push(("all".into(), 2 * args.pairs * rows.len() as u64, all_wins));
    let mut table = TextTable::new(["rules", "games", "won with traps", "won with any drawing move"]);
    for (name, games, wins) in rows {
        let share = |wins: u64| {
            let [low, high] = share_interval(wins, games).map(|end| 100.0 * end);
            format!("{wins} = {:.0}% [{low:.0}, {high:.0}]", 100.0 * wins as f64 / games as f64)
        };
        table.push([name, games.to_string()].into_iter().chain(wins.map(share)));
    }
    say(table)
}
