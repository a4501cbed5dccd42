//! Which tests ran, and when.
