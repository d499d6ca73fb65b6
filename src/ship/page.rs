//! The bot as one page for a browser.

use std::fs;
use std::path::PathBuf;

use super::build::Workspace;
use super::contents::Contents;
use super::entry::Manifest;
use super::platform::Platform;
use super::sources::{self, Identity};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Claim, Endings};
use crate::report::boards::Bot;

/// What to ship as a page, and where.
pub struct Page<'a> {
    pub contents: &'a Contents,
    pub identity: &'a Identity,
    pub path: PathBuf,
}

impl Page<'_> {
    pub fn claim(&self, force: bool, inputs: &[PathBuf]) -> Result<Claim> {
        Claim::file(&self.path, Endings::ANY, force, inputs)
    }

    /// Builds the engine, and writes the page.
    pub fn ship(&self, workspace: &Workspace) -> Result<Manifest> {
        let rules =
            self.contents.first_rules().ok_or_else(|| Error::input("there are no weights to ship"))?;
        let built = workspace.build_engine(&sources::of_engine(self.contents)?)?;
        let engine = fs::read(&built).at(&built)?;
        let weights =
            self.contents.weights().map(|(slot, weights)| (slot.name(), weights.to_bytes())).collect();
        let Identity { name, author } = self.identity;
        let page = Bot { name, author: author.as_deref(), rules, engine: &engine, weights }.page();
        files::write(&self.path, page.as_bytes())?;
        let files = vec![self.path.display().to_string()];
        Ok(Manifest::new(self.identity, &Platform::web(), self.contents, files, page.as_bytes()))
    }
}
