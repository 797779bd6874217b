//! The walk that measures one declaration.

use std::borrow::Cow;

use super::{Expansion, Measure, Measures};
use crate::base::arithmetic::int;
use crate::base::limits;
use crate::base::source::Span;
use crate::front::ir::{
    Expr, ExprKind, Id, Let, Local, Node, NodeKind, Pace, Place, Program, Role, Tree, Type, View,
};

/// Nodes and terms walked anew for other lists. Past this, whatever needs more counts as too large.
const LIST_WORK: u64 = 50 * limits::EXPANDED_SIZE;

/// What is known of a list's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    /// Of the literals that it may be. It is at least 1, since a loop's body is compiled in any case.
    rounds: u64,
    may_be_hosts: bool,
}

/// The least, which a parameter is taken to have where its argument is not known.
impl Default for Extent {
    fn default() -> Extent {
        Extent { rounds: 1, may_be_hosts: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Callee {
    Tree(Id<Tree>),
    Let(Id<Let>),
}

pub struct Walk<'a> {
    program: &'a Program,
    measures: &'a Measures,
    parameters: &'a [Local],
    /// For each parameter, if any is a list.
    extents: Vec<Extent>,
    /// Those over the host's lists that are around the part at hand.
    loops: u32,
    /// The head of the one around the node at hand.
    slow_cleanup: Option<Span>,
    steps: u64,
    pub total: Measure,
}

impl<'a> Walk<'a> {
    pub fn new(program: &'a Program, measures: &'a Measures, parameters: &'a [Local]) -> Walk<'a> {
        let total = Measure { arguments: vec![Expansion::default(); parameters.len()], ..Measure::default() };
        let mut walk = Walk {
            program,
            measures,
            parameters,
            extents: Vec::new(),
            loops: 0,
            slow_cleanup: None,
            steps: 0,
            total,
        };
        if has_lists(parameters) {
            // An entry runs with its defaults.
            let default = |it: &Local| it.default_argument(it.name.span).map(|list| walk.extent(&list));
            walk.extents = parameters.iter().map(|it| default(it).unwrap_or_default()).collect();
        }
        walk
    }

    pub fn tree(&mut self, tree: &Tree) {
        tree.initial_values.iter().for_each(|value| self.expr(value, 1, 0));
        self.node(&tree.body, 1, 0);
    }

    pub fn value(&mut self, value: &Expr) {
        self.expr(value, 1, 0);
        self.total.extent = self.extent(value);
    }

    /// `depth` is the number of levels around the node.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn node(&mut self, node: &Node, mut copies: u64, depth: u32) {
        let (is_body, outer_loops) = (matches!(node.kind, NodeKind::Body), self.loops);
        self.add(copies, u64::from(!is_body));
        match node.view() {
            View::Call { tree, .. } => return self.call(tree, node, copies, depth + 1),
            View::Parameter { index, .. } => self.expand_argument(index, copies, depth),
            View::Error => self.total.has_errors = true,
            View::Rounds(rounds) if rounds.pace == Pace::AtOnce => {
                copies = self
                    .repeated(copies, rounds.count.and_then(Expr::as_constant).map_or(1, int).max(1) as u64);
            }
            View::For { list, body, .. } => {
                let rounds = self.enter_loop(list);
                let all = self.repeated(copies, rounds);
                // Each round works out only its own element.
                self.expr(list, copies, 0);
                self.total.node_depth = self.total.node_depth.max(depth + 1);
                self.node(body, all, depth + 1);
                self.loops = outer_loops;
                return;
            }
            View::Within { limit, lines } => {
                self.total.slow_cleanups.add(node.head, node.head, self.slow_cleanup);
                let outer = self.slow_cleanup.replace(node.head);
                self.expr(limit, copies, 0);
                lines.iter().for_each(|line| self.node(line, copies, depth));
                self.slow_cleanup = outer;
                return;
            }
            // A tick enters each part of these at most once.
            View::Body(_)
            | View::Action { .. }
            | View::Scope { .. }
            | View::Condition(_)
            | View::Assign { .. }
            | View::Succeed
            | View::Fail
            | View::WaitForever
            | View::WaitFor { .. }
            | View::WaitUntil(_)
            | View::Composite(..)
            | View::Parallel(..)
            | View::Utility { .. }
            | View::Random { .. }
            | View::Choice(_)
            | View::Match(_)
            | View::Invert(_)
            | View::Optional(_)
            | View::Rounds(_)
            | View::Timeout { .. }
            | View::Cooldown { .. }
            | View::Finally { .. }
            | View::Pipeline(_)
            | View::RestartWhen { .. }
            | View::On { .. }
            | View::Send { .. } => {}
        }
        let depth = depth + u32::from(!is_body && !node.children.is_empty());
        self.total.node_depth = self.total.node_depth.max(depth);
        node.exprs.iter().for_each(|expr| self.expr(expr, copies, 0));
        node.children.iter().for_each(|child| self.node(child, copies, depth));
    }

    fn call(&mut self, tree: Id<Tree>, node: &Node, copies: u64, depth: u32) {
        let parameters = self.program.trees[tree].parameters();
        let Some(callee) = self.measure_of(Callee::Tree(tree), parameters, &node.exprs) else {
            return self.include_unmeasured();
        };
        self.include(&callee, copies, 0);
        self.total.node_depth = self.total.node_depth.max(depth + callee.node_depth);
        let around = self.slow_cleanup;
        if let Some(cleanup) = callee.slow_cleanups.any() {
            self.total.slow_cleanups.add(cleanup, node.head, around);
        }
        let (mut exprs, mut blocks) = (node.exprs.iter(), node.children.iter());
        for (parameter, expansion) in parameters.iter().zip(&callee.arguments) {
            let all_copies = copies.saturating_mul(expansion.copies);
            self.loops += expansion.loops;
            self.slow_cleanup = around.or(expansion.slow_cleanup);
            match (parameter.ty, parameter.role) {
                (Type::Tree, _) => {
                    blocks.next().map(|block| self.node(block, all_copies, depth + expansion.depth))
                }
                (_, Role::Live) => exprs.next().map(|expr| self.expr(expr, all_copies, expansion.depth)),
                _ => exprs.next().map(|expr| self.expr(expr, copies, 0)),
            };
            self.loops -= expansion.loops;
        }
        self.slow_cleanup = around;
    }

    /// `base` is the number of levels around the expression that this is a part of.
    pub fn expr(&mut self, expr: &Expr, copies: u64, base: u32) {
        let level = base + expr.level;
        // Operators add no terms of their own: `a + b` has two.
        self.add(copies, u64::from(expr.operands.len() < 2));
        self.total.depth = self.total.depth.max(level);
        self.total.varies |= self.measures.varies(expr);
        match expr.kind {
            ExprKind::Let(id) => return self.named(id, expr, copies, base),
            ExprKind::Table(id) => match self.measures.tables.get(&id) {
                Some(measure) => self.include(measure, copies, level),
                None => self.include_unmeasured(),
            },
            ExprKind::Error => return self.total.has_errors = true,
            ExprKind::Read(Place::Local(local))
                if self.parameters.get(local).is_some_and(|p| p.role == Role::Live) =>
            {
                return self.expand_argument(local, copies, level + 1);
            }
            ExprKind::Constant(list) if expr.ty.is_list() => {
                self.add(copies, self.program.lists[list as usize].len() as u64)
            }
            ExprKind::Best(_) => {
                let (list, outer_loops) = (&expr.operands[0], self.loops);
                self.expr(list, copies, base);
                let rounds = self.enter_loop(list);
                let all = self.repeated(copies, rounds);
                expr.operands[1..].iter().for_each(|operand| self.expr(operand, all, base));
                return self.loops = outer_loops;
            }
            _ => {}
        }
        expr.operands.iter().for_each(|operand| self.expr(operand, copies, base));
    }

    /// A use of a `let`.
    fn named(&mut self, id: Id<Let>, call: &Expr, copies: u64, base: u32) {
        let (parameters, level) = (&self.program.lets[id].parameters, base + call.level + 1);
        let callee = self.measure_of(Callee::Let(id), parameters, &call.operands);
        match &callee {
            Some(callee) => self.include(callee, copies, level),
            None => self.include_unmeasured(),
        }
        for (index, argument) in call.operands.iter().enumerate() {
            match callee.as_ref().and_then(|it| it.arguments.get(index)).filter(|_| argument.ty.is_list()) {
                Some(expansion) => {
                    self.loops += expansion.loops;
                    self.expr(argument, copies.saturating_mul(expansion.copies), base + expansion.depth);
                    self.loops -= expansion.loops;
                }
                None => self.expr(argument, copies, base),
            }
        }
    }

    /// Gives its rounds. The caller leaves the loop.
    fn enter_loop(&mut self, list: &Expr) -> u64 {
        let extent = self.extent(list);
        self.loops += u32::from(extent.may_be_hosts);
        if self.loops > self.total.loops.0 {
            self.total.loops = (self.loops, list.span);
        }
        extent.rounds
    }

    fn repeated(&mut self, copies: u64, rounds: u64) -> u64 {
        self.total.has_rounds |= rounds > 1;
        copies.saturating_mul(rounds)
    }

    fn extent(&self, list: &Expr) -> Extent {
        let literal = |length: usize| Extent { rounds: length.max(1) as u64, may_be_hosts: false };
        match list.kind {
            _ if !list.ty.is_list() => Extent::default(),
            ExprKind::Constant(index) => literal(self.program.lists[index as usize].len()),
            ExprKind::List => literal(list.operands.len()),
            ExprKind::Input(_) => Extent { rounds: 1, may_be_hosts: true },
            ExprKind::Read(Place::Local(local)) => self.extents.get(local).copied().unwrap_or_default(),
            ExprKind::Let(id) => {
                let measure =
                    self.measure_of(Callee::Let(id), &self.program.lets[id].parameters, &list.operands);
                measure.map(|measure| measure.extent).unwrap_or_default()
            }
            // A formula writes out each of an `if`'s lists.
            _ => {
                let lists =
                    list.operands.iter().filter(|part| part.ty.is_list()).map(|part| self.extent(part));
                let either = |a: Extent, b: Extent| Extent {
                    rounds: a.rounds.saturating_add(b.rounds),
                    may_be_hosts: a.may_be_hosts || b.may_be_hosts,
                };
                lists.reduce(either).unwrap_or_default()
            }
        }
    }

    /// `arguments` are without blocks.
    fn measure_of(
        &self,
        callee: Callee,
        parameters: &'a [Local],
        arguments: &[Expr],
    ) -> Option<Cow<'a, Measure>> {
        let Walk { program, measures, .. } = *self;
        let plain = match callee {
            Callee::Tree(id) => measures.trees.get(&id)?,
            Callee::Let(id) => measures.lets.get(&id)?,
        };
        if !has_lists(parameters) {
            return Some(Cow::Borrowed(plain));
        }
        let mut arguments = arguments.iter();
        let extent =
            |it: &Local| if it.ty == Type::Tree { None } else { Some(self.extent(arguments.next()?)) };
        let key = (callee, parameters.iter().map(extent).map(Option::unwrap_or_default).collect::<Vec<_>>());
        if let Some(known) = measures.given_lists.borrow().get(&key) {
            return Some(Cow::Owned(known.clone()));
        }
        if measures.spent_on_lists.get() > LIST_WORK {
            return Some(Cow::Owned(Measure { size: u64::MAX, has_rounds: true, ..plain.clone() }));
        }
        let mut walk = Walk { extents: key.1.clone(), ..Walk::new(program, measures, parameters) };
        program.with_stack(|| match callee {
            Callee::Tree(id) => walk.tree(&program.trees[id]),
            Callee::Let(id) => walk.value(&program.lets[id].value),
        });
        measures.spent_on_lists.update(|spent| spent + walk.steps);
        measures.given_lists.borrow_mut().insert(key, walk.total.clone());
        Some(Cow::Owned(walk.total))
    }

    fn expand_argument(&mut self, parameter: usize, copies: u64, depth: u32) {
        let expansion = &mut self.total.arguments[parameter];
        expansion.copies = expansion.copies.saturating_add(copies);
        expansion.depth = expansion.depth.max(depth);
        expansion.loops = expansion.loops.max(self.loops);
        expansion.slow_cleanup = expansion.slow_cleanup.or(self.slow_cleanup);
    }

    fn include(&mut self, part: &Measure, copies: u64, level: u32) {
        self.add(copies, part.size);
        self.total.depth = self.total.depth.max(level + part.depth);
        if part.loops.0 > 0 && self.loops + part.loops.0 > self.total.loops.0 {
            self.total.loops = (self.loops + part.loops.0, part.loops.1);
        }
        self.total.has_rounds |= part.has_rounds;
        self.total.calls_table |= part.calls_table;
        if let Some((size, _)) = part.largest_table
            && self.total.largest_table.is_none_or(|(largest, _)| size > largest)
        {
            self.total.largest_table = part.largest_table;
        }
        self.total.has_errors |= part.has_errors;
        self.total.is_partial |= part.is_partial;
    }

    fn include_unmeasured(&mut self) {
        (self.total.has_errors, self.total.is_partial) = (true, true);
    }

    fn add(&mut self, copies: u64, size: u64) {
        self.steps += 1;
        self.total.size = self.total.size.saturating_add(copies.saturating_mul(size));
    }
}

fn has_lists(parameters: &[Local]) -> bool {
    parameters.iter().any(|parameter| parameter.ty.is_list())
}
