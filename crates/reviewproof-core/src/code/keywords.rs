//! The words that open and close a block in Ruby and in the shell.

use super::Flaw;
use super::language::Blocks;
use super::lexer::{Lexer, Line, Next, Open};

/// No more of a line is searched for the `=` of a method that has no `end`.
const SIGNATURE_BYTES: usize = 256;

enum Role {
    /// With the word that closes it.
    Opens(&'static str),
    Closes,
}

/// Takes `word`, which `line` is at.
pub(super) fn read(lexer: &mut Lexer, line: &mut Line<'_>, word: &str) {
    let role = match lexer.language.blocks {
        Blocks::Ruby => in_ruby(lexer.next, line, word),
        Blocks::Shell if !lexer.is_continued || !line.before().trim_end().is_empty() => {
            in_shell(line, word)
        }
        Blocks::Shell => in_shell(line, word).filter(|_| lexer.next != Next::Operator),
        Blocks::Braces | Blocks::Indentation => None,
    };
    match role {
        Some(Role::Opens(closer)) => lexer.push(Open::Keyword(closer)),
        Some(Role::Closes) => match lexer.open.last() {
            Some(Open::Keyword(closer)) if *closer == word => drop(lexer.open.pop()),
            _ => lexer.fail(Flaw::Block),
        },
        None => {}
    }
}

fn in_ruby(next: Next, line: &mut Line<'_>, word: &str) -> Option<Role> {
    let (before, after) = (line.before(), &line.rest()[word.len()..]);
    let is_name = before.ends_with(['.', ':', '@', '$'])
        || before.ends_with("def ")
        || after.starts_with([':', '?', '!']);
    // After a value, these only modify its statement.
    let starts_statement = next != Next::Operator;
    match word {
        _ if is_name => None,
        "end" => Some(Role::Closes),
        "def" if is_endless(after) => None,
        "do" if std::mem::take(&mut line.has_loop) => None,
        "while" | "until" | "for" if starts_statement => {
            line.has_loop = true;
            Some(Role::Opens("end"))
        }
        "if" | "unless" if starts_statement => Some(Role::Opens("end")),
        "def" | "class" | "module" | "case" | "begin" | "do" => Some(Role::Opens("end")),
        _ => None,
    }
}

/// `def total = sum`, and `def total(items) = sum`.
fn is_endless(after_def: &str) -> bool {
    let signature = after_def[..after_def.floor_char_boundary(SIGNATURE_BYTES)].trim_start();
    let (name, rest) = signature.split_once(' ').unwrap_or((signature, ""));
    let first_statement = signature.split(';').next().unwrap_or_default();
    if name.contains('(') { first_statement.contains(") =") } else { rest.starts_with('=') }
}

fn in_shell(line: &Line<'_>, word: &str) -> Option<Role> {
    let role = match word {
        "if" => Role::Opens("fi"),
        "case" => Role::Opens("esac"),
        "for" | "select" | "until" | "while" => Role::Opens("done"),
        "fi" | "esac" | "done" => Role::Closes,
        _ => return None,
    };
    let (before, after) = (line.before().trim_end(), &line.rest()[word.len()..]);
    let is_command = before.is_empty()
        || before.ends_with([';', '&', '|', '(', ')', '{', '!'])
        || ["then", "do", "else", "if", "while", "until"].iter().any(|it| before.ends_with(it));
    let is_whole = after.is_empty() || after.starts_with([' ', '\t', ';', ')', '|', '&', '<', '>']);
    (is_command && is_whole).then_some(role)
}
