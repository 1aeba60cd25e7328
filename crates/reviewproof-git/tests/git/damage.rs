//! Whatever is done to the stored objects, an answer is the true one or says that there is damage.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use reviewproof_core::Result;
use reviewproof_core::git::{Dialect, GitFacts, Renames, Tree, resolve_commit, resolve_range};
use reviewproof_git::Repo;
use reviewproof_testkit::Scratch;

use crate::open;

/// `topic` edits, renames and adds files, and has merged `main`, which the annotated tag `v1` names.
fn history() -> Scratch {
    let (scratch, mut random) = (Scratch::repository(), Rng::with_seed(1));
    let mut text = || (0..20).map(|_| format!("{}\n", random.u64(..))).collect::<String>();
    let (edited, moved) = (text(), text());
    scratch.commit(&[
        (".gitattributes", "*.dat -diff\n"),
        ("a.txt", &edited),
        ("src/b.txt", &moved),
    ]);
    scratch.git(&["branch", "topic"]);
    scratch.commit(&[("main.txt", "1\n")]);
    scratch.git(&["checkout", "--quiet", "topic"]);
    scratch.git(&["mv", "src/b.txt", "src/c.txt"]);
    scratch.commit(&[("a.txt", &(edited + "more\n")), ("src/c.txt", &(moved + "more\n"))]);
    scratch.git(&["merge", "--quiet", "--no-edit", "main"]);
    scratch.commit(&[("new.txt", &text()), ("new.dat", "text\n")]);
    scratch.git(&["checkout", "--quiet", "main"]);
    scratch.commit(&[("main.txt", "2\n")]);
    scratch.git(&["tag", "--annotate", "--message=v1", "v1"]);
    scratch.git(&["checkout", "--quiet", "topic"]);
    scratch
}

type Question<'a> = &'a dyn Fn(&Repo) -> Result<String>;

/// Each question is asked by itself, so that one refusal does not hide another's wrong answer.
fn answers(folder: &Path, ids: &[String; 2]) -> Vec<Result<String>> {
    let range = |repo: &Repo| resolve_range(repo, "v1...HEAD");
    let commit = |repo: &Repo, revision| Ok(resolve_commit(repo, revision)?.to_string());
    let questions: [Question<'_>; 7] = [
        &|repo| Ok(format!("{:?}", repo.diff(&range(repo)?, Dialect::Canonical)?)),
        &|repo| Ok(format!("{:?}", repo.changed_files(&range(repo)?, Renames::Canonical)?)),
        &|repo| Ok(format!("{:?}", repo.tree(&range(repo)?.head)?.read("src/c.txt")?)),
        &|repo| commit(repo, "HEAD~1^2"),
        &|repo| commit(repo, "v1~2"),
        &|repo| commit(repo, &ids[0]),
        &|repo| commit(repo, &ids[1]),
    ];
    let ask = |question: &Question<'_>| question(&Repo::discover(folder, Default::default())?);
    questions.iter().map(ask).collect()
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

/// Mostly one flipped bit. `None` is a file that is gone.
fn spoiled(whole: &[u8], round: usize, random: &mut Rng) -> Option<Vec<u8>> {
    let (mut bytes, at) = (whole.to_vec(), random.usize(..whole.len()));
    match round {
        0 => return None,
        1 => bytes.clear(),
        _ if round % 16 == 2 => bytes.truncate(at),
        _ if round % 16 == 3 => bytes[at..].iter_mut().take(32).for_each(|byte| *byte = 0),
        _ => bytes[at] ^= 1 << random.u8(..8),
    }
    Some(bytes)
}

fn put(path: &Path, bytes: Option<&[u8]>) {
    // The file is read-only, and may be gone already.
    let _ = fs::remove_file(path);
    bytes.into_iter().for_each(|bytes| fs::write(path, bytes).unwrap());
}

/// Spoils each object file whose path has `part` in it, `rounds` times, and counts the refusals.
/// `REVIEWPROOF_SEEDS=5000` makes a longer run.
fn refusals(scratch: &Scratch, part: &str, rounds: usize) -> usize {
    let rounds = std::env::var("REVIEWPROOF_SEEDS").map_or(rounds, |count| count.parse().unwrap());
    let ids = [scratch.git(&["rev-parse", "HEAD"]), scratch.git(&["rev-parse", "--short", "main"])];
    let truth: Vec<_> = answers(scratch.path(), &ids).into_iter().map(Result::unwrap).collect();
    let mut files = files_below(&scratch.path().join(".git/objects"));
    files
        .retain(|path| path.strip_prefix(scratch.path()).unwrap().to_string_lossy().contains(part));
    assert!(!files.is_empty(), "no file is named like {part}");
    let (mut random, mut refusals) = (Rng::with_seed(2), 0);
    for path in files {
        let whole = fs::read(&path).unwrap();
        for round in 0..rounds {
            put(&path, spoiled(&whole, round, &mut random).as_deref());
            for (answer, truth) in answers(scratch.path(), &ids).into_iter().zip(&truth) {
                let case = || format!("{}, round {round}", path.display());
                match answer {
                    Ok(answer) => assert_eq!(&answer, truth, "{}", case()),
                    Err(error) => {
                        let damage = ["unreadable-repository", "missing-object"];
                        assert!(damage.contains(&error.code().as_str()), "{}: {error}", case());
                        refusals += 1;
                    }
                }
            }
        }
        put(&path, Some(&whole));
    }
    refusals
}

fn packed(then: &[&str]) -> Scratch {
    let scratch = history();
    scratch.git(&["repack", "-adf", "--quiet"]);
    scratch.git(then);
    scratch
}

#[test]
fn loose_objects() {
    assert_ne!(refusals(&history(), "objects", 8), 0);
}

#[test]
fn a_pack() {
    assert_ne!(refusals(&packed(&["status"]), ".pack", 150), 0);
}

#[test]
fn a_pack_index() {
    assert_ne!(refusals(&packed(&["status"]), ".idx", 150), 0);
}

#[test]
fn a_multi_pack_index_is_done_without() {
    assert_eq!(refusals(&packed(&["multi-pack-index", "write"]), "multi-pack-index", 30), 0);
}

#[test]
fn a_commit_graph_is_done_without() {
    for split in ["--no-progress", "--split"] {
        let scratch = packed(&["commit-graph", "write", "--reachable", split]);
        assert_eq!(refusals(&scratch, "commit-graph", 50), 0);
    }
}

#[test]
fn an_object_under_anothers_name_is_refused() {
    let scratch = history();
    let [one, other] = ["HEAD:new.txt", "HEAD:a.txt"].map(|name| {
        let id = scratch.git(&["rev-parse", name]);
        scratch.path().join(format!(".git/objects/{}/{}", &id[..2], &id[2..]))
    });
    put(&one, Some(&fs::read(other).unwrap()));

    let repo = open(scratch.path());
    let diff = repo.diff(&resolve_range(&repo, "main...HEAD").unwrap(), Dialect::Canonical);
    assert_eq!(diff.unwrap_err().code(), "unreadable-repository");
}

#[test]
fn a_damaged_size_does_not_make_a_file_binary() {
    let scratch = packed(&["status"]);
    let files = files_below(&scratch.path().join(".git/objects/pack"));
    let pack = files.iter().find(|path| path.extension().unwrap() == "pack").unwrap();
    let (id, listing) = (
        scratch.git(&["rev-parse", "HEAD:new.txt"]),
        scratch.git(&["verify-pack", "--verbose", pack.to_str().unwrap()]),
    );
    let entry = listing.lines().find(|line| line.starts_with(&id)).unwrap();
    let offset: usize = entry.split_whitespace().nth(4).unwrap().parse().unwrap();
    let mut bytes = fs::read(pack).unwrap();
    // The header of a blob of 1 GiB.
    bytes[offset..offset + 5].copy_from_slice(&[0xb0, 0x80, 0x80, 0x80, 0x20]);
    put(pack, Some(&bytes));

    let repo = open(scratch.path());
    let diff = repo.diff(&resolve_range(&repo, "main~1..HEAD").unwrap(), Dialect::Canonical);
    assert_eq!(diff.unwrap_err().code(), "unreadable-repository");
}

#[test]
fn a_ref_that_cannot_be_read_is_not_a_misspelt_one() {
    let scratch = history();
    scratch.git(&["pack-refs", "--all"]);
    let packed = scratch.read(".git/packed-refs");
    let main = scratch.git(&["rev-parse", "main"]);
    let cases = [
        (".git/packed-refs", packed.replace(&main, &main[1..]), "unreadable-repository"),
        (".git/packed-refs", packed.replace(&main, &"1".repeat(40)), "missing-object"),
        (".git/refs/heads/main", "\0".repeat(41), "unreadable-repository"),
        (".git/refs/heads/main", String::new(), "unreadable-repository"),
    ];
    for (file, text, code) in cases {
        scratch.write(file, &text);
        assert_eq!(
            resolve_commit(&open(scratch.path()), "main").unwrap_err().code(),
            code,
            "{text}"
        );
    }
}
