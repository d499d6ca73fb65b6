//! The contest bot: its protocols, its embedded weights and its contest tactics.

pub mod embedded;
