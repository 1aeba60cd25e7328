//! Each stage's default, the stamps that override it, and the clamp on its effort.

use super::StageEffort::{High, Low, Max, Xhigh};
use super::execution::{Execution, ExecutionKey};
use super::review::Trigger;
use super::table::{Choice, Class, Model, RoutingTable};
use super::{IssueRouting, ReviewBot, Stage, StageEffort, StageRunner};
use crate::issue::body::yes_or_no;
use crate::issue::evidence::Complain;
use crate::issue::grades::calls_for_plan;
use crate::keyword::Keyword;
use crate::text::{one_of, quoted};
use crate::{Diagnostic, codes};

/// From this score up, a plan takes the table's `deep_plan`.
const DEEP_PLAN_SCORE: u8 = 85;

pub(super) struct Router<'a> {
    pub(super) table: &'a RoutingTable,
    pub(super) stamps: Option<Execution<'a>>,
    pub(super) title_score: Option<u8>,
    /// The validator's score, if it counts and is above the title's.
    pub(super) raised: Option<u8>,
    pub(super) complain: Complain<'a>,
}

impl Router<'_> {
    pub(super) fn route(&self, bot: Option<ReviewBot>, posted: &[Trigger]) -> IssueRouting {
        let (table, band) = (self.table, self.table.band(self.score()));
        let stamp =
            self.value(ExecutionKey::Review).and_then(|value| Trigger::stamped(value, table));
        let first = Trigger::first(stamp, &band.review, bot);
        let [blocking, other] = first.next(posted);
        let plan_first = self.stamp(ExecutionKey::PlanFirst, "`Yes` or `No`", yes_or_no);
        IssueRouting {
            validate: self.validate(),
            plan_first: plan_first
                .unwrap_or(self.raised.or(self.title_score).is_some_and(calls_for_plan)),
            plan: self.plan(plan_first != Some(false)),
            build: self.build(&band.build),
            review: first.stage(&band.review, table),
            review_trigger: first.write(table),
            blocking_rereview_trigger: blocking.write(table),
            rereview_trigger: other.write(table),
        }
    }

    /// A title with no score stays so, whatever the validator finds, until it is restamped.
    fn score(&self) -> Option<u8> {
        self.title_score.map(|score| self.raised.unwrap_or(score))
    }

    fn value(&self, key: ExecutionKey) -> Option<&str> {
        self.stamps.as_ref()?.value(key)
    }

    fn stamp<'s, T>(
        &'s self,
        key: ExecutionKey,
        expected: &str,
        read: impl Fn(&'s str) -> Option<(T, &'s str)>,
    ) -> Option<T> {
        let value = self.value(key)?;
        let found = read(value).map(|(found, _)| found);
        if found.is_none() {
            let fault = Diagnostic::new(
                codes::INVALID_STAMP,
                format!("`{key}` cannot be {}", quoted(value)),
            );
            let help = "mend or remove that line of the `## Execution` block";
            (self.complain)(fault.expected(expected).actual(value).help(help));
        }
        found
    }

    fn model(
        &self,
        key: ExecutionKey,
        expected: &str,
        is_allowed: fn(Class) -> bool,
    ) -> Option<Model> {
        self.stamp(key, expected, |value| {
            self.table.model(value).filter(|(model, _)| is_allowed(model.class))
        })
    }

    fn effort(&self, key: ExecutionKey) -> Option<StageEffort> {
        self.stamp(key, &one_of(StageEffort::WORDS), StageEffort::leading)
    }

    fn validate(&self) -> Stage {
        let default = &self.table.band(self.title_score).validate;
        let model = self.model(
            ExecutionKey::ValidateModel,
            "a standard, heavy or Codex CLI model",
            |class| {
                matches!(class, Class::Standard | Class::Heavy | Class::Foreign(StageRunner::Codex))
            },
        );
        let model = model.unwrap_or_else(|| default.model.clone());
        let effort = self.effort(ExecutionKey::ValidateEffort).unwrap_or(default.effort);
        let effort = if model.class == Class::Standard { standard_effort(effort) } else { effort };
        Choice { model, effort }.stage()
    }

    fn plan(&self, heeds_stamps: bool) -> Stage {
        let is_deep = self.score().is_none_or(|score| score >= DEEP_PLAN_SCORE);
        let default = if is_deep { &self.table.deep_plan } else { &self.table.plan };
        if !heeds_stamps {
            return default.stage();
        }
        let model = self.model(ExecutionKey::PlanModel, "a standard or heavy model", |class| {
            matches!(class, Class::Standard | Class::Heavy)
        });
        let model = model.unwrap_or_else(|| default.model.clone());
        let effort =
            standard_effort(self.effort(ExecutionKey::PlanEffort).unwrap_or(default.effort));
        Choice { effort: if model.class == Class::Heavy { High } else { effort }, model }.stage()
    }

    fn build(&self, default: &Choice) -> Stage {
        let model = self.model(
            ExecutionKey::BuildModel,
            "a model of the table, or a Codex or Cursor CLI one",
            |_| true,
        );
        let model = model.unwrap_or_else(|| default.model.clone());
        let effort = match (model.class, self.effort(ExecutionKey::Effort)) {
            (Class::Foreign(StageRunner::Cursor), Some(Max)) => Xhigh,
            (Class::Foreign(_), Some(stamped)) => stamped,
            _ => default.effort,
        };
        Choice { model, effort }.stage()
    }
}

/// A standard model has neither `low` nor `max`.
fn standard_effort(effort: StageEffort) -> StageEffort {
    match effort {
        Low => High,
        Max => Xhigh,
        other => other,
    }
}
