//! A knockout's bracket as text, CSV and JSON.

use serde_json::{Value, json};

use crate::arena::knockout::{Bracket, Decision, Marks, Place, Tie};
use crate::arena::{Conditions, Profile};
use crate::cli::table::TextTable;

pub struct BracketReport<'a> {
    pub players: &'a [Profile],
    pub conditions: &'a Conditions,
    pub bracket: &'a Bracket,
}

impl BracketReport<'_> {
    fn name(&self, player: Option<usize>) -> Option<&str> {
        player.map(|player| self.players[player].name.as_str())
    }

    pub fn text(&self) -> String {
        let mut table = TextTable::new(["Round", "Seed", "Player", "Real wins", "On points", "Fours", ""]);
        for (round, tie) in self.bracket.ties() {
            table.push([]);
            let entrants = if tie.decision == Decision::Bye { 1 } else { 2 };
            for (i, &player) in tie.players.iter().enumerate().take(entrants) {
                let seed = player.map_or("?".into(), |player| (player + 1).to_string());
                let title =
                    if round == self.bracket.rounds.len() { "final".into() } else { round.to_string() };
                let who = [
                    if i == 0 { title } else { String::new() },
                    seed,
                    self.name(player).unwrap_or("?").into(),
                ];
                table.push(who.into_iter().chain(marks(tie, i)).chain([fate(tie, i)]));
            }
        }
        let mut lines: Vec<String> =
            self.players.iter().zip(1..).map(|(player, seed)| format!("{seed}: {player}")).collect();
        lines.push(format!("{}\n\n{table}\n", self.conditions));
        lines.extend(self.bracket.level().map(|pairing| {
            let [a, b] = pairing.map(|player| player + 1);
            format!("Seeds {a} and {b} are level. After the live games, run again with --live {a},{b} if {a} won, or --live {b},{a}.")
        }));
        lines.push(
            self.name(self.bracket.champion())
                .map_or("No winner yet.".into(), |name| format!("Winner: {name}")),
        );
        lines.join("\n")
    }

    pub fn csv(&self) -> TextTable {
        let mut table = TextTable::new(
            "round,player,opponent,real_wins,wins_on_points,fours,result,id,settings".split(','),
        );
        for (round, tie) in self.bracket.ties() {
            for (i, player) in (0..2).filter_map(|i| Some((i, &self.players[tie.players[i]?]))) {
                let names = [i, 1 - i].map(|i| self.name(tie.players[i]).unwrap_or_default().into());
                table.push([round.to_string()].into_iter().chain(names).chain(marks(tie, i)).chain([
                    fate(tie, i),
                    player.id.clone(),
                    player.settings.clone(),
                ]));
            }
        }
        table
    }

    pub fn json(&self, played: u64, interrupted: bool) -> Value {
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
        let standing = |Place { player, rank, round, is_out }| {
            let name = &self.players[player].name;
            json!({ "rank": rank, "player": name, "seed": player + 1, "round": round, "eliminated": is_out })
        };
        json!({
            "winner": self.name(self.bracket.champion()),
            "standings": self.bracket.places().into_iter().map(standing).collect::<Value>(),
            "duels": self.bracket.ties().map(duel).collect::<Value>(),
            "entrants": self.players,
            "conditions": self.conditions,
            "pairs_played": played,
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
