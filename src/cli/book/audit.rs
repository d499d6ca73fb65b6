//! `rowsmith book audit` and `rowsmith book traps`: the Toto player's own games.

use std::time::Duration;

use rayon::prelude::*;

use super::Scope;
use crate::arena::sparring::{Partner, Ring, Watched};
use crate::cli::output::{bar, note, say};
use crate::cli::table::Table;
use crate::error::{Error, Result};
use crate::game::{Board, Rules, Side, notation};
use crate::player::{Source, embedded_weights};
use crate::search::solver::{Effort, Solver, Value};

/// A greedy player completes a row if it can, and else blocks one.
const OPPONENTS: [Partner; 3] = [Partner::Random, Partner::Sighted(1), Partner::Perfect];

#[derive(clap::Args)]
pub struct Games {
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

#[derive(clap::Args)]
pub struct Traps {
    /// The opponent sees wins of this many moves, its own and the bot's
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=25))]
    depth: u8,
    #[command(flatten)]
    games: Games,
}

impl Games {
    fn bot(&self, rules: Rules) -> Watched {
        Watched::new(embedded_weights(rules), Duration::from_millis(self.move_ms))
    }

    /// Runs `game` for each pair and side, `rounds` times over. It is told the side and the round.
    fn play<T: Send>(
        &self,
        rules: Rules,
        rounds: u64,
        game: impl Fn(Ring, Side, usize) -> T + Sync,
    ) -> Vec<T> {
        let count = 2 * self.pairs * rounds;
        let bar = bar(&rules.to_string(), count, "games");
        let numbered = |number: u64| {
            let side = Side::after(number as usize);
            let result = game(Ring::new(rules, self.seed, number), side, (number / 2 % rounds) as usize);
            bar.inc(1);
            result
        };
        (0..count).into_par_iter().map(numbered).collect()
    }
}

/// One audited game.
struct Audited {
    bot: Watched,
    result: i32,
    below_value: bool,
}

pub fn games(args: Games) -> Result<()> {
    let header = "rules,won,drawn,lost,proved,book,unproved,below value,drifted,slowest";
    let (mut table, mut faults) = (Table::new(header.split(',')), 0);
    for rules in args.scope.start()? {
        let value = empty_value(rules).sign();
        let games = args.play(rules, OPPONENTS.len() as u64, |mut ring, side, opponent| {
            let mut bot = args.bot(rules);
            let (result, board) = ring.play(rules, side, OPPONENTS[opponent], |_, board| bot.choose(board));
            let below_value = result < [value, -value][side] || bot.slipped(result);
            if below_value || bot.drifted() || bot.count(Source::Search) > 0 {
                note(format!("fault as {} in {rules} {}", ["X", "O"][side], notation::pos(board.moves())));
            }
            Audited { bot, result, below_value }
        });
        let sum = |count: &dyn Fn(&Audited) -> usize| games.iter().map(count).sum::<usize>();
        let results = [1, 0, -1].map(|result| sum(&|game| usize::from(game.result == result)));
        let [proved, book, unproved] =
            [Source::Solver, Source::Book, Source::Search].map(|source| sum(&|game| game.bot.count(source)));
        let flaws = [unproved, sum(&|game| game.below_value.into()), sum(&|game| game.bot.drifted().into())];
        faults += flaws.iter().sum::<usize>();
        let counts = results.into_iter().chain([proved, book]).chain(flaws).map(|count| count.to_string());
        let slowest = games.iter().map(|game| game.bot.slowest).max().unwrap_or_default();
        table.push(
            [rules.to_string()].into_iter().chain(counts).chain([format!("{} ms", slowest.as_millis())]),
        );
    }
    say(table)?;
    if faults == 0 { Ok(()) } else { Err(Error::failure(format!("the audit found {faults} faults"))) }
}

pub fn traps(Traps { depth, games: args }: Traps) -> Result<()> {
    let mut table = Table::new(["rules", "games", "won with traps", "won with any drawing move"]);
    let row = |name: String, games: u64, wins: [u64; 2]| {
        [name, games.to_string()].into_iter().chain(wins.map(|wins| share(wins, games)))
    };
    let (mut all_games, mut all_wins) = (0, [0; 2]);
    for rules in args.scope.start()?.into_iter().filter(|&rules| empty_value(rules) == Value::Draw) {
        let opponent = Partner::Sighted(depth);
        let games = args.play(rules, 2, |mut ring, side, player| {
            let mut bot = args.bot(rules);
            let (result, _) = ring.play(rules, side, opponent, |ring, board| match player {
                0 => bot.choose(board),
                _ => ring.choose(Partner::Perfect, board),
            });
            (player, result)
        });
        let wins = [0, 1].map(|player| games.iter().filter(|&&game| game == (player, 1)).count() as u64);
        table.push(row(rules.to_string(), 2 * args.pairs, wins));
        all_games += 2 * args.pairs;
        all_wins = [0, 1].map(|player| all_wins[player] + wins[player]);
    }
    if all_games == 0 {
        return Err(Error::input("--rules: X wins this variant, and traps are for the drawn ones"));
    }
    table.push(row("all".into(), all_games, all_wins));
    say(table)
}

fn empty_value(rules: Rules) -> Value {
    let solution = Solver::new(rules).prove(&Board::new(rules), Effort::nodes(u64::MAX));
    solution.expect("nothing limits the proof").value
}

/// A count, with its percentage and Wilson's 95% interval.
fn share(wins: u64, games: u64) -> String {
    const Z: f64 = 1.96;
    let (won, all) = (wins as f64, games as f64);
    let half_width = Z * (won * (all - won) / all + Z * Z / 4.0).sqrt();
    let [low, high] =
        [-half_width, half_width].map(|side| 100.0 * (won + Z * Z / 2.0 + side) / (all + Z * Z));
    format!("{wins} = {:.0}% [{:.0}, {high:.0}]", 100.0 * won / all, low.abs())
}
