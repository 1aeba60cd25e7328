//! Globs for files, as people write them in `.gitignore`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::text::quoted;
use crate::{Error, Result};

/// A glob with no `/` inside matches at any depth, and a folder stands for its files. `input` is their field.
pub(crate) fn compile(input: &'static str, written: &[impl AsRef<str>]) -> Result<GlobSet> {
    let wrong = |error: globset::Error| {
        let glob = quoted(error.glob().unwrap_or(input));
        let help = "write it as in `.gitignore`, such as `docs/` or `*.snap`";
        Error::argument(input, format!("{glob} is no glob: {}", error.kind()), help)
    };
    let mut set = GlobSetBuilder::new();
    for glob in written {
        let glob = glob.as_ref().trim_end_matches('/');
        let depth = if glob.contains('/') { "" } else { "**/" };
        let glob = glob.trim_start_matches("./").trim_start_matches('/');
        for below in ["", "/**"] {
            let whole = format!("{depth}{glob}{below}");
            set.add(GlobBuilder::new(&whole).literal_separator(true).build().map_err(wrong)?);
        }
    }
    set.build().map_err(wrong)
}
