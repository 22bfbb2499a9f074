//! Where a report goes. A file is written whole or not at all, and replaces only an earlier output.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::ingest::is_own_output;
use crate::report::printable;
use crate::{Error, ErrorKind, Result};

/// Fails early, so that a long run is not wasted.
pub fn check<'a>(output: &Path, mut inputs: impl Iterator<Item = &'a Path>) -> Result<()> {
    if output.is_dir() || !folder(output).is_dir() {
        return Err(Error::new(
            ErrorKind::Io,
            "cannot be written: it is a folder, or its folder does not exist",
        )
        .at(output.display()));
    }
    let refusal = |why: &str, help: &str| {
        Err(Error::new(ErrorKind::InvalidOptions, why).at(output.display()).help(help))
    };
    if resolved(output).iter().any(|folder| folder == "_delta_log") {
        return refusal("is in a Delta table's log", "write to another file, outside the input");
    }
    // An empty file, as `mktemp` makes, has nothing to lose.
    if !output.metadata().is_ok_and(|known| known.is_file() && known.len() > 0) {
        return Ok(());
    }
    let existing = Handle::from_path(output)?;
    let is_it = |input: io::Result<Handle>| input.is_ok_and(|input| input == existing);
    if is_it(Handle::stdin()) || inputs.any(|input| input.is_file() && is_it(Handle::from_path(input))) {
        refusal("is an input, and would be overwritten", "write to another file, outside the input")
    } else if !is_own_output(existing.as_file()) {
        refusal("exists, and pkadvise did not write it", "name another file, or remove that one first")
    } else {
        Ok(())
    }
}

/// The one name of a file that need not exist yet.
pub fn resolved(file: &Path) -> PathBuf {
    let in_folder = || Some(folder(file).canonicalize().ok()?.join(file.file_name()?));
    file.canonicalize().ok().or_else(in_folder).unwrap_or(file.into())
}

fn folder(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn to_file(output: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        // A device or a pipe cannot be replaced.
        if output.exists() && !output.is_file() {
            return write(&mut std::fs::OpenOptions::new().write(true).open(output)?);
        }
        let target = output.canonicalize().unwrap_or(output.into());
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(
            target
                .metadata()
                .map_or(std::os::unix::fs::PermissionsExt::from_mode(0o666), |known| known.permissions()),
        );
        let mut draft = BufWriter::new(builder.tempfile_in(folder(&target))?);
        write(&mut draft)?;
        draft.into_inner().map_err(io::Error::from)?.persist(target).map_err(io::Error::from)?;
        Ok(())
    };
    attempt().map_err(|error| error.at(output.display()))
}

/// Writes to stderr, with nothing for a terminal to obey.
pub fn complain(text: &str) {
    for line in text.lines() {
        _ = writeln!(io::stderr(), "{}", printable(line));
    }
}

pub fn print(text: &[u8], output: Option<&Path>) -> Result<()> {
    match output {
        Some(file) => to_file(file, |out| Ok(out.write_all(text)?)),
        None => match io::stdout().write_all(text).and_then(|()| io::stdout().flush()) {
            // Whoever was reading has seen enough.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        },
    }
}
