//! Files of games: rowsmith's own, openings, and the records that other programs read and write.

#[cfg(feature = "workshop")]
pub mod export;
pub mod games;
#[cfg(feature = "workshop")]
pub mod openings;
#[cfg(feature = "workshop")]
pub mod recorded;
pub mod records;
