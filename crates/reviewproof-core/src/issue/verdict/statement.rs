//! A claim, concern or finding with its evidence, and the line that it becomes.

use std::collections::HashSet;
use std::num::NonZeroU64;

use crate::citation::Citation;
use crate::issue::evidence::{
    Cited, Complain, Proof, Prover, Recorded, Revision, Support, proofs, recorded_searches,
    uncited, unusable, write_citation, write_search,
};
use crate::issue::sheet::{ClaimStatus, Consistency, Viability};
use crate::issue::{Grep, PinnedCommit};
use crate::json::{At, Node, NonBlank, NonEmpty, Object, Read, malformed};
use crate::markdown::{code_span, inline, one_line};
use crate::text::{listed, printable_line};
use crate::{Diagnostic, ParseError, Result, codes};

pub(super) struct Statement<'a, S> {
    pub(super) node: Node<'a>,
    pub(super) status: S,
    pub(super) text: &'a str,
    pub(super) is_central: bool,
    pub(super) is_material: bool,
    evidence: Evidence<'a>,
    commit: Option<At<'a, &'a str>>,
}

#[derive(Default)]
pub(super) struct Evidence<'a> {
    items: Vec<At<'a, Item<'a>>>,
    /// Whether an item could not be read. It has been reported, and may have been a proof.
    is_faulty: bool,
}

enum Item<'a> {
    /// Prose. Each `file:line` in it is a citation.
    Note(&'a str),
    Citation(Citation),
    Search(Grep),
    Pull(NonZeroU64),
}

/// A claim once its evidence has been checked.
pub(super) struct Proved {
    pub(super) status: ClaimStatus,
    pub(super) support: Support,
    /// `<claim> — <evidence>`
    pub(super) line: String,
}

impl Statement<'_, ClaimStatus> {
    /// A claim that rests on a commit which is not here is Unverified, whatever the agent says.
    pub(super) fn prove_claim(&self, prover: &Prover<'_>) -> Result<Proved> {
        let (evidence, support) = self.evidence.prove(prover, self.pin(prover), "")?;
        let status =
            if support == Support::Unavailable { ClaimStatus::Unverified } else { self.status };
        if status != ClaimStatus::Unverified && support == Support::Nothing {
            self.node.report(uncited("the claim"));
        }
        let evidence = if evidence.is_empty() { "no evidence" } else { &evidence };
        // The first long dash of the line is what sets the evidence apart.
        Ok(Proved {
            status,
            support,
            line: format!("{} — {evidence}", inline(self.text).replace('—', "–")),
        })
    }
}

impl<S> Statement<'_, S> {
    /// `<text> (<evidence>)`, where the text may cite too.
    pub(super) fn prove_in_brackets(&self, prover: &Prover<'_>) -> Result<(String, Support)> {
        let (text, pin) = (inline(self.text), self.pin(prover));
        let (evidence, support) = self.evidence.prove(prover, pin, &text)?;
        let line = if evidence.is_empty() { text } else { format!("{text} ({evidence})") };
        let complain = |fault| self.node.report(fault);
        let own = prover.check_at(&prose_proofs(self.text), pin, &Cited::by(&line), &complain)?;
        Ok((line, support.max(own)))
    }

    fn pin<'p>(&self, prover: &'p Prover<'_>) -> Option<&'p PinnedCommit> {
        let commit = self.commit?;
        prover.pin(commit.value).or_else(|| {
            let pins = listed(prover.pinned.baseline.pins.iter().map(|pin| &pin.revision));
            malformed(
                commit.node,
                commit.value,
                &format!("one of the baseline's pinned commits ({pins})"),
            )
        })
    }
}

impl Evidence<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.items.is_empty() && !self.is_faulty
    }

    /// The evidence as Markdown, and what it amounts to. `lead` is text of its line that may cite too.
    pub(super) fn prove(
        &self,
        prover: &Prover<'_>,
        pin: Option<&PinnedCommit>,
        lead: &str,
    ) -> Result<(String, Support)> {
        let prose = self.items.iter().flat_map(|item| match item.value {
            Item::Note(text) => proofs(&inline(text)),
            _ => Vec::new(),
        });
        let named = prover.pin_among(&prose.collect::<Vec<_>>());
        let at = named.filter(|named| named.commit.is_none()).or(pin).or(named);
        let mut support = prover.check_at(&[], at, &Cited::default(), &drop)?;
        if self.is_faulty {
            support = support.max(Support::AtBaseline);
        }
        let written = self
            .items
            .iter()
            .map(|item| item.value.write(prover, at, &|fault| item.node.report(fault)));
        let (mut pieces, offered): (Vec<_>, Vec<_>) = written.collect::<Result<_>>()?;
        let cited = Cited::by(&format!("{lead} {}", pieces.join("; ")));
        for (item, proofs) in self.items.iter().zip(offered) {
            let complain = |fault| item.node.report(fault);
            support = support.max(prover.check_at(&proofs, at, &cited, &complain)?);
            if let Item::Pull(number) = item.value {
                prover.not_a_fix(&prover.pinned.repo, number.get()).into_iter().for_each(complain);
                support = support.max(Support::MergedPull);
            }
        }
        pieces.extend(pin.map(|pin| match &pin.commit {
            Some(commit) => format!("at {commit}"),
            None => format!("at {}, which is not in this clone", code_span(&pin.revision)),
        }));
        Ok((pieces.join("; "), support))
    }
}

impl Item<'_> {
    /// Its Markdown, with the lines where a quotation really is and the hits that a search really has.
    fn write(
        &self,
        prover: &Prover<'_>,
        pin: Option<&PinnedCommit>,
        complain: Complain<'_>,
    ) -> Result<(String, Vec<Proof>)> {
        Ok(match self {
            Self::Note(text) => write_prose(text, prover, pin, complain)?,
            Self::Pull(number) => (prover.pinned.repo.pull_url(number.get()), Vec::new()),
            Self::Citation(citation) => {
                let found =
                    prover.resolve(citation, pin)?.and_then(|resolution| resolution.lines());
                let placed = Citation { lines: found.or(citation.lines), ..citation.clone() };
                (write_citation(&placed), vec![Proof::Citation(citation.clone())])
            }
            Self::Search(grep) => {
                let (text, hits) = searched(grep, prover, pin, complain)?;
                (text, vec![Proof::Search(Ok(grep.clone()), hits, Revision::OfLine)])
            }
        })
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

/// Prose as Markdown, followed by the record of each search that it mentions.
fn write_prose(
    text: &str,
    prover: &Prover<'_>,
    pin: Option<&PinnedCommit>,
    complain: Complain<'_>,
) -> Result<(String, Vec<Proof>)> {
    let mut line = inline(text);
    let mut recorded = recorded_searches(&proofs(&line));
    let found = prose_proofs(text);
    for proof in &found {
        if let Proof::Search(Ok(grep), _, at) = proof
            && recorded.insert((grep.to_string(), *at))
        {
            line.extend(["; ", &searched(grep, prover, at.pin(pin), complain)?.0]);
        }
    }
    Ok((line, found))
}

/// The proofs that `text` has once it is written, and the searches and quotations that writing it
/// hides: a code span with a pipe or a backslash is escaped.
fn prose_proofs(text: &str) -> Vec<Proof> {
    let spelled = |proof: &Proof| match proof {
        Proof::Search(Ok(grep), _, at) => Some(format!("{grep} {at:?}")),
        Proof::Search(Err(error), ..) => Some(error.0.clone()),
        Proof::Citation(cited) | Proof::Lookalike(cited) if cited.quote.is_some() => {
            Some(write_citation(cited))
        }
        _ => None,
    };
    let mut found = proofs(&inline(text));
    let mut seen: HashSet<_> = found.iter().filter_map(spelled).collect();
    let all = proofs(&one_line(text)).into_iter();
    found.extend(all.filter(|proof| spelled(proof).is_some_and(|it| seen.insert(it))));
    found
}

/// The status of a statement, and which other keys it may have.
trait Status: for<'a> Read<'a> {
    const FLAGS: &[&str] = &[];

    fn of(object: &mut Object<'_>) -> Option<Self> {
        object.value("status")
    }
}

impl Status for Viability {}

impl Status for Consistency {}

impl Status for ClaimStatus {
    const FLAGS: &[&str] = &["central", "material"];
}

/// A concern has no status.
pub(super) struct Concern;

impl Read<'_> for Concern {
    fn read(_: Node<'_>) -> Option<Self> {
        Some(Self)
    }
}

impl Status for Concern {
    const FLAGS: &[&str] = &["material"];

    fn of(object: &mut Object<'_>) -> Option<Self> {
        object.node.read()
    }
}

impl<'a, S: Status> Read<'a> for Statement<'a, S> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.closed(|object| {
            let (text, status) = (object.value::<NonBlank<'_>>("text"), S::of(object));
            let mut flag =
                |key| S::FLAGS.contains(&key).then(|| object.optional_value(key)).flatten();
            let (is_central, is_material) =
                (flag("central").unwrap_or(false), flag("material").unwrap_or(true));
            let (evidence, commit) =
                (object.optional_value("evidence").unwrap_or_default(), object.optional("commit"));
            Some(Self {
                node,
                status: status?,
                text: text?.0,
                is_central,
                is_material,
                evidence,
                commit,
            })
        })?
    }
}

/// One item, or a list of them.
impl<'a> Read<'a> for Evidence<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        let items: Vec<_> =
            if node.is_list() { node.children().map(Node::at).collect() } else { vec![node.at()] };
        Some(Self {
            is_faulty: items.iter().any(Option::is_none),
            items: items.into_iter().flatten().collect(),
        })
    }
}

impl<'a> Read<'a> for Item<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        if node.as_str().is_some() {
            return node.read().map(|NonBlank(text)| Self::Note(text));
        }
        if node.get("pull").is_some() {
            return node.closed(|item| item.value("pull"))?.map(Self::Pull);
        }
        if node.get("search").is_some() {
            return node.closed(search)?.map(Self::Search);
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

fn search(object: &mut Object<'_>) -> Option<Grep> {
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
    Some(grep)
}
