//! Other programs' games in the form that the tuner learns from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::data::games::{End, Game, GameWriter, Header, ScoredMove};
use crate::data::records::{Intake, Record};
use crate::error::Result;
use crate::game::{Board, Outcome, Rules, Side};
use crate::model::{Score, Weights};
use crate::ordered;
use crate::search::{Limits, Searcher};
use crate::stop::Stop;

/// The search that scores each position.
pub struct Labeller {
    pub weights: Arc<Weights>,
    pub nodes: u64,
}

/// The games of some files of other programs, all under one set of rules.
pub struct Import {
    pub rules: Rules,
    /// Until they are scored, each position's score is its game's result. Whatever the tuner blends
    /// into its target is then that result, even beside games that have real scores.
    pub games: Vec<Game>,
    pub intake: Intake,
    /// The games that each side won, by whatever means.
    pub wins: [usize; 2],
    pub draws: usize,
}

/// Which rules the games are read under.
#[derive(Clone, Copy)]
pub enum RulesChoice {
    /// These, whatever a game says.
    Overruled(Rules),
    /// These, and a game that says otherwise is bad.
    Settled(Rules),
    /// Those of the first game, or these if it names none.
    Usual(Rules),
}

impl RulesChoice {
    fn rules(self) -> Rules {
        let (RulesChoice::Overruled(rules) | RulesChoice::Settled(rules) | RulesChoice::Usual(rules)) = self;
        rules
    }

    /// The record as [`Record::learnable`] leaves it.
    fn admit(&mut self, record: Record) -> Result<Record, String> {
        let rules = match *self {
            RulesChoice::Overruled(rules) => return record.learnable(rules),
            RulesChoice::Usual(usual) => record.rules()?.unwrap_or(usual),
            RulesChoice::Settled(rules) => match record.rules()? {
                Some(own) if own != rules => {
                    let cause = format!("a game of {own} among games of {rules}; --rules overrules that");
                    return Err(record.fault(cause));
                }
                _ => rules,
            },
        };
        record.learnable(rules).inspect(|_| *self = RulesChoice::Settled(rules))
    }
}

impl Import {
    /// Reads and replays every game. `skip_bad` is the flag `--skip-bad`.
    pub fn read(files: &[PathBuf], mut choice: RulesChoice, skip_bad: bool) -> Result<Import> {
        let (mut games, mut intake) = (Vec::new(), Intake::new(skip_bad));
        let (mut wins, mut draws) = ([0; 2], 0);
        for file in files {
            intake.read(file, choice.rules().size(), |record| {
                let record = choice.admit(record)?;
                match record.result {
                    Some(Outcome::Win(side)) => wins[side] += 1,
                    Some(Outcome::Draw) => draws += 1,
                    None => {}
                }
                games.push(game_of(&record, games.len() as u64));
                Ok(())
            })?;
        }
        Ok(Import { rules: choice.rules(), games, intake, wins, draws })
    }

    /// Leaves out the games that have no result, and says how many there were.
    pub fn keep_decided(&mut self) -> usize {
        self.games.extract_if(.., |game| game.end == End::CutShort).count()
    }

    /// Writes them as a game file, scored on all of rayon's threads if there is a `scorer`.
    pub fn write(
        self,
        path: &Path,
        scorer: Option<&Labeller>,
        stop: &Stop,
        progress: impl Fn() + Send,
    ) -> Result<()> {
        let Import { rules, games, .. } = &self;
        let mut writer = GameWriter::create(path, &Header { rules: *rules, origin: [].into() })?;
        let worker = || {
            let mut search = scorer.map(|Labeller { weights, nodes }| {
                let engine = Searcher::new(*rules, Arc::clone(weights), Searcher::table_bytes_for(*nodes));
                (engine, Limits { stop: Some(stop.clone()), ..Limits::nodes(*nodes) })
            });
            move |number| {
                let mut game = games[number as usize].clone();
                search.iter_mut().for_each(|(engine, limits)| score(&mut game, engine, limits));
                stop.check().map(|()| game)
            }
        };
        let out = &mut writer;
        let append = move |game| out.append(&game).map(|()| progress());
        ordered::run(0..games.len() as u64, &Stop::default(), worker, append, || ())?;
        writer.finish()
    }
}

fn game_of(record: &Record, number: u64) -> Game {
    let (cells, given) = (&record.moves, record.given());
    // A forfeit says nothing of the positions before it.
    let end = match record.result.filter(|_| !record.is_forfeit()) {
        Some(Outcome::Win(side)) => End::Won(side),
        Some(Outcome::Draw) => End::Drawn,
        None => End::CutShort,
    };
    let scored = |(ply, &cell)| {
        let (mover, plies) = (Side::after(ply), (cells.len() - ply) as u32);
        let score = match end {
            End::Won(winner) if winner == mover => Score::win_in(plies),
            End::Won(_) => Score::loss_in(plies),
            End::Drawn | End::CutShort => Score::ZERO,
        };
        ScoredMove { cell, score: score.get() as i16 }
    };
    let moves = cells.iter().enumerate().skip(given).map(scored).collect();
    Game { number, opening: cells[..given].to_vec(), moves, end, variations: Vec::new() }
}

/// Gives each move the score of the position before it. The last comes first, so that each search
/// starts with what the later ones found out.
fn score(game: &mut Game, engine: &mut Searcher, limits: &Limits) {
    let mut board = Board::from_moves(engine.rules(), &game.cells().collect::<Vec<_>>())
        .expect("the game was replayed when it was read");
    engine.new_game();
    for played in game.moves.iter_mut().rev() {
        board.undo();
        played.score = engine.search(&board, limits).score.get() as i16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::embedded_weights;

    fn read(text: &str) -> Result<Import> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        std::fs::write(&path, text).unwrap();
        Import::read(&[path], RulesChoice::Usual(Rules::CONNECT5), false)
    }

    fn signs(game: &Game) -> Vec<i16> {
        game.moves.iter().map(|played| played.score.signum()).collect()
    }

    #[test]
    fn a_result_is_taken_for_the_right_side_and_a_forfeit_is_none() {
        let mut import = read(
            "(;SZ[9]RE[W+R];B[aa]C[opening move];W[bb];B[cc])(;SZ[9]RE[W+R];W[aa];B[bb])\
             (;SZ[9]RE[B+R]AB[ee]PL[W];W[aa];B[bb])(;SZ[9]RE[0];B[aa])\
             (;SZ[9]RE[B+T];B[aa])(;SZ[9]RE[B+1]TE[Black win by opponent crash];B[aa])(;SZ[9];B[aa])",
        )
        .unwrap();
        assert_eq!((import.rules, import.keep_decided()), (Rules::freestyle(9).unwrap(), 3));
        let found: Vec<_> = import.games.iter().map(|game| (game.opening.len(), signs(game))).collect();
        assert_eq!(found, [(1, vec![1, -1]), (0, vec![1, -1]), (1, vec![-1, 1]), (0, vec![0])]);
        let mixed = read("(;SZ[15];B[aa])(;SZ[15]RU[1];B[aa])").err().unwrap().to_string();
        assert!(mixed.contains("game 2") && mixed.contains("standard:15 among games of freestyle:15"));
    }

    #[test]
    fn a_forbidden_move_loses_and_is_not_learned() {
        let text = "(;RU[renju]RE[B+];B[fh];W[aa];B[gh];W[ca];B[hf];W[ea];B[hg];W[ga];B[hh];W[ia])";
        let game = &read(text).unwrap().games[0];
        assert_eq!((game.moves.len(), game.end), (8, End::Won(Side::Second)));
    }

    #[test]
    fn a_game_teaches_its_result_up_to_its_first_pass() {
        let game = &read("(;RE[W+R];B[aa];W[bb];B[cc];W[];B[dd];W[ee])").unwrap().games[0];
        assert_eq!((signs(game), game.end), (vec![-1, 1, -1], End::Won(Side::Second)));
    }

    #[test]
    fn the_referees_opening_is_not_learned_and_its_result_is() {
        let moves = "6,8,0 4,4,0 7,8,0 5,5,9 8,6,9 6,6,9 8,7,9 1,15,9 3,3,9 7,7,9".replace(' ', "\n");
        let import = read(&format!("Piskvorky 15x15, 11:11, 0\n{moves}\na.zip\nb.zip\n-1\n1,Renju")).unwrap();
        let game = &import.games[0];
        assert_eq!((game.opening.len(), game.moves.len(), game.end), (3, 7, End::Won(Side::Second)));
        assert_eq!((import.wins, import.draws), ([0, 1], 0));
    }

    #[test]
    fn a_search_sees_the_win_that_the_loser_threw_away() {
        let Import { rules, mut games, .. } = read("h8a1i8a2j8a3k8a4t20a5").unwrap();
        assert_eq!(signs(&games[0])[6..], [-1, 1, -1, 1]);
        score(
            &mut games[0],
            &mut Searcher::new(rules, embedded_weights(rules).unwrap(), 1 << 16),
            &Limits::nodes(500),
        );
        let scores: Vec<_> = games[0].moves.iter().map(|played| Score::new(played.score.into())).collect();
        assert_eq!(scores[7..], [Score::loss_in(2), Score::win_in(1), Score::win_in(1)]);
        assert!(!scores[0].is_decisive());
    }
}
