//! Seeded trees and edits, made to be awkward.

use fastrand::Rng;
use reviewproof_testkit::{Files, REGULAR};

const FOLDERS: &[&str] = &["", "", "a/", "a/b/", "a.b/", "c/", "with space/", "é/"];
const NAMES: &[&str] = &[
    "a",
    "b",
    "a.txt",
    "b.txt",
    "a-b",
    "mod.rs",
    "x.dat",
    "X.DAT",
    "t\tab",
    "q\"uote",
    "back\\slash",
    "sp ace",
    "new\nline",
    "修.md",
    "*",
    "del\x7f",
];
const ATTRIBUTE_LINES: &[&str] = &[
    "*.dat binary",
    "*.txt -diff",
    "*.txt diff",
    "a diff=lfs",
    "b/** -diff",
    "/mod.rs -diff",
    "* !diff",
    "*.md opaque",
    "[attr]opaque -diff text",
    "[attr]clear diff",
    "*.dat clear",
    "\"sp ace\" -diff",
    "a* -binary",
    "# *.rs -diff",
    "b/ -diff",
    "*.rs\t-diff\r",
    "!a -diff",
    "b -diff diff",
    "**/a -diff",
    "*.[dt][ax]t -diff",
    "[!x]*.m? binary",
    "[]a] -diff",
    "m\\od.r\\s -diff",
    "* -diff",
    "[attr]binary text",
    "[attr]clear opaque clear",
    "*.txt opaque -opaque",
    "*.rs -diff bad/name",
    "\u{feff}*.txt -diff",
    "\0",
];

pub(crate) struct Generator(pub(crate) Rng);

impl Generator {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.usize(..items.len())]
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.0.u8(..100) < percent
    }

    fn line(&mut self, variety: u32) -> Vec<u8> {
        let number = self.0.u32(..variety);
        let padding = "x".repeat(self.0.usize(66..80));
        match self.0.u8(..24) {
            0..4 => b"\n".to_vec(),
            4..7 => self
                .pick(&["}\n", "    }\n", "\t}\n", "  \n", "\x0c\n", "  \x0b x\n", "\r\n"])
                .into(),
            7 | 8 => format!(
                "fn item_{number}() {{{}\n",
                self.pick(&["", " ", "\t ", "\x0c", "\x0b", "\r", "\u{a0}"])
            )
            .into(),
            9 => format!(
                "{}{padding}{}  tail\n",
                self.pick(&["_", "$", "Z"]),
                self.pick(&["é修🧾é修🧾", "      ", " \u{ffff}é"])
            )
            .into(),
            10 => [
                &b"name "[..],
                self.pick(&[&b"\xff"[..], b"\xc3", b"\xed\xa0\x80", b"\xef\xbf\xbe"]),
                b" rest\n",
            ]
            .concat(),
            11 => self
                .pick(&["-- a/x\n", "++ b/x\n", "@@ -1 +1 @@\n", "\\ No newline\n", "é\n"])
                .into(),
            12 if self.chance(10) => {
                self.pick(&["\n", " "]).repeat(self.pick(&[19, 20, 21, 200])).into()
            }
            _ => format!(
                "{}value({number});\n",
                self.pick(&["    ", "    ", "        ", "\t", " \t"])
            )
            .into(),
        }
    }

    fn text(&mut self) -> Vec<u8> {
        let (lines, variety) =
            (self.pick(&[0, 1, 3, 12, 40, 40, 150, 700]), self.pick(&[1, 4, 1000]));
        let text: Vec<u8> = (0..lines).flat_map(|_| self.line(variety)).collect();
        match self.0.u8(..20) {
            0 | 1 => text
                .split_inclusive(|byte| *byte == b'\n')
                .flat_map(|line| [&line[..line.len() - 1], b"\r\n"].concat())
                .collect(),
            2 | 3 => text[..text.len().saturating_sub(1)].to_vec(),
            4 => [b"\0", &text[..]].concat(),
            // On either side of the last byte that Git looks at.
            5 => [&vec![b'\n'; self.pick(&[7999, 8000])][..], b"\0", &text].concat(),
            _ => text,
        }
    }

    fn edited(&mut self, text: &[u8]) -> Vec<u8> {
        let mut lines: Vec<_> =
            text.split_inclusive(|byte| *byte == b'\n').map(<[u8]>::to_vec).collect();
        let variety = self.pick(&[1, 4, 1000]);
        for _ in 0..self.pick(&[1, 1, 2, 5, 20, 200]) {
            let start = self.0.usize(..=lines.len());
            let end = lines.len().min(start + self.0.usize(..4));
            let new: Vec<_> = match self.chance(30) {
                // A repeated block can slide.
                true => lines[start.saturating_sub(self.0.usize(..8))..end].to_vec(),
                false => (0..self.0.usize(..4)).map(|_| self.line(variety)).collect(),
            };
            lines.splice(start..end, new);
        }
        lines.concat()
    }

    fn file(&mut self) -> (&'static str, Vec<u8>) {
        match self.0.u8(..16) {
            0 => ("100755", self.text()),
            1 => ("120000", self.pick(&["a", "../b.txt", "two\nlines"]).into()),
            2 => ("160000", self.pick(&["1", "2", "3"]).repeat(40).into()),
            _ => (REGULAR, self.text()),
        }
    }

    fn path(&mut self) -> Vec<u8> {
        [self.pick(FOLDERS), self.pick(NAMES)].concat().into()
    }

    fn attributes(&mut self, files: &mut Files) {
        for _ in 0..self.pick(&[0, 0, 1, 3]) {
            let lines: String =
                (0..self.0.usize(1..6)).flat_map(|_| [self.pick(ATTRIBUTE_LINES), "\n"]).collect();
            put(
                files,
                [self.pick(FOLDERS), ".gitattributes"].concat().into(),
                (REGULAR, lines.into()),
            );
        }
    }

    /// The files before and after a change.
    pub(crate) fn change(&mut self) -> (Files, Files) {
        let mut old = Files::new();
        for _ in 0..self.0.usize(1..12) {
            // Twins and near twins make renames that tie.
            let twin = old
                .values()
                .nth(self.0.usize(..old.len().max(1)))
                .filter(|(mode, _)| *mode == REGULAR)
                .cloned();
            let file = match (twin, self.0.u8(..6)) {
                (Some(twin), 0) => twin,
                (Some((mode, text)), 1) => (mode, [&text[..], b"more\n"].concat()),
                _ => self.file(),
            };
            put(&mut old, self.path(), file);
        }
        let mut new = old.clone();
        for (path, (mode, content)) in old.clone() {
            let is_text = mode.starts_with("100");
            let content = if is_text && self.chance(65) { self.edited(&content) } else { content };
            let mode =
                if is_text && self.chance(10) { self.pick(&[REGULAR, "100755"]) } else { mode };
            new.remove(&path);
            let name = path.rsplit(|byte| *byte == b'/').next().unwrap();
            match self.0.u8(..16) {
                0 => {}
                1 => put(&mut new, path, self.file()),
                2 | 3 => put(&mut new, self.path(), (mode, content)),
                4 | 5 => {
                    put(&mut new, [self.pick(FOLDERS).as_bytes(), name].concat(), (mode, content))
                }
                6 => [self.path(), self.path()]
                    .into_iter()
                    .for_each(|path| put(&mut new, path, (mode, content.clone()))),
                7 => put(&mut new, [&path[..], b"/inner"].concat(), (mode, content)),
                _ => put(&mut new, path, (mode, content)),
            }
        }
        (0..self.0.usize(..3)).for_each(|_| put(&mut new, self.path(), self.file()));
        self.attributes(&mut old);
        self.attributes(&mut new);
        (old, new)
    }
}

/// Adds a file in place of any file or folder that is in its way.
fn put(files: &mut Files, path: Vec<u8>, file: (&'static str, Vec<u8>)) {
    let is_inside = |inner: &[u8], outer: &[u8]| {
        inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with(b"/"))
    };
    files.retain(|other, _| !is_inside(other, &path) && !is_inside(&path, other));
    files.insert(path, file);
}
