//! Names and texts of files that are the same on every machine, and tell nothing of the author's folders.

use std::path::{Path, PathBuf};

use super::{Loader, tidy};
use crate::front::syntax::token::{Kind, Tokens};

/// The way to a file from `base`, the first file's folder. It is absolute only by an absolute import.
/// `importer` is the way to the file whose import says `spelled`.
pub fn route(loader: &dyn Loader, base: &Path, file: &Path, importer: &Path, spelled: &Path) -> PathBuf {
    if let Ok(inside) = file.strip_prefix(base)
        && inside.is_relative()
    {
        return inside.to_owned();
    }
    // As the imports spell it, since where a link leads differs between machines.
    let whole = importer.join("..").join(spelled);
    let short = tidy(&whole);
    // Past a link, `..` does not undo a step, and the short form may be another file's.
    if loader.canonicalize(&base.join(&short)).is_ok_and(|found| found == file) { short } else { whole }
}

/// From `folder`, in quotes, as an import writes it.
#[cfg(feature = "tools")]
pub fn way_to(file: &Path, folder: &Path) -> String {
    let way = pathdiff::diff_paths(file, folder).unwrap_or_else(|| file.to_owned());
    let text = if way.is_relative() { with_slashes(&way) } else { way.display().to_string() };
    crate::front::ir::show_string(&text)
}

/// A checksum stands for an absolute folder, and so keeps files of one name apart.
pub fn name(route: &Path) -> String {
    if !route.has_root() {
        return with_slashes(route);
    }
    let folder = crc32fast::hash(with_slashes(route.parent().unwrap_or(route)).as_bytes());
    format!("<{folder:08x}>/{}", route.file_name().unwrap_or_default().display())
}

fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// On any system, since a trace may come from another.
pub fn is_absolute_anywhere(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..])
}

/// With `*` for each byte of an absolute import's folder, so that every place in the text stays where it is.
pub fn without_absolute_imports(text: &str) -> String {
    let (tokens, mut masked) = (Tokens::new(0, text), text.to_owned());
    for pair in tokens.code.windows(2) {
        if tokens.text_of(pair[0]) != "import" || pair[1].kind != Kind::String {
            continue;
        }
        let (path, start) = (&tokens.text_of(pair[1])[1..], pair[1].start as usize + 1);
        if is_absolute_anywhere(path)
            && let Some(last_separator) = path.rfind(['/', '\\'])
        {
            masked.replace_range(start..start + last_separator, &"*".repeat(last_separator));
        }
    }
    masked
}
