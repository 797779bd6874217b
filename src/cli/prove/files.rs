//! `--tests`: a file for each counterexample.

use std::fs;
use std::path::{Path, PathBuf};

use super::Subject;
use crate::cli::Stop;
use crate::cli::write::{self, Existing};
use crate::front::load::portable::way_to;

/// Of a file's name, in characters. Each may take four bytes, and a name 255.
const LONGEST_STEM: usize = 56;

/// It replaces nothing: an earlier counterexample is still a good test, and may have been edited.
pub fn write(folder: &Path, subject: &Subject, name: &str, test: &str) -> Result<PathBuf, Stop> {
    let cannot_write = |error| write::cannot_write(folder, &error);
    fs::create_dir_all(folder)
        .map_err(|error| Stop::Usage(format!("cannot make the folder `{}`: {error}", folder.display())))?;
    let (from, to) = (
        fs::canonicalize(folder).map_err(cannot_write)?,
        fs::canonicalize(subject.path).map_err(cannot_write)?,
    );
    let import = way_to(&to, &from);
    let sets = String::from_iter(
        subject.settings.values.iter().map(|(name, value)| format!("set {name} = {value}\n")),
    );
    let text = format!("// A counterexample from `btc prove`.\n\nimport {import}\n{sets}\n{test}");
    let stem = stem(name);
    let names = [format!("{stem}.bt")].into_iter().chain((2..).map(|number| format!("{stem}_{number}.bt")));
    for path in names.map(|name| folder.join(name)) {
        if fs::symlink_metadata(&path).is_err() {
            write::file(&path, text.as_bytes(), Existing::Refuse)?;
        } else if !path.is_file() || !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            continue;
        }
        return Ok(path);
    }
    unreachable!("a folder cannot have every name")
}

fn stem(name: &str) -> String {
    let words = Vec::from_iter(name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()));
    let stem = String::from_iter(words.join("_").to_lowercase().chars().take(LONGEST_STEM));
    // Windows keeps short names such as `con` for itself.
    if words.len() < 2 { format!("{stem}_counterexample").trim_start_matches('_').into() } else { stem }
}
