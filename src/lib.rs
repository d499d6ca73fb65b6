//! An engine and a trainer for k-in-a-row games: gomoku, renju, caro, Connect Five and Toto.
//!
//! ```
//! use rowsmith::{Board, Engine, Limits, Rules, Weights};
//!
//! let rules: Rules = "freestyle:15".parse()?;
//! let mut engine = Engine::new(rules, &Weights::embedded(rules)?)?;
//! let report = engine.search(&Board::parse(rules, "h8 i9 h9")?, &Limits::nodes(10_000))?;
//! println!("{} scores {}", report.best, report.score);
//! # Ok::<(), rowsmith::Error>(())
//! ```
//!
//! | To | Use | Feature |
//! |---|---|---|
//! | Keep a game | [`Rules`], [`Board`], [`Cell`] | |
//! | Find a move | [`Engine`], [`Weights`], [`Limits`], [`Report`] | |
//! | Read games | [`read_games`] | `workshop` |
//! | Learn weights | [`SelfPlay`], [`Tuning`] | `workshop` |
//! | Compare weights | [`WeightsMatch`] | `workshop` |
//!
//! The `workshop` feature is on by default. Without it the library needs only a few small crates.
//! A bad argument or a bad file gives an [`Error`], never a panic.

// The bot alone leaves parts of the engine unused. The full build is the one that finds dead code.
#![cfg_attr(not(feature = "workshop"), allow(dead_code, unused_imports))]

#[cfg(feature = "analysis")]
mod analysis;
#[cfg(feature = "workshop")]
mod arena;
#[cfg(feature = "workshop")]
mod bench;
#[cfg(not(target_arch = "wasm32"))]
mod bot;
#[cfg(feature = "workshop")]
mod cli;
mod clock;
#[cfg(feature = "analysis")]
mod data;
mod engine;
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
mod proof;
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
#[cfg(feature = "analysis")]
mod web;

pub use engine::Engine;
pub use error::{Error, Result};
pub use game::{Board, Cell, Outcome, Rules, Side, Size};
pub use model::{Score, Weights};
pub use search::{Limits, Report};
pub use stop::Stop;
#[cfg(feature = "workshop")]
pub use {
    arena::stats::{Estimate, Verdict},
    arena::{MatchResult, WeightsMatch},
    data::recorded::{RecordedGame, read_games},
    jobs::tuning::{Fit, Loss, Tuning},
    learn::census::GameCounts,
    learn::selfplay::{SelfPlay, Totals},
};

// For the two programs in `src/bin`.
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use bot::bot_main;
#[cfg(feature = "workshop")]
#[doc(hidden)]
pub use cli::workshop_main;
// For `web/engine.rs`.
#[cfg(feature = "analysis")]
#[doc(hidden)]
pub use web::server::Server;

/// Compiles and runs the programs in the guide.
#[cfg(all(doctest, feature = "workshop"))]
#[doc = include_str!("../docs/library.md")]
struct Guide;
