//! HTML pages that load nothing from elsewhere.

mod chart;
mod figures;
pub mod html;
pub mod list;
pub mod run;
mod stones;
