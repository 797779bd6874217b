//! What an agent runs.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use bevy_asset::Handle;

use crate::BtFile;

/// A file, an entry tree and values for settings. All agents of one kind share one compiled program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub(crate) file: Handle<BtFile>,
    pub(crate) recipe: Arc<Recipe>,
}

/// All of a kind but its file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub entry: String,
    pub settings: BTreeMap<String, String>,
}

impl Kind {
    /// The tree `main` of that file.
    pub fn new(file: Handle<BtFile>) -> Kind {
        Kind { file, recipe: Arc::new(Recipe { entry: "main".to_owned(), settings: BTreeMap::new() }) }
    }

    /// Runs this tree in place of `main`.
    #[must_use]
    pub fn entry(mut self, name: &str) -> Kind {
        Arc::make_mut(&mut self.recipe).entry = name.to_owned();
        self
    }

    /// Gives a `setting` this value, which is written as in a `.bt` file: `12.5`, `"15s"`.
    #[must_use]
    pub fn set(mut self, name: &str, value: impl Display) -> Kind {
        Arc::make_mut(&mut self.recipe).settings.insert(name.to_owned(), value.to_string());
        self
    }

    /// The file that it was made with.
    pub fn file(&self) -> &Handle<BtFile> {
        &self.file
    }
}

impl From<Handle<BtFile>> for Kind {
    fn from(file: Handle<BtFile>) -> Kind {
        Kind::new(file)
    }
}
