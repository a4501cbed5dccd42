//! The query APIs of tracing backends. Each caps its replies, and none pages reliably, so `sweep` splits
//! the time range until nothing is cut off. An API is one module and one row of [`identify`].

mod jaeger;
mod skywalking;
mod sweep;
mod tempo;
mod zipkin;

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    iter,
    sync::{Mutex, OnceLock, PoisonError},
    time::Duration,
};

use jiff::Timestamp;
use model::{Slug, Time, TimeRange, Warning};

use super::{
    GLANCE, Lag, Result, StoreFacts, StoreOptions,
    error::Problem,
    fan_out::{Drain, Outlet},
    http::Http,
};
use crate::{
    ReadOptions,
    workers::{Origin, lock},
};
use sweep::Sweep;

/// The limit of a search that only shows whether there are traces, and of when. Zipkin filters
/// after it has applied the limit, so a very low one could leave nothing.
const SAMPLE: usize = 500;
/// These backends serve people at the same time, and fetch whole traces for each request.
const THREADS: usize = 4;
/// The longest range of one search. Backends name each day's index in a URL, or refuse long ranges.
const DAY: Duration = Duration::from_secs(24 * 3600);
const DEFAULT_DAYS: u32 = 7;
/// How far a store's clock may be ahead of ours before an open range misses its latest spans.
const CLOCK_SLACK: Duration = Duration::from_secs(3600);

pub(super) trait Api: Sync {
    /// Its product and layout, and whatever else it told when it was identified.
    fn facts(&self) -> StoreFacts;

    /// The unit of a search's times.
    fn tick(&self) -> Duration;

    /// How long it takes to show a span.
    fn lag(&self) -> Lag {
        Lag::USUAL
    }

    /// The time from which it must not be searched, if there is one.
    fn horizon(&self) -> Time {
        Time::MAX
    }

    /// The services, where a search must name one.
    fn services(&self) -> Vec<String> {
        vec![String::new()]
    }

    /// Called once before `range` is searched.
    fn prepare(&self, _range: TimeRange, _notices: &mut Vec<Warning>) {}

    /// Up to `limit` traces in `range`, whose ends are whole ticks.
    fn search(&self, service: &str, range: TimeRange, limit: usize) -> Result<Answer>;

    /// The JSON of a trace of which the searches of `range` gave only the id, and the `listed` parts.
    fn trace(&self, id: &str, _listed: &BTreeSet<Part>, _range: TimeRange) -> Result<Vec<u8>> {
        unreachable!("the searches that listed {id} give whole traces")
    }

    /// Called once all traces in `range` have gone to the workers.
    fn finish(
        &self,
        _range: TimeRange,
        _options: &StoreOptions,
        _drain: &mut Drain<'_, '_>,
        _notices: &mut Vec<Warning>,
    ) -> Result<()> {
        Ok(())
    }
}

/// What one search gave.
#[derive(Default)]
pub(super) struct Answer {
    finds: Vec<Find>,
    /// Whether it reached a limit that we know of.
    full: bool,
    /// Services that the traces show, where a search must name one.
    services: BTreeSet<String>,
}

/// A trace, or a piece of one.
struct Find {
    parts: Vec<Part>,
    period: Option<TimeRange>,
    content: Content,
}

enum Content {
    /// A document that the workers can decode.
    Json(String),
    /// The id by which to fetch the trace.
    Listed(String),
}

/// Tells a span, a segment or a listed trace from every other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Part(u64);

impl Part {
    fn of(identity: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        identity.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// From the first to the last of some starts, in microseconds.
fn period_of(starts: impl IntoIterator<Item = i64>) -> Option<TimeRange> {
    let instants = starts.into_iter().filter(|&start| start > 0).map(Time::from_micros);
    let instant = |start: Time| TimeRange { start, end: start.plus(Duration::from_micros(1)) };
    instants.map(instant).reduce(TimeRange::hull)
}

pub(super) fn identify<'a>(
    http: &'a Http,
    options: &ReadOptions,
) -> Result<Option<Box<dyn Api + 'a>>> {
    type Probe = for<'a> fn(&'a Http, &ReadOptions) -> Result<Option<Box<dyn Api + 'a>>>;
    let probes: [Probe; 4] = [jaeger::probe, zipkin::probe, tempo::probe, skywalking::probe];
    probes.iter().find_map(|probe| probe(http, options).transpose()).transpose()
}

pub(super) fn read(
    http: &Http,
    api: &dyn Api,
    options: &ReadOptions,
    drain: &mut Drain<'_, '_>,
    notices: &mut Vec<Warning>,
) -> Result<StoreFacts> {
    let horizon = api.horizon();
    let searchable = |range: TimeRange| TimeRange { end: range.end.min(horizon), ..range };
    let range = searchable(whole_ticks(bounded(http, options, notices), api.tick()));
    api.prepare(range, notices);
    let origin = Origin::new(format!("a reply of {}", http.name), None);
    let pour = |json: &[u8], outlet: &Outlet<'_>| {
        let poured = outlet.pour(json).map(drop);
        poured
            .map_err(|fault| http.error(Problem::Partial, fault.into_error("a reply").to_string()))
    };

    let harvest = Mutex::new(Harvest {
        services: api.services().into_iter().collect(),
        ..Harvest::default()
    });
    let (mut swept, fruitful) = (BTreeSet::new(), OnceLock::new());
    // A list of services can lack some, and their traces lead to further ones.
    while lock(&harvest).services != swept {
        let services: Vec<_> = lock(&harvest).services.difference(&swept).cloned().collect();
        let tasks: Vec<_> = services
            .iter()
            .flat_map(|service| days(range).map(move |day| (service, day)))
            .collect();
        drain.run(&origin, (&tasks, THREADS), None, |&(service, day), outlet| {
            let mut search = |range, limit| {
                let answer = if outlet.is_stopped() {
                    Answer::default()
                } else {
                    api.search(service, range, limit)?
                };
                let json = lock(&harvest).take_in(&answer);
                pour(json.as_bytes(), outlet).map(|()| answer)
            };
            if Sweep::new(http, api.tick(), &mut search).cover(day)? {
                fruitful.get_or_init(|| (service.clone(), day));
            }
            Ok(())
        })?;
        swept.extend(services);
    }

    // A store that has lost its storage may answer every search with no trace and no error. Had it
    // done so for the later days or services, they would only seem empty.
    if let Some((service, day)) = fruitful.get() {
        let again = api.search(service, *day, SAMPLE)?;
        if again.finds.is_empty() && !again.full {
            return Err(sweep::turned_blank(http, *day));
        }
    }

    let Harvest { listed, seen, period, .. } =
        harvest.into_inner().unwrap_or_else(PoisonError::into_inner);
    let listed: Vec<_> = listed.into_iter().collect();
    drain.run(&origin, (&listed, THREADS), None, |(id, parts), outlet| {
        pour(&api.trace(id, parts, range)?, outlet)
    })?;
    api.finish(range, &options.store, drain, notices)?;

    let before = TimeRange { start: range.start.minus(DAY), end: range.start };
    let after = TimeRange { start: range.end, end: range.end.plus(DAY) };
    let nearby = iter::once(before).chain(period.is_none().then_some(after)).map(searchable);
    let nearby = nearby.filter(|day| day.start < day.end && !options.store.is_peek);
    let held = nearby.filter_map(|day| sample(api, day)).chain(period).reduce(TimeRange::hull);
    let records = (seen.len() + listed.len()) as u64;
    Ok(StoreFacts { name: http.name.clone(), asked: Some(range), records, held, ..api.facts() })
}

/// What the searches have given so far. They overlap, and the workers get each trace once.
#[derive(Default)]
struct Harvest {
    seen: HashSet<u64>,
    listed: BTreeMap<String, BTreeSet<Part>>,
    services: BTreeSet<String>,
    period: Option<TimeRange>,
}

impl Harvest {
    /// The documents that are new. A trace that has grown since it was last seen is new again.
    fn take_in(&mut self, answer: &Answer) -> String {
        self.services.extend(answer.services.iter().cloned());
        let mut lines = String::new();
        for Find { parts, period, content } in &answer.finds {
            self.period = self.period.into_iter().chain(*period).reduce(TimeRange::hull);
            match content {
                Content::Listed(id) => self.listed.entry(id.clone()).or_default().extend(parts),
                Content::Json(json) => {
                    if self.seen.insert(parts.iter().fold(0, |sum, part| part.0.wrapping_add(sum)))
                    {
                        lines.extend([json.as_str(), "\n"]);
                    }
                }
            }
        }
        lines
    }
}

/// The times of some traces in `range`. They only explain a result, so a failure is skipped.
fn sample(api: &dyn Api, range: TimeRange) -> Option<TimeRange> {
    api.services().iter().find_map(|service| {
        let finds = api.search(service, range, SAMPLE).ok()?.finds;
        finds.iter().filter_map(|find| find.period).reduce(TimeRange::hull)
    })
}

/// The range to search, since none of these APIs can be asked for everything.
fn bounded(http: &Http, options: &ReadOptions, notices: &mut Vec<Warning>) -> TimeRange {
    let now = Time::from(Timestamp::now());
    let given = options.range.unwrap_or(TimeRange { start: Time::MIN, end: Time::MAX });
    let end =
        if given.end == Time::MAX { now.max(given.start).plus(CLOCK_SLACK) } else { given.end };
    if given.start != Time::MIN {
        return TimeRange { start: given.start, end };
    }
    if options.store.glance {
        return TimeRange { start: end.min(now).minus(GLANCE), end };
    }
    notices.push(Warning::new(
        Slug::StoreRangeAssumed,
        format!(
            "{} must be asked for a time range; the last {DEFAULT_DAYS} days were read",
            http.name
        ),
        "give test reports that have times, or --since",
    ));
    TimeRange { start: end.min(now).minus(DAY * DEFAULT_DAYS), end }
}

fn whole_ticks(range: TimeRange, tick: Duration) -> TimeRange {
    let floor = |time: Time| {
        let beyond = u128::try_from(time.micros()).unwrap_or(0) % tick.as_micros();
        time.minus(Duration::from_micros(beyond.try_into().unwrap_or(0)))
    };
    let end = range.end.plus(tick).minus(Duration::from_micros(1));
    TimeRange { start: floor(range.start.max(Time::from_micros(0))), end: floor(end) }
}

fn days(range: TimeRange) -> impl Iterator<Item = TimeRange> {
    let starts = iter::successors(Some(range.start), |start| Some(start.plus(DAY)));
    let starts = starts.take_while(move |&start| start < range.end);
    starts.map(move |start| TimeRange { start, end: start.plus(DAY).min(range.end) })
}
