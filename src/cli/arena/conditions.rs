//! The options that say how games are played, and their defaults.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{RangedU64ValueParser, TypedValueParser};

use super::field::Member;
use super::settings::{GAME_MS, INCREMENT_MS, MOVE_MS, NODES};
use crate::arena::openings::USUAL_SEED;
use crate::arena::{CONTEST_MOVE_TIME, Entrant, Openings, PlayerSpec};
use crate::cli::options::Threads;
use crate::cli::output::{note, unused};
use crate::data::{openings, records};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::player::TimeControl;

const DEFAULT_NODES: u64 = 2000;
const DEFAULT_GOMOCUP_TIME: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct ConditionArgs {
    /// connect5, freestyle:N or WxH, standard:N, renju:15, caro:N, caro6:N, mnk:W,H,K or toto:N,K
    /// [default: the first weights file's, or connect5]
    #[arg(long)]
    pub rules: Option<Rules>,
    /// Nodes a move [default: 2000, if no program plays]
    #[arg(long, value_name = "N", value_parser = nodes(), conflicts_with_all = ["move_ms", "game_ms", "increment_ms"])]
    nodes: Option<u64>,
    /// Milliseconds a move [default with a gomocup: program: 200; with the other protocols: 2000]
    #[arg(long, value_name = "MS", value_parser = millis(MOVE_MS))]
    move_ms: Option<Duration>,
    /// Milliseconds on each player's clock for the whole game, beside or in place of --move-ms
    #[arg(long, value_name = "MS", value_parser = millis(GAME_MS))]
    game_ms: Option<Duration>,
    /// Milliseconds that each move adds to that clock
    #[arg(long, value_name = "MS", value_parser = millis(INCREMENT_MS), requires = "game_ms")]
    increment_ms: Option<Duration>,
    /// Draw a game that has so many stones and no winner, as Gomocup does in renju at 200
    #[arg(long, value_name = "STONES", value_parser = RangedU64ValueParser::<usize>::from(1..=1_000_000))]
    draw_after: Option<usize>,
    /// Openings in pos or offset notation, SGF or psq, each played once [default: generated]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Take only the first N moves of each game in --openings
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    /// Leave out the bad games of --openings, in place of stopping at the first
    #[arg(long, requires = "openings")]
    skip_bad: bool,
    /// Chooses the generated openings [default: 1]
    #[arg(long)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub threads: Threads,
}

pub fn pairs() -> RangedU64ValueParser {
    (1..=1_000_000).into()
}

pub fn nodes() -> RangedU64ValueParser {
    NODES.into()
}

pub fn millis(range: RangeInclusive<u64>) -> impl TypedValueParser<Value = Duration> {
    RangedU64ValueParser::from(range).map(Duration::from_millis)
}

impl ConditionArgs {
    pub fn rules(&self, field: &[Member]) -> Result<Rules> {
        self.rules.map_or_else(|| PlayerSpec::default_rules(field.iter().map(|member| &member.spec)), Ok)
    }

    /// The limits asked for, if any.
    pub fn given_control(&self) -> Option<TimeControl> {
        let increment = self.increment_ms.filter(|time| !time.is_zero());
        let control = TimeControl { nodes: self.nodes, turn: self.move_ms, game: self.game_ms, increment };
        (control != TimeControl::default()).then_some(control)
    }

    /// Those, or else nodes for weights alone, and time once a program plays.
    pub fn control(&self, field: &[Member]) -> TimeControl {
        let usual_time = |member: &Member| match member.spec {
            PlayerSpec::Program(_) if member.is_gomocup() => Some(DEFAULT_GOMOCUP_TIME),
            PlayerSpec::Program(_) => Some(CONTEST_MOVE_TIME),
            _ => None,
        };
        let usual = field.iter().filter_map(usual_time).max().map(TimeControl::per_move);
        self.given_control().or(usual).unwrap_or(TimeControl::nodes(DEFAULT_NODES))
    }

    /// The stones at which a game is drawn, unless the board is full by then.
    pub fn draw_after(&self, rules: Rules, openings: &Openings) -> Result<Option<usize>> {
        let (Some(stones), longest) = (self.draw_after, openings.most_stones()) else { return Ok(None) };
        if stones <= longest {
            return Err(Error::input(format!(
                "--draw-after {stones} leaves no move to play: the openings have up to {longest} stones"
            )));
        }
        unused(
            "--draw-after",
            stones >= rules.area(),
            &format!("the board is full at {} stones", rules.area()),
        );
        Ok((stones < rules.area()).then_some(stones))
    }

    /// Says so if the limits asked for are nobody's.
    pub fn note_if_replaced(&self, players: &[Entrant]) {
        if let Some(given) = self.given_control() {
            let is_replaced = players.iter().all(|player| player.setup.control != given);
            unused(&format!("the limit of {given}"), is_replaced, "every player has its own");
        }
    }

    /// The files that a job of `field` reads.
    pub fn inputs(&self, field: &[Member]) -> Vec<PathBuf> {
        let openings = self.openings.iter().flat_map(|path| records::files_at(path).unwrap_or_default());
        field.iter().flat_map(|member| member.spec.inputs()).chain(openings).collect()
    }

    pub fn openings(&self, rules: Rules, controls: &[TimeControl]) -> Result<Openings> {
        let Some(path) = &self.openings else {
            return Ok(Openings::level(rules, self.seed.unwrap_or(USUAL_SEED), controls));
        };
        unused("--seed", self.seed.is_some(), "the openings come from a file");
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
