//! A match or a tournament as a user holds it: with programs, a file of results and other outputs.

mod knockout;
mod outputs;
mod round_robin;

pub use outputs::{OutputPaths, Outputs};

use super::conditions::Conditions;
use super::entrant::{Entrant, PlayerSpec};
use super::ledger::{Kind, Ledger};
use super::openings::Openings;
use super::pairs::Match;
use super::referee::{Finish, Played, Until};
use super::setup::{Profile, Setup};
use super::stats::Sprt;
use super::tally::Tally;
use crate::data::records::Record;
use crate::error::Result;
use crate::game::Rules;
use crate::player::TimeControl;
use crate::stop::Stop;

/// Whoever shows how an event is going.
pub trait Audience: Sync {
    /// Something that the user should know.
    fn note(&self, text: &str);

    /// Begins a match of up to so many `pairs`. The result is given the totals after each, and is dropped at the end.
    fn begin(&self, label: &str, pairs: u64) -> Box<dyn FnMut(&Tally) + Send>;
}

/// How all the games of an event are played.
pub struct Terms {
    pub rules: Rules,
    /// The limits of a player who has none of its own.
    pub control: TimeControl,
    /// The stones at which a game with no winner is drawn.
    pub draw_after: Option<usize>,
    pub until: Until,
    pub openings: Openings,
}

impl Terms {
    fn conditions(&self) -> Conditions {
        Conditions::new(self.rules, self.control, self.draw_after, &self.openings)
    }
}

/// Players who are ready, and the files that their games go to.
pub struct Event<'a> {
    pub terms: Terms,
    entrants: Vec<Entrant>,
    ledger: Ledger,
    /// Each entrant's number in the ledger.
    numbers: Vec<usize>,
    /// The players whom the results are about.
    subjects: Vec<usize>,
    outputs: Outputs,
    audience: &'a dyn Audience,
    stop: Stop,
}

impl<'a> Event<'a> {
    /// Loads the players and reads the results so far. No file changes before the first game.
    pub fn open(
        kind: Kind,
        mut terms: Terms,
        field: Vec<(PlayerSpec, Setup)>,
        outputs: Outputs,
        audience: &'a dyn Audience,
        stop: &Stop,
    ) -> Result<Event<'a>> {
        let entrants = field.into_iter().map(|(player, setup)| player.enter(terms.rules, setup, stop));
        let entrants: Vec<Entrant> = entrants.collect::<Result<_>>()?;
        let mut ledger = Ledger::open(outputs.results(), kind, terms.conditions(), &entrants)?;
        terms.openings = terms.openings.resuming(&ledger.conditions.openings);
        ledger.check(&terms.conditions())?;
        let known = ledger.players().len();
        let (numbers, subjects) = (ledger.enter(&entrants)?, Vec::from_iter(0..ledger.players().len()));
        let event =
            Event { terms, entrants, ledger, numbers, subjects, outputs, audience, stop: stop.clone() };
        event.introduce_newcomers(known);
        Ok(event)
    }

    /// Tells of each entrant who is not among the `known` ones, and of what its protocol cannot do.
    fn introduce_newcomers(&self, known: usize) {
        for (entrant, &number) in
            self.entrants.iter().zip(&self.numbers).filter(|(_, number)| **number >= known)
        {
            let Profile { name, id, .. } = &self.ledger.players()[number];
            let note = |text: String| self.audience.note(&format!("note: {name} {text}"));
            if let Some(path) = self.outputs.results().filter(|_| known > 0) {
                note(format!("(id {id}) is new to {}", path.display()));
            }
            if !entrant.knows_its_limits() {
                note(format!(
                    "cannot be told its limit of {}; set that in its command",
                    entrant.setup.control
                ));
            }
            if !entrant.takes_openings() && !matches!(self.terms.openings, Openings::Empty) {
                let outcome = "its games start from the empty board; pairs that repeat count once";
                note(format!("cannot be given an opening, so {outcome}"));
            }
        }
    }

    pub fn conditions(&self) -> &Conditions {
        &self.ledger.conditions
    }

    /// Plays the first entrant against the second, and gives their profiles with the totals.
    pub fn play_match(&mut self, pairs: u64, sprt: Option<Sprt>) -> Result<([Profile; 2], Tally)> {
        let numbers = [self.numbers[0], self.numbers[1]];
        sprt.map_or(Ok(()), |sprt| self.ledger.set_test(numbers, sprt))?;
        self.subjects = numbers.into();
        // A and B need no numbers to be told apart.
        let profiles = [0, 1].map(|entrant| self.entrants[entrant].profile());
        let again = self.ledger.page(numbers).count_up_to(pairs, sprt).1;
        self.check_outputs(self.held_games(numbers, profiles.each_ref(), again))?;
        self.ledger.save()?;
        let tally = self.play([0, 1], profiles.each_ref(), pairs, sprt, "match")?;
        Ok((profiles, tally))
    }

    /// Writes the results, if a CSV file was asked for. The ledger notes it, so that a later command may replace it.
    pub fn write_csv(&self, text: &str) -> Result<()> {
        self.outputs.write_csv(text, |checksum| self.ledger.keep_table(checksum, &self.subjects))
    }

    /// Refuses outputs whose replacement would lose something, given the games that will be saved `again`.
    fn check_outputs(&self, again: impl IntoIterator<Item = Result<Vec<Record>>>) -> Result<()> {
        self.outputs.check_csv(|checksum| self.ledger.has_table(checksum, &self.subjects))?;
        self.outputs.check_games(again)
    }

    /// The games of these `pairs` between two of the ledger's players, read one pair at a time.
    fn held_games(
        &self,
        numbers: [usize; 2],
        profiles: [&Profile; 2],
        pairs: Vec<u64>,
    ) -> impl Iterator<Item = Result<Vec<Record>>> {
        let page = self.ledger.page(numbers);
        pairs.into_iter().map(move |pair| Ok(self.records(&page.games(pair)?, profiles)))
    }

    fn records(&self, games: &[Played], profiles: [&Profile; 2]) -> Vec<Record> {
        games.iter().map(|game| game.record(profiles, &self.ledger.conditions.to_string())).collect()
    }

    fn profiles(&self, numbers: [usize; 2]) -> [&Profile; 2] {
        numbers.map(|number| &self.ledger.players()[number])
    }

    /// Plays two entrants as far as the ledger has not, and saves all their games under `profiles`.
    fn play(
        &self,
        pairing: [usize; 2],
        profiles: [&Profile; 2],
        pairs: u64,
        sprt: Option<Sprt>,
        label: &str,
    ) -> Result<Tally> {
        let Terms { rules, draw_after, until, ref openings, .. } = self.terms;
        let players = pairing.map(|entrant| &self.entrants[entrant]);
        let games = Match { rules, players, pairs, openings, draw_after, until, sprt };
        let mut page = self.ledger.page(pairing.map(|entrant| self.numbers[entrant]));
        page.wants_games = self.outputs.keeps_games();

        let (mut show, mut played) = (self.audience.begin(label, games.most_pairs()), 0);
        games.play(Some(&page), &self.stop, |tally, pair| {
            show(tally);
            let is_fresh = std::mem::replace(&mut played, tally.played) < tally.played;
            let Some(pair) = pair else { return Ok(()) };
            for game in pair.iter().filter(|_| is_fresh) {
                if let Finish::Forfeit(side, cause) = &game.finish {
                    let (name, number) = (&profiles[game.player(*side)].name, tally.pairs.total());
                    self.audience.note(&format!("forfeit in pair {number}: {name} {cause}"));
                }
            }
            self.outputs.save_games(|| Ok(self.records(pair, profiles)))
        })
    }
}
