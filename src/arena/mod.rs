//! Players, matches between them, and what the results say.

pub mod balance;
mod conditions;
mod entrant;
pub mod event;
mod game_clock;
pub mod knockout;
pub mod ledger;
pub mod openings;
mod pairs;
mod program;
pub mod rating_list;
mod referee;
mod seat;
mod setup;
pub mod stats;
mod tally;
mod turn;
mod weights_match;

pub use conditions::Conditions;
pub use entrant::{Entrant, PlayerSpec, weights_file};
pub use openings::Openings;
pub use program::{CONTEST_MOVE_TIME, Process, Timeouts, Transcript};
pub use referee::{Finish, Played, Until, Usage};
pub use seat::Seat;
pub use setup::{Profile, Setup};
pub use tally::{Pairing, Results, Tally};
pub use turn::NoMove;
pub use weights_match::{MatchResult, WeightsMatch};
