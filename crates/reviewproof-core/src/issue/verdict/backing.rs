//! The evidence that a judgement gives for one statement. It is checked as it is typed, and only
//! then written as Markdown.

use std::num::NonZeroU64;

use crate::citation::Citation;
use crate::issue::evidence::{
    Cited, Complain, Proof, Prover, Recorded, Revision, Support, proofs, recorded_searches,
    show_hits, unusable, write_citation, write_search,
};
use crate::issue::{Grep, PinnedCommit};
use crate::json::{At, Node, NonBlank, NonEmpty, Object, Read};
use crate::markdown::{code_span, inline, one_line};
use crate::text::{printable_line, quoted};
use crate::{Diagnostic, ParseError, Result, codes};

keywords! {
    /// What a search must find to be evidence.
    pub(in crate::issue) enum Expectation {
        /// No hit.
        None = "none",
        /// At least one.
        Some = "some",
    }
}

#[derive(Default)]
pub(super) struct Evidence<'a> {
    exhibits: Vec<At<'a, Exhibit<'a>>>,
    /// Whether one could not be read. It has been reported, and may have been a proof.
    is_faulty: bool,
}

enum Exhibit<'a> {
    /// Prose, with the citations and searches in it.
    Note(&'a str, Vec<Proof>),
    Citation(Citation),
    Search(Grep, Option<Expectation>),
    Pull(NonZeroU64),
}

/// Evidence that has been checked.
pub(super) struct Backing {
    pub(super) markdown: String,
    pub(super) support: Support,
    /// With each quotation at the lines where it really is.
    pub(super) proofs: Vec<Proof>,
    pin: Option<PinnedCommit>,
}

impl Backing {
    /// Reports at `node` whatever in it is too weak to close an issue.
    pub(super) fn require_fit_for_closing(
        &self,
        prover: &Prover<'_>,
        node: Node<'_>,
    ) -> Result<()> {
        prover.require_fixes(&self.proofs, &|fault| node.report(fault));
        prover.require_files(&self.proofs, self.pin.as_ref(), &|fault| node.report(fault))
    }
}

fn expects_nothing() -> Diagnostic {
    Diagnostic::new(codes::SEARCH_WITHOUT_EXPECTATION, "the search does not say what it expects")
        .help(r#"give it as a `search` with `"expect": "none"` or `"expect": "some"`"#)
}

impl<'a> Evidence<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.exhibits.is_empty() && !self.is_faulty
    }

    /// Checks it at `pin`. `beside` is what its statement cites in its own words.
    pub(super) fn prove(
        &self,
        prover: &Prover<'_>,
        pin: Option<&PinnedCommit>,
        beside: &[Proof],
    ) -> Result<Backing> {
        let in_prose = self.exhibits.iter().flat_map(|exhibit| match &exhibit.value {
            Exhibit::Note(_, proofs) => proofs.clone(),
            _ => Vec::new(),
        });
        let named = prover.pin_among(&in_prose.collect::<Vec<_>>());
        let at = named.filter(|named| named.commit.is_none()).or(pin).or(named);
        let mut support = prover.check_at(&[], at, &Cited::default(), &drop)?;
        if self.is_faulty {
            support = support.max(Support::AtBaseline);
        }
        let found = self
            .exhibits
            .iter()
            .map(|it| it.value.find(prover, at, &|fault| it.node.report(fault)));
        let (mut pieces, found): (Vec<_>, Vec<_>) = found.collect::<Result<_>>()?;
        let cited = Cited::among(found.iter().flatten().chain(beside));
        for (At { value: exhibit, node }, proofs) in self.exhibits.iter().zip(&found) {
            let complain = |fault| node.report(fault);
            let offered = match exhibit {
                // Lines that had to be corrected still get their warning.
                Exhibit::Citation(citation) => &vec![Proof::Citation(citation.clone())],
                Exhibit::Pull(_) => {
                    prover.require_fixes(proofs, &complain);
                    support = support.max(Support::MergedPull);
                    proofs
                }
                Exhibit::Note(..) | Exhibit::Search(..) => proofs,
            };
            support = support.max(prover.check_at(offered, at, &cited, &complain)?);
        }
        pieces.extend(pin.map(|pin| match &pin.commit {
            Some(commit) => format!("at {commit}"),
            None => format!("at {}, which is not in this clone", code_span(&pin.revision)),
        }));
        for exhibit in self.exhibits.iter().filter(|exhibit| exhibit.value.lacks_expectation()) {
            exhibit.node.report(expects_nothing());
        }
        let (markdown, proofs) = (pieces.join("; "), found.concat());
        Ok(Backing { markdown, support, proofs, pin: at.cloned() })
    }
}

impl Exhibit<'_> {
    /// Whether it has a search that says nothing of its own hits.
    fn lacks_expectation(&self) -> bool {
        match self {
            Self::Search(_, expectation) => expectation.is_none(),
            Self::Note(_, proofs) => {
                proofs.iter().any(|it| matches!(it, Proof::Search(Ok(_), None, _)))
            }
            Self::Citation(_) | Self::Pull(_) => false,
        }
    }

    /// Its Markdown and its proofs, with the lines where a quotation really is and the hits that a
    /// search really has.
    fn find(
        &self,
        prover: &Prover<'_>,
        pin: Option<&PinnedCommit>,
        complain: Complain<'_>,
    ) -> Result<(String, Vec<Proof>)> {
        Ok(match self {
            Self::Note(text, proofs) => {
                (write_note(text, proofs, prover, pin, complain)?, proofs.clone())
            }
            Self::Pull(number) => {
                let repo = &prover.pinned.repo;
                (repo.pull_url(number.get()), vec![Proof::Pull(repo.clone(), number.get())])
            }
            Self::Citation(citation) => {
                let placed = match prover.resolve(citation, pin)? {
                    Some((meant, found)) => {
                        Citation { lines: found.lines().or(meant.lines), ..meant }
                    }
                    None => citation.clone(),
                };
                (write_citation(&placed), vec![Proof::Citation(placed)])
            }
            Self::Search(grep, expectation) => {
                let (text, hits) = searched(grep, prover, pin, complain)?;
                let surprise =
                    expectation.zip(hits.as_ref()).and_then(|(it, hits)| it.refute(grep, hits));
                surprise.into_iter().for_each(complain);
                (text, vec![Proof::Search(Ok(grep.clone()), hits, Revision::OfLine)])
            }
        })
    }
}

impl Expectation {
    /// The fault of `grep` if its `hits` are not as expected.
    fn refute(self, grep: &Grep, hits: &Recorded) -> Option<Diagnostic> {
        let finds = match self {
            Self::None if !hits.is_empty() => "has hits",
            Self::Some if hits.is_empty() => "has no hit",
            Self::None | Self::Some => return None,
        };
        let fault =
            Diagnostic::new(codes::SEARCH_NOT_AS_EXPECTED, format!("{} {finds}", quoted(grep)));
        Some(
            fault
                .expected(self)
                .actual(show_hits(hits))
                .help("mend the search, or judge the claim otherwise"),
        )
    }
}

/// A search as a verdict records it, and its hits.
fn searched(
    grep: &Grep,
    prover: &Prover<'_>,
    pin: Option<&PinnedCommit>,
    complain: Complain<'_>,
) -> Result<(String, Option<Recorded>)> {
    let hits = prover.search(grep, pin, complain)?;
    let text = match &hits {
        Some(hits) => write_search(grep, hits, pin.and_then(|pin| pin.commit.as_ref())),
        None => format!("search {}, not run", code_span(&grep.to_string())),
    };
    Ok((text, hits))
}

/// Prose as Markdown, followed by the record of each search among its `proofs` that it lacks.
fn write_note(
    text: &str,
    proofs: &[Proof],
    prover: &Prover<'_>,
    pin: Option<&PinnedCommit>,
    complain: Complain<'_>,
) -> Result<String> {
    let mut line = inline(text);
    // Escaping may break up a record that the prose has.
    let mut recorded = recorded_searches(if line == one_line(text) { proofs } else { &[] });
    for proof in proofs {
        if let Proof::Search(Ok(grep), _, at) = proof
            && recorded.insert((grep.to_string(), *at))
        {
            line.extend(["; ", &searched(grep, prover, at.pin(pin), complain)?.0]);
        }
    }
    Ok(line)
}

/// One exhibit, or a list of them.
impl<'a> Read<'a> for Evidence<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        let exhibits: Vec<_> =
            if node.is_list() { node.children().map(Node::at).collect() } else { vec![node.at()] };
        Some(Self {
            is_faulty: exhibits.iter().any(Option::is_none),
            exhibits: exhibits.into_iter().flatten().collect(),
        })
    }
}

impl<'a> Read<'a> for Exhibit<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        if node.as_str().is_some() {
            return node.read().map(|NonBlank(text)| Self::Note(text, proofs(&one_line(text))));
        }
        if node.get("pull").is_some() {
            return node.closed(|item| item.value("pull"))?.map(Self::Pull);
        }
        if node.get("search").is_some() {
            return node.closed(search)?;
        }
        let citation: Citation = node.read()?;
        if citation.lines.is_none() && citation.quote.is_none() {
            let fault =
                Diagnostic::new(codes::MISSING_KEY, "the citation has neither `lines` nor `quote`");
            node.report_absent("lines", fault.help("say where in the file"));
            return None;
        }
        Some(Self::Citation(citation))
    }
}

fn search<'a>(object: &mut Object<'_>) -> Option<Exhibit<'a>> {
    let expectation = object.optional_value("expect");
    let pattern = object.value::<NonEmpty<'_>>("search");
    let grep = Grep {
        syntax: object.optional_value("syntax").unwrap_or_default(),
        ignore_case: object.optional_value("ignore_case").unwrap_or_default(),
        whole_words: object.optional_value("whole_words").unwrap_or_default(),
        paths: object.optional_value("paths").unwrap_or_default(),
        patterns: pattern?.0.split('\n').map(str::to_owned).collect(),
    };
    if grep.patterns.iter().chain(&grep.paths).any(|word| printable_line(word) != **word) {
        let why = "the search has a control character, which a verdict cannot record";
        object
            .node
            .report(unusable(ParseError(why.to_owned())).help("write `[[:space:]]` for a tab"));
        return None;
    }
    Some(Exhibit::Search(grep, expectation))
}
