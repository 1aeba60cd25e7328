//! Reading a verdict, whether this library or an agent wrote it.

use std::borrow::Cow;

use super::syntax::{
    after_word, commit_id, difference, disposition, first_word, graded, has_status, is_title,
    read_headline, split_headline, status,
};
use super::{ClaimStatus, Consistency, Extent, Headline, Note, Parts, Viability, WrittenVerdict};
use crate::document::Source;
use crate::faults::Faults;
use crate::issue::evidence::split_statement;
use crate::keyword::Keyword;
use crate::markdown;
use crate::prose;
use crate::prose::{Block, form_outline};
use crate::reply::after_reasoning;
use crate::{Diagnostic, Document, Result, codes};

keywords! {
    /// What the items below it are.
    enum VerdictLabel {
        Baseline = "Baseline",
        Target = "Target",
        TargetBranch = "Target branch",
        ReadAt = "Issue updatedAt",
        Limitations = "Limitations",
        Claims = "Claims",
        Architecture = "Architecture",
        Concerns = "Concerns",
        Proposal = "Proposal",
        Scope = "Scope",
        Axes = "Axes",
        Evidence = "Evidence",
        Dismissed = "Dismissed",
    }
}

/// The text of a verdict, and the means to report a fault in it.
pub(in crate::issue) struct VerdictText<'a> {
    source: Source<'a>,
    pub(in crate::issue) text: Cow<'a, str>,
}

impl<'a> VerdictText<'a> {
    pub(in crate::issue) fn open(
        verdict: &'a Document,
        faults: &'a Faults,
    ) -> Result<Option<Self>> {
        let source = verdict.open("verdict", faults);
        Ok(prose::text_of(source)?.map(|text| Self { source, text }))
    }

    pub(in crate::issue) fn report(&self, place: &Extent, fault: Diagnostic) {
        self.source.report_in(&self.text, place.0.clone(), fault);
    }

    pub(super) fn misplaced(
        &self,
        place: &Extent,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.report(place, Diagnostic::new(codes::VERDICT_LAYOUT, message).help(help));
    }

    /// Reads the verdict, and holds it to its own layout and arithmetic.
    pub(in crate::issue) fn read(&self) -> Option<WrittenVerdict> {
        let has_headline =
            |text: &str| markdown::lines(text).any(|line| split_headline(line.text).is_some());
        let start = after_reasoning(self.source, &self.text)?;
        let fenced = markdown::fences(&self.text[start..])
            .map(|fence| start + fence.content.start..start + fence.content.end);
        let mut spans = std::iter::once(start..self.text.len()).chain(fenced);
        let span = spans.find(|span| has_headline(&self.text[span.clone()]));
        let Some(span) = span else {
            let help = "write a line that starts `**#N: Update issue description?`, `**#N: Close issue? Yes` or `**#N: Validation blocked`";
            self.misplaced(&Extent::default(), "there is no verdict line", help);
            return None;
        };
        let mut reader = VerdictReader {
            page: self,
            parts: Parts::default(),
            headline: None,
            label: None,
            item_ends: None,
            unread: Vec::new(),
        };
        for block in form_outline(&self.text[span.clone()]) {
            let line = block.line().span();
            reader.block(&block, Extent(span.start + line.start..span.start + line.end));
        }
        let (number, headline) = reader.headline?;
        let written = WrittenVerdict { number, headline, parts: reader.parts };
        written.audit(self, &reader.unread.iter().map(|label| label.as_str()).collect::<Vec<_>>());
        Some(written)
    }
}

struct VerdictReader<'a> {
    page: &'a VerdictText<'a>,
    parts: Parts,
    headline: Option<(u64, Note<Headline>)>,
    label: Option<VerdictLabel>,
    /// The last line of the block above, if the next line may go on with it.
    item_ends: Option<u32>,
    /// The sections with a line that could not be read, from which nothing can be called missing.
    unread: Vec<VerdictLabel>,
}

impl VerdictReader<'_> {
    fn block(&mut self, block: &Block<'_>, place: Extent) {
        let line = block.line();
        let wraps =
            self.item_ends.take().is_some_and(|end| line.indent() > 1 || end + 1 == line.number);
        let is_open = match block {
            Block::Item(item) => {
                match item.depth {
                    0 => self.item(&item.whole_text(), place),
                    _ => self.detail("; ", &item.whole_text(), place),
                }
                true
            }
            Block::Heading(heading) => {
                if !self.line(heading.title, &place) {
                    self.title(heading.title, place);
                }
                false
            }
            Block::Prose(_) => {
                let text = line.text.trim();
                !self.line(text, &place) && self.prose(text, wraps, place)
            }
            // Quoted code is no finding, but a list that was fenced by mistake is.
            Block::Fenced(_) if !line.item().is_some_and(|item| self.starts_finding(item.text)) => {
                self.edit(line.text, place);
                wraps
            }
            Block::Fenced(_) | Block::Table(_) => {
                match self.findings() {
                    Some(label) => {
                        self.refuse(label, &place, "write each as a list item of its own")
                    }
                    None => self.edit(line.text, place),
                }
                false
            }
        };
        self.item_ends = is_open.then(|| block.last_line().number);
    }

    /// The open section, if it is one of those where a dropped line could change the verdict.
    fn findings(&self) -> Option<VerdictLabel> {
        use VerdictLabel::{Architecture, Claims, Concerns, Evidence, Proposal};
        self.label.filter(|it| matches!(it, Claims | Architecture | Concerns | Proposal | Evidence))
    }

    /// Whether `text` starts as an item of the open section does.
    fn starts_finding(&self, text: &str) -> bool {
        let is = |word| after_word(text, word).is_some() && text.contains(':');
        match self.label {
            Some(VerdictLabel::Claims) => has_status::<ClaimStatus>(text),
            Some(VerdictLabel::Architecture) => has_status::<Viability>(text) || is("Optimal"),
            Some(VerdictLabel::Proposal) => has_status::<Consistency>(text) || is("Goal"),
            _ => false,
        }
    }

    /// Reads a line that has no bullet, and says whether the next one may go on with it.
    fn prose(&mut self, text: &str, wraps: bool, place: Extent) -> bool {
        match self.findings() {
            None => self.edit(text, place),
            Some(_) if wraps && text.contains(char::is_alphanumeric) => {
                self.detail(" ", text, place)
            }
            Some(_) if is_title(text) => {
                self.title(text, place);
                return false;
            }
            Some(_) => self.item(text, place),
        }
        true
    }

    fn title(&mut self, text: &str, place: Extent) {
        if self.starts_finding(text) { self.item(text, place) } else { self.edit(text, place) }
    }

    fn is_in_edits(&self) -> bool {
        let is_review =
            matches!(self.headline, Some((_, Note { mark: Headline::Review { .. }, .. })));
        is_review && self.label.is_none() && self.parts.next_step.is_none()
    }

    /// Takes a line that belongs to no section. Outside the edits it is talk, unless it is a claim.
    fn edit(&mut self, text: &str, place: Extent) {
        if self.is_in_edits() {
            self.parts.edits.push(Note { mark: (), text: text.to_owned(), place });
        } else if has_status::<ClaimStatus>(text) && text.contains(" — ") {
            self.page.misplaced(&place, "this claim is not under `Claims:`", "move it there");
        }
    }

    /// A nested item or a wrapped line belongs to the item above it, unless it is a finding itself.
    fn detail(&mut self, gap: &str, text: &str, place: Extent) {
        let Some(label) = self.findings() else { return self.edit(text, place) };
        let is_own = self.starts_finding(text);
        match self.parts.last_text(label).filter(|_| !is_own) {
            Some(above) => above.extend([gap, text]),
            None if is_own || !self.unread.contains(&label) => self.item(text, place),
            None => {}
        }
    }

    /// Reads a line of the layout: a label, the verdict line or the next step. False if it is none.
    fn line(&mut self, text: &str, place: &Extent) -> bool {
        let note =
            |text: &str| Some(Note { mark: (), text: text.to_owned(), place: place.clone() });
        if let Some((number, rest)) = split_headline(text) {
            self.headline(number, rest, place.clone());
            return true;
        }
        if text.starts_with('→') || text.starts_with("-> ") {
            (self.label, self.parts.next_step) = (None, note(text));
            return true;
        }
        let (name, value) = text.split_once(':').unwrap_or((text, ""));
        let label =
            VerdictLabel::find(|label| label.eq_ignore_ascii_case(name.trim_matches(['*', ' '])));
        let value = value.trim_matches(['*', ' ']);
        match label {
            Some(VerdictLabel::Baseline) => self.parts.baseline = note(&commit_id(value)),
            Some(VerdictLabel::Target | VerdictLabel::TargetBranch) => {
                self.parts.target = note(first_word(value))
            }
            Some(VerdictLabel::ReadAt) => self.parts.read_at = note(first_word(value)),
            Some(label) if label == VerdictLabel::Limitations || !self.is_in_edits() => {
                self.label = Some(label);
                if !value.is_empty() && !value.eq_ignore_ascii_case("none") {
                    self.item(value, place.clone());
                }
            }
            _ => return false,
        }
        true
    }

    fn headline(&mut self, number: u64, text: &str, place: Extent) {
        self.label = None;
        if self.headline.is_some() {
            return self.page.misplaced(&place, "there is a second verdict line", "keep one");
        }
        match read_headline(text) {
            Ok((mark, text)) => {
                self.headline = Some((number, Note { mark, text: text.to_owned(), place }))
            }
            Err(expected) => self.page.misplaced(
                &place,
                "the verdict line is malformed",
                format!("it needs {expected}"),
            ),
        }
    }

    fn item(&mut self, text: &str, place: Extent) {
        let Some(label) = self.label else { return self.edit(text, place) };
        if let Err(expected) = self.parts.add(label, text, &place) {
            self.refuse(label, &place, &format!("start it with {expected}"));
        }
    }

    fn refuse(&mut self, label: VerdictLabel, place: &Extent, help: &str) {
        if !self.unread.contains(&label) {
            self.unread.push(label);
        }
        self.page.misplaced(place, format!("this is no line of `{label}:`"), help);
    }
}

impl Parts {
    /// The text of the finding that was read last under `label`.
    fn last_text(&mut self, label: VerdictLabel) -> Option<&mut String> {
        fn last<M>(notes: &mut [Note<M>]) -> Option<(usize, &mut String)> {
            notes.last_mut().map(|note| (note.place.0.start, &mut note.text))
        }
        let found = match label {
            VerdictLabel::Claims => last(&mut self.claims),
            VerdictLabel::Concerns => last(&mut self.concerns),
            VerdictLabel::Evidence => last(&mut self.evidence),
            VerdictLabel::Architecture => {
                last(&mut self.architecture).max(last(self.optimal.as_mut_slice()))
            }
            VerdictLabel::Proposal => {
                last(&mut self.consistency).max(last(self.goal.as_mut_slice()))
            }
            _ => None,
        };
        found.map(|(_, text)| text)
    }

    /// Adds an item under `label`, or says what it should have started with.
    fn add(&mut self, label: VerdictLabel, text: &str, place: &Extent) -> Result<(), String> {
        fn note<M>((mark, text): (M, &str), place: &Extent) -> Note<M> {
            Note { mark, text: text.to_owned(), place: place.clone() }
        }
        let after = |name: &str| Some(((), after_word(text, name)?));
        match label {
            VerdictLabel::Limitations => self.limitations.push(note(((), text), place)),
            VerdictLabel::Concerns => self.concerns.push(note(((), text), place)),
            VerdictLabel::Evidence => self.evidence.push(note(((), text), place)),
            VerdictLabel::Dismissed if split_statement(text).0 == text => {
                return Err("an id, and give the reason after ` — `".to_owned());
            }
            VerdictLabel::Dismissed => self.dismissed.push(note(((), text), place)),
            VerdictLabel::Claims => self.claims.push(note(status(text)?, place)),
            VerdictLabel::Architecture => match after("Optimal") {
                Some(optimal) => self.optimal = Some(note(optimal, place)),
                None => self.architecture.push(note(status(text)?, place)),
            },
            VerdictLabel::Proposal => match after("Goal") {
                Some(goal) => self.goal = Some(note(goal, place)),
                None => self.consistency.push(note(status(text)?, place)),
            },
            VerdictLabel::Scope => {
                self.scope = Some(note(
                    disposition(text).ok_or("`Split`, `Umbrella`, `Narrow` or `OK`")?,
                    place,
                ))
            }
            VerdictLabel::Axes => match after("Differs") {
                Some(((), list)) => {
                    let differs: Option<Vec<_>> =
                        list.split_inclusive([',', ';']).map(difference).collect();
                    let differs =
                        differs.ok_or("`Differs: <axis> <issue grade> → <traced grade>`")?;
                    self.differs
                        .extend(differs.into_iter().map(|differs| note((differs, ""), place)));
                }
                None => self
                    .axes
                    .push(note(graded(text).ok_or("an axis and its grade from 0 to 4")?, place)),
            },
            VerdictLabel::Baseline
            | VerdictLabel::Target
            | VerdictLabel::TargetBranch
            | VerdictLabel::ReadAt => {}
        }
        Ok(())
    }
}
