//! A tree for the battle, as the command line names it: a file, or a bundled soldier.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::console::unless_rejected;
use super::settings::Settings;
use super::{Console, Format, Stop, files, load_to_run};
use crate::arena::{self, SOLDIERS};
use crate::base::diagnostic::Diagnostics;
use crate::base::words::one_of;
use crate::battle::leaves::{self, Tree};
use crate::front::load::MemoryLoader;
use crate::host::{Program, ProgramBuilder};

const ONLY_THE_BATTLE: &str = "`btc run` fights the bundled battle, whose leaves come from `import battle`; \
                               to try a tree with leaves of your own, write tests and use `btc test`";

#[derive(Clone)]
pub struct Fighter {
    /// As it was given.
    pub path: PathBuf,
    /// Its text, if it is no file.
    pub bundled: Option<&'static str>,
    /// The user wrote its name, and so may have meant something else.
    is_asked_for: bool,
}

impl From<OsString> for Fighter {
    /// A file of that name comes first.
    fn from(argument: OsString) -> Fighter {
        let path = PathBuf::from(argument);
        let is_taken = path.symlink_metadata().is_ok() && !path.is_dir();
        Fighter { bundled: if is_taken { None } else { bundled(&path) }, path, is_asked_for: true }
    }
}

fn bundled(name: &Path) -> Option<&'static str> {
    arena::soldier(&name.to_str()?.replace('-', "_"))
}

impl Fighter {
    pub fn default_opponent() -> Fighter {
        Fighter {
            path: "<attack-only>".into(),
            bundled: bundled(Path::new("attack_only")),
            is_asked_for: false,
        }
    }

    /// Whatever files there are.
    pub fn all_bundled() -> impl Iterator<Item = Fighter> {
        SOLDIERS.iter().map(|&(name, text)| Fighter {
            path: name.into(),
            bundled: Some(text),
            is_asked_for: false,
        })
    }

    /// The same file or the same bundled soldier, by whatever name.
    pub fn is_same_as(&self, other: &Fighter) -> bool {
        match (self.file(), other.file()) {
            (Some(one), Some(other)) => {
                one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
            }
            _ => self.bundled == other.bundled,
        }
    }

    /// How reports name it.
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub fn file(&self) -> Option<&Path> {
        self.bundled.is_none().then_some(&self.path)
    }

    /// What loads it, by its `path`.
    pub fn programs(&self, settings: &Settings) -> ProgramBuilder<'static> {
        match self.bundled {
            Some(text) => settings.programs().loader(MemoryLoader::new().file(&self.path, text)),
            None => settings.programs(),
        }
    }

    pub fn load(&self, settings: &Settings, console: &mut Console) -> Result<Program, Stop> {
        let namesake = self.path.with_extension("bt");
        if self.bundled.is_none() {
            files::require_file(&self.path).map_err(|stop| self.with_advice(stop))?;
        } else if self.is_asked_for && namesake.is_file() {
            let (name, file) = (self.name(), namesake.display());
            console
                .remark(&format!("note: `{name}` is the bundled soldier; for your file, write `{file}`"))?;
        }
        load_to_run(&self.programs(settings), &self.path, console)?.ok_or(Stop::Rejected)
    }

    /// For a missing file that may have been meant as a bundled soldier.
    fn with_advice(&self, stop: Stop) -> Stop {
        let Stop::Usage(message) = stop else { return stop };
        let namesake = self.path.with_extension("bt");
        let stem = Path::new(self.path.file_stem().unwrap_or_default());
        Stop::Usage(if self.path.exists() {
            message
        } else if namesake.is_file() {
            format!("{message}; did you mean `{}`?", namesake.display())
        } else if bundled(stem).is_some() {
            format!("{message}; for the bundled soldier, write `{}`", stem.display())
        } else if stem == self.path {
            format!("{message}; a bundled soldier is {}", one_of(SOLDIERS.iter().map(|(name, _)| name)))
        } else {
            message
        })
    }

    pub fn link(&self, settings: &Settings, console: &mut Console) -> Result<Tree, Stop> {
        link(&self.load(settings, console)?, console)
    }
}

/// All are read before any stops the command, so that their mistakes show together.
pub fn link_all(fighters: &[Fighter], console: &mut Console) -> Result<Vec<Tree>, Stop> {
    let (mut trees, mut unreadable) = (Vec::new(), Vec::new());
    for fighter in fighters {
        match fighter.link(&Settings::default(), console) {
            Err(Stop::Usage(message)) => unreadable.push(message),
            linked => trees.extend(unless_rejected(linked)?),
        }
    }
    if !unreadable.is_empty() {
        return Err(Stop::Usage(unreadable.join("\nerror: ")));
    }
    if trees.len() == fighters.len() { Ok(trees) } else { Err(Stop::Rejected) }
}

pub fn link(program: &Program, console: &mut Console) -> Result<Tree, Stop> {
    let errors = match leaves::host().link(program, "main") {
        Ok(tree) => return Ok(tree),
        Err(errors) => errors,
    };
    // A program that reads the JSON can have them all.
    if console.format == Format::Human
        && let Some(finding) = arena::for_another_game(&program.ir, &errors)
    {
        return Err(
            console.reject(&Diagnostics::new(vec![finding.help(ONLY_THE_BATTLE)], &program.ir.sources))
        );
    }
    let stop = console.reject(&errors);
    if errors.iter().any(|error| error.code() == "link") {
        console.remark(&format!("note: {ONLY_THE_BATTLE}"))?;
    }
    Err(stop)
}
