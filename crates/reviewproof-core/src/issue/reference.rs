//! The names of repositories, issues and branches, which are checked before they reach a command.

use std::fmt;

const GITHUB: &str = "github.com";

/// A repository on GitHub. It is written as `gh --repo` takes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RepoName {
    /// In lower case.
    pub(super) host: String,
    /// `owner/name`
    pub(super) slug: String,
}

impl RepoName {
    fn new(host: &str, slug: &str) -> Option<Self> {
        let is_name = |name: &str| {
            let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
            !matches!(name, "" | "." | "..") && name.bytes().all(is_plain)
        };
        let (owner, name) = slug.split_once('/')?;
        let starts_well = !host.starts_with('-') && !owner.starts_with('-');
        let host = host.to_ascii_lowercase();
        let host = ["www.", "ssh.", "api."]
            .iter()
            .find_map(|service| host.strip_prefix(service).filter(|rest| *rest == GITHUB))
            .unwrap_or(&host);
        (starts_well && [host, owner, name].into_iter().all(is_name))
            .then(|| Self { host: host.to_owned(), slug: slug.to_owned() })
    }

    /// Reads `owner/name` or `host/owner/name`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::new(GITHUB, text)
            .or_else(|| text.split_once('/').and_then(|(host, slug)| Self::new(host, slug)))
    }

    /// Reads a remote's URL, in any of Git's forms for a host.
    pub(super) fn from_remote(url: &str) -> Option<Self> {
        let (host, path) = split_remote(url)?;
        let path = path.trim_matches('/');
        let slug = path.strip_suffix(".git").unwrap_or(path);
        Self::new(if Self::is_alias(url) { GITHUB } else { host }, slug)
    }

    /// Whether the host of a remote's URL is a name from the user's SSH or Git configuration.
    pub(super) fn is_alias(url: &str) -> bool {
        split_remote(url).is_some_and(|(host, _)| {
            !host.is_empty() && (!host.contains('.') || host.starts_with("github.com-"))
        })
    }

    /// Reads `https://host/owner/name/<kind>/N`, with anything after the number.
    pub(super) fn from_page(url: &str, kind: &str) -> Option<(Self, u64)> {
        let (host, path) = split_url(url)?;
        let mut segments = path.split(['/', '?', '#']);
        let slug = format!("{}/{}", segments.next()?, segments.next()?);
        segments.next().filter(|segment| *segment == kind)?;
        Some((Self::new(host, &slug)?, number(segments.next()?)?))
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.host == other.host && self.slug.eq_ignore_ascii_case(&other.slug)
    }

    /// As `gh` must be given it: without a host, `GH_HOST` would choose one.
    pub(super) fn with_host(&self) -> String {
        format!("{}/{}", self.host, self.slug)
    }

    fn is_on_github_com(&self) -> bool {
        self.host == GITHUB
    }

    pub(super) fn pull_url(&self, number: u64) -> String {
        format!("https://{}/{}/pull/{number}", self.host, self.slug)
    }
}

impl fmt::Display for RepoName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_on_github_com() {
            write!(f, "{}/", self.host)?;
        }
        f.write_str(&self.slug)
    }
}

/// The host and the path, without any credentials or port.
fn split_url(url: &str) -> Option<(&str, &str)> {
    let (authority, path) = url.split_once("://")?.1.split_once('/')?;
    Some((authority.rsplit('@').next()?.split(':').next()?, path))
}

/// The same for a remote, which may also be `user@host:path`.
fn split_remote(url: &str) -> Option<(&str, &str)> {
    split_url(url).or_else(|| {
        let (authority, path) = url.split_once(':')?;
        Some((authority.rsplit('@').next()?, path))
    })
}

fn number(digits: &str) -> Option<u64> {
    let is_digits = digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse::<u32>().ok().filter(|number| is_digits && *number > 0).map(u64::from)
}

/// Reads a URL, `owner/repo#N`, `#N` or `N`. What it leaves out is `origin`'s.
pub(super) fn parse_issue(
    text: &str,
    origin: Option<&RepoName>,
) -> Option<(Option<RepoName>, u64)> {
    let text = text.trim();
    if text.contains("://") {
        return RepoName::from_page(text, "issues").map(|(repo, number)| (Some(repo), number));
    }
    let (slug, digits) = text.split_once('#').unwrap_or(("", text));
    let repo = match slug {
        "" => origin.cloned(),
        slug => Some(RepoName::new(origin.map_or(GITHUB, |origin| &origin.host), slug)?),
    };
    Some((repo, number(digits)?))
}

/// Whether `word` is a commit id, whole or with the seven digits that Git leaves of one.
pub(super) fn is_commit_id(word: &str) -> bool {
    word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `git check-ref-format --branch` accepts `name`.
pub(super) fn is_branch_name(name: &str) -> bool {
    let is_forbidden = |c: char| c.is_ascii_control() || r" ~^:?*[\".contains(c);
    let is_component =
        |part: &str| !(part.is_empty() || part.starts_with('.') || part.ends_with(".lock"));
    name.split('/').all(is_component)
        && !(name.contains(is_forbidden) || name.contains("..") || name.contains("@{"))
        && !(name.starts_with('-') || name.ends_with('.') || name == "HEAD")
}

/// The first rule for a target branch that `name` breaks.
pub(super) fn broken_target_rule(name: &str) -> Option<&'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._/@+-".contains(c);
    let rules = [
        (
            name.starts_with(|c: char| c.is_ascii_alphanumeric()),
            "start with an ASCII letter or digit",
        ),
        (name.chars().all(is_plain), "have only ASCII letters, digits and `. _ / @ + -`"),
        (!name.contains(".."), "have no `..`"),
        (is_branch_name(name), "pass `git check-ref-format --branch`"),
    ];
    rules.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_remote_names_its_repository() {
        let cases = [
            ("https://github.com/a/b.git", Some("a/b")),
            ("https://me:secret@GitHub.com/a/b/", Some("a/b")),
            ("git@github.com:a/b.c.git", Some("a/b.c")),
            ("ssh://git@ssh.github.com:443/a/b.git", Some("a/b")),
            ("git@github.com-work:a/b", Some("a/b")),
            ("work:a/b", Some("a/b")),
            ("https://git.example.com/a/b", Some("git.example.com/a/b")),
            ("/srv/a/b.git", None),
            ("file:///a/b", None),
            ("https://github.com/-a/b", None),
        ];
        for (url, expected) in cases {
            let name = RepoName::from_remote(url);
            assert_eq!(name.as_ref().map(RepoName::to_string).as_deref(), expected, "{url}");
            assert_eq!(expected.and_then(RepoName::parse), name);
        }
    }

    #[test]
    fn an_issue_has_four_forms() {
        let origin = RepoName::parse("git.example.com/a/b");
        let cases = [
            ("7", Some("git.example.com/a/b 7")),
            (" #7\n", Some("git.example.com/a/b 7")),
            ("c/d#7", Some("git.example.com/c/d 7")),
            ("https://github.com/c/d/issues/7#issuecomment-1", Some("c/d 7")),
            ("https://github.com/c/d/pull/7", None),
            ("c/d e#7", None),
            ("#0", None),
            ("+7", None),
            ("", None),
        ];
        for (text, expected) in cases {
            let found = parse_issue(text, origin.as_ref());
            let found = found.map(|(repo, number)| format!("{} {number}", repo.unwrap()));
            assert_eq!(found.as_deref(), expected, "{text}");
        }
    }
}
