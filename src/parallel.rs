//! Work on many items on every core. The calling thread makes the items and takes the results, in order.

use std::collections::VecDeque;
use std::sync::mpsc;
use std::thread;

use crate::error::Result;

const BATCH: usize = 64;
/// The calling thread's own share keeps more than this from helping.
const MOST_THREADS: usize = 6;

/// Only a few batches are held at a time.
pub fn in_order<T: Send, R: Send>(
    mut items: impl ExactSizeIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    if items.len() <= BATCH {
        return items.map(work).try_for_each(take);
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    thread::scope(|scope| {
        let start = |_| {
            let (work, (to_worker, batches), (to_caller, results)) =
                (&work, mpsc::channel::<Vec<T>>(), mpsc::channel::<Vec<R>>());
            scope.spawn(move || {
                batches
                    .iter()
                    .all(|batch| to_caller.send(batch.into_iter().map(work).collect()).is_ok())
            });
            (to_worker, results)
        };
        let (workers, mut due) = ((0..threads).map(start).collect::<Vec<_>>(), VecDeque::new());
        // A worker hangs up early only by a panic, which the scope passes on.
        for (to_worker, results) in workers.iter().cycle().take(items.len().div_ceil(BATCH)) {
            let _ = to_worker.send(items.by_ref().take(BATCH).collect());
            due.push_back(results);
            let oldest = (due.len() > 3 * threads).then(|| due.pop_front()).flatten();
            oldest
                .into_iter()
                .flat_map(|results| results.recv().unwrap_or_default())
                .try_for_each(&mut take)?;
        }
        due.into_iter().flat_map(|results| results.recv().unwrap_or_default()).try_for_each(take)
    })
}

#[test]
fn results_come_in_order_until_one_is_refused() {
    let mut taken = Vec::new();
    let outcome = in_order(
        0..5000,
        |number| 2 * number,
        |double| {
            taken.push(double);
            if double < 9000 { Ok(()) } else { Err(crate::error::Error::refused("enough")) }
        },
    );
    assert!(outcome.is_err());
    assert_eq!(taken, (0..=9000).step_by(2).collect::<Vec<_>>());
}
