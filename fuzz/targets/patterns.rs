//! Short texts, on three lines: routes in each dialect, URLs, gateway rewrites, times and faults.

#![no_main]

use harness::proxy::Fault;
use model::{
    Endpoint, Gateway, GatewayRoute, Method, PathSyntax, PathTemplate, RequestPath, Rewrite,
    Service,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.split('\n');
    let [first, second, third] = [(); 3].map(|()| lines.next().unwrap_or_default());
    if let Ok(time) = model::Time::parse(first, None) {
        let _ = time.to_string();
    }
    if let Ok(fault) = first.parse::<Fault>() {
        assert_eq!(fault.to_string().parse(), Ok(fault));
    }
    let _ = viz::LinkTemplate::source(first);
    let _ = model::without_credentials(text);
    let request = RequestPath::parse(second);
    let _ = (request.to_string(), RequestPath::host_of(second), PathTemplate::identity_of(second));
    for syntax in [
        PathSyntax::Colon,
        PathSyntax::Angle,
        PathSyntax::Regex,
        PathSyntax::Braces,
        PathSyntax::AspNet,
    ] {
        let _ = syntax.convert(first);
    }
    let _ = (PathTemplate::of_recorded_route(first), model::mask_path(second, Some(first)));
    let _ = model::wildcards_match(first, second, '.', ["*", "#"]);
    let Ok(template) = PathTemplate::parse(first) else { return };

    assert_eq!(PathTemplate::parse(template.as_str()).unwrap().identity(), template.identity());
    let _ = (template.values(request.segments()), template.specificity(), template.jax_rs_rank());
    let _ = template.jax_rs_pattern().map(|pattern| pattern.matches(request.segments()));

    let (regex, with) = third.split_once(',').unwrap_or_default();
    let rewrites = vec![
        Rewrite::Set { path: third.into() },
        Rewrite::Replace { regex: regex.into(), with: with.into() },
    ];
    let (to, paths) = (Some("shop".into()), vec![first.into()]);
    let routes = vec![GatewayRoute { to, paths, rewrites, ..GatewayRoute::default() }];
    let gateway = Gateway::new(&Service { routes, ..Service::default() }, &[]);
    let _ = gateway.forward(None, second);
    let _ = gateway.reaches(&Endpoint::new("shop", Method::Get, template), "");
});
