//! Ties requests to endpoints and tests, and computes every metric.
