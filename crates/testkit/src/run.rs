//! Running programs.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// With a bare name and its own `PATH`, a command is started by `fork`, which is slow in a large
/// process and would be counted against `git` in the benchmarks.
static GIT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders)
        .map(|folder| folder.join("git"))
        .find(|git| git.is_file())
        .unwrap_or("git".into())
});

/// What a program did.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    /// Its exit status, or -1 if a signal ended it.
    pub status: i32,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: String,
}

impl Run {
    /// What a command did. Its diagnostic codes count as produced.
    pub fn new(status: i32, stdout: Vec<u8>, stderr: &[u8]) -> Self {
        let stderr = String::from_utf8_lossy(stderr).into_owned();
        crate::ledger::note_output(&stdout, &stderr);
        Self { status, stdout, stderr }
    }

    /// Standard output as text.
    pub fn text(&self) -> &str {
        str::from_utf8(&self.stdout).expect("stdout is UTF-8")
    }

    /// Standard output as JSON.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.text(), self.stderr))
    }

    /// The codes in the report on standard output.
    pub fn codes(&self) -> Vec<String> {
        let report = self.json();
        let diagnostics = report["diagnostics"].as_array().expect("a report");
        diagnostics.iter().map(|fault| fault["code"].as_str().expect("a code").to_owned()).collect()
    }

    /// Panics unless the status is 0.
    #[must_use]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", String::from_utf8_lossy(&self.stdout), self.stderr);
        self
    }
}

/// Runs `command` to its end, with `stdin` as its input.
pub fn run(command: &mut Command, stdin: &[u8]) -> Run {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A program may end without reading its input.
        scope.spawn(move || pipe.write_all(stdin).ok());
        child.wait_with_output().unwrap()
    });
    Run::new(output.status.code().unwrap_or(-1), output.stdout, &output.stderr)
}

/// `git` in `folder`, with a fixed author and time, and no configuration from outside.
pub fn git_command(folder: &Path) -> Command {
    let mut git = Command::new(&*GIT);
    git.current_dir(folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    git.envs([
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
        ("GIT_ATTR_NOSYSTEM", "1"),
        ("LC_ALL", "C"),
    ]);
    for role in ["AUTHOR", "COMMITTER"] {
        git.env(format!("GIT_{role}_NAME"), "Test")
            .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        git.env(format!("GIT_{role}_DATE"), "2026-01-01T00:00:00Z");
    }
    git.args([
        "-c",
        "core.fsync=none",
        "-c",
        "gc.auto=0",
        "-c",
        "maintenance.auto=false",
        "-c",
        "protocol.file.allow=always",
    ]);
    git
}

/// The trimmed output of a `git` command that must succeed.
pub fn git(folder: &Path, args: &[&str]) -> String {
    run(git_command(folder).args(args), b"").succeeded().text().trim_end().to_owned()
}
