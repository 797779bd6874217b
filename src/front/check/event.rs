//! Events: their declarations, `on` and `send`.

use super::declare::named;
use super::node::Parts;
use super::scope::{Entry, Namespace, Symbol};
use super::signature::Owner;
use super::unknown::Wanted;
use super::{Checker, definition};
use crate::base::arithmetic::int;
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::words::{count, thousands};
use crate::front::ir::{Event, Expr, Id, NodeKind, Type};
use crate::front::syntax::ast::{self, Declaration, Name, Reference};

impl Checker<'_> {
    pub(super) fn define_event(
        &mut self,
        item: usize,
        id: Id<Event>,
        syntax: &Declaration,
        capacity: Option<&ast::Expr>,
        lifetime: Option<&ast::Expr>,
    ) {
        let mark = self.findings.len();
        // These come before the parameters, which they cannot see.
        let capacity = capacity.and_then(|it| self.capacity(it)).unwrap_or(1);
        let lifetime = lifetime.and_then(|it| self.lifetime(it));
        let parameters = self.parameters(syntax, Owner::Event).into();
        let event = Event { name: named(&syntax.name), parameters, capacity, lifetime };
        if self.items[item].first == item {
            self.program.events[id] = event;
            return;
        }
        if !self.is_comparable_to_first(item, mark) {
            return;
        }
        let first = &self.program.events[id];
        if (event.capacity, event.lifetime) != (first.capacity, first.lifetime)
            || !definition::agree(&event.parameters, &first.parameters)
        {
            let declarations = [first, &event].map(|it| (it.name.clone(), self.program.show_event(it)));
            self.report(definition::disagreement("an event", declarations));
        }
    }

    fn capacity(&mut self, syntax: &ast::Expr) -> Option<usize> {
        let capacity = int(self.constant(syntax, Type::Int, "the count after `keep`")?);
        let most = thousands(limits::KEPT_EVENTS as u64);
        let finding = match capacity {
            ..1 => Finding::new(Code::InvalidValue, syntax.span, "a queue must keep at least one event"),
            _ if capacity as usize > limits::KEPT_EVENTS => {
                Finding::new(Code::Limit, syntax.span, format!("a queue cannot keep more than {most} events"))
            }
            _ => return Some(capacity as usize),
        };
        self.report(finding.help(format!("write 1 to {most}; a full queue drops its oldest")));
        None
    }

    fn lifetime(&mut self, syntax: &ast::Expr) -> Option<i64> {
        let lifetime = int(self.constant(syntax, Type::Duration, "the time after `for`")?);
        if lifetime < 0 {
            let finding =
                Finding::new(Code::InvalidValue, syntax.span, "an event cannot wait for a negative time");
            self.report(
                finding.help("with `for 0s` it waits for one tick, and without `for` until it is taken"),
            );
        }
        Some(lifetime)
    }

    pub(super) fn on(&mut self, syntax: &ast::On) -> Parts {
        let event = self.event_named(&syntax.event);
        let mut written = syntax.names.as_deref().unwrap_or_default();
        let mut types: Vec<Type> =
            event.iter().flat_map(|&id| self.program.events[id].parameters.iter()).map(|it| it.ty).collect();
        let values = types.len();
        if let Some(id) = event
            && !written.is_empty()
            && written.len() != values
        {
            self.report(self.miscounted_names(id, written));
            types.clear();
        }
        written = &written[..written.len().min(limits::PARAMETERS)];
        types.resize(written.len(), Type::Error);
        let names: Vec<(&Name, Type)> = written.iter().zip(types).collect();
        let outer = self.frame.unnamed.len();
        self.frame.unnamed.extend(event.filter(|_| written.is_empty()));
        let (indices, body) = self.binding(&names, |checker| checker.body(&syntax.body));
        self.frame.unnamed.truncate(outer);
        let mut bound: Vec<Option<usize>> =
            written.iter().zip(indices).map(|(name, index)| (name.text != "_").then_some(index)).collect();
        bound.resize(values, None);
        (event.map_or(NodeKind::Error, |id| NodeKind::On(id, bound)), vec![], vec![body])
    }

    /// Help for an unknown name that is a parameter of an event which has been taken here.
    pub(super) fn unnamed_value(&self, name: &str) -> Option<String> {
        let mut events = self.frame.unnamed.iter().map(|&id| &self.program.events[id]);
        let event = events.rfind(|event| event.parameters.iter().any(|it| it.name.text == name))?;
        let names: Vec<&str> =
            event.parameters.iter().map(|it| if it.name.text == name { name } else { "_" }).collect();
        Some(format!(
            "an event's values have only the names that the `on` gives them: `on {}({})`",
            event.name,
            names.join(", ")
        ))
    }

    fn miscounted_names(&self, id: Id<Event>, written: &[Name]) -> Finding {
        let Event { name, parameters, .. } = &self.program.events[id];
        let values =
            if parameters.is_empty() { "no values".into() } else { count(parameters.len(), "value") };
        let span = written[0].span.to(written[written.len() - 1].span);
        let finding = Finding::new(
            Code::Arguments,
            span,
            format!("`{name}` has {values}, but this names {}", written.len()),
        )
        .also(name.span, "declared here");
        if parameters.is_empty() {
            return finding.help(format!("write `on {name} {{ … }}`"));
        }
        let fitted = |place: usize| written.get(place).map_or("_", |name| name.text.as_str());
        let fitted = (0..parameters.len()).map(fitted).collect::<Vec<_>>().join(", ");
        finding
            .help(format!("name each in order, or write `_` for it: `on {name}({fitted})`"))
            .replace_with(&fitted)
    }

    /// As a node, or as a test's step.
    pub(super) fn send(&mut self, call: &Reference) -> Option<(Id<Event>, Vec<Expr>)> {
        let Some(id) = self.event_named(&call.name) else {
            self.check_arguments_loosely(call);
            return None;
        };
        let event = &self.program.events[id];
        let (parameters, declared) = (event.parameters.clone(), event.name.span);
        Some((id, self.arguments(call, &parameters, Some(declared)).exprs))
    }

    /// Only an event can stand here, so a local of that name hides nothing.
    fn event_named(&mut self, name: &Name) -> Option<Id<Event>> {
        let Some(found) = self.scope.lookup(self.frame.file, Namespace::Declarations, &name.text) else {
            self.unknown(name, Wanted::Event);
            return None;
        };
        match self.settle(found, name) {
            Entry { symbol: Symbol::Event(id), .. } => return Some(id),
            Entry { symbol: Symbol::Broken, .. } => {}
            Entry { symbol, span, .. } => {
                let help = match symbol {
                    Symbol::Action(_) | Symbol::Tree(_) => {
                        "call it by its name alone, or declare an `event` with another name"
                    }
                    _ => {
                        "to follow a condition, write `while`; for something that happens once, declare an `event`"
                    }
                };
                let message = format!("`{}` is {}, not an event", name.text, symbol.noun());
                self.report(
                    Finding::new(Code::Type, name.span, message).also(span, "declared here").help(help),
                );
            }
        }
        None
    }

    /// `heard`, as an expression.
    pub(super) fn refuse_event_arguments(
        &mut self,
        call: &Reference,
        declared: crate::base::source::Span,
    ) -> Expr {
        self.check_arguments_loosely(call);
        let name = &call.name.text;
        let message = format!("`{name}` is an event, so by itself it only tells whether one is waiting");
        let help = format!("to take one, write `on {name}(…) {{ … }}`; to send one, `send {name}(…)`");
        self.fail(
            Finding::new(Code::Arguments, call.name.span, message).also(declared, "declared here").help(help),
        )
    }
}
