//! What keeps long work alive: the job folder, its config, and the runs, stages, sweeps and SPSA in it.

pub mod config;
pub mod kind;
pub mod own;
pub mod progress;
pub mod run;
pub mod selfplay;
pub mod spsa;
pub mod stages;
pub mod status;
pub mod sweep;
pub mod tuning;
pub mod wishes;
