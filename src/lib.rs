#![doc = include_str!("../README.md")]

#[cfg(feature = "workshop")]
mod arena;
mod bot;
#[cfg(feature = "workshop")]
mod cli;
#[cfg(feature = "workshop")]
mod data;
mod envelope;
mod error;
mod eval;
mod files;
mod game;
mod search;
mod stop;
#[cfg(test)]
mod testing;
#[cfg(feature = "workshop")]
mod train;

pub use bot::bot_main;
#[cfg(feature = "workshop")]
pub use cli::workshop_main;
