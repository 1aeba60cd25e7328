//! A search as the `git grep` command line that a verdict records.

use std::borrow::Cow;
use std::fmt;

use super::{Grep, GrepSyntax};
use crate::issue::reference::is_commit_id;
use crate::text::{listed, quoted, shell_word};
use crate::{Diagnostic, ParseError, codes};

type SetFlag = fn(&mut Grep);

/// Each flag's long name and letter. `-n` changes only how hits are printed.
const FLAGS: &[(&str, char, SetFlag)] = &[
    ("basic-regexp", 'G', |grep| grep.syntax = GrepSyntax::Basic),
    ("extended-regexp", 'E', |grep| grep.syntax = GrepSyntax::Extended),
    ("fixed-strings", 'F', |grep| grep.syntax = GrepSyntax::Fixed),
    ("ignore-case", 'i', |grep| grep.ignore_case = true),
    ("word-regexp", 'w', |grep| grep.whole_words = true),
    ("line-number", 'n', |_| {}),
];

impl Grep {
    /// Reads what follows `git grep` in a recorded command. It also gives the revisions named there.
    pub(super) fn parse(arguments: &str) -> Result<(Self, Vec<String>), ParseError> {
        let refuse = |why: String| ParseError(format!("the search cannot be run: {why}"));
        let words =
            shlex::split(arguments).ok_or_else(|| refuse("a quote is not closed".into()))?;
        let (mut grep, mut words, mut operands) = (Self::default(), words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let unknown = || refuse(format!("the flag {} is not supported", quoted(&word)));
            if word == "--" {
                grep.paths.extend(words.by_ref());
            } else if let Some(name) = word.strip_prefix("--") {
                FLAGS.iter().find(|flag| flag.0 == name).ok_or_else(unknown)?.2(&mut grep);
            } else if let Some(letters) = word.strip_prefix('-') {
                let (letters, pattern) = letters
                    .split_once('e')
                    .map_or((letters, None), |(letters, rest)| (letters, Some(rest)));
                for letter in letters.chars() {
                    FLAGS.iter().find(|flag| flag.1 == letter).ok_or_else(unknown)?.2(&mut grep);
                }
                grep.patterns.extend(match pattern {
                    Some("") => words.next(),
                    attached => attached.map(str::to_owned),
                });
            } else {
                operands.push(word);
            }
        }
        let mut operands = operands.into_iter();
        if grep.patterns.is_empty() {
            grep.patterns.push(operands.next().ok_or_else(|| refuse("it has no pattern".into()))?);
        }
        let (revisions, paths): (_, Vec<_>) = operands.partition(|word| looks_like_revision(word));
        grep.paths.extend(paths);
        Ok((grep, revisions))
    }

    /// The command that gives the same hits at `revision`, which is a word for a shell.
    pub(super) fn command(&self, revision: &str) -> String {
        let flags = [
            (self.syntax == GrepSyntax::Extended, "-E"),
            (self.syntax == GrepSyntax::Fixed, "-F"),
            (self.ignore_case, "-i"),
            (self.whole_words, "-w"),
        ];
        let mut words = vec![Cow::from("git grep")];
        words.extend(flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.into()));
        for pattern in &self.patterns {
            let needs_flag = self.patterns.len() > 1 || pattern.starts_with('-');
            words
                .extend(needs_flag.then_some("-e".into()).into_iter().chain([shell_word(pattern)]));
        }
        words.extend([revision.into(), "--".into()]);
        words.extend(self.paths.iter().map(|path| shell_word(path)));
        words.extend(self.paths.is_empty().then_some(".".into()));
        words.join(" ")
    }
}

fn looks_like_revision(word: &str) -> bool {
    is_commit_id(word)
        || word.starts_with('$')
        || word.starts_with("origin/")
        || matches!(word, "BASE" | "HEAD")
}

/// The fault of a recorded command that [`Grep::parse`] refuses.
pub(in crate::issue) fn unreadable(error: ParseError) -> Diagnostic {
    let flags = listed(FLAGS.iter().map(|flag| format!("-{}", flag.1)));
    let help = format!(
        "write `git grep <pattern> \"$BASE\" -- <paths>`, with no flags but {flags} and `-e`"
    );
    Diagnostic::new(codes::UNUSABLE_SEARCH, error.0).help(help)
}

/// The command that gives the same hits, with the baseline as `"$BASE"`.
impl fmt::Display for Grep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.command(r#""$BASE""#))
    }
}
