//! All that it takes to load a program again, in any process: what it was asked for, and what the loader answered.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use btlang::__private::embedded::battle_programs;
use btlang::{Diagnostics, Loader, Program, ProgramBuilder};
use pyo3::prelude::*;

#[derive(Clone, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Recipe {
    /// Without one, the program is `text`.
    pub path: Option<OsString>,
    pub text: String,
    pub modules: Vec<(String, String)>,
    pub settings: Vec<(String, String)>,
    pub renamed: Vec<(PathBuf, PathBuf)>,
    pub is_soldier: bool,
    pub answers: Answers,
}

#[derive(Clone, Default, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Answers {
    canonical: HashMap<OsString, OsString>,
    contents: HashMap<OsString, Vec<u8>>,
    searches_above: HashMap<OsString, bool>,
}

impl Recipe {
    pub fn programs(&self) -> ProgramBuilder<'static> {
        self.programs_with(self.answers.clone())
    }

    fn programs_with<'a>(&self, loader: impl Loader + Send + Sync + 'a) -> ProgramBuilder<'a> {
        let mut programs =
            if self.is_soldier { battle_programs() } else { Program::builder() }.loader(loader);
        for (name, text) in &self.modules {
            programs = programs.module(name, text);
        }
        for (name, value) in &self.settings {
            programs = programs.set(name, value);
        }
        self.renamed.iter().fold(programs, |programs, (old, new)| programs.renamed(old, new))
    }

    pub fn load(&self, programs: &ProgramBuilder) -> Result<Program, Diagnostics> {
        self.path.as_ref().map_or_else(|| programs.parse(&self.text), |path| programs.load(path))
    }

    /// Loads it for the first time, and keeps the answers.
    pub fn record(&mut self, loader: Arc<dyn Loader + Send + Sync>) -> Result<Program, Diagnostics> {
        let recorder = Recorder { loader, answers: Mutex::default() };
        let loaded = self.load(&self.programs_with(&recorder));
        self.answers = recorder.answers.into_inner().unwrap_or_else(PoisonError::into_inner);
        loaded
    }

    /// With another text for its first file.
    pub fn edited(&self, text: String) -> Recipe {
        let mut edited = self.clone();
        match self.path.as_ref().and_then(|path| self.answers.canonical.get(path)) {
            Some(first) => _ = edited.answers.contents.insert(first.clone(), text.into()),
            None => edited.text = text,
        }
        edited
    }
}

impl Loader for Answers {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.contents.get(path.as_os_str()).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.canonical.get(path.as_os_str()).map(PathBuf::from).ok_or(io::ErrorKind::NotFound.into())
    }

    fn searches_above(&self, folder: &Path) -> bool {
        self.searches_above.get(folder.as_os_str()) == Some(&true)
    }
}

struct Recorder {
    loader: Arc<dyn Loader + Send + Sync>,
    answers: Mutex<Answers>,
}

impl Recorder {
    fn note<T>(&self, note: impl FnOnce(&mut Answers) -> T) {
        note(&mut self.answers.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

impl Loader for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.loader.read(path).inspect(|bytes| self.note(|it| it.contents.insert(path.into(), bytes.clone())))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.loader
            .canonicalize(path)
            .inspect(|own| self.note(|it| it.canonical.insert(path.into(), own.into())))
    }

    fn searches_above(&self, folder: &Path) -> bool {
        let answer = self.loader.searches_above(folder);
        self.note(|it| it.searches_above.insert(folder.into(), answer));
        answer
    }
}
