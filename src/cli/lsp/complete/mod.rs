//! Completion: the names and words that fit where the cursor is.

mod place;

use std::collections::HashSet;

use serde_json::{Value, json};

use super::workspace::Workspace;
use super::{Answer, manual};
use crate::front::check::index::{Declared, Index, Kind};
use crate::front::check::{BUILT_IN_TYPES, BUILT_IN_VALUES, SHAPES, table_settings};
use crate::front::syntax::vocabulary::{ANSWER_WORDS, DECLARATION_WORDS, NODE_WORDS, STEP_WORDS};
use place::{Place, Wanted};

// The protocol's `CompletionItemKind`.
const FUNCTION: u8 = 3;
const FIELD: u8 = 5;
const VARIABLE: u8 = 6;
const CLASS: u8 = 7;
const MODULE: u8 = 9;
const KEYWORD: u8 = 14;
const MEMBER: u8 = 20;

pub fn complete(workspace: &Workspace, params: &Value, takes_snippets: bool) -> Answer {
    let (analysis, offset) = workspace.asked_at(params)?;
    let index = &analysis.index;
    let text = &index.sources.file(0).text;
    let Place { wanted, locals } = place::place(text, offset);
    let has_arguments =
        text[offset..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').starts_with('(');
    let local_names = || locals.iter().map(|(name, _)| *name);
    let mut list = List {
        index,
        takes_snippets: takes_snippets && !has_arguments,
        items: Vec::new(),
        labels: HashSet::new(),
    };
    match wanted {
        Wanted::Nothing => {}
        Wanted::Word(words) => list.words(KEYWORD, words.iter().copied()),
        Wanted::Module => list.words(MODULE, ["battle"]),
        Wanted::Setting(option) => list.words(MEMBER, table_settings(option)),
        Wanted::Event(phases) => {
            // An event needs no arguments.
            list.takes_snippets = false;
            list.declared(|it| it.kind == Kind::Action);
            list.words(KEYWORD, phases.iter().copied());
        }
        Wanted::Given(leaf) => match list.named(leaf) {
            Some(leaf) if leaf.kind == Kind::Action => list.words(KEYWORD, ANSWER_WORDS),
            Some(leaf) => {
                list.members(&leaf.ty);
                list.declared(|it| it.kind == Kind::Constant && it.ty == leaf.ty);
            }
            None => {}
        },
        Wanted::Declaration => list.words(KEYWORD, DECLARATION_WORDS),
        Wanted::Step => list.words(KEYWORD, STEP_WORDS),
        Wanted::Shape => list.words(FUNCTION, SHAPES.map(|(name, _)| name)),
        Wanted::Type => {
            list.declared(|it| matches!(it.kind, Kind::Type | Kind::Enum | Kind::Scale));
            list.words(CLASS, BUILT_IN_TYPES.map(|(name, _)| name));
        }
        Wanted::Node => {
            list.words(VARIABLE, local_names());
            list.declared(|it| {
                matches!(it.kind, Kind::Action | Kind::Tree | Kind::Input | Kind::Variable) || it.ty == "bool"
            });
            list.words(KEYWORD, NODE_WORDS.into_iter().chain(["if", "while", "match", "not", "var"]));
        }
        Wanted::Column => {
            list.words(VARIABLE, local_names());
            list.words(KEYWORD, ["then"]);
        }
        Wanted::Member(ty) => list.members(ty),
        Wanted::Pattern(subject) => {
            // Of a local whose type is not written, only the checker can tell.
            let inferred = || {
                let mut before = index.declarations.values().filter(|it| it.whole.file == 0);
                before.rfind(|it| it.name.text == subject && (it.whole.start as usize) < offset)
            };
            let ty = match locals.iter().find(|(name, _)| *name == subject) {
                Some((_, "")) => inferred().map(|it| it.ty.as_str()),
                Some((_, ty)) => Some(*ty),
                None => list.named(subject).map(|it| it.ty.as_str()),
            };
            match ty {
                Some(ty) => list.members(ty),
                None => list.all_members(),
            }
            list.words(KEYWORD, ["_"]);
        }
        Wanted::Value | Wanted::ValueOr(_) | Wanted::Argument(_) => {
            if let Wanted::ValueOr(words) = wanted {
                list.words(KEYWORD, words.iter().copied());
            }
            if let Wanted::Argument(callee) = wanted {
                let parameters = list.named(callee).into_iter().flat_map(|it| index.children(it));
                for parameter in parameters.filter(|it| matches!(it.kind, Kind::Parameter { .. })) {
                    let label = format!("{}:", parameter.name.text);
                    list.add(json!({ "label": label, "kind": FIELD, "detail": parameter.signature }));
                }
            }
            list.words(VARIABLE, local_names());
            list.declared(|it| !it.ty.is_empty());
            list.all_members();
            list.words(FUNCTION, BUILT_IN_VALUES.map(|(name, _)| name));
            list.words(KEYWORD, ["true", "false", "none", "not"]);
        }
    }
    Ok(list.items.into())
}

struct List<'a> {
    index: &'a Index,
    takes_snippets: bool,
    items: Vec<Value>,
    labels: HashSet<String>,
}

impl<'a> List<'a> {
    /// Nearer names come first, and hide the others.
    fn add(&mut self, mut item: Value) {
        if self.labels.insert(item["label"].to_string()) {
            item["sortText"] = format!("{:07}", self.items.len()).into();
            self.items.push(item);
        }
    }

    fn named(&self, name: &str) -> Option<&'a Declared> {
        self.index.top_level().find(|it| it.name.text == name && it.kind != Kind::Test)
    }

    fn words<'w>(&mut self, kind: u8, words: impl IntoIterator<Item = &'w str>) {
        for word in words {
            let mut item = json!({ "label": word, "kind": kind });
            if let Some(text) = matches!(kind, KEYWORD | FUNCTION).then(|| manual::explain(word)).flatten() {
                item["documentation"] = json!({ "kind": "markdown", "value": text });
            }
            self.add(item);
        }
    }

    fn declared(&mut self, fits: impl Fn(&Declared) -> bool) {
        self.index.top_level().filter(|it| fits(it)).for_each(|it| self.offer(it));
    }

    fn members(&mut self, ty: &str) {
        match self.named(ty).filter(|it| matches!(it.kind, Kind::Enum | Kind::Scale)) {
            Some(owner) => self.index.children(owner).for_each(|it| self.offer(it)),
            None if ty == "bool" => self.words(KEYWORD, ["true", "false"]),
            None => {}
        }
    }

    fn all_members(&mut self) {
        let index = self.index;
        let enums = index.top_level().filter(|it| it.kind == Kind::Enum);
        enums.flat_map(|it| index.children(it)).for_each(|it| self.offer(it));
    }

    fn offer(&mut self, declared: &Declared) {
        let kind = match declared.kind {
            Kind::Type | Kind::Enum | Kind::Scale => CLASS,
            Kind::Member => MEMBER,
            Kind::Action | Kind::Tree | Kind::Table => FUNCTION,
            Kind::Input => FIELD,
            _ => VARIABLE,
        };
        let (name, docs) = (declared.name.text.as_str(), self.index.docs(declared));
        let mut item =
            json!({ "label": name, "kind": kind, "detail": declared.signature, "documentation": docs });
        let required =
            self.index.children(declared).filter(|it| it.kind == Kind::Parameter { is_required: true });
        let blanks: Vec<String> =
            required.zip(1..).map(|(it, n)| format!("${{{n}:{}}}", it.name.text)).collect();
        if self.takes_snippets && !blanks.is_empty() {
            item["insertText"] = format!("{name}({})", blanks.join(", ")).into();
            item["insertTextFormat"] = 2.into();
        }
        self.add(item);
    }
}
