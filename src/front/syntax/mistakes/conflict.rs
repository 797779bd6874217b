//! The markers that a merge leaves in a file.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::syntax::token::Tokens;

/// As git writes them. It can be set to write longer ones.
const MARKER_LENGTH: usize = 7;

/// One for each conflict, or for what is left of one.
pub fn merge_conflicts(tokens: &Tokens) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut is_inside = false;
    for token in tokens.code.iter().filter(|token| token.starts_line) {
        let rest = &tokens.text.as_bytes()[token.start as usize..];
        let sign @ (b'<' | b'=' | b'>') = rest[0] else { continue };
        let length = rest.iter().take_while(|&&byte| byte == sign).count();
        // A long line of `=` is more likely to be meant as a divider.
        if length < MARKER_LENGTH || sign == b'=' && length > MARKER_LENGTH {
            continue;
        }
        if sign == b'<' || !is_inside {
            let span = Span { file: tokens.file, start: token.start, end: token.start + length as u32 };
            findings.push(Finding::new(Code::Syntax, span, "this is the marker of a merge conflict").help(
                "keep the lines that you want from either side, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
            ));
        }
        is_inside = sign != b'>';
    }
    findings
}
