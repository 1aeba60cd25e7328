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
use crate::{Error, Report, Result, codes};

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
    let request = request.strip_prefix("\u{feff}".as_bytes()).unwrap_or(request);
    let request: O = serde_json::from_slice(request)
        .map_err(|error| bad_request(O::NAME, &error.to_string()))?;
    let mut report = request.run_in(context)?;
    let result =
        report.result.take().map(|result| serde_json::value::to_raw_value(&result)).transpose();
    let result =
        result.map_err(|error| Error::new(codes::INTERNAL, error.to_string(), "report this"))?;
    let mut report = report.map(|_| Box::default());
    report.result = result;
    Ok(report)
}

fn bad_request(operation: &str, cause: &str) -> Error {
    const CODES: [(&str, crate::Code); 2] =
        [("missing field", codes::MISSING_ARGUMENT), ("unknown field", codes::UNKNOWN_ARGUMENT)];

    let code = CODES
        .iter()
        .find(|(start, _)| cause.starts_with(start))
        .map_or(codes::INVALID_ARGUMENT, |(_, code)| *code);
    let message = format!("the request for `{operation}` is wrong: {}", printable_line(cause));
    Error::new(code, message, format!("`reviewproof schema {operation}-request` shows its fields"))
}
