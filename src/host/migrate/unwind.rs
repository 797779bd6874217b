//! Halts part of a saved agent, with neither its program nor a world.
//!
//! Whatever needs the world is unknown: an input, and an action's `out` argument. So is a list, and an edited table.
//! So is all that is worked out from those. The steps may be forged, and any that make no sense are unknown too.

use std::collections::HashSet;

use super::cleanup::{Number, Step, Term, Variable};
use super::state::{Description, Kept, NodeIndex, Progress, State, Waiting};
use super::value::Value;
use super::{CleanupAction, DroppedAction};
use crate::base::arithmetic::{Binary, Comparison, Word};
use crate::base::edges::Edges;
use crate::host::behavior::Compiled;

type Known = Option<Value<'static>>;

pub struct Unwinder<'a> {
    old: &'a Description,
    /// For its tables, which a save knows only by name and checksum.
    new: &'a Compiled,
    unknown: HashSet<Variable>,
    pub state: State<'static>,
    pub dropped_actions: Vec<DroppedAction>,
    pub cleanup_actions: Vec<CleanupAction>,
    pub skipped_assignments: Vec<String>,
    pub lost_cleanups: usize,
}

impl<'a> Unwinder<'a> {
    pub fn new(old: &'a Description, state: State<'static>, new: &'a Compiled) -> Unwinder<'a> {
        Unwinder {
            old,
            new,
            unknown: HashSet::new(),
            state,
            dropped_actions: Vec::new(),
            cleanup_actions: Vec::new(),
            skipped_assignments: Vec::new(),
            lost_cleanups: 0,
        }
    }

    /// Halts these running nodes, of which none is inside another. They start afresh, unless they were ending.
    pub fn halt(&mut self, nodes: &[NodeIndex]) {
        let (mut open, mut halted): (Vec<usize>, HashSet<NodeIndex>) = (Vec::new(), HashSet::new());
        for entry in 0..self.state.running.len() {
            let node = self.state.running[entry].0;
            // Each ends after all that is inside it.
            while let Some(last) =
                open.pop_if(|last| self.state.running[*last].0 != self.old.nodes[node as usize].parent)
            {
                self.end(last);
            }
            if nodes.binary_search(&node).is_ok() {
                open.push(entry);
                if self.old.is_ending(node, &self.state.running[entry].1) {
                    halted.insert(node);
                }
            } else if !open.is_empty() {
                open.push(entry);
                halted.insert(node);
            }
        }
        open.into_iter().rev().for_each(|entry| self.end(entry));
        self.state.running.retain(|(node, _)| !halted.contains(node));
    }

    fn end(&mut self, entry: usize) {
        let (node, progress) = &mut self.state.running[entry];
        let (node, Progress::GoesOn(kept)) = (*node, std::mem::replace(progress, Progress::Restarts)) else {
            return;
        };
        for kept in kept {
            match kept {
                Kept::Data(mut data, _) => {
                    data.resize(data.len().next_multiple_of(8), 0);
                    let name = self.old.nodes[node as usize].name.clone();
                    self.dropped_actions.push(DroppedAction { name, data });
                }
                Kept::Object(_) => {
                    let name = self.old.nodes[node as usize].name.clone();
                    self.dropped_actions.push(DroppedAction { name, data: Vec::new() });
                }
                Kept::CooldownLength(length @ 1..) => {
                    self.state
                        .lasting
                        .push((node, Kept::CooldownEnd(self.state.clock.saturating_add(length))));
                }
                Kept::Cleanup(Some(steps)) => steps.iter().for_each(|step| self.step(step)),
                Kept::SlowCleanup(cleanup) => {
                    cleanup.steps.iter().for_each(|step| self.step(step));
                    self.lost_cleanups += usize::from(cleanup.rest.is_some());
                }
                Kept::Cleanup(None) => self.lost_cleanups += 1,
                Kept::Deadline(_)
                | Kept::Rounds(_)
                | Kept::CooldownLength(_)
                | Kept::CooldownEnd(_)
                | Kept::Local(..)
                | Kept::Order { .. }
                | Kept::Finished { .. }
                | Kept::Held(_)
                | Kept::NextChild(_)
                | Kept::Index(_)
                | Kept::Length(_)
                | Kept::Stopping
                | Kept::Waits(_) => {}
            }
        }
    }

    fn step(&mut self, step: &Step) {
        let mut stack = Vec::new();
        for term in &step.terms {
            let first = stack.len().saturating_sub(operand_count(term));
            let value = self.term(term, &stack, &stack[first..]);
            stack.truncate(first);
            stack.push(value);
        }
        let value = match &step.action {
            Some(name) => {
                self.cleanup_actions.push(CleanupAction::new(name, stack, self.old, &self.state.objects));
                None
            }
            None => stack.pop().flatten(),
        };
        step.writes.iter().for_each(|variable| self.write(variable, value.clone()));
    }

    fn write(&mut self, variable: &Variable, value: Known) {
        let Some(place) = find(&mut self.state, variable) else { return };
        if let Some(value) = value {
            *place = value;
            self.unknown.remove(variable);
            return;
        }
        self.unknown.insert(variable.clone());
        self.skipped_assignments.push(match variable {
            Variable::Global(index) => self.old.variables[*index as usize].name.clone(),
            Variable::Local { call, name } => self.old.local_name(*call, name),
        });
    }

    fn term(&mut self, term: &Term, stack: &[Known], operands: &[Known]) -> Known {
        let word = |index: usize| operands.get(index)?.as_ref()?.plain_word();
        let settled_by = |answer: bool| {
            if operands.contains(&Some(Value::Bool(answer))) {
                return Some(Value::Bool(answer));
            }
            operands.iter().all(Option::is_some).then_some(Value::Bool(!answer))
        };
        match term {
            Term::Constant(value) => Some(value.clone()),
            Term::Now => Some(Value::Duration(self.state.clock)),
            Term::Read(variable) if self.unknown.contains(variable) => None,
            Term::Read(variable) => find(&mut self.state, variable).cloned(),
            Term::Copy(height) => stack.get(*height as usize)?.clone(),
            Term::Last(_) => operands.last()?.clone(),
            Term::Input { .. } | Term::List(_) | Term::Count | Term::Index | Term::Best => None,
            Term::Waiting(event) => Some(Value::Bool(!self.state.queues[self.place_of(event)?].is_empty())),
            Term::Send { event, .. } => {
                self.send(event, operands);
                None
            }
            Term::Table { name, checksum, f32s } => self.table(name, *checksum, f32s, operands),
            Term::Unary(operation, number) => Some(typed(operation.apply(word(0)?), *number)),
            Term::Binary(operation, number) => Some(typed(operation.apply(word(0)?, word(1)?), *number)),
            Term::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), _) => {
                let are_equal = operands.first()?.as_ref()? == operands.last()?.as_ref()?;
                Some(Value::Bool(are_equal == (*comparison == Comparison::Equal)))
            }
            Term::Compare(comparison, [left, right]) => {
                let meet = |is_f32, own, other| if is_f32 { Binary::Meet.apply(own, other) } else { own };
                let a = meet(*left, word(0)?, word(1)?);
                Some(Value::Bool(comparison.holds(a, meet(*right, word(1)?, a))))
            }
            Term::Not => Some(Value::Bool(word(0)? == 0)),
            Term::All(_) => settled_by(false),
            Term::Any(_) => settled_by(true),
            Term::If(_) => {
                for [condition, value] in operands.as_chunks().0 {
                    if *condition.as_ref()? == Value::Bool(true) {
                        return value.clone();
                    }
                }
                operands.last()?.clone()
            }
        }
    }

    fn send(&mut self, event: &str, values: &[Known]) {
        let Some(place) = self.place_of(event) else { return };
        let (declared, queue) = (&self.old.events[place], &mut self.state.queues[place]);
        match values.iter().cloned().collect::<Option<Vec<_>>>() {
            Some(values) if values.len() == declared.parameters.len() => {
                queue.push_back(Waiting { since: None, values });
                queue.drain(..queue.len().saturating_sub(declared.capacity as usize));
            }
            _ => self.skipped_assignments.push(format!("send {event}")),
        }
    }

    fn place_of(&self, event: &str) -> Option<usize> {
        self.old.events.iter().position(|it| it.name == event)
    }

    fn table(&self, name: &str, checksum: u32, f32s: &[bool], arguments: &[Known]) -> Known {
        let program = &*self.new.program;
        let (id, table) = (program.tables.iter())
            .find(|&(id, it)| it.title() == name && self.new.table_checksum(id) == checksum)?;
        if arguments.len() != table.parameters.len() {
            return None;
        }
        let word = |index: usize| {
            let word = arguments[index].as_ref()?.word(program, table.parameters[index].ty)?;
            Some(if f32s[index] { Edges::of(&table.rule_base.inputs[index]).snap(word) } else { word })
        };
        let words: Vec<Word> = (0..arguments.len()).map(word).collect::<Option<_>>()?;
        let result = program.engine(id).infer(&words)?;
        Some(Value::of(program, table.result, result).into_owned())
    }
}

fn find<'s>(state: &'s mut State<'static>, variable: &Variable) -> Option<&'s mut Value<'static>> {
    match variable {
        Variable::Global(index) => state.variables.get_mut(*index as usize),
        Variable::Local { call, name } => {
            let entry = state.entry_of(*call)?;
            let lasting = state.lasting.iter_mut().filter(|(node, _)| node == call).map(|(_, kept)| kept);
            for kept in state.running[entry].1.kept_mut().iter_mut().chain(lasting) {
                if let Kept::Local(own, value) = kept
                    && own == name
                {
                    return Some(value);
                }
            }
            None
        }
    }
}

fn operand_count(term: &Term) -> usize {
    match term {
        Term::Constant(_) | Term::Now | Term::Read(_) | Term::Copy(_) | Term::Waiting(_) => 0,
        Term::Unary(..) | Term::Not | Term::Count => 1,
        Term::Binary(..) | Term::Compare(..) | Term::Index => 2,
        Term::Best => 3,
        Term::Table { f32s, .. } => f32s.len(),
        Term::Input { arguments: count, .. }
        | Term::Send { values: count, .. }
        | Term::List(count)
        | Term::Last(count)
        | Term::All(count)
        | Term::Any(count)
        | Term::If(count) => *count as usize,
    }
}

fn typed(word: Word, number: Number) -> Value<'static> {
    match number {
        Number::Int => Value::Int(word as i64),
        Number::Float => Value::float(word),
        Number::Duration => Value::Duration(word as i64),
    }
}
