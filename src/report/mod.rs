//! HTML pages that load nothing from elsewhere.

pub mod boards;
mod chart;
mod figures;
pub mod html;
pub mod list;
pub mod overlay;
pub mod run;
mod scripts;
mod stones;

use std::path::Path;

use crate::error::{Error, Result};
use crate::jobs::kind::JobKind;
use crate::jobs::stages;
use crate::jobs::sweep::SweepRecord;

/// The page of the run, the stages or the sweep in a folder.
pub fn folder_page(root: &Path) -> Result<String> {
    match JobKind::in_folder(root) {
        Some(JobKind::Sweep) => {
            let lost = |cause| Error::input(format!("{cause}; the sweep's own command makes it again"));
            Ok(overlay::sweep(root, &SweepRecord::load(root).map_err(lost)?))
        }
        Some(JobKind::Stages) => overlay::runs(&html::folder_name(root), &[root.into()]),
        _ => Ok(run::page(&stages::read(root)?[0])),
    }
}
