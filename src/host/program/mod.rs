//! A checked program, and the ways to load one.

#[cfg(feature = "tools")]
pub mod batch;
#[cfg(feature = "tune")]
mod edited;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::compile::{self, Purpose, Target};
use crate::front::check::{Checked, check};
use crate::front::ir::{self, Id, Tree};
use crate::front::load::{self, FileSystem, Loader, Module, NoFiles, Root};

/// A `.bt` file and all that it imports, checked and free of errors. Cloning it is cheap.
#[derive(Clone)]
pub struct Program {
    pub(crate) ir: Arc<ir::Program>,
    warnings: Diagnostics,
}

impl Program {
    /// Reads and checks a file. [`Program::builder`] can serve modules, or load from elsewhere.
    ///
    /// # Errors
    ///
    /// Every mistake in the file and its imports, along with any warnings.
    pub fn load(path: impl AsRef<Path>) -> Result<Program, Diagnostics> {
        Program::builder().load(path)
    }

    /// Checks a text that imports nothing but `std`.
    ///
    /// # Errors
    ///
    /// Every mistake in the text, along with any warnings.
    pub fn parse(text: &str) -> Result<Program, Diagnostics> {
        Program::builder().loader(NoFiles).parse(text)
    }

    /// A way to load programs that starts from the file system, with no modules.
    pub fn builder() -> ProgramBuilder<'static> {
        ProgramBuilder { loader: Box::new(FileSystem), options: Options::default() }
    }

    /// What is probably a mistake, though the program can run.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The files that were read, as the loader knows them, starting with the one asked for.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.ir.sources.files.iter().filter_map(|source| source.path.as_deref())
    }

    /// The tree of that name, if it can be an entry.
    pub(crate) fn entry(&self, name: &str) -> Result<Id<Tree>, Finding> {
        let trees = &self.ir.trees;
        let id = self.ir.require(trees, "tree", name, |tree| &tree.name)?;
        match trees[id].parameters().iter().find(|parameter| parameter.default.is_none()) {
            None => Ok(id),
            Some(parameter) => {
                let message =
                    format!("`{name}` cannot be an entry, since nothing would give it `{}`", parameter.name);
                Err(Finding::new(Code::Arguments, parameter.name.span, message)
                    .help("give it a default, or call it from a tree without parameters"))
            }
        }
    }

    /// An entry laid out for no host in particular.
    #[cfg(any(test, feature = "tools"))]
    pub(crate) fn plan(&self, entry: Id<Tree>) -> Result<(compile::Plan, Target), Finding> {
        let (mut plan, target) = (compile::expand_tree(&self.ir, entry), Target::without_host(&self.ir));
        compile::lay_out(&self.ir, &mut plan, &target)?;
        Ok((plan, target))
    }

    /// Only compiling tells how large an agent is, so the default entry is compiled to see.
    fn check_state_size(&self) -> Result<(), Finding> {
        let Ok(main) = self.entry("main") else { return Ok(()) };
        check_entry_size(&self.ir, main, &Target::without_host(&self.ir))
    }
}

fn check_entry_size(program: &ir::Program, entry: Id<Tree>, target: &Target) -> Result<(), Finding> {
    let mut plan = compile::expand_tree(program, entry);
    compile::lay_out(program, &mut plan, target)?;
    compile::compile(program, &plan, target, Purpose::Ticking).map(drop)
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("file", &self.ir.sources.file(0).name).finish_non_exhaustive()
    }
}

/// Loads programs with your own modules, or through your own [`Loader`].
///
/// ```
/// use btlang::{Host, MemoryLoader, Program};
///
/// let mut host = Host::<u32>::new();
/// host.action("step", |steps: &mut u32| *steps += 1);
///
/// let program = Program::builder()
///     .module("game", host.declarations())
///     .loader(MemoryLoader::new().file("walker.bt", "import game\ntree main { step }"))
///     .load("walker.bt")?;
/// assert!(host.link(&program, "main").is_ok());
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
pub struct ProgramBuilder<'a> {
    loader: Box<dyn Loader + Send + Sync + 'a>,
    options: Options,
}

#[derive(Clone, Default)]
struct Options {
    modules: Vec<Module>,
    /// The name of a setting, and the text of its value.
    sets: Vec<(String, String)>,
    renamed: Vec<(PathBuf, PathBuf)>,
}

impl ProgramBuilder<'_> {
    /// Takes files from `loader`, and from nowhere else.
    #[must_use]
    pub fn loader<'b>(self, loader: impl Loader + Send + Sync + 'b) -> ProgramBuilder<'b> {
        ProgramBuilder { loader: Box::new(loader), options: self.options }
    }

    /// Serves `text` to any file that says `import name`. It usually comes from
    /// [`Host::declarations`](crate::Host::declarations).
    #[must_use]
    pub fn module(self, name: &str, text: impl Into<String>) -> Self {
        self.serving(Module { name: name.to_owned(), text: text.into(), yielding_names: &[] })
    }

    pub(crate) fn serving(mut self, module: Module) -> Self {
        self.options.modules.retain(|earlier| earlier.name != module.name);
        self.options.modules.push(module);
        self
    }

    /// Gives a `setting` this value, whatever the files `set`. The value is written as in a `.bt` file, so a
    /// duration has its unit and a string its quotes. A program that lacks the setting fails to load.
    ///
    /// ```
    /// use btlang::Program;
    ///
    /// let text = "setting sight = 8.0 in 2 .. 20\nsetting patience = 4s\ntree main { wait patience }";
    /// assert!(Program::builder().set("sight", 12.5).set("patience", "15s").parse(text).is_ok());
    ///
    /// let errors = Program::builder().set("sight", 50).parse(text).unwrap_err();
    /// assert!(errors.to_string().contains("`sight` must be from 2 to 20"));
    /// ```
    #[must_use]
    pub fn set(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.options.sets.retain(|(earlier, _)| earlier != name);
        self.options.sets.push((name.to_owned(), value.to_string()));
        self
    }

    /// Says that a file was renamed, or that some of its variables have moved to another. Saves and reloads
    /// then take the one for the other. The last parts of each path are enough, and a text is called `<text>`.
    ///
    /// ```
    /// use btlang::{Host, MemoryLoader, Program};
    ///
    /// let files = MemoryLoader::new().file("wolf.bt", "tree main { wait }").file("hound.bt", "tree main { wait }");
    /// let (host, programs) = (Host::<()>::new(), Program::builder().loader(files));
    /// let wolf = host.link(&programs.load("wolf.bt")?, "main")?;
    /// let saved = wolf.save(&wolf.spawn(0));
    /// assert!(host.link(&programs.load("hound.bt")?, "main")?.restore(&saved).is_err());
    ///
    /// let programs = programs.renamed("wolf.bt", "hound.bt");
    /// assert!(host.link(&programs.load("hound.bt")?, "main")?.restore(&saved).is_ok());
    /// # Ok::<(), btlang::Diagnostics>(())
    /// ```
    #[must_use]
    pub fn renamed(mut self, old: impl AsRef<Path>, new: impl AsRef<Path>) -> Self {
        self.options.renamed.push((old.as_ref().to_owned(), new.as_ref().to_owned()));
        self
    }

    /// Reads and checks a file.
    ///
    /// # Errors
    ///
    /// Every mistake in the file and its imports, along with any warnings.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Program, Diagnostics> {
        self.load_amended(Root::File(path.as_ref()), |_| {})
    }

    /// Checks a text. It can import modules, and files by the paths that [`ProgramBuilder::load`] takes.
    ///
    /// # Errors
    ///
    /// Every mistake in the text and its imports, along with any warnings.
    pub fn parse(&self, text: &str) -> Result<Program, Diagnostics> {
        self.load_amended(Root::Text(text), |_| {})
    }

    /// `amend` may add to the files before they are checked.
    pub(crate) fn load_amended(
        &self,
        root: Root,
        amend: impl FnOnce(&mut load::Loaded),
    ) -> Result<Program, Diagnostics> {
        self.load_through(&*self.loader, root, amend)
    }

    fn load_through(
        &self,
        loader: &dyn Loader,
        root: Root,
        amend: impl FnOnce(&mut load::Loaded),
    ) -> Result<Program, Diagnostics> {
        let mut loaded = load::load(&[root], loader, &self.options.modules);
        self.options.sets.iter().for_each(|(name, value)| loaded.add_set(name, value));
        amend(&mut loaded);
        let paths = std::mem::take(&mut loaded.paths);
        let mut checked = check(loaded);
        checked.program.renamed.clone_from(&self.options.renamed);
        finish(checked, paths)
    }
}

fn finish(checked: Checked, paths: Vec<PathBuf>) -> Result<Program, Diagnostics> {
    let Checked { program, mut findings, test_findings } = checked;
    findings.extend(test_findings.into_iter().flatten());
    let mut program = Program { ir: Arc::new(program), warnings: Diagnostics::default() };
    if !findings.iter().any(Finding::is_error) {
        findings.extend(program.check_state_size().err());
    }
    let has_errors = findings.iter().any(Finding::is_error);
    program.warnings = Diagnostics::new(findings, &program.ir.sources);
    program.warnings.files = paths;
    if has_errors { Err(program.warnings) } else { Ok(program) }
}

impl fmt::Debug for ProgramBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modules: Vec<&String> = self.options.modules.iter().map(|module| &module.name).collect();
        f.debug_struct("ProgramBuilder").field("modules", &modules).finish_non_exhaustive()
    }
}
