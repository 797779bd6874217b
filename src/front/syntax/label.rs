//! Labels: the `///` lines above a node. They are read from the text when asked for, so nothing that runs depends on them.

use std::collections::BTreeMap;

use super::split::split;
use super::token::{Kind, Token, Tokens};
use crate::base::source::Source;
use crate::base::words::{excerpt_of, printable};

/// Characters. A longer label is cut.
const LONGEST: usize = 100;

/// Of the node or block that starts at this offset, on one line and safe to show.
pub fn label_of(source: &Source, offset: u32, is_block: bool) -> Option<&str> {
    // With no braces, a block starts where its one node does.
    if is_block && source.text.as_bytes().get(offset as usize) != Some(&b'{') {
        return None;
    }
    source.labels.get_or_init(|| read(source)).get(&offset).map(String::as_str)
}

/// The same for a declaration, given where its name starts.
#[cfg(feature = "tools")]
pub fn label_of_declaration(source: &Source, name: u32) -> Option<&str> {
    let (&start, label) = source.labels.get_or_init(|| read(source)).range(..name).next_back()?;
    let mut keywords = source.text[start as usize..name as usize].split_whitespace();
    keywords.all(|word| matches!(word, "override" | "tree" | "rules")).then_some(label)
}

/// A pair of brackets that is being read.
#[derive(Default)]
struct Level {
    /// Where its latest item starts.
    item: u32,
    /// Where the first does, if it is the only one so far.
    only_item: Option<u32>,
    opener: u32,
}

fn read(source: &Source) -> BTreeMap<u32, String> {
    let mut labels = BTreeMap::new();
    if !source.text.contains("///") {
        return labels;
    }
    let mut tokens = Tokens::new(0, &source.text);
    split(&mut tokens);
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let mut comments = &tokens.comments[..];
    for (at, &token) in tokens.code.iter().enumerate() {
        let before = comments.iter().take_while(|comment| comment.start < token.start).count();
        let (own, previous) =
            (above(source, &tokens, &comments[..before], token), tokens.word(at.wrapping_sub(1)));
        comments = &comments[before..];
        // Other braces are a part of the node before them.
        let may_be_node = token.kind != Kind::OpenBrace || matches!(previous, "=>" | "(" | "," | ":");
        let of_arm = if previous == "=>" { labels.remove(&level.item) } else { None };
        if let Some(label) = own.or(of_arm)
            && may_be_node
        {
            labels.insert(token.start, label);
        }
        let starts_item = token.follows_end || matches!(previous, "{" | ";" | ",");
        if starts_item && !matches!(token.kind, Kind::CloseBrace | Kind::Semicolon) {
            (level.item, level.only_item) = (token.start, (previous == "{").then_some(token.start));
        }
        if token.kind.is_opener() {
            let inner = Level { item: token.start, only_item: None, opener: token.start };
            outer.push(std::mem::replace(&mut level, inner));
        } else if token.kind.is_closer() {
            // Braces around one node are never shown.
            if let Some(only) = level.only_item
                && !labels.contains_key(&only)
                && let Some(label) = labels.remove(&level.opener)
            {
                labels.insert(only, label);
            }
            level = outer.pop().unwrap_or_default();
        }
    }
    labels
}

/// What the `///` lines say among the comments that stand directly above the token.
fn above(source: &Source, tokens: &Tokens, comments: &[Token], token: Token) -> Option<String> {
    let (mut lines, mut next) = (Vec::new(), token.start);
    for &comment in comments.iter().rev() {
        if !comment.starts_line || source.line_of(comment.end as usize) + 1 < source.line_of(next as usize) {
            break;
        }
        next = comment.start;
        if let Some(line) = tokens.text_of(comment).strip_prefix("///")
            && !line.starts_with('/')
            && !line.trim_start().starts_with("allow(")
        {
            lines.push(line);
        }
    }
    lines.reverse();
    Some(printable(&excerpt_of(&lines.join(" "), LONGEST))).filter(|label| !label.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each label, after the first letter of what it labels.
    fn labels(body: &str) -> Vec<String> {
        let source = Source::new(String::new(), None, format!("tree main {{\n{body}\n}}"));
        read(&source)
            .iter()
            .map(|(&at, label)| format!("{}: {label}", &source.text[at as usize..][..1]))
            .collect()
    }

    #[test]
    fn a_label_is_the_lines_directly_above() {
        for end in ["\n", "\r\n", "\r"] {
            let text = "/// One\n///\n///   two\n// note\n/// allow(unused)\n/////\n/* x\n y */ a; b\nc";
            assert_eq!(labels(&text.replace('\n', end)), ["a: One two"]);
        }
        for text in
            ["/// No\n\na", "//// No\na", "///\na", "a /// No\nb", "/* \n/// No\n*/ a", "if a\n/// No\n{ b }"]
        {
            assert_eq!(labels(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_label_above_an_arm_is_that_of_its_node() {
        let arms =
            "match x {\n/// A\np or q => a, r => z\n/// B\nf(1, 2) =>\nb\ns =>\n/// C\nc\n/// D\nt => { d; }
            /// E\nu => { e; f }\n/// F\nv => {\n/// G\ng }\n/// H\nw => match y { _ => h }\n}";
        assert_eq!(labels(arms), ["a: A", "b: B", "c: C", "d: D", "{: E", "{: F", "g: G", "m: H"]);
    }

    #[test]
    fn a_label_is_cut_and_is_safe_to_show() {
        assert_eq!(labels("/// \u{1b}[2J\u{202e}\na"), [r"a: \u{1b}[2J\u{202e}"]);
        assert_eq!(labels(&format!("/// {}\na", "é".repeat(500))), [format!("a: {}…", "é".repeat(LONGEST))]);
    }
}
