//! Which requests are those of one endpoint.

use model::{Endpoint, Method, PathTemplate, RequestPath};

/// One endpoint among those of its service.
#[derive(Clone)]
pub struct Route {
    base_path: Vec<String>,
    endpoints: Vec<(Method, PathTemplate)>,
    own: (Method, String),
}

impl Route {
    /// A request that one of the service's other `endpoints` would get is not of this route.
    pub fn new<'a>(
        method: Method,
        path: &str,
        base_path: &str,
        endpoints: impl Iterator<Item = &'a Endpoint>,
    ) -> Self {
        let base_path = RequestPath::parse(base_path);
        Self {
            base_path: base_path.segments().iter().map(ToString::to_string).collect(),
            endpoints: (endpoints.filter_map(|endpoint| endpoint.address.http()))
                .map(|route| (route.method, route.path.clone()))
                .collect(),
            own: (method, path.to_owned()),
        }
    }

    pub(super) fn takes(&self, method: &str, path: &str) -> bool {
        let path = RequestPath::parse(path);
        let Some((method, segments)) = Method::parse(method).zip(path.after(&self.base_path))
        else {
            return false;
        };
        let fitting = self.endpoints.iter().filter(|(_, template)| template.matches(segments));
        let ranked = fitting.filter_map(|(own, template)| {
            Some((template.specificity(), own.rank_for(method)?, (*own, template.as_str())))
        });
        ranked.min().is_some_and(|(.., best)| best == (self.own.0, &self.own.1))
    }
}
