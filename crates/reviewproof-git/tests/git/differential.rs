//! Generated changes, and the cases that need `git`.

use reviewproof_core::git::{Dialect, GitFacts, Renames, resolve_range};
use reviewproof_core::limits;
use reviewproof_testkit::{Files, Import, Oracle, REGULAR, Scratch};

use crate::generate::Generator;
use crate::{agrees, open};

/// `REVIEWPROOF_SEEDS=5000` makes a longer run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("REVIEWPROOF_SEEDS").map_or(150, |count| count.parse().unwrap())
}

fn repository_of(changes: impl IntoIterator<Item = (Files, Files)>) -> Scratch {
    let (scratch, mut import) = (Scratch::repository(), Import::default());
    for (index, (old, new)) in changes.into_iter().enumerate() {
        import.commit(&format!("old{index}"), None, &old);
        import.commit(&format!("new{index}"), None, &new);
    }
    import.finish(scratch.path());
    scratch
}

fn files<const N: usize>(files: [(&str, String); N]) -> Files {
    files.into_iter().map(|(path, text)| (path.into(), (REGULAR, text.into()))).collect()
}

fn generated_changes_agree(dialect: Dialect, first_seed: u64) {
    let scratch = repository_of(
        seeds().map(|seed| Generator(fastrand::Rng::with_seed(first_seed + seed)).change()),
    );
    for seed in seeds() {
        assert_eq!(
            agrees(scratch.path(), &format!("old{seed}..new{seed}"), dialect),
            0,
            "seed {seed} fell back to git"
        );
    }
}

#[test]
fn generated_changes_agree_in_the_canonical_dialect() {
    generated_changes_agree(Dialect::Canonical, 0);
}

#[test]
fn generated_changes_agree_in_githubs_dialect() {
    generated_changes_agree(Dialect::Github, 1 << 32);
}

#[test]
fn generated_changes_agree_in_gitlabs_dialect() {
    generated_changes_agree(Dialect::Gitlab, 2 << 32);
}

/// Two texts with `total` lines together, in which `moves` blocks have changed places.
fn shuffled(total: usize, moves: usize) -> (Files, Files) {
    let mut random = fastrand::Rng::with_seed(7);
    let old: Vec<_> = (0..total / 2).map(|number| format!("line {number}\n")).collect();
    let mut new = old.clone();
    for _ in 0..moves {
        let start = random.usize(..new.len() - 300);
        new[start..start + random.usize(30..300)].rotate_left(random.usize(1..30));
    }
    new.extend(old.iter().take(total % 2).cloned());
    (files([("lock", old.concat())]), files([("lock", new.concat())]))
}

#[test]
fn only_a_long_diff_of_a_very_large_pair_needs_git() {
    let cases = [(65_532, 40, false), (65_533, 40, true), (70_000, 5, false)];
    let scratch = repository_of(cases.map(|(total, moves, _)| shuffled(total, moves)));
    for (index, (total, moves, needs_git)) in cases.into_iter().enumerate() {
        let processes =
            agrees(scratch.path(), &format!("old{index}..new{index}"), Dialect::Canonical);
        assert_eq!(processes > 0, needs_git, "{total} lines, {moves} moves");
    }
    assert_ne!(agrees(scratch.path(), "old1..new1", Dialect::Github), 0);
}

#[test]
fn built_in_drivers_take_one_git_process_whatever_the_repository_configures() {
    let code = |last: &str| {
        format!(
            "class Till:\n    def total(self):\n{}        return {last}",
            "        pass\n".repeat(9)
        )
    };
    let tree = |last| {
        let attributes = "*.py diff=python\n*.rb diff=ruby\n".to_owned();
        files([
            (".gitattributes", attributes),
            ("a.py", code(last)),
            ("b b.rb", code(last) + "\n"),
            ("c.txt", code(last)),
        ])
    };
    let scratch = repository_of([(tree("1"), tree("2"))]);
    agrees(scratch.path(), "old0..new0", Dialect::Canonical);
    let range = resolve_range(&open(scratch.path()), "old0..new0").unwrap();
    let expected =
        Oracle { folder: scratch.path(), range: &range, dialect: Dialect::Canonical }.patch();
    scratch.git(&["config", "diff.python.xfuncname", "^class.*"]);
    scratch.write(".git/info/attributes", "* -diff\n");

    let (repo, mut patch) = (open(scratch.path()), Vec::new());
    repo.hunks(&range, Dialect::Github, &["a.py"]).unwrap();
    assert_eq!(repo.git_processes(), 0, "hunks do not depend on a driver");
    repo.write_patch(&range, Dialect::Canonical, &mut patch).unwrap();

    assert!(String::from_utf8_lossy(&patch).contains("@@ def total(self):\n"));
    assert_eq!((patch, repo.git_processes()), (expected, 1));
}

#[test]
fn a_path_that_is_not_utf8_is_in_the_patch_and_refused_as_a_fact() {
    let scratch = repository_of([(
        Files::new(),
        Files::from([(b"caf\xe9".to_vec(), (REGULAR, b"x\n".to_vec()))]),
    )]);
    let (repo, mut patch) = (open(scratch.path()), Vec::new());
    let range = resolve_range(&repo, "old0..new0").unwrap();

    repo.write_patch(&range, Dialect::Canonical, &mut patch).unwrap();

    assert_eq!(
        patch,
        Oracle { folder: scratch.path(), range: &range, dialect: Dialect::Canonical }.patch()
    );
    assert_eq!(repo.changed_files(&range, Renames::Canonical).unwrap_err().code(), "path-not-utf8");
}

#[test]
fn configured_renames_list_what_the_users_git_lists() {
    let generated = (0..20).map(|seed| Generator(fastrand::Rng::with_seed(seed)).change());
    let scratch = repository_of(generated.chain((0..5).map(look_alikes)));
    for (key, value) in [
        ("diff.renameLimit", "1"),
        ("diff.renameLimit", "0"),
        ("diff.renames", "copies"),
        ("diff.renames", "no"),
    ] {
        scratch.git(&["config", key, value]);
        let repo = open(scratch.path());
        for seed in 0..25 {
            let range = resolve_range(&repo, &format!("old{seed}..new{seed}")).unwrap();
            let ours: String = repo
                .changed_files(&range, Renames::Configured)
                .unwrap()
                .iter()
                .flat_map(|file| [&file.path, "\0"])
                .collect();
            let theirs = scratch.git(&[
                &format!("--attr-source={}", range.head),
                "diff",
                "--name-only",
                "-z",
                &range.to_string(),
            ]);
            assert_eq!(ours, theirs, "{key}={value}, seed {seed}");
        }
    }
}

/// Files that share a header and take their other lines from a few, so that many scores are close.
fn look_alikes(seed: u64) -> (Files, Files) {
    let mut random = fastrand::Rng::with_seed(seed);
    let header: String =
        (0..random.usize(..12)).map(|line| format!("// licence {line}\n")).collect();
    let words = random.u32(4..400);
    let body = |random: &mut fastrand::Rng, lines| -> String {
        (0..random.usize(lines)).map(|_| format!("call({:03});\n", random.u32(..words))).collect()
    };
    let bodies: Vec<_> = (0..random.usize(1..30)).map(|_| body(&mut random, 1..12)).collect();
    let [old, new] = ["old", "new"].map(|side| {
        let file = |index| {
            let path = format!("{side}/{index}/{}", random.u8(..6));
            let text = [&*header, &bodies[random.usize(..bodies.len())], &body(&mut random, 0..4)];
            (path.into(), (REGULAR, text.concat().into()))
        };
        (0..25).map(file).collect()
    });
    (old, new)
}

#[test]
fn renames_among_files_that_look_alike_are_gits() {
    let seeds = 0..seeds().end / 3;
    let scratch = repository_of(seeds.clone().map(look_alikes));
    let repo = open(scratch.path());
    for seed in seeds {
        let (range, mut patch) =
            (resolve_range(&repo, &format!("old{seed}..new{seed}")).unwrap(), Vec::new());
        repo.write_patch(&range, Dialect::Canonical, &mut patch).unwrap();
        let oracle = Oracle { folder: scratch.path(), range: &range, dialect: Dialect::Canonical };
        assert!(patch == oracle.patch(), "seed {seed}");
    }
}

#[test]
fn a_long_line_of_attributes_is_passed_over() {
    let line = |name: &str, length: usize| format!("{name:<0$}-diff\n", length - "-diff".len());
    let attributes = line("a", 2047) + &line("b", 2048);
    let new = files([(".gitattributes", attributes), ("a", "1\n".into()), ("b", "2\n".into())]);
    agrees(repository_of([(Files::new(), new)]).path(), "old0..new0", Dialect::Canonical);
}

#[test]
fn a_file_of_very_many_lines_is_left_to_git_only_if_it_must_be_compared() {
    let lines = "\n".repeat(limits::COMPARED_LINES / 2);
    let (old, new) = (files([("a", lines.clone())]), files([("a", lines + "more\n")]));
    let scratch = repository_of([
        (old, new),
        (Files::new(), files([("a", "\n".repeat(limits::COMPARED_LINES + 1))])),
    ]);
    let added_lines = |range| {
        let repo = open(scratch.path());
        let hunks = repo.hunks(&resolve_range(&repo, range).unwrap(), Dialect::Canonical, &["a"]);
        (hunks.unwrap()["a"][0].edits[0].new.clone(), repo.git_processes())
    };
    assert_eq!(added_lines("old0..new0"), (1_000_001..1_000_002, 1));
    assert_eq!(added_lines("old1..new1"), (1..2_000_002, 0));
}
