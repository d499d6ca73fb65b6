//! Numbered jobs, run on all of rayon's threads and handed over in the order of their numbers.
//!
//! Quick jobs finish first, so without this what is stored or counted would depend on the threads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Result};
use crate::stop::Stop;

/// Runs the jobs in `numbers` and gives each result to `take`.
///
/// A thread calls `worker` before its first job, for the function that does them. Nothing more is
/// started or taken once `halt` is requested, as it is by any error.
///
/// Meanwhile one thread runs `beside`, and joins in after it. Parallel work in there is done by that
/// thread alone while jobs remain, and by all after that. It never waits behind a worker's loop: rayon
/// steals the oldest task first, so a part of it is stolen only when no loop is left to pick up.
pub fn run<T: Send, W: FnMut(u64) -> Result<T>>(
    numbers: Range<u64>,
    halt: &Stop,
    worker: impl Fn() -> W + Sync,
    take: impl FnMut(T) -> Result<()> + Send,
    beside: impl FnOnce() + Send,
) -> Result<()> {
    let next = AtomicU64::new(numbers.start);
    let queue = Mutex::new((numbers.start, BTreeMap::new(), take));
    let work = || {
        let mut job = None;
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            if number >= numbers.end {
                return Ok(());
            }
            halt.check()?;
            let result = job.get_or_insert_with(&worker)(number)?;
            let (due, early, take) = &mut *queue.lock().map_err(Error::failure)?;
            early.insert(number, result);
            while let Some(result) = early.remove(due) {
                halt.check().and_then(|()| take(result))?;
                *due += 1;
            }
        }
    };
    let mut ends = vec![Ok(()); rayon::current_num_threads()];
    rayon::scope(|scope| {
        for end in &mut ends {
            scope.spawn(|_| *end = work().inspect_err(|_| halt.request()));
        }
        beside();
    });
    // The cause comes before the interruptions that it led to.
    ends.sort_by_key(|end| *end == Err(Error::Interrupted));
    ends.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn results_come_in_order_and_parallel_work_beside_endless_jobs_ends() {
        for threads in [1, 2, 5] {
            let (halt, mut taken) = (Stop::default(), Vec::new());
            let take = |number| {
                taken.push(number);
                Ok(())
            };
            let beside = || {
                (0..200).for_each(|_| assert_eq!((0..100).into_par_iter().sum::<u32>(), 4950));
                halt.request();
            };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(|| run(3..1 << 60, &halt, || Ok, take, beside)), Err(Error::Interrupted));
            assert!(taken.iter().copied().eq(3..3 + taken.len() as u64));
        }
    }
}
