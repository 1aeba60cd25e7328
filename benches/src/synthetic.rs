//! Generated repositories. In each, the checked-out branch `topic` is to merge into `main`.

use fastrand::Rng;
use reviewproof_testkit::{Files, Import, REGULAR, Scratch, git_command, run};

pub(crate) const LARGE_FILE_LINES: usize = 12_500_000;

const WORDS: [&str; 12] = [
    "cart", "total", "price", "index", "order", "user", "cache", "limit", "queue", "token",
    "state", "value",
];

fn name(random: &mut Rng) -> String {
    format!(
        "{}_{}{}",
        WORDS[random.usize(..WORDS.len())],
        WORDS[random.usize(..WORDS.len())],
        random.u16(..1000)
    )
}

fn statement(random: &mut Rng) -> String {
    format!("    let {} = {}({}, {});\n", name(random), name(random), name(random), random.u16(..))
}

/// 50 to 400 lines or so of something like code.
fn source(random: &mut Rng) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..random.usize(5..35) {
        lines.push(format!("fn {}() {{\n", name(random)));
        lines.extend((0..random.usize(3..14)).map(|_| statement(random)));
        lines.extend(["}\n".to_owned(), "\n".to_owned()]);
    }
    lines
}

fn edited(random: &mut Rng, lines: &[String]) -> Vec<String> {
    let mut lines = lines.to_vec();
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..lines.len() - 3);
        lines.splice(
            start..start + random.usize(..3),
            (0..random.usize(1..5)).map(|_| statement(random)).collect::<Vec<_>>(),
        );
    }
    lines
}

fn put(files: &mut Files, path: String, lines: &[String]) {
    files.insert(path.into(), (REGULAR, lines.concat().into()));
}

fn path(folder: &str, index: usize) -> String {
    format!("{folder}/part{}/file{index}.rs", index / 25)
}

fn repository(import: Import) -> Scratch {
    let scratch = Scratch::repository();
    import.finish(scratch.path());
    scratch.git(&["symbolic-ref", "HEAD", "refs/heads/topic"]);
    scratch.git(&["repack", "-adf", "--quiet"]);
    scratch
}

fn one_change(old: &Files, new: &Files) -> Scratch {
    let mut import = Import::default();
    import.commit("main", None, old);
    import.commit("topic", Some("main"), new);
    repository(import)
}

/// A change of `count` files: 70% edited, 15% added, 10% renamed and edited, and 5% removed.
pub(crate) fn change(count: usize) -> Scratch {
    let (mut random, mut old, mut new) = (Rng::with_seed(1), Files::new(), Files::new());
    for index in 0..count {
        let lines = source(&mut random);
        let (before, after) = match index * 7 % 20 {
            0..14 => (Some(path("src", index)), Some(path("src", index))),
            14..17 => (None, Some(path("src", index))),
            17 | 18 => {
                (Some(path("src", index)), Some(path("src", index).replace("file", "renamed")))
            }
            _ => (Some(path("src", index)), None),
        };
        before.into_iter().for_each(|path| put(&mut old, path, &lines));
        after.into_iter().for_each(|path| put(&mut new, path, &edited(&mut random, &lines)));
    }
    one_change(&old, &new)
}

/// The [`change`] of `count` files, and then `commits` more that have only a message.
pub(crate) fn long_change(count: usize, commits: usize) -> Scratch {
    let (scratch, mut random) = (change(count), Rng::with_seed(4));
    let mut stream = String::from("reset refs/heads/topic\nfrom refs/heads/topic^0\n");
    for time in (1_800_000_000..).take(commits) {
        let message: String = (0..4).map(|_| statement(&mut random)).collect();
        let author = format!("committer Test <test@example.com> {time} +0000");
        stream +=
            &format!("commit refs/heads/topic\n{author}\ndata {}\n{message}\n", message.len());
    }
    let mut import = git_command(scratch.path());
    let _ = run(import.args(["fast-import", "--quiet"]), stream.as_bytes()).succeeded();
    scratch.git(&["repack", "-adf", "--quiet"]);
    scratch
}

/// A tree of 40 MB, and a change that adds `src/new.rs`, with 30 statements.
pub(crate) fn large_tree() -> Scratch {
    let (mut random, mut old, mut bytes) = (Rng::with_seed(6), Files::new(), 0);
    while bytes < 40_000_000 {
        let (lines, index) = (source(&mut random), old.len());
        bytes += lines.iter().map(String::len).sum::<usize>();
        put(&mut old, path("src", index), &lines);
    }
    let mut new = old.clone();
    put(&mut new, "src/new.rs".into(), &Vec::from_iter((0..30).map(|_| statement(&mut random))));
    one_change(&old, &new)
}

/// `count` edited files, each with a line of its own in `.gitattributes`.
pub(crate) fn attributed(count: usize) -> Scratch {
    let (mut random, mut old, mut new) = (Rng::with_seed(5), Files::new(), Files::new());
    for index in 0..count {
        let lines = source(&mut random);
        put(&mut old, path("src", index), &lines);
        put(&mut new, path("src", index), &edited(&mut random, &lines));
    }
    let rules: Vec<_> = (0..count).map(|index| path("src", index) + " text diff\n").collect();
    put(&mut new, ".gitattributes".to_owned(), &rules);
    one_change(&old, &new)
}

/// `data.txt` has 100 MB of short lines. It is new, or else one line is added to its end.
pub(crate) fn large_file(is_new: bool) -> Scratch {
    let file = |lines: usize| {
        let text: String = (0..lines).map(|line| format!("{:07}\n", line % 9_999_991)).collect();
        Files::from([(b"data.txt".to_vec(), (REGULAR, text.into()))])
    };
    let (scratch, mut import) = (Scratch::repository(), Import::default());
    import.commit("main", None, &if is_new { Files::new() } else { file(LARGE_FILE_LINES - 1) });
    import.commit("topic", Some("main"), &file(LARGE_FILE_LINES));
    import.finish(scratch.path());
    scratch.git(&["symbolic-ref", "HEAD", "refs/heads/topic"]);
    scratch
}

/// `count` edited files that move and lose their names, so that every pair is a candidate rename.
/// All start with the same `header_lines` lines, as of a licence.
pub(crate) fn moved(count: usize, header_lines: usize) -> Scratch {
    let header: Vec<_> = (0..header_lines)
        .map(|line| format!("// Clause {line} of the terms under which this file may be used.\n"))
        .collect();
    let (mut random, mut old, mut new) = (Rng::with_seed(2), Files::new(), Files::new());
    for index in 0..count {
        let lines = source(&mut random);
        put(&mut old, path("src", index), &[&header[..], &lines].concat());
        put(
            &mut new,
            path("lib", index + count),
            &[header.clone(), edited(&mut random, &lines)].concat(),
        );
    }
    one_change(&old, &new)
}

/// A change of one file, whose merge base is `commits` behind `main`.
pub(crate) fn far_base(commits: usize) -> Scratch {
    let file = |number: usize| {
        Files::from([(b"count.txt".to_vec(), (REGULAR, format!("{number}\n").into()))])
    };
    let mut import = Import::default();
    import.commit("main", None, &file(0));
    import.commit("topic", Some("main"), &file(commits + 1));
    (1..=commits).for_each(|number| import.commit("main", None, &file(number)));
    repository(import)
}
