//! Says why a service, an endpoint or a test has the coverage that it has.

mod approach;
mod find;
mod near_misses;

use model::{Address, Coverage, Explanation, Slug, Topic};

use crate::Error;

/// Answers a question of the form `[SERVICE] [METHOD] [PATH]`, in which any part may be left out.
///
/// A part of a service's name is enough. A path may fit endpoints of several services or methods,
/// and each of them is then explained.
pub fn explain<'a>(coverage: &'a Coverage, words: &[&str]) -> Result<Vec<Explanation<'a>>, Error> {
    let all_services: Vec<_> = (0..coverage.services.len()).collect();
    let is_path = |word: &str| word.contains('/');
    let (service, method, path) = match *words {
        [word] if !is_path(word) && !find::services(coverage, word).is_empty() => {
            return explain_service(coverage, word).map(|explanation| vec![explanation]);
        }
        [path] => (None, None, path),
        [first, path] => match Address::method_named(first) {
            // A service may be called `redis` or `graphql`, too.
            Ok(method) if !coverage.services.iter().any(|result| result.service.name == first) => {
                (None, Some(method), path)
            }
            _ => (Some(first), None, path),
        },
        [service, method, path] => {
            let method = Address::method_named(method).map_err(|error| {
                Error::new(Slug::NoSuchTopic, error.to_string(), "write SERVICE METHOD PATH")
            })?;
            (Some(service), Some(method), path)
        }
        _ => {
            let message = "a question is a service, a path, or SERVICE METHOD PATH";
            return Err(Error::new(Slug::NoSuchTopic, message, "put a name with spaces in quotes"));
        }
    };
    let services = service.map_or(all_services, |name| find::services(coverage, name));
    let found = find::endpoints(coverage, &services, method, path);
    if !found.is_empty() {
        let explanation = |(service, topic)| explain_endpoint(coverage, service, topic);
        return Ok(found.into_iter().map(explanation).collect());
    }
    if services.is_empty() || words.len() == 1 && !is_path(path) {
        let names = coverage.services.iter().map(|result| result.service.name.as_str());
        return Err(find::not_found("service", words[0], names));
    }
    let known =
        services.iter().flat_map(|&at| find::endpoints_of(coverage, &coverage.services[at]));
    let known: Vec<_> = known.map(|(endpoint, _)| endpoint.address.to_string()).collect();
    let what = match services[..] {
        [only] => format!("endpoint of `{}`", coverage.services[only].service.name),
        _ => "endpoint".to_owned(),
    };
    let asked = method.map_or_else(|| path.to_owned(), |method| format!("{method} {path}"));
    Err(find::not_found(&what, &asked, known.iter().map(String::as_str)))
}

fn explain_service<'a>(coverage: &'a Coverage, name: &str) -> Result<Explanation<'a>, Error> {
    let found = find::services(coverage, name);
    let [position] = found[..] else {
        let names = found.iter().map(|&at| coverage.services[at].service.name.clone());
        return Err(find::ambiguous("services", name, names.collect()));
    };
    let service = &coverage.services[position];
    let gaps = (coverage.endpoints.iter())
        .filter(|result| !result.covered && result.endpoint.service == service.service.name);
    let near_misses = near_misses::silence(service)
        .into_iter()
        .chain(gaps.flat_map(|result| near_misses::near(coverage, service, result)))
        .collect();
    Ok(Explanation { coverage, topic: Topic::Service(position), near_misses, approach: None })
}

fn explain_endpoint(coverage: &Coverage, service: usize, topic: Topic) -> Explanation<'_> {
    let mut explanation = Explanation { coverage, topic, near_misses: Vec::new(), approach: None };
    if let Topic::Endpoint(position) = topic {
        let (service, result) = (&coverage.services[service], &coverage.endpoints[position]);
        explanation.near_misses.extend(near_misses::silence(service));
        explanation.near_misses.extend(near_misses::near(coverage, service, result));
        explanation.approach = (!result.covered).then(|| approach::approach(coverage, position));
    }
    explanation
}

/// Each test of that id or, failing that, the one whose id holds it.
pub fn explain_test<'a>(coverage: &'a Coverage, id: &str) -> Result<Vec<Explanation<'a>>, Error> {
    let those = |wanted: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..coverage.tests.len()).filter(|&at| wanted(&coverage.tests[at].id)).collect()
    };
    let (mut found, holding) = (those(&|other| other == id), those(&|other| other.contains(id)));
    match (found.is_empty(), holding.len()) {
        (true, 0) => {
            return Err(find::not_found(
                "test",
                id,
                coverage.tests.iter().map(|test| test.id.as_str()),
            ));
        }
        (true, 1) => found = holding,
        (true, _) => {
            let ids = holding.iter().map(|&at| coverage.tests[at].id.clone());
            return Err(find::ambiguous("tests", id, ids.collect()));
        }
        (false, _) => {}
    }
    Ok(found
        .into_iter()
        .map(|at| Explanation {
            coverage,
            topic: Topic::Test(at),
            near_misses: Vec::new(),
            approach: None,
        })
        .collect())
}
