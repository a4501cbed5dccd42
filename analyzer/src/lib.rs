//! What a system declares: services, endpoints, calls and gateway routes.
