//! `.bt` files as assets.
//!
//! An asset is only text, as a shader is: what it means depends on a host and on settings. It does not name its
//! imports as the loader's dependencies, since Bevy follows those without end where two files import each other.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoader, AssetPath, LoadContext, ReadAssetBytesError};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use btlang::__private::untyped::tidy;
use btlang::{Diagnostics, Loader, Program, ProgramBuilder};

/// The text of a `.bt` file, and of all that it imports.
#[derive(Asset, TypePath, Clone, Debug, PartialEq)]
pub struct BtFile {
    path: AssetPath<'static>,
    texts: Arc<Texts>,
}

/// Each path that an import may lead to, with what was found there.
#[derive(Debug, Default, PartialEq, Eq)]
struct Texts(BTreeMap<PathBuf, Found>);

#[derive(Debug, PartialEq, Eq)]
enum Found {
    Text(Vec<u8>),
    Nothing,
    Unreadable(String),
}

impl BtFile {
    /// One that is on no disk, and imports only modules. Messages and saves know it by that name.
    pub fn new(name: &str, text: impl Into<String>) -> BtFile {
        let mut texts = Texts::default();
        let path = tidy(Path::new(name));
        texts.0.insert(path.clone(), Found::Text(text.into().into_bytes()));
        BtFile { path: path.into(), texts: Arc::new(texts) }
    }

    /// Checks it with these modules and settings, as for its tables or its tests.
    ///
    /// # Errors
    ///
    /// Every mistake in the file and its imports, along with any warnings.
    pub fn check(&self, programs: ProgramBuilder) -> Result<Program, Diagnostics> {
        programs.loader(self.texts.clone()).load(self.path.path())
    }

    /// Loads those of these paths at which there was no file, so that Bevy tells when one is made.
    pub(crate) fn look_out_for<'a>(
        &self,
        paths: impl Iterator<Item = &'a Path>,
        server: &AssetServer,
    ) -> Vec<Handle<BtFile>> {
        // That one is built in, and Bevy would log that it is missing.
        let is_missed =
            |path: &&Path| self.texts.0.get(*path) == Some(&Found::Nothing) && !path.ends_with("std.bt");
        paths.filter(is_missed).map(|path| server.load(beside(&self.path, path))).collect()
    }

    fn imports(&self) -> impl Iterator<Item = AssetPath<'static>> {
        let is_import =
            |(path, found): &(&PathBuf, &Found)| *path != self.path.path() && matches!(found, Found::Text(_));
        self.texts.0.iter().filter(is_import).map(|(path, _)| beside(&self.path, path))
    }

    fn has_other_text_of(&self, other: &BtFile) -> bool {
        let path = other.path.path();
        self.path.source() == other.path.source()
            && self.texts.0.get(path).is_some_and(|own| Some(own) != other.texts.0.get(path))
    }
}

/// A path in the same asset source.
fn beside(file: &AssetPath, path: &Path) -> AssetPath<'static> {
    AssetPath::from_path_buf(path.to_owned()).with_source(file.source().clone_owned())
}

impl Loader for Texts {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.0.get(path) {
            Some(Found::Text(text)) => Ok(text.clone()),
            Some(Found::Unreadable(reason)) => Err(io::Error::other(reason.clone())),
            Some(Found::Nothing) | None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn searches_above(&self, _: &Path) -> bool {
        true
    }
}

/// Serves one file, and notes which others are asked for.
struct Probe<'a> {
    path: &'a Path,
    text: &'a [u8],
    asked: Mutex<&'a mut Vec<PathBuf>>,
}

impl Loader for Probe<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path == self.path {
            return Ok(self.text.to_vec());
        }
        self.asked.lock().expect("no push panics").push(path.to_owned());
        Err(io::ErrorKind::NotFound.into())
    }

    fn searches_above(&self, _: &Path) -> bool {
        true
    }
}

#[derive(TypePath)]
pub struct BtLoader;

impl AssetLoader for BtLoader {
    type Asset = BtFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<BtFile> {
        let (file, mut text) = (beside(context.path(), &tidy(context.path().path())), Vec::new());
        reader.read_to_end(&mut text).await?;
        // What this one reads becomes nobody's dependency.
        let mut aside = context.begin_labeled_asset();
        let (mut texts, mut asked, mut first) = (Texts::default(), vec![file.path().to_owned()], Some(text));
        while let Some(path) = asked.pop() {
            if texts.0.contains_key(&path) {
                continue;
            }
            let found = match first.take() {
                Some(text) => Found::Text(text),
                None => read_import(&mut aside, beside(&file, &path)).await,
            };
            if let Found::Text(text) = &found {
                _ = Program::builder()
                    .loader(Probe { path: &path, text, asked: Mutex::new(&mut asked) })
                    .load(&path);
            }
            texts.0.insert(path, found);
        }
        Ok(BtFile { path: file, texts: Arc::new(texts) })
    }

    fn extensions(&self) -> &[&str] {
        &["bt"]
    }
}

async fn read_import(context: &mut LoadContext<'_>, path: AssetPath<'static>) -> Found {
    if path.is_unapproved() {
        return Found::Unreadable("it is outside the assets' folder".to_owned());
    }
    match context.read_asset_bytes(path).await {
        Ok(text) => Found::Text(text),
        Err(ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_))) => Found::Nothing,
        Err(error) => Found::Unreadable(error.to_string()),
    }
}

/// Keeps imported files loaded, so that Bevy watches them, and reloads whatever imports one that has changed.
pub fn follow_imports(
    mut events: MessageReader<AssetEvent<BtFile>>,
    mut imports: Local<HashMap<AssetId<BtFile>, Vec<Handle<BtFile>>>>,
    files: Res<Assets<BtFile>>,
    server: Res<AssetServer>,
) {
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                let Some(changed) = files.get(id).filter(|_| server.is_managed(id)) else { continue };
                imports.insert(id, changed.imports().map(|path| server.load(path)).collect());
                let importers = files.iter().filter(|(_, file)| file.has_other_text_of(changed));
                importers.filter_map(|(id, _)| server.get_path(id)).for_each(|path| server.reload(path));
            }
            AssetEvent::Removed { id } | AssetEvent::Unused { id } => _ = imports.remove(&id),
            AssetEvent::LoadedWithDependencies { .. } => {}
        }
    }
}
