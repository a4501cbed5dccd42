//! The attributes of controllers and actions, with the constants in them evaluated.

use model::Method;

use crate::{
    code::{Code, Decorator, Site},
    dotnet::{runtime::Runtime, solution::TypeId},
    eval::{Arguments, Value},
    models::{Methods, Reader},
};

/// The attributes whose arguments are needed. Evaluating the others would only parse more files.
const WITH_ARGUMENTS: [&str; 5] =
    ["Area", "ActionName", "ApiVersion", "MapToApiVersion", "ControllerName"];

pub(super) struct Attribute {
    /// Its simple name, or that of the framework's attribute from which it derives.
    pub(super) name: String,
    pub(super) arguments: Arguments,
    /// The type on which, or on whose member, it is written.
    pub(super) owner: TypeId,
    pub(super) site: Site,
    pub(super) mapping: Option<Mapping>,
}

/// What a `[Route]`, an `[HttpGet]` or one of their kin says.
pub(super) struct Mapping {
    /// None for a `[Route]`.
    pub(super) methods: Option<Vec<Method>>,
    pub(super) template: Template,
    /// Whether it has a name or an order, and so is a route even without a template.
    pub(super) is_named: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Template {
    Missing,
    Text(String),
    /// It holds a constant that is not among the sources.
    Unknown,
}

/// Reads attributes that are written on the type `owner` or on one of its members.
pub(super) fn read<'a>(
    runtime: &Runtime<'_>,
    reader: &mut Reader<'a>,
    owner: TypeId,
    decorators: &'a [Decorator],
) -> Vec<Attribute> {
    let class = runtime.program.class(reader, owner);
    let mut attributes = Vec::new();
    for decorator in decorators.iter().filter(|decorator| matches!(decorator.code, Code::Call(_))) {
        let written = decorator.code.last_name().unwrap_or_default();
        let site = Site { file: owner.file, line: decorator.line };
        let solution = runtime.program.solution;
        let names = [format!("{written}Attribute"), written.to_owned()];
        let mut own =
            names.iter().filter_map(|name| solution.resolve(owner.file, Some(owner), name, None));
        let own = own.find_map(|id| {
            let mut bases = solution
                .library_bases(id)
                .into_iter()
                .map(|(_, base)| base.simple_name().trim_end_matches("Attribute"));
            Some((
                id,
                bases.find(|name| {
                    is_read(name) || matches!(*name, "ApiController" | "Controller")
                })?,
            ))
        });
        let name = own.map_or(written.rsplit('.').next().unwrap_or(written), |(_, base)| base);
        let applied = if is_read(name) { reader.decorator_on(&class, decorator) } else { None };
        let mut arguments = applied.map(|applied| applied.arguments).unwrap_or_default();
        let mut own_methods = None;
        if let Some((id, _)) = own {
            let attribute_class = runtime.program.class(reader, id);
            let (made, passed) = runtime.with_base_route(reader, |reader| {
                reader.call(&attribute_class, arguments.clone(), site)
            });
            arguments.positional =
                reader.find_member(&made, "Template").or(passed).into_iter().collect();
            arguments.named.retain(|(name, _)| name == "Name");
            own_methods = reader.find_member(&made, "HttpMethods");
        }
        let mut mapping = mapping(reader, name, &arguments);
        if let Some((mapping, Methods::Only(methods))) =
            mapping.as_mut().zip(own_methods.map(|named| reader.http_methods(&[named])))
        {
            mapping.methods = Some(methods);
        }
        attributes.push(Attribute { name: name.to_owned(), arguments, owner, site, mapping });
    }
    attributes
}

impl Attribute {
    /// The value of its first argument.
    pub(super) fn text(&self, reader: &mut Reader<'_>) -> Option<String> {
        reader.known_text(self.arguments.values().next()?)
    }
}

fn is_read(name: &str) -> bool {
    WITH_ARGUMENTS.contains(&name)
        || matches!(name, "Route" | "AcceptVerbs" | "IRouteTemplateProvider")
        || method_of(name).is_some()
}

fn method_of(attribute: &str) -> Option<Method> {
    Method::parse(&attribute.strip_prefix("Http")?.to_uppercase())
}

fn mapping(reader: &mut Reader<'_>, name: &str, arguments: &Arguments) -> Option<Mapping> {
    let (methods, template) = match name {
        "Route" | "IRouteTemplateProvider" => (None, arguments.get(0, "template")),
        "AcceptVerbs" => match reader.http_methods(&arguments.positional) {
            Methods::Only(methods) => (Some(methods), arguments.named("Route")),
            _ => (Some(vec![Method::Any]), arguments.named("Route")),
        },
        _ => (Some(vec![method_of(name)?]), arguments.get(0, "template")),
    };
    let template = match template.map(|template| reader.force(template)) {
        None | Some(Value::Null) => Template::Missing,
        Some(value) => reader.known_text(&value).map_or(Template::Unknown, Template::Text),
    };
    Some(Mapping {
        methods,
        template,
        is_named: arguments.named("Name").or(arguments.named("Order")).is_some(),
    })
}
