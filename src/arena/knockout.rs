//! The Connect Five contest: a knockout of two-game duels from the empty board.

use serde::{Deserialize, Serialize};

use super::entrant::Entrant;
use super::referee::{Finish, Played};
use crate::error::Result;
use crate::game::{Board, Rules, Side};
use crate::stop::Stop;

/// What one player made in a duel. The fields are in the order in which they decide it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Marks {
    pub real_wins: usize,
    pub wins_on_points: usize,
    pub fours: usize,
}

/// A finished duel. Each array follows the order of its two players.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Duel {
    pub marks: [Marks; 2],
    /// How each broke the rules, if it did.
    pub disqualified: [Option<String>; 2],
}

impl Duel {
    /// Plays two games, or up to the first forfeit. Weights play as the bot does in the contest.
    pub fn play(players: [&Entrant; 2], stop: &Stop) -> Result<(Duel, Vec<Played>)> {
        let mut seats = players.map(|player| player.clone().for_contest().seat(Rules::CONNECT5, stop));
        let (mut duel, mut games) = (Duel::default(), Vec::new());
        for side in Side::BOTH {
            if duel.disqualified == [None, None] {
                let game = Played::play(&mut seats, &Board::new(Rules::CONNECT5), side, stop)?;
                duel.add(&game);
                games.push(game);
            }
        }
        Ok((duel, games))
    }

    fn add(&mut self, game: &Played) {
        for side in Side::BOTH {
            self.marks[game.player(side)].fours += game.board.fours(side);
        }
        match game.finish {
            Finish::Row(side) | Finish::Proof(side) => self.marks[game.player(side)].real_wins += 1,
            Finish::Points(side) => self.marks[game.player(side)].wins_on_points += 1,
            Finish::Forfeit(side, ref cause) => self.disqualified[game.player(side)] = Some(cause.clone()),
            Finish::Draw => {}
        }
    }

    /// Which of the two advances, and on what; `None` if they are level.
    fn decide(&self) -> Option<(usize, Decision)> {
        if let Some(loser) = self.disqualified.iter().position(Option::is_some) {
            return Some((1 - loser, Decision::Disqualification));
        }
        let [a, b] = self.marks;
        let differences = [
            (a.real_wins != b.real_wins, Decision::RealWins),
            (a.wins_on_points != b.wins_on_points, Decision::WinsOnPoints),
            (a.fours != b.fours, Decision::Fours),
        ];
        differences
            .into_iter()
            .find(|&(differs, _)| differs)
            .map(|(_, decision)| (usize::from(b > a), decision))
    }
}

/// What settled a place in the next round, or why nothing has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Bye,
    Disqualification,
    RealWins,
    WinsOnPoints,
    Fours,
    LiveGames,
    /// The duel is level, and waits for the live games.
    Level,
    /// An earlier duel is open, or the tournament was stopped.
    NotPlayed,
}

/// One place in the bracket. Players are numbered from 0, in the order of seeding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tie {
    /// `None` is a bye in the first round, and a winner not yet known after it.
    pub players: [Option<usize>; 2],
    pub duel: Option<Duel>,
    pub winner: Option<usize>,
    pub decision: Decision,
}

impl Tie {
    /// Both players, if there are two.
    pub fn pairing(&self) -> Option<[usize; 2]> {
        Some([self.players[0]?, self.players[1]?])
    }

    fn settle(&mut self, duel: Duel, pairing: [usize; 2], live: &[[usize; 2]]) {
        let live =
            live.iter().find(|&&[winner, loser]| pairing == [winner, loser] || pairing == [loser, winner]);
        (self.winner, self.decision) = match (duel.decide(), live) {
            (Some((winner, decision)), _) => (Some(pairing[winner]), decision),
            (None, Some(&[winner, _])) => (Some(winner), Decision::LiveGames),
            (None, None) => (None, Decision::Level),
        };
        self.duel = Some(duel);
    }
}

/// The rounds of a knockout, as far as they are decided.
pub struct Bracket {
    players: usize,
    pub rounds: Vec<Vec<Tie>>,
}

/// How far one player has come.
pub struct Place {
    pub player: usize,
    /// From 1. Players who have come equally far share it.
    pub rank: usize,
    pub round: usize,
    pub is_out: bool,
}

impl Bracket {
    /// That of two or more `players`.
    ///
    /// `live` lists the winners and losers of live games. `play` gets one round's pairings at a time, and
    /// returns a duel for each that it finished.
    pub fn play(
        players: usize,
        live: &[[usize; 2]],
        mut play: impl FnMut(&[[usize; 2]]) -> Result<Vec<Option<Duel>>>,
    ) -> Result<Bracket> {
        let mut field = seeding(players);
        let mut rounds = Vec::new();
        while field.len() > 1 {
            let tie = |&players: &[Option<usize>; 2]| match players {
                [winner, None] if rounds.is_empty() => {
                    Tie { players, duel: None, winner, decision: Decision::Bye }
                }
                _ => Tie { players, duel: None, winner: None, decision: Decision::NotPlayed },
            };
            let mut ties: Vec<Tie> = field.as_chunks().0.iter().map(tie).collect();
            let (ready, pairings): (Vec<_>, Vec<_>) =
                ties.iter_mut().filter_map(|tie| tie.pairing().map(|pairing| (tie, pairing))).unzip();
            for ((tie, duel), pairing) in ready.into_iter().zip(play(&pairings)?).zip(pairings) {
                if let Some(duel) = duel {
                    tie.settle(duel, pairing, live);
                }
            }
            field = ties.iter().map(|tie| tie.winner).collect();
            rounds.push(ties);
        }
        Ok(Bracket { players, rounds })
    }

    /// Every tie with its round, from 1.
    pub fn ties(&self) -> impl Iterator<Item = (usize, &Tie)> {
        self.rounds.iter().zip(1..).flat_map(|(ties, round)| ties.iter().map(move |tie| (round, tie)))
    }

    pub fn champion(&self) -> Option<usize> {
        self.rounds.last()?[0].winner
    }

    /// The pairings that wait for live games.
    pub fn level(&self) -> impl Iterator<Item = [usize; 2]> {
        self.ties().filter(|(_, tie)| tie.decision == Decision::Level).filter_map(|(_, tie)| tie.pairing())
    }

    /// Whether this result of live games decided a tie.
    pub fn rests_on(&self, [winner, loser]: [usize; 2]) -> bool {
        self.ties().any(|(_, tie)| {
            (tie.decision, tie.winner) == (Decision::LiveGames, Some(winner))
                && tie.players.contains(&Some(loser))
        })
    }

    /// Players rank by the round that they reached, and in it those still in come before those who lost.
    pub fn places(&self) -> Vec<Place> {
        let progress = |player| {
            let last = self.ties().filter(|(_, tie)| tie.players.contains(&Some(player))).last();
            last.map_or((0, true), |(round, tie)| (round, tie.winner.is_none_or(|winner| winner == player)))
        };
        let progress = Vec::from_iter((0..self.players).map(progress));
        let place = |(player, own @ &(round, is_in))| Place {
            player,
            rank: 1 + progress.iter().filter(|&other| other > own).count(),
            round,
            is_out: !is_in,
        };
        let mut places = Vec::from_iter(progress.iter().enumerate().map(place));
        places.sort_by_key(|place| place.rank);
        places
    }
}

/// The first round, top to bottom: the first seeds get the byes and meet as late as they can.
fn seeding(players: usize) -> Vec<Option<usize>> {
    let mut order = vec![0];
    while order.len() < players {
        order = order.iter().flat_map(|&seed| [seed, 2 * order.len() - 1 - seed]).collect();
    }
    order.into_iter().map(|seed| (seed < players).then_some(seed)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn duel(marks: [[usize; 3]; 2]) -> Duel {
        let marks =
            marks.map(|[real_wins, wins_on_points, fours]| Marks { real_wins, wins_on_points, fours });
        Duel { marks, ..Duel::default() }
    }

    #[test]
    fn duels_are_decided_in_the_order_of_the_rules() {
        assert_eq!(duel([[1, 0, 0], [0, 1, 9]]).decide(), Some((0, Decision::RealWins)));
        assert_eq!(duel([[0, 0, 9], [0, 1, 9]]).decide(), Some((1, Decision::WinsOnPoints)));
        assert_eq!(duel([[1, 0, 2], [1, 0, 3]]).decide(), Some((1, Decision::Fours)));
        assert_eq!(duel([[0, 1, 3], [0, 1, 3]]).decide(), None);
        let crashed = Duel { disqualified: [Some("exited".into()), None], ..duel([[1, 0, 5], [0, 0, 0]]) };
        assert_eq!(crashed.decide(), Some((1, Decision::Disqualification)));
    }

    #[test]
    fn the_strongest_wins_a_field_of_any_size_in_the_fewest_duels() {
        for players in 2..=17 {
            let mut duels = 0;
            let bracket = Bracket::play(players, &[], |pairings| {
                duels += pairings.len();
                Ok(pairings.iter().map(|&[a, b]| Some(duel([[0, 0, a], [0, 0, b]]))).collect())
            });
            let bracket = bracket.unwrap();
            assert_eq!((bracket.champion(), duels), (Some(players - 1), players - 1));
            let mut byes = bracket.rounds.iter().flatten().filter(|tie| tie.decision == Decision::Bye);
            assert!(byes.all(|tie| tie.winner < Some(players.next_power_of_two() - players)));
        }
    }

    #[test]
    fn a_level_duel_holds_up_its_branch_until_the_live_games() {
        let decisions = |live| -> Vec<_> {
            let Bracket { rounds, .. } =
                Bracket::play(3, live, |pairings| Ok(vec![Some(Duel::default()); pairings.len()])).unwrap();
            rounds.into_iter().flatten().map(|tie| (tie.decision, tie.winner)).collect()
        };
        let bye = (Decision::Bye, Some(0));
        assert_eq!(decisions(&[]), [bye, (Decision::Level, None), (Decision::NotPlayed, None)]);
        assert_eq!(decisions(&[[2, 1]]), [bye, (Decision::LiveGames, Some(2)), (Decision::Level, None)]);
    }
}
