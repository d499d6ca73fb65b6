//! All that matches need, checked before the first game, and each match under a live score.

use std::time::{Duration, Instant};

use super::conditions::ConditionArgs;
use super::field::{FieldArgs, Member, note_untold_limits};
use super::outputs::{Existing, GameLog, Outputs};
use super::summary::live_score;
use crate::arena::ledger::Ledger;
use crate::arena::stats::Sprt;
use crate::arena::{Conditions, Entrant, Finish, Match, Openings, Profile, Tally, Timeouts, Until};
use crate::cli::output::{bar, note};
use crate::error::Result;
use crate::files::Claim;
use crate::stop::Stop;

const BAR_INTERVAL: Duration = Duration::from_millis(50);
/// How often the score goes to a log, which shows no bar.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Stage {
    pub openings: Openings,
    pub draw_after: Option<usize>,
    pub entrants: Vec<Entrant>,
    /// Not yet saved.
    pub ledger: Ledger,
    /// Each entrant's number in the ledger.
    pub numbers: Vec<usize>,
    log: GameLog,
    stop: Stop,
    _claims: Vec<Claim>,
}

impl Stage {
    pub fn set(
        field: &[Member],
        args: &ConditionArgs,
        players: &FieldArgs,
        outputs: &Outputs,
        stop: &Stop,
    ) -> Result<Stage> {
        let (rules, control, inputs) = (args.rules(field)?, args.control(field), args.inputs(field));
        let mut openings = args.openings(rules, &[control])?;
        let draw_after = args.draw_after(rules, &openings)?;
        let _claims = outputs.claim(players.log.as_deref(), &inputs)?;
        let conditions = |openings: &Openings| Conditions::new(rules, control, draw_after, openings);
        let mut ledger = Ledger::open(outputs.resume.as_deref(), conditions(&openings))?;
        openings = openings.resuming(&ledger.conditions.openings);
        ledger.check(&conditions(&openings))?;
        let log =
            outputs.open(if outputs.resume.is_some() { Existing::Rewritten } else { Existing::Refused })?;
        let entrants = players.load(field, rules, control, Timeouts::default(), stop)?;
        note_untold_limits(field, &entrants);
        args.note_if_replaced(&entrants);
        for Entrant { name, .. } in entrants.iter().filter(|entrant| !entrant.takes_openings()) {
            note(format!(
                "note: {name} cannot be given an opening, so its games start from the empty board; \
                 pairs that repeat count once"
            ));
        }
        let known = ledger.players().len();
        let numbers = ledger.enter(&entrants)?;
        if let Some(path) = outputs.resume.as_deref().filter(|_| known > 0) {
            for new in &ledger.players()[known..] {
                note(format!("note: {} (id {}) is new to {}", new.name, new.id, path.display()));
            }
        }
        args.threads.start()?;
        Ok(Stage { openings, draw_after, entrants, ledger, numbers, log, stop: stop.clone(), _claims })
    }

    /// Refuses outputs whose replacement would lose something. The results are about `players`, and the
    /// held pairs that are saved `again` come as two players, their profiles and the pairs' numbers.
    pub fn check_outputs<'a>(
        &self,
        outputs: &Outputs,
        players: &[usize],
        again: impl IntoIterator<Item = ([usize; 2], [&'a Profile; 2], Vec<u64>)>,
    ) -> Result<()> {
        outputs.check_csv(|checksum| self.ledger.has_table(checksum, players))?;
        let conditions = &self.ledger.conditions.to_string();
        outputs.check_games(again.into_iter().flat_map(|(numbers, profiles, pairs)| {
            let page = self.ledger.page(numbers);
            pairs
                .into_iter()
                .map(move |pair| Ok(page.games(pair)?.map(|game| game.record(profiles, conditions))))
        }))
    }

    /// Plays two entrants as far as the ledger has not, saving their games under `profiles` and telling of
    /// each forfeit as it happens.
    pub fn play(
        &mut self,
        pairing: [usize; 2],
        profiles: [&Profile; 2],
        pairs: u64,
        sprt: Option<Sprt>,
        label: &str,
    ) -> Result<Tally> {
        let Stage { openings, draw_after, entrants, ledger, numbers, log, stop, .. } = self;
        let players = pairing.map(|player| &entrants[player]);
        let setup = Match {
            rules: ledger.conditions.rules,
            players,
            pairs,
            openings,
            draw_after: *draw_after,
            until: Until::End,
            sprt,
        };
        let mut page = ledger.page(pairing.map(|player| numbers[player]));
        page.wants_games = log.is_kept();

        let (bar, mut shown, mut played) = (bar(label, setup.most_pairs(), "pairs"), Instant::now(), 0);
        setup.play(Some(&page), stop, |tally, pair| {
            bar.inc(1);
            let (games, is_fresh) = (pair.map_or(&[][..], |pair| pair), tally.played > played);
            played = tally.played;
            if !is_fresh {
                bar.reset_eta();
            } else if !bar.is_hidden() && shown.elapsed() >= BAR_INTERVAL {
                bar.set_message(live_score(tally, sprt));
                shown = Instant::now();
            } else if shown.elapsed() >= LOG_INTERVAL {
                note(format!("{label}: {} pairs, {}", tally.pairs.total(), live_score(tally, sprt)));
                shown = Instant::now();
            }
            for game in games.iter().filter(|_| is_fresh) {
                if let Finish::Forfeit(side, cause) = &game.finish {
                    let (name, number) = (&profiles[game.player(*side)].name, tally.pairs.total());
                    bar.suspend(|| note(format!("forfeit in pair {number}: {name} {cause}")));
                }
            }
            log.save(games, profiles, &ledger.conditions)
        })
    }

    /// Saves the games that the ledger holds between two of its players, who do not meet now.
    pub fn save_held(&mut self, numbers: [usize; 2]) -> Result<()> {
        let (page, profiles) =
            (self.ledger.page(numbers), numbers.map(|number| &self.ledger.players()[number]));
        let wanted = if self.log.is_kept() { page.count().1 } else { Vec::new() };
        wanted
            .into_iter()
            .try_for_each(|pair| self.log.save(&page.games(pair)?, profiles, &self.ledger.conditions))
    }
}
