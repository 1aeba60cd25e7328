//! The blockers that are still open along a chain of reviews.

use std::collections::HashMap;
use std::hash::Hash;

use crate::artifacts::findings::{self, Finding, resolved};
use crate::artifacts::summary::Review;
use crate::faults::Faults;
use crate::json::{At, Json};
use crate::text::quoted;
use crate::{Diagnostic, Result, codes};

/// What tells one finding from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Mention {
    path: String,
    line: u64,
    body: String,
    is_blocking: bool,
}

impl Mention {
    fn of(At { value: finding, .. }: &At<'_, Finding<'_>>) -> Option<Self> {
        Some(Self {
            path: finding.path.as_ref()?.value.0.to_owned(),
            line: finding.line?.value.get(),
            body: finding.body?.value.to_owned(),
            is_blocking: finding.severity == Some(crate::artifacts::FindingSeverity::Blocking),
        })
    }
}

/// Each blocker, and the file that it was last listed in.
#[derive(Default)]
pub(super) struct OpenBlockers(Vec<(Mention, String)>);

impl OpenBlockers {
    /// Closes what the next valid `review` accounts for, and opens its own blockers.
    pub(super) fn follow(&mut self, review: &Review, faults: &Faults) -> Result<()> {
        let json = Json::strict(review.findings.open(findings::INPUT, faults))?;
        let draft = findings::Draft::read(json.as_ref(), None);
        let [_, carried] = draft.whole_lists().unwrap_or_default();
        let mut carried: Vec<_> = carried.iter().filter_map(Mention::of).collect();
        // A carried finding may have moved, or have new words, but a nit on its line is another finding.
        self.close(&mut carried, |it| Some((it.path.clone(), it.line, it.body.clone())));
        self.close(&mut carried, |it| {
            (!it.body.is_empty()).then(|| (it.path.clone(), it.body.clone()))
        });
        self.close(&mut carried, |it| it.is_blocking.then(|| (it.path.clone(), it.line)));
        if !self.0.is_empty() {
            let places = resolved::places(&review.findings, faults)?;
            self.0.retain(|(blocker, _)| !places.contains(&(blocker.path.clone(), blocker.line)));
        }
        let file = review.findings.path().unwrap_or(findings::INPUT);
        let blockers = draft.blockers().filter_map(Mention::of);
        self.0.extend(blockers.map(|blocker| (blocker, file.to_owned())));
        Ok(())
    }

    /// Each carried finding closes at most one blocker with its `key`, and is then used up.
    fn close<K: Eq + Hash>(
        &mut self,
        carried: &mut Vec<Mention>,
        key: impl Fn(&Mention) -> Option<K>,
    ) {
        let mut by_key: HashMap<_, Vec<_>> = HashMap::new();
        carried
            .drain(..)
            .for_each(|finding| by_key.entry(key(&finding)).or_default().push(finding));
        self.0.retain(|(blocker, _)| {
            key(blocker).and_then(|key| by_key.get_mut(&Some(key))?.pop()).is_none()
        });
        carried.extend(by_key.into_values().flatten());
    }

    pub(super) fn into_faults(self) -> impl Iterator<Item = Diagnostic> {
        self.0.into_iter().map(|(Mention { path, line, body, .. }, file)| {
            let (place, body) = (quoted(format_args!("{path}:{line}")), quoted(body));
            let message =
                format!("the earlier blocker at {place} is neither carried forward nor resolved: {body}");
            let help = "if it is mended, list its `path` and `line` with a `reason` under `resolved` \
                        in the findings; if not, copy it to `carry_forward`";
            Diagnostic::new(codes::BLOCKER_FORGOTTEN, message).file(file).help(help)
        })
    }
}
