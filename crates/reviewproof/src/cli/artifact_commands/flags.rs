//! The flags of the six artifact commands. Existing callers match these messages, and pass values
//! that start with `-`, so they are not left to clap.

use std::ffi::OsString;
use std::str::FromStr;

use reviewproof_core::text::{did_you_mean, printable_line};

use crate::{Diagnostic, Input, ParseError, codes};

pub(super) struct Flag {
    pub(super) name: &'static str,
    /// The name of its value in `--help`; a switch has none.
    pub(super) value: Option<&'static str>,
    pub(super) help: &'static str,
}

macro_rules! flags {
    ($($constant:ident = $name:literal $(<$value:literal>)?, $help:literal;)+) => {
        $(pub(super) const $constant: &Flag = &Flag { name: $name, value: flags!(@value $($value)?), help: $help };)+
        const ALL: &[&Flag] = &[$($constant),+];
    };
    (@value) => { None };
    (@value $value:literal) => { Some($value) };
}

flags! {
    SURFACE = "--surface" <"SURFACE">, "`pr-review` or `branch-review`";
    HEAD = "--head-sha" <"SHA">, "The commit under review, as 40 lower-case hex digits";
    SCHEMA = "--expected-schema" <"SCHEMA">, "The artifact's `schema`";
    SCOPE = "--scope-decision-file" <"FILE">, "The scope decision";
    PRIOR_KIND = "--expected-prior-context-kind" <"KIND">, "`none`, `github-prior-threads` or `branch-findings`";
    PRIOR_PATH = "--expected-prior-context-path" <"PATH">, "The prior context's path, or `null`";
    GOVERNED = "--governed-path-pattern" <"REGEX">, "A follow-up that changes a matching path must be full";
    CONFIGURED = "--configured-path-pattern" <"REGEX">, "A further pattern of paths that need a full review";
    MAX_FILES = "--max-narrow-changed-files" <"COUNT">, "A follow-up that changes more files must be full";
    AMBIGUOUS = "--allow-ambiguous-full-escalation" <"BOOL">, "Whether an ambiguous decision may escalate [default: true]";
    BASE = "--base-ref" <"REV">, "A branch's base; on `pr-review`, required, the id of the merge base";
    EVIDENCE = "--provider-scope-evidence-file" <"FILE">, "The provider evidence, required on `pr-review`";
    FINDINGS = "--findings-file" <"FILE">, "The findings";
    BODY = "--review-body-file" <"FILE">, "The review's text";
    PAYLOAD = "--review-payload-file" <"FILE">, "The payload that was approved";
    EVENT = "--review-event" <"EVENT">, "`APPROVE`, `REQUEST_CHANGES` or `COMMENT`";
    THREADS = "--prior-threads-file" <"FILE">, "The prior threads";
    PROVIDER = "--provider" <"PROVIDER">, "`github`";
    SUMMARY = "--approval-summary-file" <"FILE">, "The approval summary";
    LINKED_FINDINGS = "--expected-findings-file" <"FILE">, "The findings that the summary must link";
    LINKED_SCOPE = "--expected-scope-decision-file" <"FILE">, "The scope decision that the summary must link";
    EMIT_GATE = "--emit-gate-result", "Print the terminal state and the gate result";
    SIGNALS = "--risk-signals-file" <"FILE">, "The risk signals";
    RANGE = "--expected-reviewed-range" <"RANGE">, "`BASE..HEAD` or `BASE...HEAD`";
    FINDINGS_SCHEMA = "--findings-schema" <"SCHEMA">, "Accept only this version of the findings, such as `play-review/findings/v3`";
    DENY_WARNINGS = "--deny-warnings", "Fail on warnings, which otherwise only the JSON report lists";
    FORMAT = "--format" <"FORMAT">, "`text`, or `json` for one report on stdout, pass or fail";
    FOLDER = "-C" <"DIR">, "Run as if started in DIR";
    HELP = "--help", "Print help";
}

/// The flags that were given, and the faults found in them so far.
#[derive(Default)]
pub(super) struct Flags<'a> {
    given: Vec<(&'static str, &'a str)>,
    pub(super) faults: Vec<Diagnostic>,
    /// Flags that came without a value, and have been reported.
    valueless: Vec<&'static str>,
}

impl<'a> Flags<'a> {
    pub(super) fn parse(args: impl Iterator<Item = &'a OsString>) -> Self {
        let (mut flags, mut args) = (Self::default(), args.peekable());
        while let Some(arg) = args.next() {
            let arg = if arg == "-h" { HELP.name.as_ref() } else { arg.as_os_str() };
            match ALL.iter().find(|flag| arg == flag.name) {
                Some(Flag { name, value: None, .. }) => flags.given.push((name, "")),
                Some(flag) => match args
                    .next()
                    .and_then(|value| value.to_str())
                    .filter(|value| !value.is_empty())
                {
                    Some(value) => flags.given.push((flag.name, value)),
                    None => {
                        flags.faults.push(missing(flag));
                        flags.valueless.push(flag.name);
                    }
                },
                None => {
                    flags.faults.push(unknown(&arg.to_string_lossy()));
                    // Its value is not a second unknown flag.
                    args.next_if(|next| !next.as_encoded_bytes().starts_with(b"-"));
                }
            }
        }
        flags
    }

    /// Of several values, the last counts.
    pub(super) fn get(&self, flag: &Flag) -> Option<&'a str> {
        self.given.iter().rfind(|(name, _)| *name == flag.name).map(|(_, value)| *value)
    }

    pub(super) fn require(&mut self, required: &[&Flag]) {
        let absent = required
            .iter()
            .filter(|flag| self.get(flag).is_none() && !self.valueless.contains(&flag.name));
        self.faults.extend(absent.map(|flag| missing(flag)).collect::<Vec<_>>());
    }

    /// Refuses every known flag that is not `allowed`.
    pub(super) fn allow_only(&mut self, command: &str, allowed: &[&Flag]) {
        for (name, _) in
            self.given.iter().filter(|(name, _)| !allowed.iter().any(|flag| flag.name == *name))
        {
            self.faults.push(
                Diagnostic::new(
                    codes::UNKNOWN_ARGUMENT,
                    format!("{command} does not accept {name}"),
                )
                .help("remove it"),
            );
        }
    }

    pub(super) fn refuse<T>(&mut self, flag: &Flag, message: String, help: &str) -> Option<T> {
        self.faults.push(
            Diagnostic::new(codes::INVALID_ARGUMENT, message).actual(self.get(flag)?).help(help),
        );
        None
    }

    /// The value as `read` takes it. Otherwise the fault is "`flag` `complaint`".
    pub(super) fn read<T>(
        &mut self,
        flag: &Flag,
        complaint: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        read(self.get(flag)?)
            .or_else(|| self.refuse(flag, format!("{} {complaint}", flag.name), flag.help))
    }

    pub(super) fn parsed<T: FromStr<Err = ParseError>>(
        &mut self,
        flag: &Flag,
        complaint: &str,
    ) -> Option<T> {
        self.get(flag)?.parse().map_or_else(
            |error: ParseError| {
                self.refuse(flag, format!("{} {complaint}", flag.name), &error.to_string())
            },
            Some,
        )
    }

    /// Checks that the flag, if given, is `word`.
    pub(super) fn exactly(&mut self, flag: &Flag, word: &str) {
        self.read(flag, &format!("must be {word}"), |value| (value == word).then_some(()));
    }

    pub(super) fn file(&self, flag: &Flag) -> Option<Input> {
        self.get(flag).map(Input::path)
    }

    pub(super) fn text(&self, flag: &Flag) -> Option<String> {
        self.get(flag).map(str::to_owned)
    }
}

fn missing(flag: &Flag) -> Diagnostic {
    let help = format!("add `{} {}`: {}", flag.name, flag.value.unwrap_or_default(), flag.help);
    Diagnostic::new(codes::MISSING_ARGUMENT, format!("{} is required", flag.name)).help(help)
}

fn unknown(arg: &str) -> Diagnostic {
    let names: Vec<_> = ALL.iter().map(|flag| flag.name).collect();
    let help = match arg.split_once('=') {
        Some((name, _)) if names.contains(&name) => {
            "give the value as the next argument, without `=`".to_owned()
        }
        _ => did_you_mean(arg, &names).unwrap_or("see `--help`".to_owned()),
    };
    Diagnostic::new(
        codes::UNKNOWN_ARGUMENT,
        format!("unknown review-artifacts argument: {}", printable_line(arg)),
    )
    .help(help)
}
