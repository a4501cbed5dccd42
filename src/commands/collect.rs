//! `spancov collect`.

use std::path::PathBuf;

use clap::Args;
use collector::Declared;
use harness::Signals;
use model::{Slug, Warning};
use viz::Level;

use crate::{
    args::Collecting,
    config::Config,
    failure::{Exit, Failure, Result},
    terminal, trace_receiver,
};

#[derive(Args)]
#[command(about = "Receive traces as a collector would, and record them in a file", after_help = EXAMPLES)]
pub(crate) struct Collect {
    /// The file to append OTLP JSON lines to, for `report --traces`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    collecting: Collecting,
}

const EXAMPLES: &str = "\
It takes OTLP, Zipkin v2 and SkyWalking's protocol until Ctrl-C.

Examples:
  spancov collect --out traces.jsonl
  spancov collect --out traces.jsonl --listen 0.0.0.0 --forward https://otel.example.com:4318";

impl Collect {
    pub(crate) fn run(self, config: Config) -> Result<Exit> {
        let mut signals = Signals::catch()?;
        let declared = declared(&config);
        let collecting = self.collecting.or(config.collector);
        let collector = collecting.start(&self.out, &config.traces, &config.traffic, declared)?;
        terminal::say(&format!("Recording to {}; Ctrl-C stops", self.out.display()));
        signals.wait_until(|| false);
        drop(signals);
        let summary = collector.stop();
        terminal::findings(Level::Warning, &summary.refused);
        terminal::findings(Level::Warning, summary.not_forwarded.as_slice());
        let spans = model::counted(summary.spans, "span");
        terminal::say(&format!("Wrote {spans} to {}", self.out.display()));
        if summary.write_failed {
            let message = format!("{} may lack spans, since a write failed", self.out.display());
            return Err(Failure::new(Slug::UnwritableFile, message, "record on a disk with room"));
        }
        Ok(Exit::Done)
    }
}

/// What the config's sources declare, if it has any. Spans are worth recording even without that.
fn declared(config: &Config) -> Option<Declared> {
    let read = (!config.sources.is_empty()).then(|| config.sources.read())?;
    let inventory = read.inspect_err(|failure| {
        let message = format!(
            "the sources cannot be read, so paths are masked by their routes and looks alone: {}",
            model::without_credentials(&failure.message)
        );
        let help = "fix [sources] in spancov.toml; `spancov scan` shows the whole error";
        terminal::findings(
            Level::Notice,
            &[Warning::new(Slug::RecordingWithoutSources, message, help)],
        );
    });
    Some(trace_receiver::declared(&inventory.ok()?, &config.setup()))
}
