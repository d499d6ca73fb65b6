//! The bot's sets of weights, one for each row that wins, and one more for freestyle on 15x15.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Family, RowKind, Rules};
use crate::model::Weights;

const FIVE: &[u8] = include_bytes!("../../weights/five.weights");
const FIVE15: &[u8] = include_bytes!("../../weights/five15.weights");
const STANDARD: &[u8] = include_bytes!("../../weights/standard.weights");
const RENJU: &[u8] = include_bytes!("../../weights/renju.weights");
const CARO: &[u8] = include_bytes!("../../weights/caro.weights");
const CARO6: &[u8] = include_bytes!("../../weights/caro6.weights");
const TOTO: [&[u8]; 5] = [
    include_bytes!("../../weights/toto3.weights"),
    include_bytes!("../../weights/toto4.weights"),
    include_bytes!("../../weights/toto5.weights"),
    include_bytes!("../../weights/toto6.weights"),
    include_bytes!("../../weights/toto7.weights"),
];

/// From this row length up the solver does as well with no weights, so a slot that is empty plays with zeros.
const WEIGHTLESS_LENGTH: usize = 6;

/// The weights inside the binary for `rules`, through the same checks as a file.
pub fn embedded_weights(rules: Rules) -> Result<Arc<Weights>> {
    let decode = |bytes| Weights::from_bytes(bytes).expect("the embedded weights are sound");
    Ok(Arc::new(stock(rules)?.map_or_else(|| Weights::zero(rules), decode)))
}

impl Weights {
    /// The stock weights for `rules`, which are compiled into the library.
    pub fn embedded(rules: Rules) -> Result<Weights> {
        embedded_weights(rules).map(Arc::unwrap_or_clone)
    }
}

/// The weights that judge generated openings. With no stock ones, the search alone turns down those that are won.
pub fn opening_judge(rules: Rules) -> Arc<Weights> {
    embedded_weights(rules).unwrap_or_else(|_| Arc::new(Weights::zero(rules)))
}

/// An empty file in `weights/` stands for a slot that has no stock weights: `None` if it needs none.
fn stock(rules: Rules) -> Result<Option<&'static [u8]>> {
    let bytes = match Slot::of(rules) {
        Slot::Five(RowKind::OrMore) => FIVE,
        Slot::Five15 => FIVE15,
        Slot::Five(RowKind::Exact) => STANDARD,
        Slot::Five(RowKind::Renju) => RENJU,
        Slot::Five(RowKind::Caro) => CARO,
        Slot::Five(RowKind::Caro6) => CARO6,
        Slot::Toto(length) => TOTO[length - 3],
    };
    if bytes.is_empty() && rules.row().length < WEIGHTLESS_LENGTH {
        return Err(Error::input(format!(
            "this build has no stock weights for {rules}: train some with `rowsmith train --set \
             rules={rules}`, and name the run's best.weights in their place"
        )));
    }
    Ok((!bytes.is_empty()).then_some(bytes))
}

/// The place of one set of weights in the bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Five in a row of this kind, on any board that has no other slot.
    Five(RowKind),
    /// Five or more on 15x15, which is a league of its own in Gomocup.
    Five15,
    /// Toto with this row length, and mnk with one other than five.
    Toto(usize),
}

impl Slot {
    /// Every slot.
    pub fn all() -> impl Iterator<Item = Slot> {
        RowKind::ALL.map(Slot::Five).into_iter().chain([Slot::Five15]).chain((3..=7).map(Slot::Toto))
    }

    /// The slot that plays `rules`, and that weights trained on them fill.
    pub fn of(rules: Rules) -> Slot {
        let row = rules.row();
        if row.length != 5 || rules.family() == Family::Toto {
            Slot::Toto(row.length)
        } else if row.kind == RowKind::OrMore && rules.size() == Slot::Five15.rules().size() {
            Slot::Five15
        } else {
            Slot::Five(row.kind)
        }
    }

    /// One set of rules that it plays.
    pub fn rules(self) -> Rules {
        match self {
            Slot::Five(RowKind::OrMore) => Rules::CONNECT5,
            Slot::Five(kind) => Rules::league(kind),
            Slot::Five15 => Rules::league(RowKind::OrMore),
            Slot::Toto(length) => Rules::toto(length, length).expect("a slot's length is 3 to 7"),
        }
    }

    /// All the rules that it plays, in words.
    pub fn plays(self) -> String {
        match self {
            Slot::Five(RowKind::OrMore) => {
                "connect5, freestyle and mnk:W,H,5, on every board but 15x15".to_owned()
            }
            Slot::Five15 => "freestyle:15 and mnk:15,15,5".to_owned(),
            Slot::Five(RowKind::Renju) => Rules::RENJU.to_string(),
            Slot::Five(_) => format!("{} on every board", self.name()),
            Slot::Toto(5) => "toto:N,5 on every board".to_owned(),
            Slot::Toto(length) => format!("toto:N,{length} and mnk:W,H,{length}, on every board"),
        }
    }

    /// Its name, which is also the stem of its file in `weights/`.
    pub fn name(self) -> String {
        match self {
            Slot::Five(RowKind::OrMore) => "five".to_owned(),
            Slot::Five15 => "five15".to_owned(),
            Slot::Five(kind) => Family::Gomocup(kind).name().to_owned(),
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

    /// Whether a file or the stock has weights for `slot`. Some slots play without.
    pub fn is_filled(&self, slot: Slot) -> bool {
        self.given(slot).is_some() || matches!(stock(slot.rules()), Ok(Some(_)))
    }

    /// Whether [`Slots::weights_for`] has an answer for `slot`.
    pub fn can_play(&self, slot: Slot) -> bool {
        self.given(slot).is_some() || stock(slot.rules()).is_ok()
    }

    /// The weights that play `rules`. Embedded ones are decoded only when they are asked for.
    pub fn weights_for(&self, rules: Rules) -> Result<Arc<Weights>> {
        self.given(Slot::of(rules)).map_or_else(|| embedded_weights(rules), |(_, given)| Ok(given.clone()))
    }

    /// Their channels, which are known without decoding them.
    pub fn channels_for(&self, rules: Rules) -> Result<usize> {
        let channels = |bytes| Weights::channels_in(bytes).expect("the embedded weights are sound");
        let embedded = || Ok(stock(rules)?.map_or(1, channels));
        self.given(Slot::of(rules)).map_or_else(embedded, |(_, given)| Ok(given.channels()))
    }

    /// For each file: the boards that it will play on, and a warning if it was trained on another than the
    /// stock weights were. Weights lose hundreds of Elo on a board much unlike their own.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for (path, weights) in &self.0 {
            let (path, own) = (path.display(), weights.rules());
            remarks.push(format!("{path} was trained on {own}, and will play {}", Slot::of(own).plays()));
            let stock = embedded_weights(own).map(|stock| stock.rules());
            remarks.extend(stock.ok().filter(|stock| stock.size() != own.size()).map(|stock| {
                format!(
                    "warning: {path} was trained on {}, and replaces stock weights that were trained on {} and \
                     are likely stronger there; `rowsmith match {path} embedded --rules {stock}` compares them",
                    own.size(),
                    stock.size()
                )
            }));
        }
        remarks
    }

    /// A line for each slot: the weights' id, shape and origin.
    pub fn describe(&self) -> String {
        let line = |slot: Slot| {
            let Some(weights) = self.weights_for(slot.rules()).ok().filter(|_| self.is_filled(slot)) else {
                return format!("{:<8}  no weights", slot.name());
            };
            let origin = ["generation", "seed"].into_iter().filter_map(|key| {
                weights.origin.get(key).map(|value| format!(", {key} {}", value.escape_debug()))
            });
            let (name, id, rules, channels) =
                (slot.name(), weights.id(), weights.rules(), weights.channels());
            format!("{name:<8}  {id}  {rules}, channels {channels}{}", origin.collect::<String>())
        };
        Slot::all().map(line).collect::<Vec<_>>().join("\n")
    }
}
