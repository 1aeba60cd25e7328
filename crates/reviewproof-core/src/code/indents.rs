//! Python's blocks.

use super::Flaw;

/// Python allows no more.
const MOST_LEVELS: usize = 100;

#[derive(Clone, Default)]
pub(super) struct Indents {
    /// The blocks around the last statement, from the outermost.
    outer: Vec<Level>,
    inner: Level,
    /// That statement ended with a colon.
    pub(super) expects_body: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Level {
    width: Width,
    /// The last statement at this width.
    clause: Clause,
}

/// A tab is no number of spaces, so each is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Width {
    tabs: usize,
    spaces: usize,
}

/// What a statement lets follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Clause {
    #[default]
    Plain,
    /// `if`, or a loop.
    Choice,
    Try,
    Except,
}

impl Width {
    fn of(indent: &str) -> Self {
        let count = |wanted| indent.bytes().filter(|byte| *byte == wanted).count();
        Self { tabs: count(b'\t'), spaces: count(b' ') }
    }

    fn exceeds(self, other: Self) -> bool {
        self != other && self.tabs >= other.tabs && self.spaces >= other.spaces
    }
}

impl Indents {
    /// Whether all that may follow `other` may follow this.
    pub(super) fn can_replace(&self, other: &Self) -> bool {
        let fits = |(new, old): (&Level, &Level)| {
            new.width == old.width
                && (new.clause == old.clause
                    || (old.clause == Clause::Plain && new.clause != Clause::Try))
        };
        (self.outer.len(), self.expects_body) == (other.outer.len(), other.expects_body)
            && self.outer.iter().zip(&other.outer).chain([(&self.inner, &other.inner)]).all(fits)
    }

    /// Takes a statement that starts with `word`, and says what is wrong with its place.
    pub(super) fn statement(&mut self, indent: &str, word: &str) -> Option<Flaw> {
        let (width, mut is_sound) = (Width::of(indent), true);
        if std::mem::take(&mut self.expects_body) {
            if !width.exceeds(self.inner.width) || self.outer.len() == MOST_LEVELS {
                return Some(Flaw::EmptyBlock);
            }
            self.outer.push(self.inner);
            self.inner = Level { width, clause: Clause::Plain };
        }
        while self.inner.width.exceeds(width)
            && let Some(outer) = self.outer.pop()
        {
            is_sound &= self.inner.clause != Clause::Try;
            self.inner = outer;
        }
        let last = self.inner.clause;
        let (may_follow, clause) = match word {
            "elif" => (last == Clause::Choice, Clause::Choice),
            "else" if last == Clause::Except => (true, Clause::Except),
            "else" => (last == Clause::Choice, Clause::Plain),
            "except" => (matches!(last, Clause::Try | Clause::Except), Clause::Except),
            "finally" => (matches!(last, Clause::Try | Clause::Except), Clause::Plain),
            "if" | "for" | "while" | "async" => (last != Clause::Try, Clause::Choice),
            "try" => (last != Clause::Try, Clause::Try),
            _ => (last != Clause::Try, Clause::Plain),
        };
        self.inner.clause = clause;
        (!(is_sound && may_follow && self.inner.width == width)).then_some(Flaw::Block)
    }
}
