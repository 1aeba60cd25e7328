//! Works through a list on several threads, in order and in bounded memory.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use reviewproof_core::Result;

use crate::Repo;
use crate::blobs::Reader;
use crate::objects::internal;

/// A thread that has less to do than this costs more to start and to wait for than it saves.
const WORK_PER_THREAD: Duration = Duration::from_micros(600);
const MAX_THREADS: usize = 8;
/// A batch ends once its results hold this much.
const BATCH_BYTES: usize = 16 << 20;

/// Asking reads several files, so it is done once.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));

impl Repo {
    /// Maps all `items`, whose results are small.
    pub(crate) fn map_all<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&Reader<'_>, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.map_batch(items, |reader, item| Ok((work(reader, item)?, 0)))
    }

    /// Maps a leading batch of `items`, at least one. `work` returns a result and its size in bytes.
    ///
    /// The threads end with the call, because a library should leave none in its host.
    pub(crate) fn map_batch<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&Reader<'_>, &T) -> Result<(R, usize)> + Sync,
    ) -> Result<Vec<R>> {
        let (objects, kept) = (&self.objects, &self.kept);
        let (next, bytes) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let step = |reader: &Reader<'_>| {
            let index = (bytes.load(Relaxed) < BATCH_BYTES).then(|| next.fetch_add(1, Relaxed))?;
            let result = work(reader, items.get(index)?);
            bytes.fetch_add(result.as_ref().map_or(BATCH_BYTES, |(_, size)| *size), Relaxed);
            Some((index, result.map(|(result, _)| result)))
        };
        let finish = |reader: &Reader<'_>| Vec::from_iter(std::iter::from_fn(|| step(reader)));

        // Only doing some of the work shows whether the rest is worth sharing.
        let (reader, began, mut done) = (Reader::new(objects, kept), Instant::now(), Vec::new());
        let threads = loop {
            // Even an empty scope leaves a handle of the main thread behind, which a leak checker reports.
            let Some(result) = step(&reader) else {
                return done.into_iter().map(|(_, result)| result).collect();
            };
            done.push(result);
            let threads = threads_for(began.elapsed(), done.len(), items.len() - done.len());
            if threads > 1 {
                break threads;
            }
        };
        thread::scope(|scope| {
            // A thread that the system refuses only makes the work slower.
            let helpers: Vec<_> = (1..threads)
                .map(|_| objects.clone())
                .filter_map(|objects| {
                    let help = move || finish(&Reader::new(&objects, kept));
                    thread::Builder::new().spawn_scoped(scope, help).ok()
                })
                .collect();
            done.extend(finish(&reader));
            helpers.into_iter().try_for_each(|helper| {
                let results = helper.join().map_err(|_| internal("a worker thread panicked"));
                results.map(|results| done.extend(results))
            })
        })?;
        done.sort_unstable_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}

/// How many threads the items that are `left` can keep busy, if those `done` took `elapsed`.
fn threads_for(elapsed: Duration, done: usize, left: usize) -> usize {
    // The first items also pay for pages that are touched for the first time.
    if elapsed < WORK_PER_THREAD / 4 {
        return 1;
    }
    let shares = elapsed.div_duration_f64(WORK_PER_THREAD) * left as f64 / done as f64;
    let wanted = (shares as usize).min(left).min(MAX_THREADS);
    if wanted > 1 { wanted.min(*CORES) } else { 1 }
}
