//! The formats of documents, as `schema` lists them.

use schemars::Schema;

/// A format's name, and its schema: [`as_read`](crate::operation::as_read) or
/// [`as_written`](crate::operation::as_written) of the type that describes it, as in
/// `("findings", as_written::<Findings>)`. The type's doc comment is the format's description.
pub(super) type Format = (&'static str, fn() -> Schema);

pub(super) const FORMATS: &[Format] = &[];
