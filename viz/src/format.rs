//! The formats and their names.

/// A form of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A report for the terminal.
    Text,
    /// The stored form.
    Json,
    /// The dependency graph, for Graphviz.
    Dot,
    /// The suite's percentage as an SVG badge.
    Badge,
}

/// What a format may be asked to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The result of a scan.
    Inventory,
    /// The result of a measurement.
    Coverage,
}

struct Facts {
    name: &'static str,
    extensions: &'static [&'static str],
    kinds: &'static [Kind],
}

impl Format {
    /// Every format, the default first.
    pub const ALL: &[Self] = &[Self::Text, Self::Json, Self::Dot, Self::Badge];

    fn facts(self) -> Facts {
        const BOTH: &[Kind] = &[Kind::Inventory, Kind::Coverage];
        const COVERAGE: &[Kind] = &[Kind::Coverage];
        match self {
            Self::Text => Facts { name: "text", extensions: &["txt"], kinds: BOTH },
            Self::Json => Facts { name: "json", extensions: &["json"], kinds: BOTH },
            Self::Dot => Facts { name: "dot", extensions: &["dot", "gv"], kinds: COVERAGE },
            // Someone who asks for `.svg` expects the graph.
            Self::Badge => Facts { name: "badge", extensions: &[], kinds: COVERAGE },
        }
    }

    /// Its name after `-o`.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    /// The format of that name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// The format of files that end in `extension`, which has no dot.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| {
            format.facts().extensions.iter().any(|own| own.eq_ignore_ascii_case(extension))
        })
    }

    /// Whether it can show that kind of subject.
    pub fn draws(self, kind: Kind) -> bool {
        self.facts().kinds.contains(&kind)
    }
}
