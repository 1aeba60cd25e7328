//! What the npm package exports: at run time, in its manifest and in its types.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::Surface;
use crate::workspace;

const LIST_EXPORTS: &str = r#"
import * as imported from "reviewproof";
import { createRequire } from "node:module";
const require = createRequire(`${process.cwd()}/`);
const { bin, exports } = require("reviewproof/package.json");
const groups = { import: imported, require: require("reviewproof"), bin, exports };
for (const [group, members] of Object.entries(groups)) {
  // Only later versions of Node add this name.
  for (const name of Object.keys(members)) if (name !== "module.exports") console.log(group, name);
}
"#;

const SIGNATURES: [&str; 3] =
    ["index.d.ts", "generated/functions.d.ts", "generated/operations.d.ts"];

pub(super) fn surface(shell: &Shell, built: &Path) -> Result<Surface> {
    workspace::place_addon(shell, built)?;
    let mut surface = Surface::default();
    let exports = cmd!(shell, "node --input-type=module --eval {LIST_EXPORTS}").read()?;
    exports.lines().for_each(|export| surface.offer(export));

    for file in SIGNATURES {
        add_declarations(&mut surface, &shell.read_file(format!("bindings/node/{file}"))?);
    }
    // These types' fields come from the schemas, which have their own record.
    for line in shell.read_file("bindings/node/generated/types.d.ts")?.lines() {
        exported_name(line).into_iter().for_each(|name| surface.offer(format!("type {name}")));
    }
    Ok(surface)
}

/// Each line of code, under the name that it helps to declare.
fn add_declarations(surface: &mut Surface, file: &str) {
    let mut owner = None;
    for line in file.lines().map(str::trim).filter(|line| !line.starts_with(['/', '*'])) {
        if line.starts_with("export ") {
            owner = exported_name(line);
            surface.offer(line);
        } else if let Some(owner) = owner.filter(|_| line.contains(char::is_alphabetic)) {
            surface.offer(format!("in {owner}: {line}"));
        }
    }
}

fn exported_name(line: &str) -> Option<&str> {
    let words = line.strip_prefix("export ")?.trim_start_matches("abstract ");
    words.split([' ', '(', '<', ':']).nth(1)
}
