//! Options that several commands share.

use crate::error::{Error, Result};
use crate::jobs::config::Config;

/// `--threads`.
#[derive(clap::Args)]
pub struct Threads {
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// The number asked for, if any.
    pub fn given(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }

    /// Starts rayon's global pool with that many threads.
    pub fn start(&self) -> Result<()> {
        start_pool(self.given())
    }
}

/// Starts rayon's global pool; `None` means all cores.
pub fn start_pool(threads: Option<usize>) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    pool.build_global().map_err(|cause| Error::failure(format!("cannot start the worker threads: {cause}")))
}

/// Checks options that were put into `config`. Each is named after the last part of its key.
pub fn check_options(config: &Config) -> Result<()> {
    config.check().map_err(|bad| {
        let option = bad.key.rsplit('.').next().unwrap_or(&bad.key).replace('_', "-");
        Error::input(format!("--{option} {}", bad.cause))
    })
}
