//! The programs that a page's ticks speak of, with what it shows of them that is read from their sources.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::names::without_folders;
use crate::base::limits;
use crate::base::source::Source;
use crate::front::syntax::keywords::keywords;
use crate::front::syntax::label::label_of;
use crate::front::syntax::token::{Kind, code_excerpt};
use crate::host::trace::format::{Edition, Parameter, Place};
use crate::tools::why::Outline;

/// By the numbers that ticks know them by.
#[derive(Default)]
pub struct Library(pub BTreeMap<usize, Outline>);

#[derive(Default, Serialize)]
struct Stored<'a> {
    /// The tests of a program share one.
    texts: Vec<Text<'a>>,
    programs: BTreeMap<usize, Program<'a>>,
}

#[derive(Serialize)]
struct Text<'a> {
    files: Vec<File>,
    tables: Vec<Table<'a>>,
    #[serde(skip)]
    sources: Vec<Source>,
}

#[derive(Serialize)]
struct File {
    name: String,
    text: String,
    colors: Vec<Color>,
}

/// A range of bytes, and its class in the style sheet.
type Color = (u32, u32, &'static str);

#[derive(Serialize)]
struct Table<'a> {
    name: &'a str,
    parameters: &'a [Parameter],
    /// Each with its condition.
    rules: Vec<(Place, String)>,
}

#[derive(Serialize)]
struct Program<'a> {
    text: usize,
    nodes: Vec<Node<'a>>,
}

#[derive(Serialize)]
struct Node<'a> {
    parent: u32,
    kind: &'a str,
    label: &'a str,
    head: Place,
    /// Its `///` lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    caption: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
}

impl Serialize for Library {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut stored, mut places) = (Stored::default(), HashMap::new());
        for (&number, outline) in &self.0 {
            let program = &outline.edition.program;
            let text = *places.entry(Arc::as_ptr(&program.sources)).or_insert_with(|| {
                stored.texts.push(Text::of(outline));
                stored.texts.len() - 1
            });
            let sources = &stored.texts[text].sources;
            let nodes = program.nodes.iter().enumerate().map(|(id, node)| Node {
                parent: node.parent,
                kind: &node.kind,
                label: &node.label,
                head: node.head,
                caption: label_of(&sources[node.head.0 as usize], node.head.1, node.kind == "body")
                    .map(str::to_owned),
                hidden: outline.is_hidden(id),
            });
            stored.programs.insert(number, Program { text, nodes: nodes.collect() });
        }
        stored.serialize(serializer)
    }
}

impl Text<'_> {
    fn of(outline: &Outline) -> Text<'_> {
        let Edition { program, details } = &*outline.edition;
        let (mut files, mut sources) = (Vec::new(), Vec::new());
        for (name, text) in without_folders(&program.sources) {
            // No recorder writes a larger one, and its tokens would take many times its size.
            let read = if text.len() <= limits::FILE_BYTES { text.clone() } else { String::new() };
            files.push(File { name, text, colors: colors(&read) });
            sources.push(Source::new(String::new(), None, read));
        }
        let tables = program.tables.iter().enumerate().map(|(index, table)| {
            let rule = |(rule, &place): (usize, &Place)| match details.conditions.get(index) {
                Some(conditions) => (place, conditions[rule].clone()),
                // A trace of version 1 has only the rule's text.
                None => (place, code_excerpt(outline.text(place))),
            };
            Table {
                name: &table.name,
                parameters: &table.parameters,
                rules: table.rules.iter().enumerate().map(rule).collect(),
            }
        });
        Text { files, tables: tables.collect(), sources }
    }
}

/// In the order of the text.
fn colors(text: &str) -> Vec<Color> {
    let (tokens, are_keywords) = keywords(text);
    let mut colors: Vec<Color> = tokens.comments.iter().map(|it| (it.start, it.end, "comment")).collect();
    for (token, is_keyword) in tokens.code.iter().zip(are_keywords) {
        if is_keyword {
            colors.push((token.start, token.end, "keyword"));
        } else if token.kind == Kind::String {
            colors.push((token.start, token.end, "string"));
        }
    }
    colors.sort_unstable();
    colors
}
