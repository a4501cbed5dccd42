//! What applies to all controllers of a program: conventional routes, a prefix, and the spelling
//! of names in paths.

use model::Method;

use super::endpoints::Paths;
use crate::{
    code::Site,
    dotnet::runtime::Program,
    eval::{Invocation, Value},
    models::{Methods, Reader},
};

const DEFAULT_PATTERN: &str = "{controller=Home}/{action=Index}/{id?}";
/// How deep inside a convention its prefix is sought.
const MAX_SEARCH_DEPTH: usize = 4;

#[derive(Default)]
pub(super) struct Conventions {
    pub(super) routes: Vec<ConventionalRoute>,
    /// What a convention puts before the route of every controller.
    pub(super) prefix: Option<String>,
    /// What a transformer puts between the words of `[controller]` and `[action]`.
    pub(super) separator: Option<char>,
    /// The conventions that change routes in some other way.
    pub(super) unknown: Vec<Site>,
}

/// A route such as `{controller=Home}/{action=Index}/{id?}`.
pub(super) struct ConventionalRoute {
    pub(super) site: Site,
    /// None if it is worked out at run time.
    pub(super) pattern: Option<String>,
    defaults: Vec<(String, String)>,
    /// The methods to which a constraint limits it.
    methods: Option<Vec<Method>>,
}

/// The names by which a conventional route finds an action.
pub(super) struct Names<'n> {
    pub(super) area: Option<&'n str>,
    pub(super) controller: &'n str,
    pub(super) action: &'n str,
}

impl Conventions {
    /// What a call of `Conventions.Add` adds.
    pub(super) fn added(
        program: Program<'_>,
        reader: &mut Reader<'_>,
        call: &Invocation<'_>,
    ) -> Self {
        let mut added = Self::default();
        let Some(convention) = call.arguments.positional.last() else { return added };
        if let Some(symbol) = reader
            .symbol(convention)
            .filter(|symbol| symbol.name.ends_with("RouteTokenTransformerConvention"))
        {
            let transformer = symbol
                .arguments
                .as_ref()
                .and_then(|arguments| arguments.positional.first().cloned());
            let own = transformer.and_then(|transformer| program.type_id(reader, &transformer));
            added.separator = own.map_or(Some('-'), |id| separator_of(program.text(id.file)));
        } else if let Some(id) = program.type_id(reader, convention)
            && program
                .solution
                .library_bases(id)
                .iter()
                .any(|(_, base)| base.name.ends_with("ModelConvention"))
            && program.lineage_has(id, "AttributeRouteModel")
        {
            let combines = program.lineage_has(id, ".Combine");
            added.prefix = combines.then(|| text_within(reader, convention, 0)).flatten();
            added.unknown.extend(added.prefix.is_none().then_some(call.site));
        }
        added
    }

    pub(super) fn merge(&mut self, Self { routes, prefix, separator, unknown }: Self) {
        self.routes.extend(routes);
        self.prefix = prefix.or(self.prefix.take());
        self.separator = separator.or(self.separator);
        self.unknown.extend(unknown);
    }

    /// The paths of an action without a route of its own. The first route that has the action's
    /// name in it gives the main one, and the methods if it limits them.
    pub(super) fn paths_of(&self, names: &Names<'_>) -> Option<(Paths, Option<&[Method]>)> {
        let is_general = |route: &&ConventionalRoute| {
            route.pattern.as_ref().is_some_and(|pattern| pattern.contains("{action"))
        };
        let (general, special): (Vec<_>, Vec<_>) = self.routes.iter().partition(is_general);
        let reaching = general
            .into_iter()
            .chain(special)
            .filter_map(|route| Some((route, route.paths_of(names)?)));
        let (routes, paths): (Vec<_>, Vec<_>) = reaching.unzip();
        let mut paths = paths.into_iter().flatten();
        Some((Paths { main: paths.next()?, others: paths.collect() }, routes[0].methods.as_deref()))
    }
}

impl ConventionalRoute {
    pub(super) fn of(reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Self> {
        let position = match call.name {
            "MapDefaultControllerRoute" | "UseMvcWithDefaultRoute" | "UseConfiguredEndpoints" => {
                return Some(Self {
                    site: call.site,
                    pattern: Some(DEFAULT_PATTERN.to_owned()),
                    defaults: Vec::new(),
                    methods: None,
                });
            }
            "MapControllerRoute" | "MapRoute" => 1,
            "MapAreaControllerRoute" | "MapAreaRoute" => 2,
            _ => return None,
        };
        let pattern =
            call.arguments.get(position, "pattern").or(call.arguments.named("template"))?;
        let given = call
            .arguments
            .get(position + 1, "defaults")
            .and_then(|defaults| reader.entries(defaults));
        let area = call
            .arguments
            .get(1, "areaName")
            .filter(|_| position == 2)
            .map(|area| ("area".to_owned(), area.clone()));
        let defaults = given.into_iter().flatten().chain(area);
        let defaults = defaults
            .filter_map(|(name, value)| Some((name.to_lowercase(), reader.known_text(&value)?)))
            .collect();
        let methods = call
            .arguments
            .get(position + 2, "constraints")
            .and_then(|constraints| methods_among(reader, constraints));
        Some(Self { site: call.site, pattern: reader.known_text(pattern), defaults, methods })
    }

    /// The paths by which this route reaches an action: first the one that ends with the last
    /// segment that is no optional variable, then the longer and the shorter ones.
    fn paths_of(&self, names: &Names<'_>) -> Option<Vec<String>> {
        let wanted = [
            ("area", names.area),
            ("controller", Some(names.controller)),
            ("action", Some(names.action)),
        ];
        let default_of = |name: &str| {
            self.defaults.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
        };
        let pattern = self.pattern.as_deref()?.trim_start_matches('~').trim_matches('/');
        // Each segment, whether a request may end before it, and whether the main path may.
        let (mut segments, mut placed) = (Vec::new(), Vec::new());
        for segment in pattern.split('/') {
            let variable = segment.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let (inside, after) = variable.unwrap_or_default();
            let name = inside.split([':', '=', '?']).next().unwrap_or_default().to_lowercase();
            let default = inside.rsplit_once('=').map(|(_, default)| default).or(default_of(&name));
            if let Some((_, value)) = wanted.iter().find(|(own, _)| *own == name) {
                let value = (*value)?;
                // A constraint on a name is a transformer, unless it is the one for areas.
                let spelled = if inside.contains(':') && !inside.contains(":exists") {
                    separated(value, '-')
                } else {
                    value.to_owned()
                };
                segments.push((
                    spelled + after,
                    default.is_some_and(|default| default.eq_ignore_ascii_case(value)),
                    false,
                ));
                placed.push(name);
            } else {
                let is_optional = variable.is_some()
                    && (default.is_some() || inside.ends_with('?') || inside.starts_with('*'));
                segments.push((segment.to_owned(), is_optional, is_optional));
            }
        }
        let mut implied = wanted.iter().filter(|(name, _)| !placed.iter().any(|own| own == name));
        implied
            .all(|(name, value)| {
                default_of(name).map(str::to_lowercase) == value.map(str::to_lowercase)
            })
            .then_some(())?;

        let main =
            segments.iter().rposition(|(.., is_optional)| !is_optional).map_or(0, |last| last + 1);
        let shortest =
            segments.iter().rposition(|(_, may_end, _)| !may_end).map_or(0, |last| last + 1);
        let lengths =
            [main].into_iter().chain((shortest..=segments.len()).filter(|length| *length != main));
        let path = |length: usize| {
            segments[..length].iter().map(|(text, ..)| text.as_str()).collect::<Vec<_>>().join("/")
        };
        Some(lengths.map(path).collect())
    }
}

fn methods_among(reader: &mut Reader<'_>, constraints: &Value) -> Option<Vec<Method>> {
    let named = reader.entries(constraints)?.into_iter().find_map(|(_, constraint)| {
        reader
            .symbol(&constraint)
            .filter(|symbol| symbol.name.ends_with("HttpMethodRouteConstraint"))?
            .arguments
            .clone()
    })?;
    if let Methods::Only(methods) = reader.http_methods(&named.positional) {
        Some(methods)
    } else {
        None
    }
}

/// A name in lower case, with `separator` wherever a capital follows a small letter.
pub(super) fn separated(name: &str, separator: char) -> String {
    let before = [' '].into_iter().chain(name.chars());
    let letters = name.chars().zip(before).flat_map(|(letter, before)| {
        (letter.is_uppercase() && before.is_lowercase())
            .then_some(separator)
            .into_iter()
            .chain(letter.to_lowercase())
    });
    letters.collect()
}

/// What the source of a transformer puts between words. One that only changes their case has nothing.
fn separator_of(source: &str) -> Option<char> {
    let has = |signs: &[&str]| signs.iter().any(|sign| source.contains(sign));
    let is_snake = has(&["$1_$2", "_$1", "Snake", "Underscore"]);
    if is_snake { Some('_') } else { has(&["-$", "'-'", "\"-", "Kebab"]).then_some('-') }
}

/// The first text that an object holds, in a field or as an argument of what a field was made from.
fn text_within(reader: &mut Reader<'_>, value: &Value, depth: usize) -> Option<String> {
    let inner: Vec<_> = match reader.symbol(value) {
        _ if depth > MAX_SEARCH_DEPTH => return None,
        Some(symbol) => {
            let given: Vec<_> =
                symbol.arguments.iter().flat_map(|arguments| arguments.values().cloned()).collect();
            let value = reader.force(value);
            given.into_iter().chain(reader.find_member(&value, "Template")).collect()
        }
        None => reader.entries(value).into_iter().flatten().map(|(_, field)| field).collect(),
    };
    reader
        .known_text(value)
        .or_else(|| inner.iter().find_map(|inner| text_within(reader, inner, depth + 1)))
}
