//! What an operation is, and how one is called by name.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::TABLE;
use super::request_faults::{self, FieldReader};
use crate::text::{did_you_mean, quoted};
use crate::{Error, Host, Report, Result, codes};

/// A request. This trait is sealed.
pub trait Operation: DeserializeOwned + JsonSchema + Sealed {
    /// Its name, such as `derive-scope`.
    const NAME: &str;

    /// What it computes.
    type Output: Serialize + JsonSchema;

    /// Runs it. Faults in the input come back in the [`Report`]; an [`Error`] means that it could
    /// not check.
    fn run(&self, host: &dyn Host) -> Result<Report<Self::Output>>;
}

pub trait Sealed {}

/// One row of the table of operations.
#[derive(Debug)]
pub struct OperationInfo {
    name: &'static str,
    call: fn(&[u8], &dyn Host) -> Result<JsonReport>,
    reader: FieldReader,
    pub(super) request_schema: fn() -> Schema,
    pub(super) result_schema: fn() -> Schema,
}

type JsonReport = Report<Box<RawValue>>;

impl OperationInfo {
    pub(super) const fn of<O: Operation>() -> Self {
        Self {
            name: O::NAME,
            call: call::<O>,
            reader: reader::<O>(),
            request_schema: as_read::<O>,
            result_schema: as_written::<O::Output>,
        }
    }

    /// Every operation.
    pub fn all() -> &'static [Self] {
        TABLE
    }

    /// The operation called `name`.
    pub fn find(name: &str) -> Result<&'static Self> {
        TABLE.iter().find(|operation| operation.name == name).ok_or_else(|| {
            let names: Vec<_> = TABLE.iter().map(Self::name).collect();
            let help = did_you_mean(name, &names)
                .unwrap_or_else(|| format!("use one of {}", names.join(", ")));
            let message = format!("there is no operation {}", quoted(name));
            Error::new(codes::UNKNOWN_OPERATION, message, help)
        })
    }

    /// Its name, such as `derive-scope`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Runs it on a request in JSON, and gives its result as JSON.
    pub fn call(&self, request: &[u8], host: &dyn Host) -> Result<Report<Box<RawValue>>> {
        (self.call)(request, host)
    }

    /// The JSON Schema of its request.
    pub fn request_schema(&self) -> Schema {
        (self.request_schema)()
    }

    /// What judges the values of its request's fields.
    #[doc(hidden)]
    pub fn reader(&self) -> FieldReader {
        self.reader
    }
}

/// The schema of a `T` that is read: an `Option` or a field with a default may be left out.
pub(super) fn as_read<T: JsonSchema>() -> Schema {
    generator(SchemaSettings::for_deserialize).into_root_schema_for::<T>()
}

/// The schema of a `T` that is written: only a field that may be skipped may be left out.
pub(super) fn as_written<T: JsonSchema>() -> Schema {
    generator(SchemaSettings::for_serialize).into_root_schema_for::<T>()
}

/// The variants of an enum exclude each other, so `anyOf` says as much as `oneOf`, and more of the
/// tools that constrain a model's output know it.
fn generator(direction: fn(SchemaSettings) -> SchemaSettings) -> SchemaGenerator {
    let any_of = RecursiveTransform(|schema: &mut Schema| {
        if schema.get("anyOf").is_none()
            && let Some(variants) = schema.remove("oneOf")
        {
            schema.insert("anyOf".into(), variants);
        }
    });
    direction(SchemaSettings::draft2020_12()).with_transform(any_of).into_generator()
}

/// Runs an `O` on a request in JSON. Unlike a row of the table, it links no other operation.
pub fn call<O: Operation>(request: &[u8], host: &dyn Host) -> Result<JsonReport> {
    let mut report = parse::<O>(request)?.run(host)?;
    let result =
        report.result.take().map(|result| serde_json::value::to_raw_value(&result)).transpose();
    let result =
        result.map_err(|error| Error::new(codes::INTERNAL, error.to_string(), "report this"))?;
    Ok(Report { result, ..report.map(|_| Box::default()) })
}

/// The request that `json` is, or every fault of it.
pub fn parse<O: Operation>(json: &[u8]) -> Result<O> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    serde_json::from_slice(json).map_err(|first| {
        request_faults::refusal(O::NAME, reader::<O>(), as_read::<O>, json, &first)
    })
}

const fn reader<O: Operation>() -> FieldReader {
    FieldReader(|json| serde_json::from_slice::<O>(json).err())
}
