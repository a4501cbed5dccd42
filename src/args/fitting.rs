//! Fits the shared groups of options to one command, so that none is accepted and then ignored.

use clap::{Arg, ArgMatches, Command, parser::ValueSource};
use model::Slug;
use viz::Kind;

use super::outputs::formats_help;
use crate::failure::{Failure, Result};

/// For `mut_args`: hides the flags that a command has no use for.
pub(crate) fn without(flags: &[&str]) -> impl Fn(Arg) -> Arg {
    |arg| {
        let is_unused = arg.get_long().is_some_and(|long| flags.contains(&long));
        if is_unused { arg.hide(true) } else { arg }
    }
}

/// For `mut_args`: offers only the formats, and their options, that can show these subjects.
pub(crate) fn writing(kinds: &[Kind]) -> impl Fn(Arg) -> Arg {
    move |arg| match arg.get_long() {
        Some("output") => arg.long_help(formats_help(kinds)),
        Some("source-root" | "source-url" | "trace-url") => {
            arg.hide(!kinds.contains(&Kind::Coverage))
        }
        _ => arg,
    }
}

/// Fails if a hidden flag was given.
pub(crate) fn refuse_unused(command: &Command, matches: &ArgMatches) -> Result<()> {
    if let Some((name, matches)) = matches.subcommand() {
        return command.find_subcommand(name).map_or(Ok(()), |own| refuse_unused(own, matches));
    }
    let is_given =
        |arg: &&Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let mut hidden = command.get_arguments().filter(|arg| arg.is_hide_set());
    let Some(flag) = hidden.find(is_given).and_then(Arg::get_long) else { return Ok(()) };
    let name = command.get_bin_name().unwrap_or_default();
    let help = format!("leave it out; `{name} --help` lists the options");
    Err(Failure::new(Slug::BadUsage, format!("`{name}` has no use for --{flag}"), help))
}
