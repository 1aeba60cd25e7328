//! Finds local state under which the repository's own `git` would not print the canonical diff.

use std::io::ErrorKind;

use reviewproof_core::text::{quoted, shell_word};
use reviewproof_core::{Diagnostic, Error, Result, codes};

use crate::Repo;

/// The canonical command line overrides these keys.
const OVERRIDDEN_KEYS: &[&str] = &[
    "abbrev",
    "algorithm",
    "color",
    "context",
    "dstPrefix",
    "indentHeuristic",
    "interHunkContext",
    "mnemonicPrefix",
    "noprefix",
    "orderFile",
    "relative",
    "renameLimit",
    "renames",
    "srcPrefix",
    "suppressBlankEmpty",
];

/// These act only on colour, on other output formats, on the work tree or on other commands.
const UNRELATED_KEYS: &[&str] = &[
    "autoRefreshIndex",
    "colorMoved",
    "colorMovedWS",
    "dirstat",
    "guitool",
    "statGraphWidth",
    "statNameWidth",
    "tool",
    "wordRegex",
    "wsErrorHighlight",
];

impl Repo {
    pub(crate) fn local_overrides(&self) -> Result<Vec<Diagnostic>> {
        let mut found: Vec<_> =
            self.ref_names("refs/replace/")?.iter().map(|name| replace_ref(name)).collect();
        for (name, code, effect) in [
            ("info/grafts", codes::HISTORY_OVERRIDDEN, "rewrites history"),
            ("info/attributes", codes::LOCAL_ATTRIBUTES, "can change how files are diffed"),
        ] {
            let path = self.gix.common_dir().join(name);
            let shown = quoted(path.display());
            match std::fs::metadata(&path) {
                Ok(file) if file.is_file() && file.len() == 0 => {}
                Ok(_) => {
                    let fault =
                        Diagnostic::new(code, format!("{shown} is not empty, and {effect}"));
                    found.push(
                        fault
                            .file(path.display())
                            .help("empty or remove it, or review in a fresh clone"),
                    );
                }
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(error) => {
                    return Err(Error::new(
                        codes::UNREADABLE_REPOSITORY,
                        format!("cannot read {shown}: {error}"),
                        "mend its permissions",
                    ));
                }
            }
        }
        found.extend(self.diff_settings());
        Ok(found)
    }

    fn diff_settings(&self) -> Vec<Diagnostic> {
        let config = self.gix.config_snapshot();
        let mut found = Vec::new();
        for section in config.sections_by_name("diff").into_iter().flatten() {
            let driver = section.header().subsection_name();
            let file =
                section.meta().path.as_deref().unwrap_or("config".as_ref()).to_string_lossy();
            for name in section.value_names() {
                let is_harmless = || {
                    OVERRIDDEN_KEYS
                        .iter()
                        .chain(UNRELATED_KEYS)
                        .any(|key| key.eq_ignore_ascii_case(&name))
                };
                let key = match driver {
                    Some(driver) => format!("diff.{driver}.{name}"),
                    None if is_harmless() => continue,
                    None => format!("diff.{name}"),
                };
                let message =
                    format!("the repository sets {}, which can change a patch", quoted(&key));
                let help = format!(
                    "run `git config --file {} --unset-all {}`",
                    shell_word(&file),
                    shell_word(&key)
                );
                found.push(
                    Diagnostic::new(codes::LOCAL_DIFF_CONFIG, message)
                        .file(&file)
                        .actual(key)
                        .help(help),
                );
            }
        }
        found
    }
}

fn replace_ref(name: &str) -> Diagnostic {
    Diagnostic::new(
        codes::HISTORY_OVERRIDDEN,
        format!("the ref {} replaces an object", quoted(name)),
    )
    .actual(name)
    .help(format!("run `git update-ref -d {}`", shell_word(name)))
}
