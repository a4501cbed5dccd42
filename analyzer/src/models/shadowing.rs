//! Finds the routes that can never run, where the first declared route that fits wins.

use model::{Method, PathTemplate, TemplateIndex};

/// What stands for a variable in the sample path of a route. No route has it as text.
const ANY_SEGMENT: &str = "\u{1}";

/// The routes of one router that always answer, in the order of their declaration.
#[derive(Default)]
pub(super) struct EarlierRoutes {
    index: TemplateIndex<usize>,
    routes: Vec<(Method, PathTemplate, bool)>,
}

impl EarlierRoutes {
    pub(super) fn add(&mut self, method: Method, path: &PathTemplate, trailing_slash: bool) {
        self.index.insert(path.clone(), self.routes.len());
        self.routes.push((method, path.clone(), trailing_slash));
    }

    /// The address of the first route that takes every request of this one. `trailing_slash` is
    /// none where the framework ignores it. In doubt a route is taken not to be shadowed.
    pub(super) fn shadowing(
        &self,
        method: Method,
        path: &PathTemplate,
        trailing_slash: Option<bool>,
    ) -> Option<String> {
        let sample = PathTemplate::with_variables_as(path.as_str(), ANY_SEGMENT);
        let segments: Vec<_> = sample.split('/').filter(|segment| !segment.is_empty()).collect();
        let is_elastic =
            path.is_catch_all() || path.as_str().contains("?}") || path.as_str().contains("?:");
        let mut fitting = Vec::new();
        self.index.each_match(&segments, |_, position| fitting.push(*position));
        let first = fitting.into_iter().filter(|position| {
            let (earlier_method, earlier, has_slash) = &self.routes[*position];
            let is_the_same = earlier.identity() == path.identity();
            // A regex that takes the stand-in need not take all that the variable does.
            let is_sure = path.is_literal() || !earlier.as_str().contains(':');
            let takes_method = *earlier_method == Method::Any || *earlier_method == method;
            let takes_slash =
                earlier.is_catch_all() || trailing_slash.is_none_or(|own| own == *has_slash);
            takes_method
                && takes_slash
                && is_sure
                && !is_elastic
                && !(is_the_same && *earlier_method == method)
        });
        first
            .min()
            .map(|position| format!("{} {}", self.routes[position].0, self.routes[position].1))
    }
}
