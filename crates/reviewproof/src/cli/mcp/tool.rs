//! What a tool is made of, and the schema and the faults of its arguments.

use serde_json::{Map, Value, json};

use super::call::{Call, Flow};
use super::schema;
use crate::operations::{FieldReader, request_faults};
use crate::{Diagnostic, OperationInfo, Result, codes};

pub(super) type Fields = Map<String, Value>;

pub(super) struct Tool {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) effect: Effect,
    pub(super) arguments: &'static [Argument],
    /// Runs its operations, and says what to do next.
    pub(super) run: fn(&mut Call<'_>) -> Flow<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Reads,
    /// It adds files that are named for their content.
    Adds,
    /// It replaces files, and twice is the same as once.
    Writes,
    /// It replaces files anew each time.
    Restarts,
}

/// The first four name an operation, and fields of its request.
pub(super) enum Argument {
    Optional(&'static str, &'static [&'static str]),
    /// Optional ones that their names, or another tool, describe well enough.
    Plain(&'static str, &'static [&'static str]),
    Required(&'static str, &'static [&'static str]),
    /// A document that the model writes, with its schema.
    Written(&'static str, &'static str, fn() -> Value),
    /// An optional one that the tool describes or reads itself.
    Own(&'static str, fn() -> Value),
    /// Stands for what an earlier call has kept. It has a name and a description.
    Handle(&'static str, &'static str),
}

impl Argument {
    fn operation(&self) -> Option<&'static str> {
        match *self {
            Self::Optional(name, _)
            | Self::Plain(name, _)
            | Self::Required(name, _)
            | Self::Written(name, ..) => Some(name),
            Self::Own(..) | Self::Handle(..) => None,
        }
    }

    fn names(&self) -> &[&'static str] {
        match self {
            Self::Optional(_, names) | Self::Plain(_, names) | Self::Required(_, names) => names,
            Self::Written(_, name, _) | Self::Own(name, _) | Self::Handle(name, _) => {
                std::slice::from_ref(name)
            }
        }
    }

    /// The schema of each of its [`names`](Self::names).
    fn schemas(&self) -> Result<Vec<Value>> {
        Ok(match *self {
            Self::Optional(operation, _)
            | Self::Plain(operation, _)
            | Self::Required(operation, _) => {
                let request = Value::from(OperationInfo::find(operation)?.request_schema());
                let is_described = !matches!(self, Self::Plain(..));
                self.names()
                    .iter()
                    .map(|name| schema::field(&request, name, is_described))
                    .collect()
            }
            Self::Written(.., document) | Self::Own(_, document) => vec![document()],
            Self::Handle(_, about) => vec![schema::of("string", about)],
        })
    }
}

impl Tool {
    pub(super) fn schema(&self) -> Result<Fields> {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for argument in self.arguments {
            let names = argument.names().iter().map(|name| (*name).to_owned());
            properties.extend(names.zip(argument.schemas()?));
            if !matches!(argument, Argument::Optional(..) | Argument::Plain(..) | Argument::Own(..))
            {
                required.extend(argument.names());
            }
        }
        Ok(schema::object(properties, &required))
    }

    /// The name of its argument that is a handle, if it has one.
    pub(super) fn handle(&self) -> Option<&'static str> {
        self.arguments.iter().find_map(|argument| match argument {
            Argument::Handle(name, _) => Some(*name),
            _ => None,
        })
    }

    /// All that is wrong with `arguments`. `is_file` says whether a text is the name of a file.
    pub(super) fn faults(
        &self,
        arguments: &Fields,
        is_file: impl Fn(&str) -> bool,
    ) -> Result<Vec<Diagnostic>> {
        let reader = |name: &str| {
            let argument = self.arguments.iter().find(|it| it.names().contains(&name))?;
            match argument {
                // The request or the document that it goes into judges it.
                Argument::Own(..) => Some(FieldReader::ANY),
                _ => Some(OperationInfo::find(argument.operation()?).ok()?.reader()),
            }
        };
        let schema = Value::from(self.schema()?);
        let mut faults = request_faults(&schema, arguments, &reader);

        // It would be read as a document whose whole text is that name.
        let documents =
            arguments.iter().filter(|(name, _)| schema::is_document(&schema["properties"][name]));
        for (name, text) in documents.filter_map(|(name, value)| Some((name, value.as_str()?))) {
            if is_file(text) {
                let message =
                    format!("the field `{name}` has a file's name in place of its content");
                let help = format!("write {}", json!({"path": text}));
                faults.push(Diagnostic::new(codes::INVALID_ARGUMENT, message).help(help));
            }
        }
        Ok(faults)
    }
}
