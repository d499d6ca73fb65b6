//! Three generations of self-play and tuning, from zero: `cargo run --release --example learn -- learned`.
//!
//! It leaves the games and the weights of each generation in that folder.

use std::path::PathBuf;

use rowsmith::{Result, Rules, SelfPlay, Tuning, Weights};

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("learned".into()));
    let rules = Rules::freestyle(15)?;
    let mut weights = Weights::zero(rules);

    for generation in 1..=3 {
        let games = folder.join(format!("{generation}.games"));
        let mut self_play = SelfPlay::new(rules, &weights)?;
        (self_play.games, self_play.seed) = (100, generation);
        let positions = self_play.run(&games)?.counts.positions;

        let mut tuning = Tuning::new([games]);
        tuning.start = Some(weights);
        let fit = tuning.run()?;
        println!(
            "generation {generation}: {positions} positions, loss {:.4} to {:.4}",
            fit.before.value, fit.after.value
        );

        weights = fit.weights;
        weights.save(folder.join(format!("{generation}.weights")))?;
    }
    Ok(())
}
