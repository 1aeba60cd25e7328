//! What there is to show of each changed file.
//!
//! The change is not trusted. A source file is left out on the word of the caller, or on that of the base
//! while the file still agrees with it. Its own name and content leave out only what is large or no text.

use std::rc::Rc;

use super::globs::Globs;
use super::made;
use crate::artifacts::is_artifact_path;
use crate::change::OmissionReason::{self, Binary, Excluded, Generated, Lock, Minified, NotShown};
use crate::citation::{FileText, Lines};
use crate::git::{FileAttributes, FileChange, FileKind, FileStatus, FileVersions, GitFacts, Hunk};
use crate::{Change, Result, codes, limits};

pub(super) struct SurveyedFile {
    pub(super) change: FileChange,
    /// At the base and at the head.
    pub(super) kinds: [FileKind; 2],
    pub(super) content: Content,
}

pub(super) type Content = Result<Patch, OmissionReason>;

/// Both versions of a file, and the hunks between them. A version that is not there is empty.
pub(super) struct Patch {
    pub(super) old: Rc<FileText>,
    pub(super) new: Rc<FileText>,
    pub(super) hunks: Vec<Hunk>,
}

impl Patch {
    /// About the bytes that Git would print.
    fn size(&self) -> usize {
        let size = |text: &FileText, lines| {
            Lines::of_range(lines)
                .map_or(0, |lines| text.span(lines).len() + lines.count() as usize)
        };
        let edits = self.hunks.iter().flat_map(|hunk| &hunk.edits);
        let deleted = edits.map(|edit| size(&self.old, edit.old.clone()));
        self.hunks.iter().map(|hunk| size(&self.new, hunk.right())).chain(deleted).sum()
    }
}

/// Every file of `change`, in its order.
pub(super) fn survey(change: &Change<'_>, globs: &Globs) -> Result<Vec<SurveyedFile>> {
    let mut versions = change.versions()?;
    let files = change.files().iter().map(|file| {
        let versions = versions.remove(&file.path).unwrap_or_default();
        Candidate { change, file, versions, is_forced: globs.forces(&file.path) }
    });
    // A file that is left out by its path is never diffed.
    let files: Vec<_> = files.map(|file| (file.by_path(globs), file)).collect();
    let kept = files.iter().filter(|(reason, _)| reason.is_none());
    let hunks = change.hunks(&Vec::from_iter(kept.map(|(_, it)| it.file.path.as_str())))?;

    let surveyed = |(reason, file): (Option<_>, Candidate<'_>)| {
        let content = match reason {
            Some(reason) => Err(reason),
            None => file.patch(hunks.get(&file.file.path))?.and_then(|patch| file.by_patch(patch)),
        };
        let FileVersions { old_kind, new_kind, .. } = file.versions;
        Ok(SurveyedFile { change: file.file.clone(), kinds: [old_kind, new_kind], content })
    };
    files.into_iter().map(surveyed).collect()
}

struct Candidate<'a> {
    change: &'a Change<'a>,
    file: &'a FileChange,
    versions: FileVersions,
    is_forced: bool,
}

impl Candidate<'_> {
    fn is_regular(&self) -> bool {
        self.versions.old_kind.is_regular() && self.versions.new_kind.is_regular()
    }

    /// The one line of a link or a submodule is always worth seeing.
    fn must_be_shown(&self) -> bool {
        let is_handwritten = self.versions.attributes.iter().any(|it| it.generated == Some(false));
        self.is_forced || is_handwritten || !self.is_regular()
    }

    fn is_always(&self, is_marked: fn(&FileAttributes) -> bool) -> bool {
        !self.versions.attributes.is_empty() && self.versions.attributes.iter().all(is_marked)
    }

    /// Whether it has no name, old or new, of another kind.
    fn is_named(&self, is_such: fn(&str) -> bool) -> bool {
        is_such(&self.file.path) && self.file.previous_path.as_deref().is_none_or(is_such)
    }

    fn by_path(&self, globs: &Globs) -> Option<OmissionReason> {
        if globs.excludes(&self.file.path) {
            return Some(Excluded);
        }
        let marks = [
            (Generated, self.is_always(|it| it.generated == Some(true))),
            (Binary, self.is_always(|it| it.is_binary)),
        ];
        marks
            .into_iter()
            .find(|(_, holds)| *holds && !self.must_be_shown())
            .map(|(reason, _)| reason)
    }

    /// `hunks` are those of Git or of the diff, which have none for what they call binary.
    fn patch(&self, hunks: Option<&Vec<Hunk>>) -> Result<Content> {
        let path = &self.file.path;
        let hunks = match (hunks, self.change.repository()) {
            (Some(hunks), Some(_)) if !hunks.is_empty() && self.is_regular() => hunks.clone(),
            (_, Some((git, _))) => return self.compared(git),
            (Some(hunks), None) if !self.change.is_called_binary(path) => hunks.clone(),
            (_, None) => return Ok(Err(self.without_patch())),
        };
        let or_empty = |text: Option<_>| text.unwrap_or_else(|| Rc::new(FileText::new(Vec::new())));
        let (old, new) = (self.change.old_text(path)?, self.change.new_text(path)?);
        Ok(Ok(Patch { old: or_empty(old), new: or_empty(new), hunks }))
    }

    /// Only its name can tell. A forge leaves out the patch of a text file when it is large.
    fn without_patch(&self) -> OmissionReason {
        let is_large = !self.change.is_called_binary(&self.file.path);
        let names = [
            (Binary, self.is_named(made::is_named_binary)),
            (Lock, is_large && self.is_named(made::is_named_lock)),
            (Minified, is_large && self.is_named(made::is_named_minified)),
        ];
        names.into_iter().find(|(_, holds)| *holds).map_or(NotShown, |(reason, _)| reason)
    }

    /// The patch of a file that Git does not diff as one text. A NUL, or the change's own attribute, is
    /// enough for that.
    fn compared(&self, git: &dyn GitFacts) -> Result<Content> {
        let path = &self.file.path;
        let content = |kind: &FileKind, read: &dyn Fn() -> Result<Option<Vec<u8>>>| match kind {
            FileKind::Submodule(Some(id)) => Ok(format!("Subproject commit {id}\n").into_bytes()),
            _ => read().map(Option::unwrap_or_default),
        };
        let both =
            content(&self.versions.old_kind, &|| self.change.old_bytes(path)).and_then(|old| {
                Ok((old, content(&self.versions.new_kind, &|| self.change.new_bytes(path))?))
            });
        let texts = match both {
            Ok((old, new)) => self.texts(&old, &new),
            Err(error) if error.code() != codes::LIMIT_EXCEEDED => return Err(error),
            Err(_) => Err(if made::claims_to_be_source(path, &[]) { NotShown } else { Binary }),
        };
        let [old, new] = match texts {
            Ok(texts) => texts,
            Err(reason) => return Ok(Err(reason)),
        };
        let hunks = git.compare(&old, &new)?;
        let [old, new] = [old, new].map(|text| Rc::new(FileText::new(text.into())));
        Ok(Ok(Patch { old, new, hunks }))
    }

    fn texts(&self, old: &[u8], new: &[u8]) -> Result<[String; 2], OmissionReason> {
        let (path, is_small) = (&self.file.path, new.len() <= limits::ODD_FILE_BYTES);
        if old != new
            && made::is_named_binary(path)
            && old.len().max(new.len()) > limits::ODD_FILE_BYTES
        {
            return Err(Binary);
        }
        match (made::as_text(old), made::as_text(new)) {
            (Some(old), Some(new)) => Ok([old, new]),
            _ if old == new => Ok(Default::default()),
            (None, Some(new)) if !new.is_empty() => Ok([String::new(), new]),
            // Padding must not turn a script into a binary.
            (Some(old), None) if self.was_source(&old) || made::claims_to_be_source(path, new) => {
                is_small.then(|| [old, String::from_utf8_lossy(new).into()]).ok_or(NotShown)
            }
            _ => Err(Binary),
        }
    }

    fn was_source(&self, old: &str) -> bool {
        !old.is_empty() && !self.is_named(made::is_named_binary)
    }

    fn by_patch(&self, patch: Patch) -> Content {
        let (Patch { old, new, hunks }, path) = (&patch, &*self.file.path);
        if hunks.is_empty() || self.must_be_shown() {
            return Ok(patch);
        }
        let (is_new, is_gone) =
            (self.file.status == FileStatus::Added, self.file.status == FileStatus::Removed);
        let has_header =
            || made::has_generated_header(old) && (is_gone || made::has_generated_header(new));
        let is_artifact =
            || self.is_named(is_artifact_path) && is_json_object(if is_gone { old } else { new });
        let is_bundle = || {
            let was = || made::is_bundle(self.file.old_path().unwrap_or(path), old);
            (is_gone || made::is_bundle(path, new))
                && if is_new { made::is_all_minified(new) } else { was() }
        };
        let is_large = || patch.size() > limits::MADE_PATCH_BYTES;
        if has_header() || is_artifact() {
            Err(Generated)
        } else if self.is_named(made::is_named_lock) && is_large() {
            Err(Lock)
        } else if (self.is_named(made::is_named_minified) || is_bundle()) && is_large() {
            Err(Minified)
        } else {
            Ok(patch)
        }
    }
}

fn is_json_object(text: &FileText) -> bool {
    text.text().starts_with('{')
        && serde_json::from_str::<serde::de::IgnoredAny>(text.text()).is_ok()
}
