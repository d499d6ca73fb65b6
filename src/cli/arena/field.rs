//! From PLAYER arguments and the options about them to each player's setup.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::ranges::{MEMORY_MB, millis, number};
use super::settings::{Setting, Value};
use crate::arena::{PlayerSpec, Setup, Timeouts, Transcript};
use crate::cli::output::unused;
use crate::error::{Error, Result};
use crate::player::TimeControl;

#[derive(clap::Args)]
#[command(next_help_heading = "Players")]
pub struct FieldArgs {
    /// One player's own name, nodes, move-ms, game-ms, increment-ms, threads, memory-mb, dir or info.KEY.
    /// PLAYER is its place from 1, or a, b or all. May be repeated, as in --set 2.name=Rapfi --set 2.threads=4
    #[arg(long = "set", value_name = "PLAYER.KEY=VALUE")]
    settings: Vec<Setting>,
    /// The memory of a gomocup: program, beyond which it forfeits; 0 is no limit [default: 350]
    #[arg(long, value_name = "MB", value_parser = number(MEMORY_MB))]
    memory_mb: Option<u64>,
    /// Suspend a program while it is not its turn
    #[arg(long)]
    suspend: bool,
    /// Accept from a gomocup: program what Gomocup's referee does not: SUGGEST, a lone CR, a third number after a move
    #[arg(long)]
    lenient: bool,
    /// Add to this file all that programs are told and all that they print, stderr included
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// How long a program may take to start, off its clock [default: 10000]
    #[arg(long, value_name = "MS", value_parser = millis(1..=300_000))]
    startup_ms: Option<Duration>,
    /// How far a program may overrun a move, and anybody the game's clock, before it forfeits [default: 1000]
    #[arg(long, value_name = "MS", value_parser = millis(0..=300_000))]
    grace_ms: Option<Duration>,
    /// The least time from a gomocup: program's move to its next command, which Rapfi needs [default: 15]
    #[arg(long, value_name = "MS", value_parser = millis(0..=300_000))]
    pause_ms: Option<Duration>,
}

/// A player that is yet to be loaded.
pub struct Member {
    /// The PLAYER argument that it comes from, from 0. A run folder may give several.
    pub argument: usize,
    pub spec: PlayerSpec,
    /// Limits of its own, if any.
    pub control: TimeControl,
}

impl Member {
    pub fn new(argument: usize, spec: PlayerSpec) -> Member {
        Member { argument, spec, control: TimeControl::default() }
    }

    pub fn is_program(&self) -> bool {
        matches!(self.spec, PlayerSpec::Program(_))
    }

    pub fn is_gomocup(&self) -> bool {
        matches!(&self.spec, PlayerSpec::Program(program) if program.takes_limits())
    }

    fn takes(&self, setting: &Setting) -> bool {
        setting.argument.is_none_or(|argument| argument == self.argument)
            && match setting.value {
                Value::Name(_) | Value::Limit(_) => true,
                Value::Threads(_) | Value::MemoryMb(_) => self.is_gomocup() || !self.is_program(),
                Value::Info(..) => self.is_gomocup(),
                Value::Folder(_) => self.is_program(),
            }
    }
}

impl FieldArgs {
    /// The players. `control` and `usual` hold where nothing else was asked for.
    pub fn players(
        &self,
        field: &[Member],
        control: TimeControl,
        usual: Timeouts,
    ) -> Result<Vec<(PlayerSpec, Setup)>> {
        if let Some(idle) =
            self.settings.iter().find(|setting| !field.iter().any(|member| member.takes(setting)))
        {
            let arguments = field.last().map_or(0, |member| member.argument + 1);
            return Err(Error::input(match idle.value {
                _ if idle.argument >= Some(arguments) => {
                    format!("{idle}: there are only {arguments} PLAYER arguments")
                }
                Value::Folder(_) => format!("{idle}: that key is for programs"),
                Value::Info(..) => format!("{idle}: that key is for gomocup: programs"),
                _ => format!("{idle}: that key is for weights and gomocup: programs"),
            }));
        }
        self.check_repeats(field)?;
        let timeouts = Timeouts {
            startup: self.startup_ms.unwrap_or(usual.startup),
            grace: self.grace_ms.unwrap_or(usual.grace),
            pause: self.pause_ms.unwrap_or(usual.pause),
        };
        let transcript = self.log.as_deref().map(|path| Arc::new(Transcript::new(path)));
        let common = Setup { control, timeouts, transcript, ..Setup::default() };
        let setups: Vec<Setup> =
            field.iter().map(|member| self.setup(member, field, &common)).collect::<Result<_>>()?;
        self.note_unused(field, &setups);
        Ok(field.iter().map(|member| member.spec.clone()).zip(setups).collect())
    }

    /// Refuses a setting that would undo another, or `--nodes-b` or `--move-ms-b`.
    fn check_repeats(&self, field: &[Member]) -> Result<()> {
        for (index, setting @ Setting { argument, key, .. }) in self.settings.iter().enumerate() {
            let own =
                field.iter().find(|member| Some(member.argument) == *argument).map(|member| member.control);
            let is_flag = own.is_some_and(|own| {
                (key == "nodes" && own.nodes.is_some()) || (key == "move-ms" && own.turn.is_some())
            });
            let earlier =
                self.settings[..index].iter().find(|other| (other.argument, &other.key) == (*argument, key));
            if let Some(other) = earlier.map(Setting::to_string).or(is_flag.then(|| format!("--{key}-b"))) {
                return Err(Error::input(format!("{setting} and {other} set the same thing; give one")));
            }
        }
        Ok(())
    }

    fn setup(&self, member: &Member, field: &[Member], common: &Setup) -> Result<Setup> {
        let mut setup = Setup {
            control: TimeControl::default(),
            memory_mb: self.memory_mb.filter(|_| member.is_gomocup()),
            suspends: self.suspend && member.is_program(),
            is_strict: !self.lenient && member.is_gomocup(),
            slow_start: Arc::default(),
            ..common.clone()
        };
        // What is set for one player holds over what is set for all.
        let (for_all, own): (Vec<_>, Vec<_>) = self
            .settings
            .iter()
            .filter(|setting| member.takes(setting))
            .partition(|setting| setting.argument.is_none());
        for_all.iter().for_each(|setting| setting.value.apply(&mut setup));
        Value::Limit(member.control).apply(&mut setup);
        own.iter().for_each(|setting| setting.value.apply(&mut setup));

        let refuse =
            |cause: &str| Err(Error::input(format!("the limits of player {}: {cause}", member.argument + 1)));
        match setup.control {
            own if own == TimeControl::default() => setup.control = common.control,
            TimeControl { increment: Some(_), game: None, .. } => {
                return refuse("they replace all the common ones, so increment-ms needs game-ms too");
            }
            TimeControl { nodes: Some(_), turn, game, .. } if turn.or(game).is_some() => {
                return refuse("give nodes or a time, not both");
            }
            _ => {}
        }
        if let (Some(name), PlayerSpec::File(path)) = (&mut setup.name, &member.spec)
            && field.iter().filter(|other| other.argument == member.argument).count() > 1
        {
            *name += &format!(" {}", path.file_stem().unwrap_or_default().display());
        }
        Ok(setup)
    }

    /// Says which options change nothing for these players.
    fn note_unused(&self, field: &[Member], setups: &[Setup]) {
        let (no_program, no_gomocup) =
            (!field.iter().any(Member::is_program), !field.iter().any(Member::is_gomocup));
        let no_clock = setups.iter().all(|setup| setup.control.game.is_none());
        for (flag, is_given) in [
            ("--suspend", self.suspend),
            ("--log", self.log.is_some()),
            ("--startup-ms", self.startup_ms.is_some()),
            ("--grace-ms", self.grace_ms.is_some() && no_clock),
        ] {
            unused(flag, is_given && no_program, "no program plays");
        }
        for (flag, is_given) in [
            ("--memory-mb", self.memory_mb.is_some()),
            ("--pause-ms", self.pause_ms.is_some()),
            ("--lenient", self.lenient),
        ] {
            unused(flag, is_given && no_gomocup, "no gomocup: program plays");
        }
        for (member, Setup { control, threads, .. }) in field.iter().zip(setups) {
            let is_idle = !member.is_program() && *threads > Some(1) && control.nodes.is_some();
            unused(&format!("threads for {}", member.spec), is_idle, "a node limit is searched on one");
        }
    }
}
