//! Many positions or games as text: a row for each.

use super::position::spaced;
use super::review::{counted, played, printable, swing};
use crate::analysis::diagram::{self, Colour};
use crate::analysis::series::{self, Sourced};
use crate::analysis::{Assessment, Review};
use crate::cli::table::TextTable;
use crate::game::Cell;

/// The positions in their order, and then the games with the worst mistakes first.
pub fn text(positions: &[Sourced<Assessment>], mut reviews: Vec<Sourced<Review>>) -> String {
    series::worst_first(&mut reviews);
    let positions = (!positions.is_empty()).then(|| position_table(positions).to_string());
    let games = (!reviews.is_empty()).then(|| format!("{}\n\n{}", game_table(&reviews), totals(&reviews)));
    positions.into_iter().chain(games).collect::<Vec<_>>().join("\n\n")
}

fn position_table(positions: &[Sourced<Assessment>]) -> TextTable {
    let mut table = TextTable::new(["position", "to move", "best", "score", "line"]);
    for Sourced { origin, item: Assessment { rules, finding, .. } } in positions {
        let best: Vec<Cell> = finding.lines.iter().map(|line| line.best).collect();
        table.push([
            printable(&origin.to_string()),
            diagram::name(*rules, finding.to_move),
            spaced(&best),
            finding.top.outlook.brief(*rules, finding.to_move),
            spaced(&finding.top.line),
        ]);
    }
    table
}

fn game_table(reviews: &[Sourced<Review>]) -> TextTable {
    let mut table = TextTable::new([
        "game",
        "X",
        "O",
        "winner",
        "mistakes",
        "turning point",
        "mover's chances",
        "better",
    ]);
    for Sourced { origin, item: review } in reviews {
        let [black, white] =
            [Colour::Black, Colour::White].map(|colour| &review.players[colour.side(review.rules)]);
        let no_winner = if review.result.is_some() { "draw" } else { "none" };
        let winner = review.winner.map_or(no_winner.into(), |side| diagram::stone(review.rules, side).into());
        let facts = [&origin.to_string(), black, white, &winner, &review.mistakes.len().to_string()];
        let turn = review.turning_point().map(|judged| {
            let kind = if review.lost_at.is_some() { "lost at" } else { "worst at" };
            let place = format!("{kind} {}, {}", judged.number, played(review, judged));
            [place, swing(review, judged, judged.mover()), judged.finding.top.best.to_string()]
        });
        table.push(facts.map(|fact| printable(fact)).into_iter().chain(turn.into_iter().flatten()));
    }
    table
}

fn totals(reviews: &[Sourced<Review>]) -> String {
    let reviews = || reviews.iter().map(|review| &review.item);
    let mistakes = reviews().map(|review| review.mistakes.len()).sum();
    let lost = reviews().filter(|review| review.winner.is_some() && review.winner != review.side).count();
    let traced = reviews().filter(|review| review.lost_at.is_some()).count();
    let mut credits: Vec<String> = reviews().map(Review::credit).collect();
    credits.sort();
    credits.dedup();
    format!(
        "{} in {}. Games lost: {lost}, of which {traced} can be traced to a move.\n{}",
        counted(mistakes, "mistake").replace("no ", "No "),
        counted(reviews().count(), "game"),
        credits.join("\n")
    )
}
