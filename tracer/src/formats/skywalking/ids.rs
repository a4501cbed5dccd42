//! The ids by which SkyWalking's tables name services and endpoints.

use base64::{Engine, engine::general_purpose::STANDARD};

/// Reads `base64(service).flag_base64(name)`.
pub(super) fn service_and_name(id: &str) -> Option<(String, String)> {
    let (service, name) = id.split_once('_')?;
    Some((service_name(service)?, decoded(name)?))
}

/// Reads `base64(service).flag`.
pub(super) fn service_name(id: &str) -> Option<String> {
    decoded(id.split_once('.')?.0)
}

fn decoded(base64: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&STANDARD.decode(base64).ok()?).into_owned())
}
