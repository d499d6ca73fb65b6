//! The bot's seven sets of weights, one for each row that wins.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Family, Rules};
use crate::model::Weights;

const FIVE: &[u8] = include_bytes!("../../weights/five.weights");
const STANDARD: &[u8] = include_bytes!("../../weights/standard.weights");
const TOTO: [&[u8]; 5] = [
    include_bytes!("../../weights/toto3.weights"),
    include_bytes!("../../weights/toto4.weights"),
    include_bytes!("../../weights/toto5.weights"),
    include_bytes!("../../weights/toto6.weights"),
    include_bytes!("../../weights/toto7.weights"),
];

/// The weights inside the binary for `rules`, through the same checks as a file.
pub fn embedded_weights(rules: Rules) -> Arc<Weights> {
    Arc::new(Weights::from_bytes(Slot::of(rules).embedded()).expect("the embedded weights are sound"))
}

/// The place of one set of weights in the bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Connect Five and freestyle.
    Five,
    /// Exactly five.
    Standard,
    /// Toto with this row length.
    Toto(usize),
}

impl Slot {
    /// All seven.
    pub fn all() -> impl Iterator<Item = Slot> {
        [Slot::Five, Slot::Standard].into_iter().chain((3..=7).map(Slot::Toto))
    }

    /// The slot that plays `rules`, and that weights trained on them fill.
    pub fn of(rules: Rules) -> Slot {
        match rules.family() {
            Family::Connect5 | Family::Freestyle => Slot::Five,
            Family::Standard => Slot::Standard,
            Family::Toto => Slot::Toto(rules.row().length),
        }
    }

    fn embedded(self) -> &'static [u8] {
        match self {
            Slot::Five => FIVE,
            Slot::Standard => STANDARD,
            Slot::Toto(length) => TOTO[length - 3],
        }
    }

    /// One set of rules that it plays.
    pub fn rules(self) -> Rules {
        match self {
            Slot::Five => Rules::CONNECT5,
            Slot::Standard => Rules::STANDARD,
            Slot::Toto(length) => Rules::toto(length, length).expect("a slot's length is 3 to 7"),
        }
    }

    /// Its name, which is also the stem of its file in `weights/`.
    pub fn name(self) -> String {
        match self {
            Slot::Five => "five".to_owned(),
            Slot::Standard => "standard".to_owned(),
            Slot::Toto(length) => format!("toto{length}"),
        }
    }
}

/// The embedded weights, with some slots filled from files.
#[derive(Debug, Default)]
pub struct Slots(Vec<(PathBuf, Arc<Weights>)>);

impl Slots {
    /// Puts each file in the slot of the rules in its header.
    pub fn load(paths: &[PathBuf]) -> Result<Slots> {
        let mut slots = Slots::default();
        for path in paths {
            let weights = Weights::load(path)?;
            let slot = Slot::of(weights.rules());
            if let Some((other, _)) = slots.given(slot) {
                let cause = format!("{} already fills the slot `{}`", other.display(), slot.name());
                return Err(Error::in_file(path, cause));
            }
            slots.0.push((path.clone(), Arc::new(weights)));
        }
        Ok(slots)
    }

    /// The file that fills `slot`, if one does.
    pub fn given(&self, slot: Slot) -> Option<(&Path, &Arc<Weights>)> {
        let found = self.0.iter().find(|(_, weights)| Slot::of(weights.rules()) == slot);
        found.map(|(path, weights)| (path.as_path(), weights))
    }

    /// The weights that play `rules`. Embedded ones are decoded only when they are asked for.
    pub fn weights_for(&self, rules: Rules) -> Arc<Weights> {
        self.given(Slot::of(rules)).map_or_else(|| embedded_weights(rules), |(_, given)| given.clone())
    }

    /// Their lanes, which are known without decoding them.
    pub fn lanes_for(&self, rules: Rules) -> usize {
        let embedded =
            || Weights::lanes_in(Slot::of(rules).embedded()).expect("the embedded weights are sound");
        self.given(Slot::of(rules)).map_or_else(embedded, |(_, given)| given.lanes())
    }

    /// A line for each slot: the weights' id, shape and origin.
    pub fn describe(&self) -> String {
        let line = |slot: Slot| {
            let weights = self.weights_for(slot.rules());
            let origin = ["generation", "seed"].into_iter().filter_map(|key| {
                weights.origin.get(key).map(|value| format!(", {key} {}", value.escape_debug()))
            });
            let (name, id, rules, lanes) = (slot.name(), weights.id(), weights.rules(), weights.lanes());
            format!("{name:<8}  {id}  {rules}, lanes {lanes}{}", origin.collect::<String>())
        };
        Slot::all().map(line).collect::<Vec<_>>().join("\n")
    }
}
