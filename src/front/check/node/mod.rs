//! Types nodes.

mod cleanup;
mod leaf;
mod loops;
mod matching;

use super::Checker;
use crate::base::arithmetic::{float, int};
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::count;
use crate::front::ir::{Expr, Node, NodeKind, Type};
use crate::front::syntax::ast;

/// A node without its spans.
pub type Parts = (NodeKind, Vec<Expr>, Vec<Node>);

impl Checker<'_> {
    pub(super) fn body(&mut self, block: &ast::Block) -> Node {
        Node {
            kind: NodeKind::Body,
            exprs: Vec::new(),
            children: self.nodes(block),
            span: block.span,
            head: block.span,
        }
    }

    fn nodes(&mut self, block: &ast::Block) -> Vec<Node> {
        block.nodes.iter().map(|node| self.node(node)).collect()
    }

    fn node(&mut self, syntax: &ast::Node) -> Node {
        let (kind, exprs, children) = match &syntax.kind {
            ast::NodeKind::Leaf(expr) => self.leaf(expr),
            ast::NodeKind::Assign { target, operator, value } => self.assignment(target, *operator, value),
            ast::NodeKind::Succeed => (NodeKind::Succeed, vec![], vec![]),
            ast::NodeKind::Fail => (NodeKind::Fail, vec![], vec![]),
            ast::NodeKind::WaitForever => (NodeKind::Wait, vec![], vec![]),
            ast::NodeKind::Wait(time, longest) => {
                (NodeKind::Wait, self.wait_times(time, longest.as_deref()), vec![])
            }
            ast::NodeKind::WaitUntil(condition) => {
                (NodeKind::WaitUntil, vec![self.expect(condition, Type::Bool)], vec![])
            }
            ast::NodeKind::Composite(composite, block) => {
                (NodeKind::Composite(*composite), vec![], self.nodes(block))
            }
            ast::NodeKind::Parallel(needed, block) => {
                (self.parallel(needed.as_deref(), block.nodes.len()), vec![], self.nodes(block))
            }
            ast::NodeKind::Race(block) => (NodeKind::Race, vec![], self.nodes(block)),
            ast::NodeKind::Utility { margin, arms } => {
                let (mut scores, children) = self.scored_arms(arms);
                scores.extend(margin.as_ref().map(|margin| self.margin(margin)));
                (NodeKind::Utility, scores, children)
            }
            ast::NodeKind::Random(arms) => {
                let (weights, children) = self.scored_arms(arms);
                (NodeKind::Random, weights, children)
            }
            ast::NodeKind::Choice { branches, otherwise } => (
                NodeKind::Choice(branches.iter().map(|branch| branch.follows).collect()),
                branches.iter().map(|branch| self.expect(&branch.condition, Type::Bool)).collect(),
                branches
                    .iter()
                    .map(|branch| &branch.body)
                    .chain(otherwise.as_deref())
                    .map(|block| self.body(block))
                    .collect(),
            ),
            ast::NodeKind::Match { subject, margin, arms } => {
                self.matching(syntax, subject, margin.as_deref(), arms)
            }
            ast::NodeKind::Decorator(decorator, argument, block) => {
                let exprs = argument.iter().map(|time| self.expect(time, Type::Duration)).collect();
                (NodeKind::Decorator(*decorator), exprs, vec![self.body(block)])
            }
            ast::NodeKind::Rounds(rounds) => self.rounds(rounds),
            ast::NodeKind::For(each) => self.for_each(each),
            ast::NodeKind::Pipeline(block) => (NodeKind::Pipeline, vec![], self.nodes(block)),
            ast::NodeKind::RestartWhen(condition, body) => {
                (NodeKind::RestartWhen, vec![self.expect(condition, Type::Bool)], vec![self.body(body)])
            }
            ast::NodeKind::On(on) => self.on(on),
            ast::NodeKind::Send(call) => match self.send(call) {
                Some((event, arguments)) => (NodeKind::Send(event), arguments, vec![]),
                None => Parts::default(),
            },
            ast::NodeKind::Finally(body, cleanup) => {
                let kind = NodeKind::Finally { is_slow: cleanup.limit.is_some() };
                (kind, vec![], vec![self.body(body), self.cleanup(cleanup)])
            }
        };
        Node { kind, exprs, children, span: syntax.span, head: syntax.head }
    }

    fn wait_times(&mut self, shortest: &ast::Expr, longest: Option<&ast::Expr>) -> Vec<Expr> {
        let times: Vec<Expr> =
            [shortest].into_iter().chain(longest).map(|time| self.expect(time, Type::Duration)).collect();
        if let [from, to] = &times[..]
            && from.as_constant().zip(to.as_constant()).is_some_and(|(from, to)| int(from) > int(to))
        {
            let finding = Finding::new(Code::InvalidValue, from.span.to(to.span), "this range is empty");
            self.report(finding.help("write the shorter time first"));
        }
        times
    }

    fn parallel(&mut self, needed: Option<&ast::Expr>, children: usize) -> NodeKind {
        let Some(syntax) = needed else { return NodeKind::Parallel(children) };
        match self.constant(syntax, Type::Int, "the count of a `parallel`").map(int) {
            Some(needed) if (1..=children as i64).contains(&needed) => {
                return NodeKind::Parallel(needed as usize);
            }
            Some(needed) => {
                let message =
                    format!("this `parallel` cannot wait for {needed} of {}", count(children, "node"));
                let help = format!(
                    "the count is how many children must succeed: write 1 to {children}, or leave it out for all"
                );
                self.report(Finding::new(Code::InvalidValue, syntax.span, message).help(help));
            }
            None => {}
        }
        NodeKind::Error
    }

    fn scored_arms(&mut self, arms: &[(ast::Expr, ast::Block)]) -> (Vec<Expr>, Vec<Node>) {
        arms.iter().map(|(score, block)| (self.expect(score, Type::Float), self.body(block))).unzip()
    }

    fn margin(&mut self, syntax: &ast::Expr) -> Expr {
        let margin = self.expect(syntax, Type::Float);
        if margin.as_constant().is_some_and(|margin| float(margin) < 0.0) {
            let finding = Finding::new(Code::InvalidValue, margin.span, "a margin cannot be negative");
            return self
                .fail(finding.help("it is the lead that another arm needs to take over, such as `0.1`"));
        }
        margin
    }
}
