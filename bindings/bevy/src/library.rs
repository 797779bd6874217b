//! A host, and what it has linked for each kind of agent.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use btlang::{Diagnostics, Program};
use tracing::{error, warn};

use crate::kind::Recipe;
use crate::linked::Linked;
use crate::{Agent, BtFile, Checked, Host, Kind, Reach};

#[derive(Resource)]
pub struct Library<R: Reach> {
    linker: Linker<R>,
    /// No key holds a handle, so a file can be unloaded.
    shelves: HashMap<AssetId<BtFile>, Shelf>,
}

pub struct Linker<R: Reach> {
    pub host: Arc<Host<R>>,
    pub module: &'static str,
    pub renamed: Vec<(PathBuf, PathBuf)>,
}

/// The kinds that one file has, as of that text.
struct Shelf {
    file: BtFile,
    kinds: HashMap<Arc<Recipe>, Entry>,
}

#[derive(Default)]
struct Entry {
    /// The last that had no mistakes.
    linked: Option<Arc<Linked>>,
    is_current: bool,
    missing_imports: Vec<Handle<BtFile>>,
}

#[derive(SystemParam)]
pub struct Files<'w> {
    assets: Res<'w, Assets<BtFile>>,
    server: Res<'w, AssetServer>,
}

impl<R: Reach> Library<R> {
    pub fn new(linker: Linker<R>) -> Library<R> {
        Library { linker, shelves: HashMap::new() }
    }

    pub fn serves(&self, agent: &Agent) -> bool {
        agent.host_name() == self.linker.module
    }

    /// Forgets the files that are gone, and has the agents of those that were edited ask again.
    pub fn notice_edits(&mut self, files: &Files) {
        self.shelves.retain(|&id, shelf| {
            let file = files.assets.get(id);
            if file != Some(&shelf.file) {
                for entry in shelf.kinds.values_mut() {
                    entry.is_current = false;
                    entry.linked.iter().for_each(|linked| linked.outdate());
                }
            }
            // Even an equal one, so that the next comparison is of pointers.
            file.inspect(|&file| shelf.file.clone_from(file)).is_some()
        });
    }

    /// The newest program of that kind that has no mistakes, if its file is loaded.
    pub fn linked(&mut self, kind: &Kind, files: &Files, commands: &mut Commands) -> Option<&Arc<Linked>> {
        let file = files.assets.get(&kind.file)?;
        let shelf = self.shelves.entry(kind.file.id());
        let kinds = &mut shelf.or_insert_with(|| Shelf { file: file.clone(), kinds: HashMap::new() }).kinds;
        let entry = kinds.entry(kind.recipe.clone()).or_default();
        if !std::mem::replace(&mut entry.is_current, true) {
            let (diagnostics, is_refused) = match self.linker.link(file, &kind.recipe) {
                Ok(linked) => (entry.linked.insert(Arc::new(linked)).program.warnings().clone(), false),
                Err(mistakes) => (mistakes, true),
            };
            if is_refused {
                error!("{diagnostics}");
            } else if !diagnostics.is_empty() {
                warn!("{diagnostics}");
            }
            entry.missing_imports = match is_refused && files.server.watching_for_changes() {
                true => file.look_out_for(diagnostics.files(), &files.server),
                false => Vec::new(),
            };
            commands.trigger(Checked { kind: kind.clone(), diagnostics, is_refused });
        }
        entry.linked.as_ref()
    }
}

impl<R: Reach> Linker<R> {
    fn link(&self, file: &BtFile, recipe: &Recipe) -> Result<Linked, Diagnostics> {
        let mut programs = Program::builder().module(self.module, self.host.declarations());
        for (name, value) in &recipe.settings {
            programs = programs.set(name, value);
        }
        for (old, new) in &self.renamed {
            programs = programs.renamed(old, new);
        }
        let program = file.check(programs)?;
        let behavior = self.host.link(&program, &recipe.entry)?;
        Ok(Linked::new::<R>(program, behavior))
    }
}
