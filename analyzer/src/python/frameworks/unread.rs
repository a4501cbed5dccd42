//! Lists the ways in that a project declares through libraries that have no reader.

use std::sync::LazyLock;

use model::Slug;
use regex::bytes::Regex;

use crate::{code::Site, models::Reader, pattern::ascii_regex};

/// A package, the code by which it declares endpoints, and the code of the unresolved item.
const LIBRARIES: [(&str, &str, Slug); 12] = [
    ("ariadne", r"\bmake_(?:executable|federated)_schema\(", Slug::UnreadGraphql),
    ("connexion", r"\.add_api\(", Slug::UnsupportedRoutes),
    ("fastapi_crudrouter", r"CRUDRouter\(", Slug::UnsupportedRoutes),
    ("fastcrud", r"\bcrud_router\(", Slug::UnsupportedRoutes),
    ("faust", r"@\w+\.agent\(", Slug::UnreadListener),
    ("flask_admin", r"@expose\(", Slug::UnsupportedRoutes),
    ("flask_appbuilder", r"@expose\(", Slug::UnsupportedRoutes),
    ("flask_classful", r"\(FlaskView\)", Slug::UnsupportedRoutes),
    ("grpclib", r"\bServer\(", Slug::UnreadRpc),
    ("kombu", r"\bConsumer\(", Slug::UnreadListener),
    ("ninja_extra", r"@api_controller\b", Slug::UnsupportedRoutes),
    ("tastypie", r"\(\w*Resource\):", Slug::UnsupportedRoutes),
];

pub(super) fn list(reader: &mut Reader<'_>) {
    static PACKAGES: LazyLock<Regex> = LazyLock::new(|| {
        let names = LIBRARIES.map(|(package, ..)| package).join("|");
        ascii_regex(&format!(r"(?:from|import) ({names})\b"))
    });
    static DECLARATIONS: LazyLock<[Regex; LIBRARIES.len()]> =
        LazyLock::new(|| LIBRARIES.map(|(_, pattern, _)| ascii_regex(pattern)));
    let (sources, project) = (reader.sources, reader.host.project);
    for &file in &project.files {
        let text = sources.text(file).as_bytes();
        for imported in PACKAGES.captures_iter(text) {
            let mut libraries = LIBRARIES.iter().zip(&*DECLARATIONS);
            if let Some(((package, _, code), declaration)) =
                libraries.find(|((package, ..), _)| package.as_bytes() == &imported[1])
                && let Some(found) = declaration.find(text)
            {
                let line = memchr::memchr_iter(b'\n', &text[..found.start()]).count() + 1;
                let reason = format!(
                    "this file declares endpoints with {package}, which spancov does not read; list \
                     them in an inventory file"
                );
                let item = reader.item(
                    Site { file, line: line.try_into().unwrap_or(u32::MAX) },
                    *code,
                    reason,
                );
                reader.host.inventory.unresolved.push(item);
            }
        }
    }
}
