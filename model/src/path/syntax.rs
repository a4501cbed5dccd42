//! The syntaxes in which frameworks declare routes, and their conversion to spancov's own.

use super::{
    dialect::{Dialect, Route, RouteSegment},
    template::{PathTemplate, TemplateError},
};

/// A dialect in which frameworks write routes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PathSyntax {
    /// `/:id`, `/:id?`, `/*rest` and `/*`, as in gin, echo, Express and Vert.x.
    Colon,
    /// `/<int:id>` and `/<path:rest>`, as in Flask and Django.
    Angle,
    /// A regular expression, as in Tornado and Django's `re_path`.
    Regex,
    /// `/{id}`, `/{id:[0-9]+}`, `/{rest...}` and `/*`, as in net/http, chi, gorilla and Ktor.
    Braces,
    /// `/{id}`, `/{id:int}` and `/{rest:path}`, as in FastAPI and Starlette.
    Starlette,
    /// `/{id:int}`, `/{id?}` and `/{**rest}`, as in ASP.NET Core.
    AspNet,
    /// `/{id}`, `/{id:\d+}`, `/{*rest}` and `/**`, which is also how spancov writes paths.
    #[default]
    Spring,
}

/// A route as the sources declare it, in spancov's own syntax.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredRoute {
    /// The template. A constraint that decides which route is chosen has become a regex.
    pub path: PathTemplate,
    /// Each variable that the route gives a type, and that type, such as `int` or `guid`.
    pub types: Vec<(String, String)>,
    /// Whether the route ends in a slash.
    pub trailing_slash: bool,
}

/// Why a declared route cannot be written as a template.
#[derive(Debug, thiserror::Error)]
pub enum RouteError {
    /// A part of it, such as an alternative of two paths, has no counterpart in a template.
    #[error("the route `{route}` cannot be written as a path template, because of `{part}`")]
    Inexpressible {
        /// The route as it was declared.
        route: String,
        /// The part at fault.
        part: String,
    },
    /// Its braces or its regex are not valid.
    #[error(transparent)]
    Template(#[from] TemplateError),
}

impl PathSyntax {
    /// Converts a route of this syntax.
    ///
    /// ```
    /// let route = model::PathSyntax::Colon.convert("/books/:id/files/*rest").unwrap();
    /// assert_eq!(route.path.as_str(), "/books/{id}/files/{*rest}");
    /// ```
    pub fn convert(self, text: &str) -> Result<DeclaredRoute, RouteError> {
        let dialect = match self {
            Self::Colon => Dialect::Colon,
            Self::Angle => Dialect::Angle,
            Self::Regex => Dialect::Regex,
            Self::Braces => Dialect::Braces,
            Self::Starlette | Self::AspNet => Dialect::ConstrainedBraces,
            Self::Spring => {
                let (path, trailing_slash) = (PathTemplate::parse(text)?, text.ends_with('/'));
                return Ok(DeclaredRoute { path, types: Vec::new(), trailing_slash });
            }
        };
        convert(text, dialect)
    }
}

impl PathTemplate {
    /// The template of a route that a span records, in whatever syntax, if one can express it.
    pub fn of_recorded_route(route: &str) -> Option<Self> {
        convert(route, Dialect::Any).ok().map(|route| route.path)
    }
}

fn convert(text: &str, dialect: Dialect) -> Result<DeclaredRoute, RouteError> {
    let Route { segments, trailing_slash, inexpressible } = Route::parse(text, dialect);
    if let Some(part) = inexpressible {
        return Err(RouteError::Inexpressible { route: text.to_owned(), part });
    }
    let template: Vec<_> = segments.iter().map(RouteSegment::to_template).collect();
    let types = (segments.iter().flat_map(RouteSegment::variables))
        .filter_map(|variable| Some((variable.name.clone(), variable.type_name.clone()?)))
        .collect();
    Ok(DeclaredRoute { path: PathTemplate::parse(&template.join("/"))?, types, trailing_slash })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::{PathSyntax::*, *};

    #[test]
    fn each_syntax_becomes_a_template() {
        for (syntax, route, expected) in [
            (Colon, "books/:id/", "/books/{id}"),
            (Colon, r"/books/:id(\d+)", r"/books/{id:\d+}"),
            (Colon, "/books/:id<int>", r"/books/{id:-?\d+}"),
            (Colon, "/books/:id?", "/books/{id?}"),
            (Colon, "/books{/:id}", "/books/{id?}"),
            (Colon, "/flights/:from-:to", "/flights/{from}-{to}"),
            (Colon, "/files/*rest", "/files/{*rest}"),
            (Colon, "/files{/*rest}", "/files/{*rest}"),
            (Colon, "/files/:rest(.*)", "/files/{*rest}"),
            (Colon, "/files/*", "/files/**"),
            (Colon, "/a/*/b", "/a/{value}/b"),
            (Colon, "/jobs::start", "/jobs:start"),
            (Angle, "/books/<int:id>/<note>", r"/books/{id:-?\d+}/{note}"),
            (Angle, "/books/<string(length=2):code>.json", "/books/{code}.json"),
            (Angle, "/pets/<any(cat, dog):kind>", "/pets/{kind:cat|dog}"),
            (Angle, "/files/<path:rest>", "/files/{*rest}"),
            (Regex, "^books/(?P<pk>[^/.]+)/?$", "/books/{pk}"),
            (Regex, r"/y/([0-9]{4})/feed\.xml", "/y/{value:[0-9]{4}}/feed.xml"),
            (Regex, r"^books(?:/(?P<id>\d+))?$", r"/books/{id?:\d+}"),
            (Regex, "^files/(?P<rest>.+)$", "/files/{*rest}"),
            (Regex, "/files/.*", "/files/**"),
            (Braces, "/books/{id:[0-9]{1,3}}", "/books/{id:[0-9]{1,3}}"),
            (Braces, "/books/{$}", "/books"),
            (Braces, "/files/{rest...}", "/files/{*rest}"),
            (Braces, "/files/{...}", "/files/**"),
            (Braces, "/jobs/{name}:start", "/jobs/{name}:start"),
            (Starlette, "/files/{rest:path}", "/files/{*rest}"),
            (AspNet, "items/{id:int:min(1)}/{name:minlength(1)}", r"/items/{id:-?\d+}/{name}"),
            (AspNet, "items/{brand:int?}", r"/items/{brand?:-?\d+}"),
            (AspNet, "items/{page=1}", "/items/{page?}"),
            (AspNet, r"zip/{code:regex(^\d{{5}}$)}", r"/zip/{code:\d{5}}"),
            (AspNet, "files/{**rest}", "/files/{*rest}"),
        ] {
            assert_eq!(syntax.convert(route).unwrap().path.as_str(), expected, "{route}");
        }
    }

    #[test]
    fn types_and_a_required_slash_are_told_apart_from_the_path() {
        let route = Angle.convert("books/<uuid:id>/").unwrap();
        assert_eq!((route.types, route.trailing_slash), (vec![("id".into(), "uuid".into())], true));
        assert!(Regex.convert("^books/$").unwrap().trailing_slash);
        assert!(!Regex.convert("^books/?$").unwrap().trailing_slash);
    }

    #[test]
    fn what_no_template_can_say_is_refused() {
        for (syntax, route) in
            [(Regex, "^(a/b|c)/d$"), (Regex, "a|b"), (Colon, "/ab?cd"), (Braces, "/{a")]
        {
            assert!(syntax.convert(route).is_err(), "{route}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_converted_or_refused(text in r"[/{}()<>:*?+\[\]a\\dä.^$=P]{0,14}") {
            for syntax in [Colon, Angle, Regex, Braces, AspNet] {
                if let Ok(route) = syntax.convert(&text) {
                    prop_assert_eq!(PathTemplate::parse(route.path.as_str()).unwrap(), route.path);
                }
            }
        }
    }
}
