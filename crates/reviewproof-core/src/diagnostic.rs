//! One fault, as data.

use std::fmt::{self, Display};
use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use crate::text::{brief, line_ends, printable_line};
use crate::{Code, secrets};

keywords! {
    /// Whether a diagnostic fails the check.
    pub enum Severity {
        /// It fails the check.
        Error = "error",
        /// It does not, unless warnings are denied.
        Warning = "warning",
    }
}

/// One fault: what is wrong, where, and how to mend it. Its code is stable; its wording may improve.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The kind of fault. `reviewproof explain CODE` describes it.
    pub code: Code,
    /// Whether it fails the check.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The request field that holds the faulty document or value, such as `findings`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<&'static str>,
    /// The file that holds the fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The JSON Pointer of the faulty value, or of the key that is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
    /// The line in the document, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The column in characters, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// What would be right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// What is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// How to mend it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The source around the fault, for display.
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

/// A piece of one source line, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The text.
    pub text: String,
    /// The bytes of `text` to underline.
    pub highlight: Range<usize>,
}

impl Diagnostic {
    /// A diagnostic with its code's severity and no place.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity(),
            message: message.into(),
            input: None,
            file: None,
            pointer: None,
            line: None,
            column: None,
            expected: None,
            actual: None,
            help: None,
            excerpt: None,
        }
    }

    /// Says what would be right.
    #[must_use]
    pub fn expected(self, expected: impl Display) -> Self {
        Self { expected: Some(expected.to_string()), ..self }
    }

    /// Says what is there. Long text is cut.
    #[must_use]
    pub fn actual(self, actual: impl Display) -> Self {
        Self { actual: Some(brief(actual)), ..self }
    }

    /// Says how to mend it.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Names the request field.
    #[must_use]
    pub fn input(self, input: &'static str) -> Self {
        Self { input: Some(input), ..self }
    }

    /// Names the file.
    #[must_use]
    pub fn file(self, file: impl Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }

    /// The same fault in the same place, under another code and with that code's severity.
    pub(crate) fn recoded(self, code: Code) -> Self {
        Self { code, severity: code.severity(), ..self }
    }

    /// The same fault where it stops a pass, though its code is elsewhere a warning.
    pub(crate) fn into_error(self) -> Self {
        Self { severity: Severity::Error, ..self }
    }

    /// The same fault with no secret in its words. Every one that is reported passes through here.
    pub(crate) fn masked(mut self) -> Self {
        let others = [&mut self.pointer, &mut self.expected, &mut self.actual, &mut self.help];
        others.into_iter().flatten().chain([&mut self.message]).for_each(secrets::mask);
        self
    }

    /// Points at the bytes `span` of `source`.
    pub(crate) fn spanning(self, source: &str, span: Range<usize>) -> Self {
        const CONTEXT_CHARS: usize = 40;
        const HIGHLIGHT_CHARS: usize = 80;
        /// A secret's name may stand this far from the part of it that would be shown.
        const SURVEYED_BYTES: usize = 512;

        let (before, rest) = source.split_at(source.floor_char_boundary(span.start));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.split('\n').next().unwrap_or_default().trim_end_matches('\r');
        let (marked, trail) = rest.split_at(rest.floor_char_boundary(span.len()));

        let shown_lead = match lead.char_indices().rev().nth(CONTEXT_CHARS) {
            Some((cut, _)) => format!("…{}", &lead[cut..]),
            None => lead.to_owned(),
        };
        let show = |text: &str| printable_line(&text.replace('\t', "    ")).into_owned();
        let mut text = show(&shown_lead);
        let start = text.len();
        let shown = crate::text::shortened(marked, HIGHLIGHT_CHARS);
        text += &show(&shown);
        let highlight = start..text.len();
        if shown == marked {
            text += &show(&crate::text::shortened(trail, CONTEXT_CHARS));
        }
        let near = [
            &lead[lead.floor_char_boundary(lead.len().saturating_sub(SURVEYED_BYTES))..],
            &rest[..rest.floor_char_boundary(SURVEYED_BYTES)],
        ];
        let unescaped = near.concat().replace("\\\"", "\"").replace("\\n", "\n");
        Self {
            line: Some(line_ends(before) + 1),
            column: Some(lead.chars().count() + 1),
            excerpt: secrets::find(&unescaped).is_empty().then_some(Excerpt { text, highlight }),
            ..self
        }
    }
}

/// One line: the place, the message and the cure.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.file.as_deref().or(self.input) {
            write!(f, "{}", printable_line(name))?;
            [self.line, self.column].iter().flatten().try_for_each(|n| write!(f, ":{n}"))?;
            f.write_str(": ")?;
        }
        write!(f, "{}", printable_line(&self.message))?;
        self.help.iter().try_for_each(|help| write!(f, " ({})", printable_line(help)))
    }
}
