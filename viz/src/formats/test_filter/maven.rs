//! Surefire's `-Dtest` and Failsafe's `-Dit.test`.
//!
//! Either overrides its plugin's includes and excludes. So each plugin is given only its own tests:
//! Surefire would run Failsafe's before the build has started their services.

use model::{MavenPlugin, Selector};

use super::{Grain, NOTHING, jvm, patterns};

/// A module or a plugin may have no chosen test. The names of these flags differ between versions.
const ALLOW_NO_MATCH: [&str; 4] = [
    "-Dsurefire.failIfNoSpecifiedTests=false",
    "-Dfailsafe.failIfNoSpecifiedTests=false",
    "-Dit.failIfNoSpecifiedTests=false",
    "-DfailIfNoTests=false",
];

pub(super) fn arguments(selectors: &[&Selector], grain: Grain) -> Option<Vec<String>> {
    let whole_classes = || {
        selectors.iter().filter_map(|selector| match selector {
            Selector::Jvm { class, method: None, .. } => Some(class),
            _ => None,
        })
    };
    // A class that is to run whole may be one that starts Cucumber, and a filter of names would
    // then hold back its scenarios.
    let may_name_scenarios = grain == Grain::Tests && whole_classes().next().is_none();
    let scenarios = patterns::scenarios(selectors).filter(|_| may_name_scenarios);
    let scenarios = scenarios.map(|names| format!("-Dcucumber.filter.name={names}"));
    if selectors.iter().any(|selector| selector.class().is_none()) {
        // It is not known which class starts Cucumber, so no class is left out.
        return scenarios.map(|argument| vec![argument]);
    }
    // Once a method is named, Surefire also drops the members of a suite that are not.
    let has_suite = whole_classes().any(|class| class.contains("Suite"));
    let grain = if has_suite { Grain::Containers } else { grain };
    let list = |plugin| {
        let own = selectors.iter().copied().filter(|selector| may_run(plugin, selector));
        let patterns: Vec<_> = jvm::classes(own, grain)?.iter().map(pattern).collect();
        Some(if patterns.is_empty() { NOTHING.to_owned() } else { patterns.join(",") })
    };
    let lists = [
        format!("-Dtest={}", list(MavenPlugin::Surefire)?),
        format!("-Dit.test={}", list(MavenPlugin::Failsafe)?),
    ];
    Some(lists.into_iter().chain(scenarios).chain(ALLOW_NO_MATCH.map(str::to_owned)).collect())
}

/// Where a test's plugin is not known, Failsafe gets it, and so does Surefire unless the class has
/// one of Failsafe's default names.
fn may_run(plugin: MavenPlugin, selector: &Selector) -> bool {
    selector.class().is_some_and(|(class, own)| {
        let simple = class.rsplit('.').next().and_then(|name| name.split('$').next());
        let is_failsafes = simple.is_some_and(|name| {
            name.starts_with("IT") || name.ends_with("IT") || name.ends_with("ITCase")
        });
        match own {
            MavenPlugin::Unknown => plugin == MavenPlugin::Failsafe || !is_failsafes,
            known => known == plugin,
        }
    })
}

fn pattern((name, class): (&&str, &jvm::Class<'_>)) -> String {
    if class.is_whole {
        return format!("{name},{name}$*");
    }
    let methods = class.methods.iter().map(|&(method, has_rows)| {
        if has_rows { format!("{method}+{method}[*") } else { method.to_owned() }
    });
    format!("{name}#{}", methods.collect::<Vec<_>>().join("+"))
}
