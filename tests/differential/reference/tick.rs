//! What each node does when it is ticked.

use std::cell::Cell;

use btlang::Status::{self, Failure, Running, Success};

use super::Turn;
use super::instance::{Instance, Memory, What};
use crate::ast::*;

impl<'a> Turn<'a, '_> {
    pub fn tick(&mut self, node: &Instance<'a>) -> Status {
        self.agent.record.ticked.extend(node.id);
        if node.is_held_back.replace(false) {
            node.is_running.set(false);
        }
        let mut answer = Failure;
        if node.is_running.get() || self.enter(node).is_some() {
            let parent = self.note_form(node);
            answer = match node.what {
                _ if node.has_stopping_child()
                    && let Some(answer) = self.wait_for_children(node) =>
                {
                    answer
                }
                What::Body | What::Call(..) => self.in_turn(node, Success),
                What::Node(kind) => self.answer(node, kind),
                What::SlowCleanup(_) => self.slow_cleanup(node),
            };
            self.parent = parent;
        }
        if node.is_held_back.get() {
            answer = Running;
        }
        node.is_running.set(answer == Running);
        answer
    }

    /// Nothing if it needs what has no value, or is held back.
    fn enter(&mut self, node: &Instance<'a>) -> Option<()> {
        let scope = &node.scope;
        let order = (0..node.children.len()).collect();
        let mut memory = Memory { entered_at: self.agent.clock, order, ..Memory::default() };
        match node.what {
            What::Call(tree, arguments) => self.bind(node, tree, arguments)?,
            What::Node(Kind::Decorator(Decorator::RestartWhen, ..)) => {}
            // It is a tree, and so this is a parameter.
            What::Node(Kind::Decorator(Decorator::Every, Some(time), _)) => {
                let period = Cell::new(Value::Absent);
                self.assign(node, &period, None, time, scope)?;
                let Value::Duration(period) = period.get() else { panic!("`{time}` is not a duration") };
                memory.amount = Some(period);
            }
            What::Node(
                Kind::Wait(amount, None)
                | Kind::Decorator(_, Some(amount), _)
                | Kind::Rounds { count: Some(amount), .. },
            ) => memory.amount = Some(self.whole(amount, scope)?),
            What::SlowCleanup(limit) => memory.amount = Some(self.whole(limit, scope).unwrap_or(0)),
            What::Node(Kind::On(event, names, _)) => {
                for ((name, _), value) in names.iter().zip(self.agent.queues.take(event)?) {
                    if name != "_" {
                        node.children[0].scope.variable(name).set(value);
                    }
                }
            }
            What::Node(Kind::For { remembers, each, .. }) => {
                memory.amount = Some(self.list(&each.list, scope)?.len() as i64);
                if !remembers {
                    node.place.set(0);
                }
            }
            What::Node(Kind::Wait(shortest, Some(longest))) => {
                let (shortest, longest) = (self.whole(shortest, scope)?, self.whole(longest, scope)?);
                memory.amount = Some(self.agent.dice.between(shortest, longest));
            }
            What::Node(Kind::Composite(Composite::RandomSequence | Composite::RandomSelector, _)) => {
                self.agent.dice.shuffle(&mut memory.order);
            }
            What::Node(Kind::Random(arms)) => {
                let weights: Vec<f64> =
                    arms.iter().map(|(weight, _)| self.float(weight, scope).unwrap_or(0.0)).collect();
                memory.order = Vec::from_iter(self.agent.dice.weighted(&weights));
            }
            _ => {}
        }
        node.memory.replace(memory);
        Some(())
    }

    fn answer(&mut self, node: &Instance<'a>, kind: &'a Kind) -> Status {
        use Composite::*;
        let (scope, count) = (&node.scope, node.children.len());
        let running_until = |is_done| if is_done { Success } else { Running };
        match kind {
            Kind::Call(name, arguments) => self.act(node, name, arguments),
            Kind::Send(event, arguments) => self.send(event, arguments, scope).is_some().into(),
            Kind::Condition(condition) => self.is_true(condition, scope).into(),
            Kind::Assign(name, operator, value) => {
                self.assign(node, scope.variable(name), *operator, value, scope).is_some().into()
            }
            Kind::Succeed => Success,
            Kind::Fail => Failure,
            Kind::WaitForEver => Running,
            Kind::Wait(..) => running_until(self.has_time_passed(node)),
            Kind::WaitUntil(condition) => running_until(self.is_true(condition, scope)),
            Kind::Composite(Sequence | RandomSequence, _) => self.in_turn(node, Success),
            Kind::Composite(Selector | RandomSelector, _) | Kind::Random(_) => self.in_turn(node, Failure),
            Kind::Composite(ReactiveSequence, _) => self.reactive(node, 0..count, Success, false),
            Kind::Composite(ReactiveSelector, _) => self.reactive(node, 0..count, Failure, false),
            Kind::Composite(Priority, _) => self.reactive(node, 0..count, Failure, true),
            Kind::Utility { margin, arms } => {
                self.reactive(node, self.ranking(node, margin, arms), Failure, true)
            }
            Kind::Parallel(needed, _) => {
                let needed = needed.unwrap_or(count);
                self.parallel(node, needed, count - needed + 1)
            }
            Kind::Race(_) => self.parallel(node, 1, 1),
            Kind::Guard { follows, condition, .. } => {
                let kept = node.running_child().filter(|_| !follows);
                let branch = kept.unwrap_or_else(|| usize::from(!self.is_true(condition, scope)));
                self.halt_children(node, Some(branch));
                if node.has_stopping_child() {
                    return Running;
                }
                node.children.get(branch).map_or((!follows).into(), |child| self.tick(child))
            }
            Kind::Match { subject, margin, arms } => {
                let Some(value) = self.subject(node, subject, margin) else {
                    self.halt_children(node, None);
                    return if node.has_stopping_child() { Running } else { Failure };
                };
                let arm =
                    arms.iter().position(|(patterns, _)| patterns.is_empty() || patterns.contains(&value));
                self.halt_children(node, arm);
                if node.has_stopping_child() { Running } else { self.tick(&node.children[arm.unwrap()]) }
            }
            Kind::Composite(MemorySequence, _) => self.memory_sequence(node),
            Kind::Composite(Pipeline, _) => self.pipeline(node),
            Kind::On(..) => self.tick(&node.children[0]),
            Kind::For { each, .. } => self.for_each(node, each).unwrap_or(Failure),
            Kind::Rounds { retries, is_eager, count, .. } => {
                self.rounds(node, (!retries).into(), *is_eager, count)
            }
            Kind::Decorator(decorator, amount, _) => self.decorate(node, *decorator, amount),
            Kind::SlowFinally(..) => self.slow_finally(node),
            Kind::Finally(..) => {
                let answer = self.tick(&node.children[0]);
                if answer != Running {
                    self.clean_up(node);
                }
                answer
            }
        }
    }

    fn subject(&self, node: &Instance<'a>, subject: &'a Expr, margin: &'a Option<Expr>) -> Option<Value> {
        let (Expr::Call(_, arguments), Some(margin)) = (subject, margin) else {
            return self.value(subject, &node.scope);
        };
        let outcome = &mut node.memory.borrow_mut().outcome;
        let held = outcome.map(|Exact(held)| (held, self.float(margin, &node.scope).unwrap_or(0.0)));
        let (level, alarmed) =
            (self.float(&arguments[0], &node.scope)?, self.value(&arguments[1], &node.scope)?);
        Some(outcome.insert(Exact(self.feel(level, alarmed == Value::Bool(true), held))).0)
    }

    fn decorate(&mut self, node: &Instance<'a>, decorator: Decorator, amount: &'a Option<Expr>) -> Status {
        let (body, is_entered) = (&node.children[0], !node.is_running.get());
        let is_cooling = node.cooling.get().is_some_and(|(since, length)| self.agent.clock - since < length);
        match decorator {
            Decorator::Every => self.every(node),
            Decorator::Once if node.place.get() > 0 => Success,
            Decorator::RestartWhen
                if !is_entered && amount.iter().all(|it| self.is_true(it, &node.scope)) =>
            {
                self.halt(body);
                if body.is_stopping.get() { Running } else { self.tick(body) }
            }
            Decorator::Timeout if !is_entered && self.has_time_passed(node) => {
                self.halt(body);
                self.once_stopped(node, Failure)
            }
            Decorator::Cooldown if is_cooling => Failure,
            _ => match (decorator, self.tick(body)) {
                (Decorator::Invert, Success) => Failure,
                (Decorator::Invert | Decorator::Optional, Failure) => Success,
                (Decorator::Cooldown, Success) => {
                    self.begin_cooling(node);
                    Success
                }
                (Decorator::Once, Success) => {
                    node.place.set(1);
                    Success
                }
                (_, answer) => answer,
            },
        }
    }

    pub fn has_time_passed(&self, node: &Instance) -> bool {
        let memory = node.memory.borrow();
        self.agent.clock - memory.entered_at >= memory.amount.unwrap()
    }

    pub fn begin_cooling(&self, node: &Instance) {
        node.cooling.set(Some((self.agent.clock, node.memory.borrow().amount.unwrap())));
    }
}
