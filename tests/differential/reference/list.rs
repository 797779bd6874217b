//! Lists, and `best`.

use std::cmp::Ordering;

use super::Turn;
use super::arithmetic::compare;
use super::instance::{Binding, Scope};
use crate::ast::*;

pub enum List<'a> {
    /// An element is evaluated only when it is needed.
    Written(&'a [Expr], Scope<'a>),
    Given(Vec<Value>),
}

impl List<'_> {
    pub fn len(&self) -> usize {
        match self {
            List::Written(elements, _) => elements.len(),
            List::Given(values) => values.len(),
        }
    }
}

impl<'a> Turn<'a, '_> {
    /// Nothing if an input's argument has no value, or is refused.
    pub fn list(&self, expr: &'a Expr, scope: &Scope<'a>) -> Option<List<'a>> {
        match expr {
            Expr::List(elements) => Some(List::Written(elements, scope.clone())),
            Expr::If(parts) => self.list(&parts[if self.is_true(&parts[0], scope) { 1 } else { 2 }], scope),
            Expr::Name(name) if let Some(Binding::Live(list, written_in)) = scope.get(name) => {
                self.list(list, written_in)
            }
            Expr::Call(name, arguments) => match self.agent.written_out(name, arguments, scope) {
                Some((body, scope)) => self.list(body, &scope),
                None => {
                    let arguments: Option<Vec<_>> =
                        arguments.iter().map(|it| self.value(it, scope)).collect();
                    Some(List::Given(match &self.world.dictated {
                        Some(dictated) => dictated.read(name, &arguments?),
                        None => self.world.list(name, &arguments?)?.collect(),
                    }))
                }
            },
            _ => panic!("`{expr}` is not a list"),
        }
    }

    pub fn element(&self, list: &List<'a>, index: usize) -> Option<Value> {
        match list {
            List::Written(elements, scope) => self.value(&elements[index], scope),
            List::Given(values) => Some(values[index]),
        }
    }

    pub fn best(
        &self,
        each: &'a Each,
        filter: Option<&'a Expr>,
        score: &'a Expr,
        scope: &Scope<'a>,
    ) -> Option<Value> {
        let (list, mut best) = (self.list(&each.list, scope)?, None);
        for element in (0..list.len()).filter_map(|index| self.element(&list, index)) {
            let inner = scope.with_one(&each.name, Binding::Element(element, &each.list, scope.clone()));
            if filter.is_none_or(|filter| self.is_true(filter, &inner))
                && let Some(score) = self.value(score, &inner)
                && !matches!(score, Value::Float(number) if number.is_nan())
                && best.is_none_or(|(_, highest)| compare(score, highest) == Some(Ordering::Greater))
            {
                best = Some((element, score));
            }
        }
        Some(best.map_or(each.ty.default_value(), |(element, _)| element))
    }
}
