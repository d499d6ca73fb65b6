//! The job against minimax, and the checker against a player that tries every reply.

use std::collections::HashMap;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::Job;
use crate::game::{Board, Cell, CellSet, Direction, Outcome, Rules, Side, Size, Symmetry};
use crate::model::Weights;
use crate::player::opening_judge;
use crate::proof::{
    Advice, Answer, Checker, Plan, Plans, Proof, ProofFile, Statement, Step, fives, mirrors, turn, verify,
};
use crate::search::{Limits, Searcher};
use crate::stop::Stop;
use crate::testing::{cells, random_board, rng};

fn finish(job: &Job, weights: &Arc<Weights>) -> Proof {
    job.run(weights, 1, &Stop::default(), || Ok(())).unwrap();
    job.proof()
}

fn is_accepted(proof: &Proof) -> bool {
    proof.plan.is_whole() && verify(proof, &|_| true).is_ok()
}

fn after(board: &Board, cell: Cell) -> Option<Board> {
    let mut next = board.clone();
    next.play(cell).ok().map(|()| next)
}

fn minimax(board: &Board, known: &mut HashMap<[CellSet; 2], Outcome>) -> Outcome {
    let (key, mover) = (Side::BOTH.map(|side| board.stones(side)), board.to_move());
    if let Some(outcome) = board.outcome().or(known.get(&key).copied()) {
        return outcome;
    }
    let ends: Vec<_> =
        board.empty_cells().iter().map(|cell| minimax(&after(board, cell).unwrap(), known)).collect();
    let best = [Outcome::Win(mover), Outcome::Draw].into_iter().find(|end| ends.contains(end));
    *known.entry(key).or_insert(best.unwrap_or(Outcome::Win(!mover)))
}

#[test]
fn small_boards_come_out_as_in_minimax() {
    let (mut rng, mut counts) = (rng(1), HashMap::<_, u32>::new());
    for name in ["toto:3,3", "toto:4,3", "toto:4,4", "mnk:5,5,4", "standard:6", "caro:6"] {
        let rules: Rules = name.parse().unwrap();
        let weights = Arc::new(Weights::zero(rules));
        for _ in 0..12 {
            let board = random_board(rules, rules.area() - rng.random_range(5..=8), &mut rng);
            if board.empty_cells().len() > 9 {
                continue;
            }
            let job = Job::new(&board);
            let proof = finish(&job, &weights);
            let found = if job.is_drawn() { Outcome::Draw } else { Outcome::Win(proof.statement.attacker()) };
            assert_eq!(found, minimax(&board, &mut HashMap::new()), "{board:?}");
            assert_eq!(is_accepted(&proof), !job.is_drawn(), "{board:?}");
            *counts.entry((job.is_drawn(), found == Outcome::Win(board.to_move()))).or_default() += 1;
        }
    }
    assert!(counts.len() == 3 && counts.values().all(|&count| count >= 4), "{counts:?}");
}

/// Plays a plan against every reply, with no pass and no zone.
struct Everything {
    /// It gives no answer once these are spent.
    positions: u32,
}

impl Everything {
    fn holds(&mut self, proof: &Proof) -> Option<bool> {
        let board = proof.statement.start();
        match &proof.plan {
            plan if board.to_move() == proof.statement.attacker() => self.attack(board, plan),
            plan => plan.step().map_or(Some(false), |step| self.defend(board, step)),
        }
    }

    fn attack(&mut self, board: &Board, plan: &Plan) -> Option<bool> {
        if board.empty_cells().iter().any(|cell| board.wins_at(cell, board.to_move())) {
            return Some(true);
        }
        plan.step().map_or(Some(false), |step| self.play(board, step.cell, step))
    }

    fn play(&mut self, board: &Board, cell: Cell, step: &Step<Plan>) -> Option<bool> {
        after(board, cell)
            .filter(|next| next.outcome().is_none())
            .map_or(Some(false), |next| self.defend(&next, step))
    }

    fn defend(&mut self, board: &Board, step: &Step<Plan>) -> Option<bool> {
        let (attacker, mirrors) = (!board.to_move(), mirrors(board));
        let fives: Vec<Cell> =
            board.empty_cells().iter().filter(|&cell| board.wins_at(cell, attacker)).collect();
        for reply in board.empty_cells().iter() {
            self.positions = self.positions.checked_sub(1)?;
            let reply = if step.is_mirrored { turn(board, &mirrors, reply).1 } else { reply };
            let next = after(board, reply)?;
            let wins = match next.outcome() {
                Some(outcome) => outcome == Outcome::Win(attacker),
                None if fives.iter().any(|&five| five != reply && next.wins_at(five, attacker)) => true,
                None => match step.answer(&next, reply, step.otherwise.cell()) {
                    Answer::Listed(plan) => self.attack(&next, plan)?,
                    Answer::Block(cell) => self.play(&next, cell, step)?,
                    Answer::Otherwise => self.attack(&next, &step.otherwise)?,
                },
            };
            if !wins {
                return Some(false);
            }
        }
        Some(true)
    }
}

/// Proofs of random positions that a short search settles, but in no fewer than five plies.
fn small_proofs(rules: Rules, count: usize, rng: &mut ChaCha8Rng) -> Vec<Proof> {
    let weights = opening_judge(rules);
    let mut engine = Searcher::new(rules, Arc::clone(&weights), 1 << 18);
    let is_short = |board: &Board| {
        let plies = engine.search(board, &Limits::nodes(300)).score.plies_to_end();
        plies.is_some_and(|plies| (5..=9).contains(&plies))
    };
    let stones = rules.row().length..6 * (rules.row().length - 2);
    let boards = std::iter::repeat_with(|| random_board(rules, rng.random_range(stones.clone()), rng));
    boards.filter(is_short).take(count).map(|board| finish(&Job::new(&board), &weights)).collect()
}

/// `plan` with one step changed: it loses a defence, moves elsewhere, or swaps or drops an answer.
fn mutated(plan: &Plan, near: &[Cell], plans: &Plans, rng: &mut ChaCha8Rng) -> Plan {
    let Some(mut step) = plan.step().cloned() else { return plan.clone() };
    let (listed, other) = ((0..step.replies.len()).choose(rng), step.plans().choose(rng).unwrap().clone());
    match (rng.random_range(0..8), listed) {
        (0 | 1, Some(at)) => drop(step.replies.remove(at)),
        (2, Some(at)) => step.replies[at].1 = other,
        (3 | 4, Some(at)) => step.replies[at].1 = mutated(&step.replies[at].1, near, plans, rng),
        (5, _) => step.cell = *near.choose(rng).unwrap(),
        (6, _) => step.otherwise = if other == step.otherwise { Plan::Five } else { other },
        _ => step.otherwise = mutated(&step.otherwise, near, plans, rng),
    }
    plans.of(step)
}

/// The same statement with one more stone of the defender, which may well lie in a zone.
fn with_a_further_stone(statement: &Statement, cell: Cell) -> Statement {
    let (start, attacker) = (statement.start(), statement.attacker());
    let mut stones = Side::BOTH.map(|side| start.stones(side).iter().collect::<Vec<_>>());
    stones[!attacker].push(cell);
    Statement::new(
        &Board::from_stones(start.rules(), [&stones[0], &stones[1]], start.to_move()).unwrap(),
        attacker,
    )
}

#[test]
fn a_changed_proof_is_refused_unless_it_still_wins_against_every_reply() {
    let (mut rng, plans) = (rng(2), Plans::default());
    for (name, count) in
        [("freestyle:8", 50), ("standard:8", 40), ("caro:8", 30), ("mnk:6,6,4", 50), ("renju:15", 30)]
    {
        let (mut refused, mut confirmed) = (0, 0);
        for proof in small_proofs(name.parse().unwrap(), count, &mut rng) {
            assert!(is_accepted(&proof), "{proof:?}");
            let start = proof.statement.start();
            let near: Vec<Cell> = (start.moves().iter().copied().collect::<CellSet>().grown()
                & start.empty_cells())
            .iter()
            .collect();
            for round in 0..6 {
                let mut changed = proof.clone();
                if round < 4 {
                    changed.plan = mutated(&proof.plan, &near, &plans, &mut rng);
                } else {
                    changed.statement =
                        with_a_further_stone(&proof.statement, *near.choose(&mut rng).unwrap());
                }
                if !is_accepted(&changed) {
                    refused += 1;
                } else if let Some(holds) = (Everything { positions: 8000 }).holds(&changed) {
                    assert!(holds, "{changed:?}");
                    confirmed += 1;
                }
            }
        }
        assert!(
            refused >= count && confirmed >= count / 3,
            "{name}: {refused} refused, {confirmed} confirmed"
        );
    }
}

/// A plan of one move after another, whatever the replies.
fn chain(moves: &str, plans: &Plans) -> Plan {
    let step = |otherwise, cell| plans.of(Step { cell, is_mirrored: false, replies: Vec::new(), otherwise });
    cells(moves).into_iter().rev().fold(Plan::Five, step)
}

#[test]
fn far_stones_that_add_up_to_a_counter_threat_are_seen() {
    // After h8 there are open threes on two lines, so only white's fours and fives in the corner can matter.
    let plans = Plans::default();
    let answer = |replies: &str, moves| {
        cells(replies).into_iter().map(|cell| (cell, chain(moves, &plans))).collect::<Vec<_>>()
    };
    let replies = answer("d8 e8 i8 j8", "h9");
    let plan =
        plans.of(Step { cell: cells("h8")[0], is_mirrored: false, replies, otherwise: chain("i8", &plans) });
    let flaw = |white: &str| {
        let start =
            Board::from_stones(Rules::STANDARD, [&cells("f8 g8 h6 h7"), &cells(white)], Side::First).unwrap();
        let proof = Proof { statement: Statement::new(&start, Side::First), plan: plan.clone() };
        verify(&proof, &|_| true).err().map(|flaw| flaw.to_string())
    };
    assert_eq!([flaw("c14 d14"), flaw("a14 b14 c14")], [None, None]);
    assert_eq!(flaw("c14 d14 e14").unwrap(), "after h8 b14 a14 pass i8 f14: the defender has won");
    assert_eq!(
        flaw("a14 b14 c14 d13 d12 d11").unwrap(),
        "after h8 d9 d10 d14 e14 pass i8 d15: the defender has won"
    );
}

#[test]
fn precedents_change_no_verdict() {
    let (mut rng, mut verdicts) = (rng(4), [0; 2]);
    for name in ["freestyle:12", "standard:12", "caro:12", "mnk:8,8,4", "renju:15"] {
        for Proof { statement, plan } in small_proofs(name.parse().unwrap(), 12, &mut rng) {
            let start = statement.start();
            if start.to_move() != statement.attacker() {
                continue;
            }
            // Stones in one line add up to threats. Every choice of them is tried, after those with fewer.
            let (first, direction) = (
                start.empty_cells().iter().choose(&mut rng).unwrap(),
                Direction::ALL[rng.random_range(0..4)],
            );
            let line = (-3..3).filter_map(|steps| start.rules().step(first, direction, steps));
            let further: Vec<Cell> = line.filter(|&cell| start.stone(cell).is_none()).collect();
            let mut experienced = Checker::new(&statement, &|_| true);
            for choice in 0..1 << further.len() {
                let chosen = further.iter().enumerate().filter(|(nth, _)| choice >> nth & 1 == 1);
                let statement =
                    chosen.fold(statement.clone(), |so_far, (_, &cell)| with_a_further_stone(&so_far, cell));
                let mut board = statement.start().clone();
                let threats = fives(&board, board.to_move(), board.empty_cells());
                if board.outcome().is_none() {
                    let wins = Checker::new(&statement, &|_| true)
                        .wins(&mut board, &plan, threats, u64::MAX)
                        .is_some();
                    assert_eq!(
                        experienced.wins(&mut board, &plan, threats, u64::MAX).is_some(),
                        wins,
                        "{board:?}"
                    );
                    verdicts[usize::from(wins)] += 1;
                }
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

/// The end of a game from `board` in which `file` moves for its attacker, and the defender plays near the last move.
fn follow(file: &ProofFile, mut board: Board, rng: &mut ChaCha8Rng) -> Outcome {
    while board.outcome().is_none() {
        let fives = board.empty_cells().iter().filter(|&cell| board.wins_at(cell, !board.to_move()));
        let near = CellSet::from_iter(board.moves().last().copied()).grown().grown() & board.empty_cells();
        let pool = if near.is_empty() || rng.random_bool(0.2) { board.empty_cells() } else { near };
        let cell = match file.advise(&board).unwrap_or_else(|| panic!("lost the thread in {board:?}")) {
            Advice::Play(cell) => cell,
            Advice::Lost => fives.chain(pool.iter().choose(rng)).next().unwrap(),
        };
        board.play(cell).unwrap();
    }
    board.outcome().unwrap()
}

/// A proof for the empty board whose first step is mirrored, as it would not be if one search found the win.
fn from_the_centre(rules: Rules) -> Proof {
    let (statement, otherwise) = (Statement::new(&Board::new(rules), Side::First), Plan::Open(None));
    let step = Step { cell: rules.centre(), is_mirrored: true, replies: Vec::new(), otherwise };
    let job = Job::resume(|plans| Ok(Proof { statement, plan: plans.of(step) })).unwrap();
    let proof = finish(&job, &opening_judge(rules));
    assert!(proof.plan.step().unwrap().is_mirrored);
    proof
}

/// The same plan among `plans`, where none of its steps is known as a mirror image.
fn copy(plan: &Plan, plans: &Plans) -> Plan {
    let same = |step: &Step<Plan>| step.turned(Symmetry::IDENTITY, Size::LARGEST, |next| copy(next, plans));
    plan.step().map_or(plan.clone(), |step| plans.of(same(step)))
}

#[test]
fn replies_that_only_the_edges_tell_apart_share_their_room_in_the_file() {
    let proof = from_the_centre("mnk:8,8,4".parse().unwrap());
    let plain = Proof { plan: copy(&proof.plan, &Plans::default()), ..proof.clone() };
    let [shared, plain] = [proof, plain].map(|proof| proof.to_bytes().len());
    assert!(4 * shared < 3 * plain, "{shared} and {plain} bytes");
}

#[test]
fn a_file_reads_back_and_wins_in_every_mirror_image() {
    let mut rng = rng(3);
    let small = ["freestyle:12x9", "renju:15"].map(|name| small_proofs(name.parse().unwrap(), 10, &mut rng));
    let mirrored = ["mnk:7,7,4", "mnk:8,8,4"].map(|name| from_the_centre(name.parse().unwrap()));
    assert!(mirrored.iter().all(is_accepted));

    for (proof, games) in
        small.concat().into_iter().map(|proof| (proof, 8)).chain(mirrored.map(|proof| (proof, 200)))
    {
        let (file, start) = (ProofFile::from_bytes(proof.to_bytes()).unwrap(), proof.statement.start());
        let plans = Plans::default();
        assert_eq!(Proof::of_file(&file, &plans).unwrap().plan, copy(&proof.plan, &plans));
        for symmetry in start.rules().size().symmetries().cycle().take(games) {
            let image = |side| {
                start.stones(side).iter().map(|cell| symmetry.apply(cell, start.rules().size())).collect()
            };
            let [first, second]: [Vec<Cell>; 2] = Side::BOTH.map(image);
            let board = Board::from_stones(start.rules(), [&first, &second], start.to_move()).unwrap();
            assert_eq!(follow(&file, board, &mut rng), Outcome::Win(proof.statement.attacker()));
        }
    }
}

#[test]
fn an_open_line_is_no_proof_gives_no_advice_and_is_closed_by_resuming() {
    let rules: Rules = "mnk:7,7,4".parse().unwrap();
    let (weights, plans) = (opening_judge(rules), Plans::default());
    let whole = from_the_centre(rules);
    let mut step = whole.plan.step().unwrap().clone();
    let (reply, _) = step.replies[0];
    step.replies[0].1 = Plan::Open(Some(-7));
    let partial = Proof { plan: plans.of(step.clone()), ..whole };
    let open: Vec<_> = partial.open_lines(9).iter().map(|open| (open.line.to_string(), open.score)).collect();
    assert_eq!(open, [(format!("{} {reply}", step.cell), Some(-7))]);

    let file = ProofFile::from_bytes(partial.to_bytes()).unwrap();
    let advice = |moves: &[Cell]| file.advise(&Board::from_moves(rules, moves).unwrap());
    assert_eq!([advice(&[]), advice(&[step.cell]), advice(&[step.cell, reply])], [None; 3]);
    assert_eq!(advice(&[step.cell, step.replies[1].0]), step.replies[1].1.cell().map(Advice::Play));
    let resumed = finish(&Job::resume(|plans| Ok(Proof::of_file(&file, plans).unwrap())).unwrap(), &weights);
    assert!(!is_accepted(&partial) && is_accepted(&resumed));
}
