//! Which tokens start a line. The author's choice stands, except around braces.

use super::roles::{Role, Roles};
use crate::front::syntax::token::{Kind, Tokens};

/// One answer for each code token.
pub fn breaks(tokens: &Tokens, roles: &Roles) -> Vec<bool> {
    let mut breaks = vec![false; tokens.code.len()];
    let mut open = Vec::new();
    let mut last_break = 0;
    for (at, &token) in tokens.code.iter().enumerate() {
        breaks[at] = token.starts_line && !(at > 0 && moves_up(tokens, roles, at, breaks[at - 1]));
        if breaks[at] {
            last_break = at;
        }
        if token.kind == Kind::OpenBrace {
            open.push(at);
        } else if token.kind == Kind::CloseBrace
            && let Some(opener) = open.pop()
            && last_break > opener
        {
            (breaks[opener + 1], breaks[at]) = (true, true);
        }
    }
    breaks
}

/// A `{` joins its head, and an `else` or `finally` joins a `}` that stands alone, unless a comment is between.
fn moves_up(tokens: &Tokens, roles: &Roles, at: usize, previous_starts_line: bool) -> bool {
    let (previous, token) = (tokens.code[at - 1], tokens.code[at]);
    let belongs_above = if token.kind == Kind::OpenBrace {
        !matches!(previous.kind, Kind::OpenParen | Kind::Comma)
    } else {
        let is_finally = roles.has(token, Role::Cleanup);
        previous.kind == Kind::CloseBrace && previous_starts_line && (is_finally || tokens.word(at) == "else")
    };
    belongs_above && tokens.text[previous.end as usize..token.start as usize].trim().is_empty()
}
