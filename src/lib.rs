#![doc = include_str!("../README.md")]
// The bot alone leaves parts of the engine unused. The full build is the one that finds dead code.
#![cfg_attr(not(feature = "workshop"), allow(dead_code, unused_imports))]

#[cfg(feature = "workshop")]
mod analysis;
#[cfg(feature = "workshop")]
mod arena;
mod bot;
#[cfg(feature = "workshop")]
mod cli;
#[cfg(feature = "workshop")]
mod data;
mod envelope;
mod error;
mod files;
mod game;
#[cfg(feature = "workshop")]
mod jobs;
#[cfg(feature = "workshop")]
mod learn;
mod model;
#[cfg(feature = "workshop")]
mod ordered;
mod player;
mod position;
#[cfg(feature = "workshop")]
mod report;
mod search;
#[cfg(feature = "workshop")]
mod ship;
mod simd;
mod solve;
mod stop;
#[cfg(test)]
mod testing;

pub use bot::bot_main;
#[cfg(feature = "workshop")]
pub use cli::workshop_main;

/// What the benchmarks in `benches/` need. This is no part of the API, and changes without notice.
#[cfg(feature = "workshop")]
#[doc(hidden)]
pub mod internals {
    pub use crate::arena::quick_pair;
    pub use crate::arena::stats::PairCounts;
    pub use crate::data::games::{Game, GameWriter};
    pub use crate::game::{Board, Rules};
    pub use crate::learn::schedule::{Place, SelfPlaySchedule, TuneSchedule};
    pub use crate::learn::selfplay::{SelfPlay, Shard};
    pub use crate::learn::settings::{SelfPlayConfig, TuneConfig};
    pub use crate::learn::tuner::{Cost, Dataset, KnownSurveys, Tuner};
    pub use crate::model::{Evaluator, Weights};
    pub use crate::player::embedded_weights as weights_for;
    pub use crate::position::Position;
    pub use crate::search::{Engine, Limits, PLY, Params};
    pub use crate::simd::Simd;
    pub use crate::stop::Stop;
}
