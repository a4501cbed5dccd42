//! The macros by which the other files of this folder declare a type's JSON form.
//!
//! Each declaration becomes a private mirror of the working type, from which serde derives the
//! code (its `remote` feature). The compiler checks the mirror against the working type.

/// Declares structs that are stored as objects. Each field has one line, in the order of the file:
///
/// | Line | Written | If a file lacks it |
/// | --- | --- | --- |
/// | `required "name" = field: Type,` | Always | An error, unless it is an `Option` |
/// | `defaulted "name" = field: Type,` | Always | Its default |
/// | `optional "name" = field: Type,` | Unless it holds its default | Its default |
/// | `flattened field: Type,` | As its own fields, among this object's | |
/// | `unstored field: Type,` | Never | Its default |
macro_rules! objects {
    ($($name:ident { $($lines:tt)* })*) => { $(object!($name [] $($lines)*);)* };
}

/// Turns one line at a time into a field of the mirror, which grows between the square brackets.
macro_rules! object {
    ($name:ident [$($done:tt)*] required $key:literal = $field:ident: $type:ty, $($rest:tt)*) => {
        object!($name [$($done)* #[serde(rename = $key)] $field: $type,] $($rest)*);
    };
    ($name:ident [$($done:tt)*] defaulted $($rest:tt)*) => {
        object!($name [$($done)* #[serde(default)]] required $($rest)*);
    };
    ($name:ident [$($done:tt)*] optional $($rest:tt)*) => {
        object!($name [$($done)* #[serde(default, skip_serializing_if = "is_default")]] required $($rest)*);
    };
    ($name:ident [$($done:tt)*] flattened $field:ident: $type:ty, $($rest:tt)*) => {
        object!($name [$($done)* #[serde(flatten)] $field: $type,] $($rest)*);
    };
    ($name:ident [$($done:tt)*] unstored $field:ident: $type:ty, $($rest:tt)*) => {
        object!($name [$($done)* #[serde(skip)] $field: $type,] $($rest)*);
    };
    ($name:ident [$($done:tt)*]) => {
        mirror!($name, #[serde(expecting = "an object")] struct Stored { $($done)* });
    };
}

/// Declares enums that are stored as words. `#[serde(other)]` marks the variant that stands for any
/// word of a later version.
macro_rules! words {
    ($($name:ident { $($(#[$other:meta])? $word:literal = $variant:ident),* $(,)? })*) => {$(
        // A doc comment gives each word a schema of its own, which the manual can describe.
        mirror!($name, enum Stored { $(#[doc = $word] #[serde(rename = $word)] $(#[$other])? $variant,)* });
    )*};
}

/// Gives a type the form of its mirror, which must be named `Stored`. The mirror's names are those
/// of the JSON, so one that changes in the working type needs `#[serde(rename)]` here.
macro_rules! mirror {
    ($name:ident, $($mirror:tt)*) => {
        const _: () = {
            type Working = $name;

            #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
            #[serde(remote = "Working")]
            $($mirror)*

            form! {
                $name,
                write: Stored::serialize,
                read: Stored::deserialize,
                schema: <Stored as schemars::JsonSchema>::json_schema,
            }
        };
    };
}

/// Gives a type the form that three functions define.
macro_rules! form {
    ($name:ident, write: $write:expr, read: $read:expr, schema: $schema:expr,) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let write: fn(&Self, S) -> Result<S::Ok, S::Error> = $write;
                write(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read: fn(D) -> Result<Self, D::Error> = $read;
                read(deserializer)
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            #[inline] // Only tests ask for a schema, so no other build compiles this to code.
            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let schema: fn(&mut schemars::SchemaGenerator) -> schemars::Schema = $schema;
                schema(generator)
            }
        }
    };
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
