//! Bytes that can be read at any offset, more than once, wherever they are.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::remote;

#[derive(Clone)]
pub enum Location {
    Local(PathBuf),
    Open(ByteSource),
}

#[derive(Clone)]
pub enum ByteSource {
    File(Arc<File>),
    Pipe(Arc<Spool>),
    Remote(Arc<remote::Object>),
}

impl Location {
    /// Files are opened as needed, because a folder may hold more than the process may have open.
    pub fn open(&self) -> io::Result<ByteSource> {
        match self {
            Self::Local(path) => Ok(ByteSource::File(File::open(path)?.into())),
            Self::Open(source) => Ok(source.clone()),
        }
    }

    pub fn metadata(&self) -> io::Result<std::fs::Metadata> {
        match self {
            Self::Local(path) => path.metadata(),
            Self::Open(ByteSource::File(file)) => file.metadata(),
            Self::Open(_) => Err(io::ErrorKind::Unsupported.into()),
        }
    }
}

impl ByteSource {
    pub fn pipe(pipe: impl Read + Send + 'static) -> io::Result<Self> {
        let copy = tempfile::tempfile().map_err(no_room)?;
        Ok(Self::Pipe(Spool { copy, pipe: Mutex::new((Box::new(pipe), 0)), failure: OnceLock::new() }.into()))
    }

    /// Fills `space`, unless the source ends first, or a pipe's copy does.
    pub fn read_at(&self, space: &mut [u8], offset: u64) -> io::Result<usize> {
        match self {
            Self::File(file) => read_file_at(file, space, offset),
            Self::Pipe(spool) => spool.read_at(space, offset),
            Self::Remote(object) => object.read_at(space, offset),
        }
    }

    /// For a pipe, this reads to its end.
    pub fn length(&self) -> io::Result<u64> {
        match self {
            Self::File(file) => Ok(file.metadata()?.len()),
            Self::Pipe(spool) => {
                spool.read_at(&mut [], u64::MAX).and_then(|_| Ok(spool.copy.metadata()?.len()))
            }
            Self::Remote(object) => Ok(object.length()),
        }
    }

    pub fn is_seekable(&self) -> bool {
        !matches!(self, Self::Pipe(_))
    }

    pub fn is_remote(&self) -> bool {
        matches!(self, Self::Remote(_))
    }

    pub fn reader(&self, offset: u64, buffer_bytes: usize) -> BufReader<Cursor> {
        let buffer_bytes =
            if self.is_remote() { buffer_bytes.max(64 << 10) } else { buffer_bytes.min(64 << 10) };
        BufReader::with_capacity(buffer_bytes, Cursor { source: self.clone(), offset })
    }
}

pub struct Cursor {
    source: ByteSource,
    offset: u64,
}

impl Read for Cursor {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let read = self.source.read_at(space, self.offset)?;
        self.offset += read as u64;
        Ok(read)
    }
}

/// A pipe, copied to an unnamed temporary file as it is read, because some inputs need a second pass.
pub struct Spool {
    copy: File,
    /// With the number of bytes copied.
    pipe: Mutex<(Box<dyn Read + Send>, u64)>,
    /// What was taken from the pipe when this happened is lost, so nothing may be read afterwards.
    failure: OnceLock<String>,
}

fn no_room(error: io::Error) -> io::Error {
    io::Error::other(format!("no room for a temporary copy of the pipe: {error}; set TMPDIR, or name a file"))
}

impl Spool {
    fn read_at(&self, space: &mut [u8], offset: u64) -> io::Result<usize> {
        let (pipe, copied) = &mut *self.pipe.lock().expect("not poisoned");
        if let Some(failure) = self.failure.get() {
            return Err(io::Error::other(failure.clone()));
        }
        self.copy_and_read(pipe, copied, space, offset)
            .inspect_err(|error| _ = self.failure.set(error.to_string()))
    }

    fn copy_and_read(
        &self,
        pipe: &mut impl Read,
        copied: &mut u64,
        space: &mut [u8],
        offset: u64,
    ) -> io::Result<usize> {
        let mut copy = &self.copy;
        // Reading at an offset moves the cursor on Windows.
        io::Seek::seek(&mut copy, io::SeekFrom::End(0))?;
        if offset > *copied {
            *copied += io::copy(&mut pipe.take(offset - *copied), &mut copy).map_err(no_room)?;
        }
        if offset != *copied {
            return if space.is_empty() { Ok(0) } else { read_file_at(copy, space, offset) };
        }
        let read = fill(space, |rest, _| pipe.read(rest))?;
        copy.write_all(&space[..read]).map_err(no_room)?;
        *copied += read as u64;
        Ok(read)
    }
}

fn read_file_at(file: &File, space: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    let read = std::os::unix::fs::FileExt::read_at;
    #[cfg(windows)]
    let read = std::os::windows::fs::FileExt::seek_read;
    fill(space, |rest, done| read(file, rest, offset + done as u64))
}

fn fill(space: &mut [u8], mut read: impl FnMut(&mut [u8], usize) -> io::Result<usize>) -> io::Result<usize> {
    let mut done = 0;
    while done < space.len() {
        match read(&mut space[done..], done) {
            Ok(0) => break,
            Ok(read) => done += read,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(done)
}
