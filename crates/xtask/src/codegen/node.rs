//! The npm package's types, and its functions and methods for each operation.

use anyhow::Result;
use serde_json::Value;

use super::NOTICE;
use super::typescript::{Namespace, Side, comment};
use crate::catalog::{Catalog, Operation, text};

/// Declared in `index.d.ts`, which no generated type may collide with.
const HAND_WRITTEN: &[&str] = &[
    "Fetch",
    "FileUrl",
    "Folder",
    "Judge",
    "JudgedCheckRequest",
    "Model",
    "Options",
    "ReadFile",
    "PublishRequest",
    "Report",
    "Repository",
    "ReviewRequest",
    "ReviewproofError",
    "RunOptions",
    "RunResult",
];

/// What the wrappers of one operation say.
struct Signature<'a> {
    operation: &'a Operation,
    function: String,
    /// The request, as a TypeScript parameter.
    parameter: String,
    result: String,
}

pub(super) fn files(catalog: &Catalog) -> Result<Vec<(&'static str, String)>> {
    let mut types = Namespace::reserving(HAND_WRITTEN);
    let mut report = catalog.report.clone();
    report["title"] = "UntypedReport".into();
    types.add(Side::Written, &report)?;
    for operation in &catalog.operations {
        types.add(Side::Written, &operation.result)?;
    }
    let requests = catalog.operations.iter().map(|operation| &operation.request);
    for schema in catalog.documents.iter().chain(requests) {
        types.add(Side::Read, schema)?;
    }

    let signature = |operation| Signature::new(operation, &types);
    let signatures = catalog.operations.iter().map(signature).collect::<Result<Vec<_>>>()?;
    let each = |part: fn(&Signature<'_>) -> String| signatures.iter().map(part).collect::<String>();
    let files = [
        (
            "bindings/node/generated/types.d.ts",
            format!("import type {{ Input }} from \"../index.js\";\n{}", types.declarations()?),
        ),
        (
            "bindings/node/generated/operations.js",
            format!(
                "\"use strict\";\n\nexports.Operations = class Operations {{\n{}}};\n",
                each(methods)
            ),
        ),
        (
            "bindings/node/generated/operations.d.ts",
            format!(
                "import type {{ Report }} from \"../index.js\";\n\
                 import type * as types from \"./types.js\";\n\n\
                 /** The methods of a `Repository`. */\n\
                 export abstract class Operations {{\n{}}}\n",
                each(method_types)
            ),
        ),
        (
            "bindings/node/generated/functions.js",
            format!(
                "\"use strict\";\n\nconst {{ once }} = require(\"../lib/repository.js\");\n\n{}",
                each(functions)
            ),
        ),
        (
            "bindings/node/generated/functions.d.ts",
            format!(
                "import type {{ Options, Report }} from \"../index.js\";\n\
                 import type * as types from \"./types.js\";\n{}",
                each(|it| function_types(it, ", options?: Options"))
            ),
        ),
        (
            "bindings/wasm/generated/functions.mjs",
            format!("import {{ core }} from \"../lib/core.mjs\";\n\n{}", each(wasm_functions)),
        ),
        (
            "bindings/wasm/generated/functions.d.mts",
            format!(
                "import type * as types from \"../../node/generated/types.js\";\n\
                 import type {{ Report }} from \"../../node/index.js\";\n{}",
                each(|it| function_types(it, ""))
            ),
        ),
    ];
    Ok(files.map(|(path, code)| (path, format!("// {NOTICE}\n\n{code}"))).into())
}

impl<'a> Signature<'a> {
    fn new(operation: &'a Operation, types: &Namespace) -> Result<Self> {
        let required =
            operation.request["required"].as_array().is_some_and(|keys| !keys.is_empty());
        let request = types.outside_name(Side::Read, &operation.request)?;
        Ok(Self {
            operation,
            function: camel_case(&operation.name),
            parameter: format!("request{}: {request}", if required { "" } else { "?" }),
            result: types.outside_name(Side::Written, &operation.result)?,
        })
    }

    fn comment(&self, indent: &str) -> String {
        let request: &Value = &self.operation.request;
        comment(text(&request["description"]), indent)
    }
}

fn methods(Signature { operation, function, .. }: &Signature<'_>) -> String {
    let name = &operation.name;
    format!(
        "  {function}(request) {{ return this.call({name:?}, request); }}\n  \
         {function}Sync(request) {{ return this.callSync({name:?}, request); }}\n"
    )
}

fn method_types(signature: &Signature<'_>) -> String {
    let (Signature { function, parameter, result, .. }, doc) = (signature, signature.comment("  "));
    format!(
        "{doc}  {function}({parameter}): Promise<Report<{result}>>;\n\
         {doc}  {function}Sync({parameter}): Report<{result}>;\n"
    )
}

fn functions(Signature { function, .. }: &Signature<'_>) -> String {
    format!(
        "exports.{function} = async (request, options) => once(options).{function}(request);\n\
         exports.{function}Sync = (request, options) => once(options).{function}Sync(request);\n"
    )
}

fn wasm_functions(Signature { function, .. }: &Signature<'_>) -> String {
    format!(
        "export const {function} = (request) => core.{function}(request);\n\
         export const {function}Sync = (request) => core.{function}Sync(request);\n"
    )
}

fn function_types(signature: &Signature<'_>, options: &str) -> String {
    let (Signature { function, parameter, result, .. }, doc) = (signature, signature.comment(""));
    format!(
        "\n{doc}export function {function}({parameter}{options}): Promise<Report<{result}>>;\n\
         {doc}export function {function}Sync({parameter}{options}): Report<{result}>;\n"
    )
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}
