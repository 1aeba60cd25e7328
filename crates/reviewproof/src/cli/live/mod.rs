//! The two commands that reach the outside: `review` runs the user's model, and `publish` talks to a forge.
//!
//! Each drives an exchange of the core. They need a process of their own, so no library call can start them.

mod ci;
mod progress;
mod publish;
mod review;
mod sender;
mod shell;
mod text;
mod token;

use clap::{ArgMatches, FromArgMatches};
use serde_json::Value;

use super::Output;
use crate::{Error, Host, Input, Result, codes};
use token::Tokens;

pub(super) const NAMES: [&str; 2] = [review::NAME, publish::NAME];

pub(super) fn commands() -> [clap::Command; 2] {
    [review::command(), publish::command()]
}

pub(super) fn run(
    name: &str,
    flags: &ArgMatches,
    host: &dyn Host,
    format: &str,
    output: &mut Output<'_>,
) -> Result<u8> {
    let tokens = Tokens::of_process();
    output.mask = Some(Box::new(move |text| tokens.masked(text)));
    let run = if name == review::NAME { review::run } else { publish::run };
    run(flags, host, format, output)
}

fn parsed<T: FromArgMatches>(flags: &ArgMatches) -> Result<T> {
    T::from_arg_matches(flags)
        .map_err(|error| Error::new(codes::INVALID_ARGUMENT, error.to_string(), "see `--help`"))
}

/// The replies of one exchange so far, as the inside of a JSON list.
#[derive(Default)]
struct Replies(String);

impl Replies {
    fn add(&mut self, replies: impl IntoIterator<Item = Value>) -> Option<Input> {
        for reply in replies {
            let comma = if self.0.is_empty() { "" } else { "," };
            self.0.extend([comma, &reply.to_string()]);
        }
        Some(Input::bytes(format!("[{}]", self.0)))
    }
}

fn unexpected_step() -> Error {
    Error::new(
        codes::INTERNAL,
        "the exchange asks for what was not offered",
        "report this, with the input",
    )
}
