//! How the rest of the crate refers to services and endpoints.

/// A position in the system's services.
pub(crate) type ServiceId = usize;
/// A position in the inventory's endpoints.
pub(crate) type EndpointId = usize;
