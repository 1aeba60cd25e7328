use super::*;
use crate::citation::{Citation, Lines, Resolution};

fn change(diff: impl Into<Vec<u8>>) -> Change<'static> {
    Change::from_diff(&Document::new(diff)).unwrap()
}

/// Each file with its status, its old path, and the new lines of its hunks.
fn summary(change: &Change<'_>) -> String {
    let hunks = change.hunks(&[]).unwrap();
    let describe = |FileChange { path, status, previous_path }: &FileChange| {
        let shown = hunks.get(path).map(|hunks| Vec::from_iter(hunks.iter().map(|it| it.right())));
        format!("{status} {path:?} {previous_path:?} {shown:?}\n")
    };
    change.files().iter().map(describe).collect()
}

const GIT: &str = r#"diff --git a/my file.txt b/my file.txt
index 1..2 100644
--- a/my file.txt	
+++ b/my file.txt	
@@ -4,2 +4,2 @@ fn f
 one
--- a/x
+++ b/x
@@ -4000000000 +4000000000 @@
-old
\ No newline at end of file
+far
\ No newline at end of file
diff --git "a/\303\251\t\"" "b/\303\251\t\""
new file mode 100644
--- /dev/null
+++ "b/\303\251\t\""
@@ -0,0 +1 @@
+새
diff --git a/old b/x b/new name
similarity index 100%
rename from old b/x
rename to new name
diff --git a/a b.png b/a b.png
deleted file mode 100644
Binary files a/a b.png and /dev/null differ
diff --git a/link b/link
deleted file mode 100644
--- a/link
+++ /dev/null
@@ -1 +0,0 @@
-text
diff --git a/link b/link
new file mode 120000
--- /dev/null
+++ b/link
@@ -0,0 +1 @@
+target
diff --git b/run b/run
old mode 100644
new mode 100755
"#;

#[test]
fn reads_gits_diff_however_it_was_saved() {
    insta::assert_snapshot!(summary(&change(GIT)), @r#"
    modified "my file.txt" None Some([4..6, 4000000000..4000000001])
    added "é\t\"" None Some([1..2])
    renamed "new name" Some("old b/x") Some([])
    removed "a b.png" None Some([])
    modified "link" None Some([0..0, 1..2])
    modified "b/run" None Some([])
    "#);
    let windows = format!("\u{feff}{}", GIT.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [change(windows), change(utf16)] {
        assert_eq!(summary(&saved), summary(&change(GIT)));
        assert_eq!(saved.new_text("my file.txt").unwrap().unwrap().text(), "one\n++ b/x\nfar\n");
    }
}

#[test]
fn what_a_diff_does_not_show_is_in_doubt() {
    let change = change(GIT);
    let resolve = |cited: &str, quote: Option<&str>| {
        let citation = Citation { quote: quote.map(str::to_owned), ..Citation::from_text(cited) };
        change.new_text(&citation.path).unwrap().unwrap().resolve(&citation)
    };
    let exact = |start, end| Lines::new(start, end).map(Resolution::Exact);
    assert_eq!(resolve("my file.txt", Some("far")), exact(4_000_000_000, 4_000_000_000));
    assert_eq!(resolve("my file.txt", Some("one ++ b/x")), exact(4, 5));
    assert_eq!(resolve("my file.txt:4-5", None), exact(4, 5));
    assert_eq!(resolve("my file.txt:4-6", None), None);
    for across_the_gap in ["b/x\nfar", "b/x far", "one ... far"] {
        assert_eq!(resolve("my file.txt", Some(across_the_gap)), None);
    }
    assert_eq!(resolve("untouched", Some("far")), None);
    assert_eq!(resolve("é\t\":2", None).map(Resolution::holds), Some(false));
    assert!(change.new_text("old b/x").unwrap().is_none());
    assert!(change.old_text("é\t\"").unwrap().is_none());
    let old = change.old_text("my file.txt").unwrap().unwrap();
    let shown: Vec<_> = old.numbered(Lines::new(5, u64::MAX).unwrap()).collect();
    assert_eq!(shown, [(5, "-- a/x\n"), (4_000_000_000, "old\n")]);
}

#[test]
fn reads_plain_diffs_and_a_series_of_mails() {
    let plain = b"--- old/a.c\t2026-01-01\n+++ new/a.c\t2026-01-02\n@@ -1 +1 @@\n-\xe9\n+e\n\
        --- src/b.c.orig\n+++ src/b.c\n@@ -1 +1 @@\n-a\n+b\n\
        --- old/c\t1970-01-01 00:00:00\n+++ new/c\t2026-01-02\n@@ -0,0 +1 @@\n+c\n";
    insta::assert_snapshot!(summary(&change(plain)), @r#"
    modified "a.c" None Some([1..2])
    modified "src/b.c" None Some([1..2])
    added "c" None Some([1..2])
    "#);
    let mail =
        |patch| format!("Subject: [PATCH] x\n\n@@ -1 +1 @@\n---\n a | 2 +-\n\n{patch}-- \n2.47\n");
    let first = mail("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-1\n+2\n");
    let apart = mail("diff --git a/c b/b\nrename from c\nrename to b\n@@ -1 +1 @@\n-2\n+3\n");
    insta::assert_snapshot!(summary(&change(first.clone() + &apart)), @r#"
    modified "a" None Some([1..2])
    renamed "b" Some("c") Some([1..2])
    "#);
    for later in [first.clone(), apart.replace("a/c", "a/a").replace("from c", "from a")] {
        let error = Change::from_diff(&Document::new(first.clone() + &later)).err().unwrap();
        let crate::Diagnostic { message, line, .. } = error.cause();
        let expected = "the diff is a series of patches, and two change this file";
        assert_eq!((&**message, *line), (expected, Some(21)));
    }
}

#[test]
fn reads_githubs_list_in_pages_or_not() {
    let one = r#"{"filename": "a", "status": "changed", "patch": "@@ -1 +1,2 @@\n x\n+y"},
        {"filename": "big", "status": "added", "additions": 0, "deletions": 0}"#;
    let two = r#"{"filename": "c", "status": "renamed", "previous_filename": "b",
        "additions": 0, "deletions": 0}, {"filename": "same", "status": "unchanged"}"#;
    for list in [format!("[{one},{two}]"), format!("[{one}][{two}]"), format!("[[{one}],[{two}]]")]
    {
        let expected = "modified \"a\" None Some([1..3])\nadded \"big\" None None\n\
            renamed \"c\" Some(\"b\") Some([])\n";
        assert_eq!(summary(&change(list)), expected);
    }
    let entries = (0..3000).map(|n| format!(r#"{{"filename": "{n}", "status": "added"}}"#));
    assert!(!change(entries.collect::<String>()).lists_every_file());
    assert!(change("[]").lists_every_file());
}

#[test]
fn a_broken_diff_is_refused_at_its_line() {
    let cases = [
        ("", 1),
        ("hello\n", 1),
        ("diff --git a/a b/a\rnew file mode 100644\r", 1),
        ("--- a\n+++ b\n", 1),
        ("--- a\n+++ b\n@@ -1,4000000000 +1 @@\n-a\n", 3),
        ("--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b\n+c\n", 3),
        ("--- a\n+++ b\n@@ -5 +5 @@\n a\n@@ -1 +1 @@\n a\n", 5),
        ("x\n@@ -1 +1 @@\n a\n", 2),
        ("diff --cc a\n", 1),
        (r#"[{"filename": "a", "status": "added", "patch": "@@ -0,0 +1,2 @@\n+a"}]"#, 1),
    ];
    for (diff, line) in cases {
        let error = Change::from_diff(&Document::new(diff)).err().unwrap();
        assert_eq!((error.code().as_str(), error.cause().line), ("invalid-diff", Some(line)));
    }
}
