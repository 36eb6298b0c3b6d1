//! Settings that state their defaults and ranges once, for Rust, JSON and the schema.

/// Declares a struct of settings, each with its default and, for a number, its range.
macro_rules! settings {
    ($(#[$about:meta])* $name:ident {
        $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr $(, $low:literal to $high:literal)?;)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[$doc])*
                $(#[doc = concat!("From ", $low, " to ", $high, ".")] #[schemars(range(min = $low, max = $high))])?
                pub $field: $type,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }

        impl $name {
            pub(crate) fn check_ranges(&self) -> Result<(), crate::InvalidValue> {
                $($(crate::error::check_range(stringify!($field), self.$field, $low..=$high)?;)?)*
                Ok(())
            }
        }
    };
}
pub(crate) use settings;
