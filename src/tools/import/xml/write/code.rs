//! Nodes of `.bt` as text, and their layout: what is short goes on one line.

use textwrap::{WordSeparator, WordSplitter};

use crate::base::source::Span;
use crate::base::words::printable;
use crate::tools::import::draft::{Draft, comment};

/// Longer lines are broken where they can be.
const WIDTH: usize = 110;

/// Nodes that run one after another.
pub type Body = Vec<Code>;

#[derive(Clone, Default)]
pub struct Code {
    pub form: Form,
    /// The nodes of theirs that begin here.
    pub origins: Vec<Span>,
    pub label: Option<String>,
    pub follows_blank_line: bool,
    pub comments: Vec<String>,
    pub comments_after: Vec<String>,
    /// A warning of the checker's that does not hold for what we have written here.
    pub allows: Option<&'static str>,
    /// It only sets a local of ours for the node after it.
    pub is_setup: bool,
}

#[derive(Clone)]
pub enum Form {
    Line(String),
    /// Each tree with its parameter's name, if that must be said.
    Call {
        name: String,
        arguments: Vec<String>,
        trees: Vec<(Option<String>, Body)>,
    },
    /// Each head with its body, as in `if … else`.
    Blocks(Vec<(String, Body)>),
    Match {
        subject: String,
        arms: Vec<(String, Body)>,
    },
}

impl Default for Form {
    fn default() -> Form {
        Form::Line("succeed".to_owned())
    }
}

impl From<Form> for Code {
    fn from(form: Form) -> Code {
        Code { form, ..Code::default() }
    }
}

pub fn line(text: impl Into<String>) -> Code {
    Form::Line(text.into()).into()
}

pub fn setup(text: String) -> Code {
    Code { is_setup: true, ..line(text) }
}

pub fn answer(succeeds: bool) -> Code {
    line(if succeeds { "succeed" } else { "fail" })
}

/// With a body that works as a sequence.
pub fn block(head: impl Into<String>, body: Body) -> Code {
    blocks([(head.into(), body)])
}

pub fn blocks(parts: impl IntoIterator<Item = (String, Body)>) -> Code {
    Form::Blocks(parts.into_iter().map(|(head, body)| (head, flat(body))).collect()).into()
}

/// `if` or `while`, with an `else`.
pub fn choice(head: String, body: Body, otherwise: Body) -> Code {
    blocks([(head, body), ("else".to_owned(), otherwise)])
}

/// With one child for each body.
pub fn composite(head: impl Into<String>, children: impl IntoIterator<Item = Body>) -> Code {
    Form::Blocks(vec![(head.into(), children.into_iter().map(one).collect())]).into()
}

pub fn call(
    name: String,
    arguments: Vec<String>,
    trees: impl IntoIterator<Item = (Option<String>, Body)>,
) -> Code {
    Form::Call { name, arguments, trees: trees.into_iter().map(|(name, body)| (name, flat(body))).collect() }
        .into()
}

/// Each is a name and a value. `parameters` are all the names, in their order.
pub fn arguments<'a>(
    given: Vec<(String, String)>,
    parameters: impl IntoIterator<Item = &'a str>,
) -> Vec<String> {
    // `path: path` says no more than `path`.
    let is_plain =
        |&((name, value), parameter): &(&(String, String), &str)| name == value && name == parameter;
    let plain = given.iter().zip(parameters).take_while(is_plain).count();
    let written = |(place, (name, value))| if place < plain { value } else { format!("{name}: {value}") };
    given.into_iter().enumerate().map(written).collect()
}

/// As one node.
pub fn one(mut body: Body) -> Code {
    if body.len() == 1 {
        return body.remove(0);
    }
    let mut whole = Code::default();
    whole.take_notes_of(&mut body[0]);
    Code { form: Form::Blocks(vec![("sequence".to_owned(), body)]), ..whole }
}

/// Without a `sequence` around the whole of it, unless that has a label.
pub fn flat(mut body: Body) -> Body {
    match &mut body[..] {
        [only] if only.label.is_none() && only.sequence().is_some() => {
            let Form::Blocks(mut parts) = std::mem::take(&mut only.form) else {
                unreachable!("it is a sequence")
            };
            let mut inside = parts.remove(0).1;
            inside[0].take_notes_of(only);
            inside.last_mut().expect("no block is empty").comments_after.append(&mut only.comments_after);
            flat(inside)
        }
        _ => body,
    }
}

/// One after another, as one body.
pub fn chain(parts: impl IntoIterator<Item = Body>) -> Body {
    parts.into_iter().flat_map(flat).collect()
}

impl Code {
    /// Those that stand above a node. They come before its own.
    pub fn take_notes_of(&mut self, outer: &mut Code) {
        self.origins.splice(..0, outer.origins.drain(..));
        self.comments.splice(..0, outer.comments.drain(..));
        self.follows_blank_line |= std::mem::take(&mut outer.follows_blank_line);
    }

    fn sequence(&self) -> Option<&Body> {
        match &self.form {
            Form::Blocks(parts) if parts[0].0 == "sequence" => Some(&parts[0].1),
            _ => None,
        }
    }

    fn has_own_lines(&self) -> bool {
        self.label.is_some()
            || self.allows.is_some()
            || !self.comments.is_empty()
            || !self.comments_after.is_empty()
    }

    fn is_simple(&self) -> bool {
        matches!(&self.form, Form::Line(_))
            || matches!(&self.form, Form::Call { trees, .. } if trees.is_empty())
    }

    /// What is left of `room` if it goes on one line. Nothing if it does not fit, or would be hard to read.
    fn fit(&self, room: usize) -> Option<usize> {
        match &self.form {
            Form::Line(text) => room.checked_sub(text.len()),
            Form::Call { name, arguments, trees } if trees.len() <= 1 => {
                let room =
                    room.checked_sub(arguments.iter().fold(name.len(), |width, it| width + it.len() + 2))?;
                trees.iter().try_fold(room, |room, (_, body)| fit_body(body, room))
            }
            Form::Blocks(parts) if parts.len() <= 2 => parts
                .iter()
                .try_fold(room, |room, (head, body)| fit_body(body, room.checked_sub(head.len() + 1)?)),
            _ => None,
        }
    }
}

/// Nodes share a line only if all but one are lines of ours, such as tests and assignments.
fn fit_body(body: &[Code], room: usize) -> Option<usize> {
    let theirs = body.iter().filter(|code| !matches!(code.form, Form::Line(_))).count();
    if body.len() > 3 || theirs > 1 || body.len() > 1 && !body.iter().all(Code::is_simple) {
        return None;
    }
    let fit = |room: usize, code: &Code| (!code.has_own_lines()).then(|| code.fit(room.checked_sub(2)?))?;
    body.iter().try_fold(room.checked_sub(3)?, fit)
}

/// `text`, as lines of documentation.
pub fn documentation(text: &str) -> String {
    wrapped(text).iter().map(|line| format!("/// {}\n", printable(line))).collect()
}

/// Lines that leave room for the marks of a comment, and for some depth.
pub fn wrapped(text: &str) -> Vec<String> {
    let wrap = |line: &str| {
        let indent = if line.starts_with("- ") { "  " } else { "" };
        let options = textwrap::Options::new(WIDTH - 10).break_words(false).subsequent_indent(indent);
        let options =
            options.word_separator(WordSeparator::AsciiSpace).word_splitter(WordSplitter::NoHyphenation);
        textwrap::wrap(line, options).into_iter().map(String::from).collect::<Vec<_>>()
    };
    text.trim().lines().map(str::trim).flat_map(wrap).collect()
}

pub fn comments(lines: &[String]) -> String {
    lines.iter().map(|line| comment(line) + "\n").collect()
}

/// `head(a, b)`, broken after commas to fit. `depth` is that of the line.
pub fn with_arguments(head: &str, arguments: &[String], depth: usize) -> String {
    if arguments.is_empty() {
        return head.to_owned();
    }
    let (mut text, mut column) = (format!("{head}("), 2 * depth + head.len() + 1);
    for (place, argument) in arguments.iter().enumerate() {
        if place > 0 && column + argument.len() + 3 > WIDTH {
            text += ",\n";
            column = 2 * depth + 2;
        } else if place > 0 {
            text += ", ";
            column += 2;
        }
        text += argument;
        column += argument.len();
    }
    text + ")"
}

/// Writes to a draft, whose formatter does the indenting.
pub struct Layout<'a> {
    pub draft: &'a mut Draft,
    pub depth: usize,
}

impl Layout<'_> {
    pub fn lines(&mut self, body: &[Code]) {
        for code in body {
            self.notes(code);
            self.node(code, 0);
            self.end_line(code, "\n");
        }
    }

    fn notes(&mut self, code: &Code) {
        if code.follows_blank_line {
            self.draft.write("\n");
        }
        self.draft.write(&comments(&code.comments));
        self.origins(code);
        if let Some(code) = code.allows {
            self.draft.write(&format!("// allow({code})\n"));
        }
        self.draft.write(&code.label.as_deref().map(documentation).unwrap_or_default());
    }

    fn origins(&mut self, code: &Code) {
        code.origins.iter().for_each(|&origin| self.draft.write_from(origin, ""));
    }

    fn end_line(&mut self, code: &Code, end: &str) {
        self.draft.write(end);
        self.draft.write(&comments(&code.comments_after));
    }

    /// `used` columns of the line are taken already.
    fn node(&mut self, code: &Code, used: usize) {
        let is_short = code.fit(WIDTH.saturating_sub(2 * self.depth + used)).is_some();
        match &code.form {
            Form::Line(text) => self.draft.write(text),
            Form::Call { name, arguments, trees } if trees.len() <= 1 => {
                self.draft.write(&with_arguments(name, arguments, self.depth));
                trees.iter().for_each(|(_, body)| self.braces(body, is_short));
            }
            Form::Call { name, arguments, trees } => {
                self.draft.write(&format!("{name}(\n"));
                arguments.iter().for_each(|argument| self.draft.write(&format!("{argument},\n")));
                self.depth += 1;
                for (parameter, body) in trees {
                    self.item(
                        &parameter.as_ref().map(|name| format!("{name}: ")).unwrap_or_default(),
                        body,
                        ",\n",
                    );
                }
                self.depth -= 1;
                self.draft.write(")");
            }
            Form::Blocks(parts) => {
                for (head, body) in parts {
                    self.draft.write(&format!(" {head}"));
                    self.braces(body, is_short);
                }
            }
            Form::Match { subject, arms } => {
                self.draft.write(&format!("match {subject} {{\n"));
                self.depth += 1;
                arms.iter().for_each(|(pattern, body)| self.item(&format!("{pattern} => "), body, "\n"));
                self.depth -= 1;
                self.draft.write("}");
            }
        }
    }

    /// An argument or an arm: a call as it is, and anything else in braces.
    fn item(&mut self, lead: &str, body: &[Code], end: &str) {
        let is_argument = end.starts_with(',');
        let is_short =
            |body, depth: usize| fit_body(body, WIDTH.saturating_sub(2 * depth + lead.len())).is_some();
        match body {
            // A label cannot stand between a parameter's name and its argument.
            [only] if (lead.is_empty() || !is_argument || only.label.is_none()) && only.allows.is_none() => {
                self.notes(only);
                self.draft.write(lead);
                match only.sequence() {
                    Some(inside) => self.braces(inside, is_short(inside, self.depth)),
                    None if !is_argument
                        || matches!(&only.form, Form::Call { trees, .. } if trees.is_empty()) =>
                    {
                        self.node(only, lead.len())
                    }
                    None => {
                        let is_short =
                            only.fit(WIDTH.saturating_sub(2 * self.depth + lead.len() + 5)).is_some();
                        self.draft.write(if is_short { "{ " } else { "{\n" });
                        self.depth += usize::from(!is_short);
                        self.node(only, 0);
                        self.depth -= usize::from(!is_short);
                        self.draft.write(if is_short { " }" } else { "\n}" });
                    }
                }
                self.end_line(only, end);
            }
            _ => {
                self.draft.write(lead);
                self.braces(body, is_short(body, self.depth));
                self.draft.write(end);
            }
        }
    }

    fn braces(&mut self, body: &[Code], is_short: bool) {
        self.draft.write(if is_short { " { " } else { " {\n" });
        if is_short {
            for (place, code) in body.iter().enumerate() {
                self.draft.write(if place > 0 { "; " } else { "" });
                self.origins(code);
                self.node(code, 0);
            }
        } else {
            self.depth += 1;
            self.lines(body);
            self.depth -= 1;
        }
        self.draft.write(" }");
    }
}
