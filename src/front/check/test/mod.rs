//! The steps of `test` blocks.

mod expect;
mod given;
mod listed;
mod stand_in;

use super::declare::named;
use super::flow::Flow;
use super::scope::{Entry, Namespace, Symbol};
use super::unknown::Wanted;
use super::{Checker, Frame};
use crate::base::Status;
use crate::base::arithmetic::int;
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::FileId;
use crate::base::words::thousands;
use crate::front::ir::{Expr, Given, Probe, Test, TestStep, TestStepKind, Type};
use crate::front::syntax::ast::{self, Name, StepKind};

const ANSWERS: [(&str, Status); 3] =
    [("success", Status::Success), ("failure", Status::Failure), ("running", Status::Running)];

impl Checker<'_> {
    pub(super) fn check_tests(&mut self, file: FileId) {
        let (first, mut sound) = (self.program.tests.len(), Vec::new());
        for syntax in &self.files[file as usize].syntax.tests {
            let mark = self.findings.len();
            self.frame = Frame { file, in_test: true, ..Frame::default() };
            let mut test = Test { name: named(&syntax.name), ..Test::default() };
            self.check_order(&syntax.steps);
            let mut has_ticked = false;
            for step in &syntax.steps {
                has_ticked |= matches!(step.kind, StepKind::Tick { .. });
                let kind = self.step(&step.kind, has_ticked, &mut test);
                test.steps.extend(kind.map(|kind| TestStep { kind, span: step.span }));
            }
            let size = test
                .probes
                .iter()
                .filter_map(|probe| self.measure_alone(probe))
                .map(|measure| measure.size)
                .sum::<u64>();
            if size > limits::EXPANDED_SIZE * 10 {
                let finding = Finding::new(
                    Code::Limit,
                    test.name.span,
                    "this test's expressions expand to more than 10,000,000 terms",
                );
                self.report(finding.help("split it into several tests"));
            }
            if !syntax.steps.iter().any(|step| checks_something(&step.kind)) && !self.has_errors_since(mark) {
                let finding = Finding::new(Code::ChecksNothing, test.name.span, "this test checks nothing");
                self.report(finding.label("it passes whatever happens").help(
                    "say what must happen, as in `tick -> success`, `tick [start open]` or `expect laps == 2`",
                ));
            }
            let size = test.run.as_ref().and_then(|node| self.measure_test(node, longest_given(&test)));
            self.check_repeated_ticks(&test, size.unwrap_or(0));
            // A scripted tree may answer what its body never would.
            sound.push(size.is_some() && test.stand_ins.trees.is_empty() && !self.has_errors_since(mark));
            self.program.tests.push(test);
        }
        let mut flow = Flow::new(&self.program, &self.measures, &mut self.findings, &mut self.flow);
        let runs = self.program.tests[first..]
            .iter()
            .zip(sound)
            .filter(|(_, is_sound)| *is_sound)
            .filter_map(|(test, _)| test.run.as_ref());
        runs.for_each(|node| flow.check_test(node));
    }

    /// `size` is the most work that one tick can take.
    fn check_repeated_ticks(&mut self, test: &Test, size: u64) {
        let added =
            |step: &TestStep| if let TestStepKind::Tick { times, .. } = step.kind { times - 1 } else { 0 };
        if test.steps.iter().map(added).sum::<u64>().saturating_mul(size) > limits::TEST_WORK {
            let most = thousands(limits::TEST_WORK / size);
            let message = format!(
                "this test repeats more ticks than the {most} that it may, for the size of its tree and lists"
            );
            self.report(Finding::new(Code::Limit, test.name.span, message).help("take fewer, longer steps"));
        }
    }

    /// `run` and `seed` come once, before anything is ticked.
    fn check_order(&mut self, steps: &[ast::Step]) {
        let first_tick = steps.iter().find(|step| matches!(step.kind, StepKind::Tick { .. }));
        let misplaced = |span, message: String| Finding::new(Code::Syntax, span, message);
        for (word, is_run) in [("run", true), ("seed", false)] {
            let mut found = steps.iter().filter(|step| {
                if is_run {
                    matches!(step.kind, StepKind::Run(_))
                } else {
                    matches!(step.kind, StepKind::Seed(_))
                }
            });
            match (found.next(), found.next(), first_tick) {
                (Some(first), Some(second), _) => {
                    let finding = misplaced(second.span, format!("a test has only one `{word}`"))
                        .also(first.span, "the first");
                    self.report(finding.help("start another test"));
                }
                (Some(step), _, Some(tick)) if tick.span < step.span => {
                    self.report(
                        misplaced(step.span, format!("`{word}` must come before the first `tick`"))
                            .help("move it up"),
                    );
                }
                (None, _, Some(tick)) if is_run => {
                    self.report(
                        misplaced(tick.span, "this test has nothing to tick".into())
                            .help("say what it runs first: `run main`"),
                    );
                }
                _ => {}
            }
        }
    }

    fn step(&mut self, step: &StepKind, has_ticked: bool, test: &mut Test) -> Option<TestStepKind> {
        match step {
            StepKind::Run(block) => test.run = Some(self.body(block)),
            StepKind::Seed(seed) => test.seed = self.constant(seed, Type::Int, "a seed")?,
            StepKind::Given { target, values } => return self.given(target, values, has_ticked, test),
            StepKind::Send(call) => {
                let (event, arguments) = self.send(call)?;
                return Some(TestStepKind::Send(
                    event,
                    arguments.into_iter().map(|it| probe(test, it)).collect(),
                ));
            }
            StepKind::Tick { stops, time, times, answer, events } => {
                let events = self.events(events.as_deref(), test);
                let time = time.as_ref().map_or(Some(0), |time| self.time_span(time, "a time step"))?;
                let times = times.as_ref().map_or(Some(1), |times| self.times(times))?;
                return Some(TestStepKind::Tick {
                    stops: *stops,
                    time,
                    times,
                    answer: answer.as_ref().and_then(status),
                    events,
                });
            }
            StepKind::Halt(events) => return Some(TestStepKind::Halt(self.events(events.as_deref(), test))),
            StepKind::Reset(events) => {
                return Some(TestStepKind::Reset(self.events(events.as_deref(), test)));
            }
            StepKind::Expect { claim, tolerance } => {
                return Some(self.expectation(claim, tolerance.as_ref(), test));
            }
        }
        None
    }

    fn times(&mut self, syntax: &ast::Expr) -> Option<u64> {
        let times = self.constant(syntax, Type::Int, "the count after `times`")?;
        if (1..=limits::STEP_TICKS).contains(&times) {
            return Some(times);
        }
        let code = if times == 0 { Code::InvalidValue } else { Code::Limit };
        let message = format!("the count after `times` must be from 1 to {}", thousands(limits::STEP_TICKS));
        self.report(Finding::new(code, syntax.span, message).help("for a long time, take longer steps"));
        None
    }

    pub(super) fn time_span(&mut self, syntax: &ast::Expr, what: &str) -> Option<i64> {
        let time = int(self.constant(syntax, Type::Duration, what)?);
        if time < 0 {
            self.report(
                Finding::new(Code::InvalidValue, syntax.span, format!("{what} cannot be negative"))
                    .help("a clock only goes forward"),
            );
        }
        Some(time)
    }

    pub(super) fn declared(&mut self, name: &Name, wanted: Wanted) -> Option<Entry> {
        let Some(found) = self.scope.lookup(self.frame.file, Namespace::Declarations, &name.text) else {
            self.unknown(name, wanted);
            return None;
        };
        Some(self.settle(found, name)).filter(|entry| entry.symbol != Symbol::Broken)
    }
}

/// Of its lists, or 1.
fn longest_given(test: &Test) -> u64 {
    let length = |step: &TestStep| match &step.kind {
        TestStepKind::GivenInput { value: Given::Values(values), .. } => values.len(),
        TestStepKind::GivenInput { value: Given::ConstantList(values), .. } => values.len(),
        _ => 1,
    };
    test.steps.iter().map(length).fold(1, usize::max) as u64
}

fn checks_something(step: &StepKind) -> bool {
    match step {
        StepKind::Run(_) | StepKind::Seed(_) | StepKind::Given { .. } | StepKind::Send(_) => false,
        StepKind::Tick { answer, events, .. } => answer.is_some() || events.is_some(),
        StepKind::Halt(events) | StepKind::Reset(events) => events.is_some(),
        StepKind::Expect { .. } => true,
    }
}

fn status(name: &Name) -> Option<Status> {
    ANSWERS.iter().find(|(word, _)| *word == name.text).map(|&(_, status)| status)
}

fn probe(test: &mut Test, expr: Expr) -> Probe {
    test.probes.push(expr);
    test.probes.len() - 1
}
