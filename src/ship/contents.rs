//! Which weights go into an entry.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Family, RowKind, Rules};
use crate::model::Weights;
use crate::player::{Slot, Slots};
use crate::web::usual_rules;

/// A value of `--only`: one set of rules, or all that have a name such as `toto`.
#[derive(Clone)]
pub struct Only(Vec<Rules>);

impl FromStr for Only {
    type Err = <Rules as FromStr>::Err;

    fn from_str(text: &str) -> Result<Only, Self::Err> {
        let of_family = |family| Rules::all().filter(|rules| rules.family() == family).collect();
        Family::named(text).map_or_else(|| Ok(vec![text.parse()?]), |family| Ok(of_family(family))).map(Only)
    }
}

/// The user's weights and the stock ones, less those that are not wanted.
#[derive(Default)]
pub struct Contents {
    pub slots: Slots,
    /// Empty if everything is wanted.
    only: Vec<Rules>,
}

/// The weights in one slot of an entry.
#[derive(Clone, serde::Serialize)]
pub struct Filled {
    pub slot: String,
    pub id: String,
    /// `None` for the stock weights.
    pub file: Option<String>,
}

impl Contents {
    /// Refuses a file that `only` would leave out.
    pub fn new(slots: Slots, only: Vec<Only>) -> Result<Contents> {
        let contents = Contents { slots, only: only.into_iter().flat_map(|Only(rules)| rules).collect() };
        let mut left_out = Slot::all().filter(|&slot| !contents.keeps(slot));
        match left_out.find_map(|slot| contents.slots.given(slot)) {
            Some((path, weights)) => {
                let rules = weights.rules();
                Err(Error::in_file(path, format!("is for {rules}, which is left out; add --only {rules}")))
            }
            None => Ok(contents),
        }
    }

    /// Whether the entry is meant to play any rules that pass `test`.
    pub fn wants(&self, test: impl Fn(Rules) -> bool) -> bool {
        self.only.is_empty() || self.only.iter().any(|&rules| test(rules))
    }

    pub fn keeps(&self, slot: Slot) -> bool {
        self.wants(|rules| Slot::of(rules) == slot)
    }

    /// The slots that are kept and can play.
    pub fn playing(&self) -> impl Iterator<Item = Slot> {
        Slot::all().filter(|&slot| self.keeps(slot) && self.slots.can_play(slot))
    }

    /// Those slots with their weights.
    pub fn weights(&self) -> impl Iterator<Item = (Slot, Arc<Weights>)> {
        self.playing().filter_map(|slot| Some((slot, self.slots.weights_for(slot.rules()).ok()?)))
    }

    /// The rules that a page starts with: those of the user's first file, or else the first that are wanted.
    pub fn first_rules(&self) -> Option<Rules> {
        let filled: Vec<Slot> = self.playing().collect();
        let own = filled.iter().find_map(|&slot| self.slots.given(slot)).map(|(_, weights)| weights.rules());
        let freestyle = Rules::all().filter(|rules| rules.family() == Family::Gomocup(RowKind::OrMore));
        let others = self.only.iter().copied().chain(freestyle.filter(|_| self.only.is_empty()));
        own.or_else(|| usual_rules(others.filter(|&rules| filled.contains(&Slot::of(rules)))))
    }

    /// The weights, as a manifest names them. A slot that plays with no weights has no line.
    pub fn filled(&self) -> Vec<Filled> {
        let name = |(path, _): (&Path, _)| path.display().to_string();
        let file = |slot| self.slots.given(slot).map(name);
        self.weights()
            .filter(|&(slot, _)| self.slots.is_filled(slot))
            .map(|(slot, weights)| Filled { slot: slot.name(), id: weights.id(), file: file(slot) })
            .collect()
    }
}
