//! `setting` and `set`.

use crate::base::arithmetic::{Comparison, Word};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{all_of, nearest};
use crate::front::check::declare::named;
use crate::front::check::scope::{Entry, Namespace, Symbol};
use crate::front::check::{Checker, Frame, error};
use crate::front::ir::{Expr, Setting, Type};
use crate::front::syntax::ast::{self, Declaration, DeclarationKind, Name};

/// Both ends are included.
struct Range {
    low: Word,
    high: Word,
    span: Span,
    /// A `set` has moved it, so only the value in force need be inside.
    is_moved: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn gather_sets(&mut self) {
        let mut sets: Vec<&'a ast::Set> = self.files.iter().flat_map(|file| &file.syntax.sets).collect();
        sets.sort_by_key(|set| self.rank(set.name.span.file));
        for set in sets {
            if let Some(item) = self.setting_named(&set.name) {
                self.variants.sets.entry(item).or_default().push(set);
            }
        }
    }

    fn setting_named(&mut self, name: &Name) -> Option<usize> {
        let Some(found) = self.scope.lookup(name.span.file, Namespace::Declarations, &name.text) else {
            self.report_no_setting(name);
            return None;
        };
        let entry = self.settle(found, name);
        let syntax = self.items[entry.item].syntax;
        let (noun, help) = match (entry.symbol, &syntax.kind) {
            (Symbol::Broken, _) => return None,
            (_, DeclarationKind::Setting { .. }) => return Some(entry.item),
            (_, DeclarationKind::Const(_)) => ("a `const`", "to let others change it, make it a `setting`"),
            (Symbol::Variable(_), _) => {
                ("a variable", "assign it in a tree, or let its first value be a `setting`")
            }
            (symbol @ (Symbol::Tree(_) | Symbol::Table(_) | Symbol::Let(_)), _) => {
                (symbol.noun(), "to replace it, declare it again with `override` in front")
            }
            (Symbol::Input(_), _) => ("an input", "the host gives its value, and in a test `given` does"),
            (symbol, _) => (symbol.noun(), "only a `setting` can be set"),
        };
        let message = format!("`{}` is {noun}, so it cannot be set", name.text);
        let mut finding = Finding::new(Code::NotAssignable, name.span, message);
        if let DeclarationKind::Const(_) = syntax.kind {
            finding = finding.fix(format!("Make `{}` a setting", name.text), keyword_of(syntax), "setting ");
        }
        self.report(finding.also(entry.span, "declared here").help(help));
        None
    }

    fn report_no_setting(&mut self, name: &Name) {
        if self.scope.view(name.span.file).is_incomplete() {
            return;
        }
        let message = format!("there is no setting named `{}`", name.text);
        let finding = Finding::new(Code::UnknownName, name.span, message);
        let names = self.candidates(name, |entry| {
            matches!(self.items[entry.item].syntax.kind, DeclarationKind::Setting { .. })
        });
        self.report(match nearest(&name.text, names.iter().copied()) {
            Some(meant) => finding.did_you_mean(meant),
            None if names.is_empty() => finding
                .help(format!("declare it, as in `setting {} = …`, or import the file that does", name.text)),
            None => finding.help(format!("the settings here are {}", all_of(&names))),
        });
    }

    /// What `name` might have been meant as, in the order of the alphabet. Nothing once suggestions have run out.
    pub(super) fn candidates(&self, name: &Name, fits: impl Fn(Entry) -> bool) -> Vec<&'a str> {
        if !self.may_suggest() {
            return Vec::new();
        }
        let visible = self.scope.visible(name.span.file, Namespace::Declarations);
        let mut names: Vec<&str> = visible.filter(|&(_, it)| fits(it)).map(|(name, _)| name).collect();
        let letters: usize = names.iter().map(|other| other.len() * name.text.len()).sum();
        self.suggestion_work.update(|work| work + 100 * self.scope.name_count() + letters);
        names.retain(|_| self.may_suggest());
        names.sort_unstable();
        names
    }

    /// The value in force.
    pub(in crate::front::check) fn define_setting(&mut self, item: usize, value: &ast::Expr) -> Expr {
        let own = self.own_value(item, value);
        let Some(set) = self.variants.sets.get(&item).map(|sets| sets[0]) else { return own };
        let value = self.value_of(set, item, own.ty);
        self.variants.cause = Some(set.value.span);
        value
    }

    fn own_value(&mut self, item: usize, value: &ast::Expr) -> Expr {
        self.frame = Frame { file: value.span.file, ..Frame::default() };
        let value = self.initializer(self.items[item].syntax.annotation.as_ref(), value);
        self.evaluate(value, "a `setting`")
    }

    fn value_of(&mut self, set: &ast::Set, item: usize, ty: Type) -> Expr {
        if ty == Type::Error {
            return error(set.value.span);
        }
        self.frame = Frame { file: set.value.span.file, ..Frame::default() };
        let value = self.infer(&set.value, Some(ty));
        let (found, name) = (value.ty, &self.items[item].syntax.name);
        match self.convert(value, ty) {
            Ok(value) => self.evaluate(value, "the value of a `set`"),
            Err(mut finding) => {
                if (found, ty) == (Type::Float, Type::Int) {
                    let help = format!(
                        "give it a whole number, or let it take fractions: `setting {}: float = …`",
                        name.text
                    );
                    finding = finding.help(help);
                }
                self.fail(finding.also(name.span, format!("this setting is {}", self.program.a_type(ty))))
            }
        }
    }

    /// Ranges are left until every value is known, as two settings may each bound the other.
    pub(super) fn check_settings(&mut self) {
        for item in 0..self.items.len() {
            let (symbol, syntax) = (self.items[item].symbol, self.items[item].syntax);
            let (Symbol::Constant(id), DeclarationKind::Setting { value, range }) = (symbol, &syntax.kind)
            else {
                continue;
            };
            let in_force = self.constants[id].0.clone();
            if in_force.ty == Type::Error {
                continue;
            }
            let sets = self.variants.sets.get(&item).cloned().unwrap_or_default();
            let mut others = Vec::new();
            for set in sets.iter().skip(1) {
                let value = self.value_of(set, item, in_force.ty);
                let is_rival = self.rank(set.name.span.file) == self.rank(sets[0].name.span.file);
                if is_rival && value.ty != Type::Error && value.as_constant() != in_force.as_constant() {
                    self.report(conflict(set, sets[0]));
                }
                others.push(value);
            }
            let range = range.as_deref().and_then(|ends| self.setting_range(ends, in_force.ty));
            self.program.settings.add(Setting {
                name: named(&syntax.name),
                ty: in_force.ty,
                value: in_force.as_constant().unwrap_or_default(),
                written: sets.first().map_or(value.span, |set| set.value.span),
                range: range.as_ref().map(|range| [range.low, range.high]),
            });
            let Some(range) = range else { continue };
            if !self.is_within(&in_force, &range, &syntax.name) {
                self.variants.refused.insert(in_force.span);
            }
            if !range.is_moved {
                if !sets.is_empty() {
                    self.variants.begin_definition();
                    let own = self.own_value(item, value);
                    others.extend(self.variants.cause.is_none().then_some(own));
                }
                others.iter().for_each(|value| _ = self.is_within(value, &range, &syntax.name));
            }
        }
    }

    fn setting_range(&mut self, [low, high]: &[ast::Expr; 2], ty: Type) -> Option<Range> {
        let span = low.span.to(high.span);
        if !matches!(ty, Type::Int | Type::Float | Type::Duration) {
            let message = format!("{} cannot have a range", self.program.a_type(ty));
            let help = "only a number or a duration can; remove `in` and what follows it";
            self.report(Finding::new(Code::Type, span, message).help(help));
            return None;
        }
        self.frame = Frame { file: span.file, ..Frame::default() };
        self.variants.begin_definition();
        let (low, high) =
            (self.constant(low, ty, "a range's end")?, self.constant(high, ty, "a range's end")?);
        let is_moved = self.variants.cause.is_some();
        // Where a `set` has emptied it, the value in force is the one to blame.
        if !is_moved && !at_most(ty).holds(low, high) {
            let finding = Finding::new(Code::InvalidValue, span, "this range holds no value");
            self.report(finding.help("write two numbers, the lower first"));
            return None;
        }
        Some(Range { low, high, span, is_moved })
    }

    /// Reports it if not.
    fn is_within(&mut self, value: &Expr, range: &Range, name: &Name) -> bool {
        let (Some(word), ty) = (value.as_constant(), value.ty) else { return true };
        if at_most(ty).holds(range.low, word) && at_most(ty).holds(word, range.high) {
            return true;
        }
        let [shown, low, high] = [word, range.low, range.high].map(|it| self.program.show_value(it, ty));
        let message = format!("`{}` must be from {low} to {high}, but this is {shown}", name.text);
        let nearest_end = if at_most(ty).holds(range.high, word) { &high } else { &low };
        self.report(
            Finding::new(Code::Range, value.span, message)
                .also(range.span, "its range")
                .help("choose a value in the range, or widen the range")
                .replace_with(nearest_end),
        );
        false
    }
}

fn at_most(ty: Type) -> Comparison {
    if ty == Type::Float { Comparison::LessOrEqualFloat } else { Comparison::LessOrEqualInt }
}

fn conflict(set: &ast::Set, first: &ast::Set) -> Finding {
    let (name, span) = (&set.name.text, set.span);
    let help = if span.file == first.name.span.file {
        "remove one of them".to_owned()
    } else {
        format!(
            "the two files are imported equally near; settle it with a `set {name}` in the file that imports both"
        )
    };
    Finding::new(Code::AmbiguousName, span, format!("`{name}` is set to two different values"))
        .also(first.span, "the other `set`")
        .help(help)
}

/// With the space up to the name.
pub(super) fn keyword_of(syntax: &Declaration) -> Span {
    Span { end: syntax.name.span.start, ..syntax.span }
}
