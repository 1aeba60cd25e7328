//! What an operation is, and how one is called by name.

use reviewproof_core::text::{did_you_mean, printable_line, quoted};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::context::Context;
use crate::operations::TABLE;
use crate::request::{self, Form, Reader};
use crate::{Diagnostic, Error, Report, Result, codes};

/// A request that [`Repository::run`](crate::Repository::run) takes. This trait is sealed.
pub trait Operation: DeserializeOwned + JsonSchema {
    /// Its name for [`Repository::call`](crate::Repository::call).
    const NAME: &str;

    /// What it computes.
    type Output: Serialize + JsonSchema;

    /// No other crate can name a `Context`, which seals the trait.
    #[doc(hidden)]
    fn run_in(&self, context: &Context<'_>) -> Result<Report<Self::Output>>;
}

type Call = fn(&Context<'_>, &[u8]) -> Result<Report<Box<RawValue>>>;

/// One row of the table of operations, from which every surface is made.
#[derive(Debug)]
pub struct OperationInfo {
    name: &'static str,
    call: Call,
    pub(crate) reader: Reader,
    pub(crate) request_schema: fn() -> Schema,
    pub(crate) result_schema: fn() -> Schema,
    #[cfg(feature = "cli")]
    pub(crate) command: crate::cli::Entry,
}

impl OperationInfo {
    pub(crate) const fn of<O: Operation>(
        #[cfg(feature = "cli")] command: crate::cli::Entry,
    ) -> Self {
        Self {
            name: O::NAME,
            call: call::<O>,
            reader: |json| serde_json::from_slice::<O>(json).map(drop),
            request_schema: as_read::<O>,
            result_schema: as_written::<O::Output>,
            #[cfg(feature = "cli")]
            command,
        }
    }

    /// Every operation.
    pub fn all() -> &'static [Self] {
        TABLE
    }

    /// Its name, such as `derive-scope`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn find(name: &str) -> Result<&'static Self> {
        TABLE.iter().find(|operation| operation.name == name).ok_or_else(|| {
            let names: Vec<_> = TABLE.iter().map(Self::name).collect();
            let help = did_you_mean(name, &names)
                .unwrap_or_else(|| format!("use one of {}", names.join(", ")));
            Error::new(
                codes::UNKNOWN_OPERATION,
                format!("there is no operation {}", quoted(name)),
                help,
            )
        })
    }

    pub(crate) fn call(
        &self,
        context: &Context<'_>,
        request: &[u8],
    ) -> Result<Report<Box<RawValue>>> {
        (self.call)(context, request)
    }

    /// Why `json` is no request, which serde has found at `first`.
    ///
    /// Callers take the last diagnostic for the cause, so the first fault is listed last.
    fn refusal(&self, json: &[u8], first: &serde_json::Error) -> Error {
        let form = Form { schema: &(self.request_schema)().into(), reader: &|_| Some(self.reader) };
        let fields = serde_json::from_slice(json);
        let mut faults = fields.map(|fields| form.faults(&fields)).unwrap_or_default();
        let code = request::code_of(first);
        // No field is to blame for bad syntax, or for a repeated key.
        let cause = match faults.first().is_some_and(|fault| fault.code == code) {
            true => faults.remove(0),
            false => {
                let cause = printable_line(&first.to_string()).into_owned();
                Diagnostic::new(code, format!("the request for `{}` is wrong: {cause}", self.name))
            }
        };
        let help = format!("`reviewproof schema {}-request` shows its fields", self.name);
        let helped = |it: Diagnostic| if it.help.is_some() { it } else { it.help(&help) };
        Error::from(helped(cause)).after(faults.into_iter().map(helped).collect())
    }
}

/// The schema of a `T` that is read: an `Option` or a field with a default may be left out.
pub(crate) fn as_read<T: JsonSchema>() -> Schema {
    schema::<T>(SchemaSettings::draft2020_12().for_deserialize())
}

/// The schema of a `T` that is written: only a field that may be skipped may be left out.
pub(crate) fn as_written<T: JsonSchema>() -> Schema {
    schema::<T>(SchemaSettings::draft2020_12().for_serialize())
}

/// The variants of an enum exclude each other, so `anyOf` says as much as `oneOf`, and more of the
/// tools that constrain a model's output know it.
fn schema<T: JsonSchema>(settings: SchemaSettings) -> Schema {
    let any_of = RecursiveTransform(|schema: &mut Schema| {
        if schema.get("anyOf").is_none()
            && let Some(variants) = schema.remove("oneOf")
        {
            schema.insert("anyOf".into(), variants);
        }
    });
    settings.with_transform(any_of).into_generator().into_root_schema_for::<T>()
}

fn call<O: Operation>(context: &Context<'_>, request: &[u8]) -> Result<Report<Box<RawValue>>> {
    let mut report = parse::<O>(request)?.run_in(context)?;
    let result =
        report.result.take().map(|result| serde_json::value::to_raw_value(&result)).transpose();
    let result =
        result.map_err(|error| Error::new(codes::INTERNAL, error.to_string(), "report this"))?;
    let mut report = report.map(|_| Box::default());
    report.result = result;
    Ok(report)
}

pub(crate) fn parse<O: Operation>(json: &[u8]) -> Result<O> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    serde_json::from_slice(json)
        .or_else(|error| Err(OperationInfo::find(O::NAME)?.refusal(json, &error)))
}
