//! A match between two weights files: `cargo run --release --example compare -- new.weights old.weights`.

use rowsmith::{Limits, Weights, WeightsMatch};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let [first, second] = &paths[..] else { return Err("name two weights files".into()) };
    let players = [&Weights::load(first)?, &Weights::load(second)?];

    let result = WeightsMatch::new(players[0].rules(), players, &Limits::nodes(500), 50)?.run()?;
    println!(
        "{first} won {}, drew {} and lost {}: {} Elo",
        result.wins, result.draws, result.losses, result.elo
    );
    Ok(())
}
