//! Their leaves and decorators, and the way to all other nodes.

use super::Writer;
use super::code::{Body, answer, block, blocks, call, chain, composite, line};
use super::expr::{Level, Value};
use super::guards::{Skip, with_notes_of};
use crate::front::ir::show_duration;
use crate::tools::import::xml::survey::rounds;
use crate::tools::import::xml::tree::{Expr, Kind, Loop, Node, Script, Status};
use crate::tools::import::xml::ty::Type;

impl Writer<'_> {
    /// The node without its guards and hooks.
    pub fn core(&mut self, node: &Node, skip: &Skip) -> Body {
        self.place = node.span;
        let child = || &node.children[node.children.len() - 1];
        match node.kind {
            Kind::Call => self.call(node),
            Kind::Subtree { tree, .. } => self.subtree(node, tree, skip),
            Kind::Answer(status) => vec![answer(status == Status::Success)],
            Kind::Script => {
                let (script, mut body) = (&node.operands[0], self.assignments(&node.operands[0]));
                body.extend(script.value.as_ref().map(|_| self.test(script).node()));
                if body.is_empty() { vec![answer(true)] } else { body }
            }
            Kind::Sleep => self.sleep(&node.operands[0]),
            Kind::Delay => {
                if node.operands[0].constant().is_some_and(|msec| msec <= 0) {
                    self.not_exact(
                        node.span,
                        "this does not wait, where theirs mostly waits for the next tick",
                    );
                }
                chain([self.sleep(&node.operands[0]), self.node(child(), skip)])
            }
            Kind::Timeout => self.timeout(&node.operands[0], child(), skip),
            Kind::Inverter => match child().plain_test() {
                Some(test) => with_notes_of(&node.children, vec![self.test(test).not().node()]),
                None => vec![block("invert", self.node(child(), &skip.inverted()))],
            },
            Kind::Force(succeeds) => self.passing_skip(node, skip, [true, succeeds], |writer, skip| {
                let optional = block("optional", writer.node(child(), skip));
                [optional].into_iter().chain((!succeeds).then(|| answer(false))).collect()
            }),
            Kind::KeepRunningUntilFailure => vec![block("repeat", self.node(child(), &Skip::SUCCEED))],
            Kind::Loop(kind) => self.rounds(node, kind, skip),
            Kind::Each { if_empty } => self.each(node, if_empty, skip),
            Kind::RunOnce { then_skips } => self.run_once(node, then_skips, skip),
            Kind::Precondition { otherwise, follows } => self.precondition(node, otherwise, follows, skip),
            Kind::Updated { otherwise } => self.updated(node, otherwise, skip),
            Kind::Composite(composite) => self.composite(node, composite, skip),
            Kind::Parallel => self.parallel(node),
            Kind::ParallelAll => self.parallel_all(node),
            Kind::IfThenElse | Kind::WhileDoElse => self.branches(node, skip),
            Kind::Switch => self.switch(node, skip),
            Kind::TryCatch { catches_halt } => self.try_catch(node, catches_halt),
            Kind::GoalUpdater => self.goal_updater(node, skip),
            Kind::RoundRobin { wraps } => self.round_robin(node, wraps),
            Kind::PersistentSequence => self.persistent_sequence(node),
            Kind::Controller(helper) => self.controller(node, helper, skip),
            Kind::PathLongerOnApproach => self.path_longer_on_approach(node, skip),
        }
    }

    /// A child that its parent may halt.
    pub fn haltable(&mut self, child: &Node, skip: &Skip) -> Body {
        self.context.may_be_halted = true;
        self.node(child, skip)
    }

    /// Version 4 has the whole tree ticked again at once, which shows where a node above does more than wait for this.
    pub fn warn_of_extra_tick(&mut self, node: &Node, between: &str) {
        if self.context.is_beside_others || self.context.is_under_test {
            self.not_exact(
                node.span,
                format!("theirs has the nodes and tests around it ticked once more between {between}"),
            );
        }
    }

    /// The key, if the user has declared it as a `duration`.
    fn declared_time(&mut self, msec: &Script) -> Option<Value> {
        let Some(Expr::Key(key)) = &msec.value else { return None };
        Some(self.key(key)).filter(|key| key.ty == Type::Duration)
    }

    fn sleep(&mut self, msec: &Script) -> Body {
        let time = match msec.constant() {
            Some(msec) => duration(msec),
            None => self
                .declared_time(msec)
                .unwrap_or_else(|| {
                    Value::atom(
                        format!("{} * 1ms", self.operand(msec).within(Level::Product)),
                        Type::Duration,
                    )
                })
                .head(),
        };
        vec![line(format!("wait {time}"))]
    }

    fn timeout(&mut self, msec: &Script, child: &Node, skip: &Skip) -> Body {
        let limit = match msec.constant() {
            Some(..=0) => return self.node(child, skip),
            Some(msec) => duration(msec),
            None => match self.declared_time(msec) {
                Some(time) => time.head(),
                None => format!("{}({})", self.helper("time_limit"), self.operand(msec).text),
            },
        };
        if self.context.is_beside_others && child.traits.runs {
            self.not_exact(
                msec.span,
                "the child is halted when a tick next comes here, where theirs is halted between ticks",
            );
        }
        vec![block(format!("timeout {limit}"), self.haltable(child, skip))]
    }

    fn rounds(&mut self, node: &Node, kind: Loop, skip: &Skip) -> Body {
        let repeats = matches!(kind, Loop::Repeat { .. });
        if let (Loop::Retry { .. }, Some(-1), Some(test)) =
            (kind, node.operands[0].constant(), node.children[0].plain_test())
        {
            return with_notes_of(
                &node.children,
                vec![line(format!("wait until {}", self.test(test).head()))],
            );
        }
        let head = format!("eager {}{}", if repeats { "repeat" } else { "retry" }, self.count(node, kind));
        if matches!(kind, Loop::Repeat { yields: true } | Loop::Retry { yields: true })
            && rounds(node).is_none_or(|count| count > 1)
        {
            self.warn_of_extra_tick(node, "rounds");
        }
        // A skip ends the loop, so it is the answer that does.
        self.passing_skip(node, skip, [!repeats; 2], |writer, skip| {
            let body = writer.node(&node.children[0], skip);
            let recovery = node
                .children
                .get(1)
                .map(|recovery| ("recover".to_owned(), writer.node(recovery, &Skip::FAIL)));
            vec![blocks([(head, body)].into_iter().chain(recovery))]
        })
    }

    /// What follows `repeat` or `retry`.
    fn count(&mut self, node: &Node, kind: Loop) -> String {
        const WAITS: &str =
            "a round that ends in the tick in which it began is followed on the next tick, not at once";
        let written = &node.operands[0];
        match rounds(node) {
            Some(count) if !node.traits.is_paced => format!(" {}", count.max(0)),
            Some(count) => {
                self.not_exact(node.span, format!("with so many rounds, {WAITS}"));
                format!(" {}", self.local("var", "many", &Type::Int, Some(count.to_string())))
            }
            None if written.constant().is_some() => {
                self.not_exact(node.span, format!("with no count, {WAITS}"));
                String::new()
            }
            None => {
                self.not_exact(node.span, format!("the count is read once, on entry, and {WAITS}"));
                match (kind, self.operand(written)) {
                    (Loop::Recovery, retries) => format!(" 1 + {}", retries.within(Level::Product)),
                    (_, count) => format!(" {}({})", self.helper("rounds"), count.text),
                }
            }
        }
    }

    fn each(&mut self, node: &Node, if_empty: Status, skip: &Skip) -> Body {
        let ending = skip.for_status(if_empty).map_or_else(|| vec![line("wait")], |skip| skip.body());
        let (takes, child) = node.children.split_at(node.children.len() - 1);
        let body = self.node(&child[0], &Skip::SUCCEED);
        if let [pop] = takes {
            self.guessed(
                node.span,
                format!("the queue is the host's, and `{}` takes its next element or fails", pop.id),
            );
            let next = self.call(pop);
            return vec![self.helper_call("Loop", [("next", next), ("body", body), ("if_empty", ending)])];
        }
        let Some(first) = node.operands.first() else { return ending };
        let key = first.assignments.first().map(|(key, _)| self.key(key));
        let elements: Vec<String> = (node.operands.iter())
            .map(|element| match (&key, element.assignments.first()) {
                (Some(key), Some((_, value))) => self.expression(value, &key.ty).text,
                _ => self.operand(element).text,
            })
            .collect();
        let name = if key.is_some() { self.naming.local(self.tree, "element") } else { "_".to_owned() };
        let writing = key.map(|key| line(format!("{} = {name}", key.text))).into_iter().collect();
        let round = chain([writing, body, vec![line(self.helper("next_tick"))]]);
        let each = block(format!("for {name} in [{}]", elements.join(", ")), round);
        if skip.for_status(if_empty).is_some_and(|skip| skip.is_just(true)) {
            vec![each]
        } else {
            chain([vec![each], ending])
        }
    }

    fn run_once(&mut self, node: &Node, then_skips: bool, skip: &Skip) -> Body {
        let body = self.folded(node, &node.children[0], skip.succeeds);
        vec![match then_skips {
            false => call(self.helper("run_once_and_remember"), Vec::new(), [(None, body)]),
            true if skip.is_just(true) => call(self.helper("RunOnce"), Vec::new(), [(None, body)]),
            true => self.helper_call("run_once_then", [("later", skip.body()), ("body", body)]),
        }]
    }

    fn precondition(&mut self, node: &Node, otherwise: Status, follows: bool, skip: &Skip) -> Body {
        let (script, child) = (&node.operands[0], &node.children[0]);
        let (first, test) = (self.assignments(script), self.test(script));
        if follows {
            let body = self.haltable(child, skip);
            return match skip.for_status(otherwise) {
                Some(otherwise) => otherwise.except_while(&test, body),
                None => vec![composite(
                    "reactive sequence",
                    [vec![line(format!("wait until {}", test.head()))], body],
                )],
            };
        }
        if child.traits.runs && self.context.may_be_halted || child.traits.skips {
            self.not_exact(
                node.span,
                "this is tested on every entry, where theirs is not after its child was halted or skipped",
            );
        }
        let body = self.node(child, skip);
        match skip.for_status(otherwise) {
            Some(otherwise) => chain([first, otherwise.unless(test, body)]),
            None if first.is_empty() => chain([vec![line(format!("wait until {}", test.head()))], body]),
            None => chain([vec![block("retry", chain([first, vec![test.node()]]))], body]),
        }
    }

    fn updated(&mut self, node: &Node, otherwise: Status, skip: &Skip) -> Body {
        let entry = self.operand(&node.operands[0]);
        let seen = self.local("keep var", &format!("seen_{}", entry.text), &entry.ty, None);
        let has_changed = Value::atom(seen.clone(), entry.ty.clone()).compared("!=", &entry);
        let child = node.children.first().map(|child| self.node(child, skip)).unwrap_or_default();
        let body = chain([vec![line(format!("{seen} = {}", entry.text))], child]);
        match skip.for_status(otherwise) {
            Some(otherwise) => otherwise.unless(has_changed, body),
            None => chain([vec![line(format!("wait until {}", has_changed.head()))], body]),
        }
    }
}

fn duration(msec: i64) -> String {
    // A century is as good as for ever, and fits.
    const MOST: i64 = 100 * 365 * 24 * 3_600_000;
    show_duration(msec.clamp(0, MOST) * 1_000_000)
}
