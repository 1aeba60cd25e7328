//! A forge's token: where it is read, and how it is kept out of every text and every child.

use std::ffi::OsString;

use super::ci::variable;
use crate::findings::Forge;
use crate::{Error, Result, codes};

/// A forge gets only a token that was named for it, or for us.
const VARIABLES: [(&str, Option<Forge>); 6] = [
    ("REVIEWPROOF_TOKEN", None),
    ("GITHUB_TOKEN", Some(Forge::Github)),
    ("GH_TOKEN", Some(Forge::Github)),
    ("GITLAB_TOKEN", Some(Forge::Gitlab)),
    ("GITEA_TOKEN", Some(Forge::Gitea)),
    ("FORGEJO_TOKEN", Some(Forge::Gitea)),
];
/// A shorter one could not be masked.
const SHORTEST: usize = 8;
const MASK: &str = "***";

/// The token for `forge`.
pub(super) fn of(forge: Forge) -> Result<String> {
    let names = VARIABLES.into_iter().filter(|(_, own)| own.is_none_or(|it| it == forge));
    let names = Vec::from_iter(names.map(|(name, _)| name));
    let Some(token) = names.iter().find_map(|name| variable(name)) else {
        return Err(Error::new(
            codes::MISSING_ARGUMENT,
            "there is no token",
            format!("set {}", names.join(" or ")),
        ));
    };
    if !is_token(token.trim()) {
        let help = "give at least 8 ASCII characters, with no space or line break among them";
        return Err(Error::new(codes::INVALID_ARGUMENT, "the token is malformed", help));
    }
    Ok(token.trim().to_owned())
}

fn is_token(text: &str) -> bool {
    text.len() >= SHORTEST && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// Every forge's token that this process has.
pub(super) struct Tokens(Vec<String>);

impl Tokens {
    pub(super) fn of_process() -> Self {
        let values =
            VARIABLES.into_iter().filter_map(|(name, _)| Some(variable(name)?.trim().to_owned()));
        Self(values.filter(|it| is_token(it)).collect())
    }

    /// A reviewer can quote a token, and a server can echo it.
    pub(super) fn masked(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, token| text.replace(token, MASK))
    }

    /// The variables that a child may not have: those that we read a token from, and any other that holds one.
    pub(super) fn variables(&self) -> Vec<OsString> {
        let holds =
            |value: &OsString| self.0.iter().any(|token| value.to_string_lossy().contains(token));
        let copies = std::env::vars_os().filter(|(_, value)| holds(value)).map(|(name, _)| name);
        VARIABLES.into_iter().map(|(name, _)| name.into()).chain(copies).collect()
    }
}
