//! Tests that run the real binaries, as one program so that they link once.

mod bot;
mod export;
mod matches;
mod programs;
mod support;
mod tournaments;
