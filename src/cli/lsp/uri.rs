//! `file:` URIs and paths, as text, so that every system's form can be tested on any.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Nothing for another scheme, such as an unsaved buffer's.
pub fn to_path(uri: &str, on_windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let path = match rest.strip_prefix("//").and_then(|rest| rest.split_once('/')) {
        Some(("" | "localhost", path)) => format!("/{path}"),
        _ => rest.into_owned(),
    };
    Some(match path.as_bytes() {
        [b'/', drive, b':', ..] if on_windows && drive.is_ascii_alphabetic() => path[1..].replace('/', "\\"),
        _ if on_windows => path.replace('/', "\\"),
        _ => path,
    })
}

pub fn from_path(path: &str, on_windows: bool) -> String {
    let path = match on_windows {
        true => path.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/"),
        false => path.to_owned(),
    };
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
}

#[test]
fn each_systems_paths_go_both_ways() {
    for (uri, path, on_windows) in [
        ("file:///a%20b/%C3%A9%23.bt", "/a b/é#.bt", false),
        ("file:///C:/a%20b/c.bt", r"C:\a b\c.bt", true),
        ("file://server/share/c.bt", r"\\server\share\c.bt", true),
    ] {
        assert_eq!(to_path(uri, on_windows).as_deref(), Some(path));
        assert_eq!(from_path(path, on_windows), uri);
    }
    assert_eq!(to_path("file:///c%3A/a.bt", true).as_deref(), Some(r"c:\a.bt"));
    assert_eq!(to_path("file://localhost/a.bt", false).as_deref(), Some("/a.bt"));
    assert_eq!(to_path("untitled:Untitled-1", false), None);
    assert_eq!(from_path(r"\\?\C:\a.bt", true), "file:///C:/a.bt");
    assert_eq!(from_path(r"\\?\UNC\server\share\a.bt", true), "file://server/share/a.bt");
}
