//! Works out where a gateway sends a request.

use fancy_regex::Regex;

use super::{GatewayRoute, Rewrite, Service};
use crate::{Endpoint, Method, PathTemplate, RequestPath};

/// Each rewrite can double a path, and no server takes one of this length.
const LONGEST_PATH: usize = 64 << 10;

/// The routes of one service, ready to take requests.
pub struct Gateway {
    base_path: String,
    routes: Vec<Compiled>,
}

struct Compiled {
    route: GatewayRoute,
    paths: Vec<PathTemplate>,
    /// For each rewrite, its regex.
    regexes: Vec<Option<Regex>>,
}

impl Gateway {
    /// `names` are those of all services.
    pub fn new(service: &Service, names: &[&str]) -> Self {
        let mut routes = Vec::new();
        for route in &service.routes {
            if route.is_discovery() {
                let others = names.iter().filter(|name| **name != service.name);
                routes.extend(others.filter_map(|name| route.discovered(name)).map(Compiled::new));
            } else {
                routes.push(Compiled::new(route.clone()));
            }
        }
        Self { base_path: service.base_path.clone(), routes }
    }

    /// The service that gets a request to the gateway, and the path that it sees. `None` also
    /// where the answer depends on more than the method and the path.
    pub fn forward(&self, method: Option<Method>, path: &str) -> Option<(&str, String)> {
        let path = path.strip_prefix(&self.base_path).unwrap_or(path);
        let request = RequestPath::parse(path);
        let mut answers = Vec::new();
        for compiled in self.routes.iter().filter(|compiled| compiled.takes(method, &request)) {
            answers.push((compiled.route.to.as_deref()?, compiled.rewrite(path)?));
            let is_certain = method.is_some() || compiled.route.methods.is_empty();
            if is_certain && !compiled.route.conditional {
                break;
            }
        }
        answers.dedup();
        answers.pop().filter(|_| answers.is_empty())
    }

    /// Whether some request to the gateway may end at `endpoint`, whose service has `base_path`.
    pub fn reaches(&self, endpoint: &Endpoint, base_path: &str) -> bool {
        let Some(route) = endpoint.address.http() else { return false };
        let whole = format!("{base_path}{}", route.path);
        let sample = PathTemplate::with_variables_as(&whole, "1").replace('*', "1");
        let method = Some(route.method).filter(|method| *method != Method::Any);
        let mut routes = self
            .routes
            .iter()
            .filter(|compiled| compiled.route.to.as_ref() == Some(&endpoint.service));
        routes.any(|compiled| {
            compiled.requests_like(&sample).iter().any(|path| {
                let arrives = |forwarded: String| {
                    let same = RequestPath::parse(&forwarded);
                    same.segments() == RequestPath::parse(&sample).segments()
                };
                compiled.takes(method, &RequestPath::parse(path))
                    && compiled.rewrite(path).is_none_or(arrives)
            })
        })
    }

    /// The services to which it has a route, with repeats.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        self.routes.iter().filter_map(|compiled| compiled.route.to.as_deref())
    }
}

impl Compiled {
    fn new(route: GatewayRoute) -> Self {
        let paths = route.paths.iter().filter_map(|path| PathTemplate::parse(path).ok()).collect();
        let regexes = route.rewrites.iter().map(|rewrite| match rewrite {
            Rewrite::Replace { regex, .. } => crate::regex::compile(regex).ok(),
            _ => None,
        });
        Self { paths, regexes: regexes.collect(), route }
    }

    fn takes(&self, method: Option<Method>, request: &RequestPath<'_>) -> bool {
        let methods = &self.route.methods;
        method.is_none_or(|method| methods.is_empty() || methods.contains(&method))
            && self.paths.iter().any(|path| path.matches(request.segments()))
    }

    fn rewrite(&self, original: &str) -> Option<String> {
        let mut path = original.to_owned();
        for (rewrite, regex) in self.route.rewrites.iter().zip(&self.regexes) {
            path = match rewrite {
                Rewrite::Strip { segments } => {
                    let kept =
                        path.split('/').filter(|segment| !segment.is_empty()).skip(*segments);
                    format!("/{}", kept.collect::<Vec<_>>().join("/"))
                }
                Rewrite::Prefix { path: prefix } => prefix.trim_end_matches('/').to_owned() + &path,
                Rewrite::Set { path } => self.fill(path, &RequestPath::parse(original))?,
                Rewrite::Replace { with, .. } => {
                    regex.as_ref()?.try_replacen(&path, 0, with.as_str()).ok()?.into_owned()
                }
                Rewrite::Unknown => return None,
            };
            if path.len() > LONGEST_PATH {
                return None;
            }
        }
        Some(path)
    }

    fn fill(&self, template: &str, request: &RequestPath<'_>) -> Option<String> {
        let segments = request.segments();
        let taken = self.paths.iter().find(|path| path.matches(segments))?;
        let mut path = template.to_owned();
        for (name, value) in taken.values(segments) {
            path = path.replace(&format!("{{{name}}}"), value);
        }
        if let Some((before, name)) = taken.as_str().split_once("/{*") {
            let rest = segments.get(before.matches('/').count()..)?.join("/");
            path = path.replace(&format!("{{{name}"), &format!("/{rest}")).replace("//", "/");
        }
        Some(path)
    }

    /// Requests that its rewrites might turn into `sample`: each of its paths, with parts of the
    /// sample in the place of its variables and its wildcard.
    fn requests_like(&self, sample: &str) -> Vec<String> {
        let mut endings: Vec<_> = sample.match_indices('/').map(|(at, _)| &sample[at..]).collect();
        endings.push("");
        let mut requests = vec![sample.to_owned()];
        for path in &self.paths {
            let text = path.as_str();
            let fixed = text.split_once("/**").or(text.split_once("/{*")).map_or(text, |cut| cut.0);
            let values = if fixed.contains(['{', '*']) { sample } else { "/" };
            for value in values.split('/').skip(1) {
                let start = PathTemplate::with_variables_as(fixed, value).replace('*', value);
                let start = start.trim_end_matches('/');
                requests.extend(endings.iter().map(|ending| format!("{start}{ending}")));
            }
        }
        requests
    }
}
