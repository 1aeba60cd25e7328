//! Pairs removed files with added ones, as Git does, ties included: equal content first, then files
//! that kept their name, then the best of all the rest.
//!
//! gix can do this too, but on one thread and by comparing every pair, which for a large change takes
//! longer than all the rest of a check.

mod best;
mod settings;
mod similarity;

use std::cmp::Reverse;
use std::collections::HashMap;

use gix::bstr::ByteSlice;
use reviewproof_core::{Result, codes};

use crate::Repo;
use crate::changes::{Pair, Side};
use crate::objects::damaged;
pub(crate) use settings::Detection;
use similarity::{FULL_SCORE, Signature, score, sizes_allow};

/// Of sources with equal content, no more are looked through for one with the same name.
const MOST_EQUAL_SOURCES: usize = 100;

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
    size: u64,
    /// Left empty for a file that cannot be like any other.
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
        let Detection::On { copies, limit, percent } = detection else { return Ok(pairs.to_vec()) };
        let least = FULL_SCORE * u64::from(percent) / 100;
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
        self.measure(&mut sources, &mut destinations, least)?;
        if !copies {
            match_by_name(&sources, &destinations, least.midpoint(FULL_SCORE), &mut matches);
            leave_open(&mut sources, &mut destinations, &matches);
        }
        if limit == 0
            || sources.len().saturating_mul(destinations.len()) <= limit.saturating_mul(limit)
        {
            self.match_best(&sources, &destinations, (copies, least), &mut matches)?;
        }
        Ok(apply(pairs, &matches))
    }

    /// Finds the size of each file, and the signature of those whose size leaves them a chance.
    fn measure<'a>(
        &self,
        sources: &mut [File<'a>],
        destinations: &mut [File<'a>],
        least: u64,
    ) -> Result<()> {
        if sources.is_empty() || destinations.is_empty() {
            return Ok(());
        }
        let mut files: Vec<_> = regular(sources).chain(regular(destinations)).collect();
        let sizes = self.map_all(&files, |reader, file| reader.claimed_size(&file.side.id))?;
        files.iter_mut().zip(sizes).for_each(|(file, size)| file.size = size);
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
                    .any(|size| sizes_allow(file.size, *size, least))
        };
        let sources = regular(sources).map(|file| (has_chance(file, &destination_sizes), file));
        let destinations =
            regular(destinations).map(|file| (has_chance(file, &source_sizes), file));
        let files: Vec<_> = sources.chain(destinations).collect();
        // The others are read too, since a damaged size could be what took their chance.
        let signatures =
            self.map_all(&files, |reader, (has_chance, File { side, size, .. })| {
                let bytes = match reader.read(&side.id) {
                    Ok(bytes) if bytes.len() as u64 == *size => bytes,
                    Ok(_) => return Err(damaged(&side.id, "its size is wrong")),
                    Err(error) if error.code() == codes::LIMIT_EXCEEDED && !has_chance => {
                        return Ok(None);
                    }
                    Err(error) => return Err(error),
                };
                let signature = has_chance.then(|| Signature::of(&bytes, !side.is_binary(&bytes)));
                reader.keep(&side.id, bytes);
                Ok(signature)
            })?;
        for ((_, file), signature) in files.into_iter().zip(signatures) {
            file.signature = signature.unwrap_or_default();
        }
        Ok(())
    }
}

fn regular<'a, 'b>(files: &'b mut [File<'a>]) -> impl Iterator<Item = &'b mut File<'a>> {
    files.iter_mut().filter(|file| file.side.is_regular())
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
fn match_by_name(
    sources: &[File<'_>],
    destinations: &[File<'_>],
    least: u64,
    matches: &mut Matches,
) {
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
            least,
        );
        if score >= least {
            matches.pair(source.index, destination.index, score);
        }
    }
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
