//! What happened: spans from trace files and trace stores.
