//! Pairs removed files with added ones, as Git does, ties included: equal content first, then files
//! that kept their name, then the best of all the rest.
//!
//! gix can do this too, but on one thread and by comparing every pair, which for a large change takes
//! longer than all the rest of a check.

mod settings;
mod similarity;

use std::cmp::Reverse;
use std::collections::HashMap;

use gix::bstr::ByteSlice;
use reviewproof_core::Result;

use crate::Repo;
use crate::blobs::Reader;
use crate::changes::{Pair, Side};
pub(crate) use settings::Detection;
use similarity::{FULL_SCORE, Index, Signature, score, sizes_allow};

const LEAST_SCORE: u64 = FULL_SCORE / 2;
const LEAST_SCORE_BY_NAME: u64 = FULL_SCORE * 3 / 4;
/// Of sources with equal content, no more are looked through for one with the same name.
const MOST_EQUAL_SOURCES: usize = 100;
/// Each added file remembers only its best few sources.
const KEPT_CANDIDATES: usize = 4;
/// One destination alone is too little work to start a thread for.
const DESTINATIONS_PER_TASK: usize = 16;

/// Whether there is both a removal and an addition.
pub(crate) fn are_possible(pairs: &[Pair]) -> bool {
    pairs.iter().any(|pair| matches!(pair, Pair::Added(_)))
        && pairs.iter().any(|pair| matches!(pair, Pair::Removed(_)))
}

/// A source or a destination.
struct File<'a> {
    /// Its place among the pairs.
    index: usize,
    side: &'a Side,
    name: &'a [u8],
    /// Both are left empty for a file that cannot be like any other.
    size: u64,
    signature: Signature,
}

impl<'a> File<'a> {
    fn new(index: usize, side: &'a Side) -> Self {
        let name = side.path.rsplit_str("/").next().unwrap_or_default();
        Self { index, side, name, size: 0, signature: Signature::default() }
    }
}

/// What has been paired so far, by the places among the pairs.
struct Matches {
    /// For an added file: its source and its score.
    sources: Vec<Option<(usize, u64)>>,
    /// For a source: whether it is taken, by an added file or by staying where it is.
    is_taken: Vec<bool>,
}

impl Matches {
    fn pair(&mut self, source: usize, destination: usize, score: u64) {
        (self.sources[destination], self.is_taken[source]) = (Some((source, score)), true);
    }
}

impl Repo {
    /// `pairs` with each rename in the place of its addition. A copy stays an addition.
    pub(crate) fn detect_renames(&self, pairs: &[Pair], detection: Detection) -> Result<Vec<Pair>> {
        let Detection::On { copies, limit } = detection else { return Ok(pairs.to_vec()) };
        let (mut sources, mut destinations) = (Vec::new(), Vec::new());
        for (index, pair) in pairs.iter().enumerate() {
            match pair {
                Pair::Added(new) => destinations.push(File::new(index, new)),
                Pair::Removed(old) => sources.push(File::new(index, old)),
                Pair::Modified { old, .. } if copies => sources.push(File::new(index, old)),
                Pair::Modified { .. } | Pair::Renamed { .. } => {}
            }
        }
        let is_taken = pairs.iter().map(|pair| !matches!(pair, Pair::Removed(_))).collect();
        let mut matches = Matches { sources: vec![None; pairs.len()], is_taken };
        let leave_open =
            |sources: &mut Vec<File<'_>>, destinations: &mut Vec<File<'_>>, matches: &Matches| {
                sources.retain(|source| copies || !matches.is_taken[source.index]);
                destinations.retain(|destination| matches.sources[destination.index].is_none());
            };

        match_equal(&sources, &destinations, copies, &mut matches);
        leave_open(&mut sources, &mut destinations, &matches);
        self.measure(&mut sources, &mut destinations)?;
        if !copies {
            match_by_name(&sources, &destinations, &mut matches);
            leave_open(&mut sources, &mut destinations, &matches);
        }
        if limit == 0
            || sources.len().saturating_mul(destinations.len()) <= limit.saturating_mul(limit)
        {
            self.match_best(&sources, &destinations, copies, &mut matches)?;
        }
        Ok(apply(pairs, &matches))
    }

    /// Reads the files whose size leaves them a chance.
    fn measure<'a>(&self, sources: &mut [File<'a>], destinations: &mut [File<'a>]) -> Result<()> {
        if sources.is_empty() || destinations.is_empty() {
            return Ok(());
        }
        let reader = Reader::new(&self.gix.objects, &self.kept);
        for file in
            sources.iter_mut().chain(&mut *destinations).filter(|file| file.side.is_regular())
        {
            file.size = reader.size(&file.side.id)?;
        }
        let [source_sizes, destination_sizes] = [&*sources, &*destinations].map(|files| {
            let mut sizes: Vec<_> = files.iter().map(|file| file.size).collect();
            sizes.sort_unstable();
            sizes
        });
        let has_chance = |file: &File<'_>, sizes: &[u64]| {
            let (smaller, larger) = sizes.split_at(sizes.partition_point(|size| *size < file.size));
            file.size > 0
                && smaller
                    .last()
                    .into_iter()
                    .chain(larger.first())
                    .any(|size| sizes_allow(file.size, *size, LEAST_SCORE))
        };
        let sources = sources.iter_mut().filter(|file| has_chance(file, &destination_sizes));
        let files: Vec<_> = sources
            .chain(destinations.iter_mut().filter(|file| has_chance(file, &source_sizes)))
            .collect();
        let signatures = self.map_all(&files, |reader, file| {
            let bytes = reader.read(&file.side.id)?;
            let signature = Signature::of(&bytes, !file.side.is_binary(&bytes));
            reader.keep(&file.side.id, bytes);
            Ok(signature)
        })?;
        files.into_iter().zip(signatures).for_each(|(file, signature)| file.signature = signature);
        Ok(())
    }

    fn match_best(
        &self,
        sources: &[File<'_>],
        destinations: &[File<'_>],
        copies: bool,
        matches: &mut Matches,
    ) -> Result<()> {
        if sources.is_empty() || destinations.is_empty() {
            return Ok(());
        }
        let index = Index::of(&sources.iter().map(|source| &source.signature).collect::<Vec<_>>());
        let found = self.map_all(
            &destinations.chunks(DESTINATIONS_PER_TASK).collect::<Vec<_>>(),
            |_, destinations| {
                let kept = destinations
                    .iter()
                    .flat_map(|destination| best_sources(sources, &index, destination));
                Ok(kept
                    .flatten()
                    .filter(|candidate| candidate.score >= LEAST_SCORE)
                    .collect::<Vec<_>>())
            },
        )?;
        let mut candidates = found.concat();
        candidates.sort_by_key(|candidate| Reverse(candidate.rank()));
        for may_be_taken in [false, true].into_iter().filter(|may_be_taken| copies || !may_be_taken)
        {
            for &Candidate { source, destination, score, .. } in &candidates {
                if matches.sources[destination].is_none()
                    && (may_be_taken || !matches.is_taken[source])
                {
                    matches.pair(source, destination, score);
                }
            }
        }
        Ok(())
    }
}

fn match_equal(
    sources: &[File<'_>],
    destinations: &[File<'_>],
    copies: bool,
    matches: &mut Matches,
) {
    let mut by_content: HashMap<_, Vec<&File<'_>>> = HashMap::new();
    sources.iter().for_each(|source| by_content.entry(source.side.id).or_default().push(source));
    for destination in destinations {
        let is_same_kind = |source: &Side| {
            source.kind == destination.side.kind
                || (source.is_regular() && destination.side.is_regular())
        };
        let Some(equal) = by_content.get_mut(&destination.side.id) else { continue };
        let candidates = equal
            .iter()
            .enumerate()
            .filter(|(_, source)| is_same_kind(source.side))
            .take(MOST_EQUAL_SOURCES);
        let merit = |source: &File<'_>| {
            u8::from(!matches.is_taken[source.index]) + u8::from(source.name == destination.name)
        };
        if let Some((position, source)) =
            candidates.min_by_key(|(_, source)| Reverse(merit(source)))
        {
            matches.pair(source.index, destination.index, FULL_SCORE);
            if !copies {
                equal.remove(position);
            }
        }
    }
}

/// Pairs two files that alone have some name, if they are much alike.
fn match_by_name(sources: &[File<'_>], destinations: &[File<'_>], matches: &mut Matches) {
    let [only_sources, only_destinations] = [sources, destinations].map(|files| {
        let mut by_name = HashMap::with_capacity(files.len());
        for file in files {
            by_name.entry(file.name).and_modify(|only| *only = None).or_insert(Some(file));
        }
        by_name
    });
    for (source, destination) in
        only_sources.iter().filter_map(|(name, source)| source.zip(*only_destinations.get(name)?))
    {
        let score = score(
            source.signature.shared_bytes(&destination.signature),
            source.size,
            destination.size,
            LEAST_SCORE_BY_NAME,
        );
        if score >= LEAST_SCORE_BY_NAME {
            matches.pair(source.index, destination.index, score);
        }
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    source: usize,
    destination: usize,
    score: u64,
    has_same_name: bool,
}

impl Candidate {
    fn rank(&self) -> (u64, bool) {
        (self.score, self.has_same_name)
    }
}

/// Each source takes the place of the first worst so far, if it is better. Even hopeless ones take
/// part, because the places that they leave decide between good ones that tie.
fn best_sources(
    sources: &[File<'_>],
    index: &Index,
    destination: &File<'_>,
) -> [Option<Candidate>; KEPT_CANDIDATES] {
    let mut kept = [None; KEPT_CANDIDATES];
    let shared = index.shared_bytes(&destination.signature);
    if shared.iter().all(|bytes| u64::from(*bytes) * FULL_SCORE < destination.size * LEAST_SCORE) {
        return kept;
    }
    let (mut worst, mut worst_rank) = (0, None);
    for (source, shared) in sources.iter().zip(shared) {
        let score = score(shared, source.size, destination.size, LEAST_SCORE);
        if worst_rank.is_some_and(|(worst_score, _)| score < worst_score) {
            continue;
        }
        let candidate = Candidate {
            source: source.index,
            destination: destination.index,
            score,
            has_same_name: source.name == destination.name,
        };
        if Some(candidate.rank()) > worst_rank {
            kept[worst] = Some(candidate);
            let ranks = kept.iter().map(|kept| kept.as_ref().map(Candidate::rank));
            (worst, worst_rank) =
                ranks.enumerate().min_by_key(|(_, rank)| *rank).unwrap_or_default();
        }
    }
    kept
}

/// Of several files that came from one removed file, the last is its rename.
fn apply(pairs: &[Pair], matches: &Matches) -> Vec<Pair> {
    let mut result: Vec<_> = pairs.iter().cloned().map(Some).collect();
    for (destination, (source, score)) in matches
        .sources
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, found)| Some((index, (*found)?)))
    {
        if let (Some(Pair::Removed(old)), Pair::Added(new)) =
            (result[source].take_if(|pair| matches!(pair, Pair::Removed(_))), &pairs[destination])
        {
            result[destination] = Some(Pair::Renamed {
                old,
                new: new.clone(),
                percent: (score * 100 / FULL_SCORE) as u8,
            });
        }
    }
    result.into_iter().flatten().collect()
}
