//! Declarations that the result needs besides the user's own, each written once.

use std::sync::LazyLock;

use indexmap::IndexMap;

use super::Writer;
use crate::tools::import::xml::read::Item;
use crate::tools::import::xml::ty::Type;

/// The paragraphs of `helpers.bt`, by the names that they declare.
static HELPERS: LazyLock<IndexMap<&str, &str>> = LazyLock::new(|| {
    let name = |text| words(declaration(text)).nth(2).expect("a keyword, a space and a name");
    include_str!("helpers.bt").split("\n\n").skip(1).map(|text| (name(text), text.trim_end())).collect()
});

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Type,
    Input,
    /// A tree or a `let`.
    Own,
}

#[derive(Default)]
pub struct Helpers {
    /// The name that each has got, by what it was asked for as.
    names: IndexMap<(Sort, String), String>,
    /// What each input that can take any type was first asked to take.
    first_types: IndexMap<String, Type>,
    /// For the host to supply.
    pub types: Vec<String>,
    pub inputs: Vec<String>,
    pub trees: Vec<String>,
}

/// Without its documentation.
fn declaration(text: &str) -> &str {
    match text.split_once('\n') {
        Some((first, rest)) if first.starts_with("///") => declaration(rest),
        _ => text,
    }
}

/// Each name, and each character between them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let word;
        (word, rest) =
            rest.split_at(rest.find(|c| !is_letter(c)).unwrap_or(rest.len()).max(first.len_utf8()));
        Some(word)
    })
}

impl Writer<'_> {
    /// The name of one from `helpers.bt`. It differs where something of the user's has that name.
    pub fn helper(&mut self, wanted: &str) -> String {
        let text = HELPERS[wanted];
        let (documentation, code) = text.split_at(text.len() - declaration(text).len());
        let sort = match words(code).next() {
            Some("type") => Sort::Type,
            Some("input") => Sort::Input,
            _ => Sort::Own,
        };
        self.provide(wanted, sort, |writer, name| {
            let rename = |word: &str| match word {
                _ if word == wanted => name.to_owned(),
                _ if HELPERS.contains_key(word) => writer.helper(word),
                _ => word.to_owned(),
            };
            documentation.to_owned() + &words(code).map(rename).collect::<String>()
        })
    }

    /// The name of a declaration, which `write` is asked for once. The user may have one of the host's already.
    pub fn provide(
        &mut self,
        wanted: &str,
        sort: Sort,
        write: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        if let Some(name) = self.helpers.names.get(&(sort, wanted.to_owned())) {
            return name.clone();
        }
        let may_do = |item: &Item| match item {
            Item::HostType | Item::Enum(_) => sort == Sort::Type,
            Item::Value(..) => sort == Sort::Input,
            _ => false,
        };
        let name = match self.plan.declared.get(wanted) {
            Some(item) if sort == Sort::Type && may_do(item) => wanted.to_owned(),
            _ => self.naming.top_level(wanted, may_do),
        };
        self.helpers.names.insert((sort, wanted.to_owned()), name.clone());
        // The actions cannot see a stand-in's type, but one that is declared alike is the same.
        match self.plan.declared.get(&name).filter(|_| !self.plan.declared.is_of_leaves(&name)) {
            Some(Item::HostType) => self.helpers.types.push(format!("type {name}")),
            Some(Item::Enum(members)) => {
                self.helpers.types.push(format!("enum {name} {{ {} }}", members.join(", ")))
            }
            _ => {}
        }
        if self.plan.declared.get(&name).is_none() {
            let text = write(self, &name);
            match sort {
                Sort::Type => self.helpers.types.push(text),
                Sort::Input => self.helpers.inputs.push(text),
                Sort::Own => self.helpers.trees.push(text),
            }
        }
        name
    }

    pub fn type_name(&mut self, ty: &Type) -> String {
        let Type::Named(wanted) = ty else { return ty.name().to_owned() };
        let documentation =
            if *ty == Type::unknown() { "/// Stands for each type that nothing told.\n" } else { "" };
        self.provide(wanted, Sort::Type, |_, name| format!("{documentation}type {name}"))
    }

    /// An input of the host's whose types depend on the tree.
    pub fn input(
        &mut self,
        wanted: &str,
        documentation: &str,
        parameters: &[(&str, &Type)],
        result: &Type,
    ) -> String {
        let ty = parameters[0].1;
        let is_first_type =
            self.helpers.first_types.entry(wanted.to_owned()).or_insert_with(|| ty.clone()) == ty;
        let wanted = if is_first_type { wanted.to_owned() } else { format!("{wanted}_{}", ty.name()) };
        self.provide(&wanted, Sort::Input, |writer, name| {
            let parameters: Vec<String> =
                parameters.iter().map(|(name, ty)| format!("{name}: {}", writer.type_name(ty))).collect();
            format!(
                "/// {documentation}\ninput {name}({}): {}",
                parameters.join(", "),
                writer.type_name(result)
            )
        })
    }
}

#[test]
fn the_helpers_are_formatted_and_have_no_mistakes() {
    let text = include_str!("helpers.bt");
    assert_eq!(crate::tools::format::format(text).unwrap(), text);
    assert!(crate::Program::parse(text).unwrap().warnings().is_empty());
}
