//! How tracing is turned on in each language, as `init` and `doctor` say it.

use model::Language;

/// The shortest way to make a service send OpenTelemetry spans. A service whose language is not
/// known gets the general advice.
pub(super) fn how_to_trace(language: Option<Language>) -> &'static str {
    match language {
        Some(Language::Java | Language::Kotlin) => {
            "start it with -javaagent:opentelemetry-javaagent.jar"
        }
        Some(Language::Python) => {
            "run `pip install 'opentelemetry-distro[otlp]' && opentelemetry-bootstrap -a install`, \
             and put `opentelemetry-instrument` before its command"
        }
        Some(Language::JavaScript | Language::TypeScript) => {
            "run `npm install @opentelemetry/api @opentelemetry/auto-instrumentations-node`, and set \
             NODE_OPTIONS='--require @opentelemetry/auto-instrumentations-node/register'"
        }
        Some(Language::Go) => {
            "wrap its router with otelhttp (or otelgin, otelecho, otelmux, otelgrpc), and set a \
             tracer provider with an OTLP exporter and the TraceContext propagator"
        }
        Some(Language::CSharp) => {
            "add the package OpenTelemetry.AutoInstrumentation, and put `./instrument.sh` before \
             its command"
        }
        None => "give it its language's OpenTelemetry instrumentation, with an OTLP exporter",
    }
}
