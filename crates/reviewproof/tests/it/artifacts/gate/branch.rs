//! A branch that is committed to and reviewed, again and again.

use reviewproof_testkit::{Run, Scratch};
use serde_json::{Value, json};

use crate::artifacts::review::run_in;

pub(super) const BUG: &str = "eval(request.body);";

/// Forty lines, from `step_1();` to `step_40();`, with `line_20` in place of the twentieth.
pub(super) fn steps(line_20: &str) -> String {
    let line = |number| if number == 20 { line_20.to_owned() } else { format!("step_{number}();") };
    (1..=40).map(|number| line(number) + "\n").collect()
}

pub(super) fn with(mut object: Value, changes: Value) -> Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

pub(super) fn blocker(line: u64, body: &str) -> Value {
    json!({
        "path": "app.js", "line": line, "severity": "Blocking", "category": "Logic",
        "critic": null, "anchor": "natural", "why": "", "recommendation": "", "body": body,
    })
}

pub(super) fn resolved(line: u64) -> Value {
    json!({"path": "app.js", "line": line, "reason": "It is mended."})
}

pub(super) fn envelope(keys: Value) -> Value {
    with(json!({"schema": "play-review/findings/v1", "findings": [], "carry_forward": []}), keys)
}

/// `topic`, whose one commit puts [`BUG`] on line 20 of `app.js`.
pub(super) struct Branch {
    pub(super) repo: Scratch,
}

impl Branch {
    pub(super) fn new() -> Self {
        let repo = Scratch::repository();
        repo.commit(&[("app.js", &steps("step_20();")), (".gitignore", ".ephemeral/\n")]);
        repo.git(&["checkout", "--quiet", "-b", "topic"]);
        repo.commit(&[("app.js", &steps(BUG))]);
        Self { repo }
    }

    /// With a review that has found the bug.
    pub(super) fn blocked() -> Self {
        let branch = Self::new();
        branch.review(json!({"findings": [blocker(20, "It runs its input.")]}));
        branch
    }

    pub(super) fn head(&self) -> String {
        self.repo.git(&["rev-parse", "HEAD"])
    }

    pub(super) fn commit(&self, app: &str) -> String {
        self.repo.commit(&[("app.js", app)])
    }

    /// Gives `main` a new first line of `app.js`, and rebases the branch onto that.
    pub(super) fn rebase(&self) {
        self.repo.git(&["checkout", "--quiet", "main"]);
        let app = self.repo.read("app.js");
        self.commit(&format!("landed_{}();\n{app}", app.lines().count()));
        self.repo.git(&["rebase", "--quiet", "main", "topic"]);
    }

    pub(super) fn run(&self, args: &str, input: &str) -> Run {
        run_in(&self.repo, args, input)
    }

    /// Gives the scope decision.
    pub(super) fn scope(&self, flags: &str) -> Value {
        let args =
            "derive scope --surface branch-review --base main --checked --write --format json";
        self.run(&format!("{args} {flags}"), "").succeeded().json()["result"]["artifact"].take()
    }

    /// Records `findings` under the scope that is there.
    pub(super) fn record(&self, flags: &str, findings: &Value) -> Run {
        let args = format!("derive summary --findings - --write --format json {flags}");
        self.run(&args, &findings.to_string())
    }

    /// Records a full review whose envelope has these `keys`.
    pub(super) fn review(&self, keys: Value) {
        self.scope("");
        let _ = self.record("", &envelope(keys)).succeeded();
    }

    /// Leaves what another program would have written, which has no records.
    pub(super) fn remove_records(&self) {
        for entry in std::fs::read_dir(self.repo.path().join(".ephemeral")).unwrap() {
            let path = entry.unwrap().path();
            if ["-review-record.json", "-flagged-lines.json"]
                .iter()
                .any(|it| path.to_str().unwrap().ends_with(it))
            {
                std::fs::remove_file(path).unwrap();
            }
        }
    }

    pub(super) fn gate(&self) -> Run {
        self.run("gate --base main --format json", "")
    }

    /// The open blockers of a commit that has a valid summary.
    pub(super) fn open(&self) -> Vec<Value> {
        let gate = self.gate();
        let open = gate.json()["result"]["open_blockers"].take();
        let open = open.as_array().unwrap_or_else(|| panic!("{}", gate.text())).clone();
        assert!(open.is_empty() || gate.status == 1, "{}", gate.text());
        open
    }

    /// Their places, or `passing`, or else the gate's codes.
    pub(super) fn outcome(&self) -> String {
        let place = |it: &Value| format!("{}:{}", it["path"].as_str().unwrap(), it["line"]);
        match (self.gate(), self.open()) {
            (gate, _) if gate.status == 0 => "passing".to_owned(),
            (gate, open) if open.is_empty() => gate.codes().join(" "),
            (_, open) => Vec::from_iter(open.iter().map(place)).join(" "),
        }
    }
}
