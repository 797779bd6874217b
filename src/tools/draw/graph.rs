//! A tree in the languages of other drawing tools.

use std::fmt::Write;

use super::outline::{Item, Kind, Outline};

impl Outline {
    pub fn mermaid(&self) -> String {
        let mut text = "flowchart LR\n".to_owned();
        for (index, item) in self.items.iter().enumerate() {
            let (open, close) = match item.kind {
                Kind::Tree => ("[/", "/]"),
                Kind::Control => ("[", "]"),
                Kind::Condition => ("{{", "}}"),
                Kind::Action => ("([", "])"),
                Kind::Call => ("[[", "]]"),
                Kind::Table => ("[(", ")]"),
            };
            let arm = item.arm.as_ref().map(|arm| format!("|\"{}\"|", mermaid_text(arm))).unwrap_or_default();
            let edge = item.parent.map(|parent| format!("n{parent} -->{arm} ")).unwrap_or_default();
            _ = writeln!(text, "  {edge}n{index}{open}\"{}\"{close}", item.lines(mermaid_text, "<br>"));
        }
        text
    }

    pub fn dot(&self) -> String {
        let mut text = "digraph {\n  rankdir=LR\n  ordering=out\n".to_owned();
        text += "  node [shape=box, fontname=monospace]\n  edge [fontname=monospace]\n";
        for (index, item) in self.items.iter().enumerate() {
            let look = match item.kind {
                Kind::Tree => ", style=bold",
                Kind::Control => "",
                Kind::Condition => ", shape=hexagon",
                Kind::Action => ", style=rounded",
                Kind::Call => ", peripheries=2",
                Kind::Table => ", shape=tab",
            };
            _ = writeln!(text, "  n{index} [label=\"{}\"{look}]", item.lines(dot_text, "\\n"));
            if let Some(parent) = item.parent {
                let arm = item.arm.as_ref().map(|arm| format!(" [label=\"{}\"]", dot_text(arm)));
                _ = writeln!(text, "  n{parent} -> n{index}{}", arm.unwrap_or_default());
            }
        }
        text + "}\n"
    }
}

impl Item {
    fn lines(&self, escape: fn(&str) -> String, line_break: &str) -> String {
        let lines = [self.label.as_ref(), Some(&self.text), self.note.as_ref()];
        Vec::from_iter(lines.into_iter().flatten().map(|line| escape(line))).join(line_break)
    }
}

/// Even in quotes Mermaid reads HTML, Markdown, math, icons and directives, so only what is known
/// to be harmless is spared its entity code.
fn mermaid_text(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_word = |at: usize| characters.get(at).is_some_and(|c| c.is_alphanumeric());
    let escaped = characters.iter().enumerate().map(|(at, &c)| {
        let is_harmless = match c {
            // Markdown's emphasis and lists.
            '_' => at > 0 && is_word(at - 1) && is_word(at + 1),
            '-' | '+' => at > 0,
            '.' | ')' => !characters[..at].iter().all(char::is_ascii_digit),
            // Mermaid finds `direction LR` anywhere in a line.
            ' ' => !characters[..at].ends_with(&['d', 'i', 'r', 'e', 'c', 't', 'i', 'o', 'n']),
            _ => is_word(at) || "(,=/!?'…".contains(c),
        };
        if is_harmless { c.to_string() } else { format!("#{};", u32::from(c)) }
    });
    escaped.collect()
}

/// Graphviz reads backslash escapes and HTML's entities in a label.
fn dot_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('<', "&lt;")
}
