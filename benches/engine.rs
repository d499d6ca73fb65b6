//! The costs that decide strength per core-minute: `cargo bench`.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rowsmith::{Board, Engine, Limits, Rules, SelfPlay, Tuning, Weights};

/// Twenty stones into a level game of self-play.
const MIDDLE_GAME: &str = "o15o20p17n14j14j15m19n17k18m15l16k15n15l17i15m14k13h16m17n16";

fn search(criterion: &mut Criterion) {
    let rules = Rules::freestyle(20).unwrap();
    let (board, limits) = (Board::parse(rules, MIDDLE_GAME).unwrap(), Limits::nodes(50_000));
    let mut engine = Engine::with_memory(rules, &Weights::embedded(rules).unwrap(), 1).unwrap();
    let mut group = criterion.benchmark_group("search");
    group.bench_function("evaluation from scratch", |bencher| bencher.iter(|| engine.evaluate(&board)));
    group.throughput(Throughput::Elements(engine.search(&board, &limits).unwrap().nodes));
    group.bench_function("nodes", |bencher| {
        bencher.iter(|| {
            engine.new_game();
            engine.search(&board, &limits)
        });
    });
}

/// The settings are those of about ten minutes into a run.
fn learning(criterion: &mut Criterion) {
    let (folder, weights) = (tempfile::tempdir().unwrap(), Weights::embedded(Rules::CONNECT5).unwrap());
    let (path, mut job) =
        (folder.path().join("bench.games"), SelfPlay::new(Rules::CONNECT5, &weights).unwrap());
    (job.games, job.nodes, job.variations) = (20, 400, 24);
    let mut group = criterion.benchmark_group("learning");
    group.sample_size(10);

    group.throughput(Throughput::Elements(job.games));
    group.bench_function("self-play games", |bencher| {
        bencher.iter(|| {
            job.run(&path).unwrap();
            std::fs::remove_file(&path).unwrap();
        });
    });

    job.games = 500;
    group.throughput(Throughput::Elements(job.run(&path).unwrap().counts.positions));
    let mut tuning = Tuning::new([&path]);
    (tuning.start, tuning.epochs) = (Some(weights), Some(1));
    group.bench_function("reading positions and tuning for one epoch", |bencher| {
        bencher.iter(|| tuning.run().unwrap())
    });
}

criterion_group!(benches, search, learning);
criterion_main!(benches);
