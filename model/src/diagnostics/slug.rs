//! The form of the catalogue's rows, and the macro that turns them into [`Slug`](super::Slug).

/// One row of the catalogue of messages.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The name by which users and stored files know the message.
    pub slug: &'static str,
    /// The part of spancov that the message is about.
    pub topic: &'static str,
    /// What the message usually does to a command. The explanation names any exception.
    pub severity: Severity,
    /// What happened, what that does to the figure, and what to do.
    pub explanation: &'static str,
}

/// What a message does to a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The command stops, because no honest figure can be given.
    Error,
    /// A gate failed.
    Gate,
    /// The figure may be wrong in this direction.
    Warning(Bias),
    /// A way into a service is missing from the total.
    Unresolved,
    /// Something was assumed or skipped, and the figure is not in doubt.
    Notice,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Gate => "failed gate",
            Self::Warning(Bias::High) => "warning: the figure may be too high",
            Self::Warning(Bias::Low) => "warning: the figure may be too low",
            Self::Warning(Bias::Either) => "warning: the figure may be too high or too low",
            Self::Unresolved => "unresolved item: the total is short",
            Self::Notice => "notice",
        })
    }
}

/// Which way a warning's cause may bend the figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bias {
    /// The figure may be too high: the total is short, or requests count that should not.
    High,
    /// The figure may be too low: hits are missing.
    Low,
    /// The figure may be off in either direction.
    Either,
}

impl Bias {
    /// The direction of two causes together.
    #[must_use]
    pub fn combine(self, other: Self) -> Self {
        if self == other { self } else { Self::Either }
    }

    /// Whether the true figure may be lower than the one shown, so that no gate can pass on it.
    pub fn may_be_too_high(self) -> bool {
        self != Self::Low
    }
}

/// Defines `Slug` from the rows of the catalogue. A row's doc comment is its explanation.
macro_rules! catalogue {
    ($($topic:literal {
        $($(#[doc = $line:literal])+ $name:ident = $slug:literal, $severity:expr;)*
    })*) => {
        use super::slug::{
            Bias::{Either, High, Low},
            Entry,
            Severity::{Error, Gate, Notice, Unresolved, Warning},
        };

        /// The name of a message. Files store its text, and readers keep texts that they do not know.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Slug {
            $($(#[doc = concat!("`", $slug, "`")] $name,)*)*
        }

        const ENTRIES: &[Entry] = &[$($(Entry {
            slug: $slug,
            topic: $topic,
            severity: $severity,
            explanation: concat!($($line),+).trim_ascii_start(),
        },)*)*];

        impl Slug {
            /// Every message, in the order of the catalogue.
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];

            /// Its row of the catalogue.
            pub const fn entry(self) -> &'static Entry {
                &ENTRIES[self as usize]
            }

            /// Its text, such as `no-hits`.
            pub const fn as_str(self) -> &'static str {
                self.entry().slug
            }

            /// The message that has this text.
            pub fn parse(text: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|slug| slug.as_str() == text)
            }
        }

        impl std::fmt::Display for Slug {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        /// Stored findings hold their slug as text.
        impl PartialEq<Slug> for String {
            fn eq(&self, slug: &Slug) -> bool {
                self == slug.as_str()
            }
        }
    };
}

pub(super) use catalogue;
