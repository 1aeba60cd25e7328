//! Wrong calls, and files that are not what an artifact must be.

use reviewproof::{Repository, codes};
use reviewproof_testkit::Scratch;

use super::cases::check;
use super::review::{BRANCH_SCOPE, Review};

const SCOPE: &str = "{at}-scope-decision.json";

fn command() -> String {
    format!("validate-scope-decision {BRANCH_SCOPE}")
}

#[test]
fn wrong_flags_and_paths() {
    let cases = r"
        --surface pr-review --expected-schema pr-review/scope-decision/v1
        > --provider-scope-evidence-file is required for pr-review
        ! missing-argument

        --head-sha HEAD --max-narrow-changed-files -1
        > --head-sha must be a 40-character lowercase hex SHA
        ! invalid-argument
        ! invalid-argument

        --head-sha {no-commit}
        > --head-sha does not resolve to a commit
        ! unknown-revision

        --base main
        > unknown review-artifacts argument: --base
        ! unknown-argument

        -C src
        > must run from the repository root
        ! not-repository-root

        --scope-decision-file x-scope-decision.json
        > --scope-decision-file path validation failed: x-scope-decision.json
        ! artifact-path-invalid

        --scope-decision-file .ephemeral/a/x-scope-decision.json
        > nested --scope-decision-file path rejected: .ephemeral/a/x-scope-decision.json
        ! artifact-path-nested

        --scope-decision-file .ephemeral/x-scope-decision.json
        > --scope-decision-file missing or not a regular file: .ephemeral/x-scope-decision.json
        ! artifact-missing
    ";
    check(&Review::of_branch(""), &command(), cases);
}

#[test]
fn of_several_missing_flags_the_file_is_named_first() {
    let stderr = Review::new().run("validate-scope-decision").stderr;
    assert_eq!(stderr.lines().next(), Some("--scope-decision-file is required"));
}

#[test]
fn calls_that_cannot_be_made() {
    let review = Review::of_branch("");
    assert_eq!(review.verdict("derive summary --findings nowhere.json"), "2 unreadable-file");

    let unknown = Repository::open(review.repo.path()).unwrap().call("validate", b"{}");
    assert_eq!(unknown.unwrap_err().code(), codes::UNKNOWN_OPERATION);

    let outside = Review { repo: Scratch::folder(), ..review };
    assert_eq!(outside.verdict(&command()), "1 not-a-repository");
    assert_eq!(outside.verdict("gate"), "2 not-a-repository");
}

#[test]
fn each_way_to_save_json_wrongly_is_refused_by_name() {
    let review = Review::of_branch("");
    let good = review.read(SCOPE);
    let utf16 = "\u{feff}".encode_utf16().chain(good.encode_utf16()).flat_map(u16::to_le_bytes);
    let cases: [(Vec<u8>, &str); 8] = [
        (format!("\u{feff}{}", good.trim_end().replace('\n', "\r\n")).into(), "0"),
        (utf16.collect(), "1 utf-16"),
        (format!("```json\n{good}```\n").into(), "1 json-in-fence"),
        (good.replacen('\n', " // why\n", 1).into(), "1 json-comment"),
        (good.replace("\n}", ",\n}").into(), "1 trailing-comma"),
        (good.replacen('{', "{\"mode\": \"initial\",", 1).into(), "1 duplicate-key"),
        (good.replace("\"initial\"", "\"Initial\"").into(), "1 invalid-value"),
        (good.replace("\"mode\"", "\"Mode\"").into(), "1 unknown-key"),
    ];
    for (bytes, verdict) in cases {
        review.write(SCOPE, bytes);
        assert_eq!(review.verdict(&command()), verdict);
    }
    assert!(review.run(&command()).stderr.contains("did you mean `mode`?"));
    review.write(SCOPE, good.replace("\"initial\"", "\"Initial\""));
    assert!(review.run(&command()).stderr.contains("did you mean `initial`?"));
}

#[cfg(unix)]
#[test]
fn a_link_or_a_fifo_is_not_read_and_a_link_is_not_written_through() {
    use std::fs::{remove_file, rename};
    use std::os::unix::fs::symlink;

    let review = Review::of_branch("");
    let at = |path| review.repo.path().join(review.fill(path));
    let write = "derive scope --surface branch-review --base main --checked --notes new --write";
    let original = review.read(SCOPE);

    rename(at(".ephemeral"), at("moved")).unwrap();
    symlink("moved", at(".ephemeral")).unwrap();
    assert_eq!(review.verdict(&command()), "1 folder-is-symlink");
    assert_eq!(review.verdict(write), "2 write-failed");
    remove_file(at(".ephemeral")).unwrap();
    rename(at("moved"), at(".ephemeral")).unwrap();

    rename(at(SCOPE), at("target.json")).unwrap();
    symlink(at("target.json"), at(SCOPE)).unwrap();
    assert_eq!(review.verdict(&command()), "1 artifact-is-symlink");
    assert_eq!(review.verdict(write), "2 write-failed");
    assert_eq!(review.read("target.json"), original);

    remove_file(at(SCOPE)).unwrap();
    let _ = review.repo.run("mkfifo", &[at(SCOPE)]).succeeded();
    assert_eq!(review.verdict(&command()), "1 artifact-missing");
}
