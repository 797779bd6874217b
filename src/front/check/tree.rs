//! The third pass: the bodies of trees, then what needs callees before their callers.

use super::declare::named;
use super::flow::Flow;
use super::{Checker, Frame, Progress, Symbol};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::join;
use crate::front::ir::{Expr, Id, Local, Node, Role, Tree, Type};
use crate::front::syntax::ast::TreeBody;

/// Each callee, and where it is called.
pub type Calls = Vec<(Id<Tree>, Span)>;

impl Checker<'_> {
    /// `bodies` has an entry for each declaration.
    pub(super) fn check_trees(&mut self, bodies: Vec<Option<TreeBody>>) {
        let mut calls = vec![Calls::new(); self.program.trees.len()];
        let mut progress = vec![Progress::Waiting; calls.len()];
        // Each is freed, and if its callees allow it judged, while it is still in the cache.
        for (item, body) in bodies.into_iter().enumerate() {
            if let (Symbol::Tree(id), Some(body)) = (self.items[item].symbol, body) {
                self.tree_body(id, &body, self.items[item].has_errors);
                if self.frame.calls.iter().all(|(callee, _)| progress[callee.index()] == Progress::Done) {
                    self.judge(id);
                    progress[id.index()] = Progress::Done;
                } else {
                    calls[id.index()] = std::mem::take(&mut self.frame.calls);
                }
            }
        }
        self.callees_first(calls, progress).into_iter().for_each(|tree| self.judge(tree));
    }

    /// The trees that it calls must have been judged.
    fn judge(&mut self, tree: Id<Tree>) {
        self.measure_tree(tree);
        Flow::new(&self.program, &self.measures, &mut self.findings, &mut self.flow).check_tree(tree);
    }

    fn tree_body(&mut self, id: Id<Tree>, syntax: &TreeBody, head_has_errors: bool) {
        let mark = self.findings.len();
        self.frame = Frame { file: syntax.body.span.file, ..Frame::default() };
        for parameter in self.program.trees[id].locals.clone() {
            self.enter_local(parameter);
        }
        let mut initial_values = Vec::new();
        for local in &syntax.locals {
            let mut value = self.stored_initializer(local.annotation.as_ref(), &local.value);
            let (ty, is_kept) = (value.ty, local.is_kept);
            if is_kept {
                value = self.evaluate(value, "a `keep var`'s first value");
            }
            self.add_local(
                &local.name,
                Local { name: named(&local.name), ty, role: Role::Variable, is_kept, ..Local::default() },
            );
            initial_values.push(value);
        }
        let mut body = self.body(&syntax.body);
        if head_has_errors || self.has_errors_since(mark) {
            // Marks the tree, so that no warning is guessed.
            body.children.push(Node::default());
        } else {
            self.report_unused();
            self.report_always_none(&initial_values);
        }
        let tree = &mut self.program.trees[id];
        (tree.locals, tree.initial_values, tree.body) =
            (std::mem::take(&mut self.frame.locals), initial_values, body);
    }

    pub(super) fn report_unused(&mut self) {
        for (local, usage) in self.frame.locals.iter().zip(&self.frame.usage) {
            let name = &local.name;
            let message = match local.role {
                Role::Out if !usage.written => format!("nothing writes the `out` parameter `{name}`"),
                Role::Variable if !usage.read => format!("nothing reads the variable `{name}`"),
                Role::Value | Role::Live if !usage.read => format!("nothing uses the parameter `{name}`"),
                _ => continue,
            };
            self.findings.push(Finding::new(Code::Unused, name.span, message).help("use it or remove it"));
        }
    }

    fn report_always_none(&mut self, initial_values: &[Expr]) {
        let first = self.frame.locals.len() - initial_values.len();
        for (index, value) in (first..).zip(initial_values) {
            let (name, usage) = (&self.frame.locals[index].name, self.frame.usage[index]);
            if usage.read && !usage.filled && self.is_none(value) {
                let finding =
                    Finding::new(Code::AlwaysNone, name.span, format!("`{name}` is only ever `none`"));
                self.findings.push(
                    finding
                        .label("nothing gives it another value")
                        .help("before it is used, assign it a value, or pass it to an `out` parameter"),
                );
            }
        }
    }

    /// Of a host type, or of an enum with such a member.
    pub(super) fn is_none(&self, value: &Expr) -> bool {
        matches!(value.ty, Type::Host(_) | Type::Enum(_))
            && value.as_constant().is_some_and(|word| self.program.show_value(word, value.ty) == "none")
    }

    /// Every tree that is not done, after those that it calls. Reports each call that closes a circle.
    fn callees_first(&mut self, mut calls: Vec<Calls>, mut progress: Vec<Progress>) -> Vec<Id<Tree>> {
        let trees = &self.program.trees;
        let mut order = Vec::new();
        let mut path: Vec<(Id<Tree>, std::vec::IntoIter<_>)> = Vec::new();
        let mut roots = trees.ids();
        loop {
            let next = match path.last_mut() {
                Some((_, calls)) => calls.next(),
                None => Some(match roots.next() {
                    Some(root) => (root, Span::default()),
                    None => return order,
                }),
            };
            match next.map(|(callee, span)| (callee, span, progress[callee.index()])) {
                None => {
                    let finished = path.pop().map(|(tree, _)| tree);
                    finished.inspect(|tree| progress[tree.index()] = Progress::Done);
                    order.extend(finished);
                }
                Some((callee, _, Progress::Waiting)) => {
                    progress[callee.index()] = Progress::Underway;
                    path.push((callee, std::mem::take(&mut calls[callee.index()]).into_iter()));
                }
                Some((callee, span, Progress::Underway)) => {
                    let name = &trees[callee].name;
                    let between = path.iter().rev().map(|(tree, _)| *tree).take_while(|&tree| tree != callee);
                    let through = join(between.map(|tree| format!("`{}`", trees[tree].name)), "and");
                    let message = format!(
                        "`{name}` calls itself{}{through}",
                        if through.is_empty() { "" } else { ", through " }
                    );
                    let finding =
                        Finding::new(Code::Recursion, span, message).also(name.span, "declared here");
                    self.findings.push(
                        finding.help(
                            "a tree cannot hold itself; to do something again, use `repeat` or `retry`",
                        ),
                    );
                }
                Some((_, _, Progress::Done)) => {}
            }
        }
    }
}
