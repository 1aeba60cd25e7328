//! Which repository a clone is of. Its URL is never shown: it may hold a token.

use super::reference::RepoName;
use crate::git::GitFacts;
use crate::order::Order;
use crate::{Diagnostic, Result, codes};

/// The names that `origin` goes by, the likelier first. Git's `insteadOf` may turn an alias into a
/// host, or a host into a mirror, so a URL that has a host of its own outranks what becomes of it.
fn names(git: &dyn GitFacts) -> Vec<RepoName> {
    let mut urls = [git.origin_url(), git.expanded_origin_url()];
    urls.order_by_key(|url| url.as_deref().is_none_or(RepoName::is_alias));
    urls.iter().flatten().filter_map(|url| RepoName::from_remote(url)).collect()
}

pub(super) fn origin(git: &dyn GitFacts) -> Option<RepoName> {
    names(git).into_iter().next()
}

/// The repository of `origin`, which must be `wanted`.
pub(super) fn require_origin(git: &dyn GitFacts, wanted: Option<&RepoName>) -> Result<RepoName> {
    let message = match (&names(git)[..], wanted) {
        (names, Some(wanted)) if names.iter().any(|name| name.is(wanted)) => {
            return Ok(wanted.clone());
        }
        ([origin, ..], Some(wanted)) => format!("`origin` is `{origin}`, not `{wanted}`"),
        _ => "`origin` is missing, or is no repository on GitHub".to_owned(),
    };
    let name = wanted.map_or("OWNER/REPO".to_owned(), RepoName::with_host);
    let help = format!("run `gh repo clone {name} DIR` outside this checkout, then pass `-C DIR`");
    let fault = Diagnostic::new(codes::WRONG_REPOSITORY, message).help(help);
    Err(Diagnostic { expected: wanted.map(RepoName::with_host), ..fault }.into())
}
