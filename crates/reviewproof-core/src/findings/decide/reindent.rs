//! Gives new code the indentation of the lines that it replaces, where only one way can be right.

/// After one of these the next line is deeper.
const OPENERS: [char; 4] = [':', '{', '(', '['];
/// A block that starts with one of these is a statement, and no definition.
const CONTROL_WORDS: [&str; 9] =
    ["for", "if", "let", "match", "return", "switch", "try", "while", "with"];

pub(crate) fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().filter(|line| !line.trim().is_empty())
}

/// `new` as it should stand in place of `actual`, which its writer gave as `quoted`. If the result `is_lexed`
/// afterwards, the likelier of two readings may be taken.
pub(crate) fn fitted(new: &str, quoted: &str, actual: &str, is_lexed: bool) -> Option<String> {
    let new = new.trim_matches(['\r', '\n']);
    let Some(first) = filled_lines(new).next() else { return Some(String::new()) };
    let (wanted, given) = (indent(filled_lines(actual).next()?), indent(first));
    if wanted == given {
        return Some(format!("{new}\n"));
    }
    let mut later = filled_lines(new).skip(1).map(indent);
    if later
        .any(|it| it.contains(if wanted.contains('\t') { ' ' } else { '\t' }) && !wanted.is_empty())
    {
        return None;
    }
    if given.is_empty() && is_only_first_trimmed(new, quoted, actual).or(is_lexed.then_some(true))?
    {
        return Some(format!("{wanted}{new}\n"));
    }
    if given.is_empty() && may_leave_its_block(new) {
        return None;
    }
    let shifted = |line: &str| match line.trim() {
        "" => Some("\n".to_owned()),
        _ => Some(format!("{wanted}{}\n", line.strip_prefix(given)?)),
    };
    new.lines().map(shifted).collect()
}

/// Whether a definition follows a blank line at the margin, where it may be meant to stay.
fn may_leave_its_block(new: &str) -> bool {
    let mut after_blanks =
        new.lines().zip(new.lines().skip(1)).filter(|(above, _)| above.trim().is_empty());
    after_blanks.any(|(_, line)| {
        let word = line.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        line.starts_with('@')
            || (!word.is_empty()
                && !CONTROL_WORDS.contains(&word)
                && line.trim_end().ends_with([':', '{']))
    })
}

/// Whether the lines of `new` after its first stand at the file's own depth, if that can be told.
fn is_only_first_trimmed(new: &str, quoted: &str, actual: &str) -> Option<bool> {
    let wanted = indent(filled_lines(actual).next()?);
    let later = || filled_lines(new).skip(1).map(indent);
    let (Some(second), true) = (later().next(), later().all(|it| it.starts_with(wanted))) else {
        return Some(false);
    };
    // The old code shows how its writer copies.
    let old = [quoted, actual].map(|text| filled_lines(text).nth(1).map(indent));
    match old {
        [Some(quoted), Some(actual)] if quoted == actual => Some(true),
        [Some(quoted), Some(actual)] if actual.strip_prefix(wanted) == Some(quoted) => Some(false),
        _ if second == wanted && filled_lines(new).next()?.trim_end().ends_with(OPENERS) => {
            Some(false)
        }
        _ => None,
    }
}

#[test]
fn new_code_is_indented_as_the_old_or_not_offered() {
    for (new, quoted, actual, expected) in [
        ("b()", "a()", "    a()\n", Some("    b()\n")),
        ("  b()\n\n  c()", "  a()", "    a()\n", Some("    b()\n\n    c()\n")),
        ("b()\nc()", "a()", "\ta()\n", Some("\tb()\n\tc()\n")),
        ("if b:\n    a()", "a()", "    a()\n", Some("    if b:\n        a()\n")),
        ("b()\n    z()", "a()\n    z()", "    a()\n    z()\n", Some("    b()\n    z()\n")),
        ("", "a()", "    a()\n", Some("")),
        ("b()\n    c()", "a()", "    a()\n", None),
        ("if b:\n    a()", "a()", "\ta()\n", None),
        ("  b()\nc()", "a()", "    a()\n", None),
    ] {
        assert_eq!(fitted(new, quoted, actual, false).as_deref(), expected, "{new:?}");
    }
}
