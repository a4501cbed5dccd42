//! Keeps the spans that do not fit in memory in a temporary file.

use std::{
    env,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use matcher::{Error, SpanRecorder, Spill, System};
use model::Slug;

/// Nearly five million spans, which few test suites reach. It leaves most of a gigabyte to the
/// counts of a large system.
const MEMORY_LIMIT: usize = 256 << 20;

/// A sink for each of `workers` threads, for any number of spans.
pub(crate) fn recorders(system: &System, workers: usize) -> Vec<SpanRecorder<'_>> {
    let spill: Arc<dyn Spill> = Arc::new(SpillFile::new(env::temp_dir()));
    system.recorders(workers, Some(&spill))
}

/// The file is made when it is first needed. It has no name, so it goes however the process ends.
struct SpillFile {
    folder: PathBuf,
    file: Mutex<Option<File>>,
}

impl SpillFile {
    fn new(folder: PathBuf) -> Self {
        Self { folder, file: Mutex::default() }
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, Error> {
        let result = match &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(file) => work(file),
            none => tempfile::tempfile_in(&self.folder).and_then(|file| work(none.insert(file))),
        };
        result.map_err(|cause| {
            let message = format!(
                "the spans take more than {} MiB, and a temporary file in {} cannot hold them: {cause}",
                MEMORY_LIMIT >> 20,
                self.folder.display()
            );
            let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
            let help = format!(
                "free about 60 bytes there for each span, or set {variable} to a folder on a disk \
                 that has the room"
            );
            Error::new(Slug::NoRoomForSpans, message, help)
        })
    }
}

impl Spill for SpillFile {
    fn memory_limit(&self) -> usize {
        MEMORY_LIMIT
    }

    fn append(&self, bytes: &[u8]) -> Result<u64, Error> {
        self.with_file(|file| {
            let offset = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map(|()| offset)
        })
    }

    fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Error> {
        self.with_file(|file| {
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(bytes)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_come_back_and_the_folder_stays_empty() {
        let folder = tempfile::tempdir().unwrap();
        let spill = SpillFile::new(folder.path().into());
        let mut bytes = [0; 3];
        assert_eq!(spill.append(b"first").unwrap(), 0);
        spill.read(1, &mut bytes).unwrap();
        assert_eq!(&bytes, b"irs");
        assert_eq!(spill.append(b"second").unwrap(), 5);
        spill.read(4, &mut bytes).unwrap();
        assert_eq!(&bytes, b"tse");
        #[cfg(unix)]
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_disk_is_named_with_the_way_out() {
        use model::Diagnostic;

        let full = File::options().write(true).open("/dev/full").unwrap();
        let spill = SpillFile { folder: "/small".into(), file: Mutex::new(Some(full)) };
        let error = spill.append(b"span").unwrap_err();
        assert_eq!(error.code().to_string(), "no-room-for-spans");
        assert!(error.to_string().contains("in /small cannot hold them: No space left"), "{error}");
        assert!(error.help().unwrap().contains("set TMPDIR"));
    }
}
