//! Games on their way out: as records for other programs, or as positions for other trainers.

mod jsonl;
mod npz;
mod passage;

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::records::{Document, Entry, Format, Intake, Purpose, Record, Stored};
use crate::error::{AtPath, Error, Result};
use crate::game::Rules;
use crate::stop::Stop;
use npz::Arrays;
use passage::Passage;

/// The games of some files. Each way to write them reads them once, one game at a time.
pub struct Export<'a> {
    pub files: &'a [PathBuf],
    /// The rules of records, whatever they store. Self-play's games keep their own.
    pub rules: Option<Rules>,
    /// Which of the good games are wanted, from 0.
    pub wanted: Range<usize>,
    pub intake: Intake,
    pub stop: Stop,
}

impl Export<'_> {
    /// Each game as text. All are read before any is returned, so bad input leaves no output.
    pub fn records(&mut self, format: Format) -> Result<Vec<String>> {
        let (mut texts, rules) = (Vec::new(), self.rules);
        let text = |stored, is_wanted: bool| {
            let record = match stored {
                Stored::SelfPlay(game, rules) => {
                    Record::of_game(&game, rules).with_scores_of(&game).replayed(rules)?
                }
                Stored::Record(record) => replayed(*record, rules)?.0,
            };
            is_wanted.then(|| format.write(&record)).transpose()
        };
        self.each(text, |_, text| {
            texts.push(text);
            Ok(())
        })?;
        Ok(texts)
    }

    /// Writes a line of JSON for each position, and counts them. Errors call the output `name`.
    pub fn jsonl(&mut self, name: &Path, out: &mut impl Write) -> Result<u64> {
        self.passages(false, |game, passage| jsonl::write(game, passage, out).at(name))
    }

    /// Writes the positions as NumPy's arrays, and counts them. Until their number is known they wait in
    /// `spool`, an empty file, at a few bytes each.
    pub fn npz(&mut self, name: &Path, out: &mut File, spool: File) -> Result<u64> {
        let mut arrays = Arrays::new(spool);
        let positions = self.passages(true, |game, passage| arrays.push(game, passage).at(name))?;
        let written = arrays.write(out, &self.stop).at(name);
        self.stop.check().and(written).map(|()| positions)
    }

    /// Hands `take` each passage with the number of its game, and counts the positions.
    fn passages(
        &mut self,
        needs_one_board: bool,
        mut take: impl FnMut(usize, &Passage) -> Result<()>,
    ) -> Result<u64> {
        let (mut positions, mut settled, rules) = (0, None, self.rules);
        let passages = |stored, is_wanted: bool| {
            let (passages, rules) = match stored {
                Stored::SelfPlay(game, rules) => (Passage::of_game(&game, rules), rules),
                Stored::Record(record) => {
                    let (record, rules) = replayed(*record, rules)?;
                    (vec![Passage::of_record(&record.learnable(rules)?, rules)], rules)
                }
            };
            match (is_wanted && needs_one_board).then(|| *settled.get_or_insert(rules)) {
                Some(first) if first != rules => {
                    Err(format!("a game of {rules} cannot share arrays with games of {first}"))
                }
                _ => Ok(is_wanted.then_some(passages)),
            }
        };
        self.each(passages, |game, passages| {
            positions += passages.iter().map(|passage| passage.scores.len() as u64).sum::<u64>();
            passages.iter().try_for_each(|passage| take(game, passage))
        })?;
        if positions == 0 {
            return Err(Error::input("nothing to export: no move follows the opening of any game"));
        }
        Ok(positions)
    }

    /// Has `convert` check every game, and make something of those that are wanted. `take` gets that, with
    /// the game's number among the good ones, from 1.
    fn each<T>(
        &mut self,
        mut convert: impl FnMut(Stored, bool) -> Entry<Option<T>>,
        mut take: impl FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        let Export { files, rules, wanted, intake, stop } = self;
        let (size, mut good) = (rules.unwrap_or(Rules::CONNECT5).size(), 0);
        for path in files.iter() {
            let Some(mut document) = intake.unless_spoilt(path, Document::open(path))? else { continue };
            let mut check = |stored| {
                let made = convert(stored, wanted.contains(&good))?;
                good += 1;
                Ok((good, made))
            };
            let entries = document.stored(size, Purpose::Games).map(|entry| Ok(entry?.and_then(&mut check)));
            intake.admit(path, entries, |_, (game, made)| {
                stop.check()?;
                made.map_or(Ok(()), |made| take(game, made))
            })?;
        }
        if good <= wanted.start {
            let cause = format!("nothing to export: {}, and --skip is {}", intake.summary(), wanted.start);
            return Err(Error::Input(cause));
        }
        stop.check()
    }
}

/// The record with its moves checked, and the rules that it is under: `chosen`, or else its own.
fn replayed(record: Record, chosen: Option<Rules>) -> Entry<(Record, Rules)> {
    let rules = if chosen.is_some() { chosen } else { record.rules()? }.unwrap_or(Rules::CONNECT5);
    Ok((record.replayed(rules)?, rules))
}
