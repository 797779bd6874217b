//! What each node does when it is ticked, and when it is halted.

use std::cell::Cell;

use btlang::Status::{self, Failure, Running, Success};

use super::Turn;
use super::expr::binary;
use super::instance::{Instance, Memory, Scope, What, passed};
use super::reading::{Uses, first_values};
use crate::ast::*;
use crate::world::{ACTIONS, Action, Phase};

fn action_named(name: &str) -> &'static Action {
    ACTIONS.into_iter().find(|action| action.name == name).unwrap()
}

impl<'a> Turn<'a, '_> {
    pub fn tick(&mut self, node: &Instance<'a>) -> Status {
        self.agent.ticked.extend(node.id);
        if !node.is_running.get() && self.enter(node).is_none() {
            return Failure;
        }
        let answer = match node.what {
            What::Body | What::Call(..) => self.in_turn(node, Success),
            What::Node(kind) => self.answer(node, kind),
        };
        node.is_running.set(answer == Running);
        answer
    }

    pub fn halt(&mut self, node: &Instance<'a>) {
        if !node.is_running.replace(false) {
            return;
        }
        self.halt_children(node, None);
        match node.what {
            What::Node(Kind::Call(name, _)) if action_named(name).hears_halts => {
                self.world.halt(action_named(name), node.memory.borrow().ticket);
            }
            What::Node(Kind::Decorator(Decorator::Cooldown, ..)) => self.begin_cooling(node),
            What::Node(Kind::Finally(..)) => self.clean_up(node),
            _ => {}
        }
    }

    fn halt_children(&mut self, node: &Instance<'a>, except: Option<usize>) {
        let others = node.children.iter().enumerate().filter(|(index, _)| Some(*index) != except);
        others.for_each(|(_, child)| self.halt(child));
    }

    /// Nothing if it needs what has no value.
    fn enter(&mut self, node: &Instance<'a>) -> Option<()> {
        let scope = &node.scope;
        let order = (0..node.children.len()).collect();
        let mut memory = Memory { entered_at: self.agent.clock, order, ..Memory::default() };
        match node.what {
            What::Call(tree, arguments) => self.bind(node, tree, arguments)?,
            What::Node(Kind::Wait(time, None) | Kind::Decorator(_, Some(time), _)) => {
                memory.amount = Some(self.whole(time, scope)?);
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

    fn bind(&mut self, call: &Instance<'a>, tree: &'a Tree, arguments: &'a [Argument]) -> Option<()> {
        for parameter in &tree.parameters {
            if let (Role::Out(ty), Some(Passed::Discard)) =
                (parameter.role, passed(arguments, &parameter.name))
            {
                call.children[0].scope.variable(&parameter.name).set(ty.default_value());
            }
        }
        let first_values = first_values(call, tree, arguments);
        for (_, argument, scope) in &first_values[..first_values.len() - tree.locals.len()] {
            self.value(argument, scope)?;
        }
        first_values
            .into_iter()
            .try_for_each(|(variable, value, scope)| self.assign(variable, None, value, scope))
    }

    fn assign(
        &mut self,
        variable: &Cell<Value>,
        operator: Option<Operator>,
        value: &'a Expr,
        scope: &Scope<'a>,
    ) -> Option<()> {
        self.value(value, scope)?;
        let mut uses = Uses { writes: vec![variable], reads: Vec::new() };
        self.agent.note_reads(value, scope, &mut uses);
        for branch in self.displaced.clone() {
            let mut cleanups = Uses::default();
            self.agent.note_cleanups(&branch, &mut cleanups);
            if uses.clash_with(&cleanups) {
                self.displaced.clear();
                self.halt(&branch);
            }
        }
        let value = self.value(value, scope)?;
        variable.set(operator.map_or(value, |operator| binary(operator, variable.get(), value)));
        Some(())
    }

    fn answer(&mut self, node: &Instance<'a>, kind: &'a Kind) -> Status {
        use Composite::*;
        let (scope, count) = (&node.scope, node.children.len());
        let running_until = |is_done| if is_done { Success } else { Running };
        match kind {
            Kind::Call(name, arguments) => self.act(node, action_named(name), arguments),
            Kind::Condition(condition) => self.is_true(condition, scope).into(),
            Kind::Assign(name, operator, value) => {
                self.assign(scope.variable(name), *operator, value, scope).is_some().into()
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
                node.children.get(branch).map_or((!follows).into(), |child| self.tick(child))
            }
            Kind::Match { subject, margin, arms } => {
                let Some(value) = self.subject(node, subject, margin) else {
                    self.halt_children(node, None);
                    return Failure;
                };
                let arm =
                    arms.iter().position(|(patterns, _)| patterns.is_empty() || patterns.contains(&value));
                self.halt_children(node, arm);
                self.tick(&node.children[arm.unwrap()])
            }
            Kind::Decorator(decorator, ..) => self.decorate(node, *decorator),
            Kind::Finally(..) => {
                let answer = self.tick(&node.children[0]);
                if answer != Running {
                    self.clean_up(node);
                }
                answer
            }
        }
    }

    fn act(&mut self, node: &Instance<'a>, action: &'static Action, arguments: &'a [Argument]) -> Status {
        let passed =
            || action.parameters.iter().map(|(name, role)| (passed(arguments, name).unwrap(), *role));
        let accepted = |turn: &Self| {
            let value = |passed: (&'a Passed, Role)| match passed {
                // Rust's durations are never negative.
                (Passed::Expr(expr), Role::Value(Type::Duration)) => {
                    Some(Value::Duration(turn.whole(expr, &node.scope)?.max(0)))
                }
                (Passed::Expr(expr), _) => turn.value(expr, &node.scope),
                (Passed::Variable(name), _) => Some(node.scope.variable(name).get()),
                (Passed::Discard, Role::Out(ty)) => Some(ty.default_value()),
                _ => panic!("an action takes no block"),
            };
            let values: Vec<Value> = passed().map(value).collect::<Option<_>>()?;
            match (action.name, &values[..]) {
                ("go", [Value::Place(None), _]) | ("pay", [Value::Int(..0 | 256..)]) => None,
                _ => Some(values),
            }
        };
        if accepted(self).is_some() {
            std::mem::take(&mut self.displaced).iter().for_each(|child| self.halt(child));
        }
        let Some(mut values) = accepted(self) else {
            self.halt(node);
            return Failure;
        };
        let phase = if node.is_running.get() { Phase::Resume } else { Phase::Start };
        let answer = self.world.act(action, phase, &mut node.memory.borrow_mut().ticket, &mut values);
        for ((passed, _), value) in passed().zip(values) {
            if let Passed::Variable(name) = passed {
                node.scope.variable(name).set(value);
            }
        }
        answer
    }

    fn in_turn(&mut self, node: &Instance<'a>, goes_on: Status) -> Status {
        let order = &mut node.memory.borrow_mut().order;
        while let Some(&next) = order.first() {
            let answer = self.tick(&node.children[next]);
            if answer != goes_on {
                return answer;
            }
            order.remove(0);
        }
        goes_on
    }

    fn reactive(
        &mut self,
        node: &Instance<'a>,
        order: impl IntoIterator<Item = usize>,
        goes_on: Status,
        preempts: bool,
    ) -> Status {
        let running = node.running_child();
        for index in order {
            let outer = self.displaced.len();
            let displaced = running.filter(|&running| preempts && running != index);
            let displaced = displaced.map(|running| node.children[running].clone());
            self.displaced.extend(displaced.filter(|child| child.is_running.get()));
            let answer = self.tick(&node.children[index]);
            self.displaced.truncate(outer);
            if answer != goes_on {
                self.halt_children(node, Some(index));
                return answer;
            }
        }
        goes_on
    }

    fn ranking(&self, node: &Instance<'a>, margin: &'a Option<Expr>, arms: &'a [(Expr, Body)]) -> Vec<usize> {
        let mut scores: Vec<f64> =
            arms.iter().map(|(score, _)| self.float(score, &node.scope).unwrap_or(f64::NAN)).collect();
        let mut order: Vec<usize> = (0..arms.len()).collect();
        if let (Some(margin), Some(running)) = (margin, node.running_child()) {
            scores[running] += self.float(margin, &node.scope).unwrap_or(0.0);
            order[..=running].rotate_right(1);
        }
        let score = |arm: usize| Some(scores[arm]).filter(|score| !score.is_nan());
        order.sort_by(|&a, &b| score(b).partial_cmp(&score(a)).unwrap());
        order
    }

    fn parallel(&mut self, node: &Instance<'a>, to_succeed: usize, to_fail: usize) -> Status {
        let finished = &mut node.memory.borrow_mut().finished;
        for (index, child) in node.children.iter().enumerate() {
            if finished.iter().any(|(done, _)| *done == index) {
                continue;
            }
            let answer = self.tick(child);
            finished.extend((answer != Running).then_some((index, answer)));
            let alike = finished.iter().filter(|(_, own)| *own == answer).count();
            if alike == if answer == Success { to_succeed } else { to_fail } {
                self.halt_children(node, None);
                return answer;
            }
        }
        Running
    }

    fn subject(&self, node: &Instance<'a>, subject: &'a Expr, margin: &'a Option<Expr>) -> Option<Value> {
        let (Expr::Call(_, arguments), Some(margin)) = (subject, margin) else {
            return self.value(subject, &node.scope);
        };
        let outcome = &mut node.memory.borrow_mut().outcome;
        let held = outcome.map(|held| (held, self.float(margin, &node.scope).unwrap_or(0.0)));
        let (level, alarmed) =
            (self.float(&arguments[0], &node.scope)?, self.value(&arguments[1], &node.scope)?);
        Some(*outcome.insert(self.feel(level, alarmed == Value::Bool(true), held)))
    }

    fn decorate(&mut self, node: &Instance<'a>, decorator: Decorator) -> Status {
        let (body, is_entered) = (&node.children[0], !node.is_running.get());
        let is_cooling = node.cooling.get().is_some_and(|(since, length)| self.agent.clock - since < length);
        match decorator {
            Decorator::Repeat => self.rounds(node, Success),
            Decorator::Retry => self.rounds(node, Failure),
            Decorator::Timeout if !is_entered && self.has_time_passed(node) => {
                self.halt(body);
                Failure
            }
            Decorator::Cooldown if is_cooling => Failure,
            _ => match (decorator, self.tick(body)) {
                (Decorator::Invert, Success) => Failure,
                (Decorator::Invert | Decorator::Optional, Failure) => Success,
                (Decorator::Cooldown, Success) => {
                    self.begin_cooling(node);
                    Success
                }
                (_, answer) => answer,
            },
        }
    }

    fn rounds(&mut self, node: &Instance<'a>, counted: Status) -> Status {
        let left = &mut node.memory.borrow_mut().amount;
        if left.is_some_and(|left| left <= 0) {
            return counted;
        }
        let answer = self.tick(&node.children[0]);
        if answer != counted {
            return answer;
        }
        *left = left.map(|left| left - 1);
        if *left == Some(0) { counted } else { Running }
    }

    fn has_time_passed(&self, node: &Instance) -> bool {
        let memory = node.memory.borrow();
        self.agent.clock - memory.entered_at >= memory.amount.unwrap()
    }

    fn begin_cooling(&self, node: &Instance) {
        node.cooling.set(Some((self.agent.clock, node.memory.borrow().amount.unwrap())));
    }

    fn clean_up(&mut self, node: &Instance<'a>) {
        for step in &node.children[1].children {
            self.tick(step);
            self.halt(step);
        }
    }
}
