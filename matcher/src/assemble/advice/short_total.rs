//! Ways into the listed services that are missing from the total, and the exclusions that accept them.

use model::{Bias, ExcludedUnresolved, Kind, Slug, Unresolved, Warning, counted, quoted, some_of};

use super::{Advice, Evidence, exclusions};
use crate::{
    record::Node,
    system::{Excluding, Exclusion, System},
};

/// Parts the scan's unresolved items into those that stand and those that an exclusion takes.
pub(super) fn sort_unresolved(system: &System, advice: &mut Advice) {
    for item in system.inventory.unresolved.iter().filter(|item| system.narrowing.takes_item(item))
    {
        let takes = |rule: &Exclusion| rule.matches_unresolved(item, &system.inventory.services);
        if let Some(position) = system.rules.iter().position(takes) {
            let Excluding { rule, reason } = (&system.rules[position]).into();
            advice.excluded_unresolved.push(ExcludedUnresolved {
                item: item.clone(),
                reason,
                rule,
            });
            advice.used_rules.insert(position);
        } else if !is_in_absent_service(system, item) {
            advice.unresolved.push(item.clone());
        } else {
            let (rule, reason) = ("deployed = false".into(), "not deployed".into());
            advice.excluded_unresolved.push(ExcludedUnresolved {
                item: item.clone(),
                reason,
                rule,
            });
        }
    }
}

fn is_in_absent_service(system: &System, item: &Unresolved) -> bool {
    let mut absent = system.services.iter().filter(|indexed| !indexed.setup.deployed);
    absent.any(|indexed| {
        item.service.as_ref() == Some(&indexed.service.name)
            || has_own_folder(&indexed.service) && item.lies_in(&indexed.service)
    })
}

fn has_own_folder(service: &model::Service) -> bool {
    service.folder.as_deref().is_some_and(|folder| !matches!(folder, "" | "."))
}

pub(super) fn advise(evidence: &Evidence<'_>, advice: &mut Advice) {
    advice.warnings.extend(unresolved(&advice.unresolved));
    let unlisted = unlisted_endpoints(evidence, advice);
    advice.warnings.extend(unlisted);
    let System { rules, inventory, .. } = evidence.system;
    let is_used = |&(position, rule): &(usize, &Exclusion)| {
        advice.used_rules.contains(&position)
            || inventory.endpoints.iter().any(|endpoint| rule.matches(endpoint))
    };
    let help = "a rule's path is matched against the paths that `spancov scan` lists, without the \
                base path";
    let unused = rules.iter().enumerate().filter(|rule| !is_used(rule));
    let notices: Vec<_> = unused
        .map(|(_, rule)| {
            Warning::new(
                Slug::UnusedExclusion,
                format!("no endpoint matches the exclusion {rule}"),
                help,
            )
        })
        .collect();
    advice.notices.extend(notices);
}

fn unresolved(items: &[Unresolved]) -> Option<Warning> {
    let mut files: Vec<_> = items.iter().map(|item| item.file.as_str()).collect();
    files.dedup();
    let message = format!(
        "the total lacks the endpoints of {} that the scan could not read, so the figure may be too \
         high: {}",
        counted(items.len(), "place"),
        some_of(&files)
    );
    let help = format!(
        "`spancov scan` gives the reason for each. List their endpoints with --inventory, or leave \
         them out in spancov.toml:{}",
        exclusions(files.iter().map(|file| format!("file = {}", quoted(file))))?
    );
    Some(Warning::new(Slug::UnresolvedMappings, message, help).with_bias(Bias::High))
}

/// The routes, RPC methods and destinations that the spans show and no inventory has.
fn unlisted_endpoints(evidence: &Evidence<'_>, advice: &mut Advice) -> Option<Warning> {
    let Evidence { system, recorded, counts, .. } = evidence;
    let mut unlisted = Vec::new();
    for &(node, way) in &counts.unlisted_ways {
        let Node::Listed(id) = node else { continue };
        let service = &system.services[id].service;
        let (kind, method, path) = way.words(system, recorded, node);
        if advice.misconfigured.contains(&id)
            || !system.narrowing.takes(Some(kind), service.language)
        {
            continue;
        }
        // The user has accepted that a part of the service is unread, and it may be this one.
        let is_accepted = kind != Kind::Http
            && advice.excluded_unresolved.iter().any(|excluded| excluded.item.lies_in(service));
        let rule = system
            .rules
            .iter()
            .position(|rule| rule.matches_traced(&service.name, Some(method), Some(&path)));
        advice.used_rules.extend(rule);
        if rule.is_none() && !is_accepted && system.services[id].setup.deployed {
            unlisted.push((&service.name, path, method));
        }
    }
    unlisted.sort();
    unlisted.dedup();
    let keys = |(service, path, _): &(&String, String, &str)| {
        format!("service = {}\npath = {}", quoted(service), quoted(path))
    };
    let rules = exclusions(unlisted.iter().map(keys))?;
    let names: Vec<_> = unlisted
        .iter()
        .map(|(service, path, method)| format!("{service} {method} {path}"))
        .collect();
    let message = format!(
        "tests reached {} that the inventory lacks, so the total is short and the figure may be too \
         high: {}",
        counted(names.len(), "endpoint"),
        some_of(&names)
    );
    let help = format!(
        "check that the sources are those of the running version. List the missing endpoints with \
         --inventory, or leave them out in spancov.toml:{rules}"
    );
    Some(Warning::new(Slug::UnlistedEndpoints, message, help).with_bias(Bias::High))
}
