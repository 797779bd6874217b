//! Reads and parses a file and all that it imports, within the limits.

mod decode;
mod loader;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

pub use decode::decode;
pub use loader::{FileSystem, FolderLoader, Loader, MemoryLoader, NoFiles, tidy};

use crate::diagnostic::{Code, Finding};
use crate::limits;
use crate::source::{FileId, Source, Sources, Span};
use crate::syntax::token::Tokens;
use crate::syntax::{self, ast};
use crate::words::{excerpt, nearest, thousands};

#[derive(Default)]
pub struct Loaded {
    pub sources: Sources,
    pub files: Vec<File>,
    pub findings: Vec<Finding>,
    /// Every path that was read or looked for: a change to any of them may change the program.
    pub paths: Vec<PathBuf>,
}

#[derive(Default)]
pub struct File {
    pub syntax: ast::File,
    /// Those that were found, and where each is written.
    pub imports: Vec<(Span, FileId)>,
    /// It, or one of its imports, could not be read. That has been reported.
    pub is_incomplete: bool,
}

#[cfg(feature = "cli")]
impl Loaded {
    /// Adds a file that imports the first, and whose only declaration is a `let` of this expression.
    pub fn add_expression(&mut self, text: &str) {
        let parsed = syntax::parse_expression(&Tokens::new(self.files.len() as FileId, text));
        let declarations = Vec::from_iter(parsed.map_err(|finding| self.findings.push(finding)));
        self.files.push(File {
            syntax: ast::File { declarations, ..ast::File::default() },
            imports: vec![(Span::default(), 0)],
            is_incomplete: false,
        });
        self.sources.files.push(Source::new("<expression>".into(), None, text.into()));
    }
}

/// Where a program starts.
#[derive(Clone, Copy)]
pub enum Root<'a> {
    File(&'a Path),
    Text(&'a str),
}

/// `modules` are the texts that the host serves, by name.
pub fn load(root: Root, loader: &dyn Loader, modules: &[(String, String)]) -> Loaded {
    let mut graph = Graph {
        loader,
        modules,
        loaded: Loaded::default(),
        known: HashMap::new(),
        depths: Vec::new(),
        bytes: 0,
        tokens: 0,
    };
    match root {
        Root::Text(text) => _ = graph.add("<text>".into(), None, text.as_bytes(), 0),
        Root::File(path) => {
            if let Err(error) = graph.file(path, path, 0) {
                graph.add(path.display().to_string(), None, b"", 0);
                let message = format!("cannot read `{}`: {}", path.display(), reason(&error));
                graph.loaded.findings.push(Finding::new(Code::Import, Span::default(), message));
            }
        }
    }
    // Breadth first, so that a file's depth is that of its shortest route.
    let mut next = 0;
    while next < graph.loaded.files.len() {
        graph.follow_imports(next);
        next += 1;
    }
    graph.loaded
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    File(PathBuf),
    Module(usize),
}

struct Graph<'a> {
    loader: &'a dyn Loader,
    modules: &'a [(String, String)],
    loaded: Loaded,
    known: HashMap<Identity, FileId>,
    depths: Vec<usize>,
    bytes: usize,
    tokens: usize,
}

impl Graph<'_> {
    fn follow_imports(&mut self, file: usize) {
        for import in std::mem::take(&mut self.loaded.files[file].syntax.imports) {
            let within_limits = self.bytes <= limits::PROGRAM_BYTES && self.tokens <= limits::PROGRAM_TOKENS;
            let imported = within_limits.then(|| self.import(file, &import));
            match imported
                .and_then(|imported| imported.map_err(|finding| self.loaded.findings.push(finding)).ok())
            {
                Some(imported) => self.loaded.files[file].imports.push((import.target.span, imported)),
                None => self.loaded.files[file].is_incomplete = true,
            }
            self.loaded.files[file].syntax.imports.push(import);
        }
    }

    fn import(&mut self, from: usize, import: &ast::Import) -> Result<FileId, Finding> {
        let (target, depth) = (&import.target, self.depths[from] + 1);
        if depth > limits::NESTING {
            let message = format!("imports are nested more than {} files deep", limits::NESTING);
            return Err(
                Finding::new(Code::Limit, target.span, message).help("import the deeper files directly")
            );
        }
        let served = self.modules.iter().position(|(name, _)| import.is_module && *name == target.text);
        if let Some(module) = served {
            let (name, text) = &self.modules[module];
            let known = self.known.get(&Identity::Module(module)).copied();
            let file = known.unwrap_or_else(|| self.add(format!("<{name}>"), None, text.as_bytes(), depth));
            self.known.insert(Identity::Module(module), file);
            return Ok(file);
        }
        let source = &self.loaded.sources.files[from];
        let folder_of = |path: &Path| path.parent().unwrap_or(path).to_owned();
        let (folder, mut shown) =
            (source.path.as_deref().map(folder_of).unwrap_or_default(), folder_of(source.name.as_ref()));
        let cannot_read = |shown: &Path, error: &io::Error| {
            let message =
                format!("cannot import `{}`: {}", excerpt(&tidy(shown).to_string_lossy()), reason(error));
            Finding::new(Code::Import, target.span, message)
        };
        if !import.is_module {
            shown.push(&target.text);
            return self.file(&folder.join(&target.text), &tidy(&shown), depth).map_err(|error| {
                let lacks_extension = Path::new(&target.text).extension().is_none();
                let help = if lacks_extension {
                    "write the whole file name, with `.bt`"
                } else {
                    "the path is relative to this file"
                };
                cannot_read(&shown, &error).help(help)
            });
        }
        let name = format!("{}.bt", target.text);
        for above in folder.ancestors() {
            match self.file(&above.join(&name), &tidy(&shown.join(&name)), depth) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => shown.push(".."),
                found => return found.map_err(|error| cannot_read(&shown.join(&name), &error)),
            }
        }
        let finding =
            Finding::new(Code::Import, target.span, format!("there is no module `{}`", target.text));
        Err(match nearest(&target.text, self.modules.iter().map(|(name, _)| name.as_str())) {
            Some(meant) => finding.did_you_mean(meant),
            None => finding.help(format!(
                "the host serves none of that name, and no `{name}` is in this file's folder or above it"
            )),
        })
    }

    fn file(&mut self, path: &Path, shown: &Path, depth: usize) -> io::Result<FileId> {
        let identity =
            self.loader.canonicalize(path).inspect_err(|_| self.loaded.paths.push(path.to_owned()))?;
        if let Some(&file) = self.known.get(&Identity::File(identity.clone())) {
            return Ok(file);
        }
        self.loaded.paths.push(identity.clone());
        let bytes = self.loader.read(&identity)?;
        let file = self.add(shown.display().to_string(), Some(identity.clone()), &bytes, depth);
        self.loaded.sources.files[file as usize].portable_name = self.portable_name(&identity, shown);
        self.known.insert(Identity::File(identity), file);
        Ok(file)
    }

    fn portable_name(&self, identity: &Path, shown: &Path) -> String {
        let first = &self.loaded.sources.files[0];
        let folder = first.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let way = match identity.strip_prefix(folder) {
            Ok(inside) if inside.is_relative() => inside.to_owned(),
            // As the imports spell it, since where a link leads differs between machines.
            _ => way_between(&tidy(Path::new(&first.name).parent().unwrap_or(Path::new(""))), &tidy(shown)),
        };
        way.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    fn add(&mut self, name: String, path: Option<PathBuf>, bytes: &[u8], depth: usize) -> FileId {
        let id = self.loaded.files.len() as FileId;
        let (text, syntax) = self.parse(id, bytes);
        let file = match syntax {
            Ok(syntax) => File { is_incomplete: syntax.has_broken_import, syntax, imports: Vec::new() },
            Err(finding) => {
                self.loaded.findings.push(finding);
                File { is_incomplete: true, ..File::default() }
            }
        };
        self.loaded.files.push(file);
        self.loaded.sources.files.push(Source::new(name, path, text));
        self.depths.push(depth);
        id
    }

    fn parse(&mut self, file: FileId, bytes: &[u8]) -> (String, Result<ast::File, Finding>) {
        let too_much =
            |message: String, help| Err(Finding::new(Code::Limit, Span::new(file, 0..0), message).help(help));
        if bytes.len() > limits::FILE_BYTES {
            let message = format!("this file is larger than {} MiB", limits::FILE_BYTES >> 20);
            return (String::new(), too_much(message, "split it into files that import each other"));
        }
        self.bytes += bytes.len();
        if self.bytes > limits::PROGRAM_BYTES {
            let message =
                format!("with this file the program is larger than {} MiB", limits::PROGRAM_BYTES >> 20);
            return (String::new(), too_much(message, "import only what this program needs"));
        }
        let (text, finding) = decode(bytes, file);
        if let Some(finding) = finding {
            return (text, Err(finding));
        }
        let mut tokens = Tokens::new(file, &text);
        self.tokens += tokens.code.len();
        let syntax = if self.tokens > limits::PROGRAM_TOKENS {
            let most = thousands(limits::PROGRAM_TOKENS as u64);
            too_much(
                format!("with this file the program has more than {most} tokens"),
                "share repeated parts as trees",
            )
        } else {
            Ok(syntax::parse(&mut tokens, &mut self.loaded.findings))
        };
        (text, syntax)
    }
}

/// Just the file's name, if only an absolute path leads there.
fn way_between(folder: &Path, file: &Path) -> PathBuf {
    if file.is_absolute() && folder.is_relative() {
        return file.file_name().unwrap_or_default().into();
    }
    let shared = folder.iter().zip(file).take_while(|(a, b)| a == b).count();
    folder.iter().skip(shared).map(|_| "..".as_ref()).chain(file.iter().skip(shared)).collect()
}

/// The same words on every system for the common case.
pub fn reason(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => error.to_string(),
    }
}
