//! Best lines, reviews and hints: what the terminal and the page both show.
//!
//! Bytes go in, and values that can be serialised come out. Only `inputs` reads files, and only `batch`
//! uses threads.

mod adviser;
mod assessment;
#[cfg(feature = "workshop")]
pub mod batch;
pub mod diagram;
mod finding;
#[cfg(feature = "workshop")]
pub mod inputs;
mod json;
mod level;
mod outlook;
mod pasted;
mod policy;
mod recorded;
mod remarks;
mod review;
mod selection;
pub mod series;
mod session;
mod variety;

pub use adviser::{Adviser, Program};
pub use assessment::{Assessment, Pattern};
pub use finding::Line;
pub use level::{Level, Opponent};
pub use outlook::{Outlook, Proof};
pub use policy::Policy;
pub use recorded::RecordedBoard;
pub use review::{Judged, Review};
pub use selection::{PASTED, Selection};
pub use session::Session;
pub use variety::Variety;
