//! All the programs that tuning may turn a file into.

use std::path::Path;

use super::find::{Found, Wish, find};
use super::knobs::{Knobs, Role};
use super::report::Change;
use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::fuzzy;
use crate::front::ir::{Id, Scale};
use crate::host::{Program, ProgramBuilder};
use crate::tools::format::format;
use crate::tools::testing;

/// Some term keeps this degree at every value of a scale, if one had.
const LEAST_COVER: f64 = 0.02;
const COVER_SAMPLES: usize = 64;

pub struct Space<'a> {
    programs: &'a ProgramBuilder<'a>,
    path: &'a Path,
    pub original: Program,
    pub found: Found,
    /// Of the file's tests, those that pass as it is.
    passing: Vec<usize>,
    keeps_tests: bool,
}

impl<'a> Space<'a> {
    /// `original` was loaded from `path` by `programs`.
    pub fn new(
        programs: &'a ProgramBuilder<'a>,
        path: &'a Path,
        original: Program,
        wish: &Wish,
    ) -> Result<Space<'a>, Diagnostics> {
        let found =
            find(&original.ir, wish).map_err(|mistakes| Diagnostics::new(mistakes, &original.ir.sources))?;
        let all: Vec<usize> = (0..original.ir.tests.len()).collect();
        let failing = failing(&original, &all);
        let passing = all.into_iter().filter(|test| !failing.contains(test)).collect();
        let space = Space { programs, path, original, found, passing, keeps_tests: wish.keeps_tests };
        let mistakes = space.unreachable_settings();
        if mistakes.is_empty() {
            Ok(space)
        } else {
            Err(Diagnostics::new(mistakes, &space.original.ir.sources))
        }
    }

    /// Imported ones whose `set` line would not check, and so would spoil every candidate.
    fn unreachable_settings(&self) -> Vec<Finding> {
        let (template, mut mistakes) = (&self.found.template, Vec::new());
        for part in self.knobs().parts.iter().filter(|part| part.span.range().is_empty()) {
            let holes = template.holes.iter().filter(|hole| hole.knobs == part.knobs);
            let text =
                template.text.clone() + &String::from_iter(holes.map(|hole| hole.write(&self.knobs().start)));
            if let Err(errors) = self.programs.load_edited(self.path, &self.original, &text) {
                let why = errors.iter().find(|it| it.finding.is_error()).map_or("", |it| it.message());
                let message = format!("`{}` cannot be tuned from this file: {why}", part.name);
                let help = "give each its own name, or name only the settings that are to be tuned";
                mistakes.push(Finding::new(Code::CannotTune, part.span, message).help(help));
            }
        }
        mistakes
    }

    pub fn knobs(&self) -> &Knobs {
        &self.found.knobs
    }

    /// Nothing if it would be a worse file: with a scale out of order or hardly covered, an error, or a new warning.
    pub fn candidate(&self, values: &[f64]) -> Option<Program> {
        if !self.knobs().allow(values) {
            return None;
        }
        let program = self.load(values)?;
        let count =
            |program: &Program, code| program.warnings().iter().filter(|it| it.code() == code).count();
        let is_new = |code| count(&program, code) > count(&self.original, code);
        let is_thinner = |&id: &Id<Scale>| {
            let own = cover(&program.ir.scales[id].shapes);
            own < LEAST_COVER && own < cover(&self.original.ir.scales[id].shapes)
        };
        let is_worse = self.found.scales.iter().any(is_thinner)
            || program.warnings().iter().any(|warning| is_new(warning.code()))
            || (self.keeps_tests && !failing(&program, &self.passing).is_empty());
        (!is_worse).then_some(program)
    }

    /// Nothing if it has an error.
    pub fn load(&self, values: &[f64]) -> Option<Program> {
        let text = self.found.template.fill(self.knobs(), values);
        self.programs.load_edited(self.path, &self.original, &text).ok()
    }

    /// A file that was in the formatter's style stays in it.
    pub fn text(&self, values: &[f64]) -> String {
        let template = &self.found.template;
        let text = template.fill(self.knobs(), values);
        if format(&template.text).is_ok_and(|formatted| formatted == template.text) {
            return format(&text).unwrap_or(text);
        }
        text
    }

    /// The names of the tests that it makes fail.
    pub fn broken_tests(&self, values: &[f64]) -> Vec<String> {
        let broken = self.load(values).map(|program| failing(&program, &self.passing)).unwrap_or_default();
        broken.into_iter().map(|test| self.original.ir.tests[test].name.text.clone()).collect()
    }

    /// In the order of the file.
    pub fn changes(&self, values: &[f64]) -> Vec<Change> {
        let (knobs, template, ir) = (self.knobs(), &self.found.template, &self.original.ir);
        let mut parts: Vec<_> =
            knobs.parts.iter().filter(|part| knobs.has_changed(values, &part.knobs)).collect();
        parts.sort_by_key(|part| part.span);
        let change = |part: &super::knobs::Part| {
            let hole = template.holes.iter().find(|hole| hole.knobs == part.knobs);
            let [before, after] =
                [&knobs.start[..], values].map(|values| match hole.and_then(|it| it.pieces.last()) {
                    Some(value) if part.role == Role::Setting => value.write(values),
                    _ => on_one_line(&template.fill_part(part.span.range(), knobs, values), part.role),
                });
            let (line, column) = ir.sources.file(0).position(part.span.start as usize);
            Change { name: part.name.clone(), line, column, before, after }
        };
        parts.into_iter().map(change).collect()
    }
}

/// The degree of the highest term, where that is lowest. A curve is never 0, so the checker sees no gap in it.
fn cover(scale: &fuzzy::Scale) -> f64 {
    let places = (0..=COVER_SAMPLES)
        .map(|step| scale.low + (scale.high - scale.low) * (step as f64 / COVER_SAMPLES as f64));
    places.map(|x| scale.terms.iter().map(|term| term.degree(x)).fold(0.0, f64::max)).fold(1.0, f64::min)
}

/// Those among `tests`.
fn failing(program: &Program, tests: &[usize]) -> Vec<usize> {
    let all = &program.ir.tests;
    let failures = testing::run(&program.ir, &Vec::from_iter(tests.iter().map(|&test| &all[test])), None);
    tests
        .iter()
        .copied()
        .filter(|&test| failures.iter().any(|(it, _)| std::ptr::eq(*it, &all[test])))
        .collect()
}

/// Of a scale, only its terms.
fn on_one_line(text: &str, role: Role) -> String {
    let text = match text.split_once('{') {
        Some((_, terms)) if role == Role::Scale => terms.trim_end_matches('}'),
        _ => text,
    };
    let code =
        |line: &str| Vec::from_iter(line.split("//").next().unwrap_or(line).split_whitespace()).join(" ");
    let lines = text.split(['\r', '\n']).map(code).filter(|line| !line.is_empty());
    Vec::from_iter(lines.map(|line| line.trim_end_matches(',').to_owned())).join(if role == Role::Scale {
        ", "
    } else {
        " "
    })
}
