//! Signs of a risk that reading an assessment by its headings has passed over.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::absence::{says_failed, says_none};
use super::form::{Chapter, FormText, plain};
use super::regions::{Region, is_ranked, is_risk};
use super::risk::{AssessedRisk, REFRESH, RiskKind, without_heading};
use super::telemetry::Uuid;
use crate::markdown::{self, Field, Line};
use crate::pattern::constant;
use crate::prose::{Block, is_nothing};
use crate::text::quoted;
use crate::{Diagnostic, codes};

/// A risk has each of these once, so a second belongs to another risk.
const SINGLE_KEYS: [&str; 3] = ["rationale", "confidence", "severity"];

static ID_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r#"(?i-u)(?:risk|abuse[_ -]?case)[_ -]?id(?:[*_`"' ]|</\w+>)*[:=|](?:[*`"' ]|</\w+>)*([\w-]+)"#,
    )
});

/// Reports whatever shows that `risks` are not all that the parts of `page` hold.
pub(super) fn refuse(
    page: FormText<'_>,
    placed: &[(&Chapter<'_, '_>, Region)],
    risks: &[AssessedRisk],
) {
    let listed: BTreeSet<_> = risks.iter().map(|risk| risk.id.as_str()).collect();
    let mut lines = markdown::all_lines(page.text).peekable();
    for (part, region) in placed {
        let own: Vec<_> =
            std::iter::from_fn(|| lines.next_if(|line| line.start < part.span.end)).collect();
        if *region == Region::Failures {
            continue;
        }
        let tables = part.body.iter().filter(|block| matches!(block, Block::Table(_)));
        let headers: HashSet<_> = tables.map(|table| table.line().number).collect();
        let mut ids = own
            .iter()
            .flat_map(|line| ids_on(*line, headers.contains(&line.number)))
            .chain(ids_in_tables(part));
        if let Some(line) = title_in_body(part).or_else(|| second_field(part, *region)) {
            page.report(line.span(), without_heading());
        } else if let Some((line, id)) = ids.find(|(_, id)| !is_listed(id, &listed)) {
            let message = format!("the id {} is not that of a risk with a heading", quoted(&id));
            page.report(line.span(), Diagnostic { message, ..without_heading() });
        } else if let Some(line) = in_place_of_risks(part, *region, risks) {
            let message = "the section lists no risk, and does not say that there is none";
            let help = format!("{REFRESH}; if the server found none, write `None.`");
            page.report(
                line.span(),
                Diagnostic::new(codes::ASSESSMENT_MALFORMED, message).help(help),
            );
        }
    }
}

/// The ids that `line` gives: any value if it has only that field, and else only a UUID.
fn ids_on(line: Line<'_>, is_header: bool) -> impl Iterator<Item = (Line<'_>, String)> {
    let is_markup = |text: &str| !text.contains(|c: char| c.is_alphabetic() || c == '\\');
    ID_FIELD.captures_iter(line.text).enumerate().filter_map(move |(index, found)| {
        let (field, id) = (found.get(0)?, found.get(1)?.as_str());
        let rest = &line.text[field.end()..];
        let is_alone = index == 0
            && !is_header
            && is_markup(&line.text[..field.start()])
            && rest.trim_matches(['*', '`', '"', '\'', ',', '|', ' ']).is_empty();
        let is_id = id.parse::<Uuid>().is_ok() || (is_alone && !is_nothing(id));
        is_id.then(|| (line, id.to_owned()))
    })
}

/// Whether `id` is one of `listed`, or a UUID of them that is cut short, as in a summary.
fn is_listed(id: &str, listed: &BTreeSet<&str>) -> bool {
    let start = id.trim_end_matches(['.', '…']);
    let is_whole = |it: &&str| it.starts_with(start) && it.parse::<Uuid>().is_ok();
    listed.contains(id) || (start.len() >= 8 && listed.range(start..).next().is_some_and(is_whole))
}

fn ids_in_tables<'a>(part: &Chapter<'_, 'a>) -> Vec<(Line<'a>, String)> {
    let is_id = |cell: &str| {
        let field = Field { key: cell.trim_matches(['*', '`']), value: "" };
        field.is("risk_id") || field.is("abuse_case_id")
    };
    let mut ids = Vec::new();
    for block in part.body {
        let Block::Table(table) = block else { continue };
        for (column, _) in table.header.cells.iter().enumerate().filter(|(_, cell)| is_id(cell)) {
            let cells = table.rows.iter().map(|row| (row.line, row.cell(column)));
            ids.extend(cells.map(|(line, id)| (line, plain(id.trim_matches(['*', '`'])))));
        }
    }
    ids.retain(|(_, id)| !is_nothing(id));
    ids
}

/// The title of a risk that is bold or quoted, in place of a heading.
fn title_in_body<'a>(part: &Chapter<'_, 'a>) -> Option<Line<'a>> {
    let is_title = |block: &&Block<'_>| {
        let text = match block {
            Block::Item(item) if item.depth == 0 => item.text,
            Block::Prose(line) => line.text.trim_start_matches(['>', ' ']),
            _ => return false,
        };
        let title = text.trim_matches(['*', '_', '#', ' ']);
        ["**", "__", "##"].iter().any(|mark| text.starts_with(mark))
            && Field::parse(text).is_none()
            && (is_ranked(title) || RiskKind::of_title(title).0 == RiskKind::AbuseCase)
    };
    part.body.iter().find(is_title).map(Block::line)
}

fn second_field<'a>(part: &Chapter<'_, 'a>, region: Region) -> Option<Line<'a>> {
    let second = |key: &&str| part.entries.iter().filter(|entry| entry.field.is(key)).nth(1);
    SINGLE_KEYS.iter().find_map(second).filter(|_| is_risk(part, region)).map(|entry| entry.line())
}

/// Text, such as an error of the server, that stands where a list of risks should.
fn in_place_of_risks<'a>(
    part: &Chapter<'_, 'a>,
    region: Region,
    risks: &[AssessedRisk],
) -> Option<Line<'a>> {
    let Region::List(kind) = region else { return None };
    if is_risk(part, region) || risks.iter().any(|risk| risk.kind == kind) {
        return None;
    }
    let texts = part.body.iter().filter(|block| !matches!(block, Block::Table(_)));
    let mut lines = texts.map(Block::line).filter(|it| it.text.contains(char::is_alphanumeric));
    let unexplained = lines.clone().next().filter(|it| risks.is_empty() && !says_none(it.text));
    unexplained.or_else(|| lines.find(|line| says_failed(line.text)))
}
