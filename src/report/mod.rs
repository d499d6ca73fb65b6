//! HTML pages that load nothing from elsewhere.

mod chart;
mod figures;
pub mod html;
pub mod run;
mod stones;
