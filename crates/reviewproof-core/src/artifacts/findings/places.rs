//! Whether findings point at lines that the head has.

use std::collections::HashMap;

use super::PartialFindings;
use crate::git::Tree;
use crate::text::{counted, quoted};
use crate::{Diagnostic, Result, codes};

/// Warns of each finding whose file or line is not in `head`.
pub(in crate::artifacts) fn check(draft: &PartialFindings<'_>, head: &dyn Tree) -> Result<()> {
    let mut lengths = HashMap::new();
    for finding in draft.whole_lists().into_iter().flatten().flatten() {
        let Some((path, line)) = finding.value.path.as_ref().zip(finding.value.line) else {
            continue;
        };
        let name = path.value.0;
        if !lengths.contains_key(name) {
            lengths.insert(name, Length::of(head, name)?);
        }
        let (node, problem) = match lengths[name] {
            Length::NoFile => (path.node, format!("the head has no file {}", quoted(name))),
            Length::Lines(count) if line.value.get() > count as u64 => {
                let (name, count) = (quoted(name), counted(count, "line"));
                (line.node, format!("{name} has {count} at the head, so no line {}", line.value))
            }
            Length::Lines(_) | Length::Unknown => continue,
        };
        let help = "give the path from the root, and the line as the reviewed commit has it";
        node.report(Diagnostic::new(codes::FINDING_NOT_AT_HEAD, problem).help(help));
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Length {
    NoFile,
    Lines(usize),
    /// The file is too large to read, or a partial clone lacks it. A warning is not worth a failure.
    Unknown,
}

impl Length {
    fn of(tree: &dyn Tree, path: &str) -> Result<Self> {
        match tree.read(path) {
            Ok(Some(text)) => Ok(Self::Lines(text.split_inclusive(|byte| *byte == b'\n').count())),
            Ok(None) => Ok(Self::NoFile),
            Err(error)
                if [codes::LIMIT_EXCEEDED, codes::MISSING_OBJECT].contains(&error.code()) =>
            {
                Ok(Self::Unknown)
            }
            Err(error) => Err(error),
        }
    }
}
