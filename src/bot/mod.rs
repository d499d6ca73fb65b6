//! The contest entry's three protocols: text in, text out.

mod connect5;
mod gomocup;
mod input;
mod launch;
mod options;
mod output;
mod toto;

pub use launch::bot_main;
