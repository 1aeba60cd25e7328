//! The one way in which a `git` process is started.

use std::process::{Command, Stdio};

use reviewproof_core::{Error, Result, codes};

use crate::Repo;
use crate::environment::join_list;

/// `git` with no configuration, attributes or `GIT_*` variable from outside, and no way to fetch.
pub(crate) fn hardened_git() -> Command {
    let mut git = Command::new("git");
    git.env_clear().stdin(Stdio::null());
    git.envs(
        ["PATH", "SYSTEMROOT"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))),
    );
    git.envs([
        ("LC_ALL", "C"),
        ("GIT_ATTR_NOSYSTEM", "1"),
        // Git for Windows knows this name too, and some builds of it fail on `NUL`.
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_NO_LAZY_FETCH", "1"),
        ("GIT_NO_REPLACE_OBJECTS", "1"),
        ("GIT_OPTIONAL_LOCKS", "0"),
        ("GIT_ALLOW_PROTOCOL", "none"),
    ]);
    git.args(["-c", "core.fsmonitor=false"]);
    git
}

pub(crate) fn unavailable(why: &str, cause: impl std::fmt::Display) -> Error {
    let message = format!("`git` is needed {why}, and failed: {cause}");
    Error::new(
        codes::GIT_UNAVAILABLE,
        message,
        "put a current `git` on PATH, and let it write to the temporary folder",
    )
}

impl Repo {
    /// Runs `git`, which is needed for the reason `why`. Status 1 is an answer, not a failure.
    pub(crate) fn run_git(&self, why: &str, git: &mut Command) -> Result<std::process::Output> {
        self.processes.update(|count| count + 1);
        let output = git.output().map_err(|error| unavailable(why, error))?;
        match output.status.code() {
            Some(0 | 1) => Ok(output),
            _ => Err(unavailable(why, String::from_utf8_lossy(&output.stderr).trim())),
        }
    }

    /// What a read-only `git` command prints in this repository, or `None` if it answers "no".
    pub(crate) fn ask_git(&self, why: &str, args: &[&str]) -> Result<Option<Vec<u8>>> {
        let mut git = hardened_git();
        git.env("GIT_DIR", self.gix.git_dir())
            .env("GIT_OBJECT_DIRECTORY", self.objects.own_folder())
            .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", join_list(self.objects.alternate_folders()));
        let output = self.run_git(why, git.args(args))?;
        Ok(output.status.success().then_some(output.stdout))
    }
}
