//! The names that `on`, `for` and `best` give to values. Each is seen only inside its node or expression.

use super::Checker;
use super::declare::{duplicate, named};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::ir::{Expr, ExprKind, Local, Type};
use crate::front::syntax::ast::Name;

pub struct Bound {
    /// Into the program's bound names.
    pub index: usize,
    pub is_read: bool,
}

impl Checker<'_> {
    /// Checks `inside` with these names in sight. Gives their indices too.
    pub(super) fn binding<T>(
        &mut self,
        names: &[(&Name, Type)],
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Vec<usize>, T) {
        let (outer, mark) = (self.frame.bound.len(), self.findings.len());
        for (position, &(name, ty)) in names.iter().enumerate() {
            if name.text != "_"
                && let Some((first, _)) = names[..position].iter().find(|(first, _)| first.text == name.text)
            {
                self.report(duplicate(name, first.span, "here"));
            }
            self.frame.bound.push(Bound { index: self.program.bound.len(), is_read: name.text == "_" });
            self.program.bound.push(Local { name: named(name), ty, ..Local::default() });
        }
        let checked = inside(self);
        let own = self.frame.bound.split_off(outer);
        if own.iter().any(|it| !it.is_read) && !self.frame.in_test && !self.has_errors_since(mark) {
            for unread in own.iter().filter(|it| !it.is_read) {
                let name = &self.program.bound[unread.index].name;
                let finding = Finding::new(Code::Unused, name.span, format!("nothing uses `{name}`"));
                self.findings.push(finding.help("use it, or write `_` in its place").replace_with("_"));
            }
        }
        let indices: Vec<usize> = own.iter().map(|it| it.index).collect();
        self.frame.out_of_sight.clone_from(&indices);
        (indices, checked)
    }

    /// Its place in the frame. Such a name is nearer than any other.
    pub(super) fn find_bound(&self, name: &str) -> Option<usize> {
        self.frame.bound.iter().rposition(|it| self.program.bound[it.index].name.text == name)
    }

    /// Where the declaration at hand has lately bound this name, which is no longer in sight.
    pub(super) fn out_of_sight(&self, name: &str) -> Option<Span> {
        let mut ended = self.frame.out_of_sight.iter().map(|&index| &self.program.bound[index].name);
        Some(ended.rfind(|it| it.text == name)?.span)
    }

    pub(super) fn bound_at(&self, place: usize) -> &Local {
        &self.program.bound[self.frame.bound[place].index]
    }

    /// The type of the bound name, parameter or local that this name means.
    pub(super) fn local_type(&self, name: &str) -> Option<Type> {
        match self.find_bound(name) {
            Some(place) => Some(self.bound_at(place).ty),
            None => Some(self.frame.locals[*self.frame.local_indices.get(name)?].ty),
        }
    }

    /// Whether this part reads a name that is bound around the expression being checked, and not inside it.
    pub(super) fn is_bound_outside(&self, part: &Expr) -> bool {
        matches!(part.kind, ExprKind::Bound(index) if self.frame.bound.iter().any(|it| it.index == index))
    }
}
