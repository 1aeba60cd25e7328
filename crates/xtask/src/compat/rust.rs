//! The public Rust API, from rustdoc's JSON.

use std::collections::HashSet;

use anyhow::{Context, Result};
use public_api::tokens::Token;
use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, StructKind};
use xshell::{Shell, cmd};

use super::Surface;
use crate::workspace;

const CRATES: [&str; 3] = ["reviewproof-core", "reviewproof-git", "reviewproof"];

pub(super) fn surface(shell: &Shell) -> Result<Surface> {
    // The same packages as everywhere else, so that the dependencies are those that clippy checked.
    let packages = CRATES.map(|name| format!("--package={name}"));
    cmd!(shell, "cargo doc {packages...} --lib --no-deps --locked --quiet")
        .env("RUSTDOC", shell.current_dir().join("compat/rustdoc.sh"))
        .env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json")
        .run()?;

    let (folder, mut surface) = (workspace::target(shell)?.join("doc"), Surface::default());
    for name in CRATES {
        let path = folder.join(name.replace('-', "_")).with_extension("json");
        let docs: Crate = serde_json::from_str(&shell.read_file(&path)?).context(
            "this rustdoc writes another format: update `public-api` and `rustdoc-types`",
        )?;
        let api = public_api::Builder::from_rustdoc_json(&path).omit_blanket_impls(true).build()?;
        let implied = methods_of_trait_impls(&docs);
        for item in api.items().filter(|item| !implied.contains(&item.id())) {
            let line = render(&item.tokens().collect::<Vec<_>>());
            if !is_incidental(&line) {
                surface.offer(&line);
            }
            let members =
                docs.index.get(&item.id()).into_iter().flat_map(|it| closed_members(it, &docs));
            members.for_each(|member| surface.demand(&line, member));
        }
    }
    Ok(surface)
}

/// An `impl Trait for Type` already promises them.
fn methods_of_trait_impls(docs: &Crate) -> HashSet<&Id> {
    let members = docs.index.values().flat_map(|item| match &item.inner {
        ItemEnum::Impl(block) if block.trait_.is_some() => &block.items[..],
        _ => &[],
    });
    let is_method = |item: &Item| matches!(item.inner, ItemEnum::Function(_));
    members.filter(|id| docs.index.get(id).is_some_and(is_method)).collect()
}

/// The item's own path is kept. Other types go by their names, since their modules may be private.
fn render(tokens: &[&Token]) -> String {
    let text = |token: &&Token| token.text().to_owned();
    let is_impl = tokens.iter().take(3).any(|token| token.text() == "impl");
    let own_path_ends =
        tokens.iter().position(|token| ["(", "<", ":", "="].contains(&token.text()));
    let kept = if is_impl { 0 } else { own_path_ends.unwrap_or(tokens.len()) };

    let mut line: String = tokens[..kept].iter().map(text).collect();
    let mut rest = tokens[kept..].iter().peekable();
    while let Some(token) = rest.next() {
        let is_module = matches!(token, Token::Identifier(_))
            && rest.next_if(|next| next.text() == "::").is_some();
        if !is_module {
            line += token.text();
        }
    }
    line
}

/// Markers that only the compiler names, and what a type does not implement, promise nothing.
fn is_incidental(line: &str) -> bool {
    let markers = [" !", " Freeze for ", " StructuralPartialEq for ", " UnsafeUnpin for "];
    markers.iter().any(|marker| line.contains(marker))
}

/// The members that a user must name all of: to build or match a type, or to implement a trait.
fn closed_members<'a>(item: &'a Item, docs: &'a Crate) -> impl Iterator<Item = &'a str> {
    let members: &[Id] = match &item.inner {
        _ if item.attrs.contains(&Attribute::NonExhaustive) => &[],
        ItemEnum::Enum(it) => &it.variants,
        ItemEnum::Trait(it) => &it.items,
        ItemEnum::Struct(it) => match &it.kind {
            StructKind::Plain { fields, has_stripped_fields: false } => fields,
            _ => &[],
        },
        _ => &[],
    };
    let has_default =
        |member: &Item| matches!(&member.inner, ItemEnum::Function(it) if it.has_body);
    let members = members.iter().filter_map(|id| docs.index.get(id));
    members.filter(move |member| !has_default(member)).filter_map(|member| member.name.as_deref())
}
