//! One decision for each finding. Invalid needs a concrete reason; doubt means valid.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use super::CheckOptions;
use super::brief::Brief;
use super::fingerprint::{self, Identity};
use super::input::About;
use super::locate::{File, Found, Sighting};
use super::model::{Adjustment, Anchor, Decision, Finding, FindingVerdict, Stream};
use super::output::has_suggestion_block;
use super::paths::{Meaning, Paths};
use super::place::Place;
use super::rules::Rules;
use crate::artifacts::Side;
use crate::git::{FileStatus, HunksByPath};
use crate::text::{listed, quoted};
use crate::{Change, Code, Result, codes};

/// The path of a finding about the pull request itself.
const PULL_REQUEST: &str = "pr";
const ID_PREFIXES: [(&str, Stream); 2] = [("SG-", Stream::Style), ("CV-", Stream::Conventions)];

pub(super) fn all(
    change: &Change<'_>,
    findings: Vec<Finding>,
    about: &About,
    rules: &Rules,
    options: &CheckOptions<'_>,
) -> Result<Vec<Decision>> {
    let mut paths = Paths::new(change, options);
    let is_whole_change = |finding: &Finding| {
        finding.path.is_empty()
            || (finding.path == PULL_REQUEST && change.file(PULL_REQUEST).is_none())
    };
    let meanings = findings.iter().map(|finding| {
        (!is_whole_change(finding)).then(|| paths.meaning(&finding.path)).transpose()
    });
    let meanings: Vec<_> = meanings.collect::<Result<_>>()?;
    let named: BTreeSet<_> =
        meanings.iter().filter_map(|meaning| meaning.as_ref()?.file()).collect();
    let hunks = change.hunks(&Vec::from_iter(named))?;
    let trust_lines = options.trust_lines.unwrap_or(about.is_from_tool);
    let mut decider =
        Decider { change, rules, options, hunks: &hunks, trust_lines, files: HashMap::new() };

    let (mut decisions, mut identities) =
        (Vec::with_capacity(findings.len()), Vec::with_capacity(findings.len()));
    for ((number, mut finding), meaning) in (1..).zip(findings).zip(&meanings) {
        let id = finding.traits.id.take().unwrap_or_else(|| format!("F{number}"));
        let by_prefix = || {
            ID_PREFIXES
                .iter()
                .find(|(prefix, _)| id.starts_with(prefix))
                .map_or(Stream::Code, |(_, stream)| *stream)
        };
        let mut ruling = decider.decide(
            &finding,
            options.stream.or(about.stream).unwrap_or_else(by_prefix),
            meaning.as_ref(),
        )?;
        let path = meaning.as_ref().and_then(Meaning::file);
        let file = path.and_then(|path| decider.files.get(path));
        if path.is_some_and(|path| path != finding.path) {
            ruling.adjustments.insert(0, Adjustment::Path);
        }
        let is_valid = ruling.verdict == FindingVerdict::Valid;
        if is_valid && !ruling.fits_suggestion && has_suggestion_block(&finding) {
            ruling.adjustments.push(Adjustment::SuggestionDisabled);
        }
        identities.push(Identity::of(change, &finding, path, file.zip(ruling.found))?);
        let brief = (options.briefs && is_valid)
            .then(|| Brief::new(&finding, file, ruling.found.or(ruling.cited), ruling.code))
            .transpose()?;
        let Ruling { verdict, code, reason, anchor, adjustments, .. } = ruling;
        let path = path.map(str::to_owned);
        decisions.push(Decision {
            id,
            verdict,
            reason,
            code,
            fingerprint: String::new(),
            anchor,
            path,
            adjustments,
            repeat: false,
            finding,
            brief,
        });
    }
    fingerprint::assign(&mut decisions, identities);
    Ok(decisions)
}

struct Ruling {
    verdict: FindingVerdict,
    code: Code,
    reason: String,
    anchor: Option<Anchor>,
    adjustments: Vec<Adjustment>,
    cited: Option<Place>,
    found: Option<Place>,
    /// Whether the anchor is known to be the lines that a `suggestion` block was written for.
    fits_suggestion: bool,
}

impl Ruling {
    fn valid(code: Code, reason: impl Into<String>) -> Self {
        let (verdict, reason) = (FindingVerdict::Valid, reason.into());
        Self {
            verdict,
            code,
            reason,
            anchor: None,
            adjustments: Vec::new(),
            cited: None,
            found: None,
            fits_suggestion: false,
        }
    }

    fn invalid(code: Code, reason: impl Into<String>) -> Self {
        Self { verdict: FindingVerdict::Invalid, ..Self::valid(code, reason) }
    }
}

struct Decider<'a> {
    change: &'a Change<'a>,
    rules: &'a Rules,
    options: &'a CheckOptions<'a>,
    hunks: &'a HunksByPath,
    trust_lines: bool,
    files: HashMap<&'a str, File<'a>>,
}

impl<'a> Decider<'a> {
    fn decide(
        &mut self,
        finding: &Finding,
        stream: Stream,
        meaning: Option<&'a Meaning>,
    ) -> Result<Ruling> {
        if let Some(ruling) = self.by_rule(finding, stream) {
            return Ok(ruling);
        }
        let path = match meaning {
            None => {
                return Ok(Ruling::valid(
                    codes::WHOLE_CHANGE,
                    "It is about the change as a whole.",
                ));
            }
            Some(Meaning::Ambiguous(paths)) => {
                return Ok(Ruling::valid(
                    codes::AMBIGUOUS_PATH,
                    format!("Its path is ambiguous: it could mean {}.", listed(paths)),
                ));
            }
            Some(Meaning::Unknown) => return Ok(self.unknown_file(&finding.path)),
            Some(Meaning::File(path)) => path.as_str(),
        };
        if self.change.file(path).is_some_and(|file| file.status == FileStatus::Removed) {
            return Ok(Ruling::invalid(
                codes::FILE_REMOVED,
                format!("The change removes {}.", quoted(path)),
            ));
        }
        if !self.files.contains_key(path) {
            let Some(text) = self.change.new_text(path)? else {
                return Ok(Ruling::valid(
                    codes::UNCONFIRMED,
                    format!("{} is changed, and is not a file that can be read.", quoted(path)),
                ));
            };
            let hunks = self.hunks.get(path).map_or(&[][..], Vec::as_slice);
            self.files.insert(
                path,
                File { change: self.change, path, text, hunks, fences: OnceCell::new() },
            );
        }
        self.in_file(finding, stream, &self.files[path])
    }

    fn by_rule(&self, finding: &Finding, stream: Stream) -> Option<Ruling> {
        if finding.traits.is_suppressed {
            return Some(Ruling::invalid(
                codes::SUPPRESSED_AT_SOURCE,
                "The tool that reported it has it as suppressed.",
            ));
        }
        let rule = finding.rule.as_deref()?;
        let (code, complaint) = match stream {
            Stream::Conventions if self.rules.is_unknown_convention(rule) => {
                (codes::UNKNOWN_RULE, "is not in the rules file")
            }
            Stream::Code if self.rules.is_caught_by_ci(rule) => {
                (codes::CAUGHT_BY_CI, "is one that CI catches")
            }
            _ => return None,
        };
        Some(Ruling::invalid(code, format!("Its rule {} {complaint}.", quoted(rule))))
    }

    fn unknown_file(&self, path: &str) -> Ruling {
        match (self.change.range(), self.change.lists_every_file()) {
            (Some(_), _) => Ruling::invalid(
                codes::FILE_MISSING,
                format!("There is no file {} at the head.", quoted(path)),
            ),
            (None, true) => self.untouched(path),
            (None, false) => Ruling::valid(
                codes::UNCONFIRMED,
                format!("The list of files is cut short, and may lack {}.", quoted(path)),
            ),
        }
    }

    fn untouched(&self, path: &str) -> Ruling {
        self.pre_existing(format!("The change does not touch {}.", quoted(path)))
    }

    fn pre_existing(&self, reason: String) -> Ruling {
        if self.options.keep_pre_existing {
            Ruling::valid(codes::PRE_EXISTING, reason)
        } else {
            Ruling::invalid(codes::PRE_EXISTING, reason)
        }
    }

    fn in_file(&self, finding: &Finding, stream: Stream, file: &File<'_>) -> Result<Ruling> {
        let path = || quoted(file.path);
        if file.text.is_whole() && file.text.text().is_empty() {
            return Ok(Ruling::invalid(
                codes::FILE_EMPTY,
                format!("{} is empty at the head.", path()),
            ));
        }
        let cited = file.cited(finding);
        let is_prose_rule = || {
            !finding.traits.is_code_block_rule
                && !finding
                    .rule
                    .as_deref()
                    .is_some_and(|rule| self.rules.is_about_code_blocks(rule))
        };
        if stream == Stream::Style
            && is_prose_rule()
            && file.is_only_in_fences(finding, cited.filter(|_| self.trust_lines))
        {
            return Ok(Ruling::invalid(
                codes::INSIDE_CODE_FENCE,
                format!("What it flags is only inside code fences of {}.", path()),
            ));
        }
        let found = match file.sight(finding, cited, self.trust_lines)? {
            Sighting::QuoteAbsent => {
                return Ok(Ruling::invalid(
                    codes::QUOTATION_ABSENT,
                    format!("Its quotation is nowhere in {}, nor among its deleted lines.", path()),
                ));
            }
            Sighting::Nothing => None,
            Sighting::Found(found) => Some(found),
        };
        let is_cited_in_change = cited.is_some_and(|cited| cited.touches(file.hunks));
        let ruling = match &found {
            _ if self.change.file(file.path).is_none() => self.untouched(file.path),
            Some(found)
                if !found.may_be_new
                    && !is_cited_in_change
                    && self.hunks.contains_key(file.path) =>
            {
                self.pre_existing(format!(
                    "What it flags is at {} of {}, outside every hunk.",
                    describe(found.place),
                    path()
                ))
            }
            _ => placed(file, cited, found.as_ref()),
        };
        Ok(Ruling { cited, found: found.map(|found| found.place), ..ruling })
    }
}

/// The ruling for a valid finding, with its anchor if it has lines in a hunk.
fn placed(file: &File<'_>, cited: Option<Place>, found: Option<&Found>) -> Ruling {
    // A quotation outside the change wins over the cited lines; a mere clue does not.
    let found = found.filter(|found| {
        found.is_certain || found.adjustment.is_none() || found.place.touches(file.hunks)
    });
    let wanted = match found {
        Some(found) if found.adjustment.is_some() => Some(found.place),
        _ => cited.or(found.map(|found| found.place)),
    };
    let confined = wanted.and_then(|wanted| {
        found
            .and_then(|found| wanted.confined(found.place, file.hunks))
            .or(wanted.confined(wanted, file.hunks))
    });
    let mut ruling = match (found, confined) {
        (Some(found), Some(_)) => Ruling::valid(
            codes::LOCATED,
            format!("What it flags is at {}, in the change.", describe(found.place)),
        ),
        (Some(found), None) => Ruling::valid(
            codes::UNCONFIRMED,
            format!(
                "What it flags is at {}, where no comment can go, and the change may bear on it.",
                describe(found.place)
            ),
        ),
        (None, Some(_)) => Ruling::valid(
            codes::UNCONFIRMED,
            "It cites lines of the change, and nothing refutes it.",
        ),
        (None, None) => {
            Ruling::valid(codes::UNCONFIRMED, "Nothing locates it, and nothing refutes it.")
        }
    };
    ruling.anchor = confined.and_then(|place| place.anchor(file.path));
    ruling.adjustments.extend(found.and_then(|found| found.adjustment));
    ruling.adjustments.extend(
        confined.filter(|confined| Some(*confined) != wanted).map(|_| Adjustment::Confined),
    );
    ruling.fits_suggestion = found.zip(confined).is_some_and(|(found, place)| {
        let is_as_cited = found.adjustment.is_none() && cited.is_some();
        let is_same_length = cited.is_none_or(|cited| cited.lines.count() == place.lines.count());
        let is_quoted = found.is_certain && found.adjustment != Some(Adjustment::Tie);
        place.side == Side::Right
            && Some(place) == wanted
            && is_same_length
            && (is_as_cited || is_quoted)
    });
    ruling
}

fn describe(place: Place) -> String {
    let deleted = if place.side == Side::Left { "deleted " } else { "" };
    format!("{deleted}{} {}", if place.lines.count() > 1 { "lines" } else { "line" }, place.lines)
}
