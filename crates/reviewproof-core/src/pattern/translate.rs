//! Rewrites the places where the `regex` crate reads the same characters in another way.

use std::str::Chars;

use crate::text::quoted;

/// A dialect of regular expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flavor {
    /// Extended, with Perl's shorthands, which are ASCII as for `grep -E` in the C locale.
    Shorthand,
    /// POSIX extended with GNU's escapes, as `git grep -E` reads it in a UTF-8 locale.
    Extended,
    /// The same for POSIX basic, `git grep`'s default.
    Basic,
}

const ASCII_ESCAPES: &[(char, &str)] = &[
    ('d', "[0-9]"),
    ('D', "[^0-9]"),
    ('w', "[0-9A-Za-z_]"),
    ('W', "[^0-9A-Za-z_]"),
    ('s', "[[:space:]]"),
    ('S', "[^[:space:]]"),
    ('b', r"(?-u:\b)"),
    ('B', r"(?-u:\B)"),
    ('<', r"(?-u:\<)"),
    ('>', r"(?-u:\>)"),
];

/// In a basic expression these are plain, and a backslash makes them operators.
const ESCAPED_OPERATORS: &str = "(){}|+?";

/// The members of the class `name`, as glibc has them in a UTF-8 locale.
fn locale_class(name: &str) -> Option<String> {
    const CONTROL: &str = r"\x00-\x1f\x7f-\x9f\u2028\u2029";
    /// The spaces at which a line may break.
    const BLANK: &str = r"\t \u1680\u2000-\u2006\u2008-\u200a\u205f\u3000";

    Some(match name {
        "digit" | "xdigit" => format!("[:{name}:]"),
        "alpha" => r"\p{Alphabetic}".to_owned(),
        "alnum" => r"\p{Alphabetic}\d".to_owned(),
        "upper" => r"\p{Uppercase}".to_owned(),
        "lower" => r"\p{Lowercase}".to_owned(),
        "blank" => format!("[{BLANK}]"),
        "space" => format!(r"[{BLANK}\n-\r\u2028\u2029]"),
        "cntrl" => format!("[{CONTROL}]"),
        "print" => format!("[^{CONTROL}]"),
        "graph" => format!("[^{CONTROL}{BLANK}]"),
        "punct" => format!(r"[^{CONTROL}{BLANK}\p{{Alphabetic}}\d]"),
        _ => return None,
    })
}

/// `source` in the syntax of the `regex` crate.
pub(crate) fn translate(source: &str, flavor: Flavor) -> Result<String, regex::Error> {
    let out = String::with_capacity(source.len());
    let mut translator =
        Translator { flavor, chars: source.chars(), out, open_groups: 0, refusal: None };
    let mut position = Position::BranchStart;
    while let Some(c) = translator.chars.next() {
        position = match flavor {
            Flavor::Basic => translator.basic(c, position),
            Flavor::Shorthand | Flavor::Extended => translator.extended(c),
        };
    }
    translator.refusal.map_or(Ok(translator.out), |why| Err(regex::Error::Syntax(why)))
}

/// What came last, which in a basic expression decides whether `^` and `*` are operators.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    BranchStart,
    AfterAnchor,
    AfterAtom,
}

struct Translator<'a> {
    flavor: Flavor,
    chars: Chars<'a>,
    out: String,
    open_groups: usize,
    /// Why the first part that has no translation has none.
    refusal: Option<String>,
}

impl Translator<'_> {
    fn take(&mut self, prefix: &str) -> bool {
        self.chars.as_str().strip_prefix(prefix).map(|rest| self.chars = rest.chars()).is_some()
    }

    fn literal(&mut self, c: char) -> Position {
        self.out.push_str(&regex::escape(c.encode_utf8(&mut [0; 4])));
        Position::AfterAtom
    }

    fn basic(&mut self, c: char, position: Position) -> Position {
        let rest = self.chars.as_str();
        let operator = rest.chars().next().filter(|c| ESCAPED_OPERATORS.contains(*c));
        let ends_branch = rest.is_empty() || rest.starts_with(r"\)") || rest.starts_with(r"\|");
        let can_repeat = position == Position::AfterAtom;
        match (c, operator) {
            ('\\', Some(operator)) => {
                self.chars.next();
                match operator {
                    '+' | '?' if !can_repeat => self.literal(operator),
                    '{' => self.bound(),
                    _ => self.extended(operator),
                }
            }
            ('*', _) if !can_repeat => self.literal(c),
            ('^', _) if position != Position::BranchStart => self.literal(c),
            ('$', _) if !ends_branch => self.literal(c),
            _ if ESCAPED_OPERATORS.contains(c) => self.literal(c),
            _ => self.extended(c),
        }
    }

    fn extended(&mut self, c: char) -> Position {
        let is_posix = self.flavor != Flavor::Shorthand;
        match c {
            '\\' if is_posix => return self.gnu_escape(),
            '\\' => self.shorthand(),
            '[' => self.bracket(),
            '{' if !starts_with_bound(self.chars.as_str()) => return self.literal(c),
            '{' => return self.bound(),
            // POSIX has neither lazy repetition nor `(?…)`.
            '?' if is_posix => self.out.push_str("{0,1}"),
            ')' if self.flavor == Flavor::Extended && self.open_groups == 0 => {
                return self.literal(c);
            }
            c => self.out.push(c),
        }
        match c {
            '(' => self.open_groups += 1,
            ')' => self.open_groups = self.open_groups.saturating_sub(1),
            _ => {}
        }
        match c {
            '(' | '|' => Position::BranchStart,
            '^' | '$' => Position::AfterAnchor,
            _ => Position::AfterAtom,
        }
    }

    fn bound(&mut self) -> Position {
        self.out.push_str(if self.chars.as_str().starts_with(',') { "{0" } else { "{" });
        Position::AfterAtom
    }

    fn shorthand(&mut self) {
        let next = self.chars.next();
        match ASCII_ESCAPES.iter().find(|(letter, _)| Some(*letter) == next) {
            Some((_, replacement)) => self.out.push_str(replacement),
            None => self.out.extend(['\\'].into_iter().chain(next)),
        }
    }

    /// Back-references and a final backslash are passed on, for the engine to refuse by name.
    fn gnu_escape(&mut self) -> Position {
        match self.chars.next() {
            Some('`') => self.extended('^'),
            Some('\'') => self.extended('$'),
            Some(c @ ('b' | 'B' | '<' | '>')) => {
                self.out.extend(['(', '\\', c, ')']);
                Position::AfterAnchor
            }
            c @ (Some('w' | 'W' | 's' | 'S' | '1'..='9') | None) => {
                self.out.extend(['\\'].into_iter().chain(c));
                Position::AfterAtom
            }
            Some(c) => self.literal(c),
        }
    }

    /// Inside brackets, `[`, `&&` and `~~` are plain characters, not set operations. In POSIX, so is
    /// the backslash.
    fn bracket(&mut self) {
        self.out.push('[');
        for (leading, translated) in [("^", "^"), ("]", r"\]")] {
            if self.take(leading) {
                self.out.push_str(translated);
            }
        }
        while let Some(c) = self.chars.next() {
            match c {
                ']' => return self.out.push(']'),
                '[' if self.class() => {}
                '\\' if self.flavor != Flavor::Shorthand => self.out.push_str(r"\\"),
                '\\' if self.chars.as_str().starts_with(['<', '>']) => {}
                '\\' => self.shorthand(),
                '-' if self.out.ends_with('-') => self.out.push_str(r"\-"),
                '[' | '&' | '~' => self.out.extend(['\\', c]),
                _ => self.out.push(c),
            }
        }
    }

    /// Translates the rest of `[:name:]`, if that is what follows.
    fn class(&mut self) -> bool {
        let rest = self.chars.as_str();
        let named = rest.strip_prefix(':').and_then(|named| {
            let (name, after) = named.split_at(named.find(|c: char| !c.is_ascii_lowercase())?);
            Some((name, after.strip_prefix(":]")?))
        });
        let class = match (named, rest.chars().next()) {
            (Some((name, _)), _) if self.flavor == Flavor::Shorthand => Ok(format!("[:{name}:]")),
            (Some((name, _)), _) => {
                locale_class(name).ok_or_else(|| format!("there is no class {}", quoted(name)))
            }
            _ if self.flavor == Flavor::Shorthand => return false,
            (_, Some('=')) => Err("equivalence classes are not supported".to_owned()),
            (_, Some('.')) => Err("collating symbols are not supported".to_owned()),
            (_, Some(':')) => Err("a class is not a name in `[:` and `:]`".to_owned()),
            _ => return false,
        };
        match class {
            Ok(class) => self.out.push_str(&class),
            Err(why) => self.refusal = self.refusal.take().or(Some(why)),
        }
        self.chars = named.map_or(rest, |(_, after)| after).chars();
        true
    }
}

fn starts_with_bound(rest: &str) -> bool {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    after.len() < rest.len() && after.starts_with('}')
}
