//! A pull request as `gh pr view --json` or the REST API gives it, and GitHub's errors.

use std::num::NonZeroU64;

use crate::git::CommitId;
use crate::json::{At, Node, Object};
use crate::text::{listed, quoted};
use crate::{Diagnostic, codes};

pub(crate) struct PullRequest<'a> {
    pub(crate) number: NonZeroU64,
    /// `owner/name` of the base repository.
    pub(crate) repository: String,
    pub(crate) base: At<'a, CommitId>,
    pub(crate) head: At<'a, CommitId>,
    pub(crate) changed_files: Option<u64>,
}

impl<'a> PullRequest<'a> {
    /// `repository` is used in place of the one that the document names.
    pub(crate) fn read(root: Node<'a>, repository: Option<&str>) -> Option<Self> {
        refuse_error(root)?;
        let is_rest = root.get("head").is_some_and(Node::is_object);
        let unasked: Vec<_> = ["number", "baseRefOid", "headRefOid"]
            .into_iter()
            .filter(|key| root.get(key).is_none())
            .collect();
        if !is_rest && !unasked.is_empty() {
            let message = format!("the pull request was fetched without {}", listed(unasked));
            let help = "save the output of `gh pr view --json number,url,baseRefOid,headRefOid,changedFiles`";
            root.report(Diagnostic::new(codes::INCOMPLETE_REPLY, message).help(help));
            return None;
        }
        root.open(|object| {
            let number = object.value("number");
            let mut tip = |rest_key, gh_key| match is_rest {
                true => object.open_member(rest_key, |side| side.required("sha"))?,
                false => object.required(gh_key),
            };
            let (base, head) = (tip("base", "baseRefOid"), tip("head", "headRefOid"));
            let changed_files = object.optional_value("changed_files");
            let repository = repository.map(str::to_owned).or_else(|| repository_of(object));
            Some(Self {
                number: number?,
                repository: repository?,
                base: base?,
                head: head?,
                changed_files,
            })
        })?
    }
}

fn repository_of(pull_request: &mut Object<'_>) -> Option<String> {
    let node = pull_request.node;
    let named = node.get("base").and_then(|base| base.get("repo")?.get("full_name")?.as_str());
    if let Some(name) = named {
        return Some(name.to_owned());
    }
    // Both `…/OWNER/NAME/pull/7` and `…/repos/OWNER/NAME/pulls/7` end alike.
    let url = pull_request.required::<&str>("url")?;
    match url.value.trim_end_matches('/').rsplit('/').take(4).collect::<Vec<_>>()[..] {
        [_, "pull" | "pulls", name, owner] => Some(format!("{owner}/{name}")),
        _ => crate::json::malformed(url.node, url.value, "the address of a pull request"),
    }
}

/// Reports `reply` and gives `None` if it is an error of the REST or the GraphQL API.
pub(crate) fn refuse_error(reply: Node<'_>) -> Option<()> {
    let of_graphql = || reply.get("errors")?.children().next()?.get("message");
    match reply.get("message").or_else(of_graphql).filter(|message| message.as_str().is_some()) {
        Some(message) => {
            message.report(provider_error(message.as_str().unwrap_or_default()));
            None
        }
        None => Some(()),
    }
}

pub(crate) fn provider_error(said: &str) -> Diagnostic {
    let help = match said.contains("exceeded the maximum")
        || said.contains("too_large")
        || said.contains("too large")
    {
        true => {
            "the diff is too large for GitHub to serve: split the pull request, or review it as a branch"
        }
        false => "mend the cause, and fetch it again",
    };
    Diagnostic::new(
        codes::PROVIDER_ERROR,
        format!("GitHub sent an error in place of the data: {}", quoted(said)),
    )
    .help(help)
}
