//! Enums whose variants users know by a word, in files and on the command line.

/// Defines an enum from its variants and their words. It gets `ALL`, `as_str`, `parse`, `Display`
/// and `FromStr`, all of which use those words. Reading ignores letter case.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every variant, in the order in which they are listed to users.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word by which users know it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The variant that has this word, in any letter case.
            pub fn parse(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.as_str().eq_ignore_ascii_case(word))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                Self::parse(word.trim())
                    .ok_or_else(|| format!("`{word}` is none of {}", [$($word),*].join(", ")))
            }
        }
    };
}

pub(crate) use named_enum;
