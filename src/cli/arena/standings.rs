//! A rating list as text, CSV and JSON.

use serde_json::{Value, json};

use super::summary::{self, number, percent};
use crate::arena::Pairing;
use crate::arena::rating_list::{List, Standing};
use crate::cli::table::TextTable;

pub fn text(list: &List) -> String {
    let scores = cross_table(list, |row, column| row.against[column.player].score());
    let chances = cross_table(list, |row, column| list.superiority(row, column));
    let mut text = format!(
        "{}; {}\n\n{}\n\n{}\n\nLikelihood of superiority\n{chances}\n\nScore\n{scores}",
        list.conditions,
        list.scale(),
        ratings(list),
        list.verdict(),
    );
    list.caveats().iter().for_each(|caveat| text += &format!("\n\nNote: {caveat}."));
    text
}

fn ratings(list: &List) -> TextTable {
    let mut table =
        TextTable::new(["#", "Player", "Elo, 95%", "Score", "Games", "Forfeits", "Id", "Settings"]);
    for (standing, rank) in list.standings.iter().zip(1..) {
        let (player, results) = (&list.players[standing.player], standing.results());
        table.push([
            format!("{rank}"),
            player.name.clone(),
            list.rating_text(standing),
            percent(results.score()),
            results.to_string(),
            standing.forfeits.to_string(),
            player.id.clone(),
            player.settings.clone(),
        ]);
    }
    table
}

/// A share for each row against each column, by rank.
fn cross_table(list: &List, share: impl Fn(&Standing, &Standing) -> Option<f64>) -> TextTable {
    let standings = &list.standings;
    let ranks = (1..=standings.len()).map(|rank| rank.to_string());
    let mut table =
        TextTable::new(["#".into()].into_iter().chain(ranks.clone().map(|rank| format!("v {rank}"))));
    for (standing, rank) in standings.iter().zip(ranks) {
        let shares = standings.iter().map(|opponent| percent(share(standing, opponent)));
        table.push([rank].into_iter().chain(shares));
    }
    table
}

pub fn csv(list: &List) -> TextTable {
    let header =
        "rank,player,elo,elo_low,elo_high,score,wins,draws,losses,forfeits,id,settings,rules,openings";
    let (mut table, conditions) = (TextTable::new(header.split(',')), list.conditions);
    for (standing, rank) in list.standings.iter().zip(1..) {
        let (player, rating, results) = (&list.players[standing.player], standing.rating, standing.results());
        let figures = [rating.value, rating.low, rating.high, results.score()].map(number);
        let counts =
            [results.wins, results.draws, results.losses, standing.forfeits].map(|count| count.to_string());
        let about = [&player.id, &player.settings, &conditions.rules.to_string(), &conditions.openings]
            .map(String::clone);
        table.push(
            [format!("{rank}"), player.name.clone()].into_iter().chain(figures).chain(counts).chain(about),
        );
    }
    table
}

pub fn json(list: &List, interrupted: bool) -> Value {
    let standing = |(standing, rank): (&Standing, usize)| {
        let (player, results) = (&list.players[standing.player], standing.results());
        json!({
            "rank": rank,
            "player": player.name,
            "id": player.id,
            "source": player.source,
            "about": player.about,
            "settings": player.settings,
            "elo": standing.rating.value,
            "elo_interval": summary::interval(standing.rating),
            "score": results.score(),
            "wins": results.wins,
            "draws": results.draws,
            "losses": results.losses,
            "forfeits": standing.forfeits,
            "los": list.standings.iter().map(|other| list.superiority(standing, other)).collect::<Value>(),
        })
    };
    let pairing = |pairing: &Pairing| {
        summary::json(&pairing.tally, pairing.players.map(|player| &list.players[player]))
    };
    json!({
        "rules": list.conditions.rules,
        "conditions": list.conditions,
        "anchor": list.anchor.map(|anchor| json!({ "player": list.players[anchor.player].name, "elo": anchor.elo })),
        "best": list.best().map(|player| &player.name),
        "verdict": list.verdict(),
        "standings": list.standings.iter().zip(1..).map(standing).collect::<Value>(),
        "matches": list.pairings.iter().map(pairing).collect::<Value>(),
        "pairs_played": list.pairings.iter().map(|pairing| pairing.tally.played).sum::<u64>(),
        "notes": list.caveats(),
        "interrupted": interrupted,
    })
}
