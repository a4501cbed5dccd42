//! The base URLs that configuration beans give to clients that Spring Boot builds.

use super::{super::texts, service::Service};
use crate::jvm::syntax::{Call, Code, simple_name};

impl Service<'_> {
    /// The base URL that a `RestClientCustomizer` or its kin gives to every injected builder.
    /// `builder` is the builder's type as written, such as `RestClient.Builder`.
    pub(super) fn customized_url(&self, builder: &str) -> Option<String> {
        let client = simple_name(builder.strip_suffix("Builder")?.trim_end_matches('.'));
        self.configured_url(&[&format!("{client}Customizer")], None)
    }

    /// The base URL that a group configurer gives to the HTTP interfaces of a group.
    pub(super) fn configured_group_url(&self, group: &str) -> Option<String> {
        let types = ["RestClientHttpServiceGroupConfigurer", "WebClientHttpServiceGroupConfigurer"];
        self.configured_url(&types, Some(group))
    }

    /// The URL that the beans of some types set, if they agree on one.
    fn configured_url(&self, types: &[&str], group: Option<&str>) -> Option<String> {
        let index = self.index;
        let is_one = |name: &str| types.contains(&simple_name(name));
        let mut urls = Vec::new();
        for owner in index.types_mentioning(types).into_iter().filter(|owner| self.can_see(*owner))
        {
            let implements =
                index.get(owner).supertypes.iter().any(|supertype| is_one(&supertype.name));
            for function in &index.get(owner).functions {
                let is_factory = match &function.returns {
                    Some(returned) => is_one(&returned.name),
                    None => function
                        .body
                        .as_ref()
                        .is_some_and(|body| types.iter().any(|name| body.mentions(name))),
                };
                let Some(body) = function.code().filter(|_| implements || is_factory) else {
                    continue;
                };
                let text = |code: &Code| texts::text(index, owner, function, code);
                // What a chain sets after `filterByName("a")` holds only for that group.
                let is_for_another = |chain: &&Call| {
                    let mut filters =
                        chain.receiver.iter().flat_map(|receiver| calls(receiver, "filterByName"));
                    filters.any(|filter| {
                        !filter.arguments.iter().any(|name| text(name).as_deref() == group)
                    })
                };
                let others = calls(body, "forEachClient").filter(is_for_another);
                let skipped: Vec<_> =
                    others.flat_map(|chain| &chain.arguments).flat_map(base_urls).collect();
                let own = base_urls(body)
                    .filter(|url| !skipped.iter().any(|other| std::ptr::eq(*other, *url)));
                urls.extend(own.map(|url| text(url).map(|url| self.fill(&url))));
            }
        }
        urls.dedup();
        urls.pop().filter(|_| urls.is_empty())?
    }
}

fn calls<'c>(code: &'c Code, name: &'c str) -> impl Iterator<Item = &'c Call> {
    code.walk().filter_map(move |step| match step {
        Code::Call(call) if call.name == name => Some(call),
        _ => None,
    })
}

fn base_urls(code: &Code) -> impl Iterator<Item = &Code> {
    calls(code, "baseUrl").filter_map(|call| call.arguments.first())
}
