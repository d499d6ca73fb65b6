//! What all the games of a match or a rating list have in common.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::openings::Openings;
use crate::game::Rules;
use crate::player::TimeControl;

/// Files of results keep and compare these texts, so they must stay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    pub rules: Rules,
    /// Those of a player who has none of its own, and the stones at which a game is drawn.
    pub limits: String,
    pub openings: String,
}

impl Conditions {
    pub fn new(
        rules: Rules,
        control: TimeControl,
        draw_after: Option<usize>,
        openings: &Openings,
    ) -> Conditions {
        let draw = draw_after.map(|stones| format!(", drawn at {stones} stones")).unwrap_or_default();
        Conditions { rules, limits: format!("{control}{draw}"), openings: openings.to_string() }
    }

    /// Each way in which `wanted` is different, with the flags that set it.
    pub fn differences(&self, wanted: &Conditions) -> Vec<String> {
        let parts = |all: &Conditions| [all.rules.to_string(), all.limits.clone(), all.openings.clone()];
        let flags =
            ["--rules", "--nodes, --move-ms, --game-ms, --increment-ms, --draw-after", "--seed, --openings"];
        let both = parts(self).into_iter().zip(parts(wanted)).zip(flags);
        let different = both.filter(|((held, wanted), _)| held != wanted);
        different.map(|((held, wanted), flags)| format!("{held}, not {wanted} ({flags})")).collect()
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}, {}", self.rules, self.limits, self.openings)
    }
}
