//! A valid review of a change, for the commands that are timed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use reviewproof::findings::OutputFormat;
use reviewproof::git::{
    CommitRange, Dialect, FileDiff, GitFacts, Tree, resolve_commit, resolve_range,
};
use reviewproof::operations::CheckRequest;
use reviewproof::{Digest, Repository};
use reviewproof_git::Repo;
use serde_json::{Value, json};

const GOVERNED: &str = "^docs/(adr|arch|specs)/|^(AGENTS|CONTRIBUTING)\\.md$";
const CHECK_FINDINGS: &str = ".ephemeral/check.json";
const POSTED: &str = ".ephemeral/posted.json";

pub(crate) struct Review {
    pub(crate) folder: PathBuf,
    pub(crate) range: CommitRange,
    pub(crate) files: usize,
    base: String,
    /// The request of `compare-approved-payload`.
    pub(crate) request: Value,
}

impl Review {
    /// Writes a pull request's artifacts, with a digest for every patch, into `.ephemeral/`.
    pub(crate) fn write(folder: &Path, base: &str, findings: usize) -> Result<Self> {
        let (repo, handle) =
            (Repo::discover(folder, Default::default())?, Repository::open(folder)?);
        let range = resolve_range(&repo, &format!("{base}...HEAD"))?;
        let diff = repo.diff(&range, Dialect::Canonical)?;
        let derive = |operation, request: Value| {
            let report = handle.call(operation, request.to_string().as_bytes())?;
            ensure!(report.ok, "{operation}: {:#?}", report.diagnostics.first());
            Ok(serde_json::to_value(report.result)?)
        };

        let evidence =
            evidence(&range, &resolve_commit(&repo, base)?.to_string(), &diff.files, diff.sha256);
        let scope = derive(
            "derive-scope",
            json!({"surface": "pr-review", "checked": true, "provider_scope_evidence": evidence, "write": true}),
        )?;
        let (listed, quoted) = findings_on(&repo, &range, &diff.files, findings)?;
        let envelope =
            json!({"schema": "play-review/findings/v1", "findings": listed, "carry_forward": []});
        derive(
            "derive-payload",
            json!({"review_event": "COMMENT", "review_body": "Thanks.\n", "findings": envelope, "warnings": "ignore", "write": true}),
        )?;
        std::fs::write(folder.join(CHECK_FINDINGS), format!("{quoted:#}"))?;

        let stem = scope["path"].as_str().and_then(|path| path.strip_suffix("scope-decision.json"));
        let stem = stem.context("the scope decision has no canonical name")?;
        let file = |kind: &str| json!({"path": format!("{stem}{kind}")});
        let request = json!({
            "scope": {
                "surface": "pr-review", "head_sha": range.head, "base_ref": range.base, "governed_path_pattern": GOVERNED,
                "scope_decision": file("scope-decision.json"),
                "provider_scope_evidence": file("provider-scope-evidence.json"),
            },
            "findings": file("findings.json"), "review_body": file("review-body.md"),
            "review_event": "COMMENT", "review_payload": file("review-payload.json"),
        });
        Ok(Self {
            folder: folder.to_owned(),
            files: diff.files.len(),
            range,
            base: base.to_owned(),
            request,
        })
    }

    pub(crate) fn compare_arguments(&self) -> Vec<String> {
        let CommitRange { base, head } = &self.range;
        let fixed = format!(
            "compare-approved-payload --surface pr-review --head-sha {head} --base-ref {base} --review-event COMMENT \
             --expected-schema pr-review/scope-decision/v1 --expected-prior-context-kind none --expected-prior-context-path null \
             --governed-path-pattern {GOVERNED} --max-narrow-changed-files 5"
        );
        let fields = [&self.request, &self.request["scope"]]
            .into_iter()
            .filter_map(Value::as_object)
            .flatten();
        let files = fields.filter_map(|(field, value)| {
            Some([
                format!("--{}-file", field.replace('_', "-")),
                value["path"].as_str()?.to_owned(),
            ])
        });
        fixed.split_whitespace().map(str::to_owned).chain(files.flatten()).collect()
    }

    pub(crate) fn findings_file(&self) -> PathBuf {
        self.folder.join(CHECK_FINDINGS)
    }

    pub(crate) fn check_arguments(&self) -> Vec<String> {
        ["check", CHECK_FINDINGS, "--base", &self.base, "--format", "json"]
            .map(str::to_owned)
            .into()
    }

    /// The same check after all its findings have been posted, each as a comment of its own.
    pub(crate) fn repeated_check_arguments(&self) -> Result<Vec<String>> {
        let findings: Vec<Value> = serde_json::from_slice(&std::fs::read(self.findings_file())?)?;
        let (handle, mut comments) = (Repository::open(&self.folder)?, Vec::new());
        // Within one check, findings on the same code would share a comment.
        for finding in findings {
            let mut request = CheckRequest::new(json!([finding]).into());
            (request.base, request.output) =
                (Some(self.base.clone()), Some(OutputFormat::GithubReview));
            let review = handle.run(&request)?.result.and_then(|result| result.github_review);
            comments.extend(review.context("the check gave no review")?.comments);
        }
        std::fs::write(self.folder.join(POSTED), serde_json::to_vec(&comments)?)?;
        Ok([self.check_arguments(), vec!["--posted".into(), POSTED.into()]].concat())
    }

    pub(crate) fn prepare_arguments(&self) -> Vec<String> {
        ["prepare", "--base", &self.base, "--format", "json"].map(str::to_owned).into()
    }
}

fn evidence(range: &CommitRange, base_tip: &str, files: &[FileDiff], digest: Digest) -> Value {
    const CANONICAL: &str = "canonical-git-diff/v1";

    let entry = |file: &FileDiff| {
        json!({
            "path": file.change.path, "status": file.change.status, "previous_path": file.change.previous_path,
            "additions": file.additions, "deletions": file.deletions, "changes": file.additions + file.deletions,
            "patch_available": !file.binary, "patch_sha256": (!file.binary).then_some(file.patch_sha256),
        })
    };
    let files: Vec<_> = files.iter().map(entry).collect();
    json!({
        "schema": "pr-review/provider-scope-evidence/v2", "provider": "github", "repository": "example/shop", "pr_number": 1,
        "baseRefOid": base_tip, "headRefOid": range.head, "provider_pr_diff_base_sha": range.base,
        "local_review_head_sha": range.head, "full_pr_diff_range": range.to_string(), "evidence_complete": true,
        "digest_provenance": {
            "schema": "pr-review/digest-provenance/v1", "provider_diff": CANONICAL, "local_diff": CANONICAL,
            "provider_patches": CANONICAL, "local_patches": CANONICAL,
        },
        "provider_files": files, "local_files": files, "provider_diff_sha256": digest, "local_diff_sha256": digest,
    })
}

/// The same findings as an artifact has them, and as a model gives them to `check`: there every
/// other one quotes its line, and the rest name a word of it.
fn findings_on(
    repo: &Repo,
    range: &CommitRange,
    files: &[FileDiff],
    count: usize,
) -> Result<(Value, Value)> {
    let (tree, mut random) = (repo.tree(&range.head)?, fastrand::Rng::with_seed(3));
    let hunks: Vec<_> = files
        .iter()
        .flat_map(|file| {
            file.hunks
                .iter()
                .filter(|hunk| hunk.new_lines > 0)
                .map(|hunk| (&file.change.path, hunk))
        })
        .collect();
    ensure!(!hunks.is_empty(), "the change has no line to comment on");
    let (mut listed, mut quoted) = (Vec::new(), Vec::new());
    for index in 0..count {
        let (path, hunk) = hunks[random.usize(..hunks.len())];
        let line = random.u64(hunk.right());
        let text = tree.read(path)?.unwrap_or_default();
        let text = String::from_utf8_lossy(
            text.split(|byte| *byte == b'\n').nth(line as usize - 1).unwrap_or_default(),
        );
        let word = text
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .max_by_key(|word| word.len())
            .context("no word")?;
        let body = format!(
            "Finding {index}: `{word}` is used before it has been checked, which fails on an empty cart."
        );
        listed.push(json!({
            "path": path, "line": line, "start_line": null, "severity": "Nit", "category": "Logic", "critic": null,
            "anchor": "natural", "why": "It fails on an empty cart.", "recommendation": "Check it first.", "body": body,
        }));
        quoted.push(json!({
            "id": format!("CR-{index:012x}"), "severity": "warning", "path": path, "line": line, "rule": "Unchecked value",
            "evidence": body, "suggestion": "Check it first.", "quote": (index % 2 == 0).then_some(&text),
        }));
    }
    Ok((listed.into(), quoted.into()))
}
