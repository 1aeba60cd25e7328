//! One decision for each finding.

mod copied;
pub(crate) mod fix;
pub(crate) mod judge;
pub(crate) mod merge;
pub(super) mod reindent;
pub(crate) mod replaced;
pub(crate) mod rules;
mod ruling;
pub(crate) mod suggestion;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::Call;
use super::brief::Brief;
use super::locate::anchor::Placement;
use super::locate::case::Case;
use super::locate::cited::{Cited, LineTrust};
use super::locate::clues::clues;
use super::locate::file::OpenFiles;
use super::locate::guess::Guess;
use super::locate::place::Place;
use super::locate::proof::{Proof, Proved, ProvedBy};
use super::locate::subject::{Subject, Subjects};
use super::read::reported::{Location, Reported, Retraction, Version};
use super::remember::fingerprint::{self, Identity};
use super::remember::posted::Posted;
use super::remember::whereabouts;
use super::result::{Adjustment, Decision, Finding, FindingVerdict, Stream, Ties};
use crate::text::quoted;
use crate::{Result, codes};
use rules::{Policy, baseline, suppressed};
use ruling::Ruling;
use suggestion::Offer;

const ID_PREFIXES: [(&str, Stream); 2] = [("SG-", Stream::Style), ("CV-", Stream::Conventions)];

/// The decisions, and the files that they are about, with those of the `posted` comments.
pub(crate) fn all<'a>(
    call: Call<'a>,
    mut findings: Vec<Reported>,
    policy: &Policy,
    posted: &[Posted],
) -> Result<(Vec<Decision>, OpenFiles<'a>)> {
    let mut known = Subjects::new(call);
    let mut subjects = Vec::with_capacity(findings.len());
    for Reported { finding, location, elsewhere } in &findings {
        for location in [location].into_iter().chain(elsewhere) {
            subjects.push(known.of(location, finding.details.is_from_tool)?);
        }
    }
    let mut paths: BTreeSet<_> = subjects.iter().filter_map(Subject::file).collect();
    paths.extend(whereabouts::files_for(posted, call.change));
    let files = OpenFiles::open(call.change, call.forge, paths)?;

    let decider = Decider { call, policy, files: &files };
    let firsts = findings.iter().scan(0, |next, it| {
        Some((it, &subjects[std::mem::replace(next, *next + 1 + it.elsewhere.len())]))
    });
    let is_of_checkout = |it: &Reported| {
        it.finding.details.is_from_tool && it.finding.details.version == Version::CheckedOut
    };
    let read_by_tools =
        firsts.clone().filter(|(it, _)| is_of_checkout(it)).filter_map(|(_, it)| it.file());
    files.warn_of_uncommitted(read_by_tools.collect(), call)?;
    if let Some(run) = &policy.baseline {
        let cases = firsts.map(|(it, subject)| decider.case(&it.finding, &it.location, subject));
        let novelties = baseline::compare(call, run, &cases.collect::<Result<Vec<_>>>()?, &files)?;
        findings
            .iter_mut()
            .zip(novelties)
            .for_each(|(it, novelty)| it.finding.details.novelty = novelty);
    }
    let mut subjects = subjects.iter();
    let mut decided = (Vec::with_capacity(findings.len()), Vec::with_capacity(findings.len()));
    for reported in findings {
        decided.extend([decider.decide(reported, &mut subjects)?]);
    }
    let (mut decisions, identities) = decided;
    fingerprint::assign(&mut decisions, identities);
    Ok((decisions, files))
}

struct Decider<'a> {
    call: Call<'a>,
    policy: &'a Policy,
    files: &'a OpenFiles<'a>,
}

/// What one location comes to.
struct Outcome {
    ruling: Ruling,
    placement: Placement,
    offer: Offer,
    /// The likeliest place, proved or not.
    found: Option<Place>,
    is_proved: bool,
}

impl Outcome {
    fn new(ruling: Ruling, placement: Placement) -> Self {
        Self { ruling, placement, offer: Offer::default(), found: None, is_proved: false }
    }

    /// With what a kept finding proposes. Its comment moves onto the lines that this replaces.
    fn with_offer(
        mut self,
        case: &Case<'_>,
        proved: Option<&Proved>,
        files: &OpenFiles<'_>,
    ) -> Result<Self> {
        if !self.ruling.is_kept() {
            return Ok(self);
        }
        self.offer = Offer::of(case, proved, files)?;
        match (self.offer.applicable, &mut self.placement.postable) {
            (Some(applicable), Some(postable)) => {
                *postable = applicable.place();
                self.placement
                    .adjustments
                    .extend(self.offer.is_mended.then_some(Adjustment::SuggestionMended));
            }
            _ if self.offer.has_block => {
                self.placement.adjustments.push(Adjustment::SuggestionDisabled)
            }
            _ => {}
        }
        Ok(self)
    }

    /// Of several locations, the best is taken.
    fn rank(&self) -> (bool, bool) {
        (self.ruling.is_kept(), self.placement.postable.is_some())
    }
}

impl<'a> Decider<'a> {
    fn decide<'m>(
        &self,
        Reported { mut finding, location, elsewhere }: Reported,
        subjects: &mut impl Iterator<Item = &'m Subject>,
    ) -> Result<(Decision, Identity)> {
        let first = self.case(&finding, &location, subjects.next().unwrap_or(&Subject::Unknown))?;
        let (mut case, mut outcome) = (first, self.weigh(&first)?);
        for (location, subject) in elsewhere.iter().zip(subjects) {
            if outcome.rank() == (true, true) || subject.file().is_none() {
                continue;
            }
            let other = self.case(&finding, location, subject)?;
            match self.weigh(&other)? {
                better if !location.is_related && better.rank() > outcome.rank() => {
                    (case, outcome) = (other, better)
                }
                related if related.rank().1 && outcome.ruling.is_pre_existing() => {
                    let reason =
                        format!("It is related to a change in {}.", quoted(&location.path.path));
                    outcome.ruling = Ruling::in_doubt(reason);
                }
                _ => {}
            }
        }

        let Outcome { mut ruling, placement, offer, found, is_proved } = outcome;
        if case.is_silenced && ruling.is_kept() {
            ruling = Ruling::Kept(
                codes::SUPPRESSION_ADDED,
                "The change itself adds what suppresses it.".into(),
            );
        }
        let (verdict, code, reason) = ruling.into_words();
        let Placement { flagged, postable, mut adjustments } = placement;
        let (identity, Case { file, cited, location, stream, .. }) =
            (Identity::of(&case, found)?, case);
        let path = case.subject.file().map(str::to_owned);
        if path.as_ref().is_some_and(|path| *path != location.path.path) {
            adjustments.insert(0, Adjustment::Path);
        }
        if finding.details.is_withheld {
            adjustments.push(Adjustment::Withheld);
        }
        let file = file.and_then(|file| self.files.get(&file.path));
        let chosen =
            (location.path.path.clone(), cited.place.map(|it| it.lines), location.quote.clone());
        (finding.path, finding.lines, finding.quote) = chosen;
        offer.write_into(&mut finding);
        let wants_brief = self.call.request.briefs && verdict == FindingVerdict::Valid;
        let decision = Decision {
            id: finding.details.id.take().unwrap_or_default(),
            anchor: postable.zip(path.as_ref()).and_then(|(place, path)| place.anchor(path)),
            comment: None,
            brief: wants_brief
                .then(|| Brief::new(&finding, file, flagged.or(found), code))
                .transpose()?,
            ties: Ties {
                flagged,
                is_proved,
                is_about_conventions: stream == Stream::Conventions,
                applicable: offer.applicable,
                ..Ties::default()
            },
            suggestion_fault: offer.fault,
            fingerprint: String::new(),
            repeat: false,
            similar_to: None,
            dismissed_by: None,
            merged_into: None,
            verdict,
            reason,
            code,
            path,
            adjustments,
            finding,
        };
        Ok((decision, identity))
    }

    fn case<'c>(
        &self,
        finding: &'c Finding,
        location: &'c Location,
        subject: &'c Subject,
    ) -> Result<Case<'c>>
    where
        'a: 'c,
    {
        let (request, details) = (self.call.request, &finding.details);
        let file = subject.file().and_then(|path| self.files.get(path));
        let trusts_lines = request.trust_lines.unwrap_or(details.is_from_tool);
        let cited = match file {
            Some(file) => Cited::in_file(location, details, trusts_lines, (file, self.files))?,
            None => Cited::as_written(location),
        };
        let id = details.id.as_deref().unwrap_or_default();
        let by_id =
            ID_PREFIXES.iter().find(|(prefix, _)| id.starts_with(prefix)).map(|(_, it)| *it);
        let stream = request.stream.or(details.stream).or(by_id).unwrap_or(Stream::Code);
        let is_silenced = match (details.retraction, file, cited.usable()) {
            (Some(Retraction::InSource), Some(file), Some(place)) => {
                suppressed::is_added(file, place.lines)?
            }
            _ => false,
        };
        Ok(Case { call: self.call, finding, stream, location, subject, file, cited, is_silenced })
    }

    fn weigh(&self, case: &Case<'_>) -> Result<Outcome> {
        let file = match self.policy.before_search(case)? {
            ControlFlow::Continue(file) => file,
            ControlFlow::Break(ruling) => {
                return Outcome::new(ruling, Placement::default())
                    .with_offer(case, None, self.files);
            }
        };
        let proof = Proof::of(case, file)?;
        let proved = proof.proved();
        let firm = proved.filter(|proved| !matches!(proved.by(), ProvedBy::Name));
        let guess = if firm.is_none() { Guess::of(case, file)? } else { None };

        let outcome = match self.policy.after_search(case, file, &proof, guess)? {
            Some(ruling) => Outcome::new(
                ruling,
                Placement { flagged: proved.map(Proved::place), ..Placement::default() },
            ),
            None => {
                let placement = Placement::of(case.cited, proved, guess, file)?;
                let (code, reason) = placement.explain(case.cited, proved);
                Outcome::new(Ruling::Kept(code, reason), placement)
            }
        };
        let outcome = outcome.with_offer(case, proved, self.files)?;
        if outcome.ruling.is_kept()
            && file.is_excerpt()
            && is_in_doubt(case, proved, &outcome.offer)
        {
            file.want();
        }
        // A tool's fingerprint goes by its line, whatever that is worth.
        let by_tool = if case.finding.details.is_from_tool { case.cited.place } else { None };
        let found = firm.map(Proved::place).or(by_tool).or(guess.map(|guess| guess.likeliest));
        Ok(Outcome { found, is_proved: proved.is_some(), ..outcome })
    }
}

/// Whether lines that a diff does not show could change what becomes of a valid finding.
fn is_in_doubt(case: &Case<'_>, proved: Option<&Proved>, offer: &Offer) -> bool {
    let has_quote = case.location.quote.is_some();
    let is_elsewhere =
        |proved: &Proved| proved.adjustment().is_some() && case.cited.place.is_some();
    let is_shown =
        case.cited.usable().zip(case.file).is_some_and(|(it, file)| it.touches(file.hunks()));
    (offer.has_block && (has_quote || proved.is_some() || case.location.fix.is_some()))
        || case.location.offset.is_some() && case.cited.trust == LineTrust::None
        || proved
            .map_or(has_quote || !is_shown && !clues(case.finding.lead()).is_empty(), is_elsewhere)
}
