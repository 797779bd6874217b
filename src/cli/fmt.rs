//! `btc fmt`

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::write::{self, Existing};
use super::{Console, Stop, files, search};
use crate::base::diagnostic::Diagnostics;
use crate::base::limits;
use crate::base::source::{Source, Sources};
use crate::base::words::count;
use crate::front::load::{FileSystem, Loader, decode};
use crate::tools::format::{check_size, format};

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
        let files = search::find(&self.paths, search::InDoubt::LeaveOut, console)?.files;
        let (mut changed, mut skipped, mut failed) = (0, 0, 0);
        for file in &files {
            match self.format_file(file, console) {
                Ok(is_changed) => changed += usize::from(is_changed),
                Err(Stop::Rejected) => skipped += 1,
                Err(Stop::Usage(message)) => {
                    failed += 1;
                    console.remark(&format!("error: {message}"))?;
                }
                Err(stop) => return Err(stop),
            }
        }
        let verb = if self.check { "would change" } else { "changed" };
        let skipped = if skipped > 0 { format!(", {skipped} skipped for errors") } else { String::new() };
        console.print(&format!("{}: {changed} {verb}{skipped}", count(files.len(), "file")))?;
        if failed > 0 {
            return Err(Stop::Usage(format!("{} could not be read or written", count(failed, "file"))));
        }
        Ok(())
    }

    /// Says whether it was not in the style yet.
    fn format_file(&self, file: &Path, console: &mut Console) -> Result<bool, Stop> {
        let old = FileSystem.canonicalize(file).and_then(|real| FileSystem.read(&real));
        let old = old.map_err(|error| files::cannot_read(file, &error))?;
        let new = formatted(file, &old, console)?;
        if new == old {
            return Ok(false);
        }
        if !self.check {
            write::file(file, &new, Existing::Edit)?;
        }
        self.name(file, console)?;
        Ok(true)
    }

    fn filter(&self, console: &mut Console) -> Result<(), Stop> {
        if self.paths.len() > 1 {
            return Err(Stop::Usage("`-` reads standard input, and cannot be mixed with other paths".into()));
        }
        let (name, mut old) = (Path::new("<stdin>"), Vec::new());
        let mut input = io::stdin().take(limits::FILE_BYTES as u64 + 1);
        input.read_to_end(&mut old).map_err(|error| files::cannot_read(name, &error))?;
        let new = formatted(name, &old, console)?;
        if !self.check {
            console.send(io::stdout(), &new)?;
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

fn formatted(path: &Path, bytes: &[u8], console: &mut Console) -> Result<Vec<u8>, Stop> {
    let (text, undecodable) = decode(bytes, 0);
    let outcome = check_size(bytes.len()).and_then(|()| {
        let new = files::encode_like(
            bytes,
            &undecodable.map_or_else(|| format(&text), |finding| Err(vec![finding]))?,
        );
        check_size(new.len()).map(|()| new)
    });
    outcome.map_err(|findings| {
        let source = Source::new(path.display().to_string(), Some(path.to_owned()), text);
        let diagnostics = Diagnostics::new(findings, &Arc::new(Sources { files: vec![source] }));
        console.reject(&diagnostics)
    })
}
