//! Learning: self-play, the tuner, the loop that keeps both in a run folder, and sweeps of such runs.

pub mod config;
pub mod folder;
pub mod import;
pub mod lock;
pub mod metrics;
pub mod openings;
pub mod own;
pub mod progress;
mod repair;
pub mod request;
pub mod run;
pub mod selfplay;
mod slurm;
pub mod spsa;
pub mod stages;
pub mod state;
mod steps;
pub mod strength;
pub mod sweep;
pub mod tuner;
