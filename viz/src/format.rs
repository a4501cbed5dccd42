//! The formats and their names.

/// A form of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A report for the terminal.
    Text,
    /// The stored form.
    Json,
    /// A report for the browser, in one file.
    Html,
    /// The dependency graph as a picture.
    Svg,
    /// The dependency graph, for Markdown that draws Mermaid.
    Mermaid,
    /// The dependency graph, for Graphviz.
    Dot,
    /// The suite's percentage as an SVG badge.
    Badge,
    /// A badge for each service.
    Badges,
    /// A summary for a job or a pull request.
    Markdown,
    /// A row for each endpoint.
    Csv,
    /// JUnit XML, with a case for each endpoint.
    Junit,
    /// Cobertura XML, with the line of each mapping.
    Cobertura,
    /// SonarQube's generic coverage, with the line of each mapping.
    Sonar,
    /// Prometheus's text format.
    Prometheus,
    /// The JSON that shields.io makes a badge of.
    Shields,
    /// An OpenAPI document for each service.
    Openapi,
    /// Chosen tests as arguments of Maven.
    Maven,
    /// The same for Gradle.
    Gradle,
    /// The same for Cucumber's own command line.
    Cucumber,
    /// The same for pytest.
    Pytest,
    /// The same for Playwright.
    Playwright,
}

/// What a format may be asked to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The result of a scan.
    Inventory,
    /// The result of a measurement.
    Coverage,
    /// What changed between two of those.
    Diff,
    /// A series of measurements.
    Trend,
    /// Chosen tests.
    Selection,
    /// The calls that no test has seen fail.
    Faults,
    /// Why something is covered or not.
    Explanation,
    /// The tests to run for a change.
    Impact,
}

struct Facts {
    name: &'static str,
    extensions: &'static [&'static str],
    kinds: &'static [Kind],
}

impl Format {
    /// Every format, the default first.
    pub const ALL: &[Self] = &[
        Self::Text,
        Self::Json,
        Self::Html,
        Self::Svg,
        Self::Mermaid,
        Self::Dot,
        Self::Badge,
        Self::Badges,
        Self::Markdown,
        Self::Csv,
        Self::Junit,
        Self::Cobertura,
        Self::Sonar,
        Self::Prometheus,
        Self::Shields,
        Self::Openapi,
        Self::Maven,
        Self::Gradle,
        Self::Cucumber,
        Self::Pytest,
        Self::Playwright,
    ];

    fn facts(self) -> Facts {
        use Kind::{Coverage, Diff, Explanation, Faults, Impact, Inventory, Selection, Trend};
        let facts = |name, extensions, kinds| Facts { name, extensions, kinds };
        match self {
            Self::Text => facts(
                "text",
                &["txt"],
                &[Inventory, Coverage, Diff, Trend, Selection, Faults, Explanation, Impact],
            ),
            Self::Json => facts(
                "json",
                &["json"],
                &[Inventory, Coverage, Diff, Trend, Selection, Impact, Faults],
            ),
            Self::Html => facts("html", &["html", "htm"], &[Coverage, Trend]),
            Self::Svg => facts("svg", &["svg"], &[Coverage, Trend]),
            Self::Mermaid => facts("mermaid", &["mmd"], &[Coverage]),
            Self::Dot => facts("dot", &["dot", "gv"], &[Inventory, Coverage]),
            Self::Openapi => facts("openapi", &[], &[Inventory]),
            // Someone who asks for `.svg` expects the graph.
            Self::Badge => facts("badge", &[], &[Coverage]),
            Self::Badges => facts("badges", &[], &[Coverage]),
            Self::Markdown => facts("markdown", &["md"], &[Coverage, Diff, Trend, Faults]),
            Self::Csv => facts("csv", &["csv"], &[Coverage]),
            Self::Junit => facts("junit", &[], &[Coverage]),
            Self::Cobertura => facts("cobertura", &[], &[Coverage]),
            Self::Sonar => facts("sonar", &[], &[Coverage]),
            Self::Prometheus => facts("prometheus", &["prom"], &[Coverage]),
            Self::Shields => facts("shields", &[], &[Coverage]),
            Self::Maven => facts("maven", &[], &[Impact, Selection]),
            Self::Gradle => facts("gradle", &[], &[Impact, Selection]),
            Self::Cucumber => facts("cucumber", &[], &[Impact, Selection]),
            Self::Pytest => facts("pytest", &[], &[Impact, Selection]),
            Self::Playwright => facts("playwright", &[], &[Impact, Selection]),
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

    /// Whether it gives a file for each service.
    pub fn is_per_service(self) -> bool {
        matches!(self, Self::Openapi | Self::Badges)
    }

    /// Whether it can show that kind of subject.
    pub fn draws(self, kind: Kind) -> bool {
        self.facts().kinds.contains(&kind)
    }
}
