//! `rowsmith report` of a `--resume` file.

use std::path::{Path, PathBuf};

use crate::arena::ledger::Ledger;
use crate::cli::output::say;
use crate::error::Result;
use crate::files::{Claim, Endings};
use crate::report;

/// Writes the page to `out`, or else to `FILE.html`, where an earlier page of ours is replaced.
pub fn write(file: &Path, out: Option<PathBuf>, force: bool) -> Result<()> {
    let ledger = Ledger::read(file)?;
    let is_ours = |page: Vec<u8>| String::from_utf8_lossy(&page).contains("<p>rowsmith rating list ");
    let usual = file.with_added_extension("html");
    let may_replace = force || (out.is_none() && usual.is_file() && std::fs::read(&usual).is_ok_and(is_ours));
    let out = out.unwrap_or(usual);
    let claim = Claim::file(&out, Endings::HTML, may_replace, &[file.into()])?;
    let page = report::list::page(&file.file_name().unwrap_or_default().to_string_lossy(), &ledger)?;
    claim.write(page.as_bytes())?;
    say(out.display())
}
