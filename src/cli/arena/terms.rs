//! The options that say how games are played, and their defaults.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::field::Member;
use super::ranges::{GAME_MS, INCREMENT_MS, MOVE_MS, NODES, millis, number};
use crate::arena::event::Terms;
use crate::arena::ledger::Kind;
use crate::arena::openings::USUAL_SEED;
use crate::arena::{CONTEST_MOVE_TIME, Openings, PlayerSpec, Setup, Timeouts, Until};
use crate::cli::output::{note, unused};
use crate::data::{openings, records};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::player::TimeControl;

const DEFAULT_NODES: u64 = 2000;
const DEFAULT_GOMOCUP_TIME: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct TermsArgs {
    /// connect5, freestyle:N or WxH, standard:N, renju:15, caro:N, caro6:N, mnk:W,H,K or toto:N,K
    /// [default: the first weights file's, or connect5]
    #[arg(long)]
    rules: Option<Rules>,
    /// Nodes a move [default: 2000, if no program plays]
    #[arg(long, value_name = "N", value_parser = number(NODES), conflicts_with_all = ["move_ms", "game_ms", "increment_ms"])]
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
    /// End a game between weights as soon as a player has proved its win
    #[arg(long)]
    stop_at_proof: bool,
    /// Openings in pos or offset notation, SGF or psq, each played once [default: level random ones]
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
    seed: Option<u64>,
}

impl TermsArgs {
    /// The limits of a player who has none of its own, and how long to wait for it.
    ///
    /// Unless they are given, they are nodes for weights alone, and time once a program plays.
    pub fn limits(&self, kind: Kind, field: &[Member]) -> (TimeControl, Timeouts) {
        let (contest, usual) = (TimeControl::per_move(CONTEST_MOVE_TIME), Timeouts::default());
        match self.given_control() {
            Some(control) => (control, usual),
            // The contest's own clock allows no overrun.
            None if kind == Kind::Duels => (contest, Timeouts { grace: Duration::ZERO, ..usual }),
            None if field.iter().any(|member| member.is_program() && !member.is_gomocup()) => {
                (contest, usual)
            }
            None if field.iter().any(Member::is_gomocup) => {
                (TimeControl::per_move(DEFAULT_GOMOCUP_TIME), usual)
            }
            None => (TimeControl::nodes(DEFAULT_NODES), usual),
        }
    }

    /// The terms for these `players`, whose common limits are `control`.
    pub fn terms(&self, kind: Kind, control: TimeControl, players: &[(PlayerSpec, Setup)]) -> Result<Terms> {
        let controls = Vec::from_iter(players.iter().map(|(_, setup)| setup.control));
        let is_replaced = self.given_control().is_some() && !controls.contains(&control);
        unused(&format!("the limit of {control}"), is_replaced, "every player has its own");
        if kind == Kind::Duels {
            return self.of_knockout(control);
        }
        let specs = || players.iter().map(|(spec, _)| spec);
        let weights = specs().filter(|spec| !matches!(spec, PlayerSpec::Program(_))).count();
        unused("--stop-at-proof", self.stop_at_proof && weights < 2, "no game is between weights");

        let rules = self.rules.map_or_else(|| PlayerSpec::default_rules(specs()), Ok)?;
        let openings = self.openings(rules, &controls)?;
        let until = if self.stop_at_proof { Until::Proof } else { Until::End };
        Ok(Terms { rules, control, draw_after: self.draw_after(rules, &openings)?, until, openings })
    }

    fn of_knockout(&self, control: TimeControl) -> Result<Terms> {
        if let Some(rules) = self.rules.filter(|&rules| rules != Rules::CONNECT5) {
            return Err(Error::input(format!(
                "--knockout is the Connect Five contest; it cannot play {rules}"
            )));
        }
        unused("--seed", self.seed.is_some(), "a duel starts from the empty board");
        Ok(Terms {
            rules: Rules::CONNECT5,
            control,
            draw_after: None,
            until: Until::End,
            openings: Openings::Empty,
        })
    }

    /// The limits asked for, if any.
    fn given_control(&self) -> Option<TimeControl> {
        let increment = self.increment_ms.filter(|time| !time.is_zero());
        let control = TimeControl { nodes: self.nodes, turn: self.move_ms, game: self.game_ms, increment };
        (control != TimeControl::default()).then_some(control)
    }

    /// The stones at which a game is drawn, unless the board is full by then.
    fn draw_after(&self, rules: Rules, openings: &Openings) -> Result<Option<usize>> {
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

    /// The files that a job of `field` reads.
    pub fn inputs(&self, field: &[Member]) -> Vec<PathBuf> {
        let openings = self.openings.iter().flat_map(|path| records::files_at(path).unwrap_or_default());
        field.iter().flat_map(|member| member.spec.inputs()).chain(openings).collect()
    }

    fn openings(&self, rules: Rules, controls: &[TimeControl]) -> Result<Openings> {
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
