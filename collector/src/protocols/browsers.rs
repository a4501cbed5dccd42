//! Lets the pages of the system under test send their spans, by the rules of CORS.
//!
//! Any page that the user opens could try to reach a port on this machine, so only pages from a
//! host of the local network are admitted. <https://fetch.spec.whatwg.org/#http-cors-protocol>

use axum::{
    extract::Request,
    http::{
        HeaderValue, Method, StatusCode,
        header::{
            ACCESS_CONTROL_ALLOW_CREDENTIALS, ACCESS_CONTROL_ALLOW_HEADERS,
            ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_REQUEST_HEADERS, ORIGIN,
        },
    },
    response::{IntoResponse, Response},
};
use model::RequestPath;

use crate::hosts;

/// Answers a browser's preflight itself, and every other request through `answer`.
pub(super) async fn admit<F: Future<Output = Response>>(
    request: Request,
    answer: impl FnOnce(Request) -> F,
) -> Response {
    let is_local = |origin: &HeaderValue| {
        origin.to_str().ok().and_then(RequestPath::host_of).is_some_and(hosts::is_private)
    };
    let Some(origin) = request.headers().get(ORIGIN).cloned().filter(is_local) else {
        return answer(request).await;
    };
    let asked = request.headers().get(ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    let mut response = if request.method() == Method::OPTIONS {
        StatusCode::NO_CONTENT.into_response()
    } else {
        answer(request).await
    };
    let headers = response.headers_mut();
    headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    // `sendBeacon`, which exporters use, always sends credentials.
    headers.insert(ACCESS_CONTROL_ALLOW_CREDENTIALS, HeaderValue::from_static("true"));
    headers.extend(asked.map(|asked| (ACCESS_CONTROL_ALLOW_HEADERS, asked)));
    response
}
