//! `spancov completions` and `spancov man`, both made from the flags' own descriptions.

use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::{
    failure::{Exit, Result},
    files, output, terminal,
};

#[derive(Args)]
#[command(
    about = "Print the completions for a shell",
    after_help = "Example:\n  spancov completions bash > ~/.local/share/bash-completion/completions/spancov"
)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, mut top: Command) -> Result<Exit> {
        // The generator panics where it cannot write, as into a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut top, "spancov", &mut script);
        output::print(false, |out| out.write_all(&script))?;
        Ok(Exit::Done)
    }
}

#[derive(Args)]
#[command(
    about = "Write a man page for each command",
    after_help = "Example:\n  spancov man ~/.local/share/man/man1"
)]
pub(crate) struct ManPages {
    /// The folder for the pages
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl ManPages {
    pub(crate) fn run(self, top: Command) -> Result<Exit> {
        let mut top = top.disable_help_subcommand(true);
        top.build();
        let mut commands = vec![top];
        while let Some(command) = commands.pop() {
            commands.extend(command.get_subcommands().cloned());
            let page = Man::new(command).source(concat!("spancov ", env!("CARGO_PKG_VERSION")));
            files::write_atomically(&self.folder.join(page.get_filename()), |out| {
                let mut roff = Vec::new();
                page.render(&mut roff)?;
                let roff = String::from_utf8_lossy(&roff).replace(".SH EXTRA", ".SH NOTES");
                out.write_all(roff.as_bytes())
            })?;
        }
        terminal::say(&format!("Wrote the pages to {}", self.folder.display()));
        Ok(Exit::Done)
    }
}
