//! `reviewproof mcp`: the operations as tools for an agent, over stdio.

mod call;
mod clones;
mod held;
mod message;
mod pages;
mod schema;
mod served;
mod server;
mod tool;
mod tools;
mod transport;

use std::fmt::Display;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::{Error, Repository, Result, codes};
use server::Server;
use transport::Stdio;

/// Serves `repository` on the process's streams until its input ends.
pub(super) fn serve(repository: Repository) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    runtime.map_err(stopped)?.block_on(async {
        match Server::new(repository).serve(Stdio::open()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(stopped),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(stopped(error)),
        }
    })
}

fn stopped(cause: impl Display) -> Error {
    let message = format!("the server has stopped: {cause}");
    Error::new(codes::INVALID_ARGUMENT, message, "let an MCP client start it")
}
