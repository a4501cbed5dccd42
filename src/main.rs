//! The `spancov` command.

fn main() {}
