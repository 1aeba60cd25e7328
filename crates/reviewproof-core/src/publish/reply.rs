//! What a forge's reply means.

use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::Value;

use crate::exchange::Reply;
use crate::text::quoted;

/// What GitHub advises for a limit that names no time.
const UNTOLD_WAIT_SECONDS: u64 = 60;
/// A longer body is no error of a forge, and is not parsed.
const LONGEST_ERROR: usize = 64 << 10;
/// GitHub tells some limits from a refusal only by these words.
const LIMIT_WORDS: [&str; 2] = ["rate limit", "submitted too quickly"];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum ReplyKind<'a> {
    Done,
    /// Nothing was done, and trying again will not help.
    Refused,
    /// Nothing was done. The request belongs at this location.
    Moved(&'a str),
    /// Nothing was done. It can be tried again after so many seconds.
    Limited(u64),
    /// It may have been done, or not.
    Unknown,
}

impl Reply {
    pub(super) fn kind(&self) -> ReplyKind<'_> {
        match self.status {
            Some(200..=299) => ReplyKind::Done,
            Some(301 | 302 | 307 | 308) => ReplyKind::Moved(self.header("location").unwrap_or("")),
            Some(429) => ReplyKind::Limited(self.wait()),
            Some(403 | 422) if self.tells_of_a_limit() => ReplyKind::Limited(self.wait()),
            Some(400..=499) if self.status != Some(408) => ReplyKind::Refused,
            _ => ReplyKind::Unknown,
        }
    }

    /// Its status and the forge's own words, for a message.
    pub(super) fn reason(&self) -> String {
        let status = self.status.map_or("no reply".to_owned(), |it| format!("status {it}"));
        let short = if self.body().len() <= LONGEST_ERROR { self.body() } else { "" };
        let json = serde_json::from_str::<Value>(short).unwrap_or_default();
        let said = ["message", "error", "errors"].iter().filter_map(|key| json.get(key));
        let said = Vec::from_iter(said.map(|it| it.as_str().map_or(it.to_string(), str::to_owned)));
        let words = if said.is_empty() { self.body().trim().to_owned() } else { said.join(" ") };
        if words.is_empty() { status } else { format!("{status}, {}", quoted(words)) }
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, it)| it.trim())
    }

    fn is_out_of_requests(&self) -> bool {
        self.header("x-ratelimit-remaining").or(self.header("ratelimit-remaining")) == Some("0")
    }

    fn tells_of_a_limit(&self) -> bool {
        self.header("retry-after").is_some()
            || self.is_out_of_requests()
            || LIMIT_WORDS.iter().any(|words| self.body().contains(words))
    }

    /// The seconds that it asks for. A time of day counts from the forge's own clock.
    fn wait(&self) -> u64 {
        let time = |name| DateTimeParser::new().parse_timestamp(self.header(name)?).ok();
        let reset = self.header("x-ratelimit-reset").or(self.header("ratelimit-reset"));
        let reset =
            if self.is_out_of_requests() { reset.and_then(|it| it.parse().ok()) } else { None };
        let end = time("retry-after").map(|it| it.as_second()).or(reset);
        let until_end = end.zip(time("date")).map(|(end, now): (i64, _)| {
            // Both are rounded to whole seconds.
            end.saturating_sub(now.as_second()).max(0).unsigned_abs() + 1
        });
        let told = self.header("retry-after").and_then(|it| it.parse().ok());
        told.or(until_end).unwrap_or(UNTOLD_WAIT_SECONDS)
    }
}

#[test]
fn a_limit_is_told_from_a_refusal_and_waited_for_as_told() {
    use ReplyKind::{Limited, Refused, Unknown};
    use serde::Deserialize;
    use serde_json::json;

    let (date, reset) = ("Thu, 01 Jan 2026 00:00:00 GMT", "1767225630");
    let quota =
        |left| json!({"date": date, "x-ratelimit-remaining": left, "x-ratelimit-reset": reset});
    for (status, headers, body, meaning) in [
        (429, json!({"Retry-After": "7"}), "", Limited(7)),
        (
            429,
            json!({"retry-after": "Thu, 01 Jan 2026 00:00:09 GMT", "date": date}),
            "",
            Limited(10),
        ),
        (
            429,
            json!({"retry-after": "Wed, 31 Dec 2025 00:00:00 GMT", "date": date}),
            "",
            Limited(1),
        ),
        (429, json!({"retry-after": "-1"}), "", Limited(60)),
        (403, quota("0"), "", Limited(31)),
        (403, quota("9"), "You have exceeded a secondary rate limit", Limited(60)),
        (403, quota("9"), "Resource not accessible by integration", Refused),
        (422, json!({}), "was submitted too quickly", Limited(60)),
        (408, json!({}), "", Unknown),
        (502, json!({}), "", Unknown),
    ] {
        let reply = json!({"step": "", "status": status, "headers": headers, "body": body});
        assert_eq!(Reply::deserialize(&reply).unwrap().kind(), meaning, "{reply}");
    }
}
