//! Building a contest entry with the user's weights inside, and checking it.

mod build;
mod check;
mod compare;
mod contents;
mod entry;
mod page;
mod platform;
mod sources;

pub use build::Workspace;
pub use compare::{Comparison, Stronger, compare};
pub use contents::{Contents, Only};
pub use entry::{Entry, Manifest};
pub use page::Page;
pub use platform::Platform;
pub use sources::Identity;
