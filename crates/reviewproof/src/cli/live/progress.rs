//! Does a few slow things at a time, and shows on a terminal how far they are.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::cli::Output;

const TICK: Duration = Duration::from_secs(1);

/// The result of `work` on each of `items`, in their order. `doing` says what that is, as in `Reviewing`.
pub(super) fn each<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZeroUsize,
    doing: &str,
    output: &mut Output<'_>,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let (queue, (sender, receiver)) = (Mutex::new(items.iter().enumerate()), mpsc::channel());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let (is_shown, start, mut done) = (std::io::stderr().is_terminal(), Instant::now(), Vec::new());
    std::thread::scope(|scope| {
        for sender in vec![sender; jobs.get().min(items.len())] {
            let (next, work) = (&next, &work);
            scope.spawn(move || {
                std::iter::from_fn(next)
                    .try_for_each(|(index, it)| sender.send((index, work(it))).ok())
            });
        }
        loop {
            if is_shown {
                output.status(&format!(
                    "{doing}: {} of {} done, {} s",
                    done.len(),
                    items.len(),
                    start.elapsed().as_secs()
                ));
            }
            match receiver.recv_timeout(TICK) {
                Ok(result) => done.push(result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    });
    if is_shown {
        output.status("");
    }
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
