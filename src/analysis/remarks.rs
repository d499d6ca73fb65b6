//! A review in words, as it is saved with its game.

use super::review::{Judged, Review};
use crate::data::records::Record;

/// The words by which an earlier review's remarks are known.
const VERDICT: &str = "Before the move: ";
const CREDIT: &str = "Reviewed by ";

impl Review {
    /// The judgement of one of its moves, in a sentence or two.
    pub fn remark(&self, judged: &Judged) -> String {
        let (best, [before, _]) = (judged.finding.top.best, self.outlooks(judged));
        let advice = match (judged.mistake, judged.opening || best == judged.played) {
            (true, _) => format!("A mistake: {best} was best. "),
            (_, false) => format!("{best} was preferred. "),
            _ => String::new(),
        };
        let loss = if self.lost_at == Some(judged.number) { "; this move lost the game" } else { "" };
        format!("{advice}{VERDICT}{}{loss}.", before.verdict(self.rules, self.viewer()))
    }

    /// Who judged, as a sentence.
    pub fn credit(&self) -> String {
        format!("{CREDIT}{}.", self.analyst)
    }

    /// The game with a remark on each move, and the best line beside each mistake. Earlier notes stay,
    /// but for those of another review.
    pub fn annotated(&self) -> Record {
        let mut record = self.game.record.clone();
        for judged in &self.moves {
            let note = record.note_mut(judged.number - 1);
            if note.comment.contains(VERDICT) {
                note.better.clear();
            }
            note.comment = renewed(&note.comment, [VERDICT, "."], &self.remark(judged));
            if judged.mistake || self.lost_at == Some(judged.number) {
                note.better.clone_from(&judged.finding.top.line);
            }
        }
        let earlier = record.conditions.as_deref().unwrap_or("");
        Record { conditions: Some(renewed(earlier, [CREDIT, " a move."], &self.credit())), ..record }
    }
}

/// `text` with `new` at its end, less each sentence from `start` to `end` and the advice before it.
fn renewed(mut text: &str, [start, end]: [&str; 2], new: &str) -> String {
    let mut kept = Vec::new();
    while let Some((before, rest)) = text.split_once(start)
        && let Some((_, after)) = rest.split_once(end)
    {
        let blamed =
            before.strip_suffix(" was best. ").and_then(|rest| Some(rest.rsplit_once("A mistake: ")?.0));
        let preferred =
            before.strip_suffix(" was preferred. ").map(|rest| rest.trim_end_matches(char::is_alphanumeric));
        kept.push(blamed.or(preferred).unwrap_or(before));
        text = after;
    }
    let parts = kept.into_iter().chain([text, new]).map(str::trim).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}
