//! `cargo xtask dist`

use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::c::{HEADER, Header};
use crate::workspace::{self, LICENCES, NPM};
use crate::{archive, wasm};

/// What was laid out.
pub(crate) struct Dist {
    pub(crate) prefix: PathBuf,
    pub(crate) archive: PathBuf,
    pub(crate) tarball: PathBuf,
}

pub(crate) fn run(shell: &Shell, prefix: Option<&Path>) -> Result<Dist> {
    let target = workspace::target(shell)?;
    let (built, dist) = (target.join("dist"), target.join("packages"));
    let prefix = prefix.map_or(Ok(dist.join("prefix")), std::path::absolute)?;
    let version = workspace::version(shell)?;
    shell.remove_path(&dist)?;
    shell.create_dir(&dist)?;

    // In turn, because on Windows the binary and the C library both write `reviewproof.pdb`.
    let build =
        |packages: &[&str]| cmd!(shell, "cargo build --profile dist --locked {packages...}").run();
    build(&["-previewproof", "-previewproof-node"])?;
    build(&["-previewproof-c"])?;
    let binary = format!("reviewproof{EXE_SUFFIX}");
    install(shell, &built.join(&binary), &prefix.join("bin").join(&binary))?;
    let archive = archive::pack(shell, &built.join(binary), &dist)?;
    install(shell, HEADER.as_ref(), &prefix.join(HEADER))?;
    for licence in LICENCES {
        install(shell, licence.as_ref(), &prefix.join("share/doc/reviewproof").join(licence))?;
    }
    let system = system_libraries(shell)?;
    install_libraries(shell, &built, &prefix, &system)?;
    let package = pkg_config(&version, &system);
    shell.write_file(prefix.join("lib/pkgconfig/reviewproof.pc"), package)?;

    workspace::place_addon(shell, &built)?;
    wasm::build(shell, &["--optional"])?;
    cmd!(shell, "node bindings/node/scripts/packages.js {dist}/npm").run()?;
    cmd!(shell, "{NPM} pack {dist}/npm/reviewproof --loglevel=warn --pack-destination {dist}")
        .run()?;
    let tarball = dist.join(format!("reviewproof-{version}.tgz"));
    eprintln!("laid out {}", prefix.display());
    eprintln!("packed {}\npacked {}", archive.display(), tarball.display());
    Ok(Dist { prefix, archive, tarball })
}

/// Makes a new file, since writing over a library would crash the programs that have it loaded.
fn install(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    shell.create_dir(to.parent().context("no folder to install into")?)?;
    shell.remove_path(to)?;
    Ok(shell.copy_file(from, to)?)
}

/// The shared library gets its soname only here. With one in `target/`, a program that is linked there
/// would look for a file that Cargo does not make.
fn install_libraries(shell: &Shell, built: &Path, prefix: &Path, system: &str) -> Result<()> {
    let lib = prefix.join("lib");
    let copy = |name: &str, folder: &Path| install(shell, &built.join(name), &folder.join(name));
    if cfg!(windows) {
        copy("reviewproof.dll", &prefix.join("bin"))?;
        copy("reviewproof.dll.lib", &lib)?;
        return copy("reviewproof.lib", &lib);
    }
    copy("libreviewproof.a", &lib)?;

    let header = Header::read(shell)?;
    let (plain, abi) = (format!("libreviewproof{DLL_SUFFIX}"), header.abi_version()?);
    let soname = if cfg!(target_os = "macos") {
        let name = format!("libreviewproof.{abi}.dylib");
        install(shell, &built.join(&plain), &lib.join(&name))?;
        cmd!(shell, "install_name_tool -id @rpath/{name} {lib}/{name}").run()?;
        name
    } else {
        // Linking the archive takes seconds, and asking Cargo again would take minutes.
        let (name, exports) = (format!("{plain}.{abi}"), built.join("reviewproof.map"));
        shell.write_file(&exports, "{ global: reviewproof_*; local: *; };\n")?;
        shell.remove_path(lib.join(&name))?;
        cmd!(shell, "cc -shared -o {lib}/{name} -Wl,-soname,{name} -Wl,--version-script={exports}")
            .arg("-Wl,--gc-sections,--as-needed,--strip-debug,--no-undefined,-z,relro,-z,now")
            .args(header.functions().iter().map(|function| format!("-Wl,-u,{function}")))
            .arg(lib.join("libreviewproof.a"))
            .args(system.split_whitespace())
            .quiet()
            .run()?;
        name
    };
    header.matches_exports(shell, &lib.join(&soname))?;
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
