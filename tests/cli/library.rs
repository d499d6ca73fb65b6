//! The public library: it refuses bad arguments without a panic, and gives what the commands give.

use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rowsmith::{
    Board, Cell, Engine, Error, Limits, Result, Rules, SelfPlay, Side, Stop, Tuning, Verdict, Weights,
    WeightsMatch, read_games,
};

use crate::support::Workshop;

fn rules(name: &str) -> Rules {
    name.parse().unwrap()
}

fn engine(rules: Rules) -> Engine {
    Engine::with_memory(rules, &Weights::embedded(rules).unwrap(), 1).unwrap()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let error = result.err();
    assert!(matches!(&error, Some(Error::Input(cause)) if cause.contains(words)), "{error:?}");
}

#[test]
fn the_engine_refuses_what_it_cannot_search() {
    let (small, nodes) = (rules("toto:3,3"), Limits::nodes(10));
    let (mut engine, weights) = (engine(small), Weights::zero(small));
    for (board, words) in [
        (Board::parse(small, "a1 a2 b1 b2 c1").unwrap(), "the game is over"),
        (Board::new(rules("toto:4,3")), "plays toto:3,3, but the board is for toto:4,3"),
    ] {
        assert_refused(engine.search(&board, &nodes), words);
        assert_refused(engine.best_lines(&board, 2, &nodes), words);
        assert_refused(engine.evaluate(&board), words);
        assert_refused(engine.ranked_moves(&board), words);
    }
    assert_refused(engine.search(&Board::new(small), &Limits::default()), "needs a limit");
    assert_refused(Engine::new(Rules::RENJU, &weights), "do not fit renju:15");
    for count in [0, usize::MAX] {
        assert_refused(Engine::with_memory(small, &weights, count), "megabytes must be from 1");
        assert_refused(engine.set_threads(count), "threads must be from 1");
    }
}

#[test]
fn bad_cells_weights_and_parameters_are_refused() {
    assert_eq!([Cell::at(22, 0), Cell::at(0, usize::MAX)], [None; 2]);
    for text in ["", "h", "h0", "w1", "h8 i9", "é7"] {
        assert_refused(text.parse::<Cell>(), "expected one cell");
    }
    let corner = Cell::at(21, 21).unwrap();
    assert_refused(Board::new(Rules::RENJU).play(corner), "v22 is off the board");
    assert_refused(Board::from_stones(Rules::RENJU, [&[], &[corner]], Side::First), "v22 is off the board");
    assert_refused(Weights::from_bytes(b"no weights at all"), "weights");
    assert_refused(Weights::load("missing.weights"), "missing.weights");

    let mut weights = Weights::zero(Rules::CONNECT5);
    assert_refused(weights.set_parameter("speed", 1), "no search parameter");
    assert_refused(weights.set_parameter("four_cost", Weights::OUT_OF_REACH), "from 2 to 24");
    weights.set_parameter("aspiration", Weights::OUT_OF_REACH).unwrap();
    let stored = Weights::from_bytes(&weights.to_bytes()).unwrap();
    assert!(stored.parameters().contains(&("aspiration", Weights::OUT_OF_REACH)));
}

#[test]
fn any_position_under_extreme_limits_gets_a_legal_move() {
    let (mut rng, stopped) = (ChaCha8Rng::seed_from_u64(1), Stop::default());
    stopped.request();
    let all_limits = [
        Limits::nodes(0),
        Limits::depth(0),
        Limits::time(Duration::ZERO),
        Limits::until(&stopped),
        Limits::nodes(u64::MAX).or(Limits::depth(u32::MAX)).or(Limits::until(&stopped)),
        Limits::time(Duration::MAX).or(Limits::nodes(50)),
    ];
    for rules in ["connect5", "renju:15", "caro:5x7", "mnk:6,5,4", "toto:4,3"].map(rules) {
        let mut engine = engine(rules);
        for round in 0..24 {
            // Any stones, in any numbers, and either side to move.
            let most = if round < all_limits.len() { 0 } else { 20 };
            let cells = Board::new(rules).legal_moves();
            let count = rng.random_range(0..=most);
            let stones: Vec<Cell> = cells.sample(&mut rng, count).copied().collect();
            let (first, second) = stones.split_at(rng.random_range(0..=stones.len()));
            let board = Board::from_stones(rules, [first, second], Side::BOTH[round / 2 % 2]).unwrap();
            let (legal, limits) = (board.legal_moves(), &all_limits[round % all_limits.len()]);
            if legal.is_empty() {
                continue;
            }
            assert!(legal.contains(&engine.search(&board, limits).unwrap().best), "{board:?}");
            for count in [0, 1, usize::MAX] {
                let lines = engine.best_lines(&board, count, limits).unwrap();
                assert_eq!(lines.is_empty(), count == 0, "{board:?}");
                assert!(lines.iter().all(|line| legal.contains(&line.best)), "{board:?}");
            }
            let mut ranked = engine.ranked_moves(&board).unwrap();
            ranked.sort();
            assert_eq!(ranked, legal);
        }
    }
}

#[test]
fn self_play_and_tuning_give_the_bytes_of_the_commands() {
    let (shop, rules) = (Workshop::new(), rules("freestyle:9"));
    shop.run("selfplay --rules freestyle:9 --weights zero --games 30 --seed 3");
    shop.run("tune --lanes 1 --seed 4");

    let mut job = SelfPlay::new(rules, &Weights::zero(rules)).unwrap();
    (job.games, job.seed) = (30, 3);
    job.run(shop.path("own.games")).unwrap();
    assert!(shop.read("own.games") == shop.read("selfplay.games"));
    let mut tuning = Tuning::new([shop.path("own.games")]);
    (tuning.channels, tuning.seed) = (Some(1), 4);
    assert!(tuning.run().unwrap().weights.to_bytes() == shop.read("tuned.weights"));

    let stopped = Stop::default();
    stopped.request();
    assert_eq!(tuning.run_with(&stopped, |_, _| ()).err(), Some(Error::Interrupted));
    tuning.start = Some(Weights::zero(Rules::RENJU));
    assert_refused(tuning.run(), "do not fit freestyle:9");
    tuning.channels = Some(5);
    assert_refused(tuning.run(), "channels must be 1, 16, 32 or 64");
    assert_refused(Tuning::new([""; 0]).run(), "at least one game file");

    assert_refused(SelfPlay::new(rules, &Weights::zero(Rules::RENJU)), "do not fit freestyle:9");
    assert_refused(job.run(shop.path("tuned.weights")), "tuned.weights");
    job.seed = 5;
    assert_refused(job.run(shop.path("own.games")), "games of another job");
    job.nodes = u64::MAX;
    assert_refused(job.run(shop.path("other.games")), "nodes must be from 1");
}

#[test]
fn a_match_counts_both_games_of_each_pair_and_its_test_ends_it() {
    let rules = rules("freestyle:15");
    let (stock, zero, renju) =
        (Weights::embedded(rules).unwrap(), Weights::zero(rules), Weights::zero(Rules::RENJU));
    let of = |players, limits: Limits| WeightsMatch::new(rules, players, &limits, 200);

    let result =
        of([&zero, &stock], Limits::nodes(50)).unwrap().with_sprt(0.0, 100.0).unwrap().run().unwrap();
    let pairs: u64 = result.pairs.iter().sum();
    assert!(result.verdict == Some(Verdict::H0) && pairs < 200 && result.losses > result.wins, "{result:?}");
    assert_eq!(result.wins + result.draws + result.losses, 2 * pairs);

    assert_refused(of([&stock, &renju], Limits::nodes(1)), "do not fit freestyle:15");
    assert_refused(of([&zero; 2], Limits::depth(3)), "by nodes or by time");
    assert_refused(of([&zero; 2], Limits::default()), "by nodes or by time");
    assert_refused(of([&zero; 2], Limits::time(Duration::MAX)), "a millisecond to a day");
    assert_refused(of([&zero; 2], Limits::nodes(0)).unwrap().with_sprt(f64::NAN, 5.0), "bounds must rise");
}

#[test]
fn games_read_the_same_from_self_play_and_from_sgf() {
    let shop = Workshop::new();
    shop.run("selfplay --rules freestyle:9 --weights zero --games 5");
    shop.run("export selfplay.games --out games.sgf");
    let [own, sgf] =
        ["selfplay.games", "games.sgf"].map(|name| read_games(shop.path(name), Rules::RENJU).unwrap());
    assert_eq!([own.len(), sgf.len()], [5; 2]);
    for (own, sgf) in own.iter().zip(&sgf) {
        assert_eq!((&own.board, own.result, own.opening), (&sgf.board, sgf.result, sgf.opening));
        let (given, searched) = own.scores.split_at(own.opening);
        assert!(given.iter().all(Option::is_none) && searched.iter().all(Option::is_some));
        assert_eq!((own.board.rules(), own.scores.len()), (rules("freestyle:9"), own.board.moves().len()));
    }
    shop.write("bad.txt", "h8 i9 j9 k9\nh8 i9 h8 k9\n");
    assert_refused(read_games(shop.path("bad.txt"), Rules::RENJU), "bad.txt: game 2: line 2: h8 is taken");
}
