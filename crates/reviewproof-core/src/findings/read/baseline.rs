//! A tool's run at the base.

use std::collections::BTreeSet;

use super::reported::Reported;
use super::{Overview, Reader, formats};
use crate::findings::Call;
use crate::findings::result::Finding;
use crate::text::listed;
use crate::{Diagnostic, Result, codes};

const INPUT: &str = "baseline";

pub(crate) struct BaseRun {
    pub(crate) findings: Vec<Reported>,
    /// Those that it names.
    tools: BTreeSet<String>,
}

impl BaseRun {
    /// The call's baseline, for findings from `tools`.
    pub(crate) fn read(call: Call<'_>, tools: &BTreeSet<String>) -> Result<Option<Self>> {
        if call.given.baseline.is_empty() {
            return Ok(None);
        }
        let (mut reader, mut findings) = (Reader::new(call, Overview::default()), Vec::new());
        for document in &call.given.baseline {
            let read = formats::read(&mut reader, document.open(INPUT, call.faults))?;
            reader.excess.take().map_or(Ok(()), Err)?;
            findings.extend(read.into_iter().flatten());
        }
        let Overview { head: commit, tools: own, .. } = reader.overview;
        let refuse = |message: String, help: &str| {
            call.faults
                .report(Diagnostic::new(codes::OTHER_BASELINE, message).input(INPUT).help(help));
        };
        if let Some((commit, base)) =
            commit.zip(call.change.base()).filter(|(commit, base)| commit != *base)
        {
            refuse(
                format!("the baseline is of `{commit}`, and not of the merge base"),
                &format!("run the tool at `{base}`"),
            );
        }
        if findings.iter().any(|it| !it.finding.details.is_from_tool) {
            let help = "give it a linter's or a compiler's output; a reviewer's earlier comments go to `posted`";
            refuse("the baseline is no run of a tool".into(), help);
        } else if !own.is_empty() && !tools.is_empty() && own.is_disjoint(tools) {
            let message = format!(
                "the baseline is from {}, and the findings from {}",
                listed(&own),
                listed(tools)
            );
            refuse(message, "run the same tool at the base");
        }
        Ok(Some(Self { findings, tools: own }))
    }

    /// Whether the tool of `finding` is one that ran. A clean run may name none.
    pub(crate) fn covers(&self, finding: &Finding) -> bool {
        finding.details.is_from_tool
            && finding
                .tool
                .as_ref()
                .is_none_or(|tool| self.tools.is_empty() || self.tools.contains(tool))
    }
}
