//! Searches and logs, with the real `git` as the oracle.

use reviewproof_testkit::{git_command, run};

use super::*;

const LINES: &str = "a+b\naab\na{2}\n(a|b)\n*star\n^caret$ x\nback\\slash\nÉté été\nfoo_bar foo\n\n\tTab d1\r\na?]\nend";

fn awkward_shop() -> (Scratch, Value) {
    let shop = Scratch::sample();
    shop.write("latin.txt", b"caf\xe9 foo\n");
    #[cfg(unix)]
    std::os::unix::fs::symlink("foo", shop.path().join("link")).unwrap();
    shop.commit(&[
        ("src/deep/lines.txt", LINES),
        ("src-old/é b.js", "foo\n"),
        ("data.bin", "foo\0\nfoo\n"),
        ("big.lock", "foo\n"),
        ("empty", ""),
        (".gitattributes", "*.lock -diff\n"),
    ]);
    shop.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    shop.write("src/cart.js", "foo, but only in the work tree");
    let baseline = pin(&shop, json!({}));
    shop.write("baseline.json", baseline.to_string());
    (shop, baseline)
}

/// Whether `git grep` accepted the search. If it did, the hits are the same.
fn agrees_with_git(
    shop: &Scratch,
    baseline: &Value,
    flags: &str,
    pattern: &str,
    paths: &[&str],
) -> bool {
    let mut git = git_command(shop.path());
    git.env("LC_ALL", "C.UTF-8").args([
        "-c",
        "core.quotePath=false",
        "grep",
        &format!("-n{flags}"),
        "-e",
        pattern,
        "HEAD",
        "--",
    ]);
    let expected = run(git.args(paths), b"");
    if expected.status > 1 {
        return false;
    }
    let syntax =
        [('E', "extended"), ('F', "fixed")].into_iter().find(|(flag, _)| flags.contains(*flag));
    let found = call(
        shop,
        "trace",
        json!({
            "baseline": baseline, "patterns": [pattern], "paths": paths, "syntax": syntax.map_or("basic", |(_, name)| name),
            "ignore_case": flags.contains('i'), "whole_words": flags.contains('w'),
        }),
    );
    let print = |hit: &Value| match (hit["path"].as_str().unwrap(), hit["line"].as_u64()) {
        (path, Some(line)) => format!("HEAD:{path}:{line}:{}\n", hit["text"].as_str().unwrap()),
        (path, None) => format!("Binary file HEAD:{path} matches\n"),
    };
    let found: String = result(found)["hits"].as_array().unwrap().iter().map(print).collect();
    assert_eq!(found, String::from_utf8_lossy(&expected.stdout), "-{flags} {pattern} {paths:?}");
    true
}

#[test]
#[cfg_attr(not(target_env = "gnu"), ignore = "here `git grep` does not use glibc's patterns")]
fn patterns_find_what_git_grep_finds() {
    let (shop, baseline) = awkward_shop();
    let patterns = [
        "foo",
        "a+b",
        r"a\+b",
        "a{2}",
        r"a\{2\}",
        r"^a\{,1\}b",
        "(a|b)",
        r"\(aa\|end\)$",
        "*star",
        "^*s",
        "^^c",
        "t$ x",
        r"[\]s",
        r"\d",
        "[]?]$",
        "^.t. ",
        r"\<foo\>",
        r"^\w\+ ",
        "[[:upper:]]t",
        "[[:space:]]$",
        "d1$",
        "a+?b",
        "b)",
        "éTÉ",
        "end\naab",
        r"sum\b",
        "",
    ];
    let all = ["G", "E", "F", "i", "Fi", "Fw"]
        .into_iter()
        .flat_map(|flags| patterns.map(|pattern| (flags, pattern)));
    // Git finds no empty word, and with glibc no needlessly escaped letter when it ignores case.
    let comparable = all.filter(|case| !matches!(case, ("Fw", "") | ("i", r"\d")));
    let compared = comparable
        .filter(|(flags, pattern)| agrees_with_git(&shop, &baseline, flags, pattern, &[]));
    assert!(compared.count() > 150);
}

#[test]
#[cfg_attr(not(target_env = "gnu"), ignore = "here `git grep` does not use glibc's patterns")]
fn named_classes_have_the_members_that_git_gives_them() {
    let shop = Scratch::sample();
    let members = "aZ7é修—€ \t\r\x1b\u{85}\u{a0}\u{2003}\u{2028}\u{200b}😀_[:";
    shop.commit(&[("all", &members.chars().flat_map(|c| [c, '\n']).collect::<String>())]);
    shop.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    let baseline = pin(&shop, json!({}));
    for name in
        "alnum alpha blank cntrl digit graph lower print punct space upper xdigit".split(' ')
    {
        for pattern in [format!("[[:{name}:]]"), format!("[^a[:{name}:]]")] {
            assert!(agrees_with_git(&shop, &baseline, "G", &pattern, &["all"]));
        }
    }
}

#[test]
#[cfg_attr(not(target_env = "gnu"), ignore = "here `git grep` does not use glibc's patterns")]
fn seeded_patterns_find_what_git_grep_finds() {
    let (shop, baseline) = awkward_shop();
    let pieces = [
        "a",
        "b",
        "t",
        ".",
        "*",
        "+",
        "?",
        "^",
        "$",
        "[^a]",
        "[a-c]",
        r"\w",
        r"\+",
        r"\?",
        "(a|b)",
        r"\(a\|t\)",
        "{2}",
        r"\{2\}",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let compared = (0..200).filter(|_| {
        let pattern: String =
            (0..random.u8(1..4)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let pattern = if random.bool() {
            format!("a{pattern}")
        } else {
            format!("({pattern})|\\({pattern}\\)b")
        };
        agrees_with_git(
            &shop,
            &baseline,
            if random.bool() { "G" } else { "E" },
            &format!("[a-z]{pattern}"),
            &["src/deep"],
        )
    });
    assert!(compared.count() > 150);
}

#[test]
fn pathspecs_select_what_git_grep_selects() {
    let (shop, baseline) = awkward_shop();
    let cases: &[&[&str]] = &[
        &["."],
        &["./", "src"],
        &["src/.."],
        &[":!."],
        &["src"],
        &["src/"],
        &["./src/deep"],
        &["*.js"],
        &["src*"],
        &["src/*.txt"],
        &[":(glob)src/*.txt"],
        &[":(glob)**/*.js"],
        &[":!src"],
        &["src", ":(exclude)*.js"],
        &[".", ":!*.txt"],
        &[":(icase)SRC"],
        &["sr"],
        &["src-old/é b.js", "data.bin"],
        &[":/src"],
    ];
    assert!(cases.iter().all(|paths| agrees_with_git(&shop, &baseline, "G", "o", paths)));
}

#[test]
fn what_cannot_be_searched_is_named() {
    let (shop, baseline) = awkward_shop();
    let search = |pattern: &str, path: &str| {
        call(&shop, "trace", json!({"baseline": baseline, "patterns": [pattern], "paths": [path]}))
    };
    let refused = search(r"\(a\)\1", "src");
    assert_eq!(codes(&refused), ["unusable-search"]);
    assert!(refused.to_string().contains("backreferences"));
    for (pattern, name) in
        [("[[=e=]]", "equivalence"), ("[a[.e.]]", "collating"), ("[[:word:]]", "`word`")]
    {
        let refused = search(pattern, "src");
        assert_eq!(codes(&refused), ["unusable-search"]);
        assert!(refused["diagnostics"][0]["message"].as_str().unwrap().contains(name));
    }
    assert_eq!(codes(&search(r"\[=[.=]\[.", "src")), [""; 0]);
    assert_eq!(codes(&search("a", "source")), ["search-without-files"]);
    assert_eq!(codes(&search("a", "../src")), ["invalid-argument"]);
    assert_eq!(codes(&call(&shop, "trace", json!({"baseline": baseline}))), ["missing-argument"]);

    let printed = crate::reviewproof(
        &shop,
        "-C src issue trace --baseline ../baseline.json -e foo data.bin src",
    )
    .succeeded();
    assert_eq!(printed.text(), "Binary file data.bin matches\nsrc/deep/lines.txt:9:foo_bar foo\n");
}

#[test]
fn recent_commits_are_those_of_git_log() {
    let shop = Scratch::sample();
    shop.commit(&[("a", ""), ("d/b", ""), ("d/c", "")]);
    shop.git(&["branch", "--force", "main"]);
    let mut random = fastrand::Rng::with_seed(7);
    for day in 2..26 {
        let dated = |args: &[&str]| {
            let mut git = git_command(shop.path());
            run(
                git.env("GIT_COMMITTER_DATE", format!("2026-01-{:02}T00:00:00Z", day / 2))
                    .args(args),
                b"",
            )
            .succeeded()
        };
        let (here, other) = if random.bool() { ("main", "topic") } else { ("topic", "main") };
        shop.git(&["checkout", "--quiet", here]);
        if day % 4 == 0 {
            let _ = dated(&[
                "merge",
                "--no-ff",
                "--no-edit",
                if random.bool() { "-Xours" } else { "-sours" },
                other,
            ]);
        } else {
            shop.write(["a", "d/b", "d/c"][random.usize(..3)], day.to_string());
            shop.git(&["add", "."]);
            let _ = dated(&["commit", "--message=Change"]);
        }
    }
    shop.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    let baseline = pin(&shop, json!({}));

    let mut listed = 0;
    for paths in [&[][..], &["a"], &["d"], &["d/b", "src"]] {
        for (now, since) in [
            ("2026-01-13T00:00:00Z", "2026-01-06T00:00:00Z"),
            ("2026-01-08T01:00:00+01:00", "2026-01-01T00:00:00Z"),
        ] {
            let found = result(call(
                &shop,
                "trace",
                json!({"baseline": baseline, "paths": paths, "now": now}),
            ));
            let found: Vec<_> = found["recent"]
                .as_array()
                .unwrap()
                .iter()
                .map(|commit| commit["commit"].as_str().unwrap())
                .collect();
            let expected = shop
                .git(&[&["log", "--format=%H", "--since", since, "HEAD", "--"], paths].concat());
            assert_eq!(found.join("\n"), expected, "{paths:?} {now}");
            listed += found.len();
        }
    }
    assert!(listed > 30, "{listed}");
}

#[test]
fn a_hit_has_no_secret() {
    let shop = Scratch::sample();
    shop.commit(&[("login.js", &format!("login('{}');\n", crate::TOKEN))]);
    shop.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    let traced =
        call(&shop, "trace", json!({"baseline": pin(&shop, json!({})), "patterns": ["login"]}));
    assert_eq!(result(traced)["hits"][0]["text"], "login('[secret-hidden]');");
}
