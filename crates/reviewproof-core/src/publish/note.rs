//! Comments and reviews as a forge lists them, and which of them are ours. Anyone can write a marker, so only
//! the forge's word on who wrote a comment makes it count.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::findings::remember::marker::{hidden, hidden_after};
use crate::findings::remember::posted::Posted;
use crate::json;

const SIGNED: &str = "by:";

/// A comment or a review, of any forge.
#[derive(Deserialize)]
#[serde(try_from = "Map<String, Value>")]
pub(super) struct Note {
    pub(super) id: u64,
    /// The thread that it opens, if the forge's API can resolve that.
    pub(super) thread: Option<Thread>,
    fields: Map<String, Value>,
}

#[derive(Clone)]
pub(super) struct Thread {
    pub(super) id: String,
    pub(super) is_resolved: bool,
    /// Who resolved it last, if the forge says.
    pub(super) resolved_by: Option<String>,
    /// The token may resolve it if it is open, or open it if it is resolved.
    pub(super) may_change: bool,
}

impl TryFrom<Map<String, Value>> for Note {
    type Error = &'static str;

    fn try_from(fields: Map<String, Value>) -> Result<Self, Self::Error> {
        let id = fields.get("id").and_then(Value::as_u64).ok_or("a comment has no `id`")?;
        Ok(Self { id, thread: None, fields })
    }
}

impl Note {
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.as_str()
    }

    pub(super) fn number(&self, key: &str) -> Option<u64> {
        self.fields.get(key)?.as_u64()
    }

    pub(super) fn user(&self, key: &str) -> Option<&Value> {
        self.fields.get(key)
    }

    pub(super) fn set(&mut self, key: &str, value: Value) {
        self.fields.insert(key.to_owned(), value);
    }

    pub(super) fn is(&self, key: &str) -> bool {
        self.fields.get(key) == Some(&Value::Bool(true))
    }

    pub(super) fn body(&self) -> &str {
        self.text("body").unwrap_or_default()
    }

    /// It is a review that was never submitted, so only its author sees it.
    pub(super) fn is_draft(&self) -> bool {
        self.text("state") == Some("PENDING")
    }

    /// The name of the reviewer that signed it.
    pub(super) fn name(&self) -> Option<&str> {
        hidden_after(SIGNED, self.body())
    }

    pub(super) fn posted(&self) -> Posted {
        let field = |keys: &[&str]| {
            let (first, rest) = keys.split_first()?;
            let value = rest.iter().try_fold(self.fields.get(*first)?, |it, key| it.get(key))?;
            Some(match value {
                Value::String(text) => json::Value::String(text.into()),
                Value::Bool(flag) => json::Value::Bool(*flag),
                Value::Null => json::Value::Null,
                Value::Number(number) => json::Value::Number(number.as_f64()?),
                Value::Array(_) | Value::Object(_) => json::Value::Null,
            })
        };
        let mut posted = Posted::from_fields(self.body(), field);
        if let Some(thread) = &self.thread {
            posted.resolved_by = if thread.is_resolved { thread.resolved_by.clone() } else { None };
        }
        posted
    }
}

/// The account that posts, and which of its reviewers.
pub(super) struct Author<'a> {
    pub(super) account: String,
    pub(super) name: Option<&'a str>,
}

impl Author<'_> {
    /// The hidden line that tells its texts from those of the account's other reviewers.
    pub(super) fn signature(&self) -> String {
        self.name.map(|name| hidden(format_args!("{SIGNED}{name}"))).unwrap_or_default()
    }

    pub(super) fn is_user(&self, user: &Value) -> bool {
        login(user).is_some_and(|it| it.eq_ignore_ascii_case(&self.account))
    }

    pub(super) fn has_account_of(&self, note: &Note) -> bool {
        note.fields.get("user").or(note.fields.get("author")).is_some_and(|it| self.is_user(it))
    }

    pub(super) fn wrote(&self, note: &Note) -> bool {
        self.has_account_of(note) && note.name() == self.name
    }
}

pub(super) fn login(user: &Value) -> Option<&str> {
    user.get("login").or(user.get("username"))?.as_str()
}
