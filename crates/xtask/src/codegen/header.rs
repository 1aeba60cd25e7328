//! The C header.

use anyhow::{Error, Result};
use xshell::Shell;

use super::NOTICE;

pub(super) fn text(shell: &Shell) -> Result<String> {
    let package = shell.current_dir().join("bindings/c");
    let mut config =
        cbindgen::Config::from_file(package.join("cbindgen.toml")).map_err(Error::msg)?;
    config.autogen_warning = Some(format!("/* {NOTICE} */"));
    let builder = cbindgen::Builder::new().with_config(config).with_src(package.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate()?.write(&mut header);
    // A Markdown heading, which Clippy asks for, reads oddly in C.
    Ok(String::from_utf8(header)?.replace(" * # Safety\n * ", " * "))
}
