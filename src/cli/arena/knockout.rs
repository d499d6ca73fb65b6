//! `rowsmith tournament --knockout`.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::conditions::Conditions;
use super::outputs::{Outputs, save};
use crate::arena::knockout::{Decision, Duel, Marks, Tie, bracket};
use crate::arena::ledger::Ledger;
use crate::arena::{CONTEST_MOVE_TIME, Entrant, PlayerSpec, Timeouts};
use crate::cli::output::{note, say, say_json};
use crate::cli::table::Table;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::player::TimeControl;
use crate::stop::Stop;

#[derive(clap::Args)]
#[command(next_help_heading = "Knockout")]
pub struct KnockoutArgs {
    /// Play the Connect Five contest: duels at 2 s a move, with players seeded 1, 2, ... as given
    #[arg(long, conflicts_with = "openings")]
    pub knockout: bool,
    /// The seeds that won and lost the live games after a level duel, such as 3,2; may be repeated
    #[arg(long, value_name = "WINNER,LOSER", value_parser = seeds, requires = "knockout")]
    live: Vec<[usize; 2]>,
    /// Keep finished duels in this file, and do not play again those that it holds
    #[arg(long, value_name = "FILE", requires = "knockout")]
    resume: Option<PathBuf>,
}

/// Two different seeds, as numbers from 0.
fn seeds(text: &str) -> Result<[usize; 2], &'static str> {
    let seed = |text: &str| text.trim().parse::<usize>().ok()?.checked_sub(1);
    let seeds = text.split_once(',').and_then(|(winner, loser)| Some([seed(winner)?, seed(loser)?]));
    seeds.filter(|[winner, loser]| winner != loser).ok_or("expected two different seeds, such as 3,2")
}

pub fn run(
    args: &KnockoutArgs,
    specs: &[PlayerSpec],
    conditions: &Conditions,
    outputs: &Outputs,
    stop: &Stop,
) -> Result<()> {
    check_live(&args.live, specs.len())?;
    if let Some(path) = args.resume.as_deref().filter(|path| outputs.writes(path)) {
        return Err(Error::in_file(path, "cannot hold both the duels (--resume) and --out or --csv"));
    }
    let players = entrants(specs, conditions, stop)?;
    let ledger = Ledger::open(args.resume.as_deref(), &players)?;
    let inputs = conditions.inputs(specs);
    let log = if ledger.duels.is_empty() { outputs.open(&inputs) } else { outputs.reopen(&inputs) }?;
    let files = Mutex::new((ledger, log));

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
        save(log, &games, [&a.name, &b.name])?;
        ledger.add(pairing, duel.clone(), args.resume.as_deref())?;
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
    if args.resume.is_none() && rounds.iter().flatten().any(|tie| tie.decision == Decision::Level) {
        note(
            "note: without --resume FILE a rerun plays every duel again, and by time they may end otherwise",
        );
    }
    let report = Report { players: &players, rounds: &rounds };
    if outputs.json {
        say_json(&report.json(stop.is_requested()))?
    } else {
        say(report.text())?
    }
    outputs.write_csv(&report.csv())?;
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

fn entrants(specs: &[PlayerSpec], conditions: &Conditions, stop: &Stop) -> Result<Vec<Entrant>> {
    if let Some(rules) = conditions.rules.filter(|&rules| rules != Rules::CONNECT5) {
        return Err(Error::input(format!("--knockout is the Connect Five contest; it cannot play {rules}")));
    }
    // The contest's own clock allows no overrun.
    let (control, usual) = match conditions.nodes.or(conditions.move_ms) {
        Some(control) => (control, Timeouts::default()),
        None => (
            TimeControl::per_move(CONTEST_MOVE_TIME),
            Timeouts { grace: Duration::ZERO, ..Timeouts::default() },
        ),
    };
    let players = PlayerSpec::load_all(specs, Rules::CONNECT5, control, conditions.timeouts(usual), stop)?;
    Ok(players.into_iter().map(Entrant::for_contest).collect())
}

struct Report<'a> {
    players: &'a [Entrant],
    rounds: &'a [Vec<Tie>],
}

impl Report<'_> {
    fn name(&self, player: Option<usize>) -> Option<&str> {
        player.map(|player| self.players[player].name.as_str())
    }

    fn champion(&self) -> Option<usize> {
        self.rounds.last()?[0].winner
    }

    /// Every tie with its round, from 1.
    fn ties(&self) -> impl Iterator<Item = (usize, &Tie)> {
        self.rounds.iter().zip(1..).flat_map(|(ties, round)| ties.iter().map(move |tie| (round, tie)))
    }

    fn text(&self) -> String {
        let mut table = Table::new(["Round", "Seed", "Player", "Real wins", "On points", "Fours", ""]);
        for (round, tie) in self.ties() {
            table.push([]);
            let entrants = if tie.decision == Decision::Bye { 1 } else { 2 };
            for (i, &player) in tie.players.iter().enumerate().take(entrants) {
                let seed = player.map_or("?".into(), |player| (player + 1).to_string());
                let title = if round == self.rounds.len() { "final".into() } else { round.to_string() };
                let who = [
                    if i == 0 { title } else { String::new() },
                    seed,
                    self.name(player).unwrap_or("?").into(),
                ];
                table.push(who.into_iter().chain(marks(tie, i)).chain([fate(tie, i)]));
            }
        }
        let mut lines = vec![table.to_string(), String::new()];
        let level = self.ties().filter(|(_, tie)| tie.decision == Decision::Level);
        lines.extend(level.filter_map(|(_, tie)| tie.pairing()).map(|pairing| {
            let [a, b] = pairing.map(|player| player + 1);
            format!("Seeds {a} and {b} are level. After the live games, run again with --live {a},{b} if {a} won, or --live {b},{a}.")
        }));
        lines.push(
            self.name(self.champion()).map_or("No winner yet.".into(), |name| format!("Winner: {name}")),
        );
        lines.join("\n")
    }

    fn csv(&self) -> Table {
        let mut table = Table::new("round,player,opponent,real_wins,wins_on_points,fours,result".split(','));
        for (round, tie) in self.ties() {
            for i in (0..2).filter(|&i| tie.players[i].is_some()) {
                let names = [i, 1 - i].map(|i| self.name(tie.players[i]).unwrap_or_default().into());
                table.push(
                    [round.to_string()].into_iter().chain(names).chain(marks(tie, i)).chain([fate(tie, i)]),
                );
            }
        }
        table
    }

    /// Players rank by the round that they reached, and in it those still in come before those who lost.
    fn standings(&self) -> Value {
        let progress = |player| {
            let last = self.ties().filter(|(_, tie)| tie.players.contains(&Some(player))).last();
            last.map_or((0, true), |(round, tie)| (round, tie.winner.is_none_or(|winner| winner == player)))
        };
        let progress: Vec<(usize, bool)> = (0..self.players.len()).map(progress).collect();
        let rank = |player: usize| 1 + progress.iter().filter(|&&other| other > progress[player]).count();
        let mut order: Vec<usize> = (0..self.players.len()).collect();
        order.sort_by_key(|&player| rank(player));
        let standing = |player: usize| {
            let ((round, is_in), name) = (progress[player], self.name(Some(player)));
            json!({ "rank": rank(player), "player": name, "seed": player + 1, "round": round, "eliminated": !is_in })
        };
        order.into_iter().map(standing).collect()
    }

    fn json(&self, interrupted: bool) -> Value {
        let duel = |(round, tie): (usize, &Tie)| {
            json!({
                "round": round,
                "players": tie.players.map(|player| self.name(player)),
                "marks": tie.duel.as_ref().map(|duel| duel.marks),
                "disqualified": tie.duel.as_ref().map(|duel| &duel.disqualified),
                "winner": self.name(tie.winner),
                "decision": tie.decision,
            })
        };
        json!({
            "winner": self.name(self.champion()),
            "standings": self.standings(),
            "duels": self.ties().map(duel).collect::<Value>(),
            "interrupted": interrupted,
        })
    }
}

fn marks(tie: &Tie, i: usize) -> [String; 3] {
    let cells = |Marks { real_wins, wins_on_points, fours }| {
        [real_wins, wins_on_points, fours].map(|n| n.to_string())
    };
    tie.duel.as_ref().map(|duel| cells(duel.marks[i])).unwrap_or_default()
}

/// What became of the `i`th player of a tie.
fn fate(tie: &Tie, i: usize) -> String {
    if let Some(cause) = tie.duel.as_ref().and_then(|duel| duel.disqualified[i].as_ref()) {
        return format!("disqualified: {cause}");
    }
    let fate = match tie.decision {
        Decision::Level => "level",
        Decision::NotPlayed => "not played",
        _ if tie.winner != tie.players[i] => "out",
        Decision::Bye => "bye",
        Decision::Disqualification => "wins by disqualification",
        Decision::RealWins => "wins on real wins",
        Decision::WinsOnPoints => "wins on points",
        Decision::Fours => "wins on fours",
        Decision::LiveGames => "wins the live games",
    };
    fate.into()
}
