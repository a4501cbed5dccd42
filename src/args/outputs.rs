//! Which formats are written, and where.

use std::{
    path::{MAIN_SEPARATOR, Path, PathBuf},
    str::FromStr,
};

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use viz::{BadLink, Format, Kind, LinkTemplate};

use super::{list_or, values};

/// Which formats are written, and where.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Output", about = None, long_about = None)]
pub(crate) struct Outputs {
    /// A format to write, to a file or else to standard output
    #[arg(short = 'o', long = "output", value_name = "FORMAT[=FILE]")]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    pub(crate) formats: Vec<Destination>,

    /// Show every section and row in text and Markdown, and every path whole
    #[arg(long)]
    full: bool,

    /// The scanned folder as seen from the repository's root, for cobertura, sonar and --source-url
    #[arg(long, value_name = "DIR")]
    source_root: Option<String>,

    /// Link the HTML report's source lines to this URL, with {file}, {line} and {revision}
    #[arg(long, value_name = "TEMPLATE")]
    source_url: Option<String>,

    /// Link the HTML report's example traces to this URL, with {trace}
    #[arg(long, value_name = "TEMPLATE")]
    trace_url: Option<String>,
}

impl Outputs {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            formats: list_or(self.formats, file.formats),
            full: self.full || file.full,
            source_root: self.source_root.or(file.source_root),
            source_url: self.source_url.or(file.source_url),
            trace_url: self.trace_url.or(file.trace_url),
        }
    }

    /// The formats of the config file are for the commands that measure; its options are for all.
    pub(crate) fn or_options_of(self, mut file: Self) -> Self {
        file.formats.clear();
        self.or(file)
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        for file in self.formats.iter_mut().filter_map(|destination| destination.file.as_mut()) {
            *file = folder.join(&file);
        }
    }

    pub(crate) fn drawing(&self) -> Result<viz::Options, BadLink> {
        Ok(viz::Options {
            full: self.full,
            width: None,
            source_root: self.source_root.as_ref().map(|root| root.replace(MAIN_SEPARATOR, "/")),
            source_url: self.source_url.as_deref().map(LinkTemplate::source).transpose()?,
            trace_url: self.trace_url.as_deref().map(LinkTemplate::trace).transpose()?,
        })
    }
}

/// One `-o`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Destination {
    pub(crate) format: Format,
    /// `None` is standard output.
    pub(crate) file: Option<PathBuf>,
}

impl FromStr for Destination {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, file) =
            text.split_once('=').map_or((text, None), |(name, file)| (name, Some(file)));
        if let Some(format) = Format::from_name(name) {
            return match file {
                Some("") => Err(format!("`{text}` names no file after the `=`")),
                _ => Ok(Self { format, file: file.filter(|&file| file != "-").map(PathBuf::from) }),
            };
        }
        let extension = Path::new(text).extension().map(|ending| ending.to_string_lossy());
        // `jsno=a.json` is a slip of the finger, not the name of a file.
        let is_path = file.is_none() || name.contains(['/', '\\']);
        let format =
            extension.filter(|_| is_path).and_then(|ending| Format::from_extension(&ending));
        format.map(|format| Self { format, file: Some(text.into()) }).ok_or_else(|| {
            let names: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
            format!(
                "`{name}` is neither a format nor a file named for one; write FORMAT=FILE, with \
                 one of {}",
                names.join(", ")
            )
        })
    }
}

impl TryFrom<String> for Destination {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// The formats that can show any of `kinds`.
pub(crate) fn format_names(kinds: &[Kind]) -> String {
    let fitting = Format::ALL.iter().filter(|format| kinds.iter().any(|&kind| format.draws(kind)));
    fitting.map(|format| format.name()).collect::<Vec<_>>().join(", ")
}

pub(super) fn formats_help(kinds: &[Kind]) -> String {
    format!(
        "A format to write, to a file or else to standard output\n\n\
         Formats: {}. It may repeat, and a file's name alone gives the format by its extension. \
         Standard output takes one format, which is text unless you name another.",
        format_names(kinds)
    )
}
