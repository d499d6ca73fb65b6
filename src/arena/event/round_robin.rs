//! Round robins and gauntlets.

use super::Event;
use crate::arena::rating_list::List;
use crate::arena::setup::Profile;
use crate::arena::stats::Anchor;
use crate::arena::tally::Pairing;
use crate::data::records::Record;
use crate::error::{Error, Result};

impl Event<'_> {
    /// Fixes the rating of the player whose name, argument or id is `wanted`. Of several, the entrants come first.
    pub fn set_anchor(&mut self, wanted: &str, elo: f64) -> Result<()> {
        let players = self.ledger.players();
        let numbers = || self.numbers.iter().copied().chain(0..players.len());
        let keys: [fn(&Profile) -> &str; 3] =
            [|player| &player.name, |player| &player.source, |player| &player.id];
        let Some(player) =
            keys.iter().find_map(|key| numbers().find(|&number| key(&players[number]) == wanted))
        else {
            let names = Vec::from_iter(players.iter().map(keys[0])).join(", ");
            return Err(Error::input(format!("--anchor: no player is called {wanted}; there are {names}")));
        };
        self.ledger.set_anchor(Anchor { player, elo });
        Ok(())
    }

    /// Plays each entrant against each other or, in a `gauntlet`, the first against the rest. Each match gets at
    /// least so many `pairs`. Gives every match of the ledger, also those of players who are not here.
    pub fn play_round_robin(&mut self, pairs: u64, gauntlet: bool) -> Result<Vec<Pairing>> {
        let mut held = self.ledger.pairings();
        self.check_outputs(held.iter().flat_map(|pairing| self.all_held_games(pairing)))?;
        self.ledger.save()?;

        let (schedule, mut pairings) = (schedule(self.entrants.len(), gauntlet), Vec::new());
        for &pairing in schedule.iter().take_while(|_| !self.stop.is_requested()) {
            let numbers @ [one, other] = pairing.map(|entrant| self.numbers[entrant]);
            let ([a, b], label) =
                (self.profiles(numbers), format!("match {}/{}", pairings.len() + 1, schedule.len()));
            let tally =
                self.play(pairing, [a, b], pairs.max(self.ledger.page(numbers).unbroken()), None, &label)?;
            if tally.played > 0 {
                self.audience.note(&format!("{label}: {} against {}: {tally}", a.name, b.name));
                tally.caveats().iter().for_each(|caveat| self.audience.note(&format!("  note: {caveat}")));
            }
            held.retain(|pairing| pairing.players != [one.min(other), one.max(other)]);
            pairings.push(Pairing { players: numbers, tally });
        }
        if self.outputs.keeps_games() {
            for games in held.iter().flat_map(|pairing| self.all_held_games(pairing)) {
                self.outputs.save_games(|| games)?;
            }
        }
        pairings.extend(held);
        Ok(pairings)
    }

    /// The standings that those matches give.
    pub fn list(&self, pairings: Vec<Pairing>) -> List<'_> {
        List::new(&self.ledger, pairings, &self.numbers)
    }

    fn all_held_games(
        &self,
        &Pairing { players, .. }: &Pairing,
    ) -> impl Iterator<Item = Result<Vec<Record>>> {
        self.held_games(players, self.profiles(players), self.ledger.page(players).count().1)
    }
}

/// The first player's matches come first, so the players of a schedule cut short are still linked.
fn schedule(players: usize, gauntlet: bool) -> Vec<[usize; 2]> {
    let hosts = if gauntlet { 1 } else { players };
    (0..hosts).flat_map(|a| (a + 1..players).map(move |b| [a, b])).collect()
}
