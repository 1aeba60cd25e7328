//! `reviewproof publish-next`

use super::Output;
use super::command::Command;
use crate::operations::PublishNextRequest;
use crate::publish::PublishNext;

impl Command for PublishNextRequest {
    const EXAMPLE: &str = "reviewproof publish-next findings.json --base main --forge gitlab \
                           --api-url https://gitlab.example.com/api/v4 --repository example/shop --pull 7";

    /// Only a program can act on it, so it is JSON in any format.
    fn print(&self, next: &PublishNext, _: &str, output: &mut Output<'_>) {
        output.json(next);
    }
}
