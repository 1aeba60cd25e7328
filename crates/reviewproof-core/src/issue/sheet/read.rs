//! Reading a verdict, whether this library or an agent wrote it.

use std::borrow::Cow;

use super::write::capitalised;
use super::{Closure, Headline, Note, Parts, Place, Sheet};
use crate::document::Source;
use crate::faults::Faults;
use crate::issue::body::{Stated, number_after, yes_or_no};
use crate::issue::grades::TOP_GRADE;
use crate::issue::{GradeAxis, GradeDifference, ScopeDisposition};
use crate::keyword::Keyword;
use crate::markdown::{self, Block};
use crate::text::one_of;
use crate::{Diagnostic, Document, Result, codes};

const SYMBOLS: [char; 4] = ['✅', '⚠', '❌', '❓'];
/// What may stand between a line's first word and its text.
const GAP: [char; 7] = [' ', '*', ':', '—', '–', '-', '\u{fe0f}'];

keywords! {
    /// What the items below it are.
    enum Label {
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
    }
}

/// The text of a verdict, and the means to report a fault in it.
pub(in crate::issue) struct Page<'a> {
    source: Source<'a>,
    pub(in crate::issue) text: Cow<'a, str>,
}

impl<'a> Page<'a> {
    pub(in crate::issue) fn open(
        verdict: &'a Document,
        faults: &'a Faults,
    ) -> Result<Option<Self>> {
        let source = verdict.open("verdict", faults);
        Ok(source.lenient_text()?.map(|text| Self { source, text }))
    }

    pub(in crate::issue) fn report(&self, place: &Place, fault: Diagnostic) {
        self.source.report_in(&self.text, place.0.clone(), fault);
    }

    pub(super) fn misplaced(
        &self,
        place: &Place,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.report(place, Diagnostic::new(codes::VERDICT_LAYOUT, message).help(help));
    }

    /// Reads the verdict, and holds it to its own layout and arithmetic.
    pub(in crate::issue) fn read(&self) -> Option<Sheet> {
        let has_headline =
            |text: &str| markdown::lines(text).any(|line| split_headline(line.text).is_some());
        let fenced = || {
            markdown::fences(&self.text)
                .map(|fence| fence.content)
                .find(|span| has_headline(&self.text[span.clone()]))
        };
        let span = if has_headline(&self.text) { Some(0..self.text.len()) } else { fenced() };
        let Some(span) = span else {
            let help = "write a line that starts `**#N: Update issue description?`, `**#N: Close issue? Yes` or `**#N: Validation blocked`";
            self.misplaced(&Place::default(), "there is no verdict line", help);
            return None;
        };
        let mut reader = Reader {
            page: self,
            parts: Parts::default(),
            headline: None,
            label: None,
            unread: Vec::new(),
        };
        for block in markdown::blocks(&self.text[span.clone()]) {
            let line = block.line().span();
            reader.block(&block, Place(span.start + line.start..span.start + line.end));
        }
        let (number, headline) = reader.headline?;
        let sheet = Sheet { number, headline, parts: reader.parts };
        sheet.audit(self, &reader.unread.iter().map(|label| label.as_str()).collect::<Vec<_>>());
        Some(sheet)
    }
}

struct Reader<'a> {
    page: &'a Page<'a>,
    parts: Parts,
    headline: Option<(u64, Note<Headline>)>,
    label: Option<Label>,
    /// The sections with a line that could not be read, from which nothing can be called missing.
    unread: Vec<Label>,
}

impl Reader<'_> {
    fn block(&mut self, block: &Block<'_>, place: Place) {
        match block {
            Block::Item(item) if item.depth == 0 => self.item(&item.whole_text(), place),
            Block::Item(item) => self.detail(&item.whole_text(), place),
            Block::Heading(heading) => self.line(heading.title, place),
            Block::Prose(line) => self.line(line.text.trim(), place),
            Block::Fenced(_) | Block::Table(_) => self.edit(block.line().text, place),
        }
    }

    fn is_in_edits(&self) -> bool {
        let is_review =
            matches!(self.headline, Some((_, Note { mark: Headline::Review { .. }, .. })));
        is_review && self.label.is_none() && self.parts.next_step.is_none()
    }

    fn edit(&mut self, text: &str, place: Place) {
        if self.is_in_edits() {
            self.parts.edits.push(Note { mark: (), text: text.to_owned(), place });
        }
    }

    /// A nested item belongs to the one above it.
    fn detail(&mut self, text: &str, place: Place) {
        let above = match self.label {
            Some(Label::Claims) => self.parts.claims.last_mut().map(|note| &mut note.text),
            Some(Label::Concerns) => self.parts.concerns.last_mut().map(|note| &mut note.text),
            Some(Label::Evidence) => self.parts.evidence.last_mut().map(|note| &mut note.text),
            _ => return self.edit(text, place),
        };
        above.into_iter().for_each(|above| above.extend(["; ", text]));
    }

    fn line(&mut self, text: &str, place: Place) {
        if let Some((number, rest)) = split_headline(text) {
            return self.headline(number, rest, place);
        }
        if text.starts_with('→') || text.starts_with("-> ") {
            self.label = None;
            self.parts.next_step = Some(Note { mark: (), text: text.to_owned(), place });
            return;
        }
        let (name, value) = text.split_once(':').unwrap_or((text, ""));
        let label = Label::find(|label| label.eq_ignore_ascii_case(name.trim_matches(['*', ' '])));
        let value = value.trim_matches(['*', ' ']);
        let first_word =
            value.split_whitespace().next().unwrap_or_default().trim_matches(['`', ',']);
        let note = Some(Note { mark: (), text: first_word.to_owned(), place: place.clone() });
        match label {
            Some(Label::Baseline) => self.parts.baseline = note,
            Some(Label::Target | Label::TargetBranch) => self.parts.target = note,
            Some(Label::ReadAt) => self.parts.read_at = note,
            Some(label) if label == Label::Limitations || !self.is_in_edits() => {
                self.label = Some(label);
                if !value.is_empty() && !value.eq_ignore_ascii_case("none") {
                    self.item(value, place);
                }
            }
            _ => self.edit(text, place),
        }
    }

    fn headline(&mut self, number: u64, text: &str, place: Place) {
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

    fn item(&mut self, text: &str, place: Place) {
        let Some(label) = self.label else { return self.edit(text, place) };
        if let Err(expected) = self.parts.add(label, text, &place) {
            self.unread.push(label);
            self.page.misplaced(
                &place,
                format!("this is no line of `{label}:`"),
                format!("start it with {expected}"),
            );
        }
    }
}

impl Parts {
    /// Adds an item under `label`, or says what it should have started with.
    fn add(&mut self, label: Label, text: &str, place: &Place) -> Result<(), String> {
        fn note<M>((mark, text): (M, &str), place: &Place) -> Note<M> {
            Note { mark, text: text.to_owned(), place: place.clone() }
        }
        let after = |name: &str| Some(((), after_word(text, name)?));
        match label {
            Label::Limitations => self.limitations.push(note(((), text), place)),
            Label::Concerns => self.concerns.push(note(((), text), place)),
            Label::Evidence => self.evidence.push(note(((), text), place)),
            Label::Claims => self.claims.push(note(status(text)?, place)),
            Label::Architecture => match after("Optimal") {
                Some(optimal) => self.optimal = Some(note(optimal, place)),
                None => self.architecture.push(note(status(text)?, place)),
            },
            Label::Proposal => match after("Goal") {
                Some(goal) => self.goal = Some(note(goal, place)),
                None => self.consistency.push(note(status(text)?, place)),
            },
            Label::Scope => {
                self.scope = Some(note(
                    disposition(text).ok_or("`Split`, `Umbrella`, `Narrow` or `OK`")?,
                    place,
                ))
            }
            Label::Axes => match after("Differs") {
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
            Label::Baseline | Label::Target | Label::TargetBranch | Label::ReadAt => {}
        }
        Ok(())
    }
}

/// What follows `word` at the start of `text`.
fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (first, rest) =
        text.trim_start_matches([' ', '*', '\u{fe0f}']).split_at_checked(word.len())?;
    let is_word = first.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic);
    is_word.then(|| rest.trim_start_matches(GAP))
}

/// A status word, a symbol, or a symbol and then the word.
fn status<K: Keyword>(text: &str) -> Result<(K, &str), String> {
    let rest = text.trim_start_matches(SYMBOLS);
    let word = K::WORDS
        .iter()
        .zip(K::VALUES)
        .find_map(|(word, status)| Some((*status, after_word(rest, word)?)));
    let symbol = SYMBOLS.iter().zip(K::VALUES).find(|(symbol, _)| text.starts_with(**symbol));
    word.or(symbol.map(|(_, status)| (*status, rest.trim_start_matches(GAP)))).ok_or_else(|| {
        let words: Vec<_> = K::WORDS.iter().map(capitalised).collect();
        one_of(&words.iter().map(String::as_str).collect::<Vec<_>>())
    })
}

fn disposition(text: &str) -> Option<(ScopeDisposition, &str)> {
    let text = after_word(text, "too large").unwrap_or(text);
    let (disposition, rest) = status::<ScopeDisposition>(text.trim_start_matches(SYMBOLS)).ok()?;
    let checklist = after_word(rest, "restructure as in-body checklist");
    Some(checklist.map_or((disposition, rest), |rest| (ScopeDisposition::Checklist, rest)))
}

fn grade(text: &str) -> Option<(u8, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok().filter(|grade| *grade <= TOP_GRADE)?, rest))
}

/// `Risk 3 — evidence`
fn graded(text: &str) -> Option<((GradeAxis, u8), &str)> {
    let (axis, rest) =
        GradeAxis::all().find_map(|axis| Some((axis, after_word(text, axis.title())?)))?;
    grade(rest).map(|(grade, rest)| ((axis, grade), rest.trim_start_matches(GAP)))
}

/// `Risk 2 → 3`
fn difference(text: &str) -> Option<GradeDifference> {
    let ((axis, stated), rest) = graded(text)?;
    let (traced, _) = grade(rest.strip_prefix(['→', '>'])?.trim_start())?;
    Some(GradeDifference { axis, stated, traced })
}

/// The number and the rest of a line that starts as a verdict line does.
fn split_headline(line: &str) -> Option<(u64, &str)> {
    const KINDS: [&str; 3] = ["Validation blocked", "Close issue", "Update issue description"];

    let line = line.trim_start_matches('#').strip_prefix(' ').unwrap_or(line);
    let (number, rest) = line.trim_start_matches([' ', '*']).strip_prefix('#')?.split_once(':')?;
    let number = number.parse().ok()?;
    KINDS.iter().any(|kind| after_word(rest, kind).is_some()).then_some((number, rest))
}

/// The headline and its text, or what it lacks.
fn read_headline(text: &str) -> Result<(Headline, &str), &'static str> {
    if let Some(missing) = after_word(text, "Validation blocked") {
        return Ok((Headline::Blocked, missing));
    }
    if let Some(answer) = after_word(text, "Close issue?") {
        let closure = after_word(answer, "Yes").and_then(|rest| status::<Closure>(rest).ok());
        let (closure, reason) = closure.ok_or("`Yes — Completed` or `Yes — Invalid`")?;
        return Ok((Headline::Close(closure), reason));
    }
    let answer = text.split_once('?').and_then(|(_, answer)| yes_or_no(answer));
    let (update, _) = answer.ok_or("`Yes` or `No` after the question")?;
    let size = text.rsplit_once("Scope:").and_then(|(_, size)| disposition(size));
    let (size, _) =
        size.ok_or("`Scope: OK`, or `Scope: too large — ` and `split`, `umbrella` or `narrow`")?;
    let size = size.on_verdict_line();
    number_after(text, "Complexity").ok_or("`Complexity: <score>/100`")?;
    Ok((
        Headline::Review { update, stated: Stated::read(text), size },
        driver(text).unwrap_or_default(),
    ))
}

fn driver(headline: &str) -> Option<&str> {
    let rest = headline.split_once("Uncertainty ")?.1.rsplit_once("); Volume")?.0;
    Some(grade(rest)?.1.trim_start_matches(GAP))
}
