//! The host that a test scripts.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;

use super::Coverage;
use crate::base::Status;
use crate::base::arithmetic::{Word, float};
use crate::compile::Plan;
use crate::front::ir::{Id, Leaf, NodeKind, Phase, Program, Role, Type};
use crate::host::explain::Call;
use crate::runtime::{Code, Leaves, Note, Operand, Site};

/// Is told of each table call, and its result.
pub type TableListener<'a> = &'a mut dyn FnMut(Call, Option<Word>);

pub struct Script<'a> {
    program: &'a Program,
    plan: &'a Plan,
    code: &'a Code,
    /// The last of each repeats.
    pub answers: HashMap<Id<Leaf>, VecDeque<ScriptedAnswer>>,
    /// For certain arguments, or for all.
    inputs: HashMap<(Id<Leaf>, Option<Vec<Word>>), Word>,
    pub events: Vec<Event>,
    pub coverage: Option<&'a mut Coverage>,
    pub on_table: Option<TableListener<'a>>,
}

#[derive(Clone)]
pub struct ScriptedAnswer {
    pub status: Status,
    /// Values for `out` parameters, by position.
    pub outputs: Vec<(usize, Word)>,
}

pub struct Event {
    pub phase: Phase,
    pub action: Id<Leaf>,
    /// Without those that are `out`.
    pub arguments: Vec<Word>,
}

impl<'a> Script<'a> {
    pub fn new(program: &'a Program, plan: &'a Plan, code: &'a Code) -> Script<'a> {
        Script {
            program,
            plan,
            code,
            answers: HashMap::new(),
            inputs: HashMap::new(),
            events: Vec::new(),
            coverage: None,
            on_table: None,
        }
    }

    pub fn set_input(&mut self, input: Id<Leaf>, arguments: Option<Vec<Word>>, value: Word) {
        self.inputs.insert((input, arguments.map(|arguments| self.comparable(input, arguments))), value);
    }

    /// Arguments in a form in which equal values have equal bits.
    pub fn comparable(&self, leaf: Id<Leaf>, arguments: impl IntoIterator<Item = Word>) -> Vec<Word> {
        let visible =
            self.program.leaves[leaf].parameters.iter().filter(|parameter| parameter.role != Role::Out);
        let canonical = |(parameter, word): (&crate::front::ir::Local, Word)| match parameter.ty {
            Type::Float if float(word).is_nan() => f64::NAN.to_bits(),
            Type::Float => (float(word) + 0.0).to_bits(),
            _ => word,
        };
        visible.zip(arguments).map(canonical).collect()
    }

    fn arguments(&self, site: &Site, words: &[Word]) -> Vec<Word> {
        let leaf = Id::new(site.leaf);
        let paired = self.program.leaves[leaf].parameters.iter().zip(&site.arguments);
        self.comparable(
            leaf,
            paired
                .filter(|(parameter, _)| parameter.role != Role::Out)
                .map(|(_, argument)| argument.get(words)),
        )
    }
}

impl Leaves for Script<'_> {
    fn act(&mut self, site: usize, words: &mut [Word], resumes: bool) -> Status {
        let site = &self.code.actions[site];
        let (action, phase) = (Id::new(site.leaf), if resumes { Phase::Resume } else { Phase::Start });
        self.events.push(Event { phase, action, arguments: self.arguments(site, words) });
        let next = |answers: &mut VecDeque<ScriptedAnswer>| {
            if answers.len() > 1 { answers.pop_front() } else { answers.front().cloned() }
        };
        let Some(answer) = self.answers.get_mut(&action).and_then(next) else { return Status::Success };
        for (position, value) in answer.outputs {
            if let Operand::Slot(slot) = site.arguments[position] {
                words[usize::from(slot)] = value;
            }
        }
        answer.status
    }

    fn halt(&mut self, site: usize, _: &mut [Word]) {
        self.events.push(Event {
            phase: Phase::Halt,
            action: Id::new(self.code.actions[site].leaf),
            arguments: Vec::new(),
        });
    }

    fn read(&self, site: usize, words: &mut [Word]) -> Option<Word> {
        let site = &self.code.inputs[site];
        let given = |arguments| self.inputs.get(&(Id::new(site.leaf), arguments)).copied();
        Some(given(Some(self.arguments(site, words))).or_else(|| given(None)).unwrap_or_default())
    }

    fn sensors(&self) -> &[f32] {
        &[]
    }

    fn note(&mut self, note: Note, words: &[Word]) -> ControlFlow<()> {
        match note {
            Note::Entered(node) if !matches!(self.plan.nodes[node as usize].kind, NodeKind::Body) => self
                .coverage
                .iter_mut()
                .for_each(|coverage| _ = coverage.reached.insert(self.plan.nodes[node as usize].head)),
            Note::Inferred { table, arguments, result } => {
                let call = Call::new(self.program, table, &words[usize::from(arguments)..]);
                self.coverage.iter_mut().for_each(|coverage| coverage.note_call(call));
                self.on_table
                    .iter_mut()
                    .for_each(|listener| listener(call, result.map(|slot| words[usize::from(slot)])));
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}
