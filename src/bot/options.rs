//! The bot's few flags.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use lexopt::Arg::{Long, Short};

use crate::error::{Error, Result, quoted};

pub const HELP: &str = "\
Plays Toto, Connect Five or Gomocup on stdin and stdout. The first line tells it which:
a digit starts Toto, `white` or `black` Connect Five, and anything else Gomocup.

Usage: rowsmith-bot [OPTIONS]

Options:
      --weights <FILE>  Use these weights for the rules that they were trained on; may be repeated
      --move-ms <T>     Answer within T ms [default: 2000; Toto 1500; Gomocup, the manager's limit]
      --margin-ms <T>   Stop thinking T ms before the limit [default: 5% of it, from 30 to 250]
      --nodes <N>       Search at most N nodes a move (Connect Five and Gomocup)
      --threads <N>     Search on up to N threads (the same two; not with a node limit) [default: 1]
      --no-fours        Play Connect Five for fives alone, with no regard to the tie-break
      --messages        Give each Gomocup move MESSAGEs with its depth, score, nodes and line
      --force-utf8      Yixin-Board passes this on Windows; the bot's text is always UTF-8
  -h, --help            Print help
  -V, --version         Print the version and name the weights";

/// A day, in milliseconds.
const LONGEST_MOVE: u64 = 86_400_000;
const MOST_THREADS: u64 = 1024;

/// What the command line asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub weights: Vec<PathBuf>,
    pub move_time: Option<Duration>,
    pub margin: Option<Duration>,
    pub nodes: Option<u64>,
    pub threads: Option<u64>,
    pub no_fours: bool,
    pub messages: bool,
    pub help: bool,
    pub version: bool,
}

impl Options {
    /// Reads the arguments of this process.
    pub fn parse() -> Result<Options> {
        Options::read(lexopt::Parser::from_env())
            .map_err(|cause| Error::input(format!("{cause}; try --help")))
    }

    fn read(mut args: lexopt::Parser) -> Result<Options, lexopt::Error> {
        let time = |flag, value| number(flag, value, 0..=LONGEST_MOVE).map(Duration::from_millis);
        let mut options = Options::default();
        while let Some(arg) = args.next()? {
            match arg {
                Long("weights") => options.weights.push(args.value()?.into()),
                Long("move-ms") => options.move_time = Some(time("--move-ms", args.value()?)?),
                Long("margin-ms") => options.margin = Some(time("--margin-ms", args.value()?)?),
                Long("nodes") => options.nodes = Some(number("--nodes", args.value()?, 1..=u64::MAX)?),
                Long("threads") => {
                    options.threads = Some(number("--threads", args.value()?, 1..=MOST_THREADS)?)
                }
                Long("no-fours") => options.no_fours = true,
                Long("messages") => options.messages = true,
                Long("force-utf8") => {}
                Long("help") | Short('h') => options.help = true,
                Long("version") | Short('V') => options.version = true,
                _ => return Err(arg.unexpected()),
            }
        }
        Ok(options)
    }
}

/// The threads to search on when `allowed` may be used. More than the cores would only make moves late.
pub fn usable_threads(allowed: Option<u64>) -> usize {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    allowed.map_or(1, |allowed| allowed.min(cores() as u64) as usize)
}

fn number(flag: &str, value: OsString, range: RangeInclusive<u64>) -> Result<u64, String> {
    let text = value.to_string_lossy();
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        format!("{flag} takes a whole number from {least} to {most}, not {}", quoted(&text))
    })
}
