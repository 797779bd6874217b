//! URIs and paths.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::Url;

/// What a URI's path may not hold, and editors leave in it all the same.
const STRAY: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// A valid one keeps its spelling, by which the editor knows its buffer.
pub fn parse(text: &str) -> Option<Uri> {
    if let Ok(uri) = text.parse() {
        return Some(uri);
    }
    let is_escape = |rest: &str| rest.len() >= 2 && rest.as_bytes()[..2].iter().all(u8::is_ascii_hexdigit);
    let mut escaped = String::new();
    for (position, piece) in text.split('%').enumerate() {
        if position > 0 {
            escaped += if is_escape(piece) { "%" } else { "%25" };
        }
        escaped.extend(utf8_percent_encode(piece, STRAY));
    }
    escaped.parse().ok()
}

/// A buffer that is no file, such as a new one, goes by its URI.
pub fn to_path(uri: &Uri) -> PathBuf {
    let file = Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file");
    file.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| uri.as_str().into())
}

pub fn from_path(path: &Path) -> Option<Uri> {
    parse(Url::from_file_path(path).ok()?.as_str())
}

#[cfg(unix)]
#[test]
fn paths_go_both_ways_however_they_are_spelled() {
    let path = Path::new("/a b/[é]#?100%.bt");
    let uri = from_path(path).unwrap();
    assert_eq!(uri.as_str(), "file:///a%20b/%5B%C3%A9%5D%23%3F100%25.bt");
    for spelled in
        [uri.as_str(), "file://localhost/a b/[é]%23%3f100%.bt", "FILE:/a%20b/./[%c3%a9]%23%3F100%25.bt"]
    {
        assert_eq!(to_path(&parse(spelled).unwrap()), path, "{spelled}");
    }
    assert_eq!(to_path(&parse("untitled:/a.bt").unwrap()), Path::new("untitled:/a.bt"));
}
