//! Provider evidence from what GitHub returned.

use super::Derived;
use crate::artifacts::evidence::draft::ClaimedFile;
use crate::artifacts::evidence::files::Truth;
use crate::artifacts::evidence::{self, sole_merge_base};
use crate::artifacts::{
    ArtifactKind, DigestProvenance, DigestSource, EvidenceFile, EvidenceSchema, ProvenanceSchema,
    Provider, ProviderEvidence, shared,
};
use crate::document::Source;
use crate::faults::Faults;
use crate::forge::github::files::{ListedFile, ListedStatus, MOST_LISTED, listed_files};
use crate::forge::github::pull_request::{PullRequest, provider_error, refuse_error};
use crate::git::{CommitRange, Dialect, Diff, FileChange, GitFacts, resolve_commit, revision};
use crate::json::{At, Json, List, read_lenient};
use crate::text::{counted, quoted};
use crate::{Change, Diagnostic, Digest, Document, Host, Input, Report, Result, Warnings, codes};

request! {
    /// Writes provider evidence for the checked-out commit from what GitHub returned.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct DeriveEvidenceRequest {
        /// The pull request: `gh pr view --json number,url,baseRefOid,headRefOid,changedFiles`, or the REST object.
        #[arg(long, value_name = "FILE")]
        pub pull_request: Input,
        /// Its files: `gh api --paginate repos/OWNER/NAME/pulls/N/files`, with `--slurp` or without.
        #[arg(long, value_name = "FILE")]
        pub files: Input,
        /// Its diff: `gh pr diff`.
        #[arg(long, value_name = "FILE")]
        pub diff: Input,
    } optional {
        /// Its repository as `owner/name`, if the pull request has no `url`.
        #[arg(long)]
        pub repository: Option<String>,
        /// Save it under its canonical name in `.ephemeral/`.
        #[arg(long)]
        pub write: bool,
    }
}

/// Runs `derive-evidence`. What it says of the provider comes from GitHub's replies alone. GitHub's
/// patches are not canonical, so none is marked as available.
pub fn derive_evidence(
    request: &DeriveEvidenceRequest,
    host: &dyn Host,
) -> Result<Report<Derived<ProviderEvidence>>> {
    let pull_request = host.read("pull_request", &request.pull_request)?;
    let (files, shown) = (host.read("files", &request.files)?, host.read("diff", &request.diff)?);
    let git = host.git()?;
    let report = Faults::collect(Warnings::Report, |faults| {
        git.require_canonical()?;
        let head = resolve_commit(git, "HEAD")?;
        shared::require_head(git, &head)?;
        read_lenient(pull_request.open("pull_request", faults), |json| {
            let pull = json
                .root_object()
                .and_then(|root| PullRequest::read(root, request.repository.as_deref()));
            let range = pull.as_ref().map(|pull| range_of(git, pull, &head)).transpose()?.flatten();
            let diff =
                range.as_ref().map(|range| git.diff(range, Dialect::Canonical)).transpose()?;
            let announced = pull.as_ref().and_then(|pull| pull.changed_files);
            let files = read_lenient(files.open("files", faults), |json| {
                Ok(provider_files(json, announced, diff.as_deref()))
            })?;
            let digest = provider_digest(&shown, shown.open("diff", faults), diff.as_deref())?;
            let (
                Some(pull),
                Some(range),
                Some(diff),
                Some(provider_files),
                Some(provider_diff_sha256),
                0,
            ) = (pull, range, diff, files, digest, faults.count())
            else {
                return Ok(None);
            };
            let artifact = ProviderEvidence {
                schema: EvidenceSchema::V2,
                provider: Provider::Github,
                repository: pull.repository,
                pr_number: pull.number,
                base_ref_oid: pull.base.value,
                head_ref_oid: pull.head.value,
                provider_pr_diff_base_sha: range.base.clone(),
                local_review_head_sha: head.clone(),
                full_pr_diff_range: range.to_string(),
                evidence_complete: true,
                digest_provenance: PROVENANCE,
                provider_files,
                local_files: diff
                    .files
                    .iter()
                    .map(|file| unavailable(file.change.clone(), file.additions, file.deletions))
                    .collect(),
                provider_diff_sha256,
                local_diff_sha256: diff.sha256,
            };
            let derived = Derived::new(git, ArtifactKind::ProviderScopeEvidence, &head, artifact)?;
            evidence::check(git, faults, &head, &derived.document(), None)?;
            Ok(Some(derived))
        })
    })?;
    report.saved(host, request.write, None, &[])
}

const PROVENANCE: DigestProvenance = DigestProvenance {
    schema: ProvenanceSchema::V1,
    provider_diff: DigestSource::GithubProviderDiff,
    local_diff: DigestSource::CanonicalGitDiff,
    provider_patches: DigestSource::CanonicalGitDiff,
    local_patches: DigestSource::CanonicalGitDiff,
};

fn range_of(
    git: &dyn GitFacts,
    pull: &PullRequest<'_>,
    head: &crate::git::CommitId,
) -> Result<Option<CommitRange>> {
    if pull.head.value != head {
        let fault = Diagnostic::new(
            codes::HEAD_NOT_CHECKED_OUT,
            "the pull request's head is not the checked-out commit",
        );
        pull.head.node.report(
            fault
                .expected(head)
                .actual(&pull.head.value)
                .help(format!("run `gh pr checkout {}`, or push", pull.number)),
        );
        return Ok(None);
    }
    if shared::found_at(pull.base.node, revision::find_exact(git, &pull.base.value))?.is_none() {
        return Ok(None);
    }
    let base = shared::found_at(pull.base.node, sole_merge_base(git, &pull.base.value, head))?;
    Ok(base.map(|base| CommitRange { base, head: head.clone() }))
}

fn unavailable(change: FileChange, additions: u64, deletions: u64) -> EvidenceFile {
    let FileChange { path, status, previous_path } = change;
    EvidenceFile {
        path,
        status,
        previous_path,
        additions,
        deletions,
        changes: additions + deletions,
        patch_available: false,
        patch_sha256: None,
    }
}

fn provider_files<'a>(
    json: &'a Json<'a>,
    announced: Option<u64>,
    diff: Option<&Diff>,
) -> Option<Vec<EvidenceFile>> {
    json.roots().try_for_each(refuse_error)?;
    let first = json.roots().next()?.get("files").and_then(|files| files.children().next());
    if let Some(file) = first.filter(|file| file.get("path").is_some()) {
        let message = "`gh pr view --json files` gives no status and no previous path";
        let help = "save the output of `gh api --paginate repos/OWNER/NAME/pulls/N/files`";
        file.report(Diagnostic::new(codes::INCOMPLETE_REPLY, message).help(help));
        return None;
    }
    let (root, listed) = (json.roots().next()?, listed_files(json)?);
    let total = announced.or(diff.map(|diff| diff.files.len() as u64)).unwrap_or(u64::MAX);
    let shortfall = match listed.len() {
        count if count as u64 >= total => None,
        MOST_LISTED.. => Some((
            format!("GitHub cuts the list of files off at {MOST_LISTED}"),
            "split the pull request, or review it as a branch",
        )),
        count => announced.map(|total| {
            (
                format!("the list has {} of the pull request's {total}", counted(count, "file")),
                "fetch it with `gh api --paginate`",
            )
        }),
    };
    if let Some((message, help)) = shortfall {
        root.report(Diagnostic::new(codes::INCOMPLETE_REPLY, message).help(help));
        return None;
    }
    let items: Vec<_> = listed
        .iter()
        .filter_map(|file| Some(At { value: entry(file)?, node: file.node }))
        .collect();
    let entries = List { node: root, is_whole: items.len() == listed.len(), items };
    entries.forbid_repeats(|entry| Some(entry.path));
    Truth::new(diff?).check_list(
        &entries,
        codes::PROVIDER_MISMATCH,
        "fetch the pull request and its files again, for this head",
    );
    listed
        .iter()
        .map(|file| Some(unavailable(file.change()?, file.additions?.value, file.deletions?.value)))
        .collect()
}

fn entry<'a>(file: &ListedFile<'a>) -> Option<ClaimedFile<'a>> {
    if matches!(file.status.value, ListedStatus::Copied | ListedStatus::Unchanged) {
        let message = format!(
            "GitHub lists {} as `{}`, which evidence cannot say",
            quoted(file.filename),
            file.status.value
        );
        file.status.node.report(
            Diagnostic::new(codes::UNSUPPORTED_FILE_STATUS, message)
                .actual(file.status.value)
                .help("review this change as a branch"),
        );
        return None;
    }
    // Other readers of the list can do without the counts.
    let counts = file.node.open(|entry| ["additions", "deletions"].map(|key| entry.member(key)))?;
    for count in counts.into_iter().flatten().filter(|count| count.is_null()) {
        count.wrong_type::<()>("an integer");
    }
    let status = file.change()?.status;
    let previous_path = At {
        value: file.previous_filename,
        node: file.node.get("previous_filename").unwrap_or(file.node),
    };
    let (additions, deletions) = (file.additions, file.deletions);
    Some(ClaimedFile {
        path: file.filename,
        status: Some(file.status.map(|_| status)),
        previous_path: Some(previous_path),
        additions,
        deletions,
        patch: None,
    })
}

/// The digest of GitHub's diff, if it is a diff. Reports where it differs from Git's.
fn provider_digest(
    document: &Document,
    source: Source<'_>,
    diff: Option<&Diff>,
) -> Result<Option<Digest>> {
    let Some(text) = source.lossy_text()? else { return Ok(None) };
    let text = text.trim();
    if text.is_empty() && diff.is_none_or(|diff| diff.files.is_empty()) {
        return Ok(Some(Digest::of(b"")));
    }
    if !text.starts_with("diff --git ") {
        source.report(not_a_diff(text));
        return Ok(None);
    }
    let Some(diff) = diff else { return Ok(None) };
    check_shown(&Change::from_diff(document)?, source, diff)?;
    Ok(document.digest())
}

fn not_a_diff(text: &str) -> Diagnostic {
    if text.is_empty() {
        let help =
            "`gh` prints nothing when a diff is too large for GitHub to serve; see its stderr";
        return Diagnostic::new(codes::PROVIDER_ERROR, "the diff is empty").help(help);
    }
    if text.contains("diff --git ") {
        return Diagnostic::new(codes::INVALID_DIFF, "this is not the pull request's plain diff")
            .help("save the output of `gh pr diff --color never`, without `--patch`");
    }
    #[derive(serde::Deserialize)]
    struct Refusal {
        message: String,
    }
    let in_json = serde_json::from_str::<Refusal>(text);
    provider_error(in_json.as_ref().map_or(text, |it| &it.message))
}

/// GitHub's hunks are its own, but a diff of this head has Git's files and line counts.
fn check_shown(shown: &Change<'_>, source: Source<'_>, diff: &Diff) -> Result<()> {
    let mismatch = |message| {
        Diagnostic::new(codes::PROVIDER_MISMATCH, message)
            .help("fetch the diff again, for this head")
    };
    let paths: Vec<_> = diff.files.iter().map(|file| file.change.path.as_str()).collect();
    let shown_paths = shown.files().iter().map(|file| file.path.as_str());
    if let Some(difference) = shared::set_difference(shown_paths, paths.iter().copied(), false) {
        source.report(mismatch(format!("the files are not those of Git's diff: {difference}")));
    }
    let hunks = shown.hunks(&paths)?;
    for file in &diff.files {
        let Some(hunks) = hunks.get(&file.change.path) else { continue };
        let edits = || hunks.iter().flat_map(|hunk| &hunk.edits);
        let counts: [(_, u64, _); 2] = [
            ("additions", edits().map(|edit| edit.new.end - edit.new.start).sum(), file.additions),
            ("deletions", edits().map(|edit| edit.old.end - edit.old.start).sum(), file.deletions),
        ];
        for (field, actual, expected) in counts.into_iter().filter(|(_, one, other)| one != other) {
            let message = format!("`{field}` of {} is not what Git has", quoted(&file.change.path));
            source.report(mismatch(message).expected(expected).actual(actual));
        }
    }
    Ok(())
}
