//! Players, matches between them, and what the results say.

pub mod balance;
pub mod knockout;
pub mod league;
mod openings;
mod pairs;
mod player;
mod program;
mod referee;
pub mod sparring;
pub mod stats;
mod tally;

pub use openings::Openings;
pub use pairs::Match;
pub use player::{Budget, NoMove, Player, PlayerSpec, Seat};
pub use program::{CONTEST_MOVE_TIME, Patience};
pub use referee::{Finish, Played, Usage};
pub use tally::{Ending, Results, Tally};
