//! Generated repositories. In each, the checked-out branch `topic` is to merge into `main`.

use fastrand::Rng;
use reviewproof_testkit::{Files, Import, REGULAR, Scratch};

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

/// `count` edited files that move and lose their names, so that every pair is a candidate rename.
pub(crate) fn moved(count: usize) -> Scratch {
    let (mut random, mut old, mut new) = (Rng::with_seed(2), Files::new(), Files::new());
    for index in 0..count {
        let lines = source(&mut random);
        put(&mut old, path("src", index), &lines);
        put(&mut new, path("lib", index + count), &edited(&mut random, &lines));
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
