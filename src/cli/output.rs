//! Results go to stdout, progress to stderr, and bars only to a terminal.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use serde::Serialize;

use crate::error::{Error, Result};
pub use crate::report::html::clock;

/// Prints a result on stdout. A reader that has left, as `head` does, is no error.
pub fn say(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("stdout: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints a result on stdout as one line of JSON.
pub fn say_json(value: &impl Serialize) -> Result<()> {
    say(serde_json::to_string(value).map_err(Error::failure)?)
}

/// Prints progress or a warning on stderr. A job is worth more than its log, so this cannot fail.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Says so if an option that was given changes nothing.
pub fn unused(option: &str, is_unused: bool, why: &str) {
    if is_unused {
        note(format!("note: {option} has no effect: {why}"));
    }
}

/// A bar over `total` of `unit`, with the rate and the time left. It clears itself when dropped.
pub fn bar(label: &str, total: u64, unit: &'static str) -> ProgressBar {
    let rate = move |state: &ProgressState, text: &mut dyn std::fmt::Write| {
        let _ = write!(text, "{:.0} {unit}/s", state.per_sec());
    };
    let style = ProgressStyle::with_template("{prefix} {bar:20} {pos}/{len}, {rate}, {eta} left {wide_msg}")
        .expect("the template is valid")
        .with_key("rate", rate);
    ProgressBar::new(total)
        .with_style(style)
        .with_prefix(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
