//! `cargo xtask installs`: tries each way to install, in an empty folder outside the checkout.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::dist::{self, Dist};
use crate::sample::{C_EXAMPLE, RUST_EXAMPLE, Sample};
use crate::workspace;

/// A way to install. The Git routes take the last commit, and the others the files as they are.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Route {
    /// `npm install` of the tarball, with no Rust on PATH.
    NpmTarball,
    /// A C program, linked to the shared library through pkg-config.
    CShared,
    /// A C program, linked to the static library through pkg-config.
    CStatic,
    /// `npm install git+file://…`
    NpmGit,
    /// `cargo install --git`
    CargoInstall,
    /// A crate that depends on ours by its Git URL.
    CargoDependency,
    /// The crates as they would be published.
    CargoPackage,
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
    sample: Sample,
    dist: Option<Dist>,
}

pub(crate) fn run(checkout: &Shell, routes: &[Route]) -> Result<()> {
    let routes = if routes.is_empty() { Route::value_variants() } else { routes };
    let mut trial = Trial { checkout, sample: Sample::new(checkout)?, dist: None };
    for &route in routes {
        let (folder, user) = (checkout.create_temp_dir()?, Shell::new()?);
        user.change_dir(folder.path());
        // The routes that compile share their dependencies, and nothing with the checkout's build.
        user.set_var("CARGO_TARGET_DIR", workspace::target(checkout)?.join("installs"));
        trial.follow(route, &user).with_context(|| format!("{route:?} failed"))?;
        eprintln!("ok: {route:?}");
    }
    Ok(())
}

impl Trial<'_> {
    fn follow(&mut self, route: Route, user: &Shell) -> Result<()> {
        let (root, here) = (self.checkout.current_dir(), user.current_dir());
        let url = format!("file://{}", root.display());
        let commit = cmd!(self.checkout, "git rev-parse HEAD").read()?;
        match route {
            Route::NpmTarball => {
                let tarball = self.dist()?.tarball.clone();
                let _path = user.push_env("PATH", without_rust(user)?);
                self.npm(user, &tarball.to_string_lossy())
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
                cmd!(user, "cargo init --name gate --vcs none").run()?;
                cmd!(user, "cargo add reviewproof --no-default-features --git {url} --rev {commit}").run()?;
                user.copy_file(root.join(RUST_EXAMPLE), "src/main.rs")?;
                cmd!(user, "cargo install --debug --path . --root .").run()?;
                self.sample.passes_gate(here.join("bin/gate"))
            }
            Route::CargoPackage => {
                let crates = ["-previewproof-core", "-previewproof-git", "-previewproof"];
                Ok(cmd!(self.checkout, "cargo package --locked {crates...}").run()?)
            }
        }
    }

    fn dist(&mut self) -> Result<&Dist> {
        let dist = self.dist.take().map_or_else(|| dist::run(self.checkout, None), Ok)?;
        Ok(self.dist.insert(dist))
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
    fn c(&mut self, user: &Shell, libraries: &str, shared: bool) -> Result<()> {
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
