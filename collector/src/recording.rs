//! The file of OTLP JSON lines.
//!
//! Each line is appended under a lock on the file, after a look at how the file ends. So several
//! collectors can share one, and what a killed or failed writer left never spoils a later line.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use model::{Slug, Warning};

use crate::{Error, json::OPENING};

pub(crate) struct Recording {
    pub(crate) path: PathBuf,
    file: File,
    /// Where our last line ended. A pipe or a device has no such place.
    end: Option<u64>,
}

impl Recording {
    pub(crate) fn open(path: &Path, notices: &mut Vec<Warning>) -> Result<Self, Error> {
        let unwritable = |cause| Error::Unwritable { path: path.to_owned(), cause };
        let is_file = fs::metadata(path).ok().is_none_or(|existing| existing.is_file());
        fs::create_dir_all(path.parent().unwrap_or(path)).map_err(unwritable)?;
        // Not in append mode, in which Windows cannot shorten a file.
        let file =
            File::options().read(is_file).write(true).create(true).truncate(false).open(path);
        let mut recording = Self {
            path: path.to_owned(),
            file: file.map_err(unwritable)?,
            end: is_file.then_some(0),
        };
        if !is_file {
            return Ok(recording);
        }
        if !recording.locked(|this| this.is_ours(0)).map_err(unwritable)? {
            return Err(Error::NotARecording { path: path.to_owned() });
        }
        let cut = recording.locked(Self::seek_past_last_line).map_err(unwritable)?;
        if cut > 0 {
            let message = format!("removed half a line ({cut} bytes) from {}", path.display());
            let help = "its writer was stopped before it acknowledged those spans";
            notices.push(Warning::new(Slug::TornLineRemoved, message, help));
        }
        Ok(recording)
    }

    /// Once this returns, the line outlives the process.
    pub(crate) fn append(&mut self, line: &[u8]) -> io::Result<()> {
        if self.end.is_none() {
            return self.file.write_all(line);
        }
        self.locked(|this| {
            this.seek_past_last_line()?;
            let start = this.file.stream_position()?;
            // If even the cut fails, the next line's look at the end of the file fixes it.
            this.file.write_all(line).inspect_err(|_| drop(this.file.set_len(start)))?;
            this.end = Some(start + line.len() as u64);
            Ok(())
        })
    }

    /// Brings the lines to the disk, where a network file system may refuse them only now.
    pub(crate) fn close(self) -> io::Result<()> {
        self.end.map_or(Ok(()), |_| self.file.sync_data())
    }

    fn locked<T>(&mut self, work: impl FnOnce(&mut Self) -> io::Result<T>) -> io::Result<T> {
        // A file system without locks still serves a single collector.
        let is_locked = self.file.lock().is_ok();
        let result = work(self);
        if is_locked {
            self.file.unlock()?;
        }
        result
    }

    /// Whether a line of ours begins at `start`, or the zeros that a power cut leaves of one.
    fn is_ours(&mut self, start: u64) -> io::Result<bool> {
        let mut head = Vec::new();
        self.file.seek(SeekFrom::Start(start))?;
        (&self.file).take(OPENING.len() as u64).read_to_end(&mut head)?;
        Ok(OPENING.starts_with(&head) || start > 0 && head.iter().all(|&byte| byte == 0))
    }

    /// Ends a whole last line that lacks its line break, or cuts off a torn one and gives its size.
    fn seek_past_last_line(&mut self) -> io::Result<u64> {
        let size = self.file.seek(SeekFrom::End(0))?;
        if Some(size) == self.end {
            return Ok(0);
        }
        let start = self.after_last_line_break(size)?;
        let mut cut = size - start;
        if cut > 0 {
            if !self.is_ours(start)? {
                return Err(io::Error::other("it ends in something other than OTLP JSON lines"));
            }
            self.file.seek(SeekFrom::Start(start))?;
            let rest = io::BufReader::new(&self.file);
            if serde_json::from_reader::<_, serde::de::IgnoredAny>(rest).is_ok() {
                self.file.write_all(b"\n")?;
                cut = 0;
            } else {
                self.file.set_len(start)?;
            }
        }
        self.end = Some(self.file.seek(SeekFrom::End(0))?);
        Ok(cut)
    }

    fn after_last_line_break(&mut self, mut end: u64) -> io::Result<u64> {
        let mut block = Vec::new();
        while end > 0 {
            let start = self.file.seek(SeekFrom::Start(end.saturating_sub(4096)))?;
            block.clear();
            (&self.file).take(end - start).read_to_end(&mut block)?;
            if let Some(position) = block.iter().rposition(|&byte| byte == b'\n') {
                return Ok(start + position as u64 + 1);
            }
            end = start;
        }
        Ok(0)
    }
}
