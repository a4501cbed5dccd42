//! Which methods of a controller are actions, and what each one's attributes make of it.

use model::{Handler, Method, Parameter, ParameterLocation};

use super::attributes::{self, Attribute, Template};
use crate::{
    code::{self, FileId, Function, FunctionKind, Site},
    dotnet::{
        runtime::Runtime,
        solution::TypeId,
        syntax::{TYPE_PARAMETER, has_modifier},
    },
    models::Reader,
};

/// The methods of the interfaces that controllers implement, which the framework leaves out.
const NO_ACTIONS: [&str; 5] =
    ["Dispose", "DisposeAsync", "OnActionExecuting", "OnActionExecuted", "OnActionExecutionAsync"];
const SIMPLE_TYPES: [&str; 12] = [
    "string",
    "int",
    "long",
    "short",
    "bool",
    "double",
    "float",
    "decimal",
    "Guid",
    "DateTime",
    "DateOnly",
    "DateTimeOffset",
];

pub(super) struct Action<'a> {
    pub(super) code: &'a Function,
    pub(super) file: FileId,
    /// Its own attributes, then those of the methods that it overrides. Only the nearest method
    /// that has mappings contributes any.
    pub(super) attributes: Vec<Attribute>,
    /// Whether it overrides a method that has not been found yet.
    overrides_more: bool,
}

/// One way to select an action: a template, if it has one, and methods.
pub(super) struct Selector {
    /// None for an action that only its controller's route or a conventional one reaches.
    pub(super) template: Option<Template>,
    pub(super) methods: Vec<Method>,
    pub(super) site: Site,
}

/// The actions that a controller has. `lineage` is the controller and its base classes.
pub(super) fn of<'a>(
    runtime: &Runtime<'_>,
    reader: &mut Reader<'a>,
    lineage: &[TypeId],
) -> Vec<Action<'a>> {
    let mut actions: Vec<Action<'a>> = Vec::new();
    for &owner in lineage {
        let class = runtime.program.class(reader, owner);
        let Some(class) = reader.class(&class).map(|class| class.code) else { continue };
        let inheriting = actions.len();
        for code in class.methods.iter().filter(|method| may_be_action(method)) {
            let mut attributes = attributes::read(runtime, reader, owner, &code.decorators);
            let overrides_more = has_modifier(&code.decorators, "override");
            let heir = actions[..inheriting].iter_mut().find(|heir| {
                let replaces = heir.overrides_more || has_modifier(&heir.code.decorators, "new");
                replaces
                    && heir.code.name == code.name
                    && heir.code.parameters.len() == code.parameters.len()
            });
            match heir {
                Some(heir) if heir.overrides_more => {
                    if heir.has_mapping() {
                        attributes.retain(|attribute| attribute.mapping.is_none());
                    }
                    heir.attributes.extend(attributes);
                    heir.overrides_more = overrides_more;
                }
                Some(_) => {}
                None => actions.push(Action { code, file: owner.file, attributes, overrides_more }),
            }
        }
    }
    // What overrides a library's method without a mapping is a filter, or `ToString`.
    actions.retain(|action| {
        action.attribute("NonAction").is_none() && (action.has_mapping() || !action.overrides_more)
    });
    actions
}

fn may_be_action(method: &Function) -> bool {
    method.kind == FunctionKind::Plain
        && has_modifier(&method.decorators, "public")
        && !NO_ACTIONS.contains(&method.name.as_str())
        && !method
            .parameters
            .iter()
            .any(|parameter| has_modifier(&parameter.decorators, TYPE_PARAMETER))
}

impl Action<'_> {
    pub(super) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Whether it is a helper that was left public: its controller calls it, and it has no
    /// attribute and gives no action result. A conventional route reaches it, but only by accident.
    pub(super) fn is_helper(&self, reader: &Reader<'_>, controller: FileId) -> bool {
        let gives_result = self.code.returns.as_ref().is_none_or(|returned| {
            returned.arguments.iter().chain([returned]).any(|part| part.name.ends_with("Result"))
        });
        let calls = || {
            let text = reader.sources.text(controller);
            text.match_indices(&format!("{}(", self.code.name))
                .filter(|(at, _)| text[..*at].ends_with([' ', '(', '!']))
                .count()
        };
        // Its own declaration looks like one call.
        self.attributes.is_empty()
            && !gives_result
            && calls() > usize::from(controller == self.file)
    }

    fn has_mapping(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute.mapping.is_some())
    }

    /// Each attribute with a template is a selector. One that names only methods, as `[HttpGet]`
    /// does, limits the `[Route]`s beside it, and with no `[Route]` it is a selector of its own.
    pub(super) fn selectors(&self) -> Vec<Selector> {
        let mappings = self
            .attributes
            .iter()
            .filter_map(|attribute| Some((attribute.mapping.as_ref()?, attribute.site)));
        let (routes, limits): (Vec<_>, Vec<_>) = mappings
            .partition(|(mapping, _)| mapping.template != Template::Missing || mapping.is_named);
        let mut limited: Vec<_> = limits
            .iter()
            .flat_map(|(mapping, _)| mapping.methods.iter().flatten())
            .copied()
            .collect();
        if limited.is_empty() {
            limited.push(Method::Any);
        }
        let selector = |(mapping, site): &(&attributes::Mapping, Site)| Selector {
            template: Some(mapping.template.clone()),
            methods: mapping.methods.clone().unwrap_or_else(|| limited.clone()),
            site: *site,
        };
        let mut selectors: Vec<_> = routes.iter().map(selector).collect();
        if routes.is_empty()
            || (!limits.is_empty() && routes.iter().all(|(mapping, _)| mapping.methods.is_some()))
        {
            let site = limits
                .first()
                .map_or(Site { file: self.file, line: self.code.line }, |(_, site)| *site);
            selectors.push(Selector { template: None, methods: limited, site });
        }
        selectors
    }

    pub(super) fn handler(&self, reader: &Reader<'_>, class: &str) -> Handler {
        let source = reader.text_of(self.code, self.file);
        Handler {
            class: class.to_owned(),
            method: self.code.name.clone(),
            file: reader.sources.file(self.file).name.clone(),
            line: self.code.line,
            end_line: self.code.end_line,
            parameters: self.code.parameters.iter().filter_map(parameter).collect(),
            redirects: shows_redirect(source),
            ..Handler::default()
        }
    }
}

pub(super) fn shows_redirect(source: &str) -> bool {
    ["Redirect", "Challenge(", "SignOut("].iter().any(|sign| source.contains(sign))
}

/// A parameter as the request gives it. Its route decides later whether it is in the path.
fn parameter(parameter: &code::Parameter) -> Option<Parameter> {
    let type_name = parameter.declared.as_ref()?.simple_name();
    let source = parameter
        .decorators
        .iter()
        .find_map(|decorator| decorator.code.last_name()?.strip_prefix("From"));
    let location = match source {
        Some("Services" | "KeyedServices") => return None,
        None if type_name == "CancellationToken" => return None,
        Some("Query") => ParameterLocation::Query,
        None if SIMPLE_TYPES.contains(&type_name) => ParameterLocation::Query,
        Some("Header") => ParameterLocation::Header,
        Some("Body" | "Form") | None => ParameterLocation::Body,
        Some(_) => ParameterLocation::Other,
    };
    Some(Parameter {
        name: parameter.name()?.to_owned(),
        location,
        type_name: type_name.to_owned(),
        required: false,
        values: Vec::new(),
    })
}
