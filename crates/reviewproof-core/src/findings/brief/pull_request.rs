//! What a finding about a pull request's conventions is judged by.

use crate::findings::Call;
use crate::findings::read::Overview;
use crate::text::shortened;
use crate::{Document, Result, limits, secrets};

/// Where forges look for the template.
const TEMPLATE_PATHS: [&str; 7] = [
    ".github/pull_request_template.md",
    ".github/PULL_REQUEST_TEMPLATE.md",
    "pull_request_template.md",
    "PULL_REQUEST_TEMPLATE.md",
    "docs/pull_request_template.md",
    ".gitlab/merge_request_templates/Default.md",
    ".gitea/pull_request_template.md",
];

/// Its description and its template: the caller's, or else those in the findings, or else the base's template.
pub(super) fn texts(call: Call<'_>, overview: &Overview) -> Result<[Option<String>; 2]> {
    let given = |name, document: &Option<Document>| -> Result<_> {
        let text =
            document.as_ref().map(|it| it.open(name, call.faults).lenient_text()).transpose()?;
        Ok(text.flatten().map(String::from))
    };
    let body = given("pr_body", &call.given.pr_body)?.or(overview.pr_body.clone());
    let mut template =
        given("pr_template", &call.given.pr_template)?.or(overview.pr_template.clone());
    for path in TEMPLATE_PATHS {
        if template.is_none() {
            template = call
                .change
                .old_text(path)?
                .filter(|it| it.is_whole())
                .map(|it| it.text().to_owned());
        }
    }
    Ok([body, template]
        .map(|text| Some(shortened(&secrets::masked(&text?), limits::BRIEF_TEXT_CHARS).into())))
}
