//! A reviewed repository, in which the examples are run.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, TempDir, cmd};

pub(crate) const C_EXAMPLE: &str = "bindings/c/examples/gate.c";
pub(crate) const CORE_EXAMPLE: &str = "crates/testkit/examples/core_gate.rs";
pub(crate) const RUST_EXAMPLE: &str = "crates/reviewproof/examples/gate.rs";

const SUMMARY: &str = ".ephemeral/topic-approval-summary.json";

/// What `crates/testkit/sample-review.sh` makes.
pub(crate) struct Sample {
    /// A shell in the repository.
    pub(crate) shell: Shell,
    head: String,
    _folder: TempDir,
}

impl Sample {
    pub(crate) fn new(checkout: &Shell) -> Result<Self> {
        let folder = checkout.create_temp_dir()?;
        let script = checkout.current_dir().join("crates/testkit/sample-review.sh");
        let shell = Shell::new()?;
        shell.change_dir(folder.path());
        let head = cmd!(shell, "bash {script}").read()?;
        Ok(Self { shell, head, _folder: folder })
    }

    /// Holds a `gate` example to its job: `PROGRAM HEAD SUMMARY` prints `passing`, or the faults.
    pub(crate) fn passes_gate(&self, program: impl AsRef<Path>) -> Result<()> {
        let Self { shell, .. } = self;
        self.judges(|head| cmd!(shell, "{program} {head} {SUMMARY}"), "passing")
    }

    /// Holds a command line to the same job.
    pub(crate) fn validates(&self, program: &Path) -> Result<()> {
        let Self { shell, .. } = self;
        let command = |head: &str| {
            cmd!(shell, "{program} validate-approval-summary --surface branch-review").args([
                "--head-sha",
                head,
                "--approval-summary-file",
                SUMMARY,
                "--emit-gate-result",
            ])
        };
        self.judges(command, r#"{"terminal_state":"approved_with_nits","gate_result":"passing"}"#)
    }

    /// The summary must pass for the reviewed commit, and be refused for the one before.
    fn judges<'a>(&self, command: impl Fn(&str) -> Cmd<'a>, passing: &str) -> Result<()> {
        let printed = command(&self.head).read()?;
        ensure!(printed == passing, "`{}` printed `{printed}`", command(&self.head));

        let stale = command(&cmd!(self.shell, "git rev-parse main").read()?).ignore_status();
        let refusal = stale.output()?;
        ensure!(
            refusal.status.code() == Some(1) && !refusal.stderr.is_empty(),
            "`{stale}` did not refuse a stale summary: {refusal:?}"
        );
        Ok(())
    }
}
