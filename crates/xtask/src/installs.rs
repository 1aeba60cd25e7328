//! `cargo xtask installs`: tries each way to install, in an empty folder outside the checkout.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::archive;
use crate::dist::{self, Dist};
use crate::sample::{C_EXAMPLE, CORE_EXAMPLE, RUST_EXAMPLE, Sample};

/// A way to install. The Git routes take the last commit, and the others the files as they are.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Route {
    /// The archive of the binary, unpacked as `cargo binstall` is told to.
    Archive,
    /// `npm install` of the tarball, with no Rust on PATH.
    NpmTarball,
    /// A C program, linked to the shared library through pkg-config.
    CShared,
    /// A C program, linked to the static library through pkg-config.
    CStatic,
    /// The README's first command for a clone.
    Example,
    /// `npm install git+file://…`
    NpmGit,
    /// `cargo install --git`
    CargoInstall,
    /// A crate that depends on ours by its Git URL.
    CargoDependency,
    /// A crate that depends on the core alone.
    CoreDependency,
    /// The crates as they would be published.
    CargoPackage,
}

impl Route {
    fn is_prebuilt(self) -> bool {
        matches!(self, Self::Archive | Self::NpmTarball | Self::CShared | Self::CStatic)
    }
}

const NODE_PROGRAM: &str = r#"#!/usr/bin/env node
import { validateApprovalSummary } from "reviewproof";
const [head_sha, path] = process.argv.slice(2);
const report = await validateApprovalSummary({ head_sha, approval_summary: { path } });
if (report.ok) console.log(report.result.gate_result);
else console.error(report.diagnostics);
process.exitCode = report.ok ? 0 : 1;
"#;

struct Trial<'a> {
    checkout: &'a Shell,
    url: String,
    commit: String,
    sample: Sample,
    dist: Option<Dist>,
}

pub(crate) fn run(checkout: &Shell, routes: &[Route]) -> Result<()> {
    let routes = if routes.is_empty() { Route::value_variants() } else { routes };
    let needs_dist = routes.iter().any(|route| route.is_prebuilt());
    let trial = Trial {
        checkout,
        url: format!("file://{}", checkout.current_dir().display()),
        commit: cmd!(checkout, "git rev-parse HEAD").read()?,
        sample: Sample::new(checkout)?,
        dist: needs_dist.then(|| dist::run(checkout, None)).transpose()?,
    };
    for &route in routes {
        let (folder, build) = (checkout.create_temp_dir()?, checkout.create_temp_dir()?);
        let (user, began) = (Shell::new()?, Instant::now());
        user.change_dir(folder.path());
        // Each route compiles from nothing, as it does for a user.
        user.set_var("CARGO_TARGET_DIR", build.path());
        trial.follow(route, &user).with_context(|| format!("{route:?} failed"))?;
        println!("ok: {route:?}, in {} s", began.elapsed().as_secs());
    }
    Ok(())
}

impl Trial<'_> {
    fn follow(&self, route: Route, user: &Shell) -> Result<()> {
        let (Self { url, commit, .. }, here) = (self, user.current_dir());
        match route {
            Route::Archive => {
                let (name, binary) = archive::as_announced(self.checkout)?;
                user.copy_file(&self.dist()?.archive, ".")?;
                cmd!(user, "tar -xzf {name}").run()?;
                self.sample.validates(&here.join(binary))
            }
            Route::NpmTarball => {
                let tarball = self.dist()?.tarball.clone();
                let _path = user.push_env("PATH", without_rust(user)?);
                self.npm(user, &tarball.to_string_lossy())
            }
            Route::Example => {
                cmd!(user, "git clone --quiet {url} .").run()?;
                let readme = user.read_file("README.md")?;
                let command = readme.lines().find(|line| line.starts_with("cargo run "));
                let command = command.context("the README has no `cargo run`")?;
                Ok(cmd!(user, "sh -c {command}").run()?)
            }
            Route::NpmGit => self.npm(user, &format!("git+{url}#{commit}")),
            Route::CShared => self.c(user, "$(pkg-config --libs reviewproof) -Wl,-rpath,$libdir", true),
            Route::CStatic => self.c(
                user,
                "$libdir/libreviewproof.a $(pkg-config --static --libs-only-l reviewproof | sed s/-lreviewproof//)",
                false,
            ),
            Route::CargoInstall => {
                cmd!(user, "cargo install --locked --git {url} --rev {commit} --root . reviewproof").run()?;
                self.sample.validates(&here.join("bin/reviewproof"))
            }
            Route::CargoDependency => {
                self.dependent(user, &["reviewproof", "--no-default-features"], RUST_EXAMPLE)
            }
            Route::CoreDependency => self.dependent(user, &["reviewproof-core"], CORE_EXAMPLE),
            Route::CargoPackage => {
                let crates = ["-previewproof-core", "-previewproof-git", "-previewproof"];
                Ok(cmd!(self.checkout, "cargo package --locked {crates...}").run()?)
            }
        }
    }

    fn dist(&self) -> Result<&Dist> {
        self.dist.as_ref().context("the route is not listed as prebuilt")
    }

    /// Builds `example` as a crate whose only dependency is what `cargo add` makes of `added`.
    fn dependent(&self, user: &Shell, added: &[&str], example: &str) -> Result<()> {
        let Self { url, commit, .. } = self;
        cmd!(user, "cargo init --name gate --vcs none").run()?;
        cmd!(user, "cargo add {added...} --git {url} --rev {commit}").run()?;
        user.copy_file(self.checkout.current_dir().join(example), "src/main.rs")?;
        cmd!(user, "cargo install --debug --path . --root .").run()?;
        self.sample.passes_gate(user.current_dir().join("bin/gate"))
    }

    /// Installs `package`, and uses its bin, its skill through a link, and its module.
    fn npm(&self, user: &Shell, package: &str) -> Result<()> {
        user.write_file("package.json", "{}")?;
        user.write_file("gate.mjs", NODE_PROGRAM)?;
        cmd!(user, "npm install --no-audit --no-fund {package}").run()?;
        cmd!(user, "chmod +x gate.mjs").run()?;
        cmd!(user, "ln -s node_modules/reviewproof/bindings/node/skill/play-validate-review-artifacts skill").run()?;

        let here = user.current_dir();
        self.sample.validates(&here.join("node_modules/.bin/reviewproof"))?;
        self.sample.validates(&here.join("skill/scripts/review-artifacts.sh"))?;
        self.sample.passes_gate(here.join("gate.mjs"))
    }

    /// Builds the example against a copy of the prefix, which also shows that it can be moved.
    fn c(&self, user: &Shell, libraries: &str, shared: bool) -> Result<()> {
        let (prefix, here) = (self.dist()?.prefix.clone(), user.current_dir());
        cmd!(user, "cp -R -P {prefix} prefix").run()?;
        user.copy_file(self.checkout.current_dir().join(C_EXAMPLE), "gate.c")?;
        user.set_var("PKG_CONFIG_PATH", here.join("prefix/lib/pkgconfig"));
        let script = format!(
            "libdir=$(pkg-config --variable=libdir reviewproof)
            cc gate.c -o gate $(pkg-config --cflags reviewproof) {libraries}"
        );
        cmd!(user, "sh -ec {script}").run()?;

        // A system without the development files has only the soname, and a static link needs neither.
        let plain = format!("prefix/lib/libreviewproof{}", std::env::consts::DLL_SUFFIX);
        ensure!(here.join(&plain).is_symlink(), "{plain} is not a link to the soname");
        user.remove_path(if shared { &plain } else { "prefix/lib" })?;
        self.sample.passes_gate(here.join("gate"))?;
        self.sample.validates(&here.join("prefix/bin/reviewproof"))
    }
}

fn without_rust(shell: &Shell) -> Result<std::ffi::OsString> {
    let path = shell.var_os("PATH").context("PATH is not set")?;
    let has_rust = |folder: &PathBuf| Path::exists(&folder.join("cargo"));
    Ok(std::env::join_paths(std::env::split_paths(&path).filter(|folder| !has_rust(folder)))?)
}
