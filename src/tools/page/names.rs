//! How a page names files. It is made to be passed on, so it tells nothing of the author's folders.

use std::path::{Component, Path};

use crate::front::load::portable::{is_absolute_anywhere, without_absolute_imports};

/// As it was typed if that stays in the current folder, or else only the file's name.
pub fn label(path: &Path) -> String {
    if path.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir)) {
        return path.display().to_string();
    }
    path.file_name().unwrap_or_default().display().to_string()
}

pub fn team_labels(trees: [&Path; 2]) -> [String; 2] {
    told_apart(trees.map(label))
}

/// Two of one name are told apart by their order.
pub fn told_apart([first, second]: [String; 2]) -> [String; 2] {
    if first == second {
        return [format!("{first} (first)"), format!("{second} (second)")];
    }
    [first, second]
}

/// A trace of release 0.1 names its files as the host did.
pub fn without_folders(sources: &[(String, String)]) -> Vec<(String, String)> {
    let name_start = |path: &str| path.rfind(['/', '\\']).map_or(0, |separator| separator + 1);
    let base = sources.first().map_or("", |(first, _)| &first[..name_start(first)]);
    let mut sources = sources.to_vec();
    for (name, text) in &mut sources {
        if is_absolute_anywhere(name) {
            let is_in_base = !base.is_empty() && name.starts_with(base);
            name.drain(..if is_in_base { base.len() } else { name_start(name) });
        }
        *text = without_absolute_imports(text);
    }
    sources
}
