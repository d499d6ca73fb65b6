//! The costs that decide strength per core-minute: `cargo bench`.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rowsmith::internals::*;

const RULES: Rules = Rules::CONNECT5;
/// About ten minutes into a run.
const PLACE: Place = Place { start: 0, own: 1_000_000_000 };

fn job(games: u64) -> SelfPlay {
    SelfPlay::new(
        RULES,
        &SelfPlayConfig { games, ..SelfPlaySchedule::default().at(PLACE.own) },
        weights_for(RULES).unwrap(),
        1,
        Shard::ALL,
    )
}

/// Twenty stones into the first self-play game that goes on well past them.
fn middle_game() -> Board {
    let job = job(0);
    let mut engine = Engine::new(RULES, Arc::clone(&job.weights), Engine::table_bytes_for(job.nodes));
    let mut games = (0..).map(|number| job.play(&mut engine, number, &Stop::default()).unwrap());
    let long = games.find(|game| game.moves.len() > 40).unwrap();
    Board::from_moves(RULES, &long.cells().take(20).collect::<Vec<_>>()).unwrap()
}

fn position(criterion: &mut Criterion) {
    let board = middle_game();
    for simd in Simd::available() {
        let mut position = Position::new(RULES, simd);
        let mut evaluator = Evaluator::new(&weights_for(RULES).unwrap());
        position.set(&board);
        let moves: Vec<_> = position.near_cells().iter().collect();

        let mut group = criterion.benchmark_group(simd.name());
        group.throughput(Throughput::Elements(moves.len() as u64));
        group.bench_function("make and undo", |bencher| {
            bencher.iter(|| {
                for &cell in &moves {
                    position.play(black_box(cell));
                    position.undo();
                }
            });
        });
        group.bench_function("make, evaluate and undo", |bencher| {
            bencher.iter(|| {
                for &cell in &moves {
                    position.play(cell);
                    black_box(evaluator.score(&position));
                    position.undo();
                }
            });
        });
    }
}

fn search(criterion: &mut Criterion) {
    let (board, limits) = (middle_game(), Limits::nodes(50_000));
    let mut engine = Engine::new(RULES, weights_for(RULES).unwrap(), 1 << 20);
    let mut group = criterion.benchmark_group("search");
    group.throughput(Throughput::Elements(engine.search(&board, &limits).nodes));
    group.bench_function("nodes", |bencher| {
        bencher.iter(|| {
            engine.new_game();
            engine.search(&board, &limits)
        });
    });
}

fn learning(criterion: &mut Criterion) {
    let (folder, stop) = (tempfile::tempdir().unwrap(), Stop::default());
    let mut group = criterion.benchmark_group("learning");
    group.sample_size(10);

    let (few, scratch) = (job(20), folder.path().join("few.games"));
    group.throughput(Throughput::Elements(few.games));
    group.bench_function("self-play games", |bencher| {
        bencher.iter(|| {
            few.run(&scratch, &stop, &|_| {}).unwrap();
            std::fs::remove_file(&scratch).unwrap();
        });
    });

    let (many, paths) = (job(1000), [folder.path().join("many.games")]);
    many.run(&paths[0], &stop, &|_| {}).unwrap();
    let config = TuneSchedule::default().at(PLACE);
    let data = Dataset::open(&paths, &config, &stop).unwrap();
    let tuner = Tuner::new(&data, &config, &stop);
    group.throughput(Throughput::Elements(tuner.work()));
    group.bench_function("tuner epoch", |bencher| {
        bencher.iter(|| tuner.tune(&many.weights, 1, &|_| {}).unwrap())
    });
}

criterion_group!(benches, position, search, learning);
criterion_main!(benches);
