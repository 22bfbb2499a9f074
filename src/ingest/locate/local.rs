//! Files, folders, globs and pipes on this machine.

use std::fs::{File, Metadata};
use std::path::{MAIN_SEPARATOR, Path};

use super::{ByteSource, Listing, Located, Location, STDIN, Stamp, is_glob, literal_prefix};
use crate::error::{Error, ErrorKind, Result};

pub fn stdin() -> Result<Located> {
    // `< file` can be read in place.
    #[cfg(unix)]
    if let Ok(file) = std::os::fd::AsFd::as_fd(&std::io::stdin()).try_clone_to_owned().map(File::from)
        && file.metadata()?.is_file()
        && std::io::Seek::stream_position(&mut &file)? == 0
    {
        let metadata = file.metadata()?;
        return Ok(stamped(STDIN.into(), Location::Open(ByteSource::File(file.into())), &metadata));
    }
    Ok(Located::new(STDIN.into(), Location::Open(ByteSource::pipe(std::io::stdin())?), None))
}

pub fn list(input: &str) -> Result<Listing> {
    let mut files = Vec::new();
    if Path::new(input).exists() || !is_glob(input) {
        add(Path::new(input), &mut files)?;
        return Ok(Listing { files, typed_length: input.len() });
    }
    for path in glob::glob(input).map_err(|error| Error::new(ErrorKind::Io, error).at(input))? {
        add(&path.map_err(|error| Error::new(ErrorKind::Io, error))?, &mut files)?;
    }
    if files.is_empty() {
        return Err(Error::new(ErrorKind::Io, "no file matches")
            .at(input)
            .help("check the pattern and the current folder"));
    }
    Ok(Listing { files, typed_length: literal_prefix(input.trim_start_matches("./")).len() })
}

fn add(path: &Path, files: &mut Vec<Located>) -> Result<()> {
    let unreadable = |error: &dyn std::fmt::Display| {
        Error::new(ErrorKind::Io, error).at(path.display()).help("check the name, and that you may read it")
    };
    let metadata = path.metadata().map_err(|error| unreadable(&error))?;
    if !metadata.is_dir() {
        files.push(locate(path, &metadata).map_err(|error| unreadable(&error))?);
        return Ok(());
    }
    for entry in
        walkdir::WalkDir::new(path).follow_links(true).sort_by(|a, b| a.file_name().cmp(b.file_name()))
    {
        let entry = entry.map_err(|error| unreadable(&error))?;
        let metadata = entry.path().metadata().map_err(|error| unreadable(&error))?;
        if metadata.is_file() {
            files.push(locate(entry.path(), &metadata)?);
        }
    }
    Ok(())
}

pub fn file(path: &Path) -> std::io::Result<Located> {
    locate(path, &path.metadata()?)
}

fn locate(path: &Path, metadata: &Metadata) -> std::io::Result<Located> {
    let name = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    Ok(match metadata.is_file() {
        true => stamped(name, Location::Local(path.into()), metadata),
        false => Located::new(name, Location::Open(ByteSource::pipe(File::open(path)?)?), None),
    })
}

fn stamped(name: String, location: Location, metadata: &Metadata) -> Located {
    Located {
        stamp: Some(Stamp::of(metadata, &location)),
        ..Located::new(name, location, Some(metadata.len()))
    }
}
