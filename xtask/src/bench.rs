//! `cargo xtask bench`: speed and memory, in named parts. Each part checks its answer too.

mod ast_grep;
mod collector;
mod decisions;
mod growth;
mod html;
mod languages;
mod load;
mod peers;
mod scan;
mod stopwatch;
mod stores;
mod traces;

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::parts::{Binary, Choice, Part};
use crate::scratch::Scratch;
use crate::spancov::Spancov;

type Run = fn(&Spancov, &Scratch, &Options) -> Result<()>;

const PARTS: &[Part<Run>] = &[
    Part { name: "scan", about: "A real tree of Java sources, beside ast-grep", run: scan::run },
    Part {
        name: "languages",
        about: "Real repositories in Go, Python, Node and C#, beside ast-grep",
        run: languages::run,
    },
    Part {
        name: "traces",
        about: "250 MB and 1 GB of OTLP beside DuckDB, and the same as Jaeger JSON",
        run: traces::speed,
    },
    Part {
        name: "scale",
        about: "One and ten million spans, 20,000 endpoints, 5,000 tests",
        run: traces::scale,
    },
    Part {
        name: "reference",
        about: "Fifty million spans as a reference, through a pipe",
        run: traces::reference,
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
        name: "shared-window",
        about: "5,000 tests in one window, beside separate windows",
        run: growth::shared_window,
    },
    Part { name: "shards", about: "The merge of 500 shards, beside 5", run: growth::shards },
    Part { name: "graph", about: "The graphs of 500 and 5,000 services", run: growth::graph },
    Part {
        name: "stores",
        about: "A two-node OpenSearch, beside a plain scroll",
        run: stores::run,
    },
];

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    binary: Binary,
    /// How long the collector's steady load lasts. Each second takes about 60 MB of disk.
    #[arg(long = "duration", value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..))]
    seconds: u64,
    /// The tree of Java sources to scan.
    #[arg(long, value_name = "DIR")]
    tree: Option<PathBuf>,
    /// A repository to scan, and its language: go, python, javascript, typescript or csharp.
    #[arg(long = "repository", value_name = "LANGUAGE=DIR")]
    repositories: Vec<String>,
    /// How many spans the store holds, at least.
    #[arg(long, value_name = "COUNT", default_value_t = 1_000_000)]
    store_spans: usize,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let parts = options.choice.among(PARTS)?;
    if parts.is_empty() {
        return Ok(());
    }
    let spancov = options.binary.or(Spancov::release)?;
    for part in parts {
        println!("{}: {}", part.name, part.about);
        Scratch::with(part.name, |scratch| (part.run)(&spancov, scratch, options))
            .context(part.name)?;
    }
    Ok(())
}
