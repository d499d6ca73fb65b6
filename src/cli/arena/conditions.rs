//! The options that say how games are played, and their defaults.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{RangedU64ValueParser, TypedValueParser};

use crate::arena::{CONTEST_MOVE_TIME, Entrant, Openings, PlayerSpec, Timeouts};
use crate::cli::options::Threads;
use crate::cli::output::note;
use crate::data::{openings, records};
use crate::error::Result;
use crate::game::Rules;
use crate::player::{TimeControl, embedded_weights};

const DEFAULT_NODES: u64 = 2000;
const DEFAULT_GOMOCUP_TIME: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Conditions {
    /// connect5, freestyle:N, standard:15 or toto:N,K [default: the first weights file's, or connect5]
    #[arg(long)]
    pub rules: Option<Rules>,
    /// Nodes a move [default: 2000, if no program plays]
    #[arg(long, value_name = "N", value_parser = nodes())]
    pub nodes: Option<TimeControl>,
    /// Milliseconds a move [default with a gomocup: program: 200; with the other protocols: 2000]
    #[arg(long, value_name = "MS", value_parser = move_ms(), conflicts_with = "nodes")]
    pub move_ms: Option<TimeControl>,
    /// Openings in pos or offset notation, SGF or psq, each played once [default: generated]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Take only the first N moves of each game in --openings
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    /// Leave out the bad games of --openings, in place of stopping at the first
    #[arg(long, requires = "openings")]
    skip_bad: bool,
    /// Chooses the generated openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    pub threads: Threads,
    /// How long a program may take to start, off its clock [default: 10000]
    #[arg(long, value_name = "MS", value_parser = millis(1), help_heading = "Programs")]
    startup_ms: Option<Duration>,
    /// How far a program may overrun a move before it forfeits [default: 1000]
    #[arg(long, value_name = "MS", value_parser = millis(0), help_heading = "Programs")]
    grace_ms: Option<Duration>,
    /// The least time from a gomocup: program's move to its next command, which Rapfi needs [default: 15]
    #[arg(long, value_name = "MS", value_parser = millis(0), help_heading = "Programs")]
    pause_ms: Option<Duration>,
}

pub fn pairs() -> RangedU64ValueParser {
    (1..=1_000_000).into()
}

pub fn nodes() -> impl TypedValueParser<Value = TimeControl> {
    RangedU64ValueParser::from(1..=1_000_000_000).map(TimeControl::nodes)
}

pub fn move_ms() -> impl TypedValueParser<Value = TimeControl> {
    millis(1).map(TimeControl::per_move)
}

fn millis(least: u64) -> impl TypedValueParser<Value = Duration> {
    RangedU64ValueParser::from(least..=300_000).map(Duration::from_millis)
}

impl Conditions {
    pub fn rules(&self, players: &[PlayerSpec]) -> Result<Rules> {
        self.rules.map_or_else(|| PlayerSpec::default_rules(players), Ok)
    }

    /// The limit asked for. Failing that, nodes for weights alone, and time once a program plays.
    pub fn control(&self, players: &[PlayerSpec]) -> TimeControl {
        let usual_time = |player: &PlayerSpec| match player {
            PlayerSpec::Program(program) if program.takes_limits() => Some(DEFAULT_GOMOCUP_TIME),
            PlayerSpec::Program(_) => Some(CONTEST_MOVE_TIME),
            _ => None,
        };
        let usual = players
            .iter()
            .filter_map(usual_time)
            .max()
            .map_or(TimeControl::nodes(DEFAULT_NODES), TimeControl::per_move);
        self.nodes.or(self.move_ms).unwrap_or(usual)
    }

    /// The waits asked for, and those of `usual` for the rest.
    pub fn timeouts(&self, usual: Timeouts) -> Timeouts {
        Timeouts {
            startup: self.startup_ms.unwrap_or(usual.startup),
            grace: self.grace_ms.unwrap_or(usual.grace),
            pause: self.pause_ms.unwrap_or(usual.pause),
        }
    }

    /// The files that a job of `players` reads.
    pub fn inputs(&self, players: &[PlayerSpec]) -> Vec<PathBuf> {
        let openings = self.openings.iter().flat_map(|path| records::files_at(path).unwrap_or_default());
        players.iter().flat_map(PlayerSpec::inputs).chain(openings).collect()
    }

    pub fn openings(&self, rules: Rules) -> Result<Openings> {
        let Some(path) = &self.openings else {
            return Ok(Openings::Generated { seed: self.seed, judge: embedded_weights(rules) });
        };
        let list = openings::read(path, rules, self.opening_plies, self.skip_bad)?;
        if list.repeats > 0 {
            note(format!(
                "note: {}: left out {} repeated or mirrored openings",
                path.display(),
                list.repeats
            ));
        }
        Ok(Openings::Listed(list))
    }
}

/// Says what the protocols of these players cannot tell them.
pub fn note_protocol_gaps(specs: &[PlayerSpec], players: &[Entrant]) {
    for (spec, Entrant { name, control, .. }) in specs.iter().zip(players) {
        let PlayerSpec::Program(program) = spec else { continue };
        if !program.takes_openings() {
            note(format!(
                "note: {name} cannot be given an opening, so its games start from the empty board; \
                 pairs that repeat count once"
            ));
        }
        if !program.takes_limits() && *control != TimeControl::per_move(CONTEST_MOVE_TIME) {
            note(format!("note: {name} cannot be told its limit of {control}; set that in its command"));
        }
    }
}
