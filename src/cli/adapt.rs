//! `rowsmith adapt`.

use std::path::PathBuf;

use super::output::say;
use crate::arena::PlayerSpec;
use crate::error::Result;
use crate::files::{Claim, Endings};
use crate::game::Rules;
use crate::learn::start;

#[derive(clap::Args)]
pub struct Args {
    /// The weights to adapt: a file, a run folder, or embedded for the stock freestyle ones. Of renju's, black's are used
    #[arg(value_name = "PLAYER", default_value = "embedded")]
    weights: PlayerSpec,
    /// The rules to adapt them to, with a row of the same length, such as standard:15 or renju:15
    #[arg(long)]
    rules: Rules,
    /// The weights file to write
    #[arg(long, value_name = "W", default_value = "adapted.weights")]
    out: PathBuf,
    /// Replace W if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(Args { weights: player, rules, out, force }: Args) -> Result<()> {
    let adapted = start::adapted_player(&player, rules)?;
    let claim = Claim::file(&out, Endings::WEIGHTS, force, &player.inputs())?;
    claim.write(&adapted.to_bytes())?;
    say(format!("wrote {}; train --from it, so that it learns where {rules} differs", out.display()))
}
