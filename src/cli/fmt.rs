//! `btc fmt`

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::files::{self, Existing};
use super::{Console, Stop};
use crate::diagnostic::Diagnostics;
use crate::limits;
use crate::load::{FileSystem, Loader, decode};
use crate::source::{Source, Sources};
use crate::syntax::format::{check_size, format};
use crate::words::count;

/// Lays files out in the standard style
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  btc fmt trees\n  btc fmt --check")]
pub struct Fmt {
    /// Files, or folders to search for `.bt` files; `-` is standard input to standard output
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing: name the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        if self.paths.iter().any(|path| path == Path::new("-")) {
            return self.filter(console);
        }
        let files = files::find(&self.paths)?;
        let (mut changed, mut refused) = (0, 0);
        for file in &files {
            let old = FileSystem.read(file).map_err(|error| files::cannot_read(file, &error))?;
            match formatted(file, &old, console)? {
                None => refused += 1,
                Some(new) if new == old => {}
                Some(new) => {
                    changed += 1;
                    if !self.check {
                        files::write(file, &new, Existing::Replace)?;
                    }
                    self.name(file, console)?;
                }
            }
        }
        let verb = if self.check { "would change" } else { "changed" };
        let skipped = if refused > 0 { format!(", {refused} skipped for errors") } else { String::new() };
        console.print(&format!("{}: {changed} {verb}{skipped}", count(files.len(), "file")))
    }

    fn filter(&self, console: &mut Console) -> Result<(), Stop> {
        if self.paths.len() > 1 {
            return Err(Stop::Usage("`-` reads standard input, and cannot be mixed with other paths".into()));
        }
        let (name, mut old) = (Path::new("<stdin>"), Vec::new());
        let mut input = io::stdin().take(limits::FILE_BYTES as u64 + 1);
        input.read_to_end(&mut old).map_err(|error| files::cannot_read(name, &error))?;
        let new = formatted(name, &old, console)?.ok_or(Stop::Rejected)?;
        if !self.check {
            let mut output = io::stdout().lock();
            output.write_all(&new)?;
            output.flush()?;
        } else if new != old {
            self.name(name, console)?;
        }
        Ok(())
    }

    fn name(&self, changed: &Path, console: &mut Console) -> Result<(), Stop> {
        console.has_failed |= self.check;
        let verb = if self.check { "would format" } else { "formatted" };
        console.print(&format!("{verb} {}", changed.display()))
    }
}

/// Nothing if the file has errors, which are reported.
fn formatted(path: &Path, bytes: &[u8], console: &mut Console) -> Result<Option<Vec<u8>>, Stop> {
    let (text, undecodable) = decode(bytes, 0);
    let outcome = check_size(bytes.len()).and_then(|()| {
        let new =
            encode_like(bytes, &undecodable.map_or_else(|| format(&text), |finding| Err(vec![finding]))?);
        check_size(new.len()).map(|()| new)
    });
    outcome.map(Some).or_else(|findings| {
        let source = Source::new(path.display().to_string(), Some(path.to_owned()), text);
        let diagnostics = Diagnostics::new(findings, &Arc::new(Sources { files: vec![source] }));
        console.report(&diagnostics, diagnostics.omitted()).map(|()| None)
    })
}

/// In the encoding of `original`, and with its byte-order mark.
fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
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
