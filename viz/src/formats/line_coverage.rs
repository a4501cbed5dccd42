//! Cobertura and SonarQube, which know only lines.
//!
//! An endpoint stands for the line of its mapping alone, since a hit does not show which lines of
//! the handler's body ran. Endpoints that share a line are its branches.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use model::{Coverage, Ratio};

use crate::{
    options::Options,
    wording::{caveats, xml},
};

#[derive(Default)]
struct Line {
    hits: u64,
    endpoints: Ratio,
}

type File = BTreeMap<u32, Line>;

/// Writes the start of the document, and gives the lines of each file by its escaped path.
fn begin(
    coverage: &Coverage,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<BTreeMap<String, File>> {
    let mut files = BTreeMap::<_, File>::new();
    let mut placeless = 0;
    for result in &coverage.endpoints {
        let Some((file, line)) = result.endpoint.file.as_ref().zip(result.endpoint.line) else {
            placeless += 1;
            continue;
        };
        let root = options
            .source_root
            .as_deref()
            .map(|root| root.trim_end_matches('/'))
            .filter(|root| !matches!(*root, "" | "."));
        let path = root.map_or_else(|| file.clone(), |root| format!("{root}/{file}"));
        let line = files.entry(xml(&path)).or_default().entry(line).or_default();
        line.hits += if result.covered { result.traffic.hits } else { 0 };
        line.endpoints.covered += u64::from(result.covered);
        line.endpoints.total += 1;
    }
    if files.is_empty() {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "this format needs the files and lines of endpoints, and the inventory has none",
        ));
    }
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    if let Some(doubt) = caveats::doubt(coverage) {
        writeln!(out, "<!-- The figure {doubt} -->")?;
    }
    if placeless > 0 {
        writeln!(
            out,
            "<!-- Endpoints left out because they have no file and line: {placeless} -->"
        )?;
    }
    Ok(files)
}

pub(crate) fn sonar(coverage: &Coverage, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let files = begin(coverage, options, out)?;
    writeln!(out, r#"<coverage version="1">"#)?;
    for (path, lines) in files {
        writeln!(out, r#"  <file path="{path}">"#)?;
        for (number, Line { endpoints: Ratio { covered, total }, .. }) in lines {
            let branches = if total > 1 {
                format!(r#" branchesToCover="{total}" coveredBranches="{covered}""#)
            } else {
                String::new()
            };
            writeln!(
                out,
                r#"    <lineToCover lineNumber="{number}" covered="{}"{branches}/>"#,
                covered > 0
            )?;
        }
        writeln!(out, "  </file>")?;
    }
    writeln!(out, "</coverage>")
}

pub(crate) fn cobertura(
    coverage: &Coverage,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let files = begin(coverage, options, out)?;
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for (path, lines) in &files {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        packages.entry(folder).or_default().push((name, path, lines));
    }
    let (all, lines, branches) = rates(files.values());
    let timestamp =
        coverage.runs.iter().filter_map(|run| Some(run.period?.end.millis())).max().unwrap_or(0);
    writeln!(
        out,
        r#"<coverage {all} lines-covered="{}" lines-valid="{}" branches-covered="{}" branches-valid="{}" version="spancov" timestamp="{timestamp}">"#,
        lines.covered, lines.total, branches.covered, branches.total
    )?;
    writeln!(out, "  <sources><source>.</source></sources>\n  <packages>")?;
    for (folder, classes) in packages {
        let own = rates(classes.iter().map(|class| class.2)).0;
        writeln!(out, r#"    <package name="{}" {own}><classes>"#, folder.replace('/', "."))?;
        for (name, path, lines) in classes {
            let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            writeln!(
                out,
                r#"      <class name="{name}" filename="{path}" {}><methods/><lines>"#,
                rates([lines]).0
            )?;
            for (number, Line { hits, endpoints }) in lines {
                let shared = endpoints.percent().filter(|_| endpoints.total > 1);
                let branch = shared.map_or_else(
                    || r#""false""#.into(),
                    |percent| format!(r#""true" condition-coverage="{percent:.0} ({endpoints})""#),
                );
                writeln!(
                    out,
                    r#"        <line number="{number}" hits="{hits}" branch={branch}/>"#
                )?;
            }
            writeln!(out, "      </lines></class>")?;
        }
        writeln!(out, "    </classes></package>")?;
    }
    writeln!(out, "  </packages>\n</coverage>")
}

/// The attributes that every level of Cobertura has, and the lines and branches behind them.
fn rates<'a>(files: impl IntoIterator<Item = &'a File>) -> (String, Ratio, Ratio) {
    let all: Vec<_> = files.into_iter().flat_map(File::values).map(|line| line.endpoints).collect();
    let lines = Ratio::count(all.iter().map(|endpoints| endpoints.covered > 0));
    let shared = || all.iter().filter(|endpoints| endpoints.total > 1);
    let branches = Ratio {
        covered: shared().map(|line| line.covered).sum(),
        total: shared().map(|line| line.total).sum(),
    };
    let rate = |ratio: Ratio| ratio.fraction().unwrap_or(1.0);
    (
        format!(r#"line-rate="{}" branch-rate="{}" complexity="0""#, rate(lines), rate(branches)),
        lines,
        branches,
    )
}
