//! Real edits from real histories, given as suggestions: as they were committed, and damaged.
//!
//! A suggestion is right if applying it gives the committed file, so the lexer is no judge of itself.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use reviewproof::findings::Decision;
use reviewproof::git::{Dialect, FileStatus, GitFacts, Renames, Tree, resolve_range};
use reviewproof::operations::CheckRequest;
use reviewproof::{Input, Repository};
use reviewproof_git::Repo;
use reviewproof_testkit::git;
use serde_json::{Value, json};

use super::damage::DAMAGES;

const LANGUAGES: [(&str, &[&str]); 5] = [
    ("Go", &[".go"]),
    ("JavaScript", &[".js", ".jsx", ".mjs"]),
    ("Python", &[".py"]),
    ("Rust", &[".rs"]),
    ("TypeScript", &[".ts", ".tsx"]),
];
const EDITS_PER_LANGUAGE: usize = 300;
/// One commit may make the same edit to many files.
const EDITS_PER_COMMIT: usize = 2;
const MOST_COMMITS: &str = "--max-count=2000";
const MOST_LINES: usize = 40;

/// All that a commit did to one file.
pub(super) struct Edit {
    pub(super) path: String,
    /// The lines of the file before.
    pub(super) file: Vec<String>,
    /// The indices of those that it replaced.
    pub(super) old: Range<usize>,
    pub(super) new: Vec<String>,
}

#[derive(Default)]
struct Share {
    offered: u32,
    all: u32,
}

impl Share {
    fn add(&mut self, is_offered: bool) {
        (self.offered, self.all) = (self.offered + u32::from(is_offered), self.all + 1);
    }

    fn print(&self, case: &str, target: &str) {
        let share = 100.0 * f64::from(self.offered) / f64::from(self.all);
        println!("| {case} | {} of {} | {share:.1}% | {target} |", self.offered, self.all);
    }
}

pub(super) fn print(clones: &[PathBuf], seed: u64, shows_misses: bool) -> Result<()> {
    let (mut random, mut edits) = (fastrand::Rng::with_seed(seed), BTreeMap::new());
    for clone in clones {
        gather(clone, &mut random, &mut edits)?;
    }
    let (mut right, mut damaged, mut parts) =
        (Share::default(), Share::default(), BTreeMap::<_, Share>::new());
    let anywhere = Repository::open(".")?;
    for (language, edit) in
        edits.iter().flat_map(|(name, edits)| edits.iter().map(move |it| (name, it)))
    {
        let damages = DAMAGES
            .iter()
            .filter_map(|(name, damage)| Some((Some(name), damage(edit, &mut random)?)));
        for (damage, code) in Vec::from_iter([(None, edit.new.clone())].into_iter().chain(damages))
        {
            let decision = edit.check(&code, random.bool(), &anywhere)?;
            let is_right = edit.applied(&decision).map(|file| file == edit.committed());
            let is_offered = is_right == Some(damage.is_none());
            let (total, part) = match damage {
                None => (&mut right, format!("right, in {language}")),
                Some(name) => (&mut damaged, format!("with {name}")),
            };
            total.add(is_offered);
            parts.entry(part.clone()).or_default().add(is_offered);
            if shows_misses && is_offered != damage.is_none() {
                let (old, fault) = (&edit.file[edit.old.clone()], decision.suggestion_fault);
                eprintln!(
                    "{}",
                    json!({"case": part, "path": edit.path, "old": old, "new": code, "fault": fault, "is_right": is_right})
                );
            }
        }
    }
    right.print("Real edits that are offered as they were committed", "98%");
    damaged.print("Damaged edits that are offered, and not mended", "under 2%");
    parts.iter().for_each(|(part, share)| share.print(&format!("… {part}"), ""));
    Ok(())
}

/// Adds the edits of commits that are picked at random, while their language lacks any.
fn gather(
    clone: &Path,
    random: &mut fastrand::Rng,
    edits: &mut BTreeMap<&str, Vec<Edit>>,
) -> Result<()> {
    let repo = Repo::discover(clone, Default::default())?;
    let listed =
        git(clone, &["rev-list", "--min-parents=1", "--max-parents=1", MOST_COMMITS, "HEAD"]);
    let (mut commits, mut seen) = (Vec::from_iter(listed.lines()), HashSet::new());
    random.shuffle(&mut commits);
    for commit in commits {
        let range = resolve_range(&repo, &format!("{commit}^..{commit}"))?;
        // A partial clone lacks some blobs.
        let Ok(files) = repo.changed_files(&range, Renames::Canonical) else { continue };
        let mut taken = 0;
        for path in files.iter().filter(|it| it.status == FileStatus::Modified).map(|it| &*it.path)
        {
            let language =
                LANGUAGES.iter().find(|(_, endings)| endings.iter().any(|it| path.ends_with(it)));
            let Some(list) = language.map(|(name, _)| edits.entry(name).or_default()) else {
                continue;
            };
            if list.len() == EDITS_PER_LANGUAGE || taken == EDITS_PER_COMMIT {
                continue;
            }
            let lines = |commit| {
                let text = String::from_utf8(repo.tree(commit).ok()?.read(path).ok()??).ok()?;
                Some(Vec::from_iter(text.lines().map(str::to_owned)))
            };
            let is_one_hunk =
                repo.hunks(&range, Dialect::Github, &[path]).is_ok_and(|it| it[path].len() == 1);
            let versions =
                if is_one_hunk { lines(&range.base).zip(lines(&range.head)) } else { None };
            if let Some(edit) = versions.and_then(|(old, new)| Edit::between(path, old, &new))
                && seen.insert((edit.file[edit.old.clone()].to_vec(), edit.new.clone()))
            {
                list.push(edit);
                taken += 1;
            }
        }
    }
    Ok(())
}

impl Edit {
    /// From the first line that differs to the last, and on to lines with text, as a reviewer would quote.
    fn between(path: &str, file: Vec<String>, after: &[String]) -> Option<Self> {
        let mut start = file.iter().zip(after).take_while(|(old, new)| old == new).count();
        let rest = file[start..].iter().rev().zip(after[start..].iter().rev());
        let mut end = file.len() - rest.take_while(|(old, new)| old == new).count();
        let is_blank = |index: usize| file.get(index).is_none_or(|line| line.trim().is_empty());
        while start == end || is_blank(start) {
            start = start.checked_sub(1)?;
        }
        while is_blank(end - 1) {
            end = Some(end + 1).filter(|end| *end <= file.len())?;
        }
        let new = after[start..after.len() - (file.len() - end)].to_vec();
        let is_fit = new != file[start..end] && new.len().max(end - start) <= MOST_LINES;
        is_fit.then(|| Self { path: path.to_owned(), file, old: start..end, new })
    }

    fn committed(&self) -> Vec<&str> {
        let parts = [&self.file[..self.old.start], &self.new, &self.file[self.old.end..]];
        parts.into_iter().flatten().map(String::as_str).collect()
    }

    /// The decision on `code` for its lines, in a change that adds the file. It is given in a block or as data.
    fn check(&self, code: &[String], is_block: bool, repository: &Repository) -> Result<Decision> {
        let (path, code) =
            (&self.path, String::from_iter(code.iter().map(|line| format!("{line}\n"))));
        let quote = String::from_iter(
            self.old.clone().map(|index| format!("+{}| {}\n", index + 1, self.file[index])),
        );
        let finding = match is_block {
            true => {
                json!({"path": path, "quote": quote, "body": format!("Mend it.\n\n``````suggestion\n{code}``````")})
            }
            false => {
                json!({"path": path, "quote": quote, "evidence": "Mend it.", "replacement": code})
            }
        };
        let added = String::from_iter(self.file.iter().map(|line| format!("+{line}\n")));
        let diff =
            format!("--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{} @@\n{added}", self.file.len());
        let mut request = CheckRequest::new(Input::from(Value::from(vec![finding])));
        request.diff = Some(Input::bytes(diff));
        let report = repository.run(&request)?;
        report
            .result
            .and_then(|mut it| it.decisions.pop())
            .with_context(|| format!("{:#?}", report.diagnostics))
    }

    /// The file after a click on the suggestion, if one is offered.
    fn applied<'a>(&'a self, decision: &'a Decision) -> Option<Vec<&'a str>> {
        let (anchor, mut lines) = (decision.anchor.as_ref()?, decision.comment.as_ref()?.lines());
        let fence = lines
            .find_map(|line| line.strip_suffix("suggestion").filter(|it| it.starts_with("```")))?;
        let (first, last) =
            (anchor.start_line.unwrap_or(anchor.line).get() as usize, anchor.line.get() as usize);
        let [above, below] =
            [&self.file[..first - 1], &self.file[last..]].map(|it| it.iter().map(String::as_str));
        Some(above.chain(lines.take_while(|line| *line != fence)).chain(below).collect())
    }
}
