//! Finds the knobs of a file, and where each is written.

mod literal;
mod rules;
mod scales;
mod settings;

use super::knobs::Knobs;
use super::template::Template;
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::stack::with_stack_for;
use crate::base::words::{one_of, thousands};
use crate::front::ir::{Id, Program, Scale, Table};
use crate::front::syntax::token::Tokens;
use crate::front::syntax::{ast, parse};

/// What the user asks for.
#[derive(Clone, Debug, Default)]
pub struct Wish {
    pub settings: Vec<String>,
    pub tables: Vec<String>,
    /// The judge sees only the named tables, so a scale that others use must stay.
    pub spares_other_tables: bool,
    /// A test that passes must go on passing.
    pub keeps_tests: bool,
}

#[derive(Default)]
pub struct Found {
    pub knobs: Knobs,
    pub template: Template,
    /// In the order of the knobs.
    pub in_outcomes: Vec<InOutcome>,
    /// Those that may change.
    pub scales: Vec<Id<Scale>>,
    /// What is left alone, though the user may expect it to change.
    pub notes: Vec<String>,
}

impl Found {
    #[cfg(feature = "cli")]
    pub fn is_linear(&self, knob: usize) -> bool {
        self.in_outcomes
            .binary_search_by_key(&knob, |it| it.knob)
            .is_ok_and(|at| self.in_outcomes[at].is_linear)
    }
}

/// A number in a rule's outcome.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a fit to rows reads it"))]
pub struct InOutcome {
    pub knob: usize,
    pub result: Id<Table>,
    /// Among that result's.
    pub rule: usize,
    /// The result is linear in all such numbers together, and they have no limits.
    pub is_linear: bool,
}

struct Finder<'a> {
    program: &'a Program,
    /// Of the first file, which is the only one that can change.
    syntax: &'a ast::File,
    found: Found,
    mistakes: Vec<Finding>,
}

pub fn find(program: &Program, wish: &Wish) -> Result<Found, Vec<Finding>> {
    let text = &program.sources.file(0).text;
    let syntax = parse(&mut Tokens::new(0, text), &mut Vec::new());
    with_stack_for(syntax.depth, move || {
        let mut finder = Finder { program, syntax: &syntax, found: Found::default(), mistakes: Vec::new() };
        finder.found.template.text.clone_from(text);
        if wish.settings.is_empty() && wish.tables.is_empty() {
            finder.settings_with_ranges();
        }
        wish.settings.iter().for_each(|name| finder.setting_named(name));
        finder.tables(wish);
        finder.finish()
    })
}

impl<'a> Finder<'a> {
    fn tables(&mut self, wish: &Wish) {
        let (program, mut results) = (self.program, Vec::new());
        for name in &wish.tables {
            match program.results_named(name) {
                Ok(named) => results.extend(named),
                Err(finding) => self.mistakes.push(finding),
            }
        }
        for (_, first) in program.declared_tables() {
            let named: Vec<Id<Table>> =
                first.results.iter().copied().filter(|id| results.contains(id)).collect();
            if named.is_empty() {
                continue;
            }
            let Some(declaration) = self.declaration(first.name.span) else {
                let message = format!("`{}` cannot be tuned, as it is declared in another file", first.name);
                let help = "tune that file, or copy the table into this one with `override` in front";
                self.refuse(first.name.span, message, help);
                continue;
            };
            let before = self.found.knobs.len();
            let has_scales = self.scales_of(first, &named, wish.spares_other_tables.then_some(&results));
            self.rules_of(declaration, &named);
            if !has_scales && self.found.knobs.len() == before {
                let message = format!("`{}` cannot be tuned, as nothing in it may change", first.name);
                let help = "write its outcomes as numbers or members in the table itself, or make its constants `setting`s with ranges";
                self.refuse(first.name.span, message, help);
            }
        }
    }

    /// Nothing if it is in another file.
    fn declaration(&self, name: Span) -> Option<&'a ast::Declaration> {
        self.syntax.declarations.iter().find(|declaration| declaration.name.span == name)
    }

    fn text(&self, span: Span) -> &'a str {
        self.program.sources.text(span)
    }

    fn refuse(&mut self, span: Span, message: String, help: impl Into<String>) {
        self.mistakes.push(Finding::new(Code::CannotTune, span, message).help(help));
    }

    fn finish(mut self) -> Result<Found, Vec<Finding>> {
        let knobs = self.found.knobs.len();
        if knobs == 0 && self.mistakes.is_empty() {
            self.nothing_to_tune();
        }
        if knobs > limits::TUNED_VALUES {
            let [knobs, most] = [knobs, limits::TUNED_VALUES].map(|it| thousands(it as u64));
            let message =
                format!("there are {knobs} numbers and outcomes to tune, and at most {most} can be at once");
            let finding = Finding::new(Code::Limit, Span::default(), message);
            self.mistakes.push(finding.help("tune one table or one result at a time, or use fewer rules"));
        }
        self.found.template.holes.sort_by_key(|hole| (hole.place.start, hole.place.end));
        if self.mistakes.is_empty() { Ok(self.found) } else { Err(self.mistakes) }
    }

    fn nothing_to_tune(&mut self) {
        let tables = self.program.declared_tables().filter(|(_, table)| table.name.span.file == 0);
        let flags: Vec<String> = tables.map(|(_, table)| format!("--table {}", table.name)).collect();
        let range = "give a setting a range, as in `setting sight = 8.0 in 2 .. 20`";
        let help = if flags.is_empty() {
            range.to_owned()
        } else {
            format!("name a table, with {}; or {range}", one_of(flags))
        };
        let message = "there is nothing to tune: no table is named, and no setting has a range to move in";
        let setting = self.program.settings.iter().map(|(_, it)| it.name.span).find(|span| span.file == 0);
        self.refuse(setting.unwrap_or_default(), message.to_owned(), help);
    }
}
