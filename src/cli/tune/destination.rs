//! Where the tuned file goes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::arena::programs;
use crate::base::stack::with_stack_for;
use crate::cli::fighter::Fighter;
use crate::cli::files::{encode_like, is_same};
use crate::cli::write::{self, Existing, folder_of};
use crate::cli::{Console, Stop, output};
use crate::front::load::Root;
use crate::front::load::portable::way_to;
use crate::front::syntax::parse;
use crate::front::syntax::token::Tokens;
use crate::host::{Program, ProgramBuilder};

pub struct Destination {
    path: PathBuf,
    /// Where its imports start from.
    folder: PathBuf,
    existing: Existing,
    /// What was there at the start.
    found: Option<Vec<u8>>,
    /// The original, for its encoding.
    saved: Vec<u8>,
    /// For each import of the original, what it must say instead to find the same file from here.
    imports: Vec<Option<String>>,
}

impl Destination {
    pub fn new(file: &Fighter, original: &Program, path: &Path, force: bool) -> Result<Destination, Stop> {
        let existing = output::vet_program(path, force)?;
        write::probe(path)?;
        if original.files().skip(1).any(|import| is_same(import, path)) {
            return Err(Stop::Usage(format!(
                "cannot write `{}`: `{}` imports it; choose another name",
                path.display(),
                file.name()
            )));
        }
        let saved = file.file().and_then(|file| fs::read(file).ok()).unwrap_or_default();
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut destination = Destination {
            path: path.to_owned(),
            folder: folder_of(&real).canonicalize().map_err(|error| write::cannot_write(path, &error))?,
            existing,
            found: fs::read(path).ok(),
            saved,
            imports: Vec::new(),
        };
        destination.mend_imports(file, original).map_err(|error| write::cannot_write(path, &error))?;
        Ok(destination)
    }

    fn mend_imports(&mut self, file: &Fighter, original: &Program) -> io::Result<()> {
        let wanted = imported(&file.programs(&Default::default()), &file.path);
        if wanted.iter().all(|(_, file)| file.is_none()) {
            return Ok(());
        }
        let found = imported(&programs(), self.candidate(&original.ir.sources.file(0).text)?.path());
        for (place, file) in &wanted {
            let lost = file.as_ref().filter(|_| !found.contains(&(*place, file.clone())));
            self.imports.push(lost.map(|file| way_to(file, &self.folder)));
        }
        Ok(())
    }

    fn bytes(&self, text: &str) -> Vec<u8> {
        let mut moved = text.to_owned();
        if self.imports.iter().any(Option::is_some) {
            let syntax = parse(&mut Tokens::new(0, text), &mut Vec::new());
            for (import, new) in syntax.imports.iter().zip(&self.imports).rev() {
                new.iter().for_each(|new| moved.replace_range(import.target.span.range(), new));
            }
            with_stack_for(syntax.depth, || drop(syntax));
        }
        encode_like(&self.saved, &moved)
    }

    /// A hidden file where the tuned one will be, so that a judge finds the same imports. It goes when dropped.
    pub fn candidate(&self, text: &str) -> io::Result<NamedTempFile> {
        self.beside(".tune-", text)
    }

    fn beside(&self, prefix: &str, text: &str) -> io::Result<NamedTempFile> {
        // Not private, as a judge may hand it to a job that runs as another user.
        let create = |path: &Path| fs::File::create_new(path);
        let mut file = tempfile::Builder::new().prefix(prefix).suffix(".bt").make_in(&self.folder, create)?;
        file.write_all(&self.bytes(text))?;
        Ok(file)
    }

    /// What someone has saved there meanwhile is not written over.
    pub fn write(&self, text: &str, console: &mut Console) -> Result<(), Stop> {
        if fs::read(&self.path).ok() == self.found {
            return write::file(&self.path, &self.bytes(text), self.existing);
        }
        let kept = self.beside("tuned-", text).and_then(|file| Ok(file.keep()?.1));
        let kept = kept.map_err(|error| write::cannot_write(&self.path, &error))?;
        let (path, kept) = (self.path.display(), kept.display());
        Err(console.fail(&format!(
            "`{path}` has changed during the search, and is left as it is; the result is in `{kept}`"
        )))
    }
}

/// Of each import that is found: where it is written, and its file unless it is a module of ours.
fn imported(programs: &ProgramBuilder, path: &Path) -> Vec<(u32, Option<PathBuf>)> {
    let mut imports = Vec::new();
    _ = programs.load_amended(Root::File(path), |loaded| {
        imports.extend(
            loaded.files[0]
                .imports
                .iter()
                .map(|&(span, file)| (span.start, loaded.sources.file(file).path.clone())),
        );
    });
    imports
}
