//! Processes items on all cores, while the calling thread receives the results in order.

use rayon::prelude::*;

use super::error::Result;

const BATCH: usize = 256;

pub fn in_order<T: Send, R: Send>(
    items: impl ExactSizeIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    in_batches(BATCH, items, work, take)
}

/// Processes items in batches of `size`. At most three batches are in memory at a time.
pub fn in_batches<T: Send, R: Send>(
    size: usize,
    mut items: impl ExactSizeIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    if items.len() <= size / 4 {
        return items.map(work).try_for_each(take);
    }
    let (mut batch, mut done): (Vec<T>, Vec<R>) = Default::default();
    while items.len() + batch.len() + done.len() > 0 {
        let due = std::mem::take(&mut batch);
        let ready = std::mem::take(&mut done);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| done = due.into_par_iter().map(&work).collect());
            batch.extend(items.by_ref().take(size));
            ready.into_iter().try_for_each(&mut take)
        })?;
    }
    Ok(())
}

#[test]
fn results_come_in_order_until_one_is_refused() {
    let mut taken = Vec::new();
    let outcome = in_order(
        0..5000,
        |number| 2 * number,
        |double| {
            taken.push(double);
            (double < 9000).then_some(()).ok_or_else(|| crate::base::Error::refused("enough"))
        },
    );
    assert!(outcome.is_err());
    assert_eq!(taken, (0..=9000).step_by(2).collect::<Vec<_>>());
}
