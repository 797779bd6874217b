//! `only-hides`: a declaration that looks as if it changed an imported one.

use foldhash::HashSet;

use super::overrides::keyword;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::{FileId, Span};
use crate::front::check::scope::{Entry, Symbol};
use crate::front::check::{Checker, Item};
use crate::front::syntax::ast::DeclarationKind;

impl Checker<'_> {
    /// From here on, the uses of whatever could be hidden are noted.
    pub(super) fn watch_namesakes(&mut self) {
        for &Item { syntax, symbol, .. } in &self.items {
            if could_stand_for(symbol, symbol) && self.scope.entries(&syntax.name.text).len() > 1 {
                self.variants.users.insert(syntax.name.span, Vec::new());
            }
        }
    }

    pub(super) fn warn_of_hiders(&mut self) {
        // Many files have a `main`, which nothing uses. Each need not be held against all the others.
        let names = self.items.iter().map(|item| &item.syntax.name);
        let used: HashSet<&str> = names
            .filter(|name| !self.users_of(name.span).is_empty())
            .map(|name| name.text.as_str())
            .collect();
        for item in 0..self.items.len() {
            let Item { syntax, symbol, .. } = self.items[item];
            if syntax.is_override
                || !could_stand_for(symbol, symbol)
                || !used.contains(syntax.name.text.as_str())
            {
                continue;
            }
            let imported = self.scope.imported(syntax.span.file, &syntax.name.text);
            if let Some(hidden) = imported.into_iter().find(|&hidden| self.is_still_used(hidden, item)) {
                self.report(self.only_hides(&self.items[item], hidden));
            }
        }
    }

    /// By the imports of the file whose `hider` seems to change it.
    fn is_still_used(&self, hidden: Entry, hider: usize) -> bool {
        let (in_force, Item { syntax, symbol, .. }) = (&self.items[hidden.item], &self.items[hider]);
        let (file, users) = (syntax.span.file, self.users_of(in_force.syntax.name.span));
        // In a circle of imports, the hider may be what the other one replaces.
        could_stand_for(*symbol, hidden.symbol)
            && in_force.first != hider
            && users.iter().any(|&user| user != file && self.scope.view(file).sees(user))
    }

    fn users_of(&self, declared: Span) -> &[FileId] {
        self.variants.users.get(&declared).map_or(&[], Vec::as_slice)
    }

    fn only_hides(&self, item: &Item, hidden: Entry) -> Finding {
        let (syntax, imported) = (item.syntax, self.items[hidden.item].syntax);
        let name = &syntax.name.text;
        let message =
            format!("this `{name}` only hides the imported one, which the imported files go on using");
        let finding =
            Finding::new(Code::OnlyHides, syntax.name.span, message).also(hidden.span, "the imported one");
        let advice = |change: String| {
            format!("to change it for the whole program, {change}; if this one is something else, rename it")
        };
        let value = match &syntax.kind {
            DeclarationKind::Const(value)
            | DeclarationKind::Let(value)
            | DeclarationKind::Setting { value, .. } => Some(value),
            _ => None,
        };
        if let Some(keyword) = keyword(hidden.symbol) {
            let finding = finding.help(advice(format!("write `override {keyword} {name}`")));
            if matches!(syntax.kind, DeclarationKind::Setting { .. }) {
                return finding;
            }
            let start = super::settings::keyword_of(syntax);
            return finding.fix(format!("Override `{name}`"), start, format!("override {keyword} "));
        }
        match (&imported.kind, value) {
            (DeclarationKind::Setting { .. }, Some(value)) if syntax.parameters.is_empty() => {
                let text = format!("set {name} = {}", self.text(value.span));
                finding.help(advice(format!("write `set {name} = …`"))).fix(
                    format!("Set `{name}`"),
                    syntax.span,
                    text,
                )
            }
            (DeclarationKind::Setting { .. }, _) => finding.help(advice(format!("write `set {name} = …`"))),
            _ => {
                finding.help(advice(format!("make the imported one a `setting`, and write `set {name} = …`")))
            }
        }
    }
}

/// Whether an `override` or a `set` could do what the first seems to do to the second.
fn could_stand_for(hider: Symbol, hidden: Symbol) -> bool {
    use Symbol::{Constant, Let, Table, Tree};
    matches!(
        (hider, hidden),
        (Tree(_), Tree(_)) | (Table(_), Table(_)) | (Constant(_) | Let(_), Constant(_) | Let(_))
    )
}
