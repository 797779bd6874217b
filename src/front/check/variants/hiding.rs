//! `only-hides`: a declaration that looks as if it changed an imported one.

use super::overrides::keyword;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::check::scope::{Entry, Symbol};
use crate::front::check::{Checker, Item};
use crate::front::syntax::ast::DeclarationKind;

impl Checker<'_> {
    pub(super) fn find_hiders(&mut self) {
        for item in 0..self.items.len() {
            let Item { syntax, symbol, .. } = self.items[item];
            if syntax.is_override || !could_stand_for(symbol, symbol) {
                continue;
            }
            for hidden in self.scope.imported(syntax.span.file, &syntax.name.text) {
                // In a circle of imports, it may be what the other one replaces.
                let is_replaced_by_it = self.items[hidden.item].first == item;
                if could_stand_for(symbol, hidden.symbol) && !is_replaced_by_it {
                    self.variants.hiders.push((item, hidden));
                    self.variants.users.entry(self.name_in_force(hidden)).or_default();
                }
            }
        }
    }

    fn name_in_force(&self, entry: Entry) -> Span {
        self.items[entry.item].syntax.name.span
    }

    pub(super) fn warn_of_hiders(&mut self) {
        let mut warned = None;
        for (item, hidden) in std::mem::take(&mut self.variants.hiders) {
            let file = self.items[item].syntax.span.file;
            let mut users = self.variants.users[&self.name_in_force(hidden)].iter();
            if warned != Some(item) && users.any(|&user| user != file && self.scope.view(file).sees(user)) {
                warned = Some(item);
                self.report(self.only_hides(&self.items[item], hidden));
            }
        }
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
