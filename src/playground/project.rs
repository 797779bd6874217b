//! The files that the page holds.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::arena;
use crate::base::diagnostic::Diagnostics;
use crate::front::load::MemoryLoader;
use crate::host::{Program, ProgramBuilder};

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Project {
    pub files: Vec<File>,
    /// The name of the one to load.
    pub main: String,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

impl Project {
    pub fn programs(&self) -> ProgramBuilder<'static> {
        let add = |loader: MemoryLoader, file: &File| loader.file(&file.name, file.text.as_str());
        arena::programs().loader(self.files.iter().fold(MemoryLoader::new(), add))
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.main)
    }

    pub fn load(&self) -> Result<Program, Diagnostics> {
        self.programs().load(self.path())
    }

    pub fn text(&self) -> &str {
        self.files.iter().find(|file| file.name == self.main).map_or("", |file| &file.text)
    }

    /// What puts a block at the end of the main file, after an empty line.
    pub fn addition(&self, block: &str) -> String {
        let line_ends = self.text().len() - self.text().trim_end_matches('\n').len();
        "\n".repeat(2usize.saturating_sub(line_ends)) + block
    }

    pub fn with_text(&self, text: String) -> Project {
        let others = self.files.iter().filter(|file| file.name != self.main).cloned();
        Project {
            files: others.chain([File { name: self.main.clone(), text }]).collect(),
            main: self.main.clone(),
        }
    }
}
