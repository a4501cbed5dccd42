//! What an inventory says about paths: which words are fixed, and which segments are variables.

use std::collections::{BTreeMap, HashSet};

use super::PathMask;
use crate::{
    Inventory, ParameterLocation, PathTemplate, RequestPath, Rewrite, TemplateIndex, path::Segment,
};

/// The most segments that a context path and a gateway may put before an endpoint's path.
const LONGEST_PREFIX: usize = 6;

/// The paths that a system declares. With them a mask can hide more, since the variables of a
/// request with no recorded route are known, and can leave all that a match depends on.
#[derive(Debug, Default)]
pub struct DeclaredPaths {
    /// The fixed segments and the constants of enums, in lower case.
    words: HashSet<String>,
    patterns: Vec<Segment>,
    masks: TemplateIndex<PathMask>,
}

impl DeclaredPaths {
    /// Reads the endpoints, the services' own paths and the gateways' routes, and further
    /// `base_paths`.
    pub fn new(inventory: &Inventory, base_paths: &[String]) -> Self {
        let mut declared = Self::default();
        for path in base_paths {
            declared.add_words(path);
        }
        let mut templates = BTreeMap::new();
        for endpoint in &inventory.endpoints {
            let Some(route) = endpoint.address.http() else {
                // A tracer may record an RPC as an HTTP request to its name.
                declared.add_words(endpoint.address.path());
                continue;
            };
            templates.insert(route.path.identity(), route.path.clone());
            let parameters = endpoint.handlers.iter().flat_map(|handler| &handler.parameters);
            for parameter in
                parameters.filter(|parameter| parameter.location == ParameterLocation::Path)
            {
                declared.words.extend(parameter.values.iter().map(|value| value.to_lowercase()));
            }
        }
        for service in &inventory.services {
            let own = [&service.name, &service.base_path].into_iter().chain(&service.login_paths);
            let routed = service.routes.iter().flat_map(|route| &route.paths);
            let rewritten = service.routes.iter().flat_map(|route| &route.rewrites);
            let rewritten = rewritten.filter_map(|rewrite| match rewrite {
                Rewrite::Replace { regex, .. } => Some(regex),
                _ => None,
            });
            for path in own.chain(&service.actuator_path).chain(routed).chain(rewritten) {
                declared.add_words(path);
            }
        }
        let mut patterns = BTreeMap::new();
        for template in templates.into_values() {
            for segment in template.segments() {
                match segment {
                    Segment::Literal(word) => _ = declared.words.insert(word.to_lowercase()),
                    Segment::Pattern(pattern) => {
                        patterns.insert(pattern.regex().to_owned(), segment.clone());
                    }
                    Segment::Variable(_) | Segment::Rest(_) => {}
                }
            }
            // A template with no fixed word fits the end of any path.
            if template.has_literal() {
                let mask = PathMask::for_route(template.as_str());
                declared.masks.insert(template, mask);
            }
        }
        declared.patterns = patterns.into_values().collect();
        declared
    }

    fn add_words(&mut self, path: &str) {
        self.words.extend(path.split('/').map(str::to_lowercase));
    }

    /// The mask of the endpoint that `path` fits best, after the shortest prefix that gives a fit.
    pub fn mask_for(&self, path: &str) -> Option<&PathMask> {
        let path = RequestPath::parse(path);
        let segments = path.segments();
        (0..segments.len().min(LONGEST_PREFIX + 1)).find_map(|prefix| {
            let mut fitting: Vec<(&PathTemplate, _)> = Vec::new();
            self.masks.each_match(&segments[prefix..], |template, mask| {
                fitting.push((template, mask));
            });
            Some(fitting.into_iter().min_by_key(|(template, _)| template.specificity())?.1)
        })
    }

    /// Whether no declared path tells the two decoded segments apart.
    pub fn matches_alike(&self, real: &str, masked: &str) -> bool {
        [real, masked].iter().all(|segment| !self.words.contains(&segment.to_lowercase()))
            && self.patterns.iter().all(|pattern| pattern.matches(real) == pattern.matches(masked))
    }
}
