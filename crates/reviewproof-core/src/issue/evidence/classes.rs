//! The named members of a bracket expression, as glibc has them in a UTF-8 locale.

use crate::text::quoted;

const CONTROL: &str = r"\x00-\x1f\x7f-\x9f\u2028\u2029";
/// The spaces at which a line may break.
const BLANK: &str = r"\t \u1680\u2000-\u2006\u2008-\u200a\u205f\u3000";

/// A translated pattern whose classes reach beyond ASCII, or why it is refused. In such a pattern a
/// `[` inside brackets is escaped unless it starts a class.
pub(super) fn with_locale_classes(pattern: &str) -> Result<String, String> {
    let (mut out, mut rest, mut is_inside) = (String::new(), pattern, false);
    while let Some(at) = rest.find(['\\', '[', ']']) {
        out += &rest[..at];
        rest = &rest[at..];
        if is_inside
            && let Some((name, after)) = rest.strip_prefix("[:").and_then(|it| it.split_once(":]"))
        {
            out += &class(name).ok_or_else(|| format!("there is no class {}", quoted(name)))?;
            rest = after;
            continue;
        }
        match rest.get(..3).filter(|_| is_inside) {
            Some(r"\[=") => return Err("equivalence classes are not supported".to_owned()),
            Some(r"\[.") => return Err("collating symbols are not supported".to_owned()),
            Some(r"\[:") => return Err("a class is not a name in `[:` and `:]`".to_owned()),
            _ => {}
        }
        let is_escape = rest.starts_with('\\');
        is_inside = if is_escape { is_inside } else { rest.starts_with('[') };
        let mut chars = rest.chars();
        out.extend(chars.by_ref().take(1 + usize::from(is_escape)));
        rest = chars.as_str();
    }
    Ok(out + rest)
}

/// The classes of letters have been translated already.
fn class(name: &str) -> Option<String> {
    Some(match name {
        "digit" | "xdigit" => format!("[:{name}:]"),
        "blank" => format!("[{BLANK}]"),
        "space" => format!(r"[{BLANK}\n-\r\u2028\u2029]"),
        "cntrl" => format!("[{CONTROL}]"),
        "print" => format!("[^{CONTROL}]"),
        "graph" => format!("[^{CONTROL}{BLANK}]"),
        "punct" => format!(r"[^{CONTROL}{BLANK}\p{{Alphabetic}}\d]"),
        _ => return None,
    })
}
