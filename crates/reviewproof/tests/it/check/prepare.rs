//! `prepare` on real repositories. Its layout is tested in the core.

use super::*;
use crate::reviewproof;

fn shown(repo: &Scratch, flags: &str) -> String {
    reviewproof(repo, &format!("prepare --base main {flags}")).succeeded().text().to_owned()
}

#[test]
fn git_says_what_is_binary_and_what_is_generated() {
    let attributes = "gen/** linguist-generated\ngen/own.js -linguist-generated\n*.svg -diff\n\
                      yarn.lock linguist-generated=false\nold.js gitlab-generated=true\n";
    let repo = change(&[(".gitattributes", attributes), ("old.js", "a\n"), ("a.png", "\0")], &[]);
    repo.git(&["rm", "--quiet", "old.js"]);
    repo.git(&["mv", "a.png", "moved.png"]);
    let added = ["gen/a.js", "gen/own.js", "logo.svg", "yarn.lock"].map(|path| (path, path));
    repo.commit(&[&added[..], &[("b.png", "\0\0"), ("empty", "")]].concat());

    insta::assert_snapshot!(shown(&repo, "--include b.png"), @r"
    ## b.png (added, left out: binary)

    ## empty (added)

    ## gen/own.js (added)
    +1| gen/own.js

    ## moved.png (renamed from a.png)

    ## yarn.lock (added)
    +1| yarn.lock

    Left out: b.png (binary)
    Left out: gen/a.js (generated)
    Left out: logo.svg (binary)
    Left out: old.js (generated)
    ");
}

#[test]
fn a_diff_gives_the_same_rows_once_it_has_the_contents() {
    let repo = two_hunks();
    repo.write(".ephemeral/files.json", json!({"src/a.js": rows(&EDITS)}).to_string());
    let flags =
        format!("prepare {} --context 5 --contents .ephemeral/files.json", diff_flag(&repo));
    assert_eq!(reviewproof(&repo, &flags).succeeded().text(), shown(&repo, "--context 5"));
    assert_eq!(reviewproof(&repo, &format!("{flags} --since main")).status, 2);
}

#[test]
fn since_shows_the_push_and_not_what_a_rebase_brought() {
    let first = [(10, "guard();\nfirst(edit);\n"), (20, ""), (30, "second(edit);\n")];
    let repo = change(
        &[("a.js", &rows(&[])), ("b.js", "b\n")],
        &[("a.js", &rows(&first)), ("c.js", "c\n")],
    );
    let reviewed = repo.git(&["rev-parse", "HEAD"]);
    let upstream = (1, "upstream();\nrow_1();\n");
    repo.git(&["checkout", "--quiet", "main"]);
    repo.commit(&[("a.js", &rows(&[upstream])), ("b.js", "B\n")]);
    repo.git(&["rebase", "--quiet", "main", "topic"]);
    let since = format!("--since {reviewed}");
    assert_eq!(shown(&repo, &since), "Left out: a.js (unchanged)\nLeft out: c.js (unchanged)\n");

    let later = [upstream, (10, "first(edit);\n"), first[1], first[2], (32, "third(edit);\n")];
    repo.commit(&[("a.js", &rows(&later))]);
    insta::assert_snapshot!(shown(&repo, &since), @r"
    ## a.js (modified)
     8| row_7();
     9| row_8();
     10| row_9();
       ~ guard();
    =11| first(edit);
     12| row_11();
     13| row_12();
    ...
     29| row_29();
    =30| second(edit);
     31| row_31();
    -33| row_32();
    +32| third(edit);
     33| row_33();
     34| row_34();
     35| row_35();

    Left out: c.js (unchanged)
    ");
}

#[test]
fn since_follows_a_rename_and_sees_a_line_come_back() {
    let repo = change(
        &[("a.js", &rows(&[]))],
        &[("a.js", &rows(&[(10, ""), (11, "new();\n"), EDITS[1]]))],
    );
    repo.git(&["mv", "a.js", "b.js"]);
    repo.commit(&[("b.js", &rows(&[(11, "new();\n"), EDITS[1]]))]);
    insta::assert_snapshot!(shown(&repo, "--since HEAD~"), @r"
    ## b.js (renamed from a.js)
     7| row_7();
     8| row_8();
     9| row_9();
     10| row_10();
    =11| new();
     12| row_12();
     13| row_13();
    ");
}
