//! A repository under review, whose artifacts `derive` writes.

use reviewproof_testkit::{Run, Scratch};
use serde_json::{Value, json};

const GH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../testkit/bin/gh");

pub(super) const BRANCH_SCOPE: &str = "--surface branch-review --head-sha {head} --base-ref main \
    --scope-decision-file {at}-scope-decision.json --expected-schema branch-review/scope-decision/v1 \
    --expected-prior-context-kind none --expected-prior-context-path null \
    --governed-path-pattern ^docs/adr/ --max-narrow-changed-files 5";

pub(super) const PR_SCOPE: &str = "--surface pr-review --head-sha {head} --base-ref {base} \
    --scope-decision-file {at}-scope-decision.json --expected-schema pr-review/scope-decision/v1 \
    --provider-scope-evidence-file {at}-provider-scope-evidence.json \
    --expected-prior-context-kind none --expected-prior-context-path null \
    --governed-path-pattern ^docs/adr/ --max-narrow-changed-files 5";

pub(super) const SUMMARY: &str = "validate-approval-summary --surface branch-review \
    --head-sha {head} --approval-summary-file {at}-approval-summary.json";

pub(super) const SIGNALS: &str = "validate-risk-signals --surface branch-review --head-sha {head} \
    --risk-signals-file {at}-risk-signals.json --expected-schema branch-review/risk-signals/v1 \
    --expected-reviewed-range main...HEAD";

pub(super) const EVIDENCE: &str = "derive evidence --pull-request {at}-pr.json \
    --files {at}-files.json --diff {at}.diff";

/// Runs the space-separated `args` in this process, which is quicker than starting one.
pub(super) fn run_in(repo: &Scratch, args: &str, input: &str) -> Run {
    let (args, mut stdout, mut stderr) = (args.split_whitespace(), Vec::new(), Vec::new());
    let status =
        reviewproof::cli::run(args, repo.path(), &mut input.as_bytes(), &mut stdout, &mut stderr);
    Run::new(status.into(), stdout, &stderr)
}

/// The branch `topic`, which left `main` at `base`, was last reviewed at `last`, and is at `head`.
pub(super) struct Review {
    pub(super) repo: Scratch,
    pub(super) base: String,
    pub(super) last: String,
    pub(super) head: String,
}

impl Review {
    /// The full range changes `src/rate.js`, `src/tax.js` and, in the hunks 1-7 and 11-15,
    /// `src/cart.js`. The narrow one has the second of those hunks, and restores `README.md`.
    pub(super) fn new() -> Self {
        let repo = Scratch::sample();
        let last =
            repo.commit(&[("README.md", "# Store\n"), ("src/rate.js", "export default 0.2;\n")]);
        let cart = repo.read("src/cart.js").replace("} items`", "} things`");
        let head = repo.commit(&[("README.md", "# Shop\n"), ("src/cart.js", &cart)]);
        Self { base: repo.git(&["rev-parse", "main"]), repo, last, head }
    }

    /// With a branch's scope decision, derived with these further flags.
    pub(super) fn of_branch(flags: &str) -> Self {
        let review = Self::new();
        review
            .derive(&format!("derive scope --surface branch-review --base main --checked {flags}"));
        review
    }

    /// With a pull request's evidence and scope decision, derived with these further flags.
    pub(super) fn of_pull_request(flags: &str) -> Self {
        let review = Self::new();
        review.fetch_pull_request();
        review.derive(EVIDENCE);
        review.derive(&format!("derive scope --surface pr-review --checked {flags}"));
        review
    }

    /// With a first branch review that found one nit.
    pub(super) fn approved() -> Self {
        let review = Self::of_branch("");
        review.write_findings();
        review.derive("derive summary");
        review
    }

    pub(super) fn fetch_pull_request(&self) {
        self.gh("pr view --json number,url,baseRefOid,headRefOid,changedFiles", "{at}-pr.json");
        self.gh("api --paginate repos/example/shop/pulls/7/files", "{at}-files.json");
        self.gh("pr diff", "{at}.diff");
    }

    /// Saves what the stand-in for `gh` prints.
    pub(super) fn gh(&self, args: &str, path: &str) {
        let args: Vec<_> = args.split(' ').collect();
        self.write(path, self.repo.run(GH, &args).succeeded().stdout);
    }

    /// One nit, on line 14 of `src/cart.js`.
    pub(super) fn write_findings(&self) {
        let nit = json!({
            "path": "src/cart.js", "line": 14, "start_line": null, "severity": "Nit",
            "category": "Maintainability", "critic": null, "anchor": "natural",
            "why": "It is vague.", "recommendation": "Say items.", "body": "Say items.",
        });
        let findings =
            json!({"schema": "play-review/findings/v1", "findings": [nit], "carry_forward": []});
        self.write("{at}-findings.json", format!("{findings:#}\n"));
    }

    /// Fills in `{base}`, `{last}`, `{head}`, an id and a digest of nothing, and `{at}`, with which
    /// every canonical name starts.
    pub(super) fn fill(&self, text: &str) -> String {
        text.replace("{at}", ".ephemeral/topic-{head}")
            .replace("{base}", &self.base)
            .replace("{last}", &self.last)
            .replace("{head}", &self.head)
            .replace("{no-commit}", &"a".repeat(40))
            .replace("{no-digest}", &"a".repeat(64))
    }

    pub(super) fn read(&self, path: &str) -> String {
        self.repo.read(&self.fill(path))
    }

    pub(super) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.repo.write(&self.fill(path), content);
    }

    pub(super) fn json(&self, kind: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{{at}}-{kind}.json"))).unwrap()
    }

    pub(super) fn run(&self, args: &str) -> Run {
        run_in(&self.repo, &self.fill(args), "")
    }

    pub(super) fn derive(&self, args: &str) {
        let _ = self.run(&format!("{args} --write")).succeeded();
    }

    /// The exit status and the codes.
    pub(super) fn verdict(&self, args: &str) -> String {
        let ran = self.run(&format!("{args} --format json"));
        [vec![ran.status.to_string()], ran.codes()].concat().join(" ")
    }
}
