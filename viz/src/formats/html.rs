//! The report for a browser: one file that needs no server and no network.
//!
//! The headline, the warnings and the table of services are markup. The script in `web/src` draws
//! every other view from the [`data`].

mod assets;
mod columns;
mod data;
mod depth;
mod lines;

use std::io::{self, Write};

use askama::Template;
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, write::GzEncoder};
use model::{ALL_TESTS_ID, Coverage, EndpointCoverage, Flag, Ratio, TestStatus, Time};
use serde_json::Value;

use super::svg::Picture;
use crate::{
    graph::Graph,
    options::Options,
    wording::{self, caveats, counted, grouped, notes, percent},
};

pub(crate) fn write(coverage: &Coverage, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let graph = Graph::new(coverage);
    let mut picture = Picture::new(&graph);
    let lines = picture.take_lines();
    let (script, style) = (assets::script(), assets::style());
    let page = Page {
        coverage,
        policy: assets::policy(&script, &style),
        data: embedded(&data::of(coverage, &graph, &lines, options))?,
        picture,
        script,
        style,
    };
    page.write_into(out)
}

/// The data as the text of a script element: JSON, or where that is large, gzip in base64. A usual
/// report stays plain, so that a search of the file finds a name.
fn embedded(data: &Value) -> io::Result<String> {
    const MOST_PLAIN_BYTES: usize = 1_000_000;
    let json = data.to_string();
    if json.len() <= MOST_PLAIN_BYTES {
        // In JSON, `<` occurs only inside strings, where it could end the script element.
        return Ok(json.replace('<', r"\u003c"));
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(json.as_bytes())?;
    Ok(STANDARD.encode(encoder.finish()?))
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    coverage: &'a Coverage,
    policy: String,
    script: String,
    style: String,
    data: String,
    picture: Picture,
}

/// The endpoints in one state, and their stretch of the headline's bar in percent.
struct Share {
    state: &'static str,
    label: &'static str,
    count: String,
    start: f64,
    width: f64,
}

/// A figure beside the headline.
struct Tile {
    label: &'static str,
    value: String,
    note: String,
    view: &'static str,
}

impl Page<'_> {
    fn shares(&self) -> Vec<Share> {
        let Ratio { covered, total } = self.coverage.suite;
        let count = |is_counted: fn(&EndpointCoverage) -> bool| {
            Ratio::count(self.coverage.endpoints.iter().map(is_counted)).covered
        };
        let flagged = count(|endpoint| endpoint.covered && endpoint.flag.is_some());
        let turned_away = count(|endpoint| endpoint.flag == Some(Flag::TurnedAway));
        let sound = covered.saturating_sub(flagged);
        // The last stretch lies over the start of the one before it, of which it is a part.
        let states = [
            ("covered", "covered", 0, sound),
            ("error-only", "covered by errors only", sound, flagged),
            ("uncovered", "not covered", covered, total.saturating_sub(covered)),
            ("turned-away", "of them turned away before the handler", covered, turned_away),
        ];
        let scaled = |count: u64| 100.0 * count as f64 / total as f64;
        let shares =
            states.into_iter().filter(|state| state.3 > 0).map(|(state, label, start, count)| {
                Share {
                    state,
                    label,
                    count: grouped(count),
                    start: scaled(start),
                    width: scaled(count),
                }
            });
        shares.collect()
    }

    fn tiles(&self) -> Vec<Tile> {
        let Coverage { services, tests, dependencies, .. } = self.coverage;
        let serving =
            || services.iter().map(|service| service.ratio).filter(|ratio| ratio.total > 0);
        let untouched = serving().filter(|ratio| ratio.covered == 0).count();
        let with = |status| tests.iter().filter(|test| test.status == status).count();
        let mut tiles = vec![
            Tile {
                label: "Services",
                value: grouped(serving().count() as u64),
                note: if untouched == 0 {
                    "all reached".to_owned()
                } else {
                    format!("{untouched} not reached")
                },
                view: "services",
            },
            if matches!(&tests[..], [only] if only.id == ALL_TESTS_ID) {
                Tile {
                    label: "Tests",
                    value: "–".to_owned(),
                    note: "not told apart".to_owned(),
                    view: "tests",
                }
            } else {
                let note = match (with(TestStatus::Failed), with(TestStatus::Passed)) {
                    (0, 0) => "results unknown".to_owned(),
                    (0, passed) => format!("{} passed", grouped(passed as u64)),
                    (failed, _) => format!("{} failed", grouped(failed as u64)),
                };
                Tile { label: "Tests", value: grouped(tests.len() as u64), note, view: "tests" }
            },
        ];
        let ratios = [
            ("Calls", Some(dependencies.ratio), "in the code", "calls"),
            ("Front end", self.coverage.of_ui(), "in its reach", "services?way=browser"),
        ];
        tiles.extend(ratios.into_iter().filter_map(|(label, ratio, of, view)| {
            let ratio = ratio.filter(|ratio| ratio.total > 0)?;
            let note = format!("{} of {} {of}", grouped(ratio.covered), grouped(ratio.total));
            Some(Tile { label, value: percent(ratio), note, view })
        }));
        tiles
    }

    /// How the figure may be wrong, as a sentence.
    fn doubt(&self) -> Option<String> {
        caveats::doubt(self.coverage).map(|doubt| format!("This figure {doubt}."))
    }

    fn title(&self) -> String {
        let figure = percent(self.coverage.suite);
        caveats::with_doubt(format!("{figure} endpoint coverage"), self.coverage)
    }

    /// What changes the meaning of the headline.
    fn caveats(&self) -> Vec<String> {
        let coverage = self.coverage;
        let tagged =
            coverage.tagged.filter(|tagged| !coverage.tagged_only && *tagged != coverage.suite);
        let tagged = tagged
            .map(|ratio| format!("By requests with a test id: {} ({ratio}).", percent(ratio)));
        let handlers = coverage.endpoints.iter().flat_map(notes::handler_gaps).count();
        let handlers = (handlers > 0).then(|| {
            format!(
                "The traces do not show that {} of covered endpoints ran.",
                counted(handlers, "handler")
            )
        });
        (caveats::counting(coverage).into_iter().map(str::to_owned))
            .chain(tagged)
            .chain(handlers)
            .chain(caveats::inferred(coverage))
            .chain(caveats::untagged_by_name(coverage))
            .collect()
    }

    /// When the tests ran, and on which sources.
    fn origin(&self) -> String {
        let minute =
            |time: Time| time.to_string().replace('T', " ").chars().take(16).collect::<String>();
        let period =
            self.coverage.runs.iter().filter_map(|run| run.period).reduce(model::TimeRange::hull);
        let period = period.map(|period| {
            format!("Requests from {} to {} UTC", minute(period.start), minute(period.end))
        });
        let revision = self
            .coverage
            .revision
            .iter()
            .map(|id| format!("sources at {}", id.chars().take(10).collect::<String>()));
        let version = concat!("spancov ", env!("CARGO_PKG_VERSION")).to_owned();
        period.into_iter().chain(revision).chain([version]).collect::<Vec<_>>().join(" · ")
    }

    fn warnings(&self) -> String {
        counted(self.coverage.warnings.len(), "warning")
    }
}
