//! The report for a browser: one file that needs no server and no network.
//!
//! The headline, the warnings and the table of services are markup. The script in `web/src` draws
//! every other view from the [`data`].

mod assets;
mod data;
mod depth;
mod lines;

use std::io::{self, Write};

use askama::Template;
use model::{ALL_TESTS_ID, Coverage, EndpointCoverage, Flag, Ratio, TestStatus, Time};

use crate::{
    Options, caveats,
    graph::Graph,
    remarks::handler_gaps,
    svg::Picture,
    words::{self, counted, grouped, percent},
};

pub(crate) fn write(coverage: &Coverage, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let graph = Graph::new(coverage);
    let (script, style) = (assets::script(), assets::style());
    let page = Page {
        coverage,
        policy: assets::policy(&script, &style),
        // In JSON, `<` occurs only inside strings, where it could end the script element.
        data: data::of(coverage, &graph, options).to_string().replace('<', r"\u003c"),
        picture: Picture::new(&graph),
        script,
        style,
    };
    page.write_into(out)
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
        let states = [
            ("covered", "covered", covered.saturating_sub(flagged)),
            ("error-only", "covered by errors only", flagged),
            ("turned-away", "turned away before the handler", turned_away),
            ("uncovered", "uncovered", total.saturating_sub(covered + turned_away)),
        ];
        let mut end = 0.0;
        let shares = states.into_iter().filter(|state| state.2 > 0).map(|(state, label, count)| {
            let (start, width) = (end, 100.0 * count as f64 / total as f64);
            end += width;
            Share { state, label, count: grouped(count), start, width }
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
        let Ratio { covered, total } = dependencies.ratio;
        tiles.extend((total > 0).then(|| Tile {
            label: "Calls",
            value: percent(dependencies.ratio),
            note: format!("{} of {} exercised", grouped(covered), grouped(total)),
            view: "calls",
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
        let tagged = coverage.tagged.filter(|_| !coverage.tagged_only);
        let tagged =
            tagged.map(|ratio| format!("By tagged requests alone: {} ({ratio}).", percent(ratio)));
        let handlers = coverage.endpoints.iter().flat_map(handler_gaps).count();
        let handlers = (handlers > 0).then(|| {
            format!("Not shown to have run: {} of covered endpoints.", counted(handlers, "handler"))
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
