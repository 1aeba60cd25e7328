//! Findings of one check that say the same.

use std::collections::HashSet;

use crate::findings::remember::wording::Wording;
use crate::findings::result::{Adjustment, Decision};
use crate::order::Order;

/// One comment has no more findings than this, nor more of their text, so that none is cut.
const MOST_MEMBERS: usize = 8;
const MOST_BYTES: usize = 16 << 10;
/// A finding is compared with no more than this many comments that start above it.
const MOST_COMPARED: usize = 16;

struct Group {
    lead: usize,
    wording: Wording,
    members: usize,
    bytes: usize,
}

/// An exact copy is a repeat. Findings on the same proved code, with one rule or much the same words,
/// share a comment, which keeps the text of each.
pub(crate) fn within_input(decisions: &mut [Decision]) {
    let mut seen = HashSet::with_capacity(decisions.len());
    for Decision { fingerprint, repeat, .. } in decisions.iter_mut().filter(|it| it.is_valid()) {
        *repeat |= !seen.insert(fingerprint);
    }

    let is_open = |it: &Decision| {
        it.is_news() && it.ties.is_proved && it.anchor.is_some() && it.similar_to.is_none()
    };
    let mut order: Vec<_> =
        (0..decisions.len()).filter(|index| is_open(&decisions[*index])).collect();
    order.order_by_key(|index| (&decisions[*index].path, decisions[*index].ties.flagged));
    let mut groups: Vec<Group> = Vec::new();
    for (position, index) in order.iter().copied().enumerate() {
        let decision = &decisions[index];
        let shares_code = |other: usize| is_on_same_code(&decisions[other], decision);
        let recent = groups.len().saturating_sub(MOST_COMPARED);
        // Most findings are alone on their lines, and their words need not be read.
        if !groups[recent..].iter().any(|it| shares_code(it.lead))
            && !order.get(position + 1).is_some_and(|it| shares_code(*it))
        {
            continue;
        }
        let finding = &decision.finding;
        let (wording, bytes) = (
            Wording::of(finding),
            finding.text.len() + finding.suggestion.as_ref().map_or(0, String::len),
        );
        let takes = |group: &&mut Group| {
            shares_code(group.lead)
                && group.wording.resembles(wording)
                && group.members < MOST_MEMBERS
                && group.bytes + bytes <= MOST_BYTES
        };
        match groups[recent..].iter_mut().find(takes) {
            Some(group) => {
                (group.members, group.bytes) = (group.members + 1, group.bytes + bytes);
                join(decisions, index, group.lead);
            }
            None => groups.push(Group { lead: index, wording, members: 1, bytes }),
        }
    }
}

fn is_on_same_code(one: &Decision, other: &Decision) -> bool {
    let places = one.ties.flagged.zip(other.ties.flagged);
    one.path == other.path
        && places
            .is_some_and(|(one, other)| one.side == other.side && one.lines.overlaps(other.lines))
}

fn join(decisions: &mut [Decision], member: usize, lead: usize) {
    let (id, anchor) = (decisions[lead].id.clone(), decisions[lead].anchor.clone());
    let member = &mut decisions[member];
    (member.merged_into, member.ties.lead) = (Some(id), Some(lead));
    // A suggestion applies to the lines of the comment that it is in.
    if member.anchor != anchor && member.has_live_suggestion() {
        member.ties.applicable = None;
        member.adjustments.push(Adjustment::SuggestionDisabled);
    }
}

#[test]
fn findings_share_a_comment_only_on_proved_code_and_with_a_likeness() {
    use crate::findings::tests::{decide, request};

    let decisions = decide(
        &request(),
        &[("a.js", "+query(name)\n+log()\n")],
        r#"[
        {path: a.js, quote: query(name), rule: Injection, evidence: The name is not escaped.},
        {path: a.js, quote: "query(name)\nlog()", rule: injection, evidence: Bind it., replacement: bound()},
        {path: a.js, quote: query(name), evidence: The name is never escaped.},
        {path: a.js, quote: query(name), rule: Speed, evidence: Nothing bounds the rows.},
        {path: a.js, quote: log(), rule: Speed, evidence: Nothing bounds the rows.},
        {path: a.js, line: 1, rule: Injection, evidence: Who calls this?},
    ]"#,
    );

    let leads: Vec<_> = decisions.iter().map(|it| it.merged_into.as_deref()).collect();
    assert_eq!(leads, [None, Some("F1"), Some("F1"), None, None, None]);
    assert_eq!(decisions[1].adjustments, [Adjustment::SuggestionDisabled]);
}
