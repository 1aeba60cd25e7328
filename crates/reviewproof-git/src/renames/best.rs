//! The last round: each added file that is left against each source that is left.
//!
//! Git keeps the four best sources of each added file, and pairs from the best of all these down.
//! Most added files have one source that beats all others and is still free at its turn. Their rare
//! chunks prove that, so a licence header that every file has is never compared with every file.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use reviewproof_core::Result;

use super::similarity::{FULL_SCORE, Index, score};
use super::{File, Matches};
use crate::Repo;

/// Each added file remembers only its best few sources.
const KEPT_CANDIDATES: usize = 4;
/// One destination alone is too little work to start a thread for.
const DESTINATIONS_PER_TASK: usize = 16;

/// Candidates take their turns from the greatest down, so the order of the fields matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    score: u64,
    has_same_name: bool,
    /// Its place among the destinations.
    destination: Reverse<usize>,
    /// Its place among those that its destination keeps. A leader has none: the others are unknown.
    slot: Reverse<Option<usize>>,
    /// Its place among the pairs.
    source: usize,
}

impl Candidate {
    fn rank(&self) -> (u64, bool) {
        (self.score, self.has_same_name)
    }
}

impl Repo {
    pub(super) fn match_best(
        &self,
        sources: &[File<'_>],
        destinations: &[File<'_>],
        (copies, least): (bool, u64),
        matches: &mut Matches,
    ) -> Result<()> {
        if sources.is_empty() || destinations.is_empty() {
            return Ok(());
        }
        let index = Index::of(&sources.iter().map(|source| &source.signature).collect::<Vec<_>>());
        let search = Search { sources, destinations, index, least };
        let places = Vec::from_iter(0..destinations.len());
        let tasks: Vec<_> = places.chunks(DESTINATIONS_PER_TASK).collect();
        let found = self.map_all(&tasks, |_, places| {
            let mut tally = Tally::new(sources.len());
            Ok(Vec::from_iter(
                places.iter().flat_map(|place| search.first_choices(*place, &mut tally)),
            ))
        })?;

        let (mut queue, mut refused) = (BinaryHeap::from(found.concat()), Vec::new());
        let mut tally = Tally::new(sources.len());
        while let Some(candidate) = queue.pop() {
            let Candidate { score, source, destination: Reverse(place), slot, .. } = candidate;
            let destination = destinations[place].index;
            match (matches.sources[destination], matches.is_taken[source], slot.0) {
                (Some(_), ..) => {}
                (None, false, _) => matches.pair(source, destination, score),
                // The others rank below their leader, so none has missed its turn.
                (None, true, None) => queue.extend(search.all_choices(place, &mut tally)),
                (None, true, Some(_)) => refused.push((source, destination, score)),
            }
        }
        for (source, destination, score) in refused.into_iter().filter(|_| copies) {
            if matches.sources[destination].is_none() {
                matches.pair(source, destination, score);
            }
        }
        Ok(())
    }
}

struct Search<'a> {
    sources: &'a [File<'a>],
    destinations: &'a [File<'a>],
    index: Index,
    /// The score of a rename.
    least: u64,
}

impl Search<'_> {
    /// The leader alone, if some of the destination's chunks prove that it beats all other sources.
    fn first_choices(&self, place: usize, tally: &mut Tally) -> Vec<Candidate> {
        let destination = &self.destinations[place];
        let chunks = self.index.rarest_first(&destination.signature);
        let mut uncounted: u64 = chunks.iter().map(|chunk| u64::from(chunk.bytes)).sum();
        let mut leader: Option<(usize, Candidate)> = None;
        tally.clear();
        for chunk in &chunks {
            self.index.sharing(chunk).for_each(|(source, bytes)| tally.add(source, bytes));
            uncounted -= u64::from(chunk.bytes);
            let highest_score =
                |counted: u32| (u64::from(counted) + uncounted) * FULL_SCORE / destination.size;
            let rival = highest_score(tally.second_most);
            if highest_score(tally.most()) < self.least {
                return Vec::new();
            }
            // Scoring a leader takes a pass over both files, so it waits for a clear lead.
            if u64::from(tally.most() - tally.second_most) * 2
                <= uncounted.min(destination.size / 8)
            {
                continue;
            }
            let (_, candidate) =
                *leader.insert(leader.filter(|it| it.0 == tally.leader).unwrap_or_else(|| {
                    let shared =
                        self.sources[tally.leader].signature.shared_bytes(&destination.signature);
                    (tally.leader, self.candidate(place, tally.leader, shared, None))
                }));
            if candidate.score > rival || rival < self.least {
                return Vec::from_iter((candidate.score >= self.least).then_some(candidate));
            }
        }
        if chunks.is_empty() { Vec::new() } else { self.kept(place, tally) }
    }

    fn all_choices(&self, place: usize, tally: &mut Tally) -> Vec<Candidate> {
        tally.clear();
        for chunk in self.index.rarest_first(&self.destinations[place].signature) {
            self.index.sharing(&chunk).for_each(|(source, bytes)| tally.add(source, bytes));
        }
        self.kept(place, tally)
    }

    /// Each source takes the slot of the first worst so far, if it is better. Even hopeless ones take
    /// part, because the slots that they leave decide between good ones that tie.
    fn kept(&self, place: usize, whole_tally: &Tally) -> Vec<Candidate> {
        let mut kept = [None; KEPT_CANDIDATES];
        let (mut worst, mut worst_rank) = (0, None);
        for (source, shared) in whole_tally.shared.iter().enumerate() {
            let candidate = self.candidate(place, source, *shared, Some(worst));
            if Some(candidate.rank()) > worst_rank {
                kept[worst] = Some(candidate);
                let ranks = kept.iter().map(|kept| kept.as_ref().map(Candidate::rank));
                (worst, worst_rank) =
                    ranks.enumerate().min_by_key(|(_, rank)| *rank).unwrap_or_default();
            }
        }
        kept.into_iter().flatten().filter(|candidate| candidate.score >= self.least).collect()
    }

    fn candidate(
        &self,
        place: usize,
        source: usize,
        shared: u32,
        slot: Option<usize>,
    ) -> Candidate {
        let (source, destination) = (&self.sources[source], &self.destinations[place]);
        Candidate {
            score: score(shared, source.size, destination.size, self.least),
            has_same_name: source.name == destination.name,
            destination: Reverse(place),
            slot: Reverse(slot),
            source: source.index,
        }
    }
}

/// How many bytes each source shares with one destination, in the chunks that have been counted.
struct Tally {
    shared: Vec<u32>,
    /// The sources that share any, so that clearing need not visit all.
    touched: Vec<usize>,
    leader: usize,
    second_most: u32,
}

impl Tally {
    fn new(sources: usize) -> Self {
        Self { shared: vec![0; sources], touched: Vec::new(), leader: 0, second_most: 0 }
    }

    fn clear(&mut self) {
        self.touched.drain(..).for_each(|source| self.shared[source] = 0);
        self.second_most = 0;
    }

    fn most(&self) -> u32 {
        self.shared[self.leader]
    }

    fn add(&mut self, source: usize, bytes: u32) {
        if self.shared[source] == 0 {
            self.touched.push(source);
        }
        self.shared[source] += bytes;
        if source != self.leader && self.shared[source] > self.second_most {
            self.second_most = self.shared[source].min(self.most());
            if self.shared[source] > self.most() {
                self.leader = source;
            }
        }
    }
}
