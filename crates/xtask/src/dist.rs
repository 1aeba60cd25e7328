//! `cargo xtask dist`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::c::HEADER;
use crate::workspace::{self, NPM, PRODUCT};

/// What was laid out.
pub(crate) struct Dist {
    pub(crate) prefix: PathBuf,
    pub(crate) tarball: PathBuf,
}

pub(crate) fn run(shell: &Shell, prefix: Option<&Path>) -> Result<Dist> {
    let target = workspace::target(shell)?;
    let (built, dist) = (target.join("release"), target.join("dist"));
    let prefix = prefix.map_or(Ok(dist.join("prefix")), std::path::absolute)?;
    let version = workspace::version(shell)?;
    shell.remove_path(&dist)?;
    shell.create_dir(&dist)?;

    cmd!(shell, "cargo build --release {PRODUCT...} --locked").run()?;
    let binary = format!("reviewproof{}", std::env::consts::EXE_SUFFIX);
    install(shell, &built.join(&binary), &prefix.join("bin").join(binary))?;
    install(shell, HEADER.as_ref(), &prefix.join(HEADER))?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        install(shell, licence.as_ref(), &prefix.join("share/doc/reviewproof").join(licence))?;
    }
    install_libraries(shell, &built, &prefix)?;
    let package = pkg_config(&version, &system_libraries(shell)?);
    shell.write_file(prefix.join("lib/pkgconfig/reviewproof.pc"), package)?;

    workspace::place_addon(shell, &built)?;
    cmd!(shell, "{NPM} pack --ignore-scripts --loglevel=warn --pack-destination {dist}").run()?;
    let tarball = dist.join(format!("reviewproof-{version}.tgz"));
    eprintln!("laid out {}\npacked {}", prefix.display(), tarball.display());
    Ok(Dist { prefix, tarball })
}

/// Makes a new file, since writing over a library would crash the programs that have it loaded.
fn install(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    shell.create_dir(to.parent().context("no folder to install into")?)?;
    shell.remove_path(to)?;
    Ok(shell.copy_file(from, to)?)
}

#[cfg(windows)]
fn install_libraries(shell: &Shell, built: &Path, prefix: &Path) -> Result<()> {
    [("bin", "reviewproof.dll"), ("lib", "reviewproof.dll.lib"), ("lib", "reviewproof.lib")]
        .iter()
        .try_for_each(|(folder, name)| {
            install(shell, &built.join(name), &prefix.join(folder).join(name))
        })
}

/// Links the shared library again, with its soname. Cargo's own has none, because a program that is
/// linked against `target/` would then look for a file that is not there.
#[cfg(unix)]
fn install_libraries(shell: &Shell, built: &Path, prefix: &Path) -> Result<()> {
    let header = shell.read_file(HEADER)?;
    let abi = header
        .lines()
        .find_map(|line| line.strip_prefix("#define REVIEWPROOF_ABI_VERSION "))
        .context("the header has no ABI version")?;
    let (plain, soname, flag) = if cfg!(target_os = "macos") {
        ("libreviewproof.dylib", format!("libreviewproof.{abi}.dylib"), "-install_name,@rpath/")
    } else {
        ("libreviewproof.so", format!("libreviewproof.so.{abi}"), "-soname,")
    };
    let lib = prefix.join("lib");
    install(shell, &built.join("libreviewproof.a"), &lib.join("libreviewproof.a"))?;

    // Cargo leaves the new library where its own was, so its own is put back.
    let (own, kept) = (built.join(plain), built.join(format!("{plain}.kept")));
    install(shell, &own, &kept)?;
    cmd!(shell, "cargo rustc --release --locked --package reviewproof-c --crate-type cdylib")
        .args(["--", &format!("-Clink-arg=-Wl,{flag}{soname}")])
        .run()?;
    install(shell, &own, &lib.join(&soname))?;
    std::fs::rename(kept, own)?;
    crate::c::exports_match_the_header(shell, &lib.join(&soname))?;
    Ok(cmd!(shell, "ln -sf {soname} {lib}/{plain}").run()?)
}

/// What a static link needs besides our archive, which is what Rust's standard library needs.
fn system_libraries(shell: &Shell) -> Result<String> {
    let scratch = shell.create_temp_dir()?;
    let archive = scratch.path().join("empty.a");
    let notes =
        cmd!(shell, "rustc --crate-type=staticlib --print=native-static-libs -o {archive} -")
            .stdin("")
            .read_stderr()?;
    let libraries = notes.lines().find_map(|line| line.split_once("native-static-libs: "));
    Ok(libraries.context("rustc names no system libraries")?.1.to_owned())
}

/// Its paths count from the file itself, so the prefix can be moved.
fn pkg_config(version: &str, system_libraries: &str) -> String {
    format!(
        "\
prefix=${{pcfiledir}}/../..
includedir=${{prefix}}/include
libdir=${{prefix}}/lib

Name: reviewproof
Description: Checks what code reviewers claim against Git, in process
Version: {version}
Cflags: -I${{includedir}}
Libs: -L${{libdir}} -lreviewproof
Libs.private: {system_libraries}
"
    )
}
