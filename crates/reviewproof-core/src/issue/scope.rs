//! Whether an issue is too large, and where each of its parts then lives.

use super::Grades;
use super::body::letters;
use super::grades::band;
use crate::json::{List, Node, NonBlank, Read};
use crate::markdown::inline;
use crate::{Diagnostic, codes};

/// A part that scores less is folded into the parent.
const LEAST_CHILD_SCORE: u8 = 41;
/// A combined diff of more lines than this is reason to divide.
const MOST_CHANGED_LINES: u64 = 500;

keywords! {
    /// What to do about an issue's size.
    pub enum ScopeDisposition {
        /// Keep it as it is.
        Ok = "ok",
        /// Keep one issue, with its parts as a checklist in the body.
        Checklist = "checklist",
        /// Keep the core part, and file each other part by itself.
        Split = "split",
        /// File the large parts, and make the parent a checklist of all.
        Umbrella = "umbrella",
        /// Keep the core, and move the rest to a Future note.
        Narrow = "narrow",
    }
}

impl ScopeDisposition {
    pub(super) fn files_children(self) -> bool {
        matches!(self, Self::Split | Self::Umbrella)
    }

    /// The verdict line does not tell a checklist from `OK`.
    pub(super) fn on_verdict_line(self) -> Self {
        if self == Self::Checklist { Self::Ok } else { self }
    }
}

pub(super) struct IssuePart<'a> {
    pub(super) title: &'a str,
    pub(super) grades: Grades,
    ships_alone: bool,
    is_sensitive: bool,
    pub(super) is_core: bool,
}

impl IssuePart<'_> {
    pub(super) fn is_folded(&self) -> bool {
        self.grades.score() < LEAST_CHILD_SCORE
    }
}

/// The parts that an issue might be divided into.
pub(super) struct Division<'a> {
    pub(super) node: Node<'a>,
    pub(super) parts: Vec<IssuePart<'a>>,
    reason: &'a str,
    changed_lines: u64,
    is_coordinated: bool,
    has_one_root_cause: bool,
    prefers_narrow: bool,
}

impl Division<'_> {
    /// The disposition, or why the issue stays as it is.
    fn gates(&self) -> Result<ScopeDisposition, &'static str> {
        let large: Vec<_> = self.parts.iter().filter(|part| !part.is_folded()).collect();
        let band_of = |part: &IssuePart<'_>| band(part.grades.score());
        let is_worth_it = self.changed_lines > MOST_CHANGED_LINES
            || large.windows(2).any(|pair| band_of(pair[0]) != band_of(pair[1]))
            || self.parts.iter().any(|part| part.is_sensitive);
        if self.prefers_narrow {
            Ok(ScopeDisposition::Narrow)
        } else if self.has_one_root_cause {
            Err("one root cause needs one diff")
        } else if !self.parts.iter().all(|part| part.ships_alone) {
            Err("a part does not ship by itself")
        } else if large.len() < 2 {
            Ok(ScopeDisposition::Checklist)
        } else if !is_worth_it {
            Err("the diff is at most 500 lines, the parts share a band, and none is sensitive")
        } else if self.is_coordinated || large.len() < self.parts.len() {
            Ok(ScopeDisposition::Umbrella)
        } else {
            Ok(ScopeDisposition::Split)
        }
    }

    /// Applies the gates, and reports what keeps the issue whole or leaves the parent without a core.
    pub(super) fn decide(&self) -> ScopeDisposition {
        let disposition = self.gates().unwrap_or_else(|why| {
            let warning =
                Diagnostic::new(codes::ISSUE_KEPT_WHOLE, format!("it stays one issue: {why}"));
            self.node.report(warning.help("`narrow` is always available"));
            ScopeDisposition::Ok
        });
        let cores = self.parts.iter().filter(|part| part.is_core).count();
        let expected = match disposition {
            ScopeDisposition::Split if cores != 1 => "exactly one",
            ScopeDisposition::Narrow if cores == 0 || cores == self.parts.len() => "some, not all",
            _ => return disposition,
        };
        let message = format!("a {disposition} must say which part stays in the parent");
        let fault =
            Diagnostic::new(codes::PART_MISPLACED, message).expected(expected).actual(cores);
        self.node.report(fault.help("set `core` on that part"));
        disposition
    }

    /// The reason and the parts, as Markdown.
    pub(super) fn describe(&self, disposition: ScopeDisposition) -> String {
        let describe = |part: &IssuePart<'_>| {
            let place = match disposition {
                _ if part.is_core => ", core",
                ScopeDisposition::Narrow => ", future",
                _ if part.is_folded() => ", folded",
                _ => "",
            };
            format!("{} (C{}{place})", inline(part.title), part.grades.score())
        };
        let parts: Vec<_> = self.parts.iter().map(describe).collect();
        format!("{}; parts: {}", inline(self.reason), parts.join("; "))
    }

    /// Whether `checklist` names every part.
    pub(super) fn is_listed_in(&self, checklist: &[String]) -> bool {
        let listed = checklist.iter().map(|item| letters(item)).collect::<Vec<_>>().join("\n");
        self.parts.iter().all(|part| listed.contains(&letters(part.title)))
    }
}

impl<'a> Read<'a> for IssuePart<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.closed(|part| {
            let (title, grades) = (part.value::<NonBlank<'_>>("title"), part.value("grades"));
            let ships_alone = part.value("ships_alone");
            let [is_sensitive, is_core] =
                ["sensitive", "core"].map(|key| part.optional_value(key).unwrap_or_default());
            Some(Self {
                title: title?.0.trim(),
                grades: grades?,
                ships_alone: ships_alone?,
                is_sensitive,
                is_core,
            })
        })?
    }
}

impl<'a> Read<'a> for Division<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.closed(|scope| {
            let (reason, changed_lines) =
                (scope.value::<NonBlank<'_>>("reason"), scope.value("changed_lines"));
            let [is_coordinated, has_one_root_cause, prefers_narrow] =
                ["coordinated", "one_root_cause", "narrow"]
                    .map(|key| scope.optional_value(key).unwrap_or_default());
            let parts: List<'_, IssuePart<'_>> = scope.value("parts")?;
            parts.forbid_repeats(|part| Some(part.title.to_lowercase()));
            let count = parts.node.children().count();
            if !(2..=crate::limits::ISSUE_PARTS).contains(&count) {
                let expected = format!("a list of 2 to {} parts", crate::limits::ISSUE_PARTS);
                return crate::json::malformed(parts.node, count, &expected);
            }
            let (parts, reason, changed_lines) = (parts.into_whole()?, reason?.0, changed_lines?);
            Some(Self {
                node,
                parts,
                reason,
                changed_lines,
                is_coordinated,
                has_one_root_cause,
                prefers_narrow,
            })
        })?
    }
}
