//! The `## Execution` block: its fields, and how a new score changes them.

use std::ops::Range;

use super::table::{Class, RoutingTable};
use crate::issue::StageEffort;
use crate::issue::body::{Body, Splice, letters, line_end, yes_or_no};
use crate::issue::grades::calls_for_plan;
use crate::keyword::Keyword;
use crate::markdown::{Field, Line, inline};
use crate::prose::Block;
use crate::text::quoted;
use crate::{Diagnostic, codes};

const OLD_PLAN_KEY: &str = "fableplan first";

keywords! {
    /// The fields that routing reads.
    pub(in crate::issue) enum ExecutionKey {
        BuildModel = "Build model",
        Effort = "Effort",
        PlanFirst = "plan first",
        Review = "PR review",
        ValidateModel = "Validate model",
        ValidateEffort = "Validate effort",
        PlanModel = "Plan model",
        PlanEffort = "Plan effort",
    }
}

impl ExecutionKey {
    /// Whether `text` starts with this key, and not with a longer name such as `Effort estimate`.
    fn is_named_by(self, text: &str, table: &RoutingTable) -> bool {
        let rest = letters(self.as_str()).chars().try_fold(text, |rest, letter| {
            let rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
            rest.strip_prefix([letter, letter.to_ascii_uppercase()])
        });
        let Some(rest) = rest else { return false };
        let is_value = match self {
            Self::BuildModel | Self::ValidateModel | Self::PlanModel => table.model(rest).is_some(),
            Self::Effort | Self::ValidateEffort | Self::PlanEffort => {
                StageEffort::leading(rest).is_some()
            }
            Self::PlanFirst => yes_or_no(rest).is_some(),
            // A trigger starts with `@`, which no name goes on with.
            Self::Review => false,
        };
        is_value || !rest.trim_start_matches([' ', '*', '_']).starts_with(char::is_alphanumeric)
    }
}

pub(in crate::issue) struct Execution<'a> {
    pub(in crate::issue) start: usize,
    fields: Vec<(Line<'a>, Field<'a>)>,
    /// The text of each list item and column heading, which may name a field.
    listed: Vec<&'a str>,
    /// Where a new field goes.
    end: usize,
    line_end: &'static str,
}

impl<'a> Execution<'a> {
    pub(in crate::issue) fn find(text: &'a str) -> Option<Self> {
        let body = Body::new(text);
        let section = body.section("Execution")?;
        let heading = section.heading.line;
        let (mut fields, mut strays, mut end) = (Vec::new(), Vec::new(), heading.span().end);
        let mut listed = Vec::new();
        for block in section.body {
            let known = fields.len() + strays.len();
            let stray = |line: Line<'a>, text| Some((line, stray_field(text)?));
            match block {
                Block::Item(item) => {
                    listed.push(item.text);
                    match item.field() {
                        _ if item.depth > 0 => {}
                        Some(field) => fields.push((item.line, field)),
                        None => strays.extend(stray(item.line, item.text)),
                    }
                }
                Block::Table(table) => {
                    listed.extend(table.header.line.text.split('|'));
                    strays
                        .extend(table.rows.iter().filter_map(|row| stray(row.line, row.line.text)));
                }
                Block::Prose(line) => strays.extend(stray(*line, line.text)),
                Block::Heading(_) | Block::Fenced(_) => {}
            }
            if fields.len() + strays.len() > known {
                end = block.last_line().span().end;
            }
        }
        // A field in the usual form outranks a stray one with the same key.
        fields.append(&mut strays);
        Some(Self { start: heading.start, fields, listed, end, line_end: line_end(text) })
    }

    /// The fault of each field that the block names, in a form that cannot be read.
    pub(in crate::issue) fn unread(
        &self,
        table: &RoutingTable,
    ) -> impl Iterator<Item = Diagnostic> {
        ExecutionKey::VALUES.iter().filter(|key| self.field(**key).is_none()).filter_map(|key| {
            let text = self.listed.iter().find(|text| key.is_named_by(text, table))?;
            let message = format!("cannot read `{key}` from {}", quoted(text.trim()));
            let help =
                format!("write `- **{key}:** <value>` in the `## Execution` block, not nested");
            Some(Diagnostic::new(codes::INVALID_STAMP, message).help(help))
        })
    }

    fn field(&self, key: ExecutionKey) -> Option<&(Line<'a>, Field<'a>)> {
        let is_old_spelling =
            |field: &Field<'_>| key == ExecutionKey::PlanFirst && field.is(OLD_PLAN_KEY);
        self.fields.iter().find(|(_, field)| field.is(key.as_str()) || is_old_spelling(field))
    }

    pub(in crate::issue) fn value(&self, key: ExecutionKey) -> Option<&'a str> {
        self.field(key).map(|(_, field)| field.value).filter(|value| !value.is_empty())
    }

    /// Reads the field `key` with `read`, which also gives the words that it read, and finds those.
    fn stamp<T>(
        &self,
        key: ExecutionKey,
        read: impl Fn(&'a str) -> Option<(T, &'a str)>,
    ) -> Option<(T, Range<usize>)> {
        let (line, field) = self.field(key)?;
        read(field.value).map(|(value, words)| (value, line.span_of(words)))
    }

    /// What changes when the title's score goes from `old` to `new`. A rise lowers nothing, and a fall
    /// lowers only what was the old band's default: any other value is deliberate.
    pub(in crate::issue) fn restamp(
        &self,
        table: &RoutingTable,
        old: Option<u8>,
        new: u8,
    ) -> Vec<Splice> {
        let spellings = self.fields.iter().filter(|(_, field)| field.is(OLD_PLAN_KEY));
        let mut splices: Vec<_> = spellings
            .map(|(line, field)| (line.span_of(field.key), ExecutionKey::PlanFirst.to_string()))
            .collect();
        if old != Some(new) {
            let fell_from = old.filter(|old| *old > new);
            self.restamp_build(table, fell_from, new, &mut splices);
            splices.extend(self.restamp_plan(fell_from, new));
        }
        splices
    }

    fn restamp_build(
        &self,
        table: &RoutingTable,
        fell_from: Option<u8>,
        new: u8,
        splices: &mut Vec<Splice>,
    ) {
        let model = self.stamp(ExecutionKey::BuildModel, |value| table.model(value));
        let follows_band = |class| matches!(class, Class::Light | Class::Standard);
        if self.value(ExecutionKey::BuildModel).is_some()
            && !model.as_ref().is_some_and(|(model, _)| follows_band(model.class))
        {
            return;
        }
        let (to, from) =
            (&table.band(Some(new)).build, fell_from.map(|old| &table.band(Some(old)).build));
        if let Some((model, span)) = model {
            let moves = match from {
                Some(from) => model.rank == from.model.rank && model.rank != to.model.rank,
                None => model.rank < to.model.rank,
            };
            splices.extend(moves.then(|| (span, inline(&to.stage().stamp()))));
        }
        if let Some((effort, span)) = self.stamp(ExecutionKey::Effort, StageEffort::leading) {
            let moves = from
                .map_or(effort < to.effort, |from| effort == from.effort && effort != to.effort);
            splices.extend(moves.then(|| (span, to.effort.to_string())));
        }
    }

    fn restamp_plan(&self, fell_from: Option<u8>, new: u8) -> Option<Splice> {
        let rises = fell_from.is_none() && calls_for_plan(new);
        let falls = fell_from.is_some_and(calls_for_plan) && !calls_for_plan(new);
        match self.stamp(ExecutionKey::PlanFirst, yes_or_no) {
            Some((false, span)) if rises => Some((span, "Yes".to_owned())),
            Some((true, span)) if falls => Some((span, "No".to_owned())),
            None if rises && self.field(ExecutionKey::PlanFirst).is_none() => Some((
                self.end..self.end,
                format!("{}- **{}:** Yes", self.line_end, ExecutionKey::PlanFirst),
            )),
            _ => None,
        }
    }
}

/// `key: value` with any emphasis or none, or a table's row, if routing knows the key.
fn stray_field(text: &str) -> Option<Field<'_>> {
    const MARKS: [char; 5] = [' ', '\t', '*', '_', '|'];

    let (key, value) = text.trim_matches(MARKS).split_once([':', '|', '=', '—', '–'])?;
    let key = key.trim_matches(|c| c == '`' || MARKS.contains(&c));
    let field = Field { key, value: value.trim_start_matches(MARKS) };
    ExecutionKey::WORDS.iter().chain([&OLD_PLAN_KEY]).any(|name| field.is(name)).then_some(field)
}
