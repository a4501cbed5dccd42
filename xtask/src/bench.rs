//! `cargo xtask bench`: speed and memory, in named parts. Each part checks its answer too.

mod collector;
mod decisions;
mod html;
mod load;
mod scan;
mod stopwatch;
mod stores;
mod traces;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use crate::scratch::Scratch;
use crate::spancov::Spancov;

const PARTS: &[Part] = &[
    Part { name: "scan", about: "A real tree of Java sources, beside ast-grep", run: scan::run },
    Part {
        name: "traces",
        about: "1 GB of OTLP beside DuckDB, and the same as Jaeger JSON",
        run: traces::speed,
    },
    Part {
        name: "scale",
        about: "One and ten million spans, 20,000 endpoints, 5,000 tests",
        run: traces::scale,
    },
    Part { name: "collector", about: "OTLP protobuf into `spancov collect`", run: collector::run },
    Part {
        name: "html",
        about: "The HTML report of 500 services, 20,000 endpoints and 5,000 tests",
        run: html::run,
    },
    Part {
        name: "decisions",
        about: "Gates, merge, diff, minimize and exports on that system",
        run: decisions::run,
    },
    Part {
        name: "stores",
        about: "A two-node OpenSearch, beside a plain scroll",
        run: stores::run,
    },
];

struct Part {
    name: &'static str,
    about: &'static str,
    run: fn(&Spancov, &Scratch, &Options) -> Result<()>,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The parts to run [default: all].
    #[arg(value_name = "PART", value_parser = PossibleValuesParser::new(PARTS.iter().map(|part| part.name)))]
    parts: Vec<String>,
    /// List the parts, and run none.
    #[arg(long)]
    list: bool,
    /// Measure this binary instead of a fresh release build.
    #[arg(long, value_name = "FILE")]
    bin: Option<PathBuf>,
    /// How long the collector's steady load lasts. Each second takes about 60 MB of disk.
    #[arg(long = "duration", value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..))]
    seconds: u64,
    /// The tree of Java sources to scan.
    #[arg(long, value_name = "DIR")]
    tree: Option<PathBuf>,
    /// How many spans the store holds, at least.
    #[arg(long, value_name = "COUNT", default_value_t = 1_000_000)]
    store_spans: usize,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if options.list {
        for part in PARTS {
            println!("{:12}{}", part.name, part.about);
        }
        return Ok(());
    }
    let spancov = options.bin.as_deref().map_or_else(Spancov::release, Spancov::at)?;
    let is_chosen =
        |name| options.parts.is_empty() || options.parts.iter().any(|chosen| chosen == name);
    for part in PARTS.iter().filter(|part| is_chosen(part.name)) {
        println!("{}: {}", part.name, part.about);
        Scratch::with(part.name, |scratch| (part.run)(&spancov, scratch, options))
            .context(part.name)?;
    }
    Ok(())
}
