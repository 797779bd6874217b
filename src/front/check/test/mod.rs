//! The steps of `test` blocks.

mod expect;
mod given;

use super::declare::named;
use super::flow::Flow;
use super::scope::{Entry, Namespace, Symbol};
use super::unknown::Wanted;
use super::{Checker, Frame};
use crate::base::Status;
use crate::base::arithmetic::int;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::FileId;
use crate::front::ir::{
    ExpectedEvent, Expr, Id, Leaf, Local, Phase, Probe, Role, Test, TestStep, TestStepKind, Type,
};
use crate::front::syntax::ast::{self, Name, Reference, StepKind};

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
            for step in &syntax.steps {
                let kind = self.step(&step.kind, &mut test);
                test.steps.extend(kind.map(|kind| TestStep { kind, span: step.span }));
            }
            let size = test
                .probes
                .iter()
                .filter_map(|probe| self.measure_alone(probe))
                .map(|measure| measure.size)
                .sum::<u64>();
            if size > crate::base::limits::EXPANDED_SIZE * 10 {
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
            sound.push(
                test.run.as_ref().is_some_and(|node| self.measure_test(node)) && !self.has_errors_since(mark),
            );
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

    fn step(&mut self, step: &StepKind, test: &mut Test) -> Option<TestStepKind> {
        match step {
            StepKind::Run(block) => test.run = Some(self.body(block)),
            StepKind::Seed(seed) => test.seed = self.constant(seed, Type::Int, "a seed")?,
            StepKind::Given { target, values } => return self.given(target, values, test),
            StepKind::Tick { time, answer, events } => {
                let events = self.events(events.as_deref(), test);
                let time = time.as_ref().map_or(Some(0), |time| self.time_step(time))?;
                return Some(TestStepKind::Tick { time, answer: answer.as_ref().and_then(status), events });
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

    fn time_step(&mut self, syntax: &ast::Expr) -> Option<i64> {
        let time = int(self.constant(syntax, Type::Duration, "a tick's time step")?);
        if time < 0 {
            self.report(
                Finding::new(Code::InvalidValue, syntax.span, "a time step cannot be negative")
                    .help("a clock only goes forward"),
            );
        }
        Some(time)
    }

    fn declared(&mut self, name: &Name, wanted: Wanted) -> Option<Entry> {
        let Some(found) = self.scope.lookup(self.frame.file, Namespace::Declarations, &name.text) else {
            self.unknown(name, wanted);
            return None;
        };
        Some(self.settle(found, name)).filter(|entry| entry.symbol != Symbol::Broken)
    }

    /// The arguments that a test sees: defaults filled in, and `out` parameters left out.
    fn visible_arguments(&mut self, leaf: Id<Leaf>, call: &Reference, test: &mut Test) -> Vec<Probe> {
        let leaf = &self.program.leaves[leaf];
        let parameters: Vec<Local> =
            leaf.parameters.iter().filter(|parameter| parameter.role != Role::Out).cloned().collect();
        self.arguments(call, &parameters, Some(leaf.name.span))
            .exprs
            .into_iter()
            .map(|argument| probe(test, argument))
            .collect()
    }

    fn events(&mut self, events: Option<&[ast::Event]>, test: &mut Test) -> Option<Vec<ExpectedEvent>> {
        Some(events?.iter().filter_map(|event| self.event(event, test)).collect())
    }

    fn event(&mut self, event: &ast::Event, test: &mut Test) -> Option<ExpectedEvent> {
        let name = &event.action.name;
        let entry = self.declared(name, Wanted::Action)?;
        let Symbol::Action(action) = entry.symbol else {
            let finding = Finding::new(
                Code::Type,
                name.span,
                format!("`{}` is {}, not an action", name.text, entry.symbol.noun()),
            );
            self.report(
                finding
                    .also(entry.span, "declared here")
                    .help("the list holds only what the host is asked to do: leave this out"),
            );
            return None;
        };
        let phase = event.phase.as_ref().map(|phase| match phase.text.as_str() {
            "start" => Phase::Start,
            "resume" => Phase::Resume,
            _ => Phase::Halt,
        });
        let has_arguments = event.action.arguments.as_ref().is_some_and(|arguments| !arguments.is_empty());
        if has_arguments && phase == Some(Phase::Halt) {
            let finding = Finding::new(Code::Arguments, event.span, "a halt has no arguments");
            self.report(finding.help(format!("write `halt {}`", name.text)));
        }
        let arguments = has_arguments.then(|| self.visible_arguments(action, &event.action, test));
        Some(ExpectedEvent { phase, action, arguments, span: event.span })
    }
}

fn checks_something(step: &StepKind) -> bool {
    match step {
        StepKind::Run(_) | StepKind::Seed(_) | StepKind::Given { .. } => false,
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
