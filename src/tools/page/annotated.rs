//! A trace's program, with what the page shows of it that is read from its sources.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::base::limits;
use crate::base::source::Source;
use crate::front::syntax::keywords::keywords;
use crate::front::syntax::label::label_of;
use crate::front::syntax::token::Kind;
use crate::host::trace::format::Program;

/// A range of bytes, and its class in the style sheet.
type Color = (u32, u32, &'static str);

#[derive(Serialize)]
struct Annotated<'a> {
    #[serde(flatten)]
    program: &'a Program,
    colors: Vec<Vec<Color>>,
    /// The nodes' `///` labels.
    captions: BTreeMap<usize, String>,
}

pub fn serialize<S: Serializer>(programs: &[Program], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(programs.iter().map(annotate))
}

fn annotate(program: &Program) -> Annotated<'_> {
    let mut sources = Vec::new();
    for (_, text) in &program.sources {
        // No recorder writes a larger one, and its tokens would take many times its size.
        let text = if text.len() <= limits::FILE_BYTES { text.clone() } else { String::new() };
        sources.push(Source::new(String::new(), None, text));
    }
    let mut captions = BTreeMap::new();
    for (index, node) in program.nodes.iter().enumerate() {
        let (file, start, _) = node.head;
        if let Some(label) = label_of(&sources[file as usize], start, node.kind == "body") {
            captions.insert(index, label.to_owned());
        }
    }
    Annotated { program, colors: sources.iter().map(|source| colors(&source.text)).collect(), captions }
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
