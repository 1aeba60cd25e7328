//! One decision for each finding. Invalid needs a concrete reason; doubt means valid.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::CheckOptions;
use super::brief::Brief;
use super::file::File;
use super::fingerprint::{self, Identity};
use super::locate::{Locator, Sighting};
use super::model::{Adjustment, Decision, Finding, FindingVerdict, Stream};
use super::output::has_suggestion_block;
use super::paths::{Meaning, Paths};
use super::rules::Rules;
use super::ruling::Ruling;
use crate::git::FileStatus;
use crate::text::quoted;
use crate::{Change, Result, codes};

const ID_PREFIXES: [(&str, Stream); 2] = [("SG-", Stream::Style), ("CV-", Stream::Conventions)];

pub(super) fn all(
    change: &Change<'_>,
    mut findings: Vec<Finding>,
    rules: &Rules,
    options: &CheckOptions<'_>,
) -> Result<Vec<Decision>> {
    let mut paths = Paths::new(change, options);
    let meanings = findings.iter().map(|finding| paths.meaning(&finding.path));
    let meanings = meanings.collect::<Result<Vec<_>>>()?;
    let named = Vec::from_iter(meanings.iter().filter_map(Meaning::file).collect::<BTreeSet<_>>());
    let hunks = change.hunks(&named)?;
    let mut files = HashMap::new();
    for path in named {
        let file = File::open(change, path, hunks.get(path).map(Vec::as_slice))?;
        files.extend(file.map(|file| (path, file)));
    }

    let decider = Decider { change, rules, options, files };
    let (mut decisions, mut identities) =
        (Vec::with_capacity(findings.len()), Vec::with_capacity(findings.len()));
    for ((id, finding), meaning) in take_ids(&mut findings).into_iter().zip(findings).zip(&meanings)
    {
        let (decision, identity) = decider.decide(id, finding, meaning)?;
        decisions.push(decision);
        identities.push(identity);
    }
    fingerprint::assign(&mut decisions, identities);
    Ok(decisions)
}

/// A finding with no id is named by its position, and never as another is: a judge drops by id.
fn take_ids(findings: &mut [Finding]) -> Vec<String> {
    let given = || findings.iter().filter_map(|finding| finding.traits.id.as_ref());
    let taken: HashSet<_> = given().filter(|id| id.starts_with('F')).cloned().collect();
    let name = |(number, finding): (u64, &mut Finding)| {
        finding.traits.id.take().unwrap_or_else(|| {
            let mut id = format!("F{number}");
            while taken.contains(&id) {
                id.push('+');
            }
            id
        })
    };
    (1..).zip(findings).map(name).collect()
}

struct Decider<'a> {
    change: &'a Change<'a>,
    rules: &'a Rules,
    options: &'a CheckOptions<'a>,
    files: HashMap<&'a str, File<'a>>,
}

impl Decider<'_> {
    /// The decision, and what its fingerprint will be made from.
    fn decide(
        &self,
        id: String,
        mut finding: Finding,
        meaning: &Meaning,
    ) -> Result<(Decision, Identity)> {
        let path = meaning.file();
        let file = path.and_then(|path| self.files.get(path));
        let cited = file.map_or(finding.cited(), |file| file.cited(&finding));
        finding.lines = cited.map(|cited| cited.lines);

        let stream =
            self.options.stream.or(finding.traits.stream).unwrap_or_else(|| stream_of(&id));
        let ruling = match (self.by_rule(&finding, stream), file) {
            (Some(ruling), _) => ruling,
            (None, None) => self.without_file(&finding, meaning),
            (None, Some(file)) => {
                let trusts_lines = self.options.trust_lines.unwrap_or(finding.traits.is_from_tool);
                self.in_file(&Locator { file, finding: &finding, cited, trusts_lines }, stream)?
            }
        };
        let Ruling { verdict, code, reason, anchor, mut adjustments, found, .. } = ruling;
        let is_valid = verdict == FindingVerdict::Valid;
        if path.is_some_and(|path| path != finding.path) {
            adjustments.insert(0, Adjustment::Path);
        }
        if is_valid && !ruling.fits_suggestion && has_suggestion_block(&finding) {
            adjustments.push(Adjustment::SuggestionDisabled);
        }
        let identity = Identity::of(self.change, &finding, path, file, found, cited)?;
        let brief = (self.options.briefs && is_valid)
            .then(|| Brief::new(&finding, file, found.or(cited), code))
            .transpose()?;
        let decision = Decision {
            id,
            verdict,
            reason,
            code,
            fingerprint: String::new(),
            anchor,
            path: path.map(str::to_owned),
            adjustments,
            repeat: false,
            finding,
            brief,
        };
        Ok((decision, identity))
    }

    /// A reason to drop the finding wherever it points.
    fn by_rule(&self, finding: &Finding, stream: Stream) -> Option<Ruling> {
        if finding.traits.is_suppressed {
            let reason = "The tool that reported it has it as suppressed or gone.";
            return Some(Ruling::invalid(codes::SUPPRESSED_AT_SOURCE, reason));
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

    /// The ruling when the finding's path leads to no text at the head.
    fn without_file(&self, finding: &Finding, meaning: &Meaning) -> Ruling {
        let path = meaning.file().unwrap_or(&finding.path);
        let is_removed = self.change.file(path).is_some_and(|it| it.status == FileStatus::Removed);
        let name = quoted(path);
        match meaning {
            Meaning::WholeChange => {
                Ruling::valid(codes::WHOLE_CHANGE, "It is about the change as a whole.")
            }
            Meaning::Folder => Ruling::valid(
                codes::UNCONFIRMED,
                format!("It is about the folder {name}, which the change touches."),
            ),
            Meaning::Ambiguous(paths) => Ruling::valid(
                codes::AMBIGUOUS_PATH,
                format!("Its path is ambiguous: it could mean {paths}."),
            ),
            Meaning::File(_) if is_removed => {
                Ruling::invalid(codes::FILE_REMOVED, format!("The change removes {name}."))
            }
            Meaning::File(_) => Ruling::valid(
                codes::UNCONFIRMED,
                format!("{name} is changed, and is not a file that can be read."),
            ),
            Meaning::Unknown if self.change.range().is_some() => Ruling::invalid(
                codes::FILE_MISSING,
                format!("There is no file {name} at the head."),
            ),
            Meaning::Unknown if self.change.lists_every_file() => self.untouched(path),
            Meaning::Unknown => Ruling::valid(
                codes::UNCONFIRMED,
                format!("The list of files is cut short, and may lack {name}."),
            ),
        }
    }

    fn in_file(&self, locator: &Locator<'_>, stream: Stream) -> Result<Ruling> {
        let Locator { file, finding, cited, .. } = *locator;
        let name = || quoted(file.path);
        if file.text.is_whole() && file.text.text().is_empty() {
            let reason = format!("{} is empty at the head.", name());
            return Ok(Ruling::invalid(codes::FILE_EMPTY, reason));
        }
        if stream == Stream::Style && self.is_about_prose(finding) && locator.is_only_in_fences()? {
            let reason = format!("What it flags is only inside code fences of {}.", name());
            return Ok(Ruling::invalid(codes::INSIDE_CODE_FENCE, reason));
        }
        let found = match locator.sight()? {
            Sighting::Found(found) => Some(found),
            Sighting::Nothing => None,
            Sighting::QuoteAbsent => {
                let reason =
                    format!("Its quotation is nowhere in {}, nor among its deleted lines.", name());
                return Ok(Ruling::invalid(codes::QUOTATION_ABSENT, reason));
            }
        };
        let cites_change = cited.is_some_and(|cited| cited.touches(file.hunks));
        let ruling = match found {
            _ if self.change.file(file.path).is_none() => self.untouched(file.path),
            Some(found) if file.shows_every_edit && !found.may_be_new && !cites_change => {
                let (place, name) = (found.place, name());
                self.pre_existing(format!(
                    "What it flags is at {place} of {name}, outside every hunk."
                ))
            }
            _ => Ruling::placed(locator, found),
        };
        Ok(Ruling { found: found.map(|found| found.place), ..ruling })
    }

    fn is_about_prose(&self, finding: &Finding) -> bool {
        let rule = finding.rule.as_deref();
        !finding.traits.is_code_block_rule
            && !rule.is_some_and(|rule| self.rules.is_about_code_blocks(rule))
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
}

fn stream_of(id: &str) -> Stream {
    let prefixed = ID_PREFIXES.iter().find(|(prefix, _)| id.starts_with(prefix));
    prefixed.map_or(Stream::Code, |(_, stream)| *stream)
}
