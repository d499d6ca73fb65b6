//! The page of a rating list.

use std::fmt::Write;

use serde_json::json;

use super::html::{self, card, escape, grouped};
use super::stones::replay;
use crate::analysis::RecordedBoard;
use crate::arena::ledger::Ledger;
use crate::arena::rating_list::{List, Standing};
use crate::arena::{Pairing, Played};
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::web::GameView;

/// About this many pairs are in the page, shared among its matches. Each of those has one at least.
const SHOWN_PAIRS: usize = 300;
/// A larger field has games only for neighbours in the ranking.
const MOST_MATCHES: usize = 1000;

/// The whole page, under the title `name`.
pub fn page(name: &str, ledger: &Ledger) -> Result<String> {
    let list = List::new(ledger, ledger.pairings(), &[]);
    let pairs: u64 = list.pairings.iter().map(|pairing| pairing.tally.pairs.total()).sum();
    let body = match pairs {
        0 => card("full", "Nothing yet", "No pair is finished.", ""),
        _ => [ratings(&list), scores(&list), games(&list, ledger)?, superiority(&list), players(&list)]
            .concat(),
    };
    let (players, games, conditions) =
        (list.standings.len(), grouped(2 * pairs), escape(&list.conditions.to_string()));
    let about = format!(
        "rowsmith rating list &middot; {players} players &middot; {games} games &middot; {conditions}"
    );
    Ok(html::page(name, &about, &body))
}

fn name(list: &List, standing: &Standing) -> String {
    let name = escape(&list.players[standing.player].name);
    format!("<td class=name title='{name}'>{name}")
}

fn ratings(list: &List) -> String {
    let ends = || {
        list.standings
            .iter()
            .flat_map(|Standing { rating, .. }| [rating.low, rating.value, rating.high])
            .flatten()
    };
    let (least, most) = (ends().fold(f64::MAX, f64::min), ends().fold(f64::MIN, f64::max));
    let place = |elo: f64| 6.0 + 88.0 * (elo - least) / (most - least).max(1.0);
    let mut rows = String::from(
        "<tr><th>#<th class=name>Player<th>Elo, 95%<th class=span><th>Score<th>Games<th>Forfeits",
    );
    for (standing, rank) in list.standings.iter().zip(1..) {
        let (rating, results) = (standing.rating, standing.results());
        let bar = match [rating.low, rating.value, rating.high].map(|elo| elo.map(place)) {
            [low, Some(value), high] => {
                // An open end runs past all others, to the edge.
                let (low, high) = (low.unwrap_or(0.0), high.unwrap_or(100.0));
                format!(
                    "<i style='left:{low:.1}%;width:{:.1}%'></i><b style='left:{value:.1}%'></b>",
                    high - low
                )
            }
            _ => String::new(),
        };
        let score = results.score().map_or(String::new(), |score| format!("{:.1}%", 100.0 * score));
        let (name, elo, forfeits) = (name(list, standing), list.rating_text(standing), standing.forfeits);
        let _ = writeln!(
            rows,
            "<tr><td>{rank}{name}<td>{elo}<td class=span><div>{bar}</div><td>{score}<td>{results}<td>{forfeits}"
        );
    }
    let notes: String = list.caveats().iter().map(|caveat| format!(" Note: {caveat}.")).collect();
    card(
        "full",
        "Ratings",
        &escape(&format!("{}.{notes}", list.scale())),
        &format!(
            "<p class=verdict>{}</p><div class=across><table>{rows}</table></div>",
            escape(&list.verdict())
        ),
    )
}

/// A table of every player against every other, by rank. `cell` gives a share and further attributes.
fn cross_table(
    list: &List,
    decimals: usize,
    cell: impl Fn(&Standing, &Standing) -> Option<(f64, String)>,
) -> String {
    let mut rows = String::from("<tr><th>#<th class=name>Player");
    rows.extend((1..=list.standings.len()).map(|rank| format!("<th>{rank}")));
    for (standing, rank) in list.standings.iter().zip(1..) {
        let _ = write!(rows, "\n<tr><td>{rank}{}", name(list, standing));
        for opponent in &list.standings {
            rows += &cell(standing, opponent).map_or("<td>".into(), |(share, attributes)| {
                let (colour, depth) = (if share < 0.5 { "b" } else { "a" }, 120.0 * (share - 0.5).abs());
                format!(
                    "<td{attributes} style='--tint:var(--{colour}) {depth:.0}%'>{:.decimals$}",
                    100.0 * share
                )
            });
        }
    }
    format!("<div class='scroll matrix'><table>{rows}</table></div>")
}

fn scores(list: &List) -> String {
    let table = cross_table(list, 0, |row, column| {
        let ([a, b], results) = ([row.player, column.player], row.against[column.player]);
        Some((results.score()?, format!(" data-match={}-{} title='{results}'", a.min(b), a.max(b))))
    });
    let caption = "Each row's score against each column, in percent. Click on one for its games.";
    card("wide", "Cross table", caption, &table)
}

fn superiority(list: &List) -> String {
    let table = cross_table(list, 1, |row, column| Some((list.superiority(row, column)?, String::new())));
    let caption =
        "How likely each row is to be stronger than each column, in percent, by all the games of the list.";
    card("full", "Likelihood of superiority", caption, &table)
}

fn games(list: &List, ledger: &Ledger) -> Result<String> {
    let mut ranks = vec![0; list.players.len()];
    list.standings.iter().enumerate().for_each(|(rank, standing)| ranks[standing.player] = rank);
    let mut pairings: Vec<&Pairing> = list.pairings.iter().collect();
    let ranked = |pairing: &&Pairing| {
        let [a, b] = pairing.players.map(|player| ranks[player]);
        [a.min(b), a.max(b)]
    };
    pairings.sort_by_key(|pairing| ranked(pairing)[1] - ranked(pairing)[0]);
    pairings.truncate(MOST_MATCHES);
    pairings.sort_by_key(ranked);

    let (each, mut matches) = (SHOWN_PAIRS.div_ceil(pairings.len()), Vec::new());
    for &&Pairing { players: [a, b], .. } in &pairings {
        let players = if ranks[a] < ranks[b] { [a, b] } else { [b, a] };
        let (page, mut games) = (ledger.page(players), Vec::new());
        for number in page.count().1.into_iter().take(each) {
            for played in &page.games(number)? {
                games.push(game(list, players, number, played)?);
            }
        }
        let [one, other] = players.map(|player| &list.players[player].name);
        if !games.is_empty() {
            matches.push(
                json!({ "key": format!("{a}-{b}"), "title": format!("{one} v {other}"), "games": games }),
            );
        }
    }
    let caption = format!("Up to {} of each match; <code>--out</code> saves them all.", 2 * each);
    Ok(card("", "Games", &caption, &replay(&json!(matches))))
}

/// A game with its title.
fn game(list: &List, players: [usize; 2], number: u64, played: &Played) -> Result<(String, GameView)> {
    let record = played.record(players.map(|player| &list.players[player]), "");
    let mark = match played.finish.outcome() {
        Outcome::Win(side) => ["1-0", "0-1"][played.player(side)],
        Outcome::Draw => "draw",
    };
    let game = RecordedBoard::replay(record, list.conditions.rules).map_err(Error::Input)?;
    Ok((format!("{}{}: {mark}", number + 1, ["a", "b"][played.side]), GameView::new(&game)))
}

fn players(list: &List) -> String {
    let mut rows = String::from("<tr><th>Player<th>Id<th>Settings<th>Entered as<th>About");
    for player in list.standings.iter().map(|standing| &list.players[standing.player]) {
        let [name, id, settings, source] =
            [&player.name, &player.id, &player.settings, &player.source].map(|text| escape(text));
        let about = escape(player.about.as_deref().unwrap_or_default());
        let _ = write!(rows, "\n<tr><td>{name}<td><code>{id}</code><td>{settings}<td>{source}<td>{about}");
    }
    card(
        "full",
        "Players",
        "A player is known by its id and settings.",
        &format!("<div class='scroll words'><table>{rows}</table></div>"),
    )
}
