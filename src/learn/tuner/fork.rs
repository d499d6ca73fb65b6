//! Where the tuner's work forks, and what its longest chain is.
//!
//! All parallel work goes through [`each`] and [`join`]. So [`Cost::of`] can run it on one thread, and count
//! of every fork only the branch that took longest: that is the time with cores to spare.

use std::cell::Cell;
use std::sync::Mutex;
use std::time::Duration;

use rayon::prelude::*;

/// Gives the time since any fixed moment.
pub type Clock = fn() -> Duration;

thread_local! {
    /// While a cost is measured: its clock, and the time that lies off the chain.
    static METER: Cell<Option<(Clock, Duration)>> = const { Cell::new(None) };
}

/// What some work takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// On one thread.
    pub work: Duration,
    /// The longest chain of steps in it that each wait for the one before.
    pub chain: Duration,
}

impl Cost {
    /// Does `work` on a thread of its own, and times it by `clock`.
    pub fn of<T: Send>(clock: Clock, work: impl FnOnce() -> T + Send) -> (T, Cost) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
        pool.install(|| {
            METER.set(Some((clock, Duration::ZERO)));
            let (began, result) = (clock(), work());
            let (work, off_chain) = (clock() - began, METER.take().unwrap_or((clock, Duration::ZERO)).1);
            (result, Cost { work, chain: work - off_chain })
        })
    }
}

/// Does `work` on all `items` side by side, and gives the results in their order.
pub fn each<I: IntoParallelIterator<Iter: IndexedParallelIterator>, T: Send>(
    items: I,
    work: impl Fn(I::Item) -> T + Sync,
) -> Vec<T> {
    let fork = Fork::default();
    items.into_par_iter().with_max_len(1).map(|item| fork.branch(|| work(item))).collect()
}

/// Does two things side by side.
pub fn join<A: Send, B: Send>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B + Send) -> (A, B) {
    let fork = Fork::default();
    rayon::join(|| fork.branch(one), || fork.branch(other))
}

/// The longest chain among the branches so far.
#[derive(Default)]
struct Fork(Mutex<Duration>);

impl Fork {
    fn branch<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some((clock, off_before)) = METER.get() else { return work() };
        let (began, result) = (clock(), work());
        let off_chain = METER.get().map_or(off_before, |(_, off_chain)| off_chain);
        let chain = clock() - began - (off_chain - off_before);
        let mut longest = self.0.lock().expect("no thread panicked");
        METER.set(Some((clock, off_chain + chain.min(*longest))));
        *longest = chain.max(*longest);
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });

    #[test]
    fn a_chain_takes_the_longest_branch_of_each_fork() {
        let spend = |seconds| NOW.set(NOW.get() + Duration::from_secs(seconds));
        let work = || {
            spend(1);
            join(|| (each([4, 16, 8], spend), spend(2)), || each([17, 3], spend));
            each([32, 64], spend)
        };
        let [work_done, chain] = [147, 1 + 16 + 2 + 64].map(Duration::from_secs);
        assert_eq!(Cost::of(|| NOW.get(), work).1, Cost { work: work_done, chain });
    }
}
