//! Razor pages and the pages of Blazor, which are files with a `@page` directive.

use std::{collections::BTreeSet, sync::LazyLock};

use model::{Handler, Method};
use regex::Regex;

use super::{
    actions::shows_redirect,
    endpoints::{Paths, Target},
    setup::Setup,
};
use crate::{
    code::{FileId, Site},
    dotnet::runtime::Program,
    models::Reader,
    pattern::regex,
    workspace::relative,
};

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"^\s*@page(?:\s+"(.*)")?\s*(?:@\*.*)?$"#));
/// A handler of a page's model, such as `OnPostDeleteAsync`.
static HANDLER: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m-u)^\s*public\s[\w\s<>,.?]*\bOn(Post|Put|Patch|Delete)\w*\s*\("));

pub(super) fn declare(setup: &Setup, program: Program<'_>, reader: &mut Reader<'_>) {
    for &file in
        program.served_projects().iter().flat_map(|project| program.solution.files(*project))
    {
        match reader.sources.file(file).extension() {
            "cshtml" if setup.maps_pages => razor_page(setup, program, reader, file),
            "razor" if setup.maps_components => component(program, reader, file),
            _ => {}
        }
    }
}

fn razor_page(setup: &Setup, program: Program<'_>, reader: &mut Reader<'_>, file: FileId) {
    let (solution, text) = (program.solution, program.text(file));
    let Some((template, line)) = directives(text).next() else { return };
    let path = &solution.sources.file(file).path;
    let inside = relative(&path.with_extension(""), &solution.projects[solution.home(file)].folder)
        .unwrap_or_default();
    let name = match inside.strip_prefix("Areas/") {
        Some(in_area) => in_area.replacen("/Pages/", "/", 1),
        None => inside.split_once('/').map_or(inside.as_str(), |(_, name)| name).to_owned(),
    };
    let folder =
        name.strip_suffix("Index").filter(|folder| folder.is_empty() || folder.ends_with('/'));
    let under = |page: &str| format!("{}/{template}", page.trim_end_matches('/'));
    let mut paths = match template.trim_start_matches('~').strip_prefix('/') {
        Some(absolute) => Paths { main: absolute.to_owned(), others: Vec::new() },
        None => Paths {
            main: under(folder.unwrap_or(&name)),
            others: folder.map(|_| under(&name)).into_iter().collect(),
        },
    };
    let added = setup
        .page_routes
        .iter()
        .filter(|(page, _)| page.trim_start_matches('/').eq_ignore_ascii_case(&name));
    paths.others.extend(added.map(|(_, route)| route.clone()));

    // The handlers are in the page's model, in that model's base classes, or in the page itself.
    let model = solution.sources.find(&path.with_extension("cshtml.cs"));
    let types = model.into_iter().flat_map(|model| solution.types_in(model));
    let files: BTreeSet<_> =
        types.flat_map(|id| solution.lineage(id)).map(|id| id.file).chain([file]).collect();
    let handlers = files.iter().flat_map(|file| HANDLER.captures_iter(program.text(*file)));
    let methods = handlers.filter_map(|handler| Method::parse(&handler[1].to_uppercase()));
    let methods: BTreeSet<_> = methods.chain([Method::Get]).collect();
    target(program, model.unwrap_or(file)).declare(
        reader,
        &Vec::from_iter(methods),
        &paths,
        Site { file, line },
    );
}

/// A component answers `POST` only for a form that the server renders, which must have a name.
fn component(program: Program<'_>, reader: &mut Reader<'_>, file: FileId) {
    let text = program.text(file);
    let has_form = text.contains("FormName=") || text.contains("@formname");
    let methods = if has_form { &[Method::Get, Method::Post][..] } else { &[Method::Get] };
    for (template, line) in directives(text) {
        let paths = Paths { main: template.to_owned(), others: Vec::new() };
        target(program, file).declare(reader, methods, &paths, Site { file, line });
    }
}

/// The template and the line of each `@page`.
fn directives(text: &str) -> impl Iterator<Item = (&str, u32)> {
    let lines = text.lines().zip(1..).filter(|(source, _)| source.contains("@page"));
    lines.filter_map(|(source, line)| {
        Some((DIRECTIVE.captures(source)?.get(1).map_or("", |template| template.as_str()), line))
    })
}

/// A whole file as a handler.
fn target(program: Program<'_>, file: FileId) -> Target {
    let text = program.text(file);
    let handler = Handler {
        file: program.solution.sources.file(file).name.clone(),
        line: 1,
        end_line: text.lines().count().try_into().unwrap_or(u32::MAX),
        redirects: shows_redirect(text) || text.contains("NavigateTo("),
        ..Handler::default()
    };
    Target { handler, ..Target::default() }
}
