//! Which file of one program is which of another, though the game has moved or starts from another folder.

use std::path::{Component, Path, PathBuf};

use crate::base::source::FileId;
use crate::front::ir::Program;
use crate::front::load::tidy;

/// The path that tells a kind of agent from others. `entry_file` declares the entry tree.
pub fn kind_of(program: &Program, entry_file: FileId) -> String {
    let first = program.sources.file(0);
    // A text has no name, but may only be there to import one.
    let path =
        tidy(Path::new(&if first.path.is_some() { first } else { program.sources.file(entry_file) }.name));
    let mut parts = names_in(&path);
    if path.has_root() {
        // The folders above are this machine's. But a `main.bt` is named by the one that it is in.
        let is_main = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
        parts.drain(..parts.len().saturating_sub(if is_main { 2 } else { 1 }));
    }
    parts.join("/")
}

/// The path of a file, given the way to it from the first file's folder.
pub fn beside(first_file: &str, way: &str) -> PathBuf {
    tidy(&Path::new(first_file).with_file_name(way))
}

/// Whether one path ends with the other.
pub fn is_same(one: impl AsRef<Path>, other: impl AsRef<Path>) -> bool {
    let (one, other) = (names_in(one.as_ref()), names_in(other.as_ref()));
    !one.is_empty() && !other.is_empty() && (one.ends_with(&other) || other.ends_with(&one))
}

/// Whether the host says that `old` has become `new`, at once or by way of other names.
pub fn was_renamed(program: &Program, old: &str, new: &str) -> bool {
    let (mut names, mut unused) = (vec![Path::new(old)], Vec::from_iter(&program.renamed));
    while let Some(name) = names.pop() {
        for (_, later) in unused.extract_if(.., |(earlier, _)| is_same(earlier, name)) {
            if is_same(later, new) {
                return true;
            }
            names.push(later);
        }
    }
    false
}

fn names_in(path: &Path) -> Vec<String> {
    let names = path.components().filter(|component| matches!(component, Component::Normal(_)));
    names.map(|name| name.as_os_str().to_string_lossy().into_owned()).collect()
}
