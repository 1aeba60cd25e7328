//! One line of the server's input: a message to serve, or the answer to one that cannot be read.

use std::fmt;
use std::io::{self, BufRead, Read};

use rmcp::model::{ClientJsonRpcMessage, ErrorCode, JsonRpcMessage};
use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::{Value, json};

use crate::limits::MESSAGE_BYTES;

/// A message that is too long is searched this much further for its id, which may stand last.
const SEARCHED_BYTES: u64 = 8 * MESSAGE_BYTES as u64;

pub(super) enum Line {
    Message(Box<ClientJsonRpcMessage>),
    /// The whole answer.
    Refused(Value),
    /// It is blank, or asks for no answer.
    Void,
}

/// The next line of `input`, unless that has ended.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let (mut line, mut bytes) = (UntilLineEnd { input, has_ended: false }, Vec::new());
    if (&mut line).take(MESSAGE_BYTES as u64 + 1).read_to_end(&mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() <= MESSAGE_BYTES {
        return Ok(Some(parse(&bytes)));
    }
    let whole = bytes.as_slice().chain((&mut line).take(SEARCHED_BYTES));
    let envelope = Envelope::of(io::BufReader::new(whole));
    io::copy(&mut line, &mut io::sink())?;
    let cause =
        format!("it is past the limit of {MESSAGE_BYTES} bytes; give a document by its path");
    Ok(Some(envelope.refusal(ErrorCode::INVALID_REQUEST, &cause)))
}

fn parse(bytes: &[u8]) -> Line {
    let text = String::from_utf8_lossy(bytes);
    let text = with_whole_characters(text.trim_start_matches('\u{feff}').trim());
    if text.is_empty() {
        return Line::Void;
    }
    let refusal = |code, cause: &str| Envelope::of(text.as_bytes()).refusal(code, cause);
    let value: Value = match serde_json::from_str(&text) {
        Ok(value) => value,
        Err(cause) => return refusal(ErrorCode::PARSE_ERROR, &cause.to_string()),
    };
    let has_id = value.get("id").is_some();
    match serde_json::from_value(value) {
        Ok(request @ JsonRpcMessage::Request(_)) => Line::Message(Box::new(request)),
        Ok(note @ JsonRpcMessage::Notification(_)) if !has_id => Line::Message(Box::new(note)),
        // The server asks nothing, so no reply is for it.
        Ok(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)) => Line::Void,
        _ => refusal(ErrorCode::INVALID_REQUEST, "it is not one request of JSON-RPC 2.0"),
    }
}

/// `json` with U+FFFD for each half of a surrogate pair, which JavaScript writes where a text was cut.
fn with_whole_characters(json: &str) -> String {
    const ESCAPE: usize = r"\uD83D".len();

    let unit = |text: &str| u16::from_str_radix(text.strip_prefix(r"\u")?.get(..4)?, 16).ok();
    let (mut whole, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        whole += &rest[..at];
        rest = &rest[at..];
        let (length, replacement) = match (unit(rest), rest.get(ESCAPE..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (2 * ESCAPE, None),
            (Some(0xd800..=0xdfff), _) => (ESCAPE, Some(r"\ufffd")),
            _ => (if rest.starts_with(r"\\") { 2 } else { 1 }, None),
        };
        whole += replacement.unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    whole + rest
}

/// What can be learned of a message up to its first fault.
#[derive(Default)]
struct Envelope {
    id: Option<Value>,
    is_notification: bool,
}

impl Envelope {
    fn of(message: impl Read) -> Self {
        let mut envelope = Self::default();
        // The caller knows of the fault.
        let _ = serde_json::Deserializer::from_reader(message).deserialize_map(&mut envelope);
        envelope
    }

    fn refusal(self, code: ErrorCode, cause: &str) -> Line {
        if self.is_notification {
            return Line::Void;
        }
        let id = self.id.filter(|id| id.is_string() || id.is_number());
        let error = json!({"code": code, "message": format!("cannot read the message: {cause}")});
        Line::Refused(json!({"jsonrpc": "2.0", "id": id, "error": error}))
    }
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a message")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut has_method = false;
        while let Some(key) = members.next_key::<String>()? {
            has_method |= key == "method";
            if key == "id" {
                self.id = Some(members.next_value()?);
            } else {
                members.next_value::<IgnoredAny>()?;
            }
        }
        self.is_notification = has_method && self.id.is_none();
        Ok(())
    }
}

/// Reads no further than the next line feed.
struct UntilLineEnd<R> {
    input: R,
    has_ended: bool,
}

impl<R: BufRead> Read for UntilLineEnd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let ready = self.input.fill_buf()?;
        let ready = &ready[..ready.len().min(buffer.len())];
        let end = ready.iter().position(|byte| *byte == b'\n');
        let count = end.map_or(ready.len(), |end| end + 1);
        buffer[..count].copy_from_slice(&ready[..count]);
        self.has_ended = end.is_some();
        self.input.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_half_a_pair_is_replaced() {
        let cases = [
            (r#""a \ud83d""#, "a \u{fffd}"),
            (r#""\uDE00\ud83d\uD83D\ude00""#, "\u{fffd}\u{fffd}😀"),
            (r#""\\ud83d \\\ud83d\n\u00e9é""#, "\\ud83d \\\u{fffd}\néé"),
        ];
        for (json, text) in cases {
            assert_eq!(serde_json::from_str::<String>(&with_whole_characters(json)).unwrap(), text);
        }
        assert_eq!(with_whole_characters(r"\é\u12é\"), r"\é\u12é\");
    }

    #[test]
    fn whatever_may_be_a_request_is_served_or_answered() {
        let ping = |rest: &str| format!(r#"{{"jsonrpc": "2.0", "method": "ping"{rest}"#);
        let deep = format!("{}{}", "[".repeat(500), "]".repeat(500));
        let cases = [
            (format!("\u{feff}{}\r", ping(r#", "id": 1}"#)), "served"),
            (ping("}"), "served"),
            (ping(r#", "id": "a", "params": {"#), r#""a" -32700"#),
            (ping(&format!(r#", "params": {{"a": {deep}}}, "id": 2}}"#)), "2 -32700"),
            (
                ping(&format!(r#", "params": "{}", "id": 3}}"#, "x".repeat(MESSAGE_BYTES))),
                "3 -32600",
            ),
            (ping(r#", "id": 1.5}"#), "1.5 -32600"),
            (ping(r#", "id": null}"#), "null -32600"),
            (r#"{"id": 4, "method": "ping"}"#.to_owned(), "4 -32600"),
            (format!("[{}]", ping(r#", "id": 5}"#)), "null -32600"),
            ("hello".to_owned(), "null -32700"),
            (r#"{"method": 6}"#.to_owned(), "void"),
            (r#"{"jsonrpc": "2.0", "id": 7, "result": {}}"#.to_owned(), "void"),
            (String::new(), "void"),
            (ping(r#", "id": 8}"#), "served"),
        ];
        let input = Vec::from_iter(cases.iter().map(|(line, _)| &**line)).join("\n");

        let mut input = input.as_bytes();
        let lines = std::iter::from_fn(|| read(&mut input).unwrap()).map(|line| match line {
            Line::Message(_) => "served".to_owned(),
            Line::Refused(answer) => format!("{} {}", answer["id"], answer["error"]["code"]),
            Line::Void => "void".to_owned(),
        });

        assert_eq!(Vec::from_iter(lines), cases.each_ref().map(|(_, outcome)| *outcome));
    }
}
