//! Players, matches between them, and what the results say.

pub mod balance;
mod conditions;
mod entrant;
pub mod knockout;
pub mod league;
pub mod ledger;
mod node_match;
mod openings;
mod pairs;
mod program;
mod quick;
mod referee;
mod seat;
mod setup;
pub mod stats;
mod tally;
mod turn;

pub use conditions::Conditions;
pub use entrant::{Entrant, PlayerSpec, number_namesakes, weights_file};
pub use node_match::node_match;
pub use openings::Openings;
pub use pairs::Match;
pub use program::{CONTEST_MOVE_TIME, Process, Timeouts, Transcript};
pub use quick::quick_pair;
pub use referee::{Finish, Played, Usage};
pub use seat::Seat;
pub use setup::{Profile, Setup};
pub use tally::{Ending, Results, Tally};
pub use turn::NoMove;
