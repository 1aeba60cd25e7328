//! What GitHub, GitLab and Gitea say and take.

pub(crate) mod github;
pub(crate) mod gitlab;

use std::borrow::Cow;

use crate::git::{Dialect, Hunk};

keywords! {
    /// A service that hosts pull requests.
    #[derive(Default)]
    pub enum Forge {
        /// GitHub, and GitHub Enterprise Server.
        #[default]
        Github = "github",
        /// GitLab.
        Gitlab = "gitlab",
        /// Gitea, and Forgejo.
        Gitea = "gitea",
    }
}

/// The size of one file's patch.
#[derive(Clone, Copy)]
pub(crate) struct PatchSize {
    pub(crate) lines: u64,
    pub(crate) bytes: usize,
}

impl Forge {
    /// The settings that give the files and the edits that it shows.
    pub(crate) fn dialect(self) -> Dialect {
        if self == Self::Gitlab { Dialect::Gitlab } else { Dialect::Github }
    }

    /// The hunks that it shows, from those of GitHub. The others do not join hunks a line apart.
    pub(crate) fn hunks(self, github: &[Hunk]) -> Cow<'_, [Hunk]> {
        if self == Self::Github {
            return github.into();
        }
        let split = |hunk: &Hunk| {
            Vec::from_iter(Hunk::around(&hunk.edits, hunk.old_range(), Dialect::Canonical))
        };
        github.iter().flat_map(split).collect()
    }

    /// The largest patch that it shows, and so takes comments on, with its default settings.
    pub(crate) fn largest_patch(self) -> PatchSize {
        match self {
            Self::Github => PatchSize { lines: 20_000, bytes: 500_000 },
            Self::Gitlab => PatchSize { lines: 50_000, bytes: 200 << 10 },
            Self::Gitea => PatchSize { lines: u64::MAX, bytes: usize::MAX },
        }
    }

    /// The most characters in the text of a comment or a review.
    pub(crate) fn body_chars(self) -> usize {
        match self {
            Self::Github => github::review::BODY_CHARS,
            Self::Gitlab => 1_000_000,
            // It states no limit. This much is known to be taken.
            Self::Gitea => 200_000,
        }
    }

    /// The most lines that one suggestion can replace.
    pub(crate) fn suggestion_lines(self) -> u64 {
        match self {
            Self::Github => u64::MAX,
            Self::Gitlab => 101,
            Self::Gitea => 0,
        }
    }
}
