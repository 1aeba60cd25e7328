//! How models damage a suggestion. These go by the look of a line, and know nothing of the lexer.

use fastrand::Rng;

use super::edits::Edit;

/// The damaged lines, unless the edit has no place for it.
type Damage = fn(&Edit, &mut Rng) -> Option<Vec<String>>;

pub(super) const DAMAGES: [(&str, Damage); 4] = [
    ("a closing bracket lost", lose_bracket),
    ("a block's body lost", lose_body),
    ("a neighbouring line repeated", repeat_neighbour),
    ("a comment in place of code", elide),
];

const ELISIONS: [&str; 10] = [
    "... rest unchanged",
    "... existing code ...",
    "...",
    "rest of the function stays the same",
    "existing code",
    "(unchanged)",
    "[...]",
    "other fields omitted for brevity",
    "keep the existing logic here",
    "same as before...",
];

fn depth(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_code(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty()
        && !line.starts_with(['#', '/', '*'])
        && !line.contains(" //")
        && !line.contains(" # ")
}

/// The indices of its new lines that look like code, and that `is_fit`.
fn places(edit: &Edit, is_fit: impl Fn(usize, &str) -> bool) -> Vec<usize> {
    let marks = |line: &String| line.matches("\"\"\"").count() + line.matches('`').count();
    let mut quote_marks: usize = edit.file[..edit.old.start].iter().map(marks).sum();
    let mut places = Vec::new();
    for (index, line) in edit.new.iter().enumerate() {
        if quote_marks.is_multiple_of(2)
            && !line.contains("\"\"\"")
            && is_code(line)
            && is_fit(index, line)
        {
            places.push(index);
        }
        quote_marks += marks(line);
    }
    places
}

fn lose_bracket(edit: &Edit, random: &mut Rng) -> Option<Vec<String>> {
    let end = |line: &str| line.trim_end_matches([';', ',', ':', ' ']).len();
    let index =
        random.choice(places(edit, |_, line| line[..end(line)].ends_with([')', ']', '}'])))?;
    let mut lines = edit.new.clone();
    lines[index].remove(end(&edit.new[index]) - 1);
    Some(lines)
}

fn lose_body(edit: &Edit, random: &mut Rng) -> Option<Vec<String>> {
    let body = |header: usize| {
        let below = edit.new[header + 1..].iter().chain(&edit.file[edit.old.end..]);
        let count = below
            .take_while(|it| it.trim().is_empty() || depth(it) > depth(&edit.new[header]))
            .count();
        header + 1..header + 1 + count
    };
    let opener = if edit.path.ends_with(".py") { ':' } else { '{' };
    let has_body = |index: usize, line: &str| {
        line.ends_with(opener)
            && edit.new.get(body(index)).is_some_and(|it| it.iter().any(|it| is_code(it)))
    };
    let mut lines = edit.new.clone();
    lines.drain(body(random.choice(places(edit, has_body))?));
    Some(lines)
}

fn repeat_neighbour(edit: &Edit, random: &mut Rng) -> Option<Vec<String>> {
    let filled =
        |index: Option<usize>| edit.file.get(index?).filter(|it| !it.trim().is_empty()).cloned();
    let above =
        filled(edit.old.start.checked_sub(1)).map(|line| [vec![line], edit.new.clone()].concat());
    let below = filled(Some(edit.old.end)).map(|line| [edit.new.clone(), vec![line]].concat());
    random.choice(Vec::from_iter(above.into_iter().chain(below)))
}

/// Up to three lines at one depth, with all that is deeper below them, give way to a comment.
fn elide(edit: &Edit, random: &mut Rng) -> Option<Vec<String>> {
    let first = random.choice(places(edit, |_, _| edit.new.len() > 1))?;
    let (indent, mut peers) = (&edit.new[first][..depth(&edit.new[first])], random.usize(..3));
    let goes_too = |line: &&String| {
        let is_peer = depth(line) == indent.len() && peers > 0;
        peers -= usize::from(is_peer);
        depth(line) > indent.len() || is_peer
    };
    let count = edit.new[first + 1..].iter().take_while(goes_too).count();
    let mark = if edit.path.ends_with(".py") { "#" } else { "//" };
    let mut lines = edit.new.clone();
    lines.splice(first..=first + count, [format!("{indent}{mark} {}", random.choice(ELISIONS)?)]);
    Some(lines)
}
