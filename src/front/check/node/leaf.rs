//! Calls, conditions and assignments.

use super::Parts;
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::excerpt;
use crate::front::check::Checker;
use crate::front::check::expr::BUILT_IN_VALUES;
use crate::front::check::scope::{Namespace, Symbol};
use crate::front::check::unknown::Wanted;
use crate::front::ir::{ExprKind, Node, NodeKind, Place, Role, Type};
use crate::front::syntax::ast::{self, Name, Operator, Reference};

impl Checker<'_> {
    pub(super) fn leaf(&mut self, syntax: &ast::Expr) -> Parts {
        if let ast::ExprKind::Reference(reference) = &syntax.kind
            && let Some(call) = self.call(reference)
        {
            return call;
        }
        if matches!(syntax.kind, ast::ExprKind::Negate(_)) {
            let help = "list nodes without bullets; to continue a subtraction, put the `-` at the end of the line before";
            let finding = Finding::new(Code::Type, syntax.span, "a node cannot start with `-`").help(help);
            return (NodeKind::Condition, vec![self.fail(finding)], vec![]);
        }
        let mut condition = self.infer(syntax, Some(Type::Bool));
        if !matches!(condition.ty, Type::Bool | Type::Error) {
            let message = format!(
                "`{}` is {}, which cannot be a node",
                excerpt(self.text(syntax.span)),
                self.program.a_type(condition.ty)
            );
            let help = match condition.ty {
                Type::Enum(_) => "to act on it, write `match`; to test it, compare it with `==`",
                Type::List(_) => "to go through it, write `for item in … { … }`",
                Type::Duration => "to let that time pass, write `wait` before it",
                _ => {
                    "a node is an action, a tree, an assignment or a condition: compare this with something, or assign it"
                }
            };
            condition = self.fail(Finding::new(Code::Type, syntax.span, message).help(help));
        }
        (NodeKind::Condition, vec![condition], vec![])
    }

    /// Nothing if the name is a value's.
    fn call(&mut self, call: &Reference) -> Option<Parts> {
        let name = &call.name;
        if self.find_bound(&name.text).is_some() {
            return None;
        }
        if let Some(&index) = self.frame.local_indices.get(name.text.as_str()) {
            let local = Some(&self.frame.locals[index]).filter(|local| local.ty == Type::Tree)?;
            let declared = local.name.span;
            self.note_use(name, declared);
            self.arguments(call, &[], Some(declared));
            self.frame.usage[index].read = true;
            return Some((NodeKind::Parameter(index), vec![], vec![]));
        }
        let found = self.scope.lookup(self.frame.file, Namespace::Declarations, &name.text);
        let (kind, parameters): (_, std::sync::Arc<[_]>) =
            match found.map(|found| (found.entry.symbol, found.rival)) {
                Some((Symbol::Action(id), None)) => {
                    (NodeKind::Action(id), self.program.leaves[id].parameters.clone())
                }
                Some((Symbol::Tree(id), None)) => {
                    self.frame.calls.push((id, name.span));
                    (NodeKind::Call(id), self.program.trees[id].parameters().into())
                }
                Some(_) => return None,
                None if BUILT_IN_VALUES.iter().any(|(built_in, _)| *built_in == name.text) => return None,
                None => {
                    let member = self.scope.lookup(self.frame.file, Namespace::Members, &name.text);
                    if member.is_some_and(|member| member.rival.is_none()) && call.arguments.is_none() {
                        return None;
                    }
                    self.unknown_call(call, Wanted::Node(call.block.is_some()));
                    return Some(Parts::default());
                }
            };
        let declared = found?.entry.span;
        self.note_use(name, declared);
        let arguments = self.arguments(call, &parameters, Some(declared));
        Some((kind, arguments.exprs, arguments.blocks))
    }

    pub(in crate::front::check) fn tree_argument(&mut self, argument: &ast::Expr) -> Node {
        let span = argument.span;
        let (kind, exprs, children) = match &argument.kind {
            ast::ExprKind::Block(block) => return self.body(block),
            ast::ExprKind::Reference(_) => self.leaf(argument),
            _ => {
                let finding = Finding::new(Code::Type, span, "a `tree` parameter takes a call or a block");
                self.report(
                    finding.help(format!("write it in braces: `{{ {} }}`", excerpt(self.text(span)))),
                );
                Parts::default()
            }
        };
        let call = Node { kind, exprs, children, span, head: span };
        Node { kind: NodeKind::Body, exprs: vec![], children: vec![call], span, head: span }
    }

    pub(super) fn assignment(
        &mut self,
        target: &Name,
        operator: Option<Operator>,
        value: &ast::Expr,
    ) -> Parts {
        let Some((place, ty)) = self.assignable(target, operator.is_some()) else {
            self.infer(value, Some(Type::Error));
            return Parts::default();
        };
        let mut value = self.expect(value, ty);
        if let Some(operator) = operator {
            let (span, old) =
                (target.span.to(value.span), self.node_of(ExprKind::Read(place), vec![], ty, target.span));
            value = self.arithmetic(old, vec![(operator, value)], span);
        }
        if let Place::Local(index) = place {
            self.frame.usage[index].filled |= !self.is_none(&value);
        }
        (NodeKind::Assign(place), vec![value], vec![])
    }

    /// The variable that a name means, where it is to be written.
    pub(in crate::front::check) fn assignable(
        &mut self,
        name: &Name,
        also_reads: bool,
    ) -> Option<(Place, Type)> {
        let text = &name.text;
        let (noun, declared, help) = if let Some(place) = self.find_bound(text) {
            let declared = self.bound_at(place).name.span;
            self.frame.bound[place].is_read = true;
            self.note_use(name, declared);
            (
                "the name of an element or of an event's value",
                Some(declared),
                "copy it into a `var`, and change that",
            )
        } else if let Some(&index) = self.frame.local_indices.get(text.as_str()) {
            self.note_use(name, self.frame.locals[index].name.span);
            let local = &self.frame.locals[index];
            self.frame.usage[index].read |= also_reads;
            self.frame.usage[index].written = true;
            if matches!(local.role, Role::Out | Role::Variable) {
                return Some((Place::Local(index), local.ty));
            }
            (
                "a parameter",
                Some(local.name.span),
                "copy it into a local `var`, or make it `out` to change the caller's variable",
            )
        } else {
            let found = self.scope.lookup(self.frame.file, Namespace::Declarations, text);
            match found.map(|found| self.settle(found, name)).map(|entry| (entry.symbol, entry.span)) {
                Some((Symbol::Variable(id), _)) => {
                    return Some((Place::Global(id), self.program.variables[id].ty));
                }
                Some((Symbol::Broken, _)) => return None,
                Some((symbol @ Symbol::Input(_), span)) => (
                    symbol.noun(),
                    Some(span),
                    "only the host changes an input: call an action that does it. To compare, write `==`",
                ),
                Some((symbol @ Symbol::Event(_), span)) => {
                    (symbol.noun(), Some(span), "`send` adds one to its queue, and `on` takes one out")
                }
                Some((symbol, span)) => {
                    (symbol.noun(), Some(span), "only a `var` or an `out` parameter can change")
                }
                None if text == "now" => ("the agent's clock", None, "only the host's time steps move it"),
                None => {
                    self.unknown(name, Wanted::Variable);
                    return None;
                }
            }
        };
        let finding = Finding::new(
            Code::NotAssignable,
            name.span,
            format!("`{text}` is {noun}, so it cannot be assigned"),
        )
        .help(help);
        self.report(declared.into_iter().fold(finding, |finding, span| finding.also(span, "declared here")));
        None
    }
}
