//! Playing without a terminal: a move or a word a line in, plain boards out.

use std::path::Path;

use super::game::Game;
use crate::analysis::diagram;
use crate::cli::analyze::review;
use crate::cli::output::say;
use crate::error::{Result, quoted};
use crate::files;
use crate::game::{Cell, Size, notation};

const HELP: &str =
    "Type a move as h8, or as column and row (8 8); or undo, hint, review, save [FILE], board, quit.";
const OFFER: &str =
    "Type review to go through the game, rematch for another with the sides swapped, or quit.";

/// Plays until `quit` or the end of the input. A finished game can still be saved or taken back.
pub fn run(game: &mut Game) -> Result<()> {
    let you = diagram::name(game.session.board.rules(), game.session.person);
    let seed = game.stand_in.as_ref().map(|_| format!(", seed {}", game.seed)).unwrap_or_default();
    say(format!(
        "{}: you are {you}, against {}{seed}.\n{HELP}",
        game.session.board.rules(),
        game.opponent.name
    ))?;
    answer_and_show(game)?;
    for line in files::lines(std::io::stdin().lock()) {
        let (word, rest) = line.text.split_once(char::is_whitespace).unwrap_or((&line.text, ""));
        let before = (game.session.board.moves().len(), game.session.person);
        game.message.clear();
        match word.to_ascii_lowercase().as_str() {
            "quit" => break,
            "undo" => game.undo(),
            "hint" => game.give_hint()?,
            "review" => {
                game.make_review()?;
                game.session.review.as_ref().map_or(Ok(()), |review| say(review::Text(review)))?;
            }
            "rematch" => game.rematch(),
            "save" => game.try_to_save(Some(Path::new(rest.trim())).filter(|_| !rest.is_empty())),
            "board" => answer_and_show(game)?,
            "help" => game.message = HELP.to_owned(),
            _ => match read_move(&line.text, game.session.board.rules().size()) {
                Ok(cell) => game.play(cell),
                Err(cause) => game.message = format!("line {}: {cause}", line.number),
            },
        }
        say_message(game)?;
        if (game.session.board.moves().len(), game.session.person) != before {
            answer_and_show(game)?;
        }
    }
    Ok(())
}

fn say_message(game: &mut Game) -> Result<()> {
    if game.message.is_empty() { Ok(()) } else { say(std::mem::take(&mut game.message)) }
}

fn answer_and_show(game: &mut Game) -> Result<()> {
    if game.session.awaits_opponent() {
        game.answer()?;
        say_message(game)?;
    }
    say(diagram::plain(&game.session.board, game.session.board.moves().last().copied()))?;
    diagram::fours(&game.session.board).or(diagram::legend(&game.session.board)).map_or(Ok(()), say)?;
    if game.session.is_over() {
        say(OFFER)?;
    }
    say(game.session.status())
}

fn read_move(text: &str, size: Size) -> Result<Cell, String> {
    let words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    if let [Ok(x), Ok(y)] = words.map(str::parse::<i32>).collect::<Vec<_>>()[..] {
        let cell = notation::on_board(i64::from(x) - 1, i64::from(y) - 1, size, || format!("{x} {y}"));
        return cell.map_err(|cause| cause.to_string());
    }
    match notation::parse_pos(&text.replace(' ', ""), size).as_deref() {
        Ok(&[cell]) => Ok(cell),
        Err(cause @ notation::NotationError::OffBoard { .. }) => Err(cause.to_string()),
        _ => Err(format!("cannot read {}. {HELP}", quoted(text))),
    }
}
