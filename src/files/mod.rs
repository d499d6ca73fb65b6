//! Reading files within a limit, writing them whole or not at all, and claiming them for one job.

#[cfg(feature = "workshop")]
mod atomic;
mod bounded;
#[cfg(feature = "workshop")]
mod claim;
mod lines;
#[cfg(feature = "workshop")]
pub mod lock;
#[cfg(feature = "analysis")]
mod text;

pub use bounded::read;
pub use lines::{Line, lines};
#[cfg(feature = "analysis")]
pub use text::*;
#[cfg(feature = "workshop")]
pub use {atomic::*, claim::*};
