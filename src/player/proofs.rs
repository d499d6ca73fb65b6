//! The proofs inside the binary, and what a player makes of them.

use std::sync::{Arc, OnceLock};

use super::choice::{Choice, Source};
use crate::game::{Board, Cell, CellSet, Row, RowKind, Rules, Size};
use crate::model::Score;
use crate::proof::{Advice, ProofFile};
use crate::search::{Limits, Report, Searcher};

/// The nodes for each of the loser's moves in a proof's line.
const DEFENCE_NODES: u64 = 3000;

/// A proof of the first player's win at five or more in a row.
pub struct StockProof {
    /// Its name in `weights/`. An empty file there stands for a proof that was left out.
    pub name: &'static str,
    side: usize,
    bytes: &'static [u8],
    file: OnceLock<Option<ProofFile>>,
}

/// Every one of them.
pub static STOCK_PROOFS: [StockProof; 2] = [
    StockProof::new("connect5.proof", 20, include_bytes!("../../weights/connect5.proof")),
    StockProof::new("freestyle15.proof", 15, include_bytes!("../../weights/freestyle15.proof")),
];

impl StockProof {
    const fn new(name: &'static str, side: usize, bytes: &'static [u8]) -> StockProof {
        StockProof { name, side, bytes, file: OnceLock::new() }
    }

    /// Whether it is of use under `rules`.
    pub fn suits(&self, rules: Rules) -> bool {
        rules.size() == Size::square(self.side) && rules.row() == Row { length: 5, kind: RowKind::OrMore }
    }

    fn file(&self) -> Option<&ProofFile> {
        let read = || ProofFile::from_bytes(self.bytes).expect("an embedded proof can be read");
        self.file.get_or_init(|| (!self.bytes.is_empty()).then(read)).as_ref()
    }
}

/// The proofs that a player looks at: the stock ones, and perhaps one of the user's before them.
#[derive(Default)]
pub struct Proofs(pub Option<Arc<ProofFile>>);

impl Proofs {
    /// The winning move that a proof gives.
    pub fn winning_move(&self, board: &Board) -> Option<Cell> {
        let mut own = self.files(board.rules()).filter(|file| file.statement().attacker() == board.to_move());
        if let Advice::Play(cell) = own.find_map(|file| file.advise(board))? { Some(cell) } else { None }
    }

    fn advise(&self, board: &Board) -> Option<Advice> {
        self.files(board.rules()).find_map(|file| file.advise(board))
    }

    fn files(&self, rules: Rules) -> impl Iterator<Item = &ProofFile> {
        let stock =
            STOCK_PROOFS.iter().filter(move |stock| stock.suits(rules)).filter_map(|stock| stock.file());
        self.0.as_deref().into_iter().chain(stock)
    }

    /// Adds what the proofs know to the `lines` of a search among the moves in `allowed`. They stay as many.
    pub fn settle(&self, engine: &mut Searcher, board: &Board, allowed: CellSet, lines: &mut Vec<Choice>) {
        let (count, winning) = (lines.len(), self.winning_move(board));
        let is_new =
            |cell: &Cell| allowed.contains(*cell) && lines.iter().all(|line| line.report.best != *cell);
        lines
            .extend(winning.filter(is_new).map(|cell| Choice::unsearched(cell, Score::ZERO, Source::Search)));
        for line in lines.iter_mut().filter(|line| line.proved(board).is_none()) {
            if let Some(proved) = self.play_out(engine, board, &line.report) {
                *line = proved;
            }
        }
        if lines.iter().any(|line| line.source == Source::Proof) {
            lines.sort_by_key(|line| -line.report.score);
        }
        lines.truncate(count);
    }

    /// The game from the move in `report` to the end, if a proof says how it ends. The loser defends by search.
    fn play_out(&self, engine: &mut Searcher, board: &Board, report: &Report) -> Option<Choice> {
        let mut end = board.clone();
        end.play(report.best).ok()?;
        let wins = end.outcome().is_none().then(|| self.advise(&end))?? == Advice::Lost;
        while end.outcome().is_none() {
            let next = match self.advise(&end) {
                Some(Advice::Play(cell)) => cell,
                Some(Advice::Lost) => engine.search(&end, &Limits::nodes(DEFENCE_NODES)).best,
                None => break,
            };
            end.play(next).ok()?;
        }
        let (score, line) = (certain_win(board), end.moves()[board.moves().len()..].to_vec());
        let report = Report { score: if wins { score } else { -score }, line, ..*report };
        Some(Choice { report, source: Source::Proof })
    }
}

/// The choice of a proof's winning move.
pub fn by_proof(board: &Board, cell: Cell) -> Choice {
    Choice::unsearched(cell, certain_win(board), Source::Proof)
}

/// A proof does not say how long its win takes, only that it comes before the board is full.
fn certain_win(board: &Board) -> Score {
    Score::win_in(board.empty_cells().len() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Outcome, Side};
    use crate::player::{Player, Style, opening_judge};
    use crate::proof::{Plans, Proof};
    use crate::solve::Job;
    use crate::stop::Stop;
    use crate::testing::cells;

    #[test]
    fn the_stock_proofs_are_of_the_empty_board_and_have_no_open_line() {
        for (stock, file) in STOCK_PROOFS.iter().filter_map(|stock| Some((stock, stock.file()?))) {
            let Proof { statement, plan } = Proof::of_file(file, &Plans::default()).unwrap();
            assert!(stock.suits(statement.start().rules()) && statement.start().moves().is_empty());
            assert!(plan.is_whole(), "{}", stock.name);
            assert_eq!(
                (statement.attacker(), plan.cell()),
                (Side::First, Some(statement.start().rules().centre()))
            );
        }
    }

    #[test]
    fn the_stock_proofs_answer_every_first_reply_and_win_against_a_search() {
        for stock in STOCK_PROOFS.iter().filter(|stock| stock.file().is_some()) {
            let rules = Rules::freestyle(stock.side).unwrap();
            let mut defender = Searcher::new(rules, opening_judge(rules), 1 << 20);
            for reply in rules.cells().iter().filter(|&cell| cell != rules.centre()) {
                let mut board = Board::from_moves(rules, &[rules.centre(), reply]).unwrap();
                while board.outcome().is_none() {
                    let cell = match board.to_move() {
                        Side::First => Proofs::default().winning_move(&board),
                        Side::Second => Some(defender.search(&board, &Limits::nodes(100)).best),
                    };
                    board.play(cell.unwrap_or_else(|| panic!("no answer to {:?}", board.moves()))).unwrap();
                }
                assert_eq!(board.outcome(), Some(Outcome::Win(Side::First)), "{:?}", board.moves());
            }
        }
    }

    #[test]
    fn a_player_that_cannot_search_wins_by_a_proof_and_one_that_can_collects_fours_on_the_way() {
        let (rules, weights) = (Rules::CONNECT5, opening_judge(Rules::CONNECT5));
        let start = Board::from_moves(rules, &cells("k11 j10 l11 a1 l12 t20")).unwrap();
        let job = Job::new(&start);
        job.run(&weights, 1, &Stop::default(), || Ok(())).unwrap();
        let file = Arc::new(ProofFile::from_bytes(job.proof().to_bytes()).unwrap());
        let fours =
            [(Style::NoFours, 1), (Style::Contest, 1), (Style::Contest, 5000)].map(|(style, nodes)| {
                let mut board = start.clone();
                let mut players = [style, Style::SearchOnly]
                    .map(|style| Player::new(rules, Arc::clone(&weights), 1 << 20, style));
                players[0].proofs = Proofs(Some(Arc::clone(&file)));
                while board.outcome().is_none() {
                    let choice = players[board.to_move()]
                        .choose(&board, &Limits::nodes([nodes, 3000][board.to_move()]));
                    assert!(
                        style != Style::NoFours
                            || (choice.source == Source::Proof) == (board.to_move() == Side::First)
                    );
                    board.play(choice.report.best).unwrap();
                }
                assert_eq!(board.outcome(), Some(Outcome::Win(Side::First)));
                board.fours(Side::First)
            });
        assert!(fours[2] > fours[0], "{fours:?}");
    }
}
