//! `override`: every name that meant the original, or another override of it, comes to mean the nearest override.
//!
//! What it replaces is still checked, but nothing calls it.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::base::diagnostic::{Code, Finding};
use crate::base::words::nearest;
use crate::front::check::scope::{Entry, Symbol};
use crate::front::check::{Checker, Item};
use crate::front::syntax::ast::DeclarationKind;

impl Checker<'_> {
    /// Also makes each override's `first` its original.
    pub(super) fn apply_overrides(&mut self) {
        let is_override = |item: &Item| item.syntax.is_override && keyword(item.symbol).is_some();
        let overrides: Vec<usize> =
            (0..self.items.len()).filter(|&it| is_override(&self.items[it])).collect();
        let mut originals = HashMap::default();
        for &item in &overrides {
            self.trace_back(item, &mut originals);
        }
        let mut families: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for item in overrides {
            if let Some(original) = self.original_of(item, &originals) {
                self.items[item].first = original;
                families.entry(original).or_default().push(item);
            }
        }
        for (original, overrides) in families {
            self.replace(original, overrides);
        }
    }

    /// Follows overrides of overrides to a plain declaration, and notes it for each on the way.
    fn trace_back(&mut self, item: usize, originals: &mut HashMap<usize, Option<usize>>) {
        let (mut path, mut next) = (HashSet::default(), Some(item));
        let original = loop {
            let Some(item) = next else { break None };
            let syntax = self.items[item].syntax;
            if !syntax.is_override {
                break Some(item);
            } else if let Some(&known) = originals.get(&item) {
                break known;
            }
            path.insert(item);
            // Files may import each other, and then an override is among its own imports' imports.
            let imported =
                self.scope.imported_but(syntax.span.file, &syntax.name.text, |it| path.contains(&it.item));
            next = imported.map(|entry| entry.item);
        };
        originals.extend(path.into_iter().map(|item| (item, original)));
    }

    /// Reports why there is none.
    fn original_of(&mut self, item: usize, originals: &HashMap<usize, Option<usize>>) -> Option<usize> {
        let (name, symbol) = (&self.items[item].syntax.name, self.items[item].symbol);
        let imported = self.scope.imported(name.span.file, &name.text);
        let Some(original) = originals[&item] else {
            self.report_nothing_to_replace(item);
            return None;
        };
        let Item { syntax: first, symbol: first_symbol, .. } = self.items[original];
        let is_rival = |entry: &&Entry| {
            originals.get(&entry.item).copied().unwrap_or(Some(entry.item)).is_some_and(|it| it != original)
        };
        let finding = if first_symbol == Symbol::Broken {
            return None;
        } else if let Some(rival) = imported.iter().find(is_rival) {
            Finding::new(Code::AmbiguousName, name.span, format!("`{}` could replace two things", name.text))
                .also(first.name.span, "this one")
                .also(rival.span, "or this one")
                .help("both files are imported equally near; rename one of the two")
        } else if keyword(first_symbol) != keyword(symbol) {
            let message =
                format!("`{}` is {}, so {} cannot replace it", name.text, first_symbol.noun(), symbol.noun());
            let help = match (keyword(first_symbol), &first.kind) {
                (Some(keyword), _) => format!("write `override {keyword} {}`", name.text),
                (_, DeclarationKind::Setting { .. }) => format!("write `set {} = …`", name.text),
                (_, DeclarationKind::Const(_)) => "make it a `setting`, and change it with `set`".to_owned(),
                _ => "only a tree, a rule table or a `let` can be replaced; wrap it in one".to_owned(),
            };
            Finding::new(Code::Type, name.span, message).also(first.name.span, "declared here").help(help)
        } else {
            return Some(original);
        };
        self.report(finding);
        None
    }

    fn report_nothing_to_replace(&mut self, item: usize) {
        let Item { syntax, symbol, .. } = self.items[item];
        let (name, file) = (&syntax.name, syntax.span.file);
        if self.scope.view(file).is_incomplete() {
            return;
        }
        let message = format!("no import has {} named `{}` to replace", symbol.noun(), name.text);
        let finding = Finding::new(Code::UnknownName, name.span, message);
        let names = self.candidates(name, |it| it.span.file != file && keyword(it.symbol) == keyword(symbol));
        self.report(match nearest(&name.text, names) {
            Some(meant) => finding.did_you_mean(meant),
            None => finding.help("import the file that declares it, or remove `override`").fix(
                "Remove `override`",
                super::settings::keyword_of(syntax),
                format!("{} ", keyword(symbol).unwrap_or_default()),
            ),
        });
    }

    fn replace(&mut self, original: usize, mut overrides: Vec<usize>) {
        overrides.sort_by_key(|&item| self.rank(self.items[item].syntax.span.file));
        let Item { syntax, symbol, .. } = self.items[overrides[0]];
        for &item in &overrides[1..] {
            let name = &self.items[item].syntax.name;
            if name.span.file != syntax.span.file && self.rank(name.span.file) == self.rank(syntax.span.file)
            {
                let message = format!("`{}` has two overrides that are equally near", name.text);
                let finding = Finding::new(Code::AmbiguousName, name.span, message)
                    .also(syntax.name.span, "the other one")
                    .help("remove one, or settle it with a third in the file that imports both");
                self.report(finding);
            }
        }
        for &item in overrides[1..].iter().chain([&original]) {
            let name = &self.items[item].syntax.name;
            self.program.replaced.insert(name.span, syntax.name.span);
            self.scope.redirect(&name.text, name.span, symbol, overrides[0]);
        }
    }
}

/// Of what can be replaced.
pub(super) fn keyword(symbol: Symbol) -> Option<&'static str> {
    match symbol {
        Symbol::Tree(_) => Some("tree"),
        Symbol::Table(_) => Some("rules"),
        Symbol::Let(_) => Some("let"),
        _ => None,
    }
}
