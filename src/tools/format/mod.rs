//! The one layout of `.bt`. Authors choose where lines end; the formatter settles the rest.

mod align;
mod breaks;
mod lines;
mod roles;

use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::stack::with_stack_for;
use crate::base::words::thousands;
use crate::front::syntax::token::{Kind, Token, Tokens};
use crate::front::syntax::{ast, parse};

/// `text` has no byte-order mark. Every line of the result ends as its first line does.
/// A text that does not parse gives its errors, as those of file 0.
pub fn format(text: &str) -> Result<String, Vec<Finding>> {
    let (tokens, file) = read(text)?;
    with_stack_for(file.depth, || {
        let lines = lines::lines(&tokens, &roles::Roles::of(&file));
        drop(file);
        let formatted = align::write(lines, line_end(text)).ok_or_else(|| {
            too_large(format!("formatted, this file would be larger than {}", file_limit()))
        })?;
        let is_faithful = || read(&formatted).is_ok_and(|(new, _)| content(&new).eq(content(&tokens)));
        if formatted != text && !is_faithful() {
            let message = "formatting would change more than this file's layout, so it is left as it is";
            let finding = Finding::new(Code::Syntax, Span::default(), message);
            return Err(vec![finding.help("this is a fault in the formatter; please report it")]);
        }
        Ok(formatted)
    })
}

/// Refuses a file that no command would load.
pub fn check_size(bytes: usize) -> Result<(), Vec<Finding>> {
    if bytes > limits::FILE_BYTES {
        return Err(too_large(format!("this file is larger than {}", file_limit())));
    }
    Ok(())
}

fn read(text: &str) -> Result<(Tokens<'_>, ast::File), Vec<Finding>> {
    check_size(text.len())?;
    let mut tokens = Tokens::new(0, text);
    if tokens.code.len() > limits::PROGRAM_TOKENS {
        let most = thousands(limits::PROGRAM_TOKENS as u64);
        return Err(too_large(format!("this file has more than {most} tokens")));
    }
    let mut findings = Vec::new();
    let file = parse(&mut tokens, &mut findings);
    if findings.is_empty() {
        return Ok((tokens, file));
    }
    with_stack_for(file.depth, || drop(file));
    Err(findings)
}

fn file_limit() -> String {
    format!("{} MiB", limits::FILE_BYTES >> 20)
}

fn too_large(message: String) -> Vec<Finding> {
    vec![
        Finding::new(Code::Limit, Span::default(), message)
            .help("split it into files that import each other"),
    ]
}

/// That of its first line.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// The pieces between line ends of any kind. There is always one.
fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\r', '\n']))
}

/// What formatting must keep, in order: each line of each comment, and all code but a dividing row's dashes.
fn content<'a>(tokens: &Tokens<'a>) -> impl Iterator<Item = &'a str> {
    let is_divider = |cell: &[Token]| {
        cell.len() >= 3 && cell.iter().all(|&token| matches!(tokens.text_of(token), "-" | ":"))
    };
    let mut kept = tokens.comments.clone();
    let cells = tokens.code.chunk_by(|a, b| a.kind != Kind::Bar && b.kind != Kind::Bar);
    kept.extend(cells.filter(|cell| !is_divider(cell)).flatten());
    kept.sort_by_key(|token| token.start);
    kept.into_iter().flat_map(|token| split_lines(tokens.text_of(token)).map(str::trim_end))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(a: &str, b: &str) -> bool {
        content(&Tokens::new(0, a)).eq(content(&Tokens::new(0, b)))
    }

    #[test]
    fn the_guard_sees_any_change_but_of_layout() {
        assert!(same("a(1) // b \r\n|---|", "a ( 1 )// b\n| ----- |"));
        assert!(!same("a // b", "a"));
        assert!(!same("a /* b */ c", "a c /* b */"));
        assert!(!same("a - > b", "a -> b"));
        assert!(!same("| - - 1 |", "| - 1 |"));
    }
}
