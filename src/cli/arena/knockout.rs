//! `rowsmith tournament --knockout`.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rayon::prelude::*;

use super::bracket::BracketReport;
use super::conditions::ConditionArgs;
use super::field::{FieldArgs, Member, note_untold_limits};
use super::outputs::{Existing, Outputs};
use crate::arena::knockout::{Decision, Duel, Tie, bracket};
use crate::arena::ledger::Duels;
use crate::arena::{CONTEST_MOVE_TIME, Conditions, Entrant, Openings, Profile, Timeouts, number_namesakes};
use crate::cli::output::{note, say, say_json, unused};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::player::TimeControl;
use crate::stop::Stop;

#[derive(clap::Args)]
#[command(next_help_heading = "Knockout")]
pub struct KnockoutArgs {
    /// Play the Connect Five contest: duels at 2 s a move, with players seeded 1, 2, ... as given
    #[arg(long, conflicts_with_all = ["openings", "opening_plies", "skip_bad", "draw_after"])]
    knockout: bool,
    /// The seeds that won and lost the live games after a level duel, such as 3,2; may be repeated
    #[arg(long, value_name = "WINNER,LOSER", value_parser = seeds)]
    live: Vec<[usize; 2]>,
}

impl KnockoutArgs {
    /// Not left to clap, which waives a requirement once something that conflicts with it is given.
    pub fn is_chosen(&self) -> Result<bool> {
        if !self.knockout && !self.live.is_empty() {
            return Err(Error::input("--live settles a level duel, and so needs --knockout"));
        }
        Ok(self.knockout)
    }
}

/// Two different seeds, as numbers from 0.
fn seeds(text: &str) -> Result<[usize; 2], &'static str> {
    let seed = |text: &str| text.trim().parse::<usize>().ok()?.checked_sub(1);
    let seeds = text.split_once(',').and_then(|(winner, loser)| Some([seed(winner)?, seed(loser)?]));
    seeds.filter(|[winner, loser]| winner != loser).ok_or("expected two different seeds, such as 3,2")
}

pub fn run(
    args: &KnockoutArgs,
    field: &[Member],
    given: &ConditionArgs,
    field_args: &FieldArgs,
    outputs: &Outputs,
    stop: &Stop,
) -> Result<()> {
    check_live(&args.live, field.len())?;
    if let Some(rules) = given.rules.filter(|&rules| rules != Rules::CONNECT5) {
        return Err(Error::input(format!("--knockout is the Connect Five contest; it cannot play {rules}")));
    }
    unused("--seed", given.seed.is_some(), "a duel starts from the empty board");
    let inputs = given.inputs(field);
    let _claims = outputs.claim(field_args.log.as_deref(), &inputs)?;
    // The contest's own clock allows no overrun.
    let (control, usual) = match given.given_control() {
        Some(control) => (control, Timeouts::default()),
        None => (
            TimeControl::per_move(CONTEST_MOVE_TIME),
            Timeouts { grace: Duration::ZERO, ..Timeouts::default() },
        ),
    };
    let players = field_args.load(field, Rules::CONNECT5, control, usual, stop)?;
    let mut players: Vec<Entrant> = players.into_iter().map(Entrant::for_contest).collect();
    given.note_if_replaced(&players);
    number_namesakes(players.iter_mut().map(|player| &mut player.name));
    let profiles: Vec<Profile> = players.iter().map(Entrant::profile).collect();
    let conditions = Conditions::new(Rules::CONNECT5, control, None, &Openings::Empty);
    let ledger = Duels::open(outputs.resume.as_deref(), &players)?;
    let is_begun = outputs.first_game().is_some_and(|checksum| ledger.knows(checksum));
    let log = outputs.open(if is_begun { Existing::Continued } else { Existing::Refused })?;
    outputs.check_csv(|checksum| ledger.knows(checksum))?;
    if ledger.is_empty() {
        note_untold_limits(field, &players);
        ledger.save(outputs.resume.as_deref())?;
    }
    let (files, played) = (Mutex::new((ledger, log)), AtomicU64::new(0));
    given.threads.start()?;

    let duel = |&pairing: &[usize; 2]| {
        if let Some(known) = files.lock().map_err(Error::failure)?.0.find(pairing) {
            return Ok(Some(known));
        }
        let [a, b] = pairing.map(|player| &players[player]);
        let (duel, games) = match Duel::play([a, b], stop) {
            Err(Error::Interrupted) => return Ok(None),
            played => played?,
        };
        note(format!("played: {} against {}", a.name, b.name));
        let (ledger, log) = &mut *files.lock().map_err(Error::failure)?;
        log.save(&games, pairing.map(|player| &profiles[player]), &conditions)?;
        outputs.first_game().into_iter().for_each(|checksum| ledger.know(checksum));
        played.fetch_add(1, Ordering::Relaxed);
        ledger.add(pairing, duel.clone(), outputs.resume.as_deref())?;
        Ok(Some(duel))
    };
    let rounds = bracket(players.len(), &args.live, |pairings| pairings.par_iter().map(duel).collect())?;

    for &[winner, loser] in &args.live {
        let used = |tie: &Tie| {
            tie.decision == Decision::LiveGames
                && tie.winner == Some(winner)
                && tie.players.contains(&Some(loser))
        };
        if !rounds.iter().flatten().any(used) {
            note(format!("note: --live {},{} was not used: they had no level duel", winner + 1, loser + 1));
        }
    }
    if outputs.resume.is_none() && rounds.iter().flatten().any(|tie| tie.decision == Decision::Level) {
        note(
            "note: without --resume FILE a rerun plays every duel again, and by time they may end otherwise",
        );
    }
    let report = BracketReport { players: &profiles, conditions: &conditions, rounds: &rounds };
    if outputs.json {
        say_json(&report.json(played.into_inner(), stop.is_requested()))?
    } else {
        say(report.text())?
    }
    let (mut ledger, _) = files.into_inner().map_err(Error::failure)?;
    outputs.write_csv(&report.csv(), |checksum| {
        ledger.know(checksum);
        ledger.save(outputs.resume.as_deref())
    })?;
    stop.check()
}

fn check_live(live: &[[usize; 2]], players: usize) -> Result<()> {
    for &[winner, loser] in live {
        let refuse = |cause: &str| Err(Error::input(format!("--live {},{}: {cause}", winner + 1, loser + 1)));
        if winner.max(loser) >= players {
            return refuse(&format!("there are only {players} seeds"));
        } else if live.contains(&[loser, winner]) {
            return refuse("another --live says the opposite");
        }
    }
    Ok(())
}
