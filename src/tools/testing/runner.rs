//! The steps of one test.

use std::collections::VecDeque;
use std::time::Duration;

use super::by_arguments::Wanted;
use super::failure::{self, Mismatch};
use super::matching::{self, Listed};
use super::script::{Script, ScriptedAnswer, comparable};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::front::ir::{Event, Expected, Given, Id, Pattern, Probe, Program, Test, TestStep, TestStepKind};
use crate::host::Behavior;
use crate::host::behavior::Compiled;
use crate::host::trace::Observer;
use crate::runtime::{Agent, UNSEEN};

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
    audience: &'a mut dyn Audience,
}

/// Whoever looks on.
pub trait Audience {
    /// Before the first step.
    fn meet(&mut self, _tree: &Compiled, _probes: &Compiled) {}

    fn observer(&mut self, occasion: Occasion) -> Option<&mut dyn Observer>;
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only recordings tell steps apart"))]
pub enum Occasion {
    /// A halt, or one of a step's ticks, counted from 1.
    Step { span: Span, round: u64, of: u64, now: Duration },
    /// Of an `expect`.
    Claim { span: Span, now: Duration },
    /// Any other expression of the test.
    Value,
}

impl<'a> Runner<'a> {
    pub fn new(
        test: &'a Test,
        constants: &'a [Word],
        tree: &'a Behavior<Script>,
        probes: &'a Behavior<Script>,
        audience: &'a mut dyn Audience,
    ) -> Runner<'a> {
        let (program, agent) = (&tree.compiled.program, tree.spawn(test.seed));
        Runner { program, test, constants, tree, probes, agent, script: Script::default(), audience }
    }

    /// Stops at the first step that fails.
    pub fn run(mut self) -> Result<(), Finding> {
        self.audience.meet(&self.tree.compiled, &self.probes.compiled);
        self.set_constants();
        self.test.steps.iter().try_for_each(|step| self.step(step))
    }

    /// The agent and the script as the steps leave them.
    #[cfg(feature = "tools")]
    pub fn prepare(mut self) -> Result<(Agent, Script), Finding> {
        self.test.steps.iter().try_for_each(|step| self.step(step))?;
        Ok((self.agent, self.script))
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
        let now = self.agent.now();
        let occasion = |round, of| Occasion::Step { span: step.span, round, of, now };
        match &step.kind {
            TestStepKind::GivenAnswers { action, arguments, answers } => {
                let mut scripted = VecDeque::new();
                for answer in answers {
                    let output = |&(position, probe)| Ok((position, self.needed(probe)?));
                    let outputs = answer.outputs.iter().map(output).collect::<Result<_, Finding>>()?;
                    scripted.push_back(ScriptedAnswer {
                        status: answer.status,
                        outputs,
                        delay: answer.delay,
                    });
                }
                let wanted = self.wanted(arguments.as_deref())?;
                self.script.answers.entry(*action).or_default().insert(wanted, scripted);
            }
            TestStepKind::GivenInput { input, arguments, value } => {
                let wanted = self.wanted(arguments.as_deref())?;
                let values = match value {
                    Given::Values(probes) => self.all_needed(probes)?.into(),
                    Given::ConstantList(elements) => elements.clone(),
                };
                self.script.inputs.entry(*input).or_default().insert(wanted, values);
            }
            TestStepKind::Send(event, values) => {
                let values = self.all_needed(values)?;
                self.send(*event, &values);
            }
            TestStepKind::GivenVariable(id, value) => {
                let value = self.needed(*value)?;
                self.set(id.index(), value);
            }
            TestStepKind::Tick { stops, time, times, answer, events } => {
                let mut status = Status::Running;
                for round in 1..=*times {
                    status = self.tick(*stops, *time, occasion(round, *times));
                    if events.is_none() && *times > 1 {
                        self.script.events.clear();
                    }
                }
                return self.compare(step, answer.map(|expected| (expected, status)), events.as_deref());
            }
            TestStepKind::Halt(events) | TestStepKind::Reset(events) => {
                self.halt(occasion(1, 1));
                if let TestStepKind::Reset(_) = step.kind {
                    self.tree.reset(&mut self.agent, &mut self.script);
                    self.set_constants();
                }
                return self.compare(step, None, events.as_deref());
            }
            TestStepKind::Expect { claim, sides, is_equality } => {
                if self.value(*claim, Occasion::Claim { span: step.span, now })? == 0 {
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
        expected: Option<&[Expected]>,
    ) -> Result<(), Finding> {
        let actual = std::mem::take(&mut self.script.events);
        let listed =
            expected.unwrap_or_default().iter().map(|it| self.listed(it)).collect::<Result<Vec<_>, _>>()?;
        let most = matching::most_calls(&listed);
        if expected.is_some() && actual.len() > most {
            return Err(failure::too_many_events(self.test, step, most));
        }
        let parting = expected.and_then(|_| matching::parting(&listed, &actual));
        if parting.is_none() && answers.is_none_or(|(expected, given)| expected == given) {
            return Ok(());
        }
        let Runner { program, test, .. } = *self;
        Err(Mismatch { program, test, step, answers, expected, listed: &listed, actual: &actual, parting }
            .explain())
    }

    fn listed(&mut self, expected: &Expected) -> Result<Listed, Finding> {
        let Some(call) = &expected.call else { return Ok(Listed::AnyNumber) };
        Ok(Listed::Call {
            phase: call.phase,
            action: call.action,
            arguments: self.wanted(call.arguments.as_deref())?,
        })
    }

    fn wanted(&mut self, patterns: Option<&[Pattern]>) -> Result<Option<Vec<Wanted>>, Finding> {
        let wanted = |pattern: &Pattern| match *pattern {
            Pattern::Any => Ok(None),
            Pattern::Absent => Ok(Some(None)),
            Pattern::Is(probe) => Ok(Some(Some(comparable(self.needed(probe)?, self.test.probes[probe].ty)))),
        };
        patterns.map(|patterns| patterns.iter().map(wanted).collect()).transpose()
    }

    /// In a test, every value is one word.
    fn send(&mut self, event: Id<Event>, values: &[Word]) {
        let compiled = &self.tree.compiled;
        if let Some((_, queue)) = compiled.plan.queue(event) {
            let words = self.agent.words_mut(compiled.id);
            let (place, _) = queue.push(words, UNSEEN);
            words[place].copy_from_slice(values);
        }
    }

    fn all_needed(&mut self, probes: &[Probe]) -> Result<Vec<Word>, Finding> {
        probes.iter().map(|&probe| self.needed(probe)).collect()
    }

    fn needed(&mut self, probe: Probe) -> Result<Word, Finding> {
        self.value(probe, Occasion::Value)
    }

    /// The test fails if there is none.
    fn value(&mut self, probe: Probe, occasion: Occasion) -> Result<Word, Finding> {
        let value = self.probes.probe(probe, &self.agent, &mut self.script, self.audience.observer(occasion));
        value.ok_or_else(|| failure::no_value(self.test, self.test.probes[probe].span))
    }

    fn tick(&mut self, stops: bool, nanoseconds: i64, occasion: Occasion) -> Status {
        self.script.now = (self.agent.now().as_nanos() as i64).saturating_add(nanoseconds);
        self.script.activity.begin_tick();
        let step = Duration::from_nanos(nanoseconds as u64);
        let Runner { tree, agent, script, audience, .. } = self;
        match audience.observer(occasion) {
            Some(observer) if stops => tree.stop_observed(agent, script, step, observer),
            Some(observer) => tree.tick_observed(agent, script, step, observer),
            None if stops => tree.stop(agent, script, step),
            None => tree.tick(agent, script, step),
        }
    }

    fn halt(&mut self, occasion: Occasion) {
        self.script.activity.begin_tick();
        match self.audience.observer(occasion) {
            Some(observer) => self.tree.halt_observed(&mut self.agent, &mut self.script, observer),
            None => self.tree.halt(&mut self.agent, &mut self.script),
        }
    }
}
