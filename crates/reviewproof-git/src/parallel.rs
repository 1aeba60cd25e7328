//! Works through a list on several threads, in order and in bounded memory.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use reviewproof_core::Result;

use crate::Repo;
use crate::blobs::Reader;
use crate::objects::{Objects, internal};

/// Starting a thread costs about as much as diffing this many small files.
const ITEMS_PER_THREAD: usize = 6;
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
        let (objects, kept) = (&self.gix.objects, &self.kept);
        let (next, bytes) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let worker = |objects: &Objects| {
            let (reader, mut done) = (Reader::new(objects, kept), Vec::new());
            while bytes.load(Relaxed) < BATCH_BYTES {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                let result = work(&reader, item);
                bytes.fetch_add(result.as_ref().map_or(BATCH_BYTES, |(_, size)| *size), Relaxed);
                done.push((index, result.map(|(result, _)| result)));
            }
            done
        };
        let wanted = (items.len() / ITEMS_PER_THREAD).min(MAX_THREADS);
        let threads = if wanted > 1 { wanted.min(*CORES) } else { 1 };
        // Even an empty scope leaves a handle of the main thread behind, which a leak checker reports.
        if threads == 1 {
            return worker(objects).into_iter().map(|(_, result)| result).collect();
        }
        let mut done = thread::scope(|scope| {
            // A thread that the system refuses only makes the work slower.
            let helpers: Vec<_> = (1..threads)
                .map(|_| objects.clone())
                .filter_map(|objects| {
                    thread::Builder::new().spawn_scoped(scope, move || worker(&objects)).ok()
                })
                .collect();
            let mut done = worker(objects);
            for helper in helpers {
                done.extend(helper.join().map_err(|_| internal("a worker thread panicked"))?);
            }
            Ok::<_, reviewproof_core::Error>(done)
        })?;
        done.sort_unstable_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
