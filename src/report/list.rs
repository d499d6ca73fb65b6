//! The page of a rating list.

use maud::{Markup, html};
use serde_json::json;

use super::html::{card, grouped};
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
    let cards = match pairs {
        0 => vec![card("full", "Nothing yet", "No pair is finished.", "")],
        _ => vec![ratings(&list), scores(&list), games(&list, ledger)?, superiority(&list), players(&list)],
    };
    let (players, games) =
        (format!("{} players", list.standings.len()), format!("{} games", grouped(2 * pairs)));
    Ok(super::html::page(name, &[&"rowsmith rating list", &players, &games, &list.conditions], cards))
}

fn name(list: &List, standing: &Standing) -> Markup {
    let name = &list.players[standing.player].name;
    html! { td.name title=(name) { (name) } }
}

fn ratings(list: &List) -> Markup {
    let ends = || {
        list.standings
            .iter()
            .flat_map(|Standing { rating, .. }| [rating.low, rating.value, rating.high])
            .flatten()
    };
    let (least, most) = (ends().fold(f64::MAX, f64::min), ends().fold(f64::MIN, f64::max));
    let place = |elo: f64| 6.0 + 88.0 * (elo - least) / (most - least).max(1.0);
    let bar = |Standing { rating, .. }: &Standing| {
        // An open end runs past all others, to the edge.
        let (low, high) = (rating.low.map_or(0.0, place), rating.high.map_or(100.0, place));
        html! {
            @if let Some(value) = rating.value.map(place) {
                i style=(format!("left:{low:.1}%;width:{:.1}%", high - low)) {}
                b style=(format!("left:{value:.1}%")) {}
            }
        }
    };
    let rows = html! {
        tr {
            th { "#" } th.name { "Player" } th { "Elo, 95%" } th.span {}
            th { "Score" } th { "Games" } th { "Forfeits" }
        }
        @for (standing, rank) in list.standings.iter().zip(1..) {
            tr {
                td { (rank) }
                (name(list, standing))
                td { (list.rating_text(standing)) }
                td.span { div { (bar(standing)) } }
                td { @if let Some(score) = standing.results().score() { (format!("{:.1}%", 100.0 * score)) } }
                td { (standing.results()) }
                td { (standing.forfeits) }
            }
        }
    };
    let caption = html! { (list.scale()) "." @for caveat in list.caveats() { " Note: " (caveat) "." } };
    card("full", "Ratings", caption, html! { p.verdict { (list.verdict()) } .across { table { (rows) } } })
}

/// A table of every player against every other, by rank.
fn cross_table(list: &List, cell: impl Fn(&Standing, &Standing) -> Option<Markup>) -> Markup {
    let rows = html! {
        tr { th { "#" } th.name { "Player" } @for rank in 1..=list.standings.len() { th { (rank) } } }
        @for (standing, rank) in list.standings.iter().zip(1..) {
            tr {
                td { (rank) }
                (name(list, standing))
                @for opponent in &list.standings { (cell(standing, opponent).unwrap_or(html! { td {} })) }
            }
        }
    };
    html! { .scroll.matrix { table { (rows) } } }
}

/// The style of a cell that holds this `share`.
fn tint(share: f64) -> String {
    format!("--tint:var(--{}) {:.0}%", if share < 0.5 { "b" } else { "a" }, 120.0 * (share - 0.5).abs())
}

fn scores(list: &List) -> Markup {
    let table = cross_table(list, |row, column| {
        let ([a, b], results) = ([row.player, column.player], row.against[column.player]);
        let (score, key) = (results.score()?, format!("{}-{}", a.min(b), a.max(b)));
        Some(html! { td data-match=(key) title=(results) style=(tint(score)) { ((100.0 * score).round()) } })
    });
    let caption = "Each row's score against each column, in percent. Click on one for its games.";
    card("wide", "Cross table", caption, table)
}

fn superiority(list: &List) -> Markup {
    let table = cross_table(list, |row, column| {
        let share = list.superiority(row, column)?;
        Some(html! { td style=(tint(share)) { (format!("{:.1}", 100.0 * share)) } })
    });
    let caption =
        "How likely each row is to be stronger than each column, in percent, by all the games of the list.";
    card("full", "Likelihood of superiority", caption, table)
}

fn games(list: &List, ledger: &Ledger) -> Result<Markup> {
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
    let caption = html! { "Up to " (2 * each) " of each match; " code { "--out" } " saves them all." };
    Ok(card("", "Games", caption, replay(&json!(matches))))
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

fn players(list: &List) -> Markup {
    let rows = html! {
        tr { @for head in ["Player", "Id", "Settings", "Entered as", "About"] { th { (head) } } }
        @for player in list.standings.iter().map(|standing| &list.players[standing.player]) {
            tr {
                td { (player.name) }
                td { code { (player.id) } }
                td { (player.settings) }
                td { (player.source) }
                td { (player.about.as_deref().unwrap_or_default()) }
            }
        }
    };
    card(
        "full",
        "Players",
        "A player is known by its id and settings.",
        html! { .scroll.words { table { (rows) } } },
    )
}
