//! The line with which Gomocup's referee ends a psq file, such as `2,Standard1`: the result and the league.
//!
//! The result is 0 for a draw, or 1 or 2 for the first or second to move after the opening. The opening's
//! length is not stored, and shows only in that its stones took no time.

use super::record::Record;
use crate::game::{Board, Family, Outcome, RowKind, Side, Size};

/// The leagues, by how their names start, and their rules.
const LEAGUES: [(&str, &str); 6] = [
    ("freestyle", "freestyle"),
    ("fastgame", "freestyle"),
    ("standard", "standard"),
    ("renju", "renju"),
    ("caro6", "caro6"),
    ("caro", "caro"),
];
/// What rowsmith writes for a result that the line cannot hold.
const NO_RESULT: i8 = -1;

pub struct League {
    result: i8,
    name: String,
}

impl League {
    /// From the fields of a line.
    pub fn parse<'a>(mut fields: impl Iterator<Item = &'a str>) -> Option<League> {
        Some(League { result: fields.next()?.parse().ok()?, name: fields.next()?.to_ascii_lowercase() })
    }

    /// The name of its rules. `mnk4` is rowsmith's own league, for four in a row.
    pub fn rules_name(&self, Size { width, height }: Size) -> Option<String> {
        let mnk = self.name.strip_prefix("mnk").map(|length| format!("mnk:{width},{height},{length}"));
        let known = LEAGUES.into_iter().find(|(start, _)| self.name.starts_with(start));
        mnk.or(known.map(|(_, rules)| rules.into()))
    }

    /// Gives `record`, which ends on `board`, its opening, and its result if it has none.
    pub fn judge(&self, record: &mut Record, board: &Board) {
        let first_timed = record.notes.iter().position(|note| note.time.is_some());
        // With no times, only the names of entries tell the referee's file from one of self-play.
        let is_entry = |name: &String| [".zip", ".exe"].iter().any(|end| name.to_lowercase().ends_with(end));
        if first_timed.is_none() && !record.players.iter().all(is_entry) {
            return;
        }
        let is_lost_at_once = self.result == 2 && board.outcome().is_none();
        let mut opening = first_timed.unwrap_or(if is_lost_at_once { record.moves.len() } else { 0 });
        let (result, reason) = match (self.result, board.outcome()) {
            (_, Some(outcome)) => (Some(outcome), None),
            (0, None) => (Some(Outcome::Draw), Some("stopped as a draw")),
            // Only the side to move can lose with no row, so this holds however long the opening was.
            (1 | 2, None) => (Some(Outcome::Win(!board.to_move())), Some(cause_of_loss(board))),
            _ => (None, None),
        };
        // The first move may have taken no time either.
        if let (1 | 2, Some(Outcome::Win(winner))) = (self.result, result)
            && self.result != place_of(winner, opening)
        {
            opening = opening.saturating_sub(1);
        }
        record.opening = (opening > 0).then_some(opening);
        if record.result.is_none() {
            (record.result, record.reason) = (result, reason.map(String::from));
        }
    }
}

/// Why the side to move has lost. The referee leaves a forbidden move out, as it does one that came late.
fn cause_of_loss(board: &Board) -> &'static str {
    if board.allowed_cells() == board.empty_cells() {
        "forfeit: the loser gave no move"
    } else {
        "lost by a forbidden move, which the referee left out"
    }
}

/// 1 if `side` is the first to move after an opening of so many stones, or else 2.
fn place_of(side: Side, opening: usize) -> i8 {
    1 + i8::from(side != Side::after(opening))
}

/// The line for a game in turn. Freestyle needs none, and Connect Five and Toto have no league.
pub fn line(record: &Record) -> String {
    let Ok(Some(rules)) = record.rules() else { return String::new() };
    let name = rules.family().name();
    let league = match rules.family() {
        Family::Connect5 | Family::Gomocup(RowKind::OrMore) | Family::Toto => return String::new(),
        Family::Gomocup(_) => name[..1].to_ascii_uppercase() + &name[1..],
        Family::Mnk => format!("{name}{}", rules.row().length),
    };
    let is_over = || record.board(rules, usize::MAX).is_ok_and(|board| board.outcome().is_some());
    let result = match record.result {
        Some(Outcome::Win(side)) if side != Side::after(record.moves.len()) || is_over() => {
            place_of(side, record.given())
        }
        Some(Outcome::Draw) => 0,
        _ => NO_RESULT,
    };
    format!("{result},{league}\n")
}
