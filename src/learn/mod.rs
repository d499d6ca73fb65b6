//! Learning: games and weights in, games and weights out. It knows nothing of folders, locks or Slurm.

pub mod census;
pub mod corpus;
pub mod curve;
pub mod import;
pub mod openings;
pub mod schedule;
pub mod selfplay;
pub mod settings;
pub mod shard;
pub mod start;
pub mod study;
pub mod tuner;
