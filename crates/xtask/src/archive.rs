//! The archive of the binary alone, which `cargo binstall` and the action fetch from a release.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::workspace::{self, LICENCES};

/// Packs `binary` into `folder`.
pub(crate) fn pack(shell: &Shell, binary: &Path, folder: &Path) -> Result<PathBuf> {
    let name = format!("reviewproof-{}", host_target(shell)?);
    let scratch = shell.create_temp_dir()?;
    let content = scratch.path().join(&name);
    shell.copy_file(binary, shell.create_dir(content.join("bin"))?)?;
    LICENCES.iter().try_for_each(|licence| shell.copy_file(licence, &content))?;

    // GNU tar would take a Windows drive in the archive's path for a host.
    let _scratch = shell.push_dir(scratch.path());
    let archive = format!("{name}.tar.gz");
    cmd!(shell, "tar -czf {archive} {name}").run()?;
    shell.copy_file(&archive, folder)?;
    Ok(folder.join(archive))
}

/// The archive's name and the binary's path in it, as the manifest tells them to `cargo binstall`.
pub(crate) fn as_announced(shell: &Shell) -> Result<(String, String)> {
    let metadata = workspace::metadata(shell)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|it| it["name"] == "reviewproof").context("no `reviewproof`")?;
    let target = host_target(shell)?;
    let filled = |key: &str| -> Result<String> {
        let template = package["metadata"]["binstall"][key].as_str();
        let template = template.with_context(|| format!("binstall's `{key}` is not set"))?;
        let values = [("target", &*target), ("bin", "reviewproof"), ("binary-ext", EXE_SUFFIX)];
        Ok(values.iter().fold(template.to_owned(), |text, (name, value)| {
            text.replace(&format!("{{ {name} }}"), value)
        }))
    };
    let url = filled("pkg-url")?;
    Ok((url.rsplit('/').next().unwrap_or(&url).to_owned(), filled("bin-dir")?))
}

fn host_target(shell: &Shell) -> Result<String> {
    Ok(cmd!(shell, "rustc --print=host-tuple").read()?)
}
