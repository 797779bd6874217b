//! Which file imports which, and what follows from that.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::{File, Loaded, Loader, Module, Root, decode, load};
use crate::base::limits;
use crate::base::source::FileId;
use crate::front::syntax::token::{Kind, Tokens};

/// For each file, those that it leads to in one step.
#[derive(Default)]
pub struct Imports(pub Vec<Vec<FileId>>);

impl Imports {
    pub fn of(files: &[File]) -> Imports {
        Imports(files.iter().map(|file| file.imports.iter().map(|&(_, to)| to).collect()).collect())
    }

    /// From each file to those that import it.
    pub fn reversed(&self) -> Imports {
        let mut importers = vec![Vec::new(); self.0.len()];
        for (imports, file) in self.0.iter().zip(0..) {
            for &import in imports {
                importers[import as usize].push(file);
            }
        }
        Imports(importers)
    }

    pub fn walk(&self) -> Walk<'_> {
        Walk { imports: self, is_reached: vec![false; self.0.len()] }
    }

    /// Those of `roots` that are refused for how deep their imports go.
    pub fn too_deep(&self, roots: &[FileId]) -> Vec<FileId> {
        let (mut depths, mut found) = (HashMap::new(), Vec::new());
        if self.0.len() < limits::NESTING {
            return found;
        }
        for &root in roots {
            let imports = &self.0[root as usize];
            if *depths.entry(imports).or_insert_with(|| self.depth(imports)) >= limits::NESTING {
                found.push(root);
            }
        }
        found
    }

    /// Steps to the farthest file, from one that has these imports.
    fn depth(&self, imports: &[FileId]) -> usize {
        let (mut is_reached, mut level, mut depth) = (vec![false; self.0.len()], imports.to_vec(), 0);
        loop {
            level.retain(|&file| !std::mem::replace(&mut is_reached[file as usize], true));
            if level.is_empty() {
                return depth;
            }
            level = level.iter().flat_map(|&file| &self.0[file as usize]).copied().collect();
            depth += 1;
        }
    }
}

/// Goes to each file once, however often it sets out.
pub struct Walk<'a> {
    imports: &'a Imports,
    is_reached: Vec<bool>,
}

impl Walk<'_> {
    /// `start` and all that it leads to, nearest first, but for those that were reached before.
    pub fn from(&mut self, start: FileId) -> Vec<FileId> {
        let (mut found, mut steps, mut next) = (Vec::new(), &[start][..], 0);
        loop {
            for &file in steps {
                if !std::mem::replace(&mut self.is_reached[file as usize], true) {
                    found.push(file);
                }
            }
            let Some(&file) = found.get(next) else { return found };
            (steps, next) = (&self.imports.0[file as usize], next + 1);
        }
    }

    pub fn has_reached(&self, file: FileId) -> bool {
        self.is_reached[file as usize]
    }
}

/// A number for each root, which is the same for those that get the same from every `set` and `override`:
/// they reach the same files that have any, and of any two the same one is nearer.
pub fn variants(loaded: &Loaded) -> Vec<usize> {
    let varies = |file: &File| {
        !file.syntax.sets.is_empty() || file.syntax.declarations.iter().any(|it| it.is_override)
    };
    let varies: Vec<bool> = loaded.files.iter().map(varies).collect();
    if !varies.contains(&true) {
        return vec![0; loaded.roots.len()];
    }
    let (imports, mut numbers) = (Imports::of(&loaded.files), HashMap::new());
    let mut number_of = |&root: &FileId| {
        let (mut reached, mut level, mut by_nearness) = (HashSet::new(), vec![root], Vec::new());
        while !level.is_empty() {
            level.retain(|&file| reached.insert(file));
            let mut varying: Vec<FileId> = level.iter().copied().filter(|&it| varies[it as usize]).collect();
            if !varying.is_empty() {
                varying.sort_unstable();
                by_nearness.push(varying);
            }
            level = level.iter().flat_map(|&file| &imports.0[file as usize]).copied().collect();
        }
        let next = numbers.len();
        *numbers.entry(by_nearness).or_insert(next)
    };
    loaded.roots.iter().map(&mut number_of).collect()
}

/// A number for each root, which is the same for those that imports of files connect.
/// It goes by tokens alone, so it is quick, and may be wrong about a file with mistakes.
pub fn families(roots: &[Root], loader: &dyn Loader, modules: &[Module]) -> Vec<usize> {
    let loaded = load(roots, &OnlyImports(loader), modules);
    let mut links = Imports::of(&loaded.files);
    for imports in &mut links.0 {
        imports.retain(|&import| loaded.sources.file(import).path.is_some());
    }
    for (file, importers) in links.reversed().0.into_iter().enumerate() {
        links.0[file].extend(importers);
    }
    let (mut walk, mut families) = (links.walk(), vec![0; loaded.files.len()]);
    for (family, &root) in loaded.roots.iter().enumerate() {
        for file in walk.from(root) {
            families[file as usize] = family;
        }
    }
    loaded.roots.iter().map(|&root| families[root as usize]).collect()
}

/// Gives of each file only its imports.
struct OnlyImports<'a>(&'a dyn Loader);

impl Loader for OnlyImports<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let ((text, _), mut imports) = (decode(&self.0.read(path)?, 0), String::new());
        let tokens = Tokens::new(0, &text);
        for at in 0..tokens.code.len() {
            if tokens.word(at) == "import" && matches!(tokens.kind(at + 1), Some(Kind::Word | Kind::String)) {
                imports.extend(["import ", tokens.word(at + 1), "\n"]);
            }
        }
        Ok(imports.into_bytes())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.canonicalize(path)
    }

    fn searches_above(&self, folder: &Path) -> bool {
        self.0.searches_above(folder)
    }
}
