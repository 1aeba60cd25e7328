//! Whether, and how hard, renames are looked for.

use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result, codes};

use crate::Repo;

/// Git's default for `diff.renameLimit`.
const DEFAULT_LIMIT: usize = 1000;
const GIT_PERCENT: u8 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Detection {
    Off,
    /// Files that differ are compared unless sources times destinations exceed `limit` squared; 0 is
    /// no limit. With `copies`, a file that stays is a source too.
    On {
        copies: bool,
        limit: usize,
        /// The least similarity.
        percent: u8,
    },
}

impl Detection {
    pub(crate) const CANONICAL: Self = Self::On { copies: false, limit: 0, percent: GIT_PERCENT };
    pub(crate) const GITLAB: Self = Self::On { copies: false, limit: 0, percent: 30 };

    /// The same detection in its plainest form for so many files, so that equal work is cached once.
    pub(crate) fn simplified(self, files: usize) -> Self {
        match self {
            Self::On { copies, limit, percent } if files <= limit => {
                Self::On { copies, limit: 0, percent }
            }
            other => other,
        }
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
            percent: GIT_PERCENT,
        })
    }
}
