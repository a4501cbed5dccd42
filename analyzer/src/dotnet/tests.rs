//! Cases for C#. A folder of sources without a project file is taken for a web project. The sample
//! in `testdata/frameworks/csharp` checks the routing rules against the running framework.

mod controllers;
mod minimal;
mod projects;
mod protocols;

use expect_test::Expect;

use crate::tests::{scan, write};

const START: &str = "var builder = WebApplication.CreateBuilder(args); var app = builder.Build();";

/// Like [`crate::tests::check`], where `START` stands for the statements that make `app`.
fn check(fixture: &str, expected: &Expect) {
    crate::tests::check(&fixture.replace("START", START), expected);
}

fn inventory(fixture: &str) -> model::Inventory {
    scan(write(&fixture.replace("START", START)).path(), &[""], &[])
}
