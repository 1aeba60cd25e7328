//! Pairs removed files with added ones, as Git does.

use std::convert::Infallible;
use std::ops::ControlFlow;

use gix::diff::Rewrites;
use gix::diff::blob::{Pipeline, Platform, pipeline};
use gix::diff::rewrites::tracker::{self, ChangeKind, visit::SourceKind};
use gix::diff::rewrites::{Copies, Tracker};
use reviewproof_core::Result;
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, codes};

use crate::Repo;
use crate::attributes::AttributeFiles;
use crate::changes::{Pair, Side};
use crate::objects::Watched;

/// Git's default for `diff.renameLimit`.
const DEFAULT_LIMIT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Detection {
    Off,
    /// Inexact matches are tried unless sources times destinations exceed `limit` squared; 0 is no limit.
    On {
        copies: bool,
        limit: usize,
    },
}

impl Detection {
    pub(crate) const CANONICAL: Self = Self::On { copies: false, limit: 0 };

    /// The same detection in its plainest form for `pairs`, so that equal work is cached once.
    pub(crate) fn simplified(self, pairs: &[Pair]) -> Self {
        match self {
            Self::On { copies, limit } if pairs.len() <= limit => Self::On { copies, limit: 0 },
            other => other,
        }
    }
}

/// Whether there is both a removal and an addition.
pub(crate) fn are_possible(pairs: &[Pair]) -> bool {
    pairs.iter().any(|pair| matches!(pair, Pair::Added(_)))
        && pairs.iter().any(|pair| matches!(pair, Pair::Removed(_)))
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    index: usize,
    kind: ChangeKind,
    side: &'a Side,
}

impl tracker::Change for Candidate<'_> {
    fn id(&self) -> Option<&gix::oid> {
        Some(&self.side.id)
    }

    fn kind(&self) -> ChangeKind {
        self.kind
    }

    fn entry_mode(&self) -> gix::objs::tree::EntryMode {
        self.side.kind.into()
    }
}

impl Repo {
    /// The user's `diff.renames` and `diff.renameLimit`, from every level of configuration.
    pub(crate) fn configured_detection(&self) -> Result<Detection> {
        let repo = self.with_user_config()?;
        let config = repo.config_snapshot();
        let invalid = |key: &str| {
            let message = format!("the Git setting {} has a value that Git refuses", quoted(key));
            Error::new(
                codes::UNREADABLE_REPOSITORY,
                message,
                format!("find it with `git config --show-origin {key}`, and mend it"),
            )
        };
        let copies = config.string("diff.renames").is_some_and(|value| {
            value.eq_ignore_ascii_case(b"copies") || value.eq_ignore_ascii_case(b"copy")
        });
        if !copies
            && config.try_boolean("diff.renames").map_err(|_| invalid("diff.renames"))?
                == Some(false)
        {
            return Ok(Detection::Off);
        }
        let limit =
            config.try_integer("diff.renameLimit").map_err(|_| invalid("diff.renameLimit"))?;
        Ok(Detection::On {
            copies,
            limit: limit.and_then(|limit| limit.try_into().ok()).unwrap_or(DEFAULT_LIMIT),
        })
    }

    /// `pairs` with each rename in the place of its addition. A copy stays an addition.
    pub(crate) fn detect_renames(
        &self,
        pairs: &[Pair],
        attributes: &AttributeFiles,
        detection: Detection,
    ) -> Result<Vec<Pair>> {
        let Detection::On { copies, limit } = detection else { return Ok(pairs.to_vec()) };
        let copies = copies.then(Copies::default);
        let mut tracker =
            Tracker::new(Rewrites { copies, percentage: Some(0.5), limit, track_empty: true });
        for (index, pair) in pairs.iter().enumerate() {
            let (kind, side) = match pair {
                Pair::Added(new) => (ChangeKind::Addition, new),
                Pair::Removed(old) => (ChangeKind::Deletion, old),
                Pair::Modified { old, .. } | Pair::Renamed { old, .. } => {
                    (ChangeKind::Modification, old)
                }
            };
            tracker.try_push_change(Candidate { index, kind, side }, side.path.as_ref());
        }

        let no_filters = gix::filter::plumbing::Pipeline::new(
            Default::default(),
            self.gix.object_hash(),
            Default::default(),
        );
        let pipeline =
            Pipeline::new(Default::default(), no_filters, Vec::new(), pipeline::Options::default());
        let mut blobs =
            Platform::new(Default::default(), pipeline, pipeline::Mode::ToGit, attributes.stack()?);
        let objects = Watched::new(&self.gix.objects);
        let mut paired: Vec<_> = pairs.iter().cloned().map(Some).collect();
        let outcome = tracker.emit(
            |destination, source| {
                if let Some(source) = source.filter(|source| source.kind == SourceKind::Rename) {
                    let (old, new) = (source.change, destination.change);
                    let percent =
                        source.similarity.map_or(100, |similarity| similarity.percentage());
                    paired[old.index] = None;
                    paired[new.index] = Some(Pair::Renamed {
                        old: old.side.clone(),
                        new: new.side.clone(),
                        percent,
                    });
                }
                ControlFlow::Continue(())
            },
            &mut blobs,
            &objects,
            |_| Ok::<_, Infallible>(()),
            tracker::Context::default(),
        );
        objects.conclude("a file that may have been renamed", outcome)?;
        Ok(paired.into_iter().flatten().collect())
    }
}
