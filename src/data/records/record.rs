//! One game or position, whichever format it came from.

use super::note::Note;
use super::rules_name;
use crate::data::games::{End, Game};
use crate::game::{Board, Cell, Family, Outcome, Rules, Side, Size};
use crate::model::Score;

/// One game or position. After any set-up the sides move in turn, or pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The board, if stored.
    pub size: Option<Size>,
    /// The name of the rules, if stored. They may be rules that rowsmith does not play.
    pub rules_name: Option<String>,
    /// Every stone: those of the set-up, the rest of the opening, and the game.
    pub moves: Vec<Cell>,
    /// The stones that were placed and not played, if any.
    pub set_up: Option<SetUp>,
    /// For each pass, in order, how many stones came before it. Two passes in a row cancel out.
    pub passes: Vec<usize>,
    /// What is known of each of `moves`, from the first on. The list may end early.
    pub notes: Vec<Note>,
    /// How many of the moves were given as the opening, if stored.
    pub opening: Option<usize>,
    /// The players in turn order; empty if unknown.
    pub players: [String; 2],
    /// The result, which the moves do not show after a forfeit.
    pub result: Option<Outcome>,
    /// Why the game ended, if the moves do not show it.
    pub reason: Option<String>,
    /// Free text on how the game was played: limits, weights, the event.
    pub conditions: Option<String>,
    /// The line of its file on which the record starts; 0 in a file that has no lines.
    pub line: usize,
}

/// The start of a record that need not come from moves in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetUp {
    /// Whose each of the record's first stones is.
    pub owners: Vec<Side>,
    /// Who moves after those.
    pub to_move: Side,
}

impl Record {
    /// The game on `board` so far. Stones that were not played in turn become its set-up.
    pub fn of(board: &Board) -> Record {
        let owners = board.moves().iter().filter_map(|&cell| board.stone(cell));
        let turns: Vec<Side> = owners.chain([board.to_move()]).collect();
        let out_of_turn = turns.windows(2).rposition(|pair| pair[0] == pair[1]).map(|ply| ply + 1);
        let placed = out_of_turn.or((turns[0] == Side::Second).then_some(0));
        Record {
            moves: board.moves().to_vec(),
            set_up: placed.map(|placed| SetUp { owners: turns[..placed].to_vec(), to_move: turns[placed] }),
            result: result_of(board),
            ..Record::empty(board.rules())
        }
    }

    /// The stones on `board`, all as a set-up.
    pub fn set_up(board: &Board) -> Record {
        let owners = board.moves().iter().filter_map(|&cell| board.stone(cell)).collect();
        Record { set_up: Some(SetUp { owners, to_move: board.to_move() }), ..Record::of(board) }
    }

    /// A game of self-play.
    pub fn of_game(game: &Game, rules: Rules) -> Record {
        let opening = Some(game.opening.len());
        let record = Record { moves: game.cells().collect(), opening, ..Record::empty(rules) };
        let is_over = record.board(rules, usize::MAX).is_ok_and(|board| board.outcome().is_some());
        let (result, reason) = match game.end {
            End::Won(side) => (Some(Outcome::Win(side)), "stopped at a proven win"),
            End::Drawn => (Some(Outcome::Draw), "stopped as a draw"),
            End::CutShort => (None, "cut short"),
        };
        Record { result, reason: (!is_over).then(|| reason.into()), ..record }
    }

    /// This record of `game`, with the score of each searched move.
    pub fn with_scores_of(mut self, game: &Game) -> Record {
        for (ply, played) in (game.opening.len()..).zip(&game.moves) {
            self.note_mut(ply).score = Some(Score::new(played.score.into()));
        }
        self
    }

    /// No moves yet.
    pub fn empty(rules: Rules) -> Record {
        Record { size: Some(rules.size()), rules_name: Some(rules.to_string()), ..Record::default() }
    }

    /// Whether it ended by a fault of the loser's, such as its time, and not by play.
    pub fn is_forfeit(&self) -> bool {
        let reason = self.reason.as_deref().unwrap_or_default().to_ascii_lowercase();
        ["forfeit", "illegal", "crash", "on time", "timeout"].iter().any(|word| reason.contains(word))
    }

    /// How many stones the set-up has.
    pub fn placed(&self) -> usize {
        self.set_up.as_ref().map_or(0, |set_up| set_up.owners.len())
    }

    /// How many stones no player chose: the set-up and the opening.
    pub fn given(&self) -> usize {
        self.placed().max(self.opening.unwrap_or(0))
    }

    /// Whose stone number `ply` is or would be, from 0.
    pub fn side_at(&self, ply: usize) -> Side {
        let (owners, to_move) = match &self.set_up {
            Some(SetUp { owners, to_move }) => (&owners[..], *to_move),
            None => (&[][..], Side::First),
        };
        owners.get(ply).copied().unwrap_or_else(|| {
            let passes = self.passes.partition_point(|&stones| stones <= ply);
            [to_move, !to_move][Side::after(ply - owners.len() + passes)]
        })
    }

    /// Lets the side to move pass.
    pub fn pass(&mut self) {
        if self.passes.pop_if(|stones| *stones == self.moves.len()).is_none() {
            self.passes.push(self.moves.len());
        }
    }

    /// Whether a pass follows the first `plies` stones.
    pub fn has_pass_at(&self, plies: usize) -> bool {
        self.passes.binary_search(&plies).is_ok()
    }

    /// How many stones precede the first pass that lets one side place two in a row.
    pub fn first_pass(&self) -> Option<usize> {
        self.passes.iter().copied().find(|stones| (1..self.moves.len()).contains(stones))
    }

    /// The note on move number `ply`, from 0, to fill in.
    pub fn note_mut(&mut self, ply: usize) -> &mut Note {
        self.notes.resize(self.notes.len().max(ply + 1), Note::default());
        &mut self.notes[ply]
    }

    /// The stored rules; failing that, freestyle on the stored board; `None` if neither is stored.
    pub fn rules(&self) -> Result<Option<Rules>, String> {
        rules_name::parse(self.rules_name.as_deref().unwrap_or_default(), self.size)
            .map_err(|cause| self.fault(format!("{cause}; choose rules with --rules")))
    }

    /// The board after the first `plies` stones, or all of them if there are fewer. A forbidden move
    /// is the last, whatever follows it.
    pub fn board(&self, rules: Rules, plies: usize) -> Result<Board, String> {
        if let Some(size) = self.size.filter(|&size| size != rules.size()) {
            return Err(self.fault(format!("a game on a {size} board does not fit {rules}")));
        }
        let moves = &self.moves[..plies.min(self.moves.len())];
        let placed = self.placed().min(moves.len());
        let [first, second]: [Vec<Cell>; 2] = Side::BOTH
            .map(|side| (0..placed).filter(|&ply| self.side_at(ply) == side).map(|ply| moves[ply]).collect());
        let illegal = |cause| self.fault(format!("{cause} under {rules}"));
        let mut board =
            Board::from_stones(rules, [&first, &second], self.side_at(placed)).map_err(illegal)?;
        for (ply, &cell) in moves.iter().enumerate().skip(placed) {
            board.play(cell).map_err(illegal)?;
            if board.foul().is_some() {
                break;
            }
            if self.has_pass_at(ply + 1) {
                board.pass();
            }
        }
        Ok(board)
    }

    /// The record with its moves checked, and with the rules and result that its format may lack.
    pub fn replayed(self, rules: Rules) -> Result<Record, String> {
        let board = self.board(rules, usize::MAX)?;
        let mut record = self.first(board.moves().len());
        record.reason = board.foul().map(|foul| format!("{foul} is forbidden")).or(record.reason);
        // A row stands whatever the file says. A full board may have been judged under other rules.
        let row = board.outcome().filter(|&outcome| outcome != Outcome::Draw);
        let result = row.or(record.result).or(result_of(&board));
        Ok(Record { size: Some(rules.size()), rules_name: Some(rules.to_string()), result, ..record })
    }

    /// The game as it stood after its first `plies` stones.
    pub fn first(mut self, plies: usize) -> Record {
        if plies >= self.moves.len() {
            return self;
        }
        let (placed, opening) = (self.placed().min(plies), self.opening.map(|opening| opening.min(plies)));
        let to_move = self.side_at(placed);
        let set_up = self
            .set_up
            .take()
            .map(|SetUp { owners, .. }| SetUp { owners: owners[..placed].to_vec(), to_move });
        self.moves.truncate(plies);
        self.notes.truncate(plies);
        self.passes.retain(|&stones| stones <= plies);
        Record { set_up, opening, result: None, reason: None, ..self }
    }

    /// The same game as moves in turn from the empty board, if it can be. Whoever owns the first stone
    /// becomes the first player, but for renju, where the colours differ.
    pub fn in_turn(self) -> Result<Record, String> {
        if let Some(stones) = self.first_pass() {
            return Err(self.fault(format!("a pass after stone {stones} puts the moves out of turn")));
        }
        if (0..self.placed()).any(|ply| self.side_at(ply) == self.side_at(ply + 1)) {
            let black = (0..self.placed()).filter(|&ply| self.side_at(ply) == Side::First).count();
            return Err(self.fault(format!(
                "{black} black and {} white set-up stones, with {} to move, cannot come from moves in turn",
                self.placed() - black,
                ["black", "white"][self.side_at(self.placed())]
            )));
        }
        if self.side_at(0) == Side::Second && self.is_renju() {
            return Err(self.fault("white starts, and renju's colours cannot be swapped".into()));
        }
        Ok(Record { passes: Vec::new(), ..self.without_set_up() })
    }

    /// The same stones as moves, with the owner of the first as the first player.
    pub(super) fn without_set_up(mut self) -> Record {
        if self.side_at(0) == Side::Second {
            self.swap_players();
        }
        self.passes.retain(|&stones| stones > 0);
        Record { set_up: None, ..self }
    }

    /// Gives each player's name and result to the other.
    pub(super) fn swap_players(&mut self) {
        self.players.reverse();
        if let Some(Outcome::Win(winner)) = &mut self.result {
            *winner = !*winner;
        }
    }

    /// [`Record::in_turn`], with `rules` in place of the stored ones.
    pub fn in_turn_under(self, rules: Rules) -> Result<Record, String> {
        Record { rules_name: Some(rules.to_string()), ..self }.in_turn()
    }

    /// The moves that can be learned from, in turn, with the result of the whole game.
    pub fn learnable(self, rules: Rules) -> Result<Record, String> {
        let board = self.board(rules, usize::MAX)?;
        // A forbidden move loses the game, but is no move to learn from. Game files hold no pass.
        let sound = board.moves().len() - usize::from(board.foul().is_some());
        let plies = self.first_pass().map_or(sound, |stones| stones.min(sound));
        let (opening, result) = (Some(self.given().min(plies)), board.outcome().or(self.result));
        let reason = self.reason.clone().filter(|_| board.outcome().is_none());
        Record { opening, result, reason, ..self.first(plies) }.in_turn_under(rules)
    }

    /// Whether the stored rules are renju.
    pub fn is_renju(&self) -> bool {
        self.rules() == Ok(Some(Rules::RENJU))
    }

    /// `cause`, with the record's place in its file.
    pub fn fault(&self, cause: String) -> String {
        if self.line == 0 { cause } else { format!("line {}: {cause}", self.line) }
    }
}

/// The result of a finished game, which unlike [`Board::outcome`] counts a win on points.
fn result_of(board: &Board) -> Option<Outcome> {
    match board.outcome()? {
        Outcome::Draw => Some(leader_on_points(board).map_or(Outcome::Draw, Outcome::Win)),
        row => Some(row),
    }
}

/// The side with more fours, under the rules that count them.
pub fn leader_on_points(board: &Board) -> Option<Side> {
    let counts_fours = board.rules().family() == Family::Connect5;
    Side::BOTH.into_iter().find(|&side| counts_fours && board.fours(side) > board.fours(!side))
}

/// A board that a file gives as one side, or as width and height with one of `between` them.
pub fn read_size(text: &str, between: &[char]) -> Result<Size, String> {
    let (width, height) = text.split_once(between).unwrap_or((text, text));
    let [width, height] = [width, height].map(str::trim);
    match (width.parse(), height.parse()) {
        (Ok(width @ 3..=Cell::MAX_SIZE), Ok(height @ 3..=Cell::MAX_SIZE)) => Ok(Size { width, height }),
        _ => Err(format!("a board of {width:.8}x{height:.8} is not 3 to {} cells a side", Cell::MAX_SIZE)),
    }
}
