//! The steps of `test` blocks.

use super::declare::named;
use super::flow::Flow;
use super::scope::{Entry, Namespace, Symbol};
use super::unknown::Wanted;
use super::{Checker, Frame};
use crate::Status;
use crate::arithmetic::{Binary, Comparison, Unary, int};
use crate::diagnostic::{Code, Finding};
use crate::ir::{
    Answer, ExpectedEvent, Expr, ExprKind, Id, Leaf, Local, Phase, Probe, Role, Step, Test, TestStep,
    TestStepKind, Type,
};
use crate::source::Span;
use crate::syntax::ast::{self, Name, Operator, Reference, StepKind};
use crate::words::{excerpt, nearest};

const ANSWERS: [(&str, Status); 3] =
    [("success", Status::Success), ("failure", Status::Failure), ("running", Status::Running)];

impl Checker<'_> {
    pub(super) fn check_tests(&mut self) {
        let mut sound = Vec::new();
        for syntax in &self.files[0].syntax.tests {
            let mark = self.findings.len();
            self.frame = Frame { file: 0, in_test: true, ..Frame::default() };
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
            if size > crate::limits::EXPANDED_SIZE * 10 {
                let finding = Finding::new(
                    Code::Limit,
                    test.name.span,
                    "this test's expressions expand to more than 10,000,000 terms",
                );
                self.report(finding.help("split it into several tests"));
            }
            sound.push(
                test.run.as_ref().is_some_and(|node| self.measure_test(node)) && !self.has_errors_since(mark),
            );
            self.program.tests.push(test);
        }
        let mut flow = Flow::new(&self.program, &self.measures, &mut self.findings, &mut self.flow);
        let runs = self
            .program
            .tests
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
        let Some(found) = self.scope.lookup(0, Namespace::Declarations, &name.text) else {
            self.unknown(name, wanted);
            return None;
        };
        Some(self.settle(found, name)).filter(|entry| entry.symbol != Symbol::Broken)
    }

    fn given(&mut self, target: &ast::Expr, values: &[ast::Expr], test: &mut Test) -> Option<TestStepKind> {
        let cannot = |span: Span, what: String| {
            Finding::new(Code::NotAssignable, span, format!("a test cannot set {what}"))
                .help("`given` scripts an action, an input or a top-level `var`")
        };
        let ast::ExprKind::Reference(target) = &target.kind else {
            self.report(cannot(target.span, "an enum member".into()));
            return None;
        };
        let entry = self.declared(&target.name, Wanted::Variable)?;
        let has_arguments = target.arguments.as_ref().is_some_and(|arguments| !arguments.is_empty());
        if let (Some(extra), Symbol::Input(_) | Symbol::Variable(_)) = (values.get(1), entry.symbol) {
            let finding = Finding::new(
                Code::Arguments,
                extra.span,
                format!("`{}` takes one value at a time", target.name.text),
            );
            self.report(
                finding.help("only an action has a list of answers; write another `given` after a `tick`"),
            );
        }
        match entry.symbol {
            Symbol::Action(_) if has_arguments => {
                let finding = Finding::new(
                    Code::Arguments,
                    target.name.span,
                    "an action's answers cannot depend on its arguments",
                );
                self.report(finding.help(format!(
                    "list them in the order of the calls: `given {} = failure, success`",
                    target.name.text
                )));
                None
            }
            Symbol::Action(action) => {
                let answers = values.iter().filter_map(|answer| self.answer(action, answer, test)).collect();
                Some(TestStepKind::GivenAnswers(action, answers))
            }
            Symbol::Input(input) => {
                let arguments = has_arguments.then(|| self.visible_arguments(input, target, test));
                let value = self.expect(&values[0], self.program.leaves[input].result?);
                Some(TestStepKind::GivenInput { input, arguments, value: probe(test, value) })
            }
            Symbol::Variable(id) => {
                self.arguments(target, &[], Some(entry.span));
                Some(TestStepKind::GivenVariable(
                    id,
                    probe(test, self.expect(&values[0], self.program.variables[id].ty)),
                ))
            }
            other => {
                let finding =
                    cannot(target.name.span, format!("`{}`, which is {}", target.name.text, other.noun()));
                self.report(finding.also(entry.span, "declared here"));
                None
            }
        }
    }

    /// `running`, or `success(spot: Place(1))`.
    fn answer(&mut self, action: Id<Leaf>, syntax: &ast::Expr, test: &mut Test) -> Option<Answer> {
        let reference =
            if let ast::ExprKind::Reference(reference) = &syntax.kind { Some(reference) } else { None };
        let Some((reference, status)) =
            reference.and_then(|reference| Some((reference, status(&reference.name)?)))
        else {
            let text = excerpt(self.text(syntax.span));
            let code = if reference.is_some() { Code::UnknownName } else { Code::Type };
            let finding = Finding::new(code, syntax.span, format!("`{text}` is not an answer of an action"));
            self.report(match nearest(&text, ANSWERS.map(|(word, _)| word)) {
                Some(meant) => finding.did_you_mean(meant),
                None => finding.help("write `success`, `failure` or `running`"),
            });
            return None;
        };
        let leaf = &self.program.leaves[action];
        let (positions, outs): (Vec<usize>, Vec<Local>) = (leaf.parameters.iter().cloned().enumerate())
            .filter(|(_, parameter)| parameter.role == Role::Out)
            .map(|(position, parameter)| {
                (position, Local { role: Role::Value, default: Some(0), ..parameter })
            })
            .unzip();
        let paired = self.pair_up(reference, &outs, Some(leaf.name.span));
        let given = positions
            .into_iter()
            .zip(&outs)
            .zip(paired)
            .filter_map(|((position, out), value)| Some((position, out, value?)));
        let outputs = given
            .map(|(position, out, value)| (position, probe(test, self.expect_for(value, out, true))))
            .collect();
        Some(Answer { status, outputs })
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

    fn expectation(
        &mut self,
        syntax: &ast::Expr,
        tolerance: Option<&ast::Expr>,
        test: &mut Test,
    ) -> TestStepKind {
        let (mut claim, is_equality) = match &syntax.kind {
            ast::ExprKind::Chain(left, rest)
                if (Operator::Equal as u8..=Operator::GreaterOrEqual as u8).contains(&(rest[0].0 as u8)) =>
            {
                (self.compare(rest[0].0, left, &rest[0].1, syntax.span), rest[0].0 == Operator::Equal)
            }
            _ => (self.expect(syntax, Type::Bool), false),
        };
        let sides = match (&claim.kind, &claim.operands[..]) {
            (ExprKind::Compare(_), [left, right]) => {
                Some([probe(test, left.clone()), probe(test, right.clone())])
            }
            _ => None,
        };
        if let Some(tolerance) = tolerance {
            claim = self.within(claim, is_equality, tolerance);
        }
        TestStepKind::Expect { claim: probe(test, claim), sides, is_equality }
    }

    /// `a == b or abs(a - b) <= tolerance`, so that equal infinities pass.
    fn within(&mut self, equality: Expr, is_equality: bool, tolerance: &ast::Expr) -> Expr {
        let span = equality.span;
        let (ty, steps, at_most) = match equality.operands.first().map_or(equality.ty, |side| side.ty) {
            Type::Error => return equality,
            Type::Duration if is_equality => (
                Type::Duration,
                [Step::Binary(Binary::SubtractInt), Step::Unary(Unary::AbsInt)],
                Comparison::LessOrEqualInt,
            ),
            Type::Int | Type::Float if is_equality => (
                Type::Float,
                [Step::Binary(Binary::SubtractFloat), Step::Unary(Unary::AbsFloat)],
                Comparison::LessOrEqualFloat,
            ),
            _ => {
                let finding = Finding::new(
                    Code::Type,
                    tolerance.span,
                    "`within` needs an `==` of numbers or durations before it",
                );
                return self.fail(finding.help("write it as `expect a == b within 0.01`"));
            }
        };
        let sides = equality.operands.iter().filter_map(|side| self.convert(side.clone(), ty).ok()).collect();
        let operands =
            vec![self.node_of(ExprKind::Chain(steps.into()), sides, ty, span), self.expect(tolerance, ty)];
        let is_near = self.node_of(ExprKind::Compare(at_most), operands, Type::Bool, span);
        self.node_of(ExprKind::Any, vec![equality, is_near], Type::Bool, span)
    }
}

fn status(name: &Name) -> Option<Status> {
    ANSWERS.iter().find(|(word, _)| *word == name.text).map(|&(_, status)| status)
}

fn probe(test: &mut Test, expr: Expr) -> Probe {
    test.probes.push(expr);
    test.probes.len() - 1
}
