//! `spancov merge`.

use std::path::{Path, PathBuf};

use clap::Args;
use insights::{MergeRank, Merger};
use model::{Coverage, CoverageOutline};
use rayon::prelude::*;
use viz::Kind;

use crate::{
    args::{self, Gates, Outputs},
    config::Config,
    failure::{Exit, Result},
    files,
    gate_plan::GatePlan,
    stored,
};

#[derive(Args)]
#[command(about = "Join the coverages of sharded jobs and of separate suites", after_help = EXAMPLES)]
#[command(mut_args(args::writing(&[Kind::Coverage])))]
// Hits were counted when each file was measured.
#[command(mut_args(args::without(&["count"])))]
pub(crate) struct Merge {
    /// Files or globs of what `report -o json` wrote, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Allow different inventories, and count every endpoint of any
    #[arg(long)]
    union: bool,

    #[command(flatten)]
    output: Outputs,

    #[command(flatten)]
    gates: Gates,
}

const EXAMPLES: &str = "\
Example:
  spancov merge shard-*.json api.json -o coverage.json --fail-under 80";

impl Merge {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let gates = self.gates.or(config.gates);
        let gate_plan = GatePlan::prepare(&self.output.or(config.output), &gates)?;
        gate_plan.deliver(merge_files(&files::expand(&self.files, "FILE")?, self.union)?)
    }
}

/// How many coverages are in memory at once, beside their sum.
const BATCH: usize = 4;

/// Merges many files without holding them all: a first reading finds their order, and a second adds
/// them up. A few files are read only once, and so are pipes, which allow no more.
fn merge_files(paths: &[PathBuf], union: bool) -> Result<Coverage> {
    if paths.len() <= BATCH || !paths.iter().all(|path| path.is_file()) {
        return Ok(insights::merge(stored::read_parts(paths)?, union)?);
    }
    let mut ranked = Vec::new();
    for batch in paths.chunks(BATCH) {
        let ranks = batch.par_iter().map(|path| Ok((rank(path)?, path.clone())));
        ranked.extend(ranks.collect::<Result<Vec<_>>>()?);
    }
    ranked.sort();
    let ordered: Vec<_> = ranked.into_iter().map(|(_, path)| path).collect();
    let mut merger = Merger::new(union);
    for batch in ordered.chunks(BATCH) {
        stored::read_parts(batch)?.into_iter().try_for_each(|part| merger.add(part))?;
    }
    Ok(merger.finish())
}

fn rank(path: &Path) -> Result<MergeRank> {
    // The second reading says what is wrong with a file that is no coverage.
    let outline: CoverageOutline =
        serde_json::from_str(&files::read_text(path)?).unwrap_or_default();
    Ok(MergeRank::new(&path.display().to_string(), &outline.runs, outline.endpoints.len()))
}
