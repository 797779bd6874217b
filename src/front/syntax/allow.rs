//! `// allow(code)` comments, and how far each reaches.

use super::ast::File;
use super::token::{Kind, Tokens};
use crate::base::diagnostic::Code;
use crate::base::source::Span;

pub fn read(tokens: &Tokens, file: &mut File) {
    let mut item_ends = None;
    for &comment in tokens.comments.iter().filter(|comment| comment.starts_line) {
        let list = tokens.text_of(comment).trim_start_matches('/').trim_start().strip_prefix("allow(");
        let Some((list, _)) = list.and_then(|list| list.split_once(')')) else { continue };
        let first = tokens.code.partition_point(|token| token.start < comment.end);
        let Some(&end) = item_ends.get_or_insert_with(|| ends_of_items(tokens)).get(first) else { continue };
        let span = tokens.span_of(first..end);
        for name in list.split(',') {
            match Code::named(name.trim()) {
                Some(code) => file.allowed.push((code, span)),
                None => {
                    file.misspelt_allows.push((Span { start: comment.start, end: comment.end, ..span }, span))
                }
            }
        }
    }
}

/// For each token, where a declaration, node or rule that started there would end.
fn ends_of_items(tokens: &Tokens) -> Vec<usize> {
    let mut ends = vec![0; tokens.code.len()];
    let mut outer_ends = Vec::new();
    let mut end = tokens.code.len();
    for (index, token) in tokens.code.iter().enumerate().rev() {
        if token.kind.is_opener() {
            end = outer_ends.pop().unwrap_or(end);
        }
        ends[index] = end.max(index + 1);
        if token.kind.is_closer() {
            outer_ends.push(end);
            end = index;
        } else if token.follows_end || token.kind == Kind::Semicolon {
            end = index;
        }
    }
    ends
}
