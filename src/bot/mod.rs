//! The contest entry's three protocols: text in, text out.

mod connect5;
mod gomocup;
pub mod input;
mod launch;
mod options;
mod output;
pub mod toto;

pub use launch::bot_main;
