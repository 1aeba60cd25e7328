//! `reviewproof.toml`, and the other files by which a repository says how it is reviewed.
//!
//! They are read at the base's own commit, and not at the merge base. So a change can neither write the rules of
//! its review, nor choose older ones by where it starts.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::change::NamedChange;
use crate::citation::paths::normalized;
use crate::faults::Faults;
use crate::git::{CommitId, Tree};
use crate::host::HAS_HISTORY;
use crate::text::{brief, did_you_mean, quoted};
use crate::{Diagnostic, Document, Error, Host, Result, Warnings, codes, globs, limits};

const FILE: &str = "reviewproof.toml";
const INPUT: &str = "settings";
const CURE: &str = "mend it on the base branch; until then, give `--ignore-settings`";
const MOST_LINKS: usize = 8;

keywords! {
    /// The least severity that fails a check.
    pub(crate) enum FailOn {
        /// Any finding.
        Suggestion = "suggestion",
        /// Also a finding with no severity.
        Warning = "warning",
        /// Only a blocker.
        Critical = "critical",
    }
}

/// `reviewproof.toml`, at the root of the base: defaults for the fields of requests that have these names.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// Fail if an open finding is at least this severe.
    pub(crate) fail_on: Option<FailOn>,
    /// Fail on a warning about the input too.
    pub(crate) strict: bool,
    /// Globs for files to leave out of a model's input, written as in `.gitignore`.
    pub(crate) exclude: Vec<String>,
    /// Globs for files to show, even if they are excluded, generated, minified or locks.
    pub(crate) include: Vec<String>,
    /// The most bytes in one part of a model's input.
    pub(crate) max_bytes: Option<usize>,
    /// The unchanged lines that a model sees on each side of a change.
    pub(crate) context: Option<u64>,
    /// Also show it the lines from each hunk's heading.
    pub(crate) to_heading: bool,
    /// Keep findings about code that the change does not touch.
    pub(crate) keep_pre_existing: bool,
    /// Drop a tool's findings on lines that the change does not add.
    pub(crate) added_lines_only: bool,
    /// Phrases for what CI catches. A code finding whose rule has one is dropped.
    pub(crate) ci_catches: Vec<String>,
    /// The most inline comments that are open at once.
    pub(crate) max_comments: Option<usize>,
    /// Logins that may dismiss a finding, where the forge will not say who may write.
    pub(crate) maintainers: Vec<String>,
    /// For `review`: what to tell the model of the files that match each glob.
    pub(crate) guidelines: BTreeMap<String, String>,
}

/// The commit whose files say how a change is reviewed. There is none with only a diff, or before the first commit.
pub(crate) struct Rulebook<'a> {
    host: &'a dyn Host,
    commit: Option<CommitId>,
}

impl<'a> Rulebook<'a> {
    /// A base that names no commit is for whoever opens the change to refuse.
    pub(crate) fn of(
        change: NamedChange<'_>,
        host: &'a dyn Host,
        is_ignored: bool,
    ) -> Result<Self> {
        let base = match change.base {
            _ if is_ignored || change.diff.is_some() => None,
            None if change.staged || change.worktree => Some("HEAD"),
            base => base,
        };
        let commit = base.map(|base| host.git()?.resolve(base)).transpose()?.flatten();
        Ok(Self { host, commit })
    }

    /// The text of the file at `path`, if there is one.
    pub(crate) fn text(&self, path: &str) -> Result<Option<String>> {
        let Some(commit) = &self.commit else { return Ok(None) };
        let Some(bytes) = read_through_links(&*self.host.git()?.files_of(commit)?, path)? else {
            return Ok(None);
        };
        if bytes.len() > limits::SETTINGS_BYTES {
            let what = format!("{} at the base", quoted(path));
            return Err(Error::limit(what, limits::SETTINGS_BYTES, "bytes", "shorten it"));
        }
        let document = Document::from_file(path, bytes);
        let read =
            |faults: &Faults| Ok(document.open(INPUT, faults).lenient_text()?.map(String::from));
        Faults::collect(Warnings::Ignore, read)?.into_result().map(Some)
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        let text = if HAS_HISTORY { self.text(FILE)? } else { None };
        text.map_or(Ok(Settings::default()), |text| Settings::parse(&text))
    }
}

/// `REVIEW.md` is often a link to the file that agents read.
fn read_through_links(files: &dyn Tree, path: &str) -> Result<Option<Vec<u8>>> {
    let mut target = path.to_owned();
    for hop in 0..MOST_LINKS {
        let content = files.read(&target)?;
        match content {
            Some(link) if files.is_link(&target)? => {
                target = normalized(&format!("{target}/../{}", String::from_utf8_lossy(&link)));
            }
            None if hop > 0 => break,
            content => return Ok(content),
        }
    }
    let message =
        format!("{} at the base is a link that leads to no file of that commit", quoted(path));
    Err(Error::new(codes::INVALID_SETTINGS, message, CURE))
}

impl Settings {
    fn parse(text: &str) -> Result<Self> {
        let settings: Self = toml::from_str(text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let (message, help) = match text.get(span.clone()) {
                Some(key) if error.message().starts_with("unknown field") => {
                    let hint = did_you_mean(
                        key,
                        &Vec::from_iter(error.message().split('`').skip(3).step_by(2)),
                    );
                    let hint =
                        hint.unwrap_or_else(|| "see `reviewproof schema settings`;".to_owned());
                    (format!("{} is no setting", quoted(key)), format!("{hint} {CURE}"))
                }
                _ => (
                    format!("the settings cannot be read: {}", brief(error.message())),
                    CURE.to_owned(),
                ),
            };
            Diagnostic::new(codes::INVALID_SETTINGS, message)
                .input(INPUT)
                .file(FILE)
                .spanning(text, span)
                .help(help)
        })?;
        let lists = [
            globs::compile("exclude", &settings.exclude),
            globs::compile("include", &settings.include),
            globs::compile("guidelines", &Vec::from_iter(settings.guidelines.keys())),
        ];
        let named = |cause: Diagnostic| cause.recoded(codes::INVALID_SETTINGS).file(FILE);
        lists.into_iter().try_for_each(|list| list.map(drop).map_err(|it| it.map_cause(named)))?;
        Ok(settings)
    }
}

/// A list that the caller gives takes the place of the `setting`.
pub(crate) fn or_setting(given: &[String], setting: &[String]) -> Vec<String> {
    if given.is_empty() { setting } else { given }.to_vec()
}

#[test]
fn a_fault_is_refused_with_its_place_and_its_name() {
    let refusal = |text: &str| {
        let error = Settings::parse(text).err().unwrap();
        let Diagnostic { line, message, help, .. } = error.cause();
        format!(
            "{line:?} {message} | {}\n",
            help.as_ref().unwrap().split([';', '?']).next().unwrap()
        )
    };
    let texts = [
        "strict = true\nfail_one = \"critical\"",
        "model = \"claude -p\"",
        "[review]\nfail_on = \"critical\"",
        "fail_on = \"none\"",
        "fail_on = critical",
        "exclude = \"docs/\"",
        "[guidelines]\n\"src/[\" = \"No.\"",
    ];
    insta::assert_snapshot!(String::from_iter(texts.map(refusal)), @r#"
    Some(2) `fail_one` is no setting | did you mean `fail_on`
    Some(1) `model` is no setting | see `reviewproof schema settings`
    Some(1) `review` is no setting | see `reviewproof schema settings`
    Some(1) the settings cannot be read: unknown variant `none`, expected one of `suggestion`, `warning`, `critical` | mend it on the base branch
    Some(1) the settings cannot be read: string values must be quoted, expected literal string | mend it on the base branch
    Some(1) the settings cannot be read: invalid type: string "docs/", expected a sequence | mend it on the base branch
    None `src/[` is no glob: unclosed character class; missing ']' | write it as in `.gitignore`, such as `docs/` or `*.snap`
    "#);
}
