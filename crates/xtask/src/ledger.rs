//! Holds the tests to producing every diagnostic code.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Shell, TempDir};

use crate::catalog::{Catalog, text};

/// The testkit adds a line to this file for each code that a test gets back.
pub(crate) struct Ledger {
    path: PathBuf,
    _folder: TempDir,
}

impl Ledger {
    pub(crate) fn open(shell: &Shell) -> Result<Self> {
        let folder = shell.create_temp_dir()?;
        let path = folder.path().join("codes");
        shell.write_file(&path, "")?;
        shell.set_var("REVIEWPROOF_TEST_CODES", &path);
        Ok(Self { path, _folder: folder })
    }

    pub(crate) fn has_every_code(&self, shell: &Shell, catalog: &Catalog) -> Result<()> {
        let lines = shell.read_file(&self.path)?;
        let produced: BTreeSet<_> = lines.lines().collect();
        let codes = catalog.codes.iter().map(|code| text(&code["code"]));
        let missing: Vec<_> = codes.filter(|code| !produced.contains(code)).collect();
        ensure!(missing.is_empty(), "no test produces {}: add one for each", missing.join(", "));
        Ok(())
    }
}
