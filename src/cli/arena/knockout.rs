//! `rowsmith tournament --knockout`.

use super::bracket::BracketReport;
use super::event::EventArgs;
use super::field::Member;
use super::scoreboard::Scoreboard;
use crate::arena::ledger::Kind;
use crate::cli::output::{note, say, say_json};
use crate::error::{Error, Result};
use crate::stop::Stop;

#[derive(clap::Args)]
#[command(next_help_heading = "Knockout")]
pub struct KnockoutArgs {
    /// Play the Connect Five contest: duels at 2 s a move, with players seeded 1, 2, ... as given
    #[arg(long, conflicts_with_all = ["openings", "opening_plies", "skip_bad", "draw_after", "stop_at_proof"])]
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
    KnockoutArgs { live, .. }: &KnockoutArgs,
    args: &EventArgs,
    field: &[Member],
    stop: &Stop,
) -> Result<()> {
    check_live(live, field.len())?;
    let scoreboard = Scoreboard::default();
    let mut event = args.open(Kind::Duels, field, &scoreboard, stop)?;
    let (bracket, played) = event.play_knockout(live)?;

    for [winner, loser] in live.iter().filter(|&&result| !bracket.rests_on(result)) {
        note(format!("note: --live {},{} was not used: they had no level duel", winner + 1, loser + 1));
    }
    if args.outputs.resume.is_none() && bracket.level().next().is_some() {
        note(
            "note: without --resume FILE a rerun plays every duel again, and by time they may end otherwise",
        );
    }
    let report = BracketReport { players: event.seeds(), conditions: event.conditions(), bracket: &bracket };
    if args.outputs.json {
        say_json(&report.json(played, stop.is_requested()))?
    } else {
        say(report.text())?
    }
    event.write_csv(&report.csv().csv())?;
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
