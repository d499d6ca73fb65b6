//! A request to stop, passed from a signal handler to the workers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::clock::Instant;
use crate::error::{Error, Result};

/// A flag that ends a search or a long job from another thread. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    flag: Arc<AtomicBool>,
    parent: Option<Arc<Stop>>,
    deadline: Option<Instant>,
}

impl Stop {
    /// A flag that Ctrl-C, SIGTERM and a hangup raise, in place of ending the process.
    #[cfg(feature = "workshop")]
    pub fn on_signals() -> Result<Stop> {
        use signal_hook::consts::{SIGINT, SIGTERM};
        let stop = Stop::default();
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            signal_hook::flag::register(signal, Arc::clone(&stop.flag)).map_err(Error::failure)?;
        }
        Ok(stop)
    }

    /// A flag for part of a job. It follows this one, and raises itself after `limit`.
    pub(crate) fn child(&self, limit: Option<Duration>) -> Stop {
        let deadline = limit.map(|limit| Instant::now() + limit);
        Stop { flag: Arc::default(), parent: Some(Arc::new(self.clone())), deadline }
    }

    /// Asks every holder to stop.
    pub fn request(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether a stop was asked for.
    pub fn is_requested(&self) -> bool {
        self.flag.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.parent.as_ref().is_some_and(|parent| parent.is_requested())
    }

    /// `Error::Interrupted` once a stop was asked for.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// SIGHUP, unless it is ignored, as under `nohup`. A handler would undo that.
///
/// Safe Rust cannot ask how a signal is handled, but a child inherits the ignoring.
#[cfg(all(feature = "workshop", unix))]
fn hangup() -> Option<i32> {
    use std::os::unix::process::ExitStatusExt;
    std::process::Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).status().ok()?.signal()
}

#[cfg(all(feature = "workshop", not(unix)))]
fn hangup() -> Option<i32> {
    None
}
