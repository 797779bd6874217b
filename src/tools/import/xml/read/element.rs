//! XML as the library reads it, which is more leniently than the standard: a bare `&` or `<` is text.
//! Entities that a file defines are never expanded.

use quick_xml::Reader;
use quick_xml::errors::{Error, IllFormedError};
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};

use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::{FileId, Span};
use crate::base::words::excerpt;
use crate::tools::import::notes::malformed;
use crate::tools::import::xml::tree::depth_first;

#[derive(Default)]
pub struct Element {
    pub name: String,
    /// From the `<` to the end of the name.
    pub span: Span,
    /// Up to the end of its closing tag.
    pub extent: Span,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    pub text: String,
    pub follows_blank_line: bool,
    /// The lines of those above it, and of one behind it.
    pub comments: Vec<String>,
    /// The lines of those after its last child.
    pub closing_comments: Vec<String>,
}

pub struct Attribute {
    pub name: String,
    pub value: String,
    pub span: Span,
    /// Inside the quotes.
    pub value_span: Span,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| attribute.value.as_str())
    }

    /// Itself, and then all that is inside it.
    pub fn all(&self) -> impl Iterator<Item = &Element> {
        depth_first(self, |element| &element.children)
    }

    pub fn children_named(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.name == name)
    }
}

/// The file's outermost element.
pub fn parse(text: &str, file: FileId) -> Result<Element, Finding> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let mut builder = Builder { text, file, open: vec![Element::default()], gap: Gap::default() };
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| builder.broken(&error, start))?;
        let whole = Span::new(file, start..reader.buffer_position() as usize);
        match event {
            Event::Start(tag) => builder.open(&tag, whole)?,
            Event::Empty(tag) => {
                builder.open(&tag, whole)?;
                builder.close(whole);
            }
            Event::End(_) => builder.close(whole),
            Event::Comment(comment) => builder.comment(&comment),
            Event::CData(data) => builder.words(&data),
            Event::Text(_) | Event::GeneralRef(_) => builder.words(&unescape(&text[whole.range()])),
            Event::Eof => return builder.finish(),
            _ => {}
        }
    }
}

struct Builder<'a> {
    text: &'a str,
    file: FileId,
    /// The first stands for the file.
    open: Vec<Element>,
    gap: Gap,
}

/// What has come since the last tag.
#[derive(Default)]
struct Gap {
    comments: Vec<String>,
    has_line_break: bool,
    has_blank_line: bool,
}

impl Builder<'_> {
    fn innermost(&mut self) -> &mut Element {
        self.open.last_mut().expect("the file's own is never closed")
    }

    fn open(&mut self, tag: &BytesStart, whole: Span) -> Result<(), Finding> {
        let name = tag.name().0;
        let span = Span { end: whole.start + 1 + name.len() as u32, ..whole };
        if name.is_empty() || !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Err(malformed(span, "a name must follow this `<`").help("in text, write it as `&lt;`"));
        }
        if self.open.len() > limits::NESTING {
            let message = format!("elements are nested more than {} deep", limits::NESTING);
            return Err(Finding::new(Code::Limit, span, message));
        }
        let (attributes, gap) = (self.attributes(tag, whole)?, std::mem::take(&mut self.gap));
        self.open.push(Element {
            name: name.to_owned(),
            span,
            attributes,
            follows_blank_line: gap.has_blank_line,
            comments: gap.comments,
            ..Element::default()
        });
        Ok(())
    }

    fn attributes(&self, tag: &BytesStart, whole: Span) -> Result<Vec<Attribute>, Finding> {
        let offset_of = |part: &str| part.as_ptr().addr() - self.text.as_ptr().addr();
        let mut attributes = Vec::new();
        // Its own check for repeats takes the square of their number.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| self.broken_attribute(&error, whole))?;
            let (name, start) = (attribute.key.0, offset_of(&attribute.value));
            let end = start + attribute.value.len();
            attributes.push(Attribute {
                name: name.to_owned(),
                value: unescape(&attribute.value),
                span: Span::new(self.file, offset_of(name)..end + 1),
                value_span: Span::new(self.file, start..end),
            });
        }
        let mut by_name: Vec<&Attribute> = attributes.iter().collect();
        by_name.sort_by_key(|attribute| &attribute.name);
        match by_name.windows(2).find(|pair| pair[0].name == pair[1].name) {
            Some(pair) => {
                let message = format!("`{}` is given twice", excerpt(&pair[0].name));
                Err(malformed(pair[1].span, message).also(pair[0].span, "first here"))
            }
            None => Ok(attributes),
        }
    }

    fn close(&mut self, tag: Span) {
        let mut element = self.open.pop().expect("the reader refuses an end with no start");
        element.extent = element.span.to(tag);
        element.closing_comments = std::mem::take(&mut self.gap).comments;
        self.innermost().children.push(element);
    }

    fn words(&mut self, text: &str) {
        let line_breaks = text.matches('\n').count();
        self.gap.has_line_break |= line_breaks > 0;
        self.gap.has_blank_line |= line_breaks > 1 && self.gap.comments.is_empty();
        let own = &mut self.innermost().text;
        if !own.is_empty() || !text.trim().is_empty() {
            own.push_str(text);
        }
    }

    fn comment(&mut self, text: &str) {
        // Groot writes rules of slashes, and this heading.
        if !text.contains(char::is_alphanumeric) || text.contains("Description of Node Models") {
            return;
        }
        let text = plain_line_ends(text);
        let lines = text.trim().split('\n').map(str::to_owned);
        if self.gap.has_line_break || self.open.len() == 1 {
            return self.gap.comments.extend(lines);
        }
        let parent = self.innermost();
        match parent.children.last_mut() {
            Some(before) => before.comments.extend(lines),
            None => parent.comments.extend(lines),
        }
    }

    fn finish(mut self) -> Result<Element, Finding> {
        let mut last = self.open.pop().expect("the file's own is never closed");
        if !self.open.is_empty() {
            return Err(malformed(last.span, format!("this `<{}>` is never closed", excerpt(&last.name))));
        }
        match &last.children[..] {
            [] => Err(malformed(Span::new(self.file, 0..0), "there is no XML in this file")),
            [_] => {
                let mut root = last.children.remove(0);
                root.closing_comments.append(&mut self.gap.comments);
                Ok(root)
            }
            [first, second, ..] => Err(malformed(second.span, "this stands outside the outermost element")
                .also(first.span, "which is this")),
        }
    }

    /// The word at an offset, for a message to point at.
    fn word_at(&self, offset: usize) -> Span {
        let start = self.text.floor_char_boundary(offset);
        let word = self.text[start..].split(char::is_whitespace).next().unwrap_or_default();
        Span::new(self.file, start..start + word.len())
    }

    fn broken(&self, error: &Error, start: usize) -> Finding {
        let span = self.word_at(start);
        match (error, self.open.last()) {
            (Error::IllFormed(IllFormedError::MismatchedEndTag { expected, .. }), Some(open)) => {
                malformed(span, format!("expected `</{}>` here", excerpt(expected)))
                    .also(open.span, "to close this")
            }
            (Error::IllFormed(IllFormedError::UnmatchedEndTag(_)), _) => {
                malformed(span, "this closes nothing")
            }
            (Error::IllFormed(cause), _) => malformed(span, format!("this XML is broken: {cause}")),
            (Error::Syntax(cause), _) => malformed(span, format!("this XML is broken: {cause}")),
            _ => malformed(span, format!("this XML is broken: {error}")),
        }
    }

    fn broken_attribute(&self, error: &AttrError, tag: Span) -> Finding {
        let (offset, message) = match *error {
            AttrError::ExpectedName(at) | AttrError::Duplicated(at, _) => {
                (at, "expected an attribute's name here")
            }
            AttrError::ExpectedEq(at) => (at, "expected `=` and a value here"),
            AttrError::ExpectedValue(at) | AttrError::UnquotedValue(at) => {
                (at, "expected a value in quotes here")
            }
            AttrError::ExpectedQuote(at, _) => (at, "a closing quote is missing before this"),
        };
        malformed(self.word_at(tag.start as usize + 1 + offset), message).help(
            "an attribute is written `name=\"value\"`; see whether a quote or a `>` is missing before it",
        )
    }
}

fn plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// An `&` that begins none of XML's own references stays as it is.
fn unescape(raw: &str) -> String {
    let raw = plain_line_ends(raw);
    let mut pieces = raw.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (reference, rest) = piece.split_at(piece.find(';').map_or(0, |end| end + 1));
        let written = format!("&{reference}");
        text += quick_xml::escape::unescape(&written).as_deref().unwrap_or(&written);
        text += rest;
    }
    text
}
