//! A table with one or two inputs free, and the others held.

use super::axis::{Axis, Range, Values, number, rounded};
use super::curves::{Curve, Curves};
use super::map::{Legend, Map};
use super::{Plot, cost};
use crate::base::arithmetic::Word;
use crate::base::fuzzy::Input;
use crate::base::source::Span;
use crate::base::words::{nearest, one_of, thousands};
use crate::front::ir::{Expr, Id, Local, Program, Table, Type};
use crate::front::syntax::ast::Name;
use crate::tools::rows::result_heading;

/// Steps of inference in one plot. A table that needs more is sampled more coarsely.
const STEPS: u64 = 100_000_000;

/// Steps in a plot that can be no coarser.
const MOST_STEPS: u64 = 500_000_000;

/// Members of an enum on one side of a plot.
const MEMBERS: usize = 100;

/// Samples of a scale along each side. One less is a multiple of 4, so that the quarters are among them.
#[derive(Clone, Copy)]
pub struct Detail {
    pub(super) across: usize,
    up: usize,
}

impl Detail {
    pub const TEXT: Detail = Detail { across: 61, up: 17 };
    pub const SVG: Detail = Detail { across: 241, up: 181 };
    pub const CSV: Detail = Detail { across: 101, up: 101 };
    const COARSEST: usize = 9;
}

pub struct Slice<'a> {
    pub(super) program: &'a Program,
    /// Of one declaration. A plot is of the first, and rows have them all.
    pub(super) results: &'a [Id<Table>],
    pub(super) table: &'a Table,
    /// The parameter that runs across, and perhaps one that runs up.
    pub(super) free: Vec<usize>,
    /// For each parameter. Those of the free ones are not used.
    arguments: Vec<Word>,
}

impl<'a> Slice<'a> {
    /// `over` and `at` are as typed after those flags, and an error is a mistake in them.
    pub fn new(
        program: &'a Program,
        results: &'a [Id<Table>],
        over: &[String],
        at: &[String],
    ) -> Result<Slice<'a>, String> {
        let table = &program.tables[results[0]];
        let inputs = &table.rule_base.inputs;
        let middle = |(input, parameter): (&Input, &Local)| match input {
            Input::Scale(scale) => rounded(scale.low.midpoint(scale.high)).to_bits(),
            Input::Choice(_) => 0,
            Input::Number => parameter.default.unwrap_or(0),
        };
        let arguments = inputs.iter().zip(&table.parameters).map(middle).collect();
        let mut slice = Slice { program, results, table, free: Vec::new(), arguments };
        let mut unnamed: Vec<usize> = (0..inputs.len()).collect();
        let mut claim = |name: &str| {
            let names: Vec<&str> =
                table.parameters.iter().map(|parameter| parameter.name.text.as_str()).collect();
            let parameter = pick(name, &names, &format!("an input of `{}`", table.name))?;
            let position = unnamed.iter().position(|&other| other == parameter);
            let twice =
                || format!("`{}` is named twice; an input is either plotted or held", names[parameter]);
            position.map(|position| unnamed.remove(position)).ok_or_else(twice)
        };
        if over.len() > 2 {
            return Err("`--over` takes one or two inputs; hold the others with `--at`".to_owned());
        }
        slice.free = over.iter().map(|name| claim(name)).collect::<Result<_, _>>()?;
        for setting in at {
            let (name, value) = setting.split_once('=').ok_or_else(|| {
                format!(
                    "`--at` takes INPUT=VALUE, with a point before any decimals, and `{setting}` has no `=`"
                )
            })?;
            let parameter = claim(name)?;
            slice.arguments[parameter] = slice.value(parameter, value.trim())?;
        }
        if over.is_empty() {
            unnamed.retain(|&parameter| !matches!(inputs[parameter], Input::Number));
            unnamed.sort_by_key(|&parameter| match inputs[parameter] {
                Input::Choice(members) => 1 + usize::from(members > MEMBERS),
                Input::Scale(_) | Input::Number => 0,
            });
            slice.free = unnamed.into_iter().take(2).collect();
        }
        match slice.free.is_empty() {
            true => Err(format!(
                "`{}` has no input left to plot over; `btc eval` gives a single result",
                table.name
            )),
            false => Ok(slice),
        }
    }

    /// The names of the inputs that run across and up.
    pub fn over(&self) -> Vec<&str> {
        self.free.iter().map(|&parameter| self.table.parameters[parameter].name.text.as_str()).collect()
    }

    /// Each other input's name and value, and the values that it can have unless it is a number.
    pub fn at(&self) -> Vec<(&str, String, Vec<String>)> {
        let held = self.table.parameters.iter().enumerate().filter(|(place, _)| !self.free.contains(place));
        let describe = |(place, parameter): (usize, &'a Local)| {
            let (name, word) = (parameter.name.text.as_str(), self.arguments[place]);
            match self.table.rule_base.inputs[place] {
                Input::Choice(members) => {
                    (name, self.program.show_value(word, parameter.ty), self.members(place, members))
                }
                Input::Scale(_) | Input::Number => (name, number(f64::from_bits(word)), Vec::new()),
            }
        };
        held.map(describe).collect()
    }

    fn value(&self, parameter: usize, text: &str) -> Result<Word, String> {
        let name = &self.table.parameters[parameter].name;
        match &self.table.rule_base.inputs[parameter] {
            Input::Scale(scale) => {
                let value = text.parse().ok().filter(|value| (scale.low..=scale.high).contains(value));
                let (low, high) = (number(scale.low), number(scale.high));
                value
                    .map(f64::to_bits)
                    .ok_or(format!("`{name}` takes a number from {low} to {high}, not `{text}`"))
            }
            Input::Number => {
                let value = text.parse().ok().filter(|value: &f64| value.is_finite());
                value.map(f64::to_bits).ok_or(format!("`{name}` takes a finite number, not `{text}`"))
            }
            Input::Choice(members) => {
                let names = self.members(parameter, *members);
                let names: Vec<&str> = names.iter().map(String::as_str).collect();
                pick(text, &names, &format!("a value of `{name}`")).map(|member| member as Word)
            }
        }
    }

    fn members(&self, parameter: usize, count: usize) -> Vec<String> {
        let ty = self.table.parameters[parameter].ty;
        (0..count).map(|member| self.program.show_value(member as Word, ty)).collect()
    }

    pub fn plot(&self, detail: Detail) -> Result<Plot, String> {
        let (table, engine) = (self.table, self.program.engine(self.results[0]));
        let mut heading = self.heading();
        let (across, up) = self.axes(detail, &mut heading)?;
        let results = self.points(&across, &up).map(|arguments| engine.infer(&arguments));
        if table.is_symbolic() {
            let results: Vec<Word> = results.collect::<Option<_>>().ok_or_else(|| {
                format!("`{}` has no value where an input is NaN; hold that one with `--at`", table.title())
            })?;
            let possible =
                table.outcomes.iter().chain(&table.otherwise).filter_map(Expr::as_constant).collect();
            let legend = Legend::of_outcomes(self.program, table.result, possible, &results);
            return Ok(Plot::Map(Map { heading, across, up, legend }));
        }
        let as_number = |result| table.result.number(result);
        let numbers: Vec<f64> = results.map(|result| rounded(result.map_or(f64::NAN, as_number))).collect();
        Ok(match (&across.values, Range::of(numbers.iter().copied())) {
            (Values::Numbers(..), Some(up)) if self.free.len() == 1 && up.low < up.high => {
                let up = up.widened();
                let point =
                    |(index, &y): (usize, &f64)| (index as f64 / (numbers.len() - 1) as f64, up.share(y));
                let curve = Curve {
                    name: result_heading(table),
                    points: numbers.iter().enumerate().map(point).collect(),
                };
                Plot::Curves(Curves { heading, across, up, curves: vec![curve] })
            }
            _ => Plot::Map(Map { heading, across, up, legend: Legend::of_numbers(&numbers) }),
        })
    }

    /// The arguments at each point, row by row.
    pub(super) fn points(&self, across: &Axis, up: &Axis) -> impl Iterator<Item = Vec<Word>> {
        (0..up.len() * across.len()).map(move |point| {
            let mut arguments = self.arguments.clone();
            let samples = [(across, point % across.len()), (up, point / across.len())];
            for (&parameter, (axis, sample)) in self.free.iter().zip(samples) {
                arguments[parameter] = match axis.values {
                    Values::Numbers(range, samples) => {
                        range.at(sample as f64 / (samples - 1) as f64).to_bits()
                    }
                    Values::Names(_) => sample as Word,
                };
            }
            arguments
        })
    }

    fn heading(&self) -> Vec<String> {
        let parameters = self.table.parameters.iter().zip(&self.arguments).enumerate();
        let held: Vec<String> = parameters
            .filter(|(index, _)| !self.free.contains(index))
            .map(|(_, (parameter, &value))| {
                format!("{} = {}", parameter.name, self.program.show_value(value, parameter.ty))
            })
            .collect();
        let lines = held.chunks(4).map(|line| format!("at {}", line.join(", ")));
        let unit = if self.table.result == Type::Duration { ", in seconds" } else { "" };
        [format!("rules {}{unit}", self.table.title())].into_iter().chain(lines).collect()
    }

    /// As fine as the table's cost allows. If that is less than was asked, the heading says so.
    pub(super) fn axes(&self, mut detail: Detail, heading: &mut Vec<String>) -> Result<(Axis, Axis), String> {
        let cost: u64 = self.results.iter().map(|&id| cost::of_result(self.program, id)).sum();
        let mut asked = None;
        loop {
            let across = self.axis(self.free[0], detail.across)?;
            let up =
                self.free.get(1).map_or(Ok(Axis::none()), |&parameter| self.axis(parameter, detail.up))?;
            let points = across.len() * up.len();
            let (asked, is_coarsest) = (*asked.get_or_insert(points), detail.across == Detail::COARSEST);
            let most = if is_coarsest { MOST_STEPS } else { STEPS };
            let mut steps = points as u64 * cost;
            for &id in self.results {
                if steps <= most {
                    steps += cost::of_firing(&self.program.tables[id], self.points(&across, &up), most);
                }
            }
            if steps <= most {
                if points < asked {
                    heading.push(format!(
                        "sampled at only {} points, as the table is large",
                        thousands(points as u64)
                    ));
                }
                return Ok((across, up));
            }
            if is_coarsest {
                return Err(format!(
                    "`{}` is too large to plot over these inputs: that takes more than {} steps; name one input with `--over`, or give it fewer rules or `samples`",
                    self.table.name,
                    thousands(MOST_STEPS)
                ));
            }
            let coarser = |samples: usize| (samples / 5 * 4 - 3).max(Detail::COARSEST);
            detail = Detail { across: coarser(detail.across), up: coarser(detail.up) };
        }
    }

    fn axis(&self, parameter: usize, samples: usize) -> Result<Axis, String> {
        let name = self.table.parameters[parameter].name.text.clone();
        let values = match &self.table.rule_base.inputs[parameter] {
            Input::Scale(scale) => Values::Numbers(Range { low: scale.low, high: scale.high }, samples),
            Input::Choice(members @ ..=MEMBERS) => Values::Names(self.members(parameter, *members)),
            Input::Number => return Err(format!("`{name}` has no range to plot over; hold it with `--at`")),
            Input::Choice(_) => {
                return Err(format!(
                    "`{name}` has more than the {MEMBERS} values that a plot can show; hold it with `--at`"
                ));
            }
        };
        Ok(Axis { name, values })
    }
}

/// Which of `names` was typed.
fn pick(typed: &str, names: &[&str], what: &str) -> Result<usize, String> {
    let typed = Name::new(typed.trim(), Span::default()).text;
    names.iter().position(|&name| name == typed).ok_or_else(|| match nearest(&typed, names.iter().copied()) {
        Some(meant) => format!("`{typed}` is not {what}; did you mean `{meant}`?"),
        None => format!("`{typed}` is not {what}; choose {}", one_of(names)),
    })
}
