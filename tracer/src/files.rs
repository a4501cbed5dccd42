//! Reads files and folders, and judges afterwards which of them held traces and were whole.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use input::Loss;
use model::{Bias, Slug, Warning, counted, some_of};

use crate::{
    Error, Progress, Reading,
    formats::Page,
    formats::{self, LogFile, SavedPages},
    framing::{self, Batch, Counted, Fault, Receiver},
    workers::{Origin, Queue},
};

/// The path that stands for standard input.
const STDIN: &str = "-";

/// Sends the records of every file at or under `paths` to the workers. A path that comes
/// with a service holds the access logs of that service.
pub(crate) fn read(
    paths: &[(&Path, Option<&str>)],
    queue: &mut Queue<'_>,
    progress: &dyn Fn(Progress),
) -> Result<Files, Error> {
    let listed = paths.iter().map(|(path, _)| list(path)).collect::<Result<Vec<_>, _>>()?;
    let total = listed.iter().flatten().map(|(_, size)| *size).sum();
    let mut done = 0;
    let mut count = |bytes| {
        done += bytes;
        progress(Progress::Bytes { done, total });
    };
    let mut groups = Vec::new();
    for ((path, service), listed) in paths.iter().zip(listed) {
        let files = listed.iter().map(|(file, _)| read_file(file, *service, queue, &mut count));
        let files = files.collect::<Result<_, _>>()?;
        groups.push(Group {
            name: name_of(path),
            is_access_log: service.is_some(),
            is_folder: *path != STDIN && path.is_dir(),
            files,
        });
    }
    Ok(Files(groups))
}

pub(crate) fn name_of(path: &Path) -> String {
    if path == STDIN { "standard input".to_owned() } else { path.display().to_string() }
}

/// The files at or under `root` in the order of their names, with their sizes. A pipe has none.
fn list(root: &Path) -> Result<Vec<(PathBuf, Option<u64>)>, Error> {
    if root == STDIN {
        return Ok(vec![(root.to_owned(), None)]);
    }
    let unreadable = |cause| Error::Unreadable { name: root.display().to_string(), cause };
    let metadata = root.metadata().map_err(unreadable)?;
    if !metadata.is_dir() {
        return Ok(vec![(root.to_owned(), metadata.is_file().then_some(metadata.len()))]);
    }
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name() {
        let found = entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path())));
        match found {
            Ok((metadata, path)) if metadata.is_file() => files.push((path, Some(metadata.len()))),
            Err(error) if error.loop_ancestor().is_none() => return Err(unreadable(error.into())),
            _ => {}
        }
    }
    Ok(files)
}

fn read_file(
    path: &Path,
    service: Option<&str>,
    queue: &mut Queue<'_>,
    count: &mut dyn FnMut(u64),
) -> Result<Framed, Error> {
    let name = name_of(path);
    let file: Box<dyn Read> = if path == STDIN {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(path).map_err(|cause| Fault::Io(cause).into_error(&name))?)
    };
    let as_log = LogFile { name: name.clone(), service: service.map(str::to_owned) };
    let origin = Origin::new(name, None);
    let framed = Framed {
        path: path.to_owned(),
        origin,
        pages: Vec::new(),
        notices: Vec::new(),
        fault: None,
        known_fragment: false,
    };
    let mut intake = Intake { queue, framed };
    match framing::frame_file(Counted { file, count }, &as_log, &mut intake) {
        Err(fault @ (Fault::Io(_) | Fault::Stopped)) => {
            Err(fault.into_error(&intake.framed.origin.name))
        }
        result => Ok(Framed { fault: result.err(), ..intake.framed }),
    }
}

struct Intake<'a, 'q> {
    queue: &'a mut Queue<'q>,
    framed: Framed,
}

impl Receiver for Intake<'_, '_> {
    fn batch(&mut self, batch: Batch) -> bool {
        self.queue.push(&self.framed.origin, batch)
    }

    fn page(&mut self, page: Page) {
        if page.has_news() || self.framed.pages.is_empty() {
            self.framed.pages.push(page);
        }
    }

    fn fragment(&mut self, bytes: &[u8]) {
        self.framed.known_fragment = formats::begins_known(bytes);
    }

    fn notice(&mut self, notice: Warning) {
        self.framed.notices.push(notice);
    }
}

/// Files whose records have gone to the workers.
pub(crate) struct Files(Vec<Group>);

/// A path that the user gave.
struct Group {
    name: String,
    is_access_log: bool,
    is_folder: bool,
    files: Vec<Framed>,
}

struct Framed {
    path: PathBuf,
    origin: Arc<Origin>,
    pages: Vec<Page>,
    notices: Vec<Warning>,
    fault: Option<Fault>,
    /// Whether the record at the fault begins like one of a known format.
    known_fragment: bool,
}

impl Files {
    /// Once the workers have ended: refuses what is broken or partial, and notes what is foreign.
    pub(crate) fn report(self, reading: &mut Reading) -> Result<(), Error> {
        let mut saved = SavedPages::default();
        for Group { name, is_access_log, is_folder, files } in self.0 {
            let (known, foreign): (Vec<_>, Vec<_>) = files.into_iter().partition(Framed::is_known);
            let mut names = Vec::new();
            let mut lost = Vec::new();
            for file in &foreign {
                match Loss::of(&file.path, &file.head()) {
                    // A log is empty until its first request.
                    Some(Loss::Empty) if is_access_log => {}
                    Some(kind) => lost.push(format!("{} is {kind}", file.origin.name)),
                    None => names.push(&file.origin.name),
                }
            }
            if known.is_empty() {
                return Err(match foreign.into_iter().next() {
                    None | Some(Framed { fault: None, .. }) if is_access_log => {
                        Error::NoAccessLog { name }
                    }
                    Some(file) if !is_folder => file.refusal(),
                    _ if lost.is_empty() => {
                        Error::UnknownFormat { name, cause: "holds no trace file".to_owned() }
                    }
                    _ => Error::UnknownFormat {
                        name,
                        cause: format!("holds no trace file: {}", some_of(&lost)),
                    },
                });
            }
            if !lost.is_empty() {
                let message =
                    format!("{}, so traces may be missing from the figure", some_of(&lost));
                let help = "unpack or fetch each such file again, or take it out of the folder";
                reading
                    .warnings
                    .push(Warning::new(Slug::LostTraceFile, message, help).with_bias(Bias::Low));
            }
            if !names.is_empty() {
                let (count, names) = (counted(names.len(), "file"), some_of(&names));
                reading.notices.push(Warning::new(
                    Slug::TraceFilesPassedOver,
                    format!("{name}: skipped {count} of no known format: {names}"),
                    "if one of them holds traces, pass it alone to see why it is not read",
                ));
            }
            for file in known {
                reading.files.push(file.path.clone());
                file.check(&mut saved, reading)?;
            }
        }
        saved.check()
    }
}

impl Framed {
    fn is_known(&self) -> bool {
        let found = self.origin.findings();
        let empty_answer =
            !self.pages.is_empty() && found.unknown.is_none() && found.other_documents == 0;
        found.known > 0 || self.known_fragment || empty_answer
    }

    /// Its first bytes, without any compression. A pipe cannot be read again, and gives none.
    fn head(&self) -> Vec<u8> {
        let file = self.path.is_file().then(|| File::open(&self.path));
        file.and_then(|file| framing::unpack(file.ok()?).ok())
            .map(|(head, _)| head)
            .unwrap_or_default()
    }

    /// Why a file of no known format cannot be read.
    fn refusal(self) -> Error {
        let (name, found) = (self.origin.name.clone(), self.origin.findings());
        if input::is_archive(&self.head()) {
            return Error::Archive { name };
        }
        let cause = match self.fault {
            _ if found.other_documents > 0 => "holds search hits, but no span in their `_source`",
            _ if found.unknown.is_some() => "holds records of no known trace format",
            _ if found.spanless > 0 => "holds no span",
            Some(fault) => return fault.into_error(&name),
            None => "is empty, or has only a header",
        };
        Error::UnknownFormat { name, cause: cause.to_owned() }
    }

    fn check(self, saved: &mut SavedPages, reading: &mut Reading) -> Result<(), Error> {
        let (name, found) = (&self.origin.name, self.origin.findings());
        if let Some(place) = found.unknown {
            return Err(place.broken(name, "this record is of no known trace format".to_owned()));
        }
        match self.fault {
            Some(Fault::CutOff { place, torn_line: true }) => reading.warnings.push(Warning::new(
                Slug::TornLastLine,
                format!("{name}: the last line, {}, is cut off; spans in it are lost", place.line),
                "stop the program that writes the file before reading it, and let it end cleanly",
            ).with_bias(Bias::Low)),
            Some(fault) => return Err(fault.into_error(name)),
            None => {}
        }
        for notice in self.notices {
            reading
                .notices
                .push(Warning { message: format!("{name}: {}", notice.message), ..notice });
        }
        if found.other_documents > 0 {
            reading.notices.push(Warning::new(
                Slug::DocumentsPassedOver,
                format!("{name}: skipped {} without a span", counted(found.other_documents, "hit")),
                "search only the indices that hold spans, and keep each hit's whole `_source`",
            ));
        }
        self.pages.iter().try_for_each(|page| saved.add(name, page))
    }
}
