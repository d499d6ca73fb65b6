//! Learning: self-play, the tuner, and the loop that keeps both in a run folder.

pub mod config;
pub mod folder;
pub mod metrics;
pub mod progress;
pub mod run;
pub mod selfplay;
mod slurm;
pub mod spsa;
pub mod state;
mod steps;
pub mod strength;
pub mod tuner;
