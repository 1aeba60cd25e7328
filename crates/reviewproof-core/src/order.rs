//! Sorting that is compiled once.
//!
//! `slice::sort_by_key` makes about 10 KB of code for each closure that it is given, which adds up in the
//! time to install and in the size of the WebAssembly module. These sort the items' positions instead, and are
//! stable. Only a list as long as a file is worth a sort of its own.

use std::cmp::Ordering;

pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (one, other) in swaps(self.len(), &|one, other| compare(&self[one], &self[other])) {
            self.swap(one, other);
        }
    }
}

/// The exchanges that put `count` items in order.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources = Vec::from_iter(0..count);
    #[expect(clippy::disallowed_methods, reason = "this is the one sort")]
    sources.sort_by(|one, other| compare(*one, *other));

    let mut swaps = Vec::new();
    for start in 0..count {
        // The item that stood at `start` is handed along its cycle, and each place that it leaves is done.
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[test]
fn gives_the_order_of_a_stable_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 0..200 {
        let mut items = Vec::from_iter((0..count).map(|position| (random.u8(..8), position)));
        let mut expected = items.clone();
        expected.sort_unstable();

        items.order_by_key(|(key, _)| *key);

        assert_eq!(items, expected);
    }
}
