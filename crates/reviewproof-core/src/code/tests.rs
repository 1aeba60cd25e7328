use super::*;

/// Each has every form of its language, with brackets and quote marks that are not the code's.
const SAMPLES: [(&str, &str); 10] = [
    (
        "a.cpp",
        "#include <a>\nint f(char c) { // )\n  /* ' {\n  */ return c == '(' ? 1'000 : g(R\"x(\n)\" ])x\", \"\\\")\");\n}\n",
    ),
    ("a.cs", "class A {\n  string p = f(@\"c:\\\", \"\"\"\n  \" (\n  \"\"\");\n}\n"),
    ("a.go", "func f() {\n\tg(`\\`, `\n)`, ')')\n}\n"),
    (
        "a.rs",
        "fn f<'a>(a: &'a str) {\n    /* /* ) */ ) */\n    g('(', '\\'', r#\"\n\" )\"#, b\"\n]\");\n}\n",
    ),
    (
        "a.ts",
        "function f<T>(a: T) {\n  if (a) /[/)]\\//.test(`\n${g({ b: `)` })} (`);\n  return (a! / 2) / (i++ / 2);\n}\n",
    ),
    (
        "a.tsx",
        "const f = <T,>(a: T) => g(\n  <a b=\"\n)\" c={{ d: 1 << e }}>\n    It's :) {h(<br />)}\n  </a>\n);\n",
    ),
    (
        "a.py",
        "def f(a):  # )\n    try:\n        g('''\n)''', \"(\", \\\n  r'\\'')\n    except E:\n        pass\n",
    ),
    (
        "a.rb",
        "def f(a)\n  return if a.end?\n  while a do g(1, ?(, %w(( ')), \"#{h(\")\")}\", <<~END) end\n    ) it's\n  END\n  a.split /[(]/\nend\ndef k(a) = a\n",
    ),
    ("a.php", "<p>It's (\n<?php\n#[A(1)]\nfunction f() { # )\n  g(<<<END\n  )\n  END);\n}\n?> )\n"),
    (
        "run",
        "#!/usr/bin/env bash\nfor a do\n  case ${#a} in\n    1) echo \"$(g ')')\" it\\'s done ;;\n  esac\ndone\nf() {\n  cat <<-'END'\n  ) fi\n\tEND\n}\n",
    ),
];

fn is_sound(path: &str, text: &str) -> bool {
    Source::read(Language::of(path, text).unwrap(), text).is_some()
}

/// The flaw of `new` in place of the lines of `file` that have `old`.
fn flaw(path: &str, file: &str, old: &str, new: &str) -> Option<Flaw> {
    let (source, start) =
        (Source::read(Language::of(path, file).unwrap(), file).unwrap(), file.find(old).unwrap());
    source.spot(file, start..start + old.len()).unwrap().flaw(new)
}

#[test]
fn each_language_is_read_and_a_lost_bracket_is_seen() {
    for (path, text) in SAMPLES {
        assert!(is_sound(path, text), "{path}");
        let opener = text.find("g(").or(text.find("f(")).unwrap() + 1;
        assert!(!is_sound(path, &[&text[..opener], &text[opener + 1..]].concat()), "{path}");
    }
    assert!(Language::of("README.md", "# Shop").is_none());
}

#[test]
fn blocks_must_fit_in_each_way_that_languages_have_them() {
    let python =
        "try:\n    if a:\n        b()\n    else:\n        c()\n    # Then.\nfinally:\n    d()\n";
    let (shell, ruby) = ("if a; then\n  b\nfi\n", "def a\n  b\nend\n");
    for (path, file, old, new, expected) in [
        ("a.py", python, "        b()\n", "        for x in y:\n            b()\n", None),
        ("a.py", python, "        c()\n", "        # Nothing.\n", Some(Flaw::EmptyBlock)),
        ("a.py", python, "    d()\n", "", Some(Flaw::EmptyBlock)),
        ("a.py", python, "        b()\n", "        b()\n    e()\n", Some(Flaw::Block)),
        ("a.py", python, "        b()\n", "        b()\n      e()\n", Some(Flaw::Block)),
        ("a.py", python, "        b()\n", "        b()\n\te()\n", Some(Flaw::Block)),
        ("a.py", python, "        b()\n", "        try:\n            b()\n", Some(Flaw::Block)),
        ("a.py", python, "try:\n", "with e:\n", Some(Flaw::Block)),
        ("a.py", python, "        b()\n", "        b() \\\n", Some(Flaw::Statement)),
        ("a.sh", shell, "  b\n", "  if c; then b; fi\n", None),
        ("a.sh", shell, "  b\n", "  if c; then b\n", Some(Flaw::Block)),
        ("a.sh", shell, "  b\n", "", Some(Flaw::EmptyBlock)),
        ("a.sh", shell, "  b\n", "  cat <<END\n", Some(Flaw::String)),
        ("a.sh", shell, "  b\n", "  cat <<END\n  END\n", Some(Flaw::String)),
        ("a.rb", ruby, "  b\n", "  b if c\n", None),
        ("a.rb", ruby, "  b\n", "  c.each do\n", Some(Flaw::Block)),
        ("a.jsx", "f(<a>\n  b\n</a>)\n", "f(<a>\n", "f(<p>\n", Some(Flaw::Bracket)),
        ("a.jsx", "f(<a\n  b\n/>)\n", "f(<a\n", "f(<p\n", None),
        ("a.jsx", "f(<a\n>b\n</a>)\n", "f(<a\n", "f(<p\n", Some(Flaw::Bracket)),
        ("a.py", python, "    else:\n", "    elif e:\n", None),
        ("a.js", "f(`\n  a\n`)\n", "  a\n", "  (\n", None),
    ] {
        assert_eq!(flaw(path, file, old, new), expected, "{path}: {new}");
    }
}

#[test]
fn a_comment_or_an_ellipsis_for_code_is_told_from_one_beside_it() {
    let old = "start()\nload(a, b)\nstop()\n";
    let source = Source::read(Language::of("a.js", "").unwrap(), old).unwrap();
    let spot = source.spot(old, 0..old.len()).unwrap();
    for (middle, expected) in [
        ("// ... rest unchanged\nmore()", true),
        ("/* … */\nmore()", true),
        ("...\nmore()", true),
        ("// The rest of the function\nmore()", true),
        ("load(...)", true),
        ("if (a) { ... }", true),
        ("// wie bisher", true),
        ("// load(a, b)", false),
        ("// Wait for it...\nload(a, b)", false),
        ("// Leave the cache unchanged if it is warm.\nload(a)", false),
        ("load(...args, '...')", false),
        ("", false),
    ] {
        assert_eq!(
            elides(old, &format!("start()\n{middle}\nstop()\n"), Some(&spot)),
            expected,
            "{middle}"
        );
    }
    assert!(elides("a: 1\nb: 2\n", "a: 2\n# ... the rest\n", None));
}

#[test]
fn a_remark_and_a_leader_are_taken_off_a_line_of_any_language() {
    for (line, code) in [
        ("a = 1  # why", "a = 1"),
        (r#"f("a \" // b") <-- here"#, r#"f("a \" // b")"#),
        ("a#b", "a#b"),
        ("// a", "// a"),
    ] {
        assert_eq!(without_remark(line), code);
    }
    assert_eq!(["/// a", "# a", "#if a", "* a"].map(without_leader), [" a", " a", "#if a", "a"]);
}

/// An edit is judged from a checkpoint and its own lines. Reading the whole file again must agree.
#[test]
fn an_edit_with_no_flaw_leaves_a_sound_file() {
    let (mut random, mut sound_edits) = (fastrand::Rng::with_seed(0), 0);
    for (path, sample) in SAMPLES {
        let file = sample.repeat(if path == "a.py" { 60 } else { 2 });
        let (language, lines) =
            (Language::of(path, &file).unwrap(), Vec::from_iter(file.split_inclusive('\n')));
        let source = Source::read(language, &file).unwrap();
        for _ in 0..300 {
            let first = random.usize(..lines.len());
            let last = lines.len().min(first + random.usize(1..4));
            let from = if random.bool() { first } else { random.usize(..lines.len()) };
            let mut new = Vec::from_iter(
                lines[from..lines.len().min(from + random.usize(..4))].concat().chars(),
            );
            if new.len() > 1 && random.bool() {
                let at = random.usize(..new.len() - 1);
                new[at] = random.choice(['(', '}', '"', '\\', '/', '#', ' ', 'é', '<']).unwrap();
            }
            let (above, new, below) =
                (lines[..first].concat(), String::from_iter(new), lines[last..].concat());
            if source
                .spot(&file, above.len()..file.len() - below.len())
                .unwrap()
                .flaw(&new)
                .is_none()
            {
                sound_edits += 1;
                assert!(
                    Source::read(language, &[above, new.clone(), below].concat()).is_some(),
                    "{path} {first}..{last} {new}"
                );
            }
        }
    }
    assert!(sound_edits > 300, "{sound_edits}");
}
