//! The options that say which position a source stands for.

use crate::analysis::Selection;
use crate::analysis::diagram::Colour;
use crate::arena::PlayerSpec;
use crate::error::Result;
use crate::game::Rules;

/// `--rules`, `--game`, `--ply` and `--to-move`.
#[derive(clap::Args)]
#[group(id = "position")]
pub struct Args {
    /// connect5, freestyle:N or WxH, standard:N, renju:15, caro:N, caro6:N, mnk:W,H,K or toto:N,K
    /// [default: as in the file or the weights, or connect5]
    #[arg(long)]
    rules: Option<Rules>,
    /// Take only this game or diagram of the file, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,
    /// The position after this many stones [default: all]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Give the turn to this side, whatever the position says: black, white, X or O
    #[arg(long, value_name = "SIDE")]
    to_move: Option<Colour>,
}

impl Args {
    /// The rules of `player`'s weights hold if nothing else names any.
    pub fn selection(&self, player: &PlayerSpec) -> Result<Selection> {
        let usual = PlayerSpec::default_rules([player])?;
        Ok(Selection { rules: self.rules, usual, ply: self.ply, to_move: self.to_move })
    }

    pub fn game(&self) -> Option<usize> {
        self.game.map(|game| game as usize)
    }
}
