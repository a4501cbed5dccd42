//! Tells whether an application can have an object of a class, and what its functions' headings say.

use std::path::Path;

use model::{Slug, Warning};

use super::{resources, service::Service};
use crate::jvm::{
    build::read_text,
    index::{Index, TypeId},
    syntax::{self, Function, simple_name},
};

/// Annotations that make no bean of their class. Any other may, since it can come from a jar.
const INERT: [&str; 21] = [
    "Slf4j",
    "Log",
    "Log4j2",
    "CommonsLog",
    "RequiredArgsConstructor",
    "AllArgsConstructor",
    "NoArgsConstructor",
    "Getter",
    "Setter",
    "Data",
    "FieldDefaults",
    "Deprecated",
    "SuppressWarnings",
    "Transactional",
    "Validated",
    "Profile",
    "RabbitListener",
    "KafkaListener",
    "JmsListener",
    "RocketMQMessageListener",
    "SchemaMapping",
];

/// Whether nothing can make an object of the class: it has no annotation that may make it a bean,
/// and neither code nor a resource names it. People retire a listener by removing its `@Component`.
/// A notice says that the class is left out.
pub(super) fn is_never_made(service: &mut Service<'_>, id: TypeId) -> bool {
    let index = service.index;
    let class = index.get(id);
    let may_be_bean = class.annotations.iter().any(|annotation| {
        let qualified = index.single_import(id, &annotation.name).unwrap_or(&annotation.name);
        !INERT.contains(&simple_name(qualified))
            || index.source(id.file).text.contains("io.micronaut")
    });
    if may_be_bean || is_named_in_code(service, id) || is_named_in_resources(service, id) {
        return false;
    }
    let file = &index.source(id.file).name;
    service.notice(Warning::new(
        Slug::NotABean,
        format!(
            "{file}:{}: {} is no bean and nothing creates it, so its handlers are left out",
            class.line, class.name
        ),
        "if the application creates it in a way that the sources do not show, list its endpoints with --inventory",
    ));
    true
}

fn is_named_in_code(service: &Service<'_>, id: TypeId) -> bool {
    let index = service.index;
    let name = index.get(id).name.as_str();
    let mut files = index.files_mentioning(&[name]).into_iter();
    let own = &index.source(id.file).text;
    let uses = [
        format!("new {name}"),
        format!("({name}("),
        format!("= {name}("),
        format!("object {name}"),
    ];
    files.any(|file| file != id.file && service.uses_module(index.source(file).module))
        || uses.iter().any(|code| own.contains(code))
        || index.get(id).outer.is_some()
        // A filter of a component scan can make beans of classes that have no annotation.
        || !service.types_mentioning(&["includeFilters"]).is_empty()
}

fn is_named_in_resources(service: &Service<'_>, id: TypeId) -> bool {
    let is_list = |name: &str| {
        let extension = Path::new(name).extension().unwrap_or_default();
        ["xml", "factories", "imports", "BindableService"].iter().any(|own| extension == *own)
    };
    let name = &service.index.get(id).qualified_name;
    let modules = service.classpath().iter().map(|module| &service.index.project.modules[*module]);
    let mut files = modules.flat_map(|module| resources::of(module, is_list));
    files.any(|(_, path)| read_text(&path).is_ok_and(|text| text.contains(name)))
}

/// Whether the function is neither static nor hidden from other classes.
pub(super) fn is_public_method(index: &Index<'_>, owner: TypeId, function: &Function) -> bool {
    let lines = index.source(owner.file).text.lines().skip(function.line as usize - 1);
    let heading = format!("{}(", function.name);
    let mut lines = lines.take((function.end_line - function.line) as usize + 1);
    let before_name = lines.find_map(|line| Some(line.split_once(&heading)?.0)).unwrap_or_default();
    // The line may begin with the end of another declaration.
    let modifiers = before_name.rsplit(['{', '}', ';']).next().unwrap_or_default();
    !syntax::words(modifiers)
        .any(|word| matches!(word, "static" | "private" | "protected" | "internal"))
}
