//! The answers to analysis boards.

use super::{Session, Voice, Wanted};
use crate::bot::gomocup::dialect::YixinCommand;
use crate::bot::gomocup::memory::LARGEST_TABLE;
use crate::bot::gomocup::openings::{Step, for_balance};
use crate::bot::gomocup::syntax::{Answer, Owner, Point, all_written};
use crate::bot::input::Line;
use crate::game::CellSet;
use crate::model::Score;

impl Session<'_> {
    pub(super) fn obey_yixin(
        &mut self,
        command: YixinCommand,
        line: &Line,
        voice: Voice,
    ) -> Answer<Option<String>> {
        let answer = match command {
            YixinCommand::NBest(count) => self.make_move(self.position()?, Wanted::Best(count), line, voice),
            YixinCommand::SearchDefend => self.make_move(self.position()?, Wanted::AllNear, line, voice),
            YixinCommand::Balance { stones, aim } => self.balance(stones, aim, line),
            YixinCommand::Opening(step, points) => self.open(step, points, line),
            YixinCommand::ShowForbid => self.show_forbidden(),
            YixinCommand::ShowInfo => Ok(self.introduce()),
            quiet => return self.obey_quietly(quiet).map(|()| None),
        };
        answer.map(Some)
    }

    fn obey_quietly(&mut self, command: YixinCommand) -> Answer<()> {
        match command {
            YixinCommand::Board(stones) => self.position = Some(self.set_up(stones)?),
            YixinCommand::HashClear => self.clear_tables(),
            YixinCommand::Block(points) => self.blocked = self.blocked | self.position()?.cells(&points)?,
            YixinCommand::Unblock(points) => self.blocked = self.blocked - self.position()?.cells(&points)?,
            YixinCommand::BlockReset => self.blocked = CellSet::EMPTY,
            // One command of the user's can come as hundreds.
            YixinCommand::Lacking(what) if self.last_lack.replace(what) != Some(what) => {
                return Err(format!("this bot has no {what}"));
            }
            _ => {}
        }
        Ok(())
    }

    /// The table's size is given as a power of two, in KB.
    fn introduce(&mut self) -> String {
        self.settings.has_board = true;
        let (threads, power) = (self.settings.most_threads(), (LARGEST_TABLE >> 10).ilog2());
        format!("MESSAGE INFO MAX_THREAD_NUM {threads}\nMESSAGE INFO MAX_HASH_SIZE {power}")
    }

    fn show_forbidden(&self) -> Answer {
        let cells = match &self.position {
            Some(position) => position.forbidden(self.settings.rules(position.size)?)?,
            None => CellSet::EMPTY,
        };
        let digits: String = cells.iter().map(|cell| format!("{:02}{:02}", cell.x(), cell.y())).collect();
        Ok(format!("FORBID {digits}."))
    }

    fn balance(&mut self, count: usize, aim: i64, line: &Line) -> Answer {
        let mut position = self.position()?;
        let (allowed, aim) = (self.unblocked(&position)?, aim.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
        let cells = self.think(&position, line, |player, board, limits| {
            player.even_moves(board, allowed, count, Score::guess(aim), &for_balance(limits))
        })?;
        if cells.is_empty() {
            return Err("every cell that is not blocked is forbidden".to_owned());
        }
        position.stones.extend(cells.iter().copied().zip([Owner::Bot, Owner::Opponent]));
        self.position = Some(if cells.len() == 2 { position.swapped() } else { position });
        Ok(all_written(&cells))
    }

    /// The board sends the whole position before the next request for a move, but for one case: a `TURN` follows
    /// when the bot has taken Black at Swap2's last step.
    fn open(&mut self, step: Step, points: Option<Vec<Point>>, line: &Line) -> Answer {
        let (position, offered) = match points {
            None => (self.position()?, CellSet::EMPTY),
            Some(mut points) => {
                let kept =
                    if step == Step::SoosorvPick { step.stones().min(points.len()) } else { points.len() };
                let (offered, position) = (points.split_off(kept), self.set_up_in_turn(&points)?);
                let offered = position.cells(&offered)? & position.empty_cells();
                (position, offered)
            }
        };
        let (wanted, given) = (step.stones(), position.stones.len());
        if given != wanted {
            return Err(format!("this step of the opening comes at {wanted} stones, not {given}"));
        } else if step == Step::SoosorvPick && offered.is_empty() {
            return Err("no empty cell is offered for the fifth stone".to_owned());
        }
        let answer =
            self.think(&position, line, |player, board, limits| step.answer(player, board, offered, limits))?;
        if step == Step::Swap2Second {
            self.position = Some(position.swapped());
        }
        Ok(answer)
    }
}
