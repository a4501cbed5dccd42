//! Accounts for the mappings that gave no endpoint, and for those that may be out of sight.

use std::collections::{BTreeMap, BTreeSet};

use model::{Inventory, Method, Slug, Warning};

use super::{
    annotations::{self, CONTROLLER, FEIGN_CLIENT, MAPPING},
    controllers,
};
use crate::jvm::{
    Place,
    build::FileId,
    index::{Declaration, Hierarchy, Index, TypeId},
    provider::{Kind, Provider},
    syntax::{TypeKind, simple_name},
};

const SPRING: &str = "org.springframework.";
/// Supertypes from these packages, or with these names, have no mappings.
const PLATFORM_PACKAGES: [&str; 5] = ["java.", "javax.", "jakarta.", "io.micronaut.", SPRING];
const PLATFORM_TYPES: [&str; 7] =
    ["Object", "Serializable", "AutoCloseable", "Cloneable", "Comparable", "Runnable", "Thread"];

pub(super) fn report(
    index: &Index<'_>,
    types: &[TypeId],
    providers: &[Provider],
    inventory: &mut Inventory,
) {
    let mut served = BTreeSet::new();
    let mut heirs = BTreeMap::<_, Vec<_>>::new();
    for provider in providers {
        let hierarchy = Hierarchy::of(index, provider.id);
        inventory.unresolved.extend(provider.unresolved.iter().cloned());
        if !matches!(provider.kind, Kind::Router | Kind::Servlet)
            && let Some(names) = missing_supertypes(index, provider, &hierarchy, inventory)
        {
            heirs.entry(names).or_default().push(provider);
        }
        served.extend(hierarchy.types());
    }
    inventory.notices.extend(heirs.iter().map(|(names, heirs)| assumed_empty(index, names, heirs)));
    for id in types.iter().filter(|id| !served.contains(id)) {
        unserved_class(index, *id, inventory);
    }
    let mut files: BTreeSet<_> = served.iter().map(|id| id.file).collect();
    files.extend(index.files_mentioning(&annotations::telling_names()));
    files.extend(index.broken_files());
    for file in files {
        damage(index, file, inventory);
    }
}

/// A supertype in a jar, or one that the build generates, may hold mappings. Gives the names of
/// those that seem to hold none.
fn missing_supertypes(
    index: &Index<'_>,
    controller: &Provider,
    hierarchy: &Hierarchy<'_>,
    inventory: &mut Inventory,
) -> Option<String> {
    let names = hierarchy
        .missing
        .iter()
        .filter(|(_, used)| !controller.generated.contains(&used.name))
        .map(|(scope, used)| index.single_import(*scope, &used.name).unwrap_or(&used.name));
    let declared = index.get(controller.id);
    let names: Vec<_> = names.filter(|name| !is_platform(name, &declared.qualified_name)).collect();
    if names.is_empty() {
        return None;
    }
    let seems_generated = names.iter().any(|name| name.ends_with("Api"));
    let names = names.join("`, `");
    let overrides_unseen = |method: &Vec<Declaration<'_>>| {
        let topmost = method[method.len() - 1].function;
        topmost.annotations.iter().any(|annotation| annotation.name == "Override")
            && !matches!(topmost.name.as_str(), "toString" | "equals" | "hashCode")
            && controllers::nearest_mapping(index, method).is_none()
            && !controller.routes.iter().any(|route| {
                route.handler.method == topmost.name
                    && matches!(controller.kind, Kind::Resource | Kind::Micronaut)
            })
    };
    if !controller.routes.is_empty() && !hierarchy.methods().iter().any(overrides_unseen) {
        return Some(names);
    }
    let way_out = if seems_generated { "; give its OpenAPI document with --inventory" } else { "" };
    let reason = format!(
        "{} inherits from `{names}`, whose source was not scanned, so the mappings declared there are unknown{way_out}",
        declared.name
    );
    let place = controller.place(index);
    inventory.unresolved.push(place.unresolved(index, Slug::MissingSupertype, reason));
    None
}

/// One notice for all the controllers that share a base class.
fn assumed_empty(index: &Index<'_>, names: &str, heirs: &[&Provider]) -> Warning {
    let (place, first) = (heirs[0].place(index).show(index), &index.get(heirs[0].id).name);
    let inherit = match heirs.len() - 1 {
        0 => "inherits".to_owned(),
        others => format!("and {others} more inherit"),
    };
    Warning::new(
        Slug::MissingSupertype,
        format!(
            "{place}: {first} {inherit} from `{names}`, whose source was not scanned; it is taken to add no mapping"
        ),
        "if it does, scan its sources too",
    )
}

/// A project may itself live under Spring's name, as its samples do, and is then no platform.
fn is_platform(supertype: &str, controller: &str) -> bool {
    let [theirs, ours] =
        [supertype, controller].map(|name| name.strip_prefix(SPRING)?.split('.').next());
    let is_own = theirs.is_some() && (theirs == ours || theirs == Some("samples"));
    PLATFORM_TYPES.contains(&supertype)
        || (PLATFORM_PACKAGES.iter().any(|package| supertype.starts_with(package)) && !is_own)
}

/// A concrete class with mappings that is no controller.
fn unserved_class(index: &Index<'_>, id: TypeId, inventory: &mut Inventory) {
    let declared = index.get(id);
    let has_mapping = declared
        .functions
        .iter()
        .any(|function| annotations::find(index, id, &function.annotations, MAPPING).is_some());
    if declared.kind != TypeKind::Class
        || !has_mapping
        || declared
            .annotations
            .iter()
            .any(|annotation| annotation.name.ends_with("ControllerAdvice"))
        || controllers::inherits(index, &Hierarchy::of(index, id), FEIGN_CLIENT)
    {
        return;
    }
    let place = Place { file: id.file, line: declared.line };
    let unknown = declared.annotations.iter().find(|annotation| {
        annotation.name.ends_with("Controller") && index.resolve(id, &annotation.name).is_none()
    });
    if let Some(annotation) = unknown {
        let reason = format!(
            "{} has mappings, but the source of its `@{}` was not scanned",
            declared.name, annotation.name
        );
        inventory.unresolved.push(place.unresolved(index, Slug::NotAController, reason));
    } else {
        let message = format!(
            "{}: {} has mappings but is no controller, so they are left out",
            place.show(index),
            declared.name
        );
        inventory.notices.push(Warning::new(
            Slug::NotAController,
            message,
            "if it serves requests, mark it @RestController",
        ));
    }
}

fn damage(index: &Index<'_>, file: FileId, inventory: &mut Inventory) {
    let Some(damage) = &index.unit(file).damage else { return };
    let is_web = |name: &str| {
        MAPPING.iter().chain(CONTROLLER).any(|known| simple_name(known) == simple_name(name))
            || name == "Path"
            || Method::parse(name).is_some()
    };
    let lost: Vec<_> = damage.stray_annotations.iter().filter(|(name, _)| is_web(name)).collect();
    for (name, line) in &lost {
        let reason = format!(
            "`@{name}` could not be read, because of a syntax error near line {}",
            damage.line
        );
        inventory.unresolved.push(Place { file, line: *line }.unresolved(
            index,
            Slug::SyntaxError,
            reason,
        ));
    }
    let place = Place { file, line: damage.line };
    if lost.is_empty() && damage.is_contained {
        let message = format!(
            "{}: broken or very new syntax was skipped; no mapping is affected",
            place.show(index)
        );
        inventory.notices.push(Warning::new(
            Slug::SyntaxError,
            message,
            "nothing is needed if the file compiles",
        ));
    } else if lost.is_empty() {
        let reason = "the file has a syntax error, so its endpoints may be wrong or missing";
        inventory.unresolved.push(place.unresolved(index, Slug::SyntaxError, reason));
    }
}
