//! Completion: the names and words that fit where the cursor is.

mod bound;
mod cursor;
mod place;
mod table;

use std::collections::HashSet;

use super::highlight::built_in_values;
use super::{Explanation, manual};
use crate::front::check::index::{Declared, Index, Kind};
use crate::front::check::{BUILT_IN_TYPES, SHAPES, table_settings};
use crate::front::ir::Question;
use crate::front::syntax::vocabulary::{
    ANSWER_WORDS, DECLARATION_WORDS, LEADING_WORDS, NODE_WORDS, PROOF_WORDS, STEP_WORDS,
};
use place::{Place, Wanted};

/// Something that may be written at the cursor.
pub struct Completion {
    pub label: String,
    pub sort: Sort,
    pub explanation: Option<Explanation>,
    /// The parameters that a call of it must be given, unless the text has its arguments already.
    pub blanks: Vec<String>,
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Function,
    Field,
    Variable,
    Type,
    Module,
    Keyword,
    Member,
}

/// Nearer names come first, and hide the others.
pub fn complete(index: &Index, offset: usize) -> Vec<Completion> {
    let text = &index.sources.file(0).text;
    let Place { wanted, locals, given, can_ask } = place::place(text, offset);
    let has_arguments =
        text[offset..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').starts_with('(');
    let local_names = || locals.iter().map(|(name, _)| *name);
    let mut list = List {
        index,
        needs_arguments: !has_arguments,
        sends: false,
        items: Vec::new(),
        labels: HashSet::new(),
    };
    let mut questions = Vec::from(Question::ALL.map(Question::word));
    questions.retain(|word| can_ask && list.named(word).is_none());
    let wanted = match wanted {
        Wanted::Argument(callee) if questions.contains(&callee) => Wanted::Call(&[]),
        other => other,
    };
    match wanted {
        Wanted::Nothing => {}
        Wanted::Word(words) => list.words(Sort::Keyword, words.iter().copied()),
        Wanted::Module => list.words(Sort::Module, ["std", "battle"]),
        Wanted::Option(option) => list.words(Sort::Member, table_settings(option)),
        Wanted::Setting => list.declared(|it| it.signature.starts_with("setting ")),
        Wanted::Overridden(word) => {
            list.needs_arguments = false;
            let kind = match word {
                "tree" => Kind::Tree,
                "rules" => Kind::Table,
                _ => Kind::Let,
            };
            list.declared(|it| it.kind == kind && it.whole.file != 0);
        }
        Wanted::Event { is_sent } => {
            list.needs_arguments &= is_sent;
            list.sends = is_sent;
            list.declared(|it| it.kind == Kind::Event);
        }
        Wanted::Call(phases) => {
            // A test need not say what the arguments are.
            list.needs_arguments = false;
            list.declared(|it| it.kind == Kind::Action);
            // A tree is among a tick's events only if the test stands in for it.
            list.declared(|it| it.kind == Kind::Tree && given.contains(it.name.text.as_str()));
            list.words(Sort::Keyword, phases.iter().copied());
        }
        Wanted::Given(leaf) => match list.named(leaf) {
            Some(leaf) if matches!(leaf.kind, Kind::Action | Kind::Tree) => {
                list.words(Sort::Keyword, ANSWER_WORDS)
            }
            Some(leaf) => {
                list.members(&leaf.ty);
                list.declared(|it| it.kind == Kind::Constant && it.ty == leaf.ty);
            }
            None => {}
        },
        Wanted::Declaration => list.words(Sort::Keyword, DECLARATION_WORDS),
        Wanted::Step => list.words(Sort::Keyword, STEP_WORDS),
        Wanted::Line => list.words_of_proofs(Sort::Keyword, PROOF_WORDS),
        Wanted::InWhenever(word) => {
            list.words_of_proofs(Sort::Keyword, [word]);
            list.words(Sort::Keyword, ["and", "or"]);
        }
        Wanted::Shape => list.words(Sort::Function, SHAPES.map(|(name, _)| name)),
        Wanted::Type => {
            list.declared(|it| matches!(it.kind, Kind::Type | Kind::Enum | Kind::Scale));
            list.words(Sort::Type, BUILT_IN_TYPES.map(|(name, _)| name));
            list.words(Sort::Keyword, ["list"]);
        }
        Wanted::Node => {
            list.words(Sort::Variable, local_names());
            list.declared(|it| {
                matches!(it.kind, Kind::Action | Kind::Tree | Kind::Input | Kind::Variable)
                    || it.kind == Kind::Event
                    || it.ty == "bool"
            });
            list.words(
                Sort::Keyword,
                NODE_WORDS.into_iter().chain(LEADING_WORDS).chain(["if", "while", "match", "not", "var"]),
            );
        }
        Wanted::Column => {
            list.words(Sort::Variable, local_names());
            list.words(Sort::Keyword, ["then"]);
        }
        Wanted::Results(names) => list.words(Sort::Member, names),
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
            list.words(Sort::Keyword, ["_"]);
        }
        Wanted::Value | Wanted::ValueOr(_) | Wanted::Argument(_) => {
            if let Wanted::ValueOr(words) = wanted {
                list.words(Sort::Keyword, words.iter().copied());
            }
            if let Wanted::Argument("degree") = wanted {
                list.declared(|it| it.kind == Kind::Scale);
            }
            if let Wanted::Argument(callee) = wanted {
                let parameters = list.named(callee).into_iter().flat_map(|it| index.children(it));
                for parameter in parameters.filter(|it| matches!(it.kind, Kind::Parameter { .. })) {
                    let label = format!("{}:", parameter.name.text);
                    let signature = parameter.signature.clone();
                    let explanation = Some(Explanation::Declaration { signature, comment: String::new() });
                    list.add(Completion { label, sort: Sort::Field, explanation, blanks: Vec::new() });
                }
            }
            list.words(Sort::Variable, local_names());
            list.declared(|it| !it.ty.is_empty() || it.kind == Kind::Event);
            list.all_members();
            list.words_of_proofs(Sort::Function, questions);
            list.words(Sort::Function, built_in_values());
            list.words(Sort::Keyword, ["true", "false", "none", "not", "best"]);
        }
    }
    list.items
}

struct List<'a> {
    index: &'a Index,
    needs_arguments: bool,
    /// Anywhere else, an event is named without its values.
    sends: bool,
    items: Vec<Completion>,
    labels: HashSet<String>,
}

impl<'a> List<'a> {
    fn add(&mut self, item: Completion) {
        if self.labels.insert(item.label.clone()) {
            self.items.push(item);
        }
    }

    fn named(&self, name: &str) -> Option<&'a Declared> {
        self.index.top_level().find(|it| it.name.text == name && it.kind != Kind::Test)
    }

    fn words<'w>(&mut self, sort: Sort, words: impl IntoIterator<Item = &'w str>) {
        for word in words {
            let mut item = Completion { label: word.to_owned(), sort, explanation: None, blanks: Vec::new() };
            if matches!(sort, Sort::Keyword | Sort::Function) {
                item.explanation = manual::explain(word).map(Explanation::Word);
            }
            self.add(item);
        }
    }

    fn words_of_proofs<'w>(&mut self, sort: Sort, words: impl IntoIterator<Item = &'w str>) {
        for word in words {
            let explanation = manual::explain_for_proofs(word).map(Explanation::Word);
            self.add(Completion { label: word.to_owned(), sort, explanation, blanks: Vec::new() });
        }
    }

    fn declared(&mut self, fits: impl Fn(&Declared) -> bool) {
        self.index.top_level().filter(|it| fits(it)).for_each(|it| self.offer(it));
    }

    fn members(&mut self, ty: &str) {
        match self.named(ty).filter(|it| matches!(it.kind, Kind::Enum | Kind::Scale | Kind::Table)) {
            Some(owner) => {
                self.index.children(owner).filter(|it| it.kind == Kind::Member).for_each(|it| self.offer(it))
            }
            None if ty == "bool" => self.words(Sort::Keyword, ["true", "false"]),
            None => {}
        }
    }

    fn all_members(&mut self) {
        let index = self.index;
        let enums = index.top_level().filter(|it| it.kind == Kind::Enum);
        enums.flat_map(|it| index.children(it)).for_each(|it| self.offer(it));
    }

    fn offer(&mut self, declared: &Declared) {
        let sort = match declared.kind {
            Kind::Type | Kind::Enum | Kind::Scale => Sort::Type,
            Kind::Member => Sort::Member,
            Kind::Action | Kind::Tree | Kind::Table => Sort::Function,
            Kind::Input | Kind::Event => Sort::Field,
            _ => Sort::Variable,
        };
        let (signature, comment) = (declared.signature.clone(), self.index.docs(declared));
        let mut blanks = Vec::new();
        if self.needs_arguments && (declared.kind != Kind::Event || self.sends) {
            let required =
                self.index.children(declared).filter(|it| it.kind == Kind::Parameter { is_required: true });
            blanks.extend(required.map(|it| it.name.text.to_string()));
        }
        let explanation = Some(Explanation::Declaration { signature, comment });
        self.add(Completion { label: declared.name.text.to_string(), sort, explanation, blanks });
    }
}
