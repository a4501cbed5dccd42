//! The names that Spring, the Servlet API and JAX-RS have for status codes.

use crate::jvm::syntax::simple_name;

/// Runs of consecutive codes, by the first. `|` parts the names of one code.
const CONSTANTS: [(u16, &str); 8] = [
    (
        200,
        "OK CREATED ACCEPTED NON_AUTHORITATIVE_INFORMATION NO_CONTENT RESET_CONTENT PARTIAL_CONTENT MULTI_STATUS ALREADY_REPORTED",
    ),
    (300, "MULTIPLE_CHOICES MOVED_PERMANENTLY FOUND|MOVED_TEMPORARILY SEE_OTHER NOT_MODIFIED"),
    (307, "TEMPORARY_REDIRECT PERMANENT_REDIRECT"),
    (
        400,
        "BAD_REQUEST UNAUTHORIZED PAYMENT_REQUIRED FORBIDDEN NOT_FOUND METHOD_NOT_ALLOWED NOT_ACCEPTABLE \
           PROXY_AUTHENTICATION_REQUIRED REQUEST_TIMEOUT CONFLICT GONE LENGTH_REQUIRED PRECONDITION_FAILED \
           PAYLOAD_TOO_LARGE|CONTENT_TOO_LARGE|REQUEST_ENTITY_TOO_LARGE URI_TOO_LONG|REQUEST_URI_TOO_LONG \
           UNSUPPORTED_MEDIA_TYPE REQUESTED_RANGE_NOT_SATISFIABLE EXPECTATION_FAILED I_AM_A_TEAPOT",
    ),
    (
        422,
        "UNPROCESSABLE_ENTITY|UNPROCESSABLE_CONTENT LOCKED FAILED_DEPENDENCY TOO_EARLY UPGRADE_REQUIRED",
    ),
    (428, "PRECONDITION_REQUIRED TOO_MANY_REQUESTS"),
    (451, "UNAVAILABLE_FOR_LEGAL_REASONS"),
    (
        500,
        "INTERNAL_SERVER_ERROR NOT_IMPLEMENTED BAD_GATEWAY SERVICE_UNAVAILABLE GATEWAY_TIMEOUT \
           HTTP_VERSION_NOT_SUPPORTED VARIANT_ALSO_NEGOTIATES INSUFFICIENT_STORAGE LOOP_DETECTED",
    ),
];

pub(super) fn checked(code: i64) -> Option<u16> {
    u16::try_from(code).ok().filter(|code| (100..600).contains(code))
}

/// `HttpStatus.NOT_FOUND` or `SC_NOT_FOUND`.
pub(super) fn of_constant(name: &str) -> Option<u16> {
    let name = simple_name(name).trim_start_matches("SC_");
    let mut all = CONSTANTS.iter().flat_map(|(first, names)| (*first..).zip(names.split(' ')));
    all.find(|(_, names)| names.split('|').any(|known| known == name)).map(|(code, _)| code)
}

/// The method that starts a reply, such as `notFound`.
pub(super) fn of_builder(name: &str) -> Option<u16> {
    Some(match name {
        "ok" => 200,
        "created" => 201,
        "accepted" => 202,
        "noContent" => 204,
        "seeOther" => 303,
        "notModified" => 304,
        "temporaryRedirect" => 307,
        "permanentRedirect" => 308,
        "badRequest" => 400,
        "notFound" => 404,
        "notAcceptable" => 406,
        "unprocessableEntity" | "unprocessableContent" => 422,
        "internalServerError" | "serverError" => 500,
        _ => return None,
    })
}

/// One of the exceptions of JAX-RS.
pub(super) fn of_exception(name: &str) -> Option<u16> {
    Some(match name.strip_suffix("Exception")? {
        "BadRequest" => 400,
        "NotAuthorized" => 401,
        "Forbidden" => 403,
        "NotFound" => 404,
        "NotAllowed" => 405,
        "NotAcceptable" => 406,
        "NotSupported" => 415,
        "InternalServerError" => 500,
        "ServiceUnavailable" => 503,
        _ => return None,
    })
}
