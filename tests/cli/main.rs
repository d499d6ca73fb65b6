//! Tests that run the real binaries, as one program so that they link once.

mod support;
