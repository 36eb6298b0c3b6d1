//! Reading and writing the JSON that every generator takes.

mod settings;
mod whole;

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use self::settings::settings;
pub(crate) use self::whole::whole;
use crate::error::check_range;
use crate::{InvalidValue, JobError};

const MAX_BYTES: usize = 16 << 20;
/// How much of the text at a mistake is quoted, in characters.
const QUOTED: usize = 24;

/// The methods by which a recipe is read and written.
macro_rules! json_methods {
    () => {
        /// Reads at most 16 MiB of JSON. An unknown key is an error that names it.
        pub fn from_json(bytes: &[u8]) -> Result<Self, crate::RecipeError> {
            crate::recipe::from_json(bytes)
        }

        /// The recipe as JSON.
        pub fn to_json(&self) -> String {
            crate::recipe::to_json(self)
        }

        /// The JSON Schema of such recipes.
        pub fn schema() -> String {
            crate::recipe::to_json(&schemars::schema_for!(Self))
        }
    };
}
pub(crate) use json_methods;

/// Why a recipe could not be read or built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeError {
    /// The text is not a recipe, or one of its entries is refused. The message says where.
    #[error("{0}")]
    Malformed(String),
    /// A setting is out of range.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    /// A file that the recipe names cannot be used.
    #[error("{path}: {cause}")]
    File {
        /// The file, as the recipe names it.
        path: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The cancel flag was set.
    #[error("cancelled")]
    Cancelled,
}

impl From<JobError> for RecipeError {
    fn from(error: JobError) -> Self {
        match error {
            JobError::Invalid(invalid) => Self::Invalid(invalid),
            JobError::Cancelled => Self::Cancelled,
        }
    }
}

impl RecipeError {
    pub(crate) fn file(path: &str, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }

    /// Says which entry of a list was refused.
    pub(crate) fn in_entry(list: &str, index: usize, cause: InvalidValue) -> Self {
        Self::Malformed(format!("{list}[{index}]: {cause}"))
    }
}

/// The format's version, which is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Version(
    #[schemars(range(min = 1, max = 1))]
    #[serde(deserialize_with = "readable_version")]
    u32,
);

impl Default for Version {
    fn default() -> Self {
        Self(1)
    }
}

pub(crate) fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, RecipeError> {
    check_range("the recipe's size in bytes", bytes.len(), 0..=MAX_BYTES)?;
    from_versioned_json(bytes)
}

fn readable_version<'de, D: Deserializer<'de>>(reader: D) -> Result<u32, D::Error> {
    let version = whole(reader)?;
    (version == 1).then_some(version).ok_or_else(|| D::Error::custom("it must be 1"))
}

pub(crate) fn from_versioned_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, RecipeError> {
    let text = decode(bytes).map_err(RecipeError::Malformed)?;
    let mut reader = serde_json::Deserializer::from_str(&text);
    let value =
        serde_path_to_error::deserialize(&mut reader).map_err(|error| refusal(&error, &text))?;
    reader.end().map_err(|error| RecipeError::Malformed(explain(&error, &text)))?;
    Ok(value)
}

/// Reads UTF-8, or UTF-16 with a byte-order mark as Windows tools write it.
pub(crate) fn decode(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged { Err("the text is not UTF-8".into()) } else { Ok(text) }
}

fn refusal(error: &serde_path_to_error::Error<serde_json::Error>, text: &str) -> RecipeError {
    #[derive(Deserialize)]
    struct Header {
        #[serde(deserialize_with = "whole")]
        version: u32,
    }
    // The version comes first, since a later one's keys would read as misspellings.
    if let Ok(Header { version: version @ (0 | 2..) }) = serde_json::from_str(text) {
        return InvalidValue::new("version", version, "1 in this release of Groundwork").into();
    }
    let cause = explain(error.inner(), text);
    RecipeError::Malformed(match &*error.path().to_string() {
        "." | "?" => cause,
        path => format!("{path}: {cause}"),
    })
}

/// serde's message without Rust's names for types. A mistake of syntax is quoted.
pub(crate) fn explain(error: &serde_json::Error, text: &str) -> String {
    let message = error.to_string().replace("expected f64", "expected a number");
    let message = message.replace("expected f32", "expected a number");
    let message = message.replace("expected struct ", "expected an object of ");
    let line = text.lines().nth(error.line().saturating_sub(1)).filter(|_| error.is_syntax());
    let rest = line.map(|line| &line[line.floor_char_boundary(error.column().saturating_sub(1))..]);
    match rest.map(|rest| String::from_iter(rest.chars().take(QUOTED))) {
        Some(found) => format!("{message}, where it has {found:?}"),
        None => message,
    }
}

/// Reads a map and refuses a repeated key, where serde would keep the last.
pub(crate) fn unique_keys<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    reader: D,
) -> Result<BTreeMap<String, T>, D::Error> {
    struct Entries<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
        type Value = BTreeMap<String, T>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut map = BTreeMap::new();
            while let Some(key) = entries.next_key::<String>()? {
                if map.contains_key(&key) {
                    return Err(A::Error::custom(format_args!("duplicate key `{key}`")));
                }
                map.insert(key, entries.next_value()?);
            }
            Ok(map)
        }
    }

    reader.deserialize_map(Entries(PhantomData))
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("a recipe's keys are strings") + "\n"
}
