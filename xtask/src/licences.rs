//! `cargo xtask licences`: every dependency can be shipped inside an MIT-licensed binary.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::spancov::{list, text};
use crate::{in_repository, process};

const ALLOWED: &[&str] = &[
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "CDLA-Permissive-2.0",
    "ISC",
    "MIT",
    "MIT-0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
];

pub(crate) fn run() -> Result<()> {
    let mut cargo = std::process::Command::new("cargo");
    cargo.args(["metadata", "--locked", "--format-version=1"]).current_dir(in_repository("."));
    let metadata: Value = serde_json::from_str(&process::run(&mut cargo)?)?;
    let mut refused = Vec::new();
    for package in list(&metadata["packages"]) {
        let (name, licence) = (text(&package["name"]), text(&package["license"]));
        let terms = spdx::Expression::parse_mode(licence, spdx::ParseMode::LAX);
        let terms = terms.with_context(|| format!("{name} has no licence that can be read"))?;
        if !terms.evaluate(|term| term.license.id().is_some_and(|id| ALLOWED.contains(&id.name))) {
            refused.push(format!("{name} ({licence})"));
        }
    }
    ensure!(refused.is_empty(), "these licences are not allowed: {}", refused.join(", "));
    println!("The licences of {} packages are allowed.", list(&metadata["packages"]).len());
    Ok(())
}
