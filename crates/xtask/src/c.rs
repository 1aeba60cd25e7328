//! Tests of the C library, as a C programmer meets it.

use std::collections::BTreeSet;
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::sample::{C_EXAMPLE, Sample};

pub(crate) const HEADER: &str = "include/reviewproof.h";
pub(crate) const C99: &[&str] = &["cc", "-std=c99"];
const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-Werror", "-pedantic"];

/// Tests the libraries in `built`, and leaves the test programs in its folder `c`.
pub(crate) fn test(shell: &Shell, built: &Path, sample: &Sample) -> Result<()> {
    if cfg!(windows) {
        eprintln!("skipped: the C tests need POSIX threads");
        return Ok(());
    }
    let compile = |compiler, source, name| compile(shell, built, compiler, source, name);

    Header::read(shell)?
        .matches_exports(shell, &built.join(format!("libreviewproof{DLL_SUFFIX}")))?;
    sample.passes_gate(compile(C99, C_EXAMPLE, "gate")?)?;
    sample.passes_gate(compile(&["c++", "-std=c++11", "-xc++"], C_EXAMPLE, "gate++")?)?;
    sample.validates(&compile(C99, "bindings/c/tests/command_line.c", "command-line")?)?;

    let api = compile(C99, "bindings/c/tests/api.c", "api")?;
    let head = cmd!(sample.shell, "git rev-parse HEAD").read()?;
    // Valgrind runs one thread at a time, so the threads need a run without it too.
    cmd!(sample.shell, "{api} {head} 50").run()?;
    if cmd!(shell, "valgrind --version").quiet().ignore_stderr().read().is_err() {
        eprintln!("skipped: install valgrind to check the C tests' use of memory");
        return Ok(());
    }
    Ok(cmd!(sample.shell, "valgrind --quiet --error-exitcode=1 --leak-check=full {api} {head} 1")
        .run()?)
}

/// Links `source` to the shared library in `built`, as the program `c/NAME` there.
pub(crate) fn compile(
    shell: &Shell,
    built: &Path,
    compiler: &[&str],
    source: &str,
    name: &str,
) -> Result<PathBuf> {
    let program = shell.create_dir(built.join("c"))?.join(name);
    cmd!(shell, "env {compiler...} {STRICT...} -g -pthread -Iinclude {source} -o {program}")
        .args([format!("-L{}", built.display()), format!("-Wl,-rpath,{}", built.display())])
        .arg("-lreviewproof")
        .run()?;
    Ok(program)
}

/// The text of the C header.
pub(crate) struct Header(String);

impl Header {
    pub(crate) fn read(shell: &Shell) -> Result<Self> {
        Ok(Self(shell.read_file(HEADER)?))
    }

    pub(crate) fn abi_version(&self) -> Result<&str> {
        let mut lines = self.0.lines();
        let version = lines.find_map(|line| line.strip_prefix("#define REVIEWPROOF_ABI_VERSION "));
        version.context("the header has no ABI version")
    }

    pub(crate) fn functions(&self) -> BTreeSet<&str> {
        let called =
            self.0.lines().filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
        called.filter(|name| name.starts_with("reviewproof_")).collect()
    }

    /// Fails unless the shared `library` exports each of these functions, and nothing else.
    pub(crate) fn matches_exports(&self, shell: &Shell, library: &Path) -> Result<()> {
        let flags = if cfg!(target_os = "macos") { ["-g", "-U"] } else { ["-D", "--defined-only"] };
        let symbols = cmd!(shell, "nm {flags...} {library}").read()?;
        let names = symbols.lines().filter_map(|line| line.split_whitespace().next_back());
        let exported: BTreeSet<_> = names.map(|name| name.trim_start_matches('_')).collect();

        let odd = &exported ^ &self.functions();
        ensure!(odd.is_empty(), "only one of the library and the header has {odd:?}");
        Ok(())
    }
}
