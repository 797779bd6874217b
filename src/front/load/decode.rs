//! Bytes to text.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::{FileId, Span};

/// UTF-8, or UTF-16 with a byte-order mark. For anything else, the text as far as it can be shown.
pub fn decode(bytes: &[u8], file: FileId) -> (String, Option<Finding>) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let first = |bad: &'static str| text.find(bad).map(|offset| (offset, bad));
    let first_bad = first("\0").into_iter().chain(is_malformed.then(|| first("\u{fffd}")).flatten()).min();
    let finding = first_bad.map(|(offset, character)| {
        let label =
            if character == "\0" { "a zero byte, as in UTF-16 without its mark" } else { "not valid UTF-8" };
        Finding::new(
            Code::Encoding,
            Span::new(file, offset..offset + character.len()),
            "this file is not UTF-8 text",
        )
        .label(label)
        .help("save it again as UTF-8")
    });
    (text.into_owned(), finding)
}
