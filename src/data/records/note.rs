//! What is known of one move, and its form as a comment that people can read.

use std::fmt;
use std::time::Duration;

use crate::game::Cell;
use crate::model::Score;

/// What the player or an analyst said of a move. As text it is
/// `score +35, depth 9, 4096 nodes, 12ms; a comment`, less what is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Note {
    /// For the side that made the move.
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Kept to the microsecond.
    pub time: Option<Duration>,
    pub comment: String,
    /// If the move was a mistake, the line to play in its place. SGF gets it as a variation, and
    /// variations are not read.
    pub better: Vec<Cell>,
}

impl Note {
    /// Reads what `Display` wrote. Any other text is all comment.
    pub fn parse(text: &str) -> Note {
        let (figures, comment) = text.split_once(';').unwrap_or((text, ""));
        let mut note = Note { comment: comment.trim().into(), ..Note::default() };
        let mut figures = figures.split(',').map(str::trim).filter(|figure| !figure.is_empty());
        if figures.all(|figure| note.read(figure).is_some()) {
            note
        } else {
            Note { comment: text.trim().into(), ..Note::default() }
        }
    }

    fn read(&mut self, figure: &str) -> Option<()> {
        match figure.split_once(' ').unwrap_or((figure, "")) {
            ("score", score) => self.score = Some(parse_score(score)?),
            ("depth", depth) => self.depth = Some(depth.parse().ok()?),
            (nodes, "nodes") => self.nodes = Some(nodes.parse().ok()?),
            _ => self.time = Some(parse_millis(figure.strip_suffix("ms")?)?),
        }
        Some(())
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = [
            self.score.map(|score| format!("score {score}")),
            self.depth.map(|depth| format!("depth {depth}")),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.time.map(|time| format!("{}ms", time.as_micros() as f64 / 1e3)),
        ];
        let (figures, comment) =
            (figures.into_iter().flatten().collect::<Vec<_>>().join(", "), &self.comment);
        match (figures.as_str(), comment.as_str()) {
            (_, "") => f.write_str(&figures),
            // A comment that would be taken for figures needs the semicolon too.
            ("", _) if Note::parse(comment).comment == *comment => f.write_str(comment),
            _ => write!(f, "{figures}; {comment}"),
        }
    }
}

fn parse_score(text: &str) -> Option<Score> {
    let plies = |text: &str| text.parse::<u16>().ok().filter(|&plies| usize::from(plies) < Cell::SLOTS);
    match text.split_once(" in ") {
        Some(("win", count)) => plies(count).map(|plies| Score::win_in(plies.into())),
        Some(("loss", count)) => plies(count).map(|plies| Score::loss_in(plies.into())),
        _ => text.parse().ok().map(Score::guess),
    }
}

/// A time in milliseconds, which may have a fraction.
pub fn parse_millis(text: &str) -> Option<Duration> {
    let millis = text.trim().parse::<f64>().ok().filter(|millis| (0.0..1e12).contains(millis))?;
    Some(Duration::from_micros((millis * 1e3).round() as u64))
}
