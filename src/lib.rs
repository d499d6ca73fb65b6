#![doc = include_str!("../README.md")]

#[cfg(feature = "workshop")]
mod arena;
#[cfg(feature = "workshop")]
mod cli;
#[cfg(feature = "workshop")]
mod data;
mod error;
mod files;
mod game;
mod stop;
#[cfg(test)]
mod testing;

#[cfg(feature = "workshop")]
pub use cli::workshop_main;
