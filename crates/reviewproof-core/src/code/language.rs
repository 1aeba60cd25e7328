//! The table of languages: what each has for comments, strings and blocks.

use Form::{
    CppRaw, DigitSeparator, Heredoc, Lifetime, Markup, Percent, PhpHeredoc, Regex, RubyRegex,
    RubySigil, RustRaw, ShellEscape,
};

#[derive(PartialEq, Eq)]
pub(crate) struct Language {
    /// Languages of one family use each other's names.
    pub(super) family: &'static str,
    /// Extensions, whole names of files, and the programs that a `#!` line may name.
    pub(super) names: &'static str,
    pub(super) line_comments: &'static [&'static str],
    pub(super) block_comments: &'static [(&'static str, &'static str)],
    pub(super) comments_nest: bool,
    /// A comment's mark counts only after white space.
    pub(super) comments_stand_apart: bool,
    /// Of two with the same start, the longer comes first.
    pub(super) quotes: &'static [Quote],
    pub(super) forms: &'static [Form],
    pub(super) blocks: Blocks,
    /// A line that ends with one of these needs the next.
    pub(super) joiners: &'static [&'static str],
}

/// One kind of string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quote {
    pub(super) open: &'static str,
    pub(super) close: &'static str,
    pub(super) has_escapes: bool,
    pub(super) spans_lines: bool,
    /// What starts code inside it. Each ends with the bracket that it opens.
    pub(super) holes: &'static [&'static str],
}

/// What no pair of marks describes. `forms.rs` reads each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// `/a[/]/`
    Regex,
    /// `<a href={b}>It's</a>`
    Markup,
    /// `'a` beside `'a'`
    Lifetime,
    /// `r#"a"#`
    RustRaw,
    /// `R"end(a)end"`
    CppRaw,
    /// `1'000`
    DigitSeparator,
    /// `<<-END`
    Heredoc,
    /// `<<<END`
    PhpHeredoc,
    /// `/a#{b}/`
    RubyRegex,
    /// `%w(a)`
    Percent,
    /// `?(` and `$'`
    RubySigil,
    /// `\(`
    ShellEscape,
}

/// What delimits a block, besides brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blocks {
    Braces,
    Indentation,
    /// `def` and `end`
    Ruby,
    /// `if` and `fi`
    Shell,
}

impl Quote {
    /// On one line, with escapes.
    pub(super) const fn new(open: &'static str, close: &'static str) -> Self {
        Self { open, close, has_escapes: true, spans_lines: false, holes: &[] }
    }

    pub(super) const fn long(self) -> Self {
        Self { spans_lines: true, ..self }
    }

    pub(super) const fn raw(self) -> Self {
        Self { has_escapes: false, ..self.long() }
    }

    pub(super) const fn with(self, holes: &'static [&'static str]) -> Self {
        Self { holes, ..self }
    }
}

pub(super) const DOUBLE: Quote = Quote::new("\"", "\"");
pub(super) const SINGLE: Quote = Quote::new("'", "'");
const BACKTICK: Quote = Quote::new("`", "`");
const TRIPLE: Quote = Quote::new("\"\"\"", "\"\"\"").long();
const TRIPLE_SINGLE: Quote = Quote::new("'''", "'''").long();
/// All that is outside PHP's tags. A file starts in it.
pub(super) const PHP_TEXT: Quote = Quote::new("?>", "<?").raw();
pub(super) const RUBY_HOLES: &[&str] = &["#{"];
const SHELL_HOLES: &[&str] = &["$(", "${"];

const C: Language = Language {
    family: "c",
    names: "c h cc cpp cxx hh hpp hxx cu cuh m mm metal",
    line_comments: &["//"],
    block_comments: &[("/*", "*/")],
    comments_nest: false,
    comments_stand_apart: false,
    quotes: &[DOUBLE, SINGLE],
    forms: &[CppRaw, DigitSeparator],
    blocks: Blocks::Braces,
    joiners: &["&&", "||", "=", "=>", " +"],
};
const PLAIN: Language = Language { forms: &[], ..C };
const TYPESCRIPT: Language = Language {
    family: "js",
    names: "ts mts cts",
    quotes: &[DOUBLE, SINGLE, BACKTICK.long().with(&["${"])],
    forms: &[Regex],
    ..C
};
const SCRIPT: Language = Language { line_comments: &["#"], block_comments: &[], ..PLAIN };

#[rustfmt::skip]
pub(super) static LANGUAGES: [Language; 14] = [
    C,
    Language { family: "jvm", names: "java", quotes: &[TRIPLE, DOUBLE, SINGLE], ..PLAIN },
    Language {
        family: "jvm", names: "kt kts", comments_nest: true,
        quotes: &[TRIPLE.raw().with(&["${"]), DOUBLE.with(&["${"]), SINGLE, BACKTICK], ..PLAIN
    },
    Language {
        family: "cs", names: "cs",
        quotes: &[Quote::new("@\"", "\"").raw(), Quote::new("@$\"", "\"").raw(), TRIPLE.raw(), DOUBLE, SINGLE], ..PLAIN
    },
    Language {
        family: "swift", names: "swift", comments_nest: true,
        quotes: &[Quote::new("#\"", "\"#").raw(), TRIPLE.with(&["\\("]), DOUBLE.with(&["\\("])], ..PLAIN
    },
    TYPESCRIPT,
    Language { names: "js mjs cjs jsx tsx node", forms: &[Regex, Markup], ..TYPESCRIPT },
    Language { family: "json", names: "json jsonc", quotes: &[DOUBLE], ..PLAIN },
    Language { family: "go", names: "go", quotes: &[DOUBLE, SINGLE, BACKTICK.raw()], ..PLAIN },
    Language {
        family: "rust", names: "rs", comments_nest: true, quotes: &[DOUBLE.long(), SINGLE],
        forms: &[RustRaw, Lifetime], ..C
    },
    Language {
        family: "php", names: "php", line_comments: &["//", "#"],
        quotes: &[DOUBLE.long(), SINGLE.long(), BACKTICK.long(), PHP_TEXT], forms: &[PhpHeredoc], ..C
    },
    Language {
        family: "python", names: "py pyi python", quotes: &[TRIPLE, TRIPLE_SINGLE, DOUBLE, SINGLE],
        blocks: Blocks::Indentation, ..SCRIPT
    },
    Language {
        family: "ruby", names: "rb rake gemspec Gemfile Rakefile ruby", block_comments: &[("=begin", "=end")],
        quotes: &[DOUBLE.long().with(RUBY_HOLES), SINGLE.long(), BACKTICK.long().with(RUBY_HOLES)],
        forms: &[RubySigil, Heredoc, RubyRegex, Percent], blocks: Blocks::Ruby, ..SCRIPT
    },
    Language {
        family: "shell", names: "sh bash dash", comments_stand_apart: true,
        quotes: &[
            DOUBLE.long().with(SHELL_HOLES), SINGLE.raw(), Quote::new("$'", "'").long(), BACKTICK.long(),
            Quote::new("${", "}").long().with(SHELL_HOLES),
        ],
        forms: &[ShellEscape, Heredoc], blocks: Blocks::Shell, joiners: &["&&", "|"], ..SCRIPT
    },
];

/// A line whose language is not known, or that a reviewer has written on. It takes the commonest marks.
pub(super) static ANY: Language = Language {
    family: "",
    names: "",
    line_comments: &["//", "#", "/*", "{/*", "<!--", "<--", "-- ", "←"],
    block_comments: &[],
    comments_stand_apart: true,
    quotes: &[DOUBLE, SINGLE, BACKTICK],
    ..PLAIN
};

const BRACED: Language = Language {
    line_comments: &["//"],
    block_comments: &[("/*", "*/")],
    quotes: &[DOUBLE, SINGLE],
    ..ANY
};

/// Languages of which only the comments are known, so no edit is judged by them.
#[rustfmt::skip]
static COMMENTED: [Language; 6] = [
    Language { names: "css scss less scala dart groovy gradle proto sol zig", ..BRACED },
    Language { names: "tf hcl nix", line_comments: &["//", "#"], ..BRACED },
    Language { names: "sql", line_comments: &["--"], comments_stand_apart: false, ..BRACED },
    Language { names: "html htm xml svg vue svelte astro", block_comments: &[("<!--", "-->"), ("/*", "*/")], ..BRACED },
    Language { names: "lua", line_comments: &["-- ", "---"], block_comments: &[("--[[", "]]")], ..BRACED },
    Language { names: "hs elm", line_comments: &["--"], block_comments: &[("{- ", "-}")], ..BRACED },
];

impl Language {
    /// The best that is known of the comments of the file at `path`.
    pub(crate) fn for_comments(path: &str, text: &str) -> &'static Self {
        let name = path.rsplit(['/', '.']).next().unwrap_or_default();
        Self::of(path, text).or_else(|| Self::among(&COMMENTED, name)).unwrap_or(&ANY)
    }

    fn among(languages: &'static [Self], name: &str) -> Option<&'static Self> {
        languages.iter().find(|it| it.names.split(' ').any(|it| it == name))
    }

    /// The language of the file at `path`, by its name or else by the `#!` line of its `text`.
    pub(crate) fn of(path: &str, text: &str) -> Option<&'static Self> {
        let name = path.rsplit(['/', '.']).next()?;
        let named = |name: &str| Self::among(&LANGUAGES, name);
        named(name).or_else(|| {
            let command = text.strip_prefix("#!")?.lines().next()?;
            let programs = command.split(['/', ' ']);
            programs.map(|it| it.trim_end_matches(['.', '2', '3'])).find_map(named)
        })
    }

    /// The last words of the names of all files that can use a name of this language.
    pub(crate) fn family_names(&self) -> impl Iterator<Item = &'static str> {
        let family = LANGUAGES.iter().filter(|it| it.family == self.family);
        family.flat_map(|it| it.names.split(' '))
    }

    /// Whether a line's indentation is a part of its meaning.
    pub(crate) fn is_indented(&self) -> bool {
        self.blocks == Blocks::Indentation
    }
}
