//! What tokens alone cannot tell, since most keywords can be names too: `wait -1`, but `speed - 1`.

use foldhash::HashMap;

use crate::base::source::Span;
use crate::front::syntax::ast::{
    Block, DeclarationKind, Expr, ExprKind, File, LineKind, NodeKind, Reference, StepKind,
};
use crate::front::syntax::token::Token;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// A `-` with no left side.
    Negation,
    /// A `(` that groups, and calls nothing.
    Group,
    /// What follows the `then` or `else` of an `if` expression, the `then` of a `whenever`, or the `where` or `by` of a `best`.
    Outcome,
    /// What follows a `[` that takes an element.
    Index,
    /// The `finally` of a `do`.
    Cleanup,
}

/// A bit for each role, by where its token starts.
#[derive(Default)]
pub struct Roles(HashMap<u32, u8>);

impl Roles {
    pub fn of(file: &File) -> Roles {
        let mut roles = Roles::default();
        for declaration in &file.declarations {
            roles.exprs(declaration.parameters.iter().flat_map(|parameter| &parameter.default));
            roles.declaration(&declaration.kind);
        }
        roles.exprs(file.sets.iter().map(|set| &set.value));
        file.tests.iter().flat_map(|test| &test.steps).for_each(|step| roles.step(&step.kind));
        file.proofs.iter().flat_map(|proof| &proof.lines).for_each(|line| roles.line(&line.kind));
        roles
    }

    pub fn has(&self, token: Token, role: Role) -> bool {
        self.0.get(&token.start).is_some_and(|bits| bits & (1 << role as u8) != 0)
    }

    fn mark(&mut self, span: Span, role: Role) {
        *self.0.entry(span.start).or_default() |= 1 << role as u8;
    }

    fn declaration(&mut self, kind: &DeclarationKind) {
        use DeclarationKind::*;
        match kind {
            Action | Input | Condition | HostType | Enum(_) | Broken(_) | Tree(None) => {}
            Const(value) | Let(value) | Var(value) => self.expr(value),
            Setting { value, range } => self.exprs(range.as_deref().into_iter().flatten().chain([value])),
            Event { capacity, lifetime } => self.exprs(capacity.iter().chain(lifetime)),
            Tree(Some(tree)) => {
                self.exprs(tree.locals.iter().map(|local| &local.value));
                self.block(&tree.body);
            }
            Scale(scale) => {
                self.exprs([&scale.low, &scale.high]);
                scale.terms.iter().flat_map(|(_, shape)| shape).for_each(|shape| self.reference(shape));
            }
            Rules(table) => {
                self.exprs(table.options.iter().map(|(_, value)| value));
                self.exprs(table.rules.iter().flat_map(|rule| &rule.weight));
                let outcomes = table.rules.iter().flat_map(|rule| &rule.outcomes).chain(&table.otherwise);
                self.exprs(outcomes.map(|outcome| &outcome.value));
            }
        }
    }

    fn step(&mut self, kind: &StepKind) {
        if let StepKind::Tick { events, .. } | StepKind::Halt(events) | StepKind::Reset(events) = kind {
            events.iter().flatten().flat_map(|event| &event.action).for_each(|call| self.reference(call));
        }
        match kind {
            StepKind::Halt(_) | StepKind::Reset(_) => {}
            StepKind::Run(block) => self.block(block),
            StepKind::Seed(seed) => self.expr(seed),
            StepKind::Given { target, values } => {
                self.exprs(values.iter().flat_map(|it| it.after.iter().chain([&it.value])).chain([target]))
            }
            StepKind::Send(call) => self.reference(call),
            StepKind::Tick { time, .. } => self.exprs(time),
            StepKind::Expect { claim, tolerance } => self.exprs(tolerance.iter().chain([claim])),
        }
    }

    fn line(&mut self, kind: &LineKind) {
        use LineKind::*;
        match kind {
            Run(block) => self.block(block),
            Tick(value) | Assume(value) | Always(value) | Possibly(value) => self.expr(value),
            Whenever { trigger, response, within } => {
                self.mark(response.span, Role::Outcome);
                self.exprs([trigger, response, within]);
            }
        }
    }

    fn block(&mut self, block: &Block) {
        block.nodes.iter().for_each(|node| self.node(&node.kind));
    }

    fn node(&mut self, kind: &NodeKind) {
        use NodeKind::*;
        match kind {
            Succeed | Fail | WaitForever => {}
            Leaf(value) | Assign { value, .. } | WaitUntil(value) => self.expr(value),
            Wait(least, most) => self.exprs(most.as_deref().into_iter().chain([least])),
            Composite(_, body) | Race(body) | Pipeline(body) => self.block(body),
            Rounds(rounds) => {
                self.headed(&rounds.count, &rounds.body);
                rounds.recovery.iter().for_each(|body| self.block(body));
            }
            RestartWhen(condition, body) => self.headed([&**condition], body),
            On(on) => self.block(&on.body),
            Send(call) => self.reference(call),
            For(each) => self.headed([&each.list], &each.body),
            Parallel(amount, body) | Decorator(_, amount, body) => self.headed(amount.as_deref(), body),
            Utility { margin, arms } => {
                self.exprs(margin.as_deref());
                arms.iter().for_each(|(score, body)| self.headed([score], body));
            }
            Random(arms) => arms.iter().for_each(|(weight, body)| self.headed([weight], body)),
            Choice { branches, otherwise } => {
                branches.iter().for_each(|branch| self.headed([&branch.condition], &branch.body));
                otherwise.iter().for_each(|body| self.block(body));
            }
            Match { subject, margin, arms } => {
                self.exprs(margin.as_deref().into_iter().chain([&**subject]));
                arms.iter().for_each(|(patterns, body)| self.headed(patterns, body));
            }
            Finally(body, cleanup) => {
                self.mark(cleanup.span, Role::Cleanup);
                self.block(body);
                self.headed(&cleanup.limit, &cleanup.block);
            }
        }
    }

    fn headed<'a>(&mut self, head: impl IntoIterator<Item = &'a Expr>, body: &Block) {
        self.exprs(head);
        self.block(body);
    }

    fn exprs<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &Expr) {
        use ExprKind::*;
        match &expr.kind {
            Number | Bool(_) | String(_) | None | Wildcard | Member(_) | Hedged(_) => {}
            Pick(pick) => self.reference(&pick.0),
            Block(block) => self.block(block),
            Reference(reference) => self.reference(reference),
            List(elements) => self.exprs(elements),
            Index(parts) => {
                self.mark(parts[1].span, Role::Index);
                self.exprs(&**parts);
            }
            Best(best) => {
                self.expr(&best.list);
                for part in best.filter.iter().chain([&best.score]) {
                    self.mark(part.span, Role::Outcome);
                    self.expr(part);
                }
            }
            Not(inner) => self.expr(inner),
            Parens(inner) => {
                self.mark(expr.span, Role::Group);
                self.expr(inner);
            }
            Negate(inner) => {
                self.mark(expr.span, Role::Negation);
                self.expr(inner);
            }
            Chain(first, rest) => self.exprs(rest.iter().map(|(_, operand)| operand).chain([&**first])),
            If(branches, otherwise) => {
                self.exprs(branches.iter().map(|(condition, _)| condition));
                for outcome in branches.iter().map(|(_, outcome)| outcome).chain([&**otherwise]) {
                    self.mark(outcome.span, Role::Outcome);
                    self.expr(outcome);
                }
            }
        }
    }

    fn reference(&mut self, reference: &Reference) {
        self.exprs(reference.arguments.iter().flatten().map(|argument| &argument.value));
        self.exprs(reference.block.as_deref());
    }
}
