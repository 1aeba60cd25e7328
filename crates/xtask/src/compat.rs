//! `cargo xtask compat`: runs the last release's manual and examples on today's build.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::c::{self, C99};
use crate::sample::{C_EXAMPLE, RUST_EXAMPLE, Sample};
use crate::workspace::{self, PRODUCT};

/// The last release.
const RELEASED: &str = "4bf71da";

/// What its users read and copy.
const MANUAL: &[&str] = &[
    "README.md",
    "docs",
    "plugin/skills",
    "bindings/c/examples",
    "bindings/node/examples",
    "bindings/node/tests/types.cts",
    "bindings/node/tests/types.mts",
    "bindings/node/tsconfig.json",
    "crates/reviewproof/examples",
];

/// The crates that the Rust examples use.
const RUST_CRATES: [&str; 3] = ["reviewproof", "reviewproof_testkit", "serde_json"];

pub(crate) fn run(shell: &Shell) -> Result<()> {
    let folder = shell.create_temp_dir()?;
    let manual = folder.path();
    extract(shell, RELEASED, manual)?;

    let build = cmd!(shell, "cargo build {PRODUCT...} --lib --bins --tests --locked");
    let messages = build.arg("--message-format=json-render-diagnostics").read()?;
    let built = workspace::target(shell)?.join("debug");

    // The tests that run today's manual run the one that this names instead.
    shell.set_var("REVIEWPROOF_TEST_MANUAL", manual);
    let pages = cmd!(shell, "cargo test {PRODUCT...} --locked --test it docs::").read();
    ensure!(pages?.contains("1 passed"), "the test of the manual's pages did not run");

    let sample = Sample::new(shell)?;
    let libraries = libraries(&messages)?;
    let rust = |source: &str| compile_rust(shell, &built, &libraries, &manual.join(source));
    sample.passes_gate(rust(RUST_EXAMPLE)?)?;
    let review = rust("crates/reviewproof/examples/review.rs")?;
    cmd!(shell, "{review}").ignore_stdout().run()?;

    let source = manual.join(C_EXAMPLE);
    sample.passes_gate(c::compile(shell, &built, C99, &source.to_string_lossy(), "released")?)?;

    node(shell, &built, manual)
}

/// Copies the manual of `commit` from Git's history into `folder`.
fn extract(shell: &Shell, commit: &str, folder: &Path) -> Result<()> {
    let revision = format!("{commit}^{{commit}}");
    let find = cmd!(shell, "git rev-parse --quiet --verify {revision}").quiet().ignore_stderr();
    let id = find.read().ok().with_context(|| {
        format!(
            "this clone lacks the released commit {commit}, so its manual cannot be run: \
             get the whole history with `git fetch --unshallow`, or clone it again"
        )
    })?;
    let archive = folder.join("manual.tar");
    cmd!(shell, "git archive --output={archive} {id} {MANUAL...}").run()?;
    Ok(cmd!(shell, "tar -xf {archive} -C {folder}").run()?)
}

/// The `--extern` flags for [`RUST_CRATES`], from the `messages` of Cargo's build. A package of
/// their own would have other features, and so compile every dependency again.
fn libraries(messages: &str) -> Result<Vec<String>> {
    let messages = messages.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let flag = |name: &str| {
        let of_crate = messages.iter().filter(|it| it["target"]["name"] == name);
        let files = of_crate.filter_map(|it| it["filenames"].as_array()).flatten();
        let library = files.filter_map(Value::as_str).find(|file| file.ends_with(".rlib"));
        Ok(format!("--extern={name}={}", library.with_context(|| format!("{name} is not built"))?))
    };
    RUST_CRATES.into_iter().map(flag).collect()
}

fn compile_rust(
    shell: &Shell,
    built: &Path,
    libraries: &[String],
    source: &Path,
) -> Result<PathBuf> {
    let program = source.with_extension(std::env::consts::EXE_EXTENSION);
    cmd!(shell, "rustc --edition=2024 -Ldependency={built}/deps {libraries...} {source}")
        .arg("-o")
        .arg(&program)
        .run()?;
    Ok(program)
}

/// Runs the Node examples, the page on Node and the skills, and checks the examples' types.
fn node(shell: &Shell, built: &Path, manual: &Path) -> Result<()> {
    workspace::prepare_node(shell, built)?;
    let (root, modules) = (shell.current_dir(), shell.create_dir(manual.join("node_modules"))?);
    cmd!(shell, "ln -s {root} {modules}/reviewproof").run()?;
    cmd!(shell, "ln -s {root}/node_modules/@types {modules}/@types").run()?;
    // The release took `gitlab` for its example of a dialect that there is not.
    let types = manual.join("bindings/node/tests/types.mts");
    shell.write_file(
        &types,
        shell.read_file(&types)?.replace(r#"dialect: "gitlab""#, r#"dialect: "svn""#),
    )?;
    cmd!(shell, "node_modules/.bin/tsc --project {manual}/bindings/node").run()?;

    let _folder = shell.push_dir("bindings/node/tests");
    Ok(cmd!(shell, "node --test --test-reporter=spec examples.test.mjs plugin.test.mjs").run()?)
}

#[test]
fn a_clone_without_the_released_commit_is_told_so() -> Result<()> {
    let shell = Shell::new()?;
    let folder = shell.create_temp_dir()?;
    shell.change_dir(folder.path());
    cmd!(shell, "git init --quiet").run()?;

    let refusal = extract(&shell, RELEASED, folder.path()).err().context("it did not fail")?;

    assert!(refusal.to_string().contains(&format!("lacks the released commit {RELEASED}")));
    Ok(())
}
