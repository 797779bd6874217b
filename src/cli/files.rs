//! Vetting the files that commands read, and writing text back as it was saved.

use std::fs;
use std::io;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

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

/// By whatever names. Comparing opens both, which for a pipe would wait.
pub fn is_same(one: &Path, other: &Path) -> bool {
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Stop {
    Stop::Usage(format!("cannot read `{}`: {}", path.display(), reason(error)))
}

/// In the encoding of `original`, and with its byte-order mark.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((encoding_rs::UTF_8, 0));
    let mut bytes = original[..mark].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.as_bytes());
    }
    bytes
}
