//! Vetting the files that commands read.

use std::fs;
use std::io;
use std::path::Path;

use super::Stop;
use crate::front::load::reason;

pub fn require_file(path: &Path) -> Result<(), Stop> {
    // In this order, as opening a pipe would wait for ever.
    let opened = fs::metadata(path).and_then(|metadata| match metadata.is_file() {
        true => fs::File::open(path),
        false => Err(io::Error::other("it is a folder, a device or a pipe, not a file")),
    });
    opened.map(drop).map_err(|error| cannot_read(path, &error))
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Stop {
    Stop::Usage(format!("cannot read `{}`: {}", path.display(), reason(error)))
}
