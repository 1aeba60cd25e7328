//! Takes out of a result what must not leave the machine: secrets, and the place of the checkout.
//!
//! It comes last. What markers hash may never change, so all that is taken from the words as they were.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::decide::suggestion;
use super::locate::file::OpenFiles;
use super::locate::place::Place;
use super::read::Overview;
use super::remember::wording::Wording;
use super::result::{Adjustment, Decision};
use crate::Result;
use crate::citation::Lines;
use crate::order::Order;
use crate::secrets;

/// No more of a finding's lines are searched.
const MOST_LINES: u64 = 20;
/// No more values are looked for in one text. The finder still runs on it.
const MOST_VALUES: usize = 64;
/// A shorter value is as likely to be a word.
const SHORTEST_VALUE: usize = 6;

/// What the flagged lines of a finding hold.
#[derive(Default)]
struct Flagged {
    /// Their secrets. Prose can repeat one without the name that shows what it is.
    values: Vec<String>,
    /// They have the checkout's path themselves, as a Dockerfile may.
    have_root: bool,
}

pub(super) fn all(
    decisions: &mut [Decision],
    overview: &mut Overview,
    files: &OpenFiles<'_>,
    root: Option<&str>,
) -> Result<()> {
    let root = root.and_then(Root::new);
    let (mut known, mut all_values) = (HashMap::new(), BTreeSet::new());
    for decision in decisions {
        let place = decision.ties.flagged.or(decision.finding.lines.map(Place::at_head));
        let file = decision.path.as_deref().and_then(|path| files.get(path));
        let mut flagged = Rc::<Flagged>::default();
        if let Some((file, place)) = file.zip(place) {
            let start = place.lines.start();
            let lines = Lines::new(start, place.lines.end().min(start.saturating_add(MOST_LINES)));
            let key = (&file.path, place.side, lines);
            if let Some(seen) = known.get(&key) {
                flagged = Rc::clone(seen);
            } else if let Some((text, lines)) = file.version(place.side)?.zip(lines) {
                flagged = Flagged::of(text.text(), text.span(lines), root.as_ref()).into();
                all_values.extend(flagged.values.iter().cloned());
                known.insert(key, flagged.clone());
            }
        }
        let other_root = Root::of_written_path(decision);
        let roots = [root.as_ref(), other_root.as_ref()]
            .map(|it| if flagged.have_root { None } else { it });
        Concealer { values: &flagged.values, roots }.decision(decision);
    }

    let values = longest_first(all_values);
    let concealer = Concealer { values: &values, roots: [root.as_ref(), None] };
    let reasons = overview.resolved.iter_mut().map(|it| &mut it.reason);
    overview.summaries.iter_mut().chain(reasons).for_each(|text| concealer.rewrite(text, ""));
    Ok(())
}

impl Flagged {
    fn of(file: &str, span: std::ops::Range<usize>, root: Option<&Root>) -> Self {
        let have_root = root.is_some_and(|root| file[span.clone()].contains(&root.0));
        let values = secrets::find_in(file, span).into_iter().map(|it| file[it.span].to_owned());
        Self {
            values: longest_first(values.filter(|it| it.len() >= SHORTEST_VALUE).collect()),
            have_root,
        }
    }
}

/// One value may hold another.
fn longest_first(values: BTreeSet<String>) -> Vec<String> {
    let mut values = Vec::from_iter(values);
    values.order_by_key(|value| std::cmp::Reverse(value.len()));
    values.truncate(MOST_VALUES);
    values
}

struct Concealer<'a> {
    values: &'a [String],
    roots: [Option<&'a Root>; 2],
}

impl Concealer<'_> {
    fn decision(&self, decision: &mut Decision) {
        let Decision { finding, path, reason, brief, .. } = decision;
        let own_path = path.as_deref().unwrap_or_default();
        let words = [Some(&finding.text), finding.rule.as_ref(), finding.suggestion.as_ref()];
        if words
            .into_iter()
            .flatten()
            .any(|text| matches!(self.concealed(text, own_path), Cow::Owned(_)))
        {
            let code = suggestion::blocks(finding);
            finding.details.wording = Some(Wording::of(finding));
            let others = [&mut finding.rule, &mut finding.suggestion].into_iter().flatten();
            others.chain([&mut finding.text]).for_each(|text| self.rewrite(text, own_path));
            if suggestion::blocks(finding) != code && decision.ties.applicable.take().is_some() {
                decision.adjustments.push(Adjustment::SuggestionDisabled);
            }
        }
        // The path that it gave is posted only if it means no one file.
        let written_path = if path.is_none() { Some(&mut finding.path) } else { None };
        let earlier = brief.as_mut().and_then(|brief| brief.earlier.as_mut());
        let others = [
            Some(reason),
            finding.quote.as_mut(),
            finding.severity.as_mut(),
            written_path,
            earlier,
        ];
        others.into_iter().flatten().for_each(|text| self.rewrite(text, own_path));
    }

    fn rewrite(&self, text: &mut String, own_path: &str) {
        if let Cow::Owned(concealed) = self.concealed(text, own_path) {
            *text = concealed;
        }
    }

    fn concealed<'t>(&self, text: &'t str, own_path: &str) -> Cow<'t, str> {
        let mut text = Cow::from(text);
        for root in self.roots.into_iter().flatten() {
            text = root.taken_from(&text, own_path).map_or(text, Cow::Owned);
        }
        secrets::masked_with(&text, self.values).map_or(text, Cow::Owned)
    }
}

/// The absolute path of a checkout, with no separator at its end.
struct Root(String);

impl Root {
    const SEPARATORS: [char; 2] = ['/', '\\'];

    fn new(path: &str) -> Option<Self> {
        let path = path.trim_start_matches("file://").trim_start_matches(r"\\?\");
        let path = path.trim_end_matches(Self::SEPARATORS);
        matches!(path.as_bytes(), [b'/', _, ..] | [_, b':', b'/' | b'\\', _, ..])
            .then(|| Self(path.into()))
    }

    /// That of the machine on which the reviewer ran, if the finding's path shows it.
    fn of_written_path(decision: &Decision) -> Option<Self> {
        let (written, path) = (&decision.finding.path, decision.path.as_ref()?);
        let (root, rest) = written.split_at_checked(written.len().checked_sub(path.len())?)?;
        Self::new(root)
            .filter(|_| root.ends_with(Self::SEPARATORS) && rest.replace('\\', "/") == *path)
    }

    /// `text` with paths from the root, if it has any absolute one. A root such as `/app` could as well be a
    /// route, so it counts only before `own_path`.
    fn taken_from(&self, text: &str, own_path: &str) -> Option<String> {
        let is_deep = self.0.matches(Self::SEPARATORS).count() > 1;
        let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
        let (mut rest, mut relative) = (0, String::new());
        for (at, _) in text.match_indices(&self.0) {
            let (before, after) = (&text[rest.min(at)..at], &text[at + self.0.len()..]);
            let below = after.strip_prefix(Self::SEPARATORS);
            let is_own = below.is_some_and(|it| !own_path.is_empty() && it.starts_with(own_path));
            if at < rest
                || after.starts_with(is_in_name)
                || !(is_deep || is_own && !before.ends_with(is_in_name))
            {
                continue;
            }
            relative.extend([
                before.trim_end_matches("file://"),
                if below.is_some() { "" } else { "." },
            ]);
            rest = text.len() - below.unwrap_or(after).len();
        }
        (rest > 0).then(|| relative + &text[rest..])
    }
}
