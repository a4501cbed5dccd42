//! The settings by which more than a request's method and path choose its handler.

use model::ApiVersioning;

use super::setup::Setup;

const METHOD_FILTERS: [&str; 2] = ["HiddenHttpMethodFilter", "OrderedHiddenHttpMethodFilter"];
const VERSION_METHODS: [&str; 4] =
    ["useRequestHeader", "useQueryParam", "usePathSegment", "setDefaultVersion"];

/// The parameter that the hidden method filter reads, if the application has that filter.
pub(super) fn method_parameter(setup: &Setup<'_>, is_reactive: bool) -> Option<String> {
    let module = setup.module();
    let key = format!("{}.hiddenmethod.filter.enabled", prefix(is_reactive));
    // Spring Boot had the filter on by default until 2.2.
    let is_enabled = match setup.property(&key) {
        Some(value) => value.eq_ignore_ascii_case("true"),
        None => module.build.boot.is_some_and(|boot| boot < (2, 2)),
    };
    let has_filter = is_enabled
        || module.servlets.has_method_filter
        || !setup.functions_mentioning(&METHOD_FILTERS).is_empty();
    let setters = ["setMethodParam", "setMethodParamName"];
    let own_name = || setup.argument_in(&setup.functions_mentioning(&setters), &setters);
    has_filter.then(|| own_name().unwrap_or_else(|| "_method".to_owned()))
}

/// Where requests name their API version, by Spring Boot's keys or an `ApiVersionConfigurer`.
pub(super) fn api_versioning(setup: &Setup<'_>, is_reactive: bool) -> Option<ApiVersioning> {
    // The builder of a client's `ApiVersionInserter` has methods of the same names.
    let configurers = setup.functions_mentioning(&VERSION_METHODS).into_iter();
    let configurers: Vec<_> =
        configurers.filter(|(_, function)| function.name == "configureApiVersioning").collect();
    let setting = |key: &str, method: &str| {
        let in_code = setup.argument_in(&configurers, &[method]);
        in_code.or_else(|| setup.property(&format!("{}.apiversion.{key}", prefix(is_reactive))))
    };
    let [header, query_parameter, path_segment, default] = VERSION_METHODS;
    let versioning = ApiVersioning {
        header: setting("use.header", header),
        query_parameter: setting("use.query-parameter", query_parameter),
        path_segment: setting("use.path-segment", path_segment).and_then(|at| at.parse().ok()),
        default: setting("default", default),
    };
    (versioning != ApiVersioning::default()).then_some(versioning)
}

fn prefix(is_reactive: bool) -> &'static str {
    if is_reactive { "spring.webflux" } else { "spring.mvc" }
}
