//! How a request is declared: once, for Rust, JSON, schemas, TypeScript and flags alike.

/// Declares a request. Its first fields are required, and are the arguments of its `new`. The
/// `optional` ones start at their default, and `..change` among them stands for the fields that name
/// a change. A field's doc comment is its description everywhere, and its `#[arg]` is for clap.
macro_rules! request {
    (
        $(#[$meta:meta])* pub struct $name:ident $required:tt
        optional { ..change, $($optional:tt)* } $($rest:tt)*
    ) => {
        request! {
            $(#[$meta])* pub struct $name $required optional {
                /// The revision that the change will merge into. The change is from their merge base.
                #[arg(long, value_name = "REV")]
                pub base: Option<String>,
                /// The commit under review; by default `HEAD`.
                #[arg(long, value_name = "REV")]
                pub head: Option<String>,
                /// End the change at the index. `base` is then `HEAD` by default.
                #[arg(long)]
                pub staged: bool,
                /// End the change at the files on disk, untracked ones too. `base` is then `HEAD` by default.
                #[arg(long)]
                pub worktree: bool,
                /// In place of `base` and a repository: a unified diff, or a forge's list of the files.
                #[arg(long, value_name = "FILE")]
                pub diff: Option<$crate::Input>,
                $($optional)*
            } $($rest)*
        }

        impl $name {
            fn named_change(&self) -> $crate::change::NamedChange<'_> {
                $crate::change::NamedChange {
                    forge: Default::default(),
                    base: self.base.as_deref(),
                    head: self.head.as_deref(),
                    staged: self.staged,
                    worktree: self.worktree,
                    diff: self.diff.as_ref(),
                }
            }
        }
    };
    (
        $(#[$meta:meta])* pub struct $name:ident { $(
            $(#[doc = $doc:literal])+ $(#[schemars $bounds:tt])? $(#[arg $arg:tt])? $(#[command $group:tt])?
            pub $field:ident: $kind:ident $(<$inner:ident>)?,
        )* } $(optional { $(
            $(#[doc = $optional_doc:literal])+ $(#[arg $optional_arg:tt])?
            pub $optional:ident: $optional_kind:ty,
        )* })? $(without $new:ident)?
    ) => {
        #[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[doc = $doc])+ $(#[schemars $bounds])?
                $(#[cfg_attr(feature = "clap", arg $arg)])? $(#[cfg_attr(feature = "clap", command $group)])?
                pub $field: $kind $(<$inner>)?,
            )*
            $($(
                $(#[doc = $optional_doc])+ #[serde(default)] $(#[cfg_attr(feature = "clap", arg $optional_arg)])?
                pub $optional: $optional_kind,
            )*)?
        }

        request!(@new $(without $new)? $name($($field: $kind $(<$inner>)?),*) $($($optional)*)?);
    };
    (@new without new $($_:tt)*) => {};
    (@new $name:ident($($field:ident: $kind:ident $(<$inner:ident>)?),*) $($optional:ident)*) => {
        impl $name {
            /// The request with only its required fields. Set any other on it.
            pub fn new($($field: request!(@argument $kind $(<$inner>)?)),*) -> Self {
                Self { $($field: $field.into(),)* $($optional: Default::default(),)* }
            }
        }
    };
    (@argument String) => { impl Into<String> };
    (@argument $kind:ty) => { $kind };
}
