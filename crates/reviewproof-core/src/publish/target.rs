//! The pull request and the reviewer that a call names, checked so that each is safe in a URL or a text.

use std::num::NonZeroU64;

use crate::forge::Forge;
use crate::text::quoted;
use crate::{Error, Result};

const NAME_CHARS: usize = 64;

request! {
    /// A pull request, and the reviewer that publishes on it.
    pub struct PullRequest {
        /// `github`, `gitlab`, or `gitea`, which is also for Forgejo.
        pub forge: Forge,
        /// The root of the forge's REST API, such as `https://gitlab.example.com/api/v4`.
        pub api_url: String,
        /// `OWNER/NAME`; on GitLab, the project's whole path or its id.
        pub repository: String,
        /// The pull request's number; on GitLab, the merge request's `iid`.
        pub pull: NonZeroU64,
    } optional {
        /// The login that the token posts as. By default the forge is asked.
        pub account: Option<String>,
        /// Tells this reviewer's comments and summary from those of others on the same account.
        pub name: Option<String>,
        /// Only read, and list the requests that would write.
        pub dry_run: bool,
    }
}

pub(super) struct Target<'a> {
    pub(super) forge: Forge,
    /// Without a slash at its end.
    pub(super) api: &'a str,
    /// The scheme, host and port of `api`.
    origin: &'a str,
    pub(super) repository: &'a str,
    pub(super) pull: NonZeroU64,
    pub(super) account: Option<&'a str>,
    pub(super) name: Option<&'a str>,
}

impl<'a> Target<'a> {
    pub(super) fn new(request: &'a PullRequest) -> Result<Self> {
        let PullRequest { forge, pull, ref api_url, ref repository, .. } = *request;
        let (account, name) = (request.account.as_deref(), request.name.as_deref());
        let api = api_url.trim_end_matches('/');
        // It is not quoted, since it may hold a password.
        let origin = origin(api).ok_or_else(|| {
            let help = "write `https://HOST/PATH`, with no user, query or fragment";
            Error::argument("api_url", "this is not the URL of an API", help)
        })?;
        let has_its_parts = forge == Forge::Gitlab || repository.split('/').count() == 2;
        if !has_its_parts || !repository.split('/').all(is_word) {
            let message = format!("{} is not the name of a repository", quoted(repository));
            return Err(Error::argument("repository", message, "write `OWNER/NAME`"));
        }
        if account.is_some_and(str::is_empty) {
            let help = "give the token's login, or leave it out";
            return Err(Error::argument("account", "the account is empty", help));
        }
        if let Some(name) = name.filter(|it| !is_word(it) || it.len() > NAME_CHARS) {
            let help = format!("use up to {NAME_CHARS} letters, digits, `.`, `_` and `-`");
            return Err(Error::argument("name", format!("{} is no name", quoted(name)), help));
        }
        Ok(Self { forge, api, origin, repository, pull, account, name })
    }

    /// Where a redirect to `location` leads, if that is surely the same scheme, host and port.
    pub(super) fn redirected(&self, location: &str) -> Option<String> {
        let path = location.strip_prefix(self.origin).unwrap_or(location);
        let is_plain = path.bytes().all(|it| it.is_ascii_graphic() && it != b'\\');
        (is_plain && path.starts_with('/') && !path.starts_with("//"))
            .then(|| format!("{}{path}", self.origin))
    }
}

/// Nothing is allowed on which two parsers of URLs could disagree.
fn origin(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"))?;
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let is_sound = !host.is_empty() && has_only(host, ":[]") && has_only(path, "/%~");
    if is_sound { url.strip_suffix(path) } else { None }
}

fn is_word(text: &str) -> bool {
    has_only(text, "") && !text.trim_matches('.').is_empty()
}

/// Whether `text` has only letters, digits, `._-` and `others`.
fn has_only(text: &str, others: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c) || others.contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(api_url: &str, repository: &str) -> PullRequest {
        PullRequest::new(Forge::Github, api_url, repository, NonZeroU64::MIN)
    }

    #[test]
    fn what_could_lead_elsewhere_is_refused() {
        let sound = || request("http://[::1]:3000/api/v1/", "example/.shop");
        assert_eq!(Target::new(&sound()).unwrap().origin, "http://[::1]:3000");
        for (request, field) in [
            (request("forge.test", "a/b"), "api_url"),
            (request("https:///api", "a/b"), "api_url"),
            (request("https://bot:secret@forge.test", "a/b"), "api_url"),
            (request("https://forge.test/api?secret", "a/b"), "api_url"),
            (request("https://forge.test", "a"), "repository"),
            (request("https://forge.test", "a/.."), "repository"),
            (request("https://forge.test", "a/b?c"), "repository"),
            (PullRequest { account: Some("".into()), ..sound() }, "account"),
            (PullRequest { name: Some("a -->".into()), ..sound() }, "name"),
        ] {
            let error = Target::new(&request).err().unwrap();
            assert_eq!(error.cause().input, Some(field), "{request:?}");
            assert!(!error.to_string().contains("secret"));
        }
    }

    #[test]
    fn a_redirect_stays_on_its_origin() {
        let request = request("https://forge.test/api", "a/b");
        let target = Target::new(&request).unwrap();
        for location in ["/api/c?page=2", "https://forge.test/api/c?page=2"] {
            assert_eq!(target.redirected(location).unwrap(), "https://forge.test/api/c?page=2");
        }
        for location in [
            "http://forge.test/api",
            "https://forge.test:8443/api",
            "https://forge.test.other.test/api",
            "https://forge.test@other.test/api",
            "//other.test/api",
            "/\\other.test/api",
            "",
        ] {
            assert_eq!(target.redirected(location), None, "{location}");
        }
    }
}
