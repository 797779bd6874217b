//! The steps of one test.

use std::collections::VecDeque;
use std::time::Duration;

use super::failure::{self, Mismatch};
use super::script::{self, Script, ScriptedAnswer};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::base::diagnostic::Finding;
use crate::front::ir::{ExpectedEvent, Phase, Probe, Program, Test, TestStep, TestStepKind};
use crate::host::Behavior;
use crate::host::trace::Observer;
use crate::runtime::Agent;

pub struct Runner<'a> {
    program: &'a Program,
    test: &'a Test,
    /// The first values of the extra variables of `tree`.
    constants: &'a [Word],
    /// What the test runs.
    tree: &'a Behavior<Script>,
    /// The test's expressions.
    probes: &'a Behavior<Script>,
    agent: Agent,
    script: Script,
    observer: Option<&'a mut dyn Observer>,
}

impl<'a> Runner<'a> {
    pub fn new(
        test: &'a Test,
        constants: &'a [Word],
        tree: &'a Behavior<Script>,
        probes: &'a Behavior<Script>,
        observer: Option<&'a mut dyn Observer>,
    ) -> Runner<'a> {
        let (program, agent) = (&tree.compiled.program, tree.spawn(test.seed));
        Runner {
            program,
            test,
            constants,
            tree,
            probes,
            agent,
            script: Script::new(program.clone()),
            observer,
        }
    }

    /// Stops at the first step that fails.
    pub fn run(mut self) -> Result<(), Finding> {
        self.set_constants();
        self.test.steps.iter().try_for_each(|step| self.step(step))
    }

    fn set_constants(&mut self) {
        for (variable, &value) in (self.program.variables.len()..).zip(self.constants) {
            self.set(variable, value);
        }
    }

    fn set(&mut self, variable: usize, value: Word) {
        let compiled = &self.tree.compiled;
        self.agent.words_mut(compiled.id)[usize::from(compiled.plan.globals[variable])] = value;
    }

    fn step(&mut self, step: &TestStep) -> Result<(), Finding> {
        self.script.events.clear();
        match &step.kind {
            TestStepKind::GivenAnswers(action, answers) => {
                let mut scripted = VecDeque::new();
                for answer in answers {
                    let output = |&(position, probe)| Ok((position, self.needed(probe)?));
                    let outputs = answer.outputs.iter().map(output).collect::<Result<_, Finding>>()?;
                    scripted.push_back(ScriptedAnswer { status: answer.status, outputs });
                }
                self.script.answers.insert(*action, scripted);
            }
            TestStepKind::GivenInput { input, arguments, value } => {
                let arguments = arguments.as_ref().map(|probes| self.all_needed(probes)).transpose()?;
                let value = self.needed(*value)?;
                self.script.set_input(*input, arguments, value);
            }
            TestStepKind::GivenVariable(id, value) => {
                let value = self.needed(*value)?;
                self.set(id.index(), value);
            }
            TestStepKind::Tick { time, answer, events } => {
                let status = self.tick(Duration::from_nanos(*time as u64));
                return self.compare(step, answer.map(|expected| (expected, status)), events.as_deref());
            }
            TestStepKind::Halt(events) | TestStepKind::Reset(events) => {
                self.halt();
                if let TestStepKind::Reset(_) = step.kind {
                    self.tree.reset(&mut self.agent, &mut self.script);
                    self.set_constants();
                }
                return self.compare(step, None, events.as_deref());
            }
            TestStepKind::Expect { claim, sides, is_equality } => {
                if self.needed(*claim)? == 0 {
                    let sides = match *sides {
                        Some(sides @ [left, right]) => {
                            let values = self.all_needed(&sides)?;
                            Some([
                                (&self.test.probes[left], values[0]),
                                (&self.test.probes[right], values[1]),
                            ])
                        }
                        None => None,
                    };
                    return Err(failure::false_claim(self.program, self.test, step, sides, *is_equality));
                }
            }
        }
        Ok(())
    }

    /// `answers` is the one expected, and the one given.
    fn compare(
        &mut self,
        step: &TestStep,
        answers: Option<(Status, Status)>,
        expected: Option<&[ExpectedEvent]>,
    ) -> Result<(), Finding> {
        let actual = std::mem::take(&mut self.script.events);
        let agreements = expected
            .unwrap_or_default()
            .iter()
            .zip(&actual)
            .map(|(expected, actual)| self.agree(expected, actual))
            .collect::<Result<Vec<bool>, _>>()?;
        let events_agree =
            expected.is_none_or(|expected| expected.len() == actual.len() && !agreements.contains(&false));
        if events_agree && answers.is_none_or(|(expected, given)| expected == given) {
            return Ok(());
        }
        Err(Mismatch {
            program: self.program,
            test: self.test,
            step,
            answers,
            expected,
            actual: &actual,
            agreements: &agreements,
        }
        .explain())
    }

    fn agree(&mut self, expected: &ExpectedEvent, actual: &script::Event) -> Result<bool, Finding> {
        let arguments = expected.arguments.as_ref().map(|probes| self.all_needed(probes)).transpose()?;
        Ok(expected.action == actual.action
            && expected.phase.map_or(actual.phase != Phase::Halt, |phase| phase == actual.phase)
            && arguments.is_none_or(|arguments| {
                self.script.comparable(expected.action, arguments) == actual.arguments
            }))
    }

    fn all_needed(&mut self, probes: &[Probe]) -> Result<Vec<Word>, Finding> {
        probes.iter().map(|&probe| self.needed(probe)).collect()
    }

    /// The test fails if there is no value.
    fn needed(&mut self, probe: Probe) -> Result<Word, Finding> {
        self.value(probe).ok_or_else(|| failure::no_value(self.test, self.test.probes[probe].span))
    }

    fn value(&mut self, probe: Probe) -> Option<Word> {
        let observer = self.observer.as_deref_mut().map(|observer| observer as _);
        self.probes.probe(probe, &self.agent, &mut self.script, observer)
    }

    fn tick(&mut self, step: Duration) -> Status {
        match &mut self.observer {
            Some(observer) => self.tree.tick_observed(&mut self.agent, &mut self.script, step, *observer),
            None => self.tree.tick(&mut self.agent, &mut self.script, step),
        }
    }

    fn halt(&mut self) {
        match &mut self.observer {
            Some(observer) => self.tree.halt_observed(&mut self.agent, &mut self.script, *observer),
            None => self.tree.halt(&mut self.agent, &mut self.script),
        }
    }
}
