//! Runs `test` blocks: one more host, whose leaves follow a script.

mod failure;
mod script;

use std::collections::{HashSet, VecDeque};

use failure::Mismatch;
use script::{Script, ScriptedAnswer};

use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::base::diagnostic::{Diagnostics, Finding};
use crate::base::source::Span;
use crate::compile::{self, Plan, Target, Tracing};
use crate::front::ir::{self, ExpectedEvent, Phase, Probe, Test, TestStep, TestStepKind};
use crate::host::Program;
use crate::host::explain::Call;
use crate::runtime::{self, Code};

impl Program {
    /// Runs the `test` blocks of the file that was loaded, as `btc test` does, and says how many passed.
    /// Those of its imports are not run, so assert that there are some.
    ///
    /// ```
    /// let program = btlang::Program::parse(r#"
    ///     action knock
    ///     test "it tries twice" {
    ///         run retry 2 { knock }
    ///         given knock = failure
    ///         tick -> running [knock]
    ///         tick -> failure [knock]
    ///     }
    /// "#)?;
    /// assert_eq!(program.run_tests()?, 1);
    /// # Ok::<(), btlang::Diagnostics>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A diagnostic for each test that fails, with the code `test-failed`.
    pub fn run_tests(&self) -> Result<usize, Diagnostics> {
        let target = Target::scripted(&self.ir);
        let failures: Vec<Finding> =
            self.ir.tests.iter().filter_map(|test| run(&self.ir, test, &target, None).err()).collect();
        if failures.is_empty() {
            Ok(self.ir.tests.len())
        } else {
            Err(Diagnostics::new(failures, &self.ir.sources))
        }
    }
}

/// The heads of the nodes that tests have entered, the rules that have fired, and the `else`s that have answered.
#[derive(Default)]
pub struct Coverage {
    pub reached: HashSet<Span>,
}

impl Coverage {
    fn note_call(&mut self, call: Call) {
        let table = call.table();
        let mut fired = call.fired().map(|(rule, _)| table.rule_spans[rule]).peekable();
        let otherwise = table.otherwise.as_ref().filter(|_| fired.peek().is_none());
        self.reached.extend(fired.chain(otherwise.map(|otherwise| otherwise.span)));
    }
}

/// Stops at the first step that fails. `target` is [`Target::scripted`].
pub fn run(
    program: &ir::Program,
    test: &Test,
    target: &Target,
    coverage: Option<&mut Coverage>,
) -> Result<(), Finding> {
    let (plan, code) =
        build(program, test, target, if coverage.is_some() { Tracing::On } else { Tracing::Off })?;
    let mut runner = Runner::new(program, test, &plan, &code);
    runner.script.coverage = coverage.map(|coverage| &mut *coverage);
    test.steps.iter().try_for_each(|step| runner.step(step))
}

/// The value of an expression in a new agent, where every input has its type's default.
#[cfg(feature = "cli")]
pub fn evaluate(
    program: &ir::Program,
    expr: &ir::Expr,
    mut on_table: impl FnMut(Call, Option<Word>),
) -> Result<(Option<Word>, Plan), Finding> {
    let test = Test { probes: vec![expr.clone()], ..Test::default() };
    let (plan, code) = build(program, &test, &Target::scripted(program), Tracing::On)?;
    let mut runner = Runner::new(program, &test, &plan, &code);
    runner.script.on_table = Some(&mut on_table);
    Ok((runner.value(0), plan))
}

fn build(
    program: &ir::Program,
    test: &Test,
    target: &Target,
    tracing: Tracing,
) -> Result<(Plan, Code), Finding> {
    let mut plan = compile::expand_test(program, test);
    compile::lay_out(program, &mut plan, target)?;
    let code = compile::compile(program, &plan, target, tracing)?;
    Ok((plan, code))
}

struct Runner<'a> {
    program: &'a ir::Program,
    test: &'a Test,
    plan: &'a Plan,
    code: &'a Code,
    script: Script<'a>,
    words: Vec<Word>,
}

impl<'a> Runner<'a> {
    fn new(program: &'a ir::Program, test: &'a Test, plan: &'a Plan, code: &'a Code) -> Runner<'a> {
        let mut words = code.initial.clone();
        words[usize::from(runtime::SEED)] = test.seed;
        Runner { program, test, plan, code, script: Script::new(program, plan, code), words }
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
                self.words[usize::from(self.plan.globals[id.index()])] = value;
            }
            TestStepKind::Tick { time, answer, events } => {
                runtime::advance_clock(&mut self.words, *time);
                let status = self.run_from(runtime::resume_address(self.code, &self.words));
                return self.compare(step, answer.map(|expected| (expected, status)), events.as_deref());
            }
            TestStepKind::Halt(events) | TestStepKind::Reset(events) => {
                self.run_from(self.code.halt);
                if let TestStepKind::Reset(_) = step.kind {
                    runtime::renew(self.code, &mut self.words);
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
        let (start, result) = self.code.probes[probe];
        if start.is_some_and(|start| self.run_from(start) == Status::Failure) {
            return None;
        }
        Some(result.get(&self.words))
    }

    fn run_from(&mut self, start: runtime::Pc) -> Status {
        runtime::run(self.code, start, &mut self.words, &mut self.script)
    }
}
