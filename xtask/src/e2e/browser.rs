//! The tests in `viz/web/tests`, which click through reports in Chromium and Firefox.

use anyhow::Result;

use crate::{scratch::Scratch, spancov::Spancov, web};

pub(super) fn run(spancov: &Spancov, _: &Scratch) -> Result<()> {
    print!("{}", web::run("test", &[("SPANCOV", spancov.path().as_os_str())])?);
    Ok(())
}
