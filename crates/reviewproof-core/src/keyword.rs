//! Enums whose values are fixed words.

use crate::text::{did_you_mean, one_of, quoted};

/// A text that is not a value of the type asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

pub(crate) trait Keyword: Copy + 'static {
    const VALUES: &[Self];
    const WORDS: &[&str];

    fn find(matches: impl Fn(&str) -> bool) -> Option<Self> {
        Self::WORDS
            .iter()
            .zip(Self::VALUES)
            .find(|(word, _)| matches(word))
            .map(|(_, value)| *value)
    }

    fn parse(text: &str) -> Result<Self, ParseError> {
        Self::find(|word| word == text).ok_or_else(|| none_of(Self::WORDS, text))
    }
}

fn none_of(words: &[&str], text: &str) -> ParseError {
    let hint = did_you_mean(text, words).map(|hint| format!("; {hint}")).unwrap_or_default();
    ParseError(format!("{} is not {}{hint}", quoted(text), one_of(words)))
}

/// Declares an enum together with its spelling, once for JSON, schemas, flags and messages.
macro_rules! keywords {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+
    }) => {
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash,
            serde::Serialize, serde::Deserialize, schemars::JsonSchema,
        )]
        $(#[$meta])*
        #[non_exhaustive]
        $vis enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// The word that stands for this value in documents and flags.
            $vis const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }
        }

        impl $crate::keyword::Keyword for $name {
            const VALUES: &[Self] = &[$(Self::$variant),+];
            const WORDS: &[&str] = &[$($word),+];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::ParseError;

            fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
                $crate::keyword::Keyword::parse(text)
            }
        }
    };
}

/// Gives a type that has `Display` and `FromStr` its JSON form, a string, and its schema.
macro_rules! json_string {
    ($name:ident, $schema:tt) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(
                &self,
                to: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(
                from: D,
            ) -> std::result::Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(from)?
                    .parse()
                    .map_err(serde::de::Error::custom)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}
