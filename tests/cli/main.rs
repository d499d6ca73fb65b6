//! Tests that run the real binaries, as one program so that they link once.

mod analyze;
mod bot;
mod export;
mod matches;
mod play;
mod programs;
mod ship;
mod support;
mod toto;
mod tournaments;
mod training;
mod training;
