//! `reviewproof mcp`: the operations as tools for an agent, over stdio.

mod call;
mod held;
mod pages;
mod schema;
mod server;
mod tool;
mod tools;

use std::fmt::Display;
use std::io;
use std::thread;

use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use tokio::io::DuplexStream;
use tokio_util::io::SyncIoBridge;

use super::stdio::Patient;
use crate::{Error, Repository, Result, codes, limits};
use server::Server;

const PIPE_BYTES: usize = 64 << 10;

/// Serves `repository` on the process's streams until its input ends.
///
/// Threads copy the streams, since tokio's own fail on one that a parent has left non-blocking.
pub(super) fn serve(repository: Repository) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.map_err(stopped)?;
    let bridge = |end| SyncIoBridge::new_with_handle(end, runtime.handle().clone());
    let [(input, from_stdin), (output, to_stdout)] = [PIPE_BYTES; 2].map(tokio::io::duplex);
    let (mut from_stdin, mut to_stdout) = (bridge(from_stdin), bridge(to_stdout));
    thread::spawn(move || io::copy(&mut Patient(io::stdin()), &mut from_stdin));
    let writer = thread::spawn(move || io::copy(&mut to_stdout, &mut Patient(io::stdout())));

    let served = runtime.block_on(run(Server::new(repository), input, output));
    drop(runtime);
    // A client that has stopped reading has lost nothing that it wanted.
    let _ = writer.join();
    served
}

async fn run(server: Server, input: DuplexStream, output: DuplexStream) -> Result<()> {
    let transport = AsyncRwTransport::<RoleServer, _, _>::new(input, output)
        .with_max_line_length(limits::MESSAGE_BYTES);
    match server.serve(transport).await {
        Ok(running) => running.waiting().await.map(drop).map_err(stopped),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(stopped(error)),
    }
}

fn stopped(cause: impl Display) -> Error {
    let message = format!("the server has stopped: {cause}");
    Error::new(codes::INVALID_ARGUMENT, message, "let an MCP client start it")
}
