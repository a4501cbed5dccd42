//! Where a `web.xml` mounts Spring MVC and JAX-RS.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use input::xml::Node;
use model::Warning;

use super::{read_text, unreadable, xml};

const JAX_RS: [&str; 3] = ["jersey", "resteasy", "ws.rs.core.Application"];

/// The path under which each framework serves; none if the descriptor has no servlet of it.
#[derive(Default)]
pub(crate) struct Servlets {
    pub(crate) mvc: Option<String>,
    pub(crate) jax_rs: Option<String>,
    /// Whether it has Spring's filter for the parameter `_method`.
    pub(crate) has_method_filter: bool,
    /// The mappings of the servlets that are no framework's.
    pub(crate) others: Vec<ServletMapping>,
}

pub(crate) struct ServletMapping {
    pub(crate) line: u32,
    pub(crate) pattern: String,
    /// The servlet's class, or its page.
    pub(crate) class: String,
}

impl Servlets {
    /// A module's `web.xml`, in the layout of Maven or in that of an IDE.
    pub(crate) fn descriptor(module: &Path) -> Option<PathBuf> {
        let folders = ["src/main/webapp", "WebContent", "WebRoot", "web", "webapp"].into_iter();
        folders
            .map(|folder| module.join(folder).join("WEB-INF/web.xml"))
            .find(|path| path.is_file())
    }

    pub(super) fn read(module: &Path, warnings: &mut Vec<Warning>) -> Self {
        let Some(path) = Self::descriptor(module) else { return Self::default() };
        let read = Self::parse(&path).map_err(|error| warnings.push(unreadable(&path, &error)));
        read.unwrap_or_default()
    }

    fn parse(path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        let text = read_text(path)?;
        let document = xml::parse(&text)?;
        let root = document.root_element();
        let mut filters = elements(root, "filter").flat_map(|filter| texts(filter, "filter-class"));
        Ok(Self {
            mvc: mount(root, &["DispatcherServlet"]),
            jax_rs: mount(root, &JAX_RS),
            others: own_mappings(root),
            has_method_filter: filters.any(|class| class.ends_with("HiddenHttpMethodFilter")),
        })
    }

    pub(crate) fn serve(&self) -> bool {
        self.mvc.is_some() || self.jax_rs.is_some()
    }
}

/// Whether a servlet's class, by its simple or qualified name, is a dispatcher, a console or another
/// part of a framework.
pub(crate) fn is_framework_servlet(class: &str) -> bool {
    const SIGNS: [&str; 22] = [
        "Dispatcher",
        "ServletContainer",
        "DefaultServlet",
        "JspServlet",
        "FacesServlet",
        "CXFServlet",
        "CamelHttpTransport",
        "VaadinServlet",
        "StatViewServlet",
        "Hystrix",
        "MetricsServlet",
        "AdminServlet",
        "HealthCheckServlet",
        "AgentServlet",
        "Kaptcha",
        "GraphQL",
        "org.h2.",
        "JakartaWebServlet",
        "org.springframework.",
        "org.apache.catalina.",
        "org.eclipse.jetty.",
        "io.swagger.",
    ];
    // H2's console has the name of the annotation.
    class == "WebServlet" || SIGNS.iter().chain(&JAX_RS).any(|sign| class.contains(sign))
}

fn own_mappings(root: Node<'_, '_>) -> Vec<ServletMapping> {
    let classes = elements(root, "servlet").filter_map(|servlet| {
        let class = texts(servlet, "servlet-class").chain(texts(servlet, "jsp-file")).next()?;
        Some((texts(servlet, "servlet-name").next()?, class))
    });
    let classes: BTreeMap<_, _> =
        classes.filter(|(_, class)| !is_framework_servlet(class)).collect();
    let mut mappings = Vec::new();
    for mapping in elements(root, "servlet-mapping") {
        let class = texts(mapping, "servlet-name").find_map(|name| classes.get(name));
        let Some(class) = class else { continue };
        mappings.extend(elements(mapping, "url-pattern").map(|pattern| ServletMapping {
            line: root.document().text_pos_at(pattern.range().start).row,
            pattern: pattern.text().unwrap_or_default().trim().to_owned(),
            class: (*class).to_owned(),
        }));
    }
    mappings
}

/// The prefix of the servlets whose class or name holds one of `signs`. It is empty unless they
/// have one pattern, of the form `/prefix/*`.
fn mount(root: Node<'_, '_>, signs: &[&str]) -> Option<String> {
    let is_sought = |servlet: &Node<'_, '_>| {
        let mut names = texts(*servlet, "servlet-class").chain(texts(*servlet, "servlet-name"));
        names.any(|name| signs.iter().any(|sign| name.contains(sign)))
    };
    let servlets = elements(root, "servlet").filter(is_sought);
    let names: Vec<_> = servlets.flat_map(|servlet| texts(servlet, "servlet-name")).collect();
    let mappings = elements(root, "servlet-mapping")
        .filter(|mapping| texts(*mapping, "servlet-name").any(|name| names.contains(&name)));
    match mappings.flat_map(|mapping| texts(mapping, "url-pattern")).collect::<Vec<_>>()[..] {
        [] => None,
        [only] => Some(only.strip_suffix("/*").unwrap_or_default().to_owned()),
        _ => Some(String::new()),
    }
}

fn elements<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn texts<'a>(node: Node<'a, '_>, name: &'static str) -> impl Iterator<Item = &'a str> {
    elements(node, name).filter_map(|child| child.text()).map(str::trim)
}
