//! Remembers what object ids determine, within a bound on memory.

use std::any::Any;
use std::collections::{HashMap, VecDeque};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use reviewproof_core::git::{CommitId, Diff, Edit, FileDiff, Hunk, HunksByPath};
use reviewproof_core::{Result, limits};

/// What the map and the queue spend on one entry.
const ENTRY_BYTES: usize = 256;

/// Diffs and merge bases that [`Repo`](crate::Repo)s of one repository share, across threads too.
/// Past [`limits::CACHE_BYTES`] it forgets the oldest.
#[derive(Debug, Default)]
pub struct Cache(Mutex<Entries>);

#[derive(Debug, Default)]
struct Entries {
    values: HashMap<blake3::Hash, Arc<dyn Any + Send + Sync>>,
    order: VecDeque<(blake3::Hash, usize)>,
    bytes: usize,
}

/// About how many bytes a value holds.
pub(crate) trait Weigh: Any + Send + Sync {
    fn weight(&self) -> usize;
}

impl Cache {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// No lock is held during `compute`, so two threads may both compute a value.
    pub(crate) fn get_or_compute<T: Weigh>(
        &self,
        key: impl Hash,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let mut hasher = KeyHasher(blake3::Hasher::new());
        key.hash(&mut hasher);
        let key = hasher.0.finalize();
        let known = self.entries().values.get(&key).cloned();
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(compute()?);
        let weight = ENTRY_BYTES + value.weight();
        self.entries().insert(key, value.clone(), weight);
        Ok(value)
    }
}

impl Entries {
    fn insert(&mut self, key: blake3::Hash, value: Arc<dyn Any + Send + Sync>, weight: usize) {
        if weight > limits::CACHE_BYTES || self.values.insert(key, value).is_some() {
            return;
        }
        self.order.push_back((key, weight));
        self.bytes += weight;
        while self.bytes > limits::CACHE_BYTES
            && let Some((oldest, weight)) = self.order.pop_front()
        {
            self.values.remove(&oldest);
            self.bytes -= weight;
        }
    }
}

struct KeyHasher(blake3::Hasher);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.finalize().as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes)
    }
}

impl<T: Weigh> Weigh for Vec<T> {
    fn weight(&self) -> usize {
        self.capacity() * size_of::<T>() + self.iter().map(T::weight).sum::<usize>()
    }
}

impl Weigh for CommitId {
    fn weight(&self) -> usize {
        self.as_str().len()
    }
}

impl Weigh for Hunk {
    fn weight(&self) -> usize {
        self.edits.capacity() * size_of::<Edit>()
    }
}

impl Weigh for FileDiff {
    fn weight(&self) -> usize {
        2 * self.change.path.len() + self.hunks.weight()
    }
}

impl Weigh for Diff {
    fn weight(&self) -> usize {
        self.files.weight()
    }
}

impl Weigh for HunksByPath {
    fn weight(&self) -> usize {
        self.iter().map(|(path, hunks)| 2 * size_of::<String>() + path.len() + hunks.weight()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Heavy(usize);

    impl Weigh for Heavy {
        fn weight(&self) -> usize {
            limits::CACHE_BYTES / 3
        }
    }

    #[test]
    fn the_oldest_entry_goes_when_the_bound_is_reached() {
        let cache = Cache::default();
        let get = |key: u8, value| cache.get_or_compute(key, || Ok(Heavy(value))).unwrap().0;
        assert_eq!(
            [get(1, 10), get(2, 20), get(1, 0), get(3, 30), get(2, 0), get(1, 11)],
            [10, 20, 10, 30, 20, 11]
        );
    }
}
