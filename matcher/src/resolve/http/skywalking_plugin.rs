//! The plugins of SkyWalking's agent that serve HTTP.

/// The plugin that recorded a server span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Plugin {
    Container,
    SpringMvc,
    WebFlux,
    Other,
}

impl Plugin {
    /// Reads a number of SkyWalking's `component-libraries.yml`. Other tracers give a name.
    pub(crate) fn of(instrumentation: &str) -> Option<Self> {
        Some(match instrumentation.parse::<u16>().ok()? {
            // Tomcat, Jetty and Undertow.
            1 | 19 | 84 => Self::Container,
            14 => Self::SpringMvc,
            67 => Self::WebFlux,
            _ => Self::Other,
        })
    }
}
