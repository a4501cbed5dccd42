//! How a framework chooses among the endpoints that fit a request.

use crate::PathTemplate;

/// The rules by which an endpoint gets its requests.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Routing {
    /// A Spring router function: the first route that fits wins, and `GET` does not take `HEAD`.
    Functional {
        /// Its place among the service's functional routes, from 0.
        order: u32,
        /// Whether annotated controllers are asked first, as in Spring Boot 2's MVC.
        after_controllers: bool,
    },
    /// A route of a framework in which the first declared route that fits wins, such as Express.
    Ordered {
        /// Its place among the service's routes, from 0.
        order: u32,
    },
    /// An action or a page of ASP.NET that a convention routes to.
    Conventional {
        /// Further templates by which requests reach it, as `/Home` and `/Home/Index/{id}` reach
        /// `/Home/Index`. They count only where no endpoint's own path fits.
        other_paths: Vec<PathTemplate>,
    },
    /// JAX-RS: the resource class is chosen first, then the path, and only then the method.
    JaxRs {
        /// The start of the path that its root resource class declares.
        resource: PathTemplate,
    },
    /// A Spring Data REST repository, whose spans record generic routes.
    DataRest {
        /// The path under which all repositories lie.
        base: PathTemplate,
    },
    /// An annotated Spring controller: the most specific path that has the method wins.
    #[default]
    Annotated,
}
