//! Players, matches between them, and what the results say.

pub mod audit;
pub mod balance;
mod entrant;
pub mod knockout;
pub mod league;
pub mod ledger;
mod openings;
mod pairs;
mod program;
mod referee;
mod sparring;
pub mod stats;
mod tally;
mod turn;

pub use entrant::{Entrant, PlayerSpec, Seat};
pub use openings::Openings;
pub use pairs::Match;
pub use program::{CONTEST_MOVE_TIME, Timeouts};
pub use referee::{Finish, Played, Usage};
pub use tally::{Ending, Results, Tally};
pub use turn::NoMove;
