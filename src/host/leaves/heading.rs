//! What a host writes to name a leaf: `walk_to(place, speed = 1)`, or `heard(at) keep 4`.

use crate::front::syntax::ast::Name;
use crate::front::syntax::token::{Kind, Tokens};

pub struct Heading {
    pub name: String,
    pub parameters: Vec<ListedParameter>,
    /// An event's `keep` and `for`.
    pub options: String,
}

/// The signature settles `out` and the type, so any that are written are skipped.
pub struct ListedParameter {
    pub name: String,
    pub default: Option<String>,
}

impl Heading {
    pub fn new(text: &str, has_options: bool) -> Heading {
        let text = text.trim();
        let ends_name = |letter: char| letter == '(' || has_options && letter.is_whitespace();
        let (name, rest) = text.split_at(text.find(ends_name).unwrap_or(text.len()));
        let (listed, options) = match rest.trim_start().strip_prefix('(') {
            Some(list) => split_list(list),
            None => (Vec::new(), rest),
        };
        Heading {
            name: Name::new(name.trim(), Default::default()).text.to_string(),
            parameters: listed.into_iter().map(ListedParameter::new).collect(),
            options: if has_options { options.trim().to_owned() } else { String::new() },
        }
    }
}

impl ListedParameter {
    fn new(text: &str) -> ListedParameter {
        let name = text.split(['=', ':']).next().and_then(|head| head.split_whitespace().last());
        let default = text.split_once('=').map(|(_, default)| default.trim().to_owned());
        ListedParameter { name: name.unwrap_or_default().to_owned(), default }
    }
}

/// What follows a `(`, cut at its own commas; and what follows its `)`.
fn split_list(list: &str) -> (Vec<&str>, &str) {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    let (mut end, mut rest) = (list.len(), "");
    for token in Tokens::new(0, list).code {
        depth += i32::from(token.kind.is_opener()) - i32::from(token.kind.is_closer());
        if depth < 0 {
            (end, rest) = (token.start as usize, &list[token.end as usize..]);
            break;
        }
        if token.kind == Kind::Comma && depth == 0 {
            parts.push(&list[start..token.start as usize]);
            start = token.end as usize;
        }
    }
    parts.extend(Some(&list[start..end]).filter(|last| !last.trim().is_empty()));
    (parts, rest)
}
