//! A run, described by data. `docs/jobs.md` explains every key.

mod checks;
mod earlier;
mod file;
mod keys;
mod stored;
#[cfg(test)]
mod tests;

pub use file::{ConfigFile, Override};
pub use keys::{Config, SlurmConfig};
pub use stored::StoredConfig;
