//! Reads and parses a file and all that it imports, within the limits.

mod decode;
pub mod disk;
#[cfg(feature = "tools")]
mod expression;
mod host_sets;
#[cfg(feature = "tools")]
pub mod imports;
mod loader;
pub mod portable;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

pub use decode::decode;
pub use loader::{FileSystem, FolderLoader, Loader, MemoryLoader, NoFiles, tidy};

use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::{FileId, Source, Sources, Span};
use crate::base::words::{excerpt, nearest, thousands};
use crate::front::syntax::token::Tokens;
use crate::front::syntax::{self, ast};

/// The module that every program can import, unless the host or a file supplies one of that name.
const STANDARD_NAME: &str = "std";
const STANDARD_TEXT: &str = include_str!("std.bt");

const IMPORT_FIRST: &str = "turn it into `.bt` first, with `btc import FILE -o OUT.bt`";

#[derive(Default)]
pub struct Loaded {
    pub sources: Sources,
    pub files: Vec<File>,
    /// The files that were asked for, whose tests count. The first is file 0.
    pub roots: Vec<FileId>,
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
    /// See [`Loaded::add_set`].
    pub is_the_hosts_set: bool,
    /// Those of its declarations that any other of the name hides, however far away. So a module can gain
    /// names without taking them from the programs that import it.
    pub yielding_names: &'static [&'static str],
}

impl Loaded {
    pub fn depth(&self) -> usize {
        self.files.iter().map(|file| file.syntax.depth).max().unwrap_or(0)
    }
}

/// A text that the host serves.
#[derive(Clone)]
pub struct Module {
    pub name: String,
    pub text: String,
    /// See [`File::yielding_names`].
    pub yielding_names: &'static [&'static str],
}

/// Where a program starts.
#[derive(Clone, Copy)]
pub enum Root<'a> {
    File(&'a Path),
    Text(&'a str),
}

/// A file that several roots reach is read once.
///
/// The loader is the host's code, so it runs on the caller's stack. Dropping the result takes a deep one.
pub fn load(roots: &[Root], loader: &dyn Loader, modules: &[Module]) -> Loaded {
    let mut graph = Graph {
        loader,
        modules,
        loaded: Loaded::default(),
        known: HashMap::new(),
        depths: Vec::new(),
        routes: Vec::new(),
        bytes: 0,
        tokens: 0,
    };
    let mut next = 0;
    for &root in roots {
        let file = graph.root(root);
        graph.loaded.roots.push(file);
        // Breadth first, so that a file's depth is that of its shortest route.
        while next < graph.loaded.files.len() {
            graph.follow_imports(next);
            next += 1;
        }
    }
    graph.loaded
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    File(PathBuf),
    Module(String),
}

struct Graph<'a> {
    loader: &'a dyn Loader,
    modules: &'a [Module],
    loaded: Loaded,
    known: HashMap<Identity, FileId>,
    depths: Vec<usize>,
    /// For each file, see [`portable::route`].
    routes: Vec<PathBuf>,
    bytes: usize,
    tokens: usize,
}

impl Graph<'_> {
    fn root(&mut self, root: Root) -> FileId {
        match root {
            Root::Text(text) => self.add("<text>".into(), None, text.as_bytes(), 0),
            Root::File(path) if disk::Foreign::of(path).is_some() => {
                let file = self.add(path.display().to_string(), None, b"", 0);
                let message = format!("`{}` is in another tool's format", path.display());
                let finding = Finding::new(Code::Import, Span::new(file, 0..0), message);
                self.loaded.findings.push(finding.help(IMPORT_FIRST));
                file
            }
            Root::File(path) => self.root_file(path).unwrap_or_else(|error| {
                let file = self.add(path.display().to_string(), None, b"", 0);
                let message = format!("cannot read `{}`: {}", path.display(), reason(&error));
                self.loaded.findings.push(Finding::new(Code::Import, Span::new(file, 0..0), message));
                file
            }),
        }
    }

    fn follow_imports(&mut self, file: usize) {
        for import in std::mem::take(&mut self.loaded.files[file].syntax.imports) {
            if self.bytes > limits::PROGRAM_BYTES || self.tokens > limits::PROGRAM_TOKENS {
                self.loaded.files[file].is_incomplete = true;
            } else {
                match self.import(file, &import) {
                    Ok(imported) => self.loaded.files[file].imports.push((import.target.span, imported)),
                    Err(finding) => {
                        self.loaded.findings.push(finding);
                        self.loaded.files[file].is_incomplete = true;
                    }
                }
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
        let served = self.modules.iter().find(|module| import.is_module && module.name == target.text);
        if let Some(module) = served {
            let file = self.module(&module.name, &module.text, depth);
            self.loaded.files[file as usize].yielding_names = module.yielding_names;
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
            let spelled = Path::new(&target.text);
            shown.push(spelled);
            if !disk::is_bt(spelled) {
                let help = match spelled.extension() {
                    None => "write the whole file name, with `.bt`",
                    Some(_) if disk::Foreign::of(spelled).is_some() => IMPORT_FIRST,
                    Some(_) => "if it holds trees, rename it to end in `.bt`",
                };
                let error = io::Error::other("only `.bt` files can be imported");
                return Err(cannot_read(&shown, &error).help(help));
            }
            return self
                .imported_file(from, &folder.join(spelled), spelled, &tidy(&shown))
                .map_err(|error| cannot_read(&shown, &error).help("the path is relative to this file"));
        }
        let name = format!("{}.bt", target.text);
        let (mut spelled, is_standard) = (PathBuf::from(&name), target.text == STANDARD_NAME);
        for above in folder.ancestors() {
            let shown = tidy(&shown.join(&spelled));
            match self.imported_file(from, &above.join(&name), &spelled, &shown) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                // A loader may refuse in its own words what it does not have. The system's errors are about a real file.
                Err(error) if is_standard && error.raw_os_error().is_none() => {}
                found => return found.map_err(|error| cannot_read(&shown, &error)),
            }
            if !self.loader.searches_above(above) {
                break;
            }
            spelled = Path::new("..").join(spelled);
        }
        if is_standard {
            return Ok(self.module(STANDARD_NAME, STANDARD_TEXT, depth));
        }
        let modules = self.modules.iter().map(|module| module.name.as_str()).chain([STANDARD_NAME]);
        let finding =
            Finding::new(Code::Import, target.span, format!("there is no module `{}`", target.text));
        Err(match nearest(&target.text, modules) {
            Some(meant) => finding.did_you_mean(meant),
            None => finding.help(format!(
                "the host serves none of that name, and no `{name}` is in this file's folder, \
                 or above it within its repository or project"
            )),
        })
    }

    fn module(&mut self, name: &str, text: &str, depth: usize) -> FileId {
        let identity = Identity::Module(name.to_owned());
        let known = self.known.get(&identity).copied();
        let file = known.unwrap_or_else(|| self.add(format!("<{name}>"), None, text.as_bytes(), depth));
        self.known.insert(identity, file);
        file
    }

    fn root_file(&mut self, path: &Path) -> io::Result<FileId> {
        let identity = self.identify(path)?;
        if let Some(&file) = self.known.get(&Identity::File(identity.clone())) {
            return Ok(file);
        }
        let route = PathBuf::from(identity.file_name().unwrap_or_default());
        self.read(identity, route, path, 0)
    }

    fn imported_file(
        &mut self,
        from: usize,
        path: &Path,
        spelled: &Path,
        shown: &Path,
    ) -> io::Result<FileId> {
        let identity = self.identify(path)?;
        // A host's own loader may follow links too.
        if !disk::is_bt(&identity) {
            self.loaded.paths.push(path.to_owned());
            return Err(disk::disguised());
        }
        if let Some(&file) = self.known.get(&Identity::File(identity.clone())) {
            return Ok(file);
        }
        let first = self.loaded.sources.files[0].path.as_deref();
        let base = first.and_then(Path::parent).unwrap_or(Path::new(""));
        let route = portable::route(self.loader, base, &identity, &self.routes[from], spelled);
        self.read(identity, route, shown, self.depths[from] + 1)
    }

    fn identify(&mut self, path: &Path) -> io::Result<PathBuf> {
        self.loader.canonicalize(path).inspect_err(|_| self.loaded.paths.push(path.to_owned()))
    }

    fn read(&mut self, identity: PathBuf, route: PathBuf, shown: &Path, depth: usize) -> io::Result<FileId> {
        self.loaded.paths.push(identity.clone());
        let bytes = self.loader.read(&identity)?;
        let file = self.add(shown.display().to_string(), Some(identity.clone()), &bytes, depth);
        self.loaded.sources.files[file as usize].portable_name = portable::name(&route);
        self.routes[file as usize] = route;
        self.known.insert(Identity::File(identity), file);
        Ok(file)
    }

    fn add(&mut self, name: String, path: Option<PathBuf>, bytes: &[u8], depth: usize) -> FileId {
        let id = self.loaded.files.len() as FileId;
        let (text, syntax) = self.parse(id, bytes);
        let file = match syntax {
            Ok(syntax) => File { is_incomplete: syntax.has_broken_import, syntax, ..File::default() },
            Err(finding) => {
                self.loaded.findings.push(finding);
                File { is_incomplete: true, ..File::default() }
            }
        };
        self.loaded.files.push(file);
        self.routes.push(PathBuf::from(&name));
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

/// The same words on every system for the common case.
pub fn reason(error: &io::Error) -> String {
    match error.kind() {
        // Or importing `secret/a.bt` would tell whether `secret` is a file.
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => "there is no such file".to_owned(),
        _ => error.to_string(),
    }
}
