//! Tables of mistakes. Each case spoils a valid set of artifacts, and gives the whole answer.
//!
//! Cases are separated by a blank line, and have these lines:
//!
//! | Line | Meaning |
//! |---|---|
//! | `KIND/POINTER = JSON` | sets a value in the file `{at}-KIND.json`; without JSON, removes it |
//! | `--flag value` | adds flags, of which the last counts |
//! | `> TEXT` | the first line of stderr, which only a failure of the six commands has |
//! | `! CODE POINTER` | the next diagnostic |
//! | `# TEXT` | a comment |

use reviewproof::Digest;
use serde_json::Value;

use super::review::Review;

/// Each kind comes before those that record its digest.
const CHAIN: [&str; 4] =
    ["provider-scope-evidence", "findings", "scope-decision", "approval-summary"];

/// Files as they were, which are put back when this is dropped.
pub(super) struct Edits<'a> {
    review: &'a Review,
    originals: Vec<(String, String)>,
}

impl<'a> Edits<'a> {
    pub(super) fn new(review: &'a Review) -> Self {
        Self { review, originals: Vec::new() }
    }

    pub(super) fn set(&mut self, kind: &str, pointer: &str, value: Option<Value>) {
        let mut document = self.review.json(kind);
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match (document.pointer_mut(parent).expect(pointer), value) {
            (Value::Array(items), value) => {
                let index: usize = key.parse().unwrap();
                items.splice(index..items.len().min(index + 1), value);
            }
            (object, Some(value)) => object[key] = value,
            (object, None) => drop(object.as_object_mut().unwrap().remove(key).expect(pointer)),
        }
        self.replace(kind, &format!("{document:#}\n"));
    }

    /// Keeps the digests that link the file right, so that the edit is the only mistake.
    fn replace(&mut self, kind: &str, text: &str) {
        let path = |kind: &str| format!("{{at}}-{kind}.json");
        let old = self.review.read(&path(kind));
        self.review.write(&path(kind), text);
        let [before, after] = [&*old, text].map(|text| Digest::of(text.as_bytes()).to_string());
        self.originals.push((path(kind), old));
        for linking in CHAIN.into_iter().skip_while(|linked| *linked != kind).skip(1) {
            let file = self.review.repo.path().join(self.review.fill(&path(linking)));
            if let Some(text) =
                std::fs::read_to_string(file).ok().filter(|text| text.contains(&before))
            {
                self.replace(linking, &text.replace(&before, &after));
            }
        }
    }
}

impl Drop for Edits<'_> {
    fn drop(&mut self) {
        self.originals.iter().rev().for_each(|(path, text)| self.review.write(path, text));
    }
}

/// `command` must pass as it is, and give each case's answer after its edits.
pub(super) fn check(review: &Review, command: &str, cases: &str) {
    assert_eq!(review.verdict(command), "0");
    let mut failures = String::new();
    for case in review.fill(cases).trim().split("\n\n") {
        let (mut edits, mut args, mut expected) =
            (Edits::new(review), command.to_owned(), Vec::new());
        for line in case.lines().map(str::trim) {
            match line.as_bytes()[0] {
                b'#' => {}
                b'-' => args = format!("{args} {line}"),
                b'>' | b'!' => expected.push(line),
                _ => {
                    let (place, value) = line.split_once(" =").expect(line);
                    let (kind, pointer) = place.split_at(place.find('/').expect(line));
                    edits.set(
                        kind,
                        pointer,
                        (!value.is_empty()).then(|| value.parse().expect(line)),
                    );
                }
            }
        }
        let actual = answer(review, &args);
        if actual != expected {
            failures += &format!("\n{case}\n  gave\n{}\n", actual.join("\n"));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

fn answer(review: &Review, args: &str) -> Vec<String> {
    let ran = review.run(&format!("{args} --format json"));
    let report = ran.json();
    let faults = report["diagnostics"].as_array().unwrap();
    assert_eq!(
        ran.status != 0,
        faults.iter().any(|fault| fault["severity"] == "error"),
        "{report}"
    );
    let faults = faults.iter().map(|fault| {
        assert!(fault["help"].is_string(), "no cure: {fault}");
        let [code, pointer] =
            ["code", "pointer"].map(|key| fault[key].as_str().unwrap_or_default());
        format!("! {code} {pointer}").trim_end().to_owned()
    });
    ran.stderr.lines().take(1).map(|headline| format!("> {headline}")).chain(faults).collect()
}
