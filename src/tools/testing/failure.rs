//! Words for a step that failed: expected beside actual, and how the step would have to read.

use super::matching::{Listed, Parting};
use super::script::Event;
use crate::base::Status;
use crate::base::arithmetic::{Word, float};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{as_call, excerpt, thousands};
use crate::front::ir::{
    Expected, Expr, Phase, Program, Role, Test, TestStep, TestStepKind, Type, show_duration,
};

/// Events shown of one step.
const LISTED: usize = 200;

/// A `tick`, `stop`, `halt` or `reset` that went otherwise.
pub struct Mismatch<'a> {
    pub program: &'a Program,
    pub test: &'a Test,
    pub step: &'a TestStep,
    /// The one expected, and the one given.
    pub answers: Option<(Status, Status)>,
    pub expected: Option<&'a [Expected]>,
    /// One for each of those.
    pub listed: &'a [Listed],
    pub actual: &'a [Event],
    /// Nothing if only the answer is wrong.
    pub parting: Option<Parting>,
}

impl Mismatch<'_> {
    pub fn explain(&self) -> Finding {
        let expected = self.expected.unwrap_or_default();
        let written = |event: &Expected| excerpt(self.program.sources.text(event.span));
        let label = match (self.answers, self.parting) {
            (Some((expected, given)), _) if expected != given => {
                format!("the answer is {given}, not {expected}")
            }
            (_, Some(Parting { listed, actual: Some(place) }))
                if let Some(actual) = self.actual.get(place) =>
            {
                match expected.get(listed) {
                    Some(expected) => {
                        format!("event {} is `{}`, not `{}`", place + 1, self.show(actual), written(expected))
                    }
                    None => format!("`{}` happens too", self.show(actual)),
                }
            }
            (_, Some(Parting { listed, .. })) => {
                let happens_elsewhere = self.actual.iter().any(|actual| self.listed[listed].is(actual));
                let is_loose = self.listed.iter().any(|it| matches!(it, Listed::AnyNumber));
                let place = if is_loose && happens_elsewhere { " at this point" } else { "" };
                format!("`{}` does not happen{place}", written(&expected[listed]))
            }
            (_, None) => unreachable!("either the answer or an event is wrong"),
        };
        let answers = self.answers.unzip();
        let wanted = outcome(answers.0, self.expected.map(|events| events.iter().map(written)));
        let got = outcome(answers.1, Some(self.actual.iter().map(|event| self.show(event))));
        // What the author wrote stays where it is right.
        let corrected: Vec<String> = if self.parting.is_none() {
            expected.iter().take(LISTED + 1).map(written).collect()
        } else {
            let correct = |(index, event): (usize, &Event)| match self.listed.get(index) {
                Some(listed) if listed.is(event) => written(&expected[index]),
                _ => self.show(event),
            };
            self.actual.iter().enumerate().take(LISTED + 1).map(correct).collect()
        };
        let start = match self.step.kind {
            TestStepKind::Tick { stops, time, times, .. } => {
                let word = if stops { "stop" } else { "tick" };
                let time = if time == 0 { String::new() } else { format!(" {}", show_duration(time)) };
                if times == 1 { format!("{word}{time}") } else { format!("{word}{time} times {times}") }
            }
            TestStepKind::Halt(_) => "halt".to_owned(),
            _ => "reset".to_owned(),
        };
        let arrow = if self.answers.is_some() { "-> " } else { "" };
        let passing =
            format!("{start} {arrow}{}", outcome(answers.1, self.expected.map(|_| corrected.into_iter())));
        let note = self.unscripted().or_else(|| self.too_early()).unwrap_or_default();
        failed(self.test, self.step.span, label).help(format!(
            "expected: {wanted}\n  actual: {got}\nto pass, the step would read: {passing}{note}"
        ))
    }

    /// The likeliest cause of an unwanted success is a forgotten `given`.
    fn unscripted(&self) -> Option<String> {
        let (wanted, _) =
            self.answers.filter(|&(wanted, given)| given == Status::Success && wanted != given)?;
        let action = self.actual.iter().rfind(|event| event.phase != Phase::Halt)?.action;
        let scripts = |step: &TestStep| matches!(step.kind, TestStepKind::GivenAnswers { action: id, .. } if id == action);
        let name = self.program.leaves[action].written_name();
        (!self.test.steps.iter().any(scripts))
            .then(|| format!("\n`{name}` succeeds at once unless the test says `given {name} = {wanted}`"))
    }

    fn too_early(&self) -> Option<String> {
        let first_tick =
            self.test.steps.iter().find(|step| matches!(step.kind, TestStepKind::Tick { .. }))?;
        let is_timed = first_tick.span == self.step.span
            && !matches!(self.step.kind, TestStepKind::Tick { time: 0, .. });
        let is_unfinished =
            self.answers.is_some_and(|(wanted, given)| given == Status::Running && wanted != given);
        (is_timed && is_unfinished)
            .then(|| "\nthe time passes before the tick, so a `wait` or `timeout` has only just begun: put a plain `tick` first".into())
    }

    fn show(&self, event: &Event) -> String {
        let leaf = &self.program.leaves[event.action];
        let visible = leaf.parameters.iter().filter(|parameter| parameter.role != Role::Out);
        let arguments: Vec<String> = visible
            .zip(&event.arguments)
            .map(|(parameter, value)| {
                value.map_or("none".to_owned(), |it| self.program.show_value(it, parameter.ty))
            })
            .collect();
        format!("{} {}", event.phase.word(), as_call(leaf.written_name(), &arguments))
    }
}

/// "running [start walk]"
fn outcome(answer: Option<Status>, events: Option<impl ExactSizeIterator<Item = String>>) -> String {
    let list = events.map(|events| {
        let more = (events.len() > LISTED).then(|| "…".to_owned());
        format!("[{}]", events.take(LISTED).chain(more).collect::<Vec<_>>().join(", "))
    });
    answer.map(|answer| answer.to_string()).into_iter().chain(list).collect::<Vec<_>>().join(" ")
}

/// `sides` are those of a comparison, with their values.
pub fn false_claim(
    program: &Program,
    test: &Test,
    step: &TestStep,
    sides: Option<[(&Expr, Word); 2]>,
    is_equality: bool,
) -> Finding {
    let text = |span: Span| program.sources.text(span);
    let claim = excerpt(text(step.span).trim_start_matches("expect"));
    let Some([(left, left_value), (right, right_value)]) = sides else {
        let help =
            format!("expected: true\n  actual: false\nto pass, the step would read: expect not ({claim})");
        return failed(test, step.span, "this is false".into()).help(help);
    };
    let (actual, wanted) =
        (program.show_value(left_value, left.ty), program.show_value(right_value, right.ty));
    let (subject, operator) = (
        excerpt(text(left.span)),
        excerpt(text(Span { start: left.span.end, end: right.span.start, ..left.span })),
    );
    let is_rounding =
        is_equality && left.ty == Type::Float && (float(left_value) - float(right_value)).abs() <= 1e-9;
    let passing = if is_rounding { format!("{wanted} within 1e-9") } else { actual.clone() };
    let tolerance = excerpt(text(Span { start: right.span.end, ..step.span }));
    let wanted = if is_equality { format!("{wanted} {tolerance}") } else { format!("{operator} {wanted}") };
    let help = format!(
        "expected: {}\n  actual: {actual}\nto pass, the step would read: expect {subject} == {passing}",
        wanted.trim_end()
    );
    failed(test, step.span, format!("`{subject}` is {actual}")).help(help)
}

pub fn too_many_events(test: &Test, step: &TestStep, most: usize) -> Finding {
    let label = format!(
        "this step has more than the {} events that its list can be held against",
        thousands(most as u64)
    );
    failed(test, step.span, label).help("split it into several, or leave its list out")
}

pub fn no_value(test: &Test, span: Span) -> Finding {
    failed(test, span, "this has no value".into()).help(
        "a table is given NaN, so none of its rules fires; give it a number, or end the table with `else`",
    )
}

fn failed(test: &Test, span: Span, label: String) -> Finding {
    Finding::new(
        Code::TestFailed,
        span,
        format!("the test \"{}\" fails", crate::base::words::excerpt_of(&test.name.text, 200)),
    )
    .label(label)
}
