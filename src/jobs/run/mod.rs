//! One run: generations of self-play and tuning, kept in a folder.

pub mod folder;
mod generations;
pub mod learning_curve;
pub mod metrics;
mod plan;
mod repair;
pub mod request;
mod slurm;
pub mod state;
pub mod steps;
pub mod strength;
mod trial;

pub use generations::{Observer, train};
