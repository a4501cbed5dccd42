//! Writes a result in each format that was asked for.

use std::{
    collections::BTreeSet,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anstream::{AutoStream, StripStream};
use model::Slug;
use viz::{Format, Kind, Level, Subject};

use crate::{
    args::{Destination, Outputs, format_names},
    failure::{Failure, Result},
    file_uses::{self, resolved},
    files, terminal,
};

/// Checked before the work begins, so that a mistake does not cost a long read.
pub(crate) struct Plan {
    standard_output: Format,
    files: Vec<(Format, PathBuf)>,
    options: viz::Options,
}

impl Plan {
    pub(crate) fn new(outputs: &Outputs, kind: Kind) -> Result<Self> {
        Self::renewing(outputs, kind, None)
    }

    /// As [`Self::new`], but the JSON may replace `base`, although that is read.
    pub(crate) fn renewing(outputs: &Outputs, kind: Kind, base: Option<&Path>) -> Result<Self> {
        let failure = |message: String, help: String| Failure::new(Slug::BadOutput, message, help);
        let mut on_screen = Vec::new();
        let mut files = Vec::new();
        let mut taken = BTreeSet::new();
        for Destination { format, file } in &outputs.formats {
            if !format.draws(kind) {
                let message = format!("this command has no {} format", format.name());
                return Err(failure(message, format!("it writes {}", format_names(&[kind]))));
            }
            match file {
                Some(file) if !taken.insert(resolved(file)) => {
                    let message = format!("two outputs go to {}", file.display());
                    return Err(failure(message, "give each its own file".into()));
                }
                Some(file) => files.push((*format, file.clone())),
                None => on_screen.push(*format),
            }
        }
        if let [first, second, ..] = on_screen[..] {
            let (first, second) = (first.name(), second.name());
            let message =
                format!("standard output takes one format, not both {first} and {second}");
            return Err(failure(message, format!("send one to a file: -o {second}=FILE")));
        }
        for (format, file) in &files {
            if format.is_per_service() {
                files::check_writable(&file.join("service"))?;
                continue;
            }
            files::check_writable(file)?;
            if *format != Format::Json || base.map(resolved) != Some(resolved(file)) {
                file_uses::note_output(file)?;
            }
        }
        let standard_output = on_screen.pop().unwrap_or(Format::Text);
        Ok(Self { standard_output, files, options: outputs.drawing()? })
    }

    /// Drops the output that would replace `file`, and says whether there was one.
    pub(crate) fn spare(&mut self, file: &Path) -> bool {
        let before = self.files.len();
        self.files.retain(|(_, output)| resolved(output) != resolved(file));
        self.files.len() < before
    }

    pub(crate) fn write(&self, subject: Subject<'_>) -> Result<()> {
        for (format, path) in &self.files {
            if format.is_per_service() {
                for (name, bytes) in render_each(subject, *format)? {
                    let file = path.join(name);
                    file_uses::note_output(&file)?;
                    files::write_atomically(&file, |out| out.write_all(&bytes))?;
                }
                continue;
            }
            files::write_atomically(path, |out| match format {
                Format::Text => self.render(subject, *format, &mut StripStream::new(out)),
                _ => self.render(subject, *format, out),
            })?;
        }
        let format = self.standard_output;
        if format.is_per_service() {
            print_only_service(subject, format)?;
        } else {
            let options = viz::Options { width: terminal_width(), ..self.options.clone() };
            print(format == Format::Text, |out| viz::render(subject, format, &options, out))?;
        }
        terminal::findings(Level::Warning, subject.warnings_left_out(format));
        for (_, path) in &self.files {
            terminal::say(&format!("Wrote {}", path.display()));
        }
        Ok(())
    }

    fn render(&self, subject: Subject<'_>, format: Format, out: &mut dyn Write) -> io::Result<()> {
        viz::render(subject, format, &self.options, out)
    }
}

/// The columns of the terminal on standard output, or those that `COLUMNS` asks for.
fn terminal_width() -> Option<usize> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || Some(usize::from(terminal_size::terminal_size_of(io::stdout())?.0.0));
    asked.filter(|&columns| columns > 0).or_else(measured)
}

fn render_each(subject: Subject<'_>, format: Format) -> Result<Vec<(String, Vec<u8>)>> {
    viz::render_each(subject, format)
        .map_err(|error| Failure::new(Slug::BadOutput, error.to_string(), "choose another format"))
}

fn print_only_service(subject: Subject<'_>, format: Format) -> Result<()> {
    match &render_each(subject, format)?[..] {
        [(_, bytes)] => print(false, |out| out.write_all(bytes)),
        files => Err(Failure::new(
            Slug::BadOutput,
            format!("standard output takes one service, and {} have endpoints", files.len()),
            format!("name a folder for a file each: -o {}=DIR", format.name()),
        )),
    }
}

/// Writes to standard output. Styles reach only a terminal, and a closed pipe ends quietly.
pub(crate) fn print(
    styled: bool,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let stdout = io::stdout().lock();
    let stream = if styled { AutoStream::auto(stdout) } else { AutoStream::always_ansi(stdout) };
    let mut out = BufWriter::new(stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let message = format!("cannot write to standard output: {error}");
            Err(Failure::new(Slug::UnwritableFile, message, "check where it is redirected to"))
        }
        _ => Ok(()),
    }
}
