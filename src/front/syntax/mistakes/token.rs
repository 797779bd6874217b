//! Tokens that are wrong wherever they stand.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::excerpt;
use crate::front::syntax::token::{Kind, Tokens};

pub fn in_token(tokens: &Tokens, index: usize) -> Option<Finding> {
    match tokens.code[index].kind {
        Kind::Number => in_number(tokens.word(index), tokens.span(index)),
        Kind::String => in_string(tokens.word(index), tokens.span(index)),
        Kind::Invalid
            if tokens.word(index) == "?"
                && tokens.word(index.wrapping_sub(2)) == ":"
                && matches!(tokens.word(index + 1), "," | ")" | "=") =>
        {
            Some(
                Finding::new(Code::Syntax, tokens.span(index), "a type has no `?`")
                    .help("for a parameter that can be left out, write `speed: float = none`"),
            )
        }
        Kind::Invalid => Some(invalid(tokens.word(index), tokens.span(index))),
        _ => None,
    }
}

/// How `.bt` spells a unit of time that people write in other ways.
pub fn unit_meant(written: &str) -> Option<&'static str> {
    match written.to_lowercase().as_str() {
        "ms" | "msec" | "msecs" | "millis" | "millisecond" | "milliseconds" => Some("ms"),
        "s" | "sec" | "secs" | "second" | "seconds" => Some("s"),
        "m" | "min" | "mins" | "minute" | "minutes" => Some("min"),
        _ => None,
    }
}

fn in_number(text: &str, span: Span) -> Option<Finding> {
    let is_digit = |c: char| c.is_ascii_digit() || c == '_';
    let after_digits = text.trim_start_matches(|c| is_digit(c) || c == '.');
    let exponent = after_digits.strip_prefix(['e', 'E']).map(|rest| rest.trim_start_matches(['+', '-']));
    let suffix = match exponent.filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        Some(exponent) => exponent.trim_start_matches(is_digit),
        None => after_digits,
    };
    if matches!(suffix, "" | "ms" | "s" | "min") {
        return None;
    }
    let digits = excerpt(&text[..text.len() - suffix.len()]);
    let finding =
        Finding::new(Code::Syntax, span, format!("`{}` is not a number or a duration", excerpt(text)));
    Some(match unit_meant(suffix) {
        Some(unit) => {
            let meant = format!("{digits}{unit}");
            finding
                .help(format!("the units of time are `ms`, `s` and `min`: write `{meant}`"))
                .replace_with(&meant)
        }
        None if suffix == "f" => finding.help(format!("write just `{digits}`")).replace_with(&digits),
        None => {
            finding.help("only `ms`, `s` or `min` can follow a number, and a name cannot start with a digit")
        }
    })
}

fn in_string(text: &str, span: Span) -> Option<Finding> {
    let mut characters = text.char_indices();
    while let Some((offset, _)) = characters.find(|&(_, character)| character == '\\') {
        let (_, escaped) = characters.next()?;
        if !matches!(escaped, '"' | '\\' | 'n' | 't') {
            let start = span.start as usize + offset;
            let span = Span::new(span.file, start..start + 1 + escaped.len_utf8());
            let help = r#"the escapes are `\"`, `\\`, `\n` and `\t`; in a path, write `/` on every system"#;
            return Some(
                Finding::new(Code::Syntax, span, format!("`\\{escaped}` is not an escape")).help(help),
            );
        }
    }
    None
}

fn invalid(text: &str, span: Span) -> Finding {
    let first = text.chars().next().unwrap_or(' ');
    let opening = |length: usize| Span { end: span.start + length as u32, ..span };
    let error = |span: Span, message: &str, help: &str| Finding::new(Code::Syntax, span, message).help(help);
    let instead = |ours: &str| {
        let message = format!("`{text}` is not an operator here");
        error(span, &message, &format!("write `{ours}`")).replace_with(ours)
    };
    match (text, first) {
        ("&&" | "&", _) => instead("and"),
        ("!", _) => instead("not").fix("Change to `not`", span, "not "),
        ("===", _) => instead("=="),
        ("!==" | "≠", _) => instead("!="),
        ("≤", _) => instead("<="),
        ("≥", _) => instead(">="),
        ("×", _) => instead("*"),
        ("→", _) => instead("->"),
        ("⇒", _) => instead("=>"),
        ("::", _) => instead("."),
        (":=", _) => instead("="),
        ("..." | "..=" | "…", _) => instead(".."),
        ("*=" | "/=", _) => {
            error(span, &format!("there is no `{text}`"), &format!("write `x = x {first} …`"))
        }
        ("?", _) => error(span, "there is no `?` operator", "write `if condition then a else b`"),
        ("–" | "—" | "−", _) => {
            error(span, &format!("`{text}` is a typographic dash"), "write a plain `-`").replace_with("-")
        }
        (_, '/') => error(opening(2), "this comment is never closed", "end it with `*/`"),
        (_, '"') => error(span, "this string is never closed", "end it with `\"` on the same line"),
        (_, '#') if text.starts_with("#include") => {
            error(opening(8), "there is no `#include`", "write `import`").replace_with("import")
        }
        _ if text.starts_with("```") => {
            error(span, "this is a Markdown code fence", "keep only the lines between the two fences")
        }
        ("^", _) => error(span, "there is no `^`", "write `pow(x, y)`"),
        (_, '#') => error(opening(1), "`#` does not start a comment", "write `//`").replace_with("//"),
        (_, '\'') => error(span, "a string cannot be in single quotes", "write it in double quotes: `\"…\"`"),
        (_, '“' | '”' | '„' | '‘' | '’') => {
            error(span, "these are typographic quotes", "write plain double quotes: `\"…\"`")
        }
        _ if first.escape_debug().count() > 2 => {
            let message = format!("there is an invisible character here, U+{:04X}", u32::from(first));
            error(span, &message, "delete it; it may have come with pasted text").fix("Delete it", span, "")
        }
        _ => {
            let message = format!("`{}` is not part of the language", excerpt(text));
            error(span, &message, "remove it, or put it in a string or a `//` comment")
        }
    }
}
