//! The protocol on the process's streams.
//!
//! It is our own, since rmcp's leaves a line that it cannot parse unanswered, and tokio's streams fail
//! on one that a parent has left non-blocking.

use std::future::{pending, ready};
use std::io::{self, BufReader, Write};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde::Serialize;
use tokio::sync::mpsc::{Receiver, channel};

use super::message::{self, Line};
use crate::cli::stdio::Patient;

const READ_BYTES: usize = 64 << 10;
/// A client may send this many messages before it reads an answer.
const WAITING_MESSAGES: usize = 64;

pub(super) struct Stdio {
    lines: Receiver<Line>,
    /// The call that is being served. Calls build on one another, and the end of the input must not
    /// cut one short, so nothing more is read until it is answered.
    call: Option<RequestId>,
}

impl Stdio {
    pub(super) fn open() -> Self {
        let (sender, lines) = channel(WAITING_MESSAGES);
        thread::spawn(move || {
            let mut input = BufReader::with_capacity(READ_BYTES, Patient(io::stdin()));
            while let Ok(Some(line)) = message::read(&mut input)
                && sender.blocking_send(line).is_ok()
            {}
        });
        Self { lines, call: None }
    }
}

fn write(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut output = Patient(io::stdout().lock());
    output.write_all(&line).and_then(|()| output.flush())
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
        };
        self.call.take_if(|call| Some(&*call) == answered);
        ready(write(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if self.call.is_some() {
            // The service gives this wait up to send the answer, and then asks anew.
            return pending().await;
        }
        loop {
            match self.lines.recv().await? {
                Line::Message(message) => {
                    if let JsonRpcMessage::Request(it) = &*message
                        && matches!(it.request, ClientRequest::CallToolRequest(_))
                    {
                        self.call = Some(it.id.clone());
                    }
                    return Some(*message);
                }
                Line::Refused(answer) => write(&answer).ok()?,
                Line::Void => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
