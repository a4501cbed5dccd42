//! JaCoCo's XML reports, as users bring them.

use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

use harness::jacoco::Analysis;
use model::{Bias, Extent, LineSet, Lines, ServiceLines, Slug, Warning};

use crate::{
    failure::{Failure, Result},
    files,
};

/// Some file systems round a file's time down.
const ROUNDING: Duration = Duration::from_secs(2);

/// Several reports of one service are of its instances, its runs or its modules.
pub(super) fn add(lines: &mut Lines, name: &str, path: &Path) -> Result<()> {
    let Analysis { code, ran, .. } =
        Analysis::read(&path.display().to_string(), &files::read_text(path)?)?;
    let Some(service) = lines.services.iter_mut().find(|service| service.name == name) else {
        let extent = Extent::Whole;
        lines.services.push(ServiceLines { extent, code, ran, ..ServiceLines::unknown(name) });
        return Ok(());
    };
    let differing = [service.code.without(&code), code.without(&service.code)];
    let is_shared =
        |file: &&str| [&code, &service.code].iter().all(|set| set.files().any(|own| own == *file));
    if let Some(file) = differing.iter().flat_map(LineSet::files).find(is_shared) {
        let message = format!(
            "{} is of another build of `{name}` than its other lines: {file} differs",
            path.display()
        );
        return Err(Failure::new(Slug::BadJacocoReport, message, "give reports of one build"));
    }
    service.extent = service.extent.min(Extent::Partial);
    service.code.unite(&code);
    service.ran.unite(&ran);
    // A report does not say what had run before the tests.
    service.added = None;
    Ok(())
}

/// A report that the command did not write says nothing of this run.
pub(super) fn staleness(path: &Path, began: SystemTime) -> Option<Warning> {
    let written = fs::metadata(path).and_then(|file| file.modified()).ok()?;
    (written + ROUNDING < began).then(|| {
        let message =
            format!("{} is older than this run, and its lines count all the same", path.display());
        Warning::new(Slug::StaleJacocoReport, message, "have the command write it anew")
            .with_bias(Bias::Either)
    })
}
