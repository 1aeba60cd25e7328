//! Git's measure of how alike two files are: the bytes of the chunks that they share.
//!
//! The hash decides which chunks count as equal, so it must be Git's, collisions and all.

use std::ops::Range;

/// The score of equal files.
pub(super) const FULL_SCORE: u64 = 60_000;

const CHUNK_BYTES: usize = 64;
const BUCKETS: u32 = 107_927;

/// How many bytes of a file fall into each bucket, in the order of the buckets.
#[derive(Default)]
pub(super) struct Signature(Vec<(u32, u32)>);

impl Signature {
    /// A chunk is a line, or 64 bytes of one. In a text, CRLF counts as LF.
    pub(super) fn of(bytes: &[u8], is_text: bool) -> Self {
        let mut chunks = Vec::with_capacity(bytes.len() / 24);
        let mut add = |chunk: &[u8], ends_line: bool| {
            let hash = chunk.iter().fold(0, |hash, byte| mix(hash, *byte));
            let hash = if ends_line { mix(hash, b'\n') } else { hash };
            let bucket =
                (hash as u32).wrapping_add(((hash >> 32) as u32).wrapping_mul(0x61)) % BUCKETS;
            chunks.push((bucket, chunk.len() as u32 + u32::from(ends_line)));
        };
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes) {
            let line = &bytes[start..end];
            let (whole, rest) = line
                .strip_suffix(b"\r")
                .filter(|_| is_text)
                .unwrap_or(line)
                .as_chunks::<CHUNK_BYTES>();
            whole.iter().for_each(|chunk| add(chunk, false));
            add(rest, true);
            start = end + 1;
        }
        bytes[start..].chunks(CHUNK_BYTES).for_each(|chunk| add(chunk, false));

        chunks.sort_unstable_by_key(|(bucket, _)| *bucket);
        chunks.dedup_by(|(bucket, bytes), (kept_bucket, kept_bytes)| {
            *kept_bytes += if bucket == kept_bucket { *bytes } else { 0 };
            bucket == kept_bucket
        });
        Self(chunks)
    }

    pub(super) fn shared_bytes(&self, other: &Self) -> u32 {
        let mut theirs = other.0.iter().peekable();
        let shared = self.0.iter().filter_map(|(bucket, bytes)| {
            while theirs.next_if(|(other, _)| other < bucket).is_some() {}
            theirs.next_if(|(other, _)| other == bucket).map(|(_, other)| *bytes.min(other))
        });
        shared.sum()
    }
}

/// Rotates all 64 bits, and adds the byte to the low 32 without a carry.
fn mix(hash: u64, byte: u8) -> u64 {
    let rotated = hash.rotate_left(7);
    rotated & !0xffff_ffff | u64::from((rotated as u32).wrapping_add(byte.into()))
}

/// Whether files of these sizes can reach the score `least`.
pub(super) fn sizes_allow(one: u64, other: u64, least: u64) -> bool {
    one.max(other) * (FULL_SCORE - least) >= one.abs_diff(other) * FULL_SCORE
}

/// The score of two files that share `shared` bytes, or 0 if their sizes rule `least` out.
pub(super) fn score(shared: u32, one: u64, other: u64, least: u64) -> u64 {
    if shared == 0 || !sizes_allow(one, other, least) {
        0
    } else {
        u64::from(shared) * FULL_SCORE / one.max(other)
    }
}

/// Many signatures by bucket. One file is compared with all of them in about the time that it takes
/// to compare it with a few, because most of its chunks are in none.
pub(super) struct Index {
    /// Bucket, file and bytes, in the order of the buckets.
    entries: Vec<(u32, u32, u32)>,
    /// Where each group of buckets starts in `entries`.
    starts: Vec<u32>,
    /// A group is the buckets that are equal without this many low bits, so a small index is small.
    shift: u32,
}

impl Index {
    pub(super) fn of(signatures: &[&Signature]) -> Self {
        let total: usize = signatures.iter().map(|signature| signature.0.len()).sum();
        let shift = (BUCKETS as usize / total.max(1)).max(1).ilog2();
        let group = |bucket: u32| (bucket >> shift) as usize;
        let all = || {
            (0..).zip(signatures).flat_map(|(file, signature)| {
                signature.0.iter().map(move |(bucket, bytes)| (*bucket, file, *bytes))
            })
        };

        let mut starts = vec![0_u32; group(BUCKETS) + 2];
        all().for_each(|(bucket, ..)| starts[group(bucket)] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut entries = vec![(0, 0, 0); total];
        for entry in all() {
            let start = &mut starts[group(entry.0)];
            *start -= 1;
            entries[*start as usize] = entry;
        }
        Self { entries, starts, shift }
    }

    fn group(&self, bucket: u32) -> Range<usize> {
        let group = (bucket >> self.shift) as usize;
        self.starts[group] as usize..self.starts[group + 1] as usize
    }

    /// The chunks of `signature`, those that the fewest files have first.
    pub(super) fn rarest_first(&self, signature: &Signature) -> Vec<Chunk> {
        let chunks = signature.0.iter().map(|&(bucket, bytes)| {
            let entries = self.group(bucket);
            Chunk { bucket, bytes, entries }
        });
        let mut chunks: Vec<_> = chunks.collect();
        chunks.sort_unstable_by_key(|chunk| chunk.entries.len());
        chunks
    }

    /// Each file that has `chunk`, and how many of its bytes.
    pub(super) fn sharing(&self, chunk: &Chunk) -> impl Iterator<Item = (usize, u32)> {
        let entries = self.entries[chunk.entries.clone()].iter();
        let entries = entries.filter(|(bucket, ..)| *bucket == chunk.bucket);
        entries.map(|(_, file, bytes)| (*file as usize, chunk.bytes.min(*bytes)))
    }
}

/// The bytes that a file has in one bucket, and where an [`Index`] lists the other files that do.
pub(super) struct Chunk {
    bucket: u32,
    pub(super) bytes: u32,
    entries: Range<usize>,
}
