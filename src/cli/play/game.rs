//! A person's game against a player: what both interfaces show, and what they can do.

use std::path::{Path, PathBuf};

use crate::arena::{Entrant, NoMove, Seat};
use crate::cli::adviser::{Adviser, verdict};
use crate::cli::diagram;
use crate::data::records::{Format, Record};
use crate::error::{Error, Result};
use crate::files;
use crate::game::{Board, Cell, Outcome, Side};

/// Every action leaves its outcome in `message`; only a fault that ends the command is an error.
pub struct Game {
    pub board: Board,
    pub person: Side,
    pub opponent: Entrant,
    pub seat: Seat,
    pub adviser: Adviser,
    /// The move that the latest hint gave, until the board changes.
    pub hint: Option<Cell>,
    pub message: String,
    /// Why the opponent has lost without a row against it.
    pub forfeit: Option<String>,
    pub saves: Saves,
}

impl Game {
    pub fn is_over(&self) -> bool {
        self.board.outcome().is_some() || self.forfeit.is_some()
    }

    pub fn awaits_opponent(&self) -> bool {
        !self.is_over() && self.board.to_move() != self.person
    }

    /// Whose turn it is, or how the game ended.
    pub fn status(&self) -> String {
        let forfeit = self.forfeit.as_ref().map(|cause| format!("You have won: the opponent {cause}"));
        let turn = if self.awaits_opponent() { "Thinking..." } else { "Your move" };
        forfeit.or_else(|| diagram::result(&self.board)).unwrap_or(turn.to_owned())
    }

    /// Plays the person's stone, if it can go there.
    pub fn play(&mut self, cell: Cell) {
        if self.is_over() {
            self.message = "The game is over".to_owned();
        } else if let Err(cause) = self.board.play(cell) {
            self.message = cause.to_string();
        } else {
            self.changed(String::new());
        }
    }

    /// Lets the opponent move.
    pub fn answer(&mut self) -> Result<()> {
        match self.seat.choose(&self.board).map(|turn| turn.cell) {
            Ok(cell) => {
                self.board.play(cell).map_err(Error::failure)?;
                self.changed(format!("The opponent played {}", self.spelled(cell)));
            }
            Err(NoMove::Forfeit(cause)) => self.forfeit = Some(cause),
            Err(NoMove::Abort(error)) => return Err(error),
        }
        Ok(())
    }

    /// Takes back the person's latest move, and the answer to it.
    pub fn undo(&mut self) {
        if !self.opponent.takes_openings() {
            self.message = "The connect5 protocol cannot take a move back".to_owned();
        } else if self.board.stones(self.person).is_empty() {
            self.message = "You have no move to take back".to_owned();
        } else {
            while self.board.undo().is_some() && self.board.to_move() != self.person {}
            self.forfeit = None;
            self.changed("Took your move back".to_owned());
        }
    }

    pub fn give_hint(&mut self) -> Result<()> {
        if self.is_over() {
            self.message = "The game is over".to_owned();
        } else {
            let advice = self.adviser.advise(&self.board)?;
            self.message =
                format!("Hint: {}, {}", self.spelled(advice.report.best), verdict(&self.board, &advice));
            self.hint = Some(advice.report.best);
        }
        Ok(())
    }

    /// Saves to `path`, or to where the game was saved before.
    pub fn save(&mut self, path: Option<&Path>) -> Result<()> {
        self.message = format!("Saved as {}", self.saves.write(path, &self.record())?.display());
        Ok(())
    }

    /// Like [`Game::save`], but a game is worth more than one failed attempt to keep it.
    pub fn try_to_save(&mut self, path: Option<&Path>) {
        if let Err(error) = self.save(path) {
            self.message = format!("Not saved: {error}");
        }
    }

    /// A cell in pos notation and as column and row, which is how Connect Five writes it.
    pub fn spelled(&self, cell: Cell) -> String {
        format!("{cell} ({} {})", cell.x() + 1, cell.y() + 1)
    }

    fn changed(&mut self, message: String) {
        self.hint = None;
        let saved = self.saves.automatic.then(|| self.saves.write(None, &self.record()));
        self.message = if let Some(Err(error)) = saved { format!("Not saved: {error}") } else { message };
    }

    fn record(&self) -> Record {
        let mut record = Record::of(&self.board);
        record.players[self.person] = "person".to_owned();
        record.players[!self.person] = self.opponent.name.clone();
        if let Some(cause) = &self.forfeit {
            record.result = Some(Outcome::Win(self.person));
            record.reason = Some(format!("forfeit: {} {cause}", self.opponent.name));
        }
        record
    }
}

/// Where the game may be written. No file is replaced but those written here, unless by `--force`.
pub struct Saves {
    /// The files that are this game's, the current one last.
    own: Vec<PathBuf>,
    force: bool,
    /// What the command has read.
    inputs: Vec<PathBuf>,
    /// Whether the game is saved after every move, so that no way of ending the process loses it.
    pub automatic: bool,
}

impl Saves {
    pub fn new(chosen: Option<PathBuf>, force: bool, inputs: Vec<PathBuf>) -> Result<Saves> {
        chosen
            .iter()
            .try_for_each(|path| files::check_output(path, format_of(path).ending(), force, &inputs))?;
        Ok(Saves { automatic: chosen.is_some(), own: chosen.into_iter().collect(), force, inputs })
    }

    fn write(&mut self, path: Option<&Path>, record: &Record) -> Result<PathBuf> {
        let path = path.or(self.own.last().map(PathBuf::as_path)).map_or_else(unused_name, Path::to_owned);
        let format = format_of(&path);
        files::check_output(&path, format.ending(), self.force || self.own.contains(&path), &self.inputs)?;
        files::write(&path, format.write(record).map_err(|cause| Error::in_file(&path, cause))?.as_bytes())?;
        self.own.retain(|own| *own != path);
        self.own.push(path.clone());
        Ok(path)
    }
}

fn format_of(path: &Path) -> Format {
    Format::of(path).unwrap_or(Format::Sgf)
}

fn unused_name() -> PathBuf {
    let mut names = (1..).map(|number: u64| PathBuf::from(format!("game-{number}.sgf")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the names never end")
}
