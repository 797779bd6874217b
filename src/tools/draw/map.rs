//! A table's results over a grid, sorted into classes: its outcomes, or bands of its numbers.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::axis::{Axis, Range, Values, number};
use super::{Detail, align_right, label, widest};
use crate::base::arithmetic::Word;
use crate::base::words::excerpt;
use crate::front::ir::{Program, Type};

const KEYS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// Light enough for black text.
const COLORS: [&str; 10] = [
    "#8ec5f0", "#f7b977", "#93d6b5", "#f3e88a", "#e7a6cd", "#bdb2f2", "#f09a8f", "#c5dd8b", "#9fe0e6",
    "#d6bfa3",
];
const GRAY: &str = "#c8c8c8";

/// About the most bands that a surface has. Their keys are letters, as a digit would read as a value.
const BANDS: usize = 10;

pub struct Map {
    pub(super) heading: Vec<String>,
    pub(super) across: Axis,
    pub(super) up: Axis,
    pub(super) legend: Legend,
}

pub(super) struct Legend {
    pub classes: Vec<Class>,
    /// The class of each cell, row by row from the bottom.
    pub cells: Vec<usize>,
}

pub(super) struct Class {
    /// Stands for it where its name does not fit.
    pub key: char,
    pub name: String,
    pub color: String,
}

impl Legend {
    /// `possible` has the rules' outcomes, so that each looks the same in every plot of its table.
    pub fn of_outcomes(program: &Program, ty: Type, possible: BTreeSet<Word>, results: &[Word]) -> Legend {
        let mut outcomes: BTreeSet<Word> = results.iter().copied().collect();
        if outcomes.union(&possible).count() <= KEYS.len() {
            outcomes.extend(possible);
        }
        let outcomes = Vec::from_iter(outcomes);
        let mut classes: Vec<Class> = Vec::new();
        for (&outcome, color) in outcomes.iter().zip(COLORS.iter().cycle()).take(KEYS.len()) {
            let name = label(&excerpt(&program.show_value(outcome, ty)));
            let initials = name.split('_').filter_map(|word| word.chars().find(char::is_ascii_alphanumeric));
            let mut keys = initials.flat_map(|c| [c, c.to_ascii_uppercase()]).chain(KEYS.chars());
            let key = keys.find(|&key| classes.iter().all(|class| class.key != key)).unwrap_or('?');
            classes.push(Class { key, name, color: (*color).to_owned() });
        }
        classes.push(Class { key: '?', name: "any other".to_owned(), color: GRAY.to_owned() });
        let class = |result| outcomes.partition_point(|outcome| outcome < result).min(classes.len() - 1);
        Legend { cells: results.iter().map(class).collect(), classes }
    }

    /// A few different numbers are given exactly, and more in bands between round numbers.
    pub fn of_numbers(results: &[f64]) -> Legend {
        let mut starts: Vec<f64> = results.iter().copied().filter(|result| result.is_finite()).collect();
        starts.sort_by(f64::total_cmp);
        starts.dedup();
        let mut names: Vec<String> = starts.iter().take(BANDS).map(|&start| number(start)).collect();
        if let [low, .., high] = starts[..]
            && starts.len() > BANDS
        {
            starts = Range { low, high }.round_numbers(BANDS - 1);
            starts.retain(|&cut| low < cut && cut < high);
            starts.insert(0, low);
            let ends = starts[1..].iter().chain([&high]);
            // The least and the greatest are as sampled, so they have more digits than they deserve.
            let decimals = (2.0 - libm::log10(high / 2.0 - low / 2.0).floor()).clamp(0.0, 300.0) as usize + 1;
            let short = |value: f64| number(format!("{value:.decimals$}").parse().unwrap_or(value));
            names = starts
                .iter()
                .zip(ends)
                .map(|(&from, &to)| format!("{} .. {}", short(from), short(to)))
                .collect();
        }
        let last = names.len().max(2) - 1;
        let class = |(index, (name, key))| Class { key, name, color: shade(index as f64 / last as f64) };
        let mut classes: Vec<Class> = names.into_iter().zip('A'..='Z').enumerate().map(class).collect();
        classes.push(Class { key: '?', name: "not finite".to_owned(), color: GRAY.to_owned() });
        let band = |result: &f64| match result.is_finite() {
            true => starts.partition_point(|start| start <= result) - 1,
            false => starts.len(),
        };
        Legend { cells: results.iter().map(band).collect(), classes }
    }

    /// The classes that some cell has.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Class)> {
        self.classes.iter().enumerate().filter(|(index, _)| self.cells.contains(index))
    }
}

/// From pale yellow through green to blue, darker all the way.
fn shade(share: f64) -> String {
    let [from, middle, to] = [[255.0, 252.0, 214.0], [140.0, 212.0, 180.0], [78.0, 140.0, 214.0]];
    let (from, to, share) =
        if share < 0.5 { (from, middle, share * 2.0) } else { (middle, to, share * 2.0 - 1.0) };
    let [red, green, blue] =
        [0, 1, 2].map(|at| Range { low: from[at], high: to[at] }.at(share).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Map {
    pub fn text(&self) -> String {
        // For each column, the sample that it shows.
        let columns: Vec<Option<usize>> = match &self.across.values {
            Values::Numbers(_, samples) => {
                let last = Detail::TEXT.across - 1;
                (0..=last).map(|column| Some((column * (samples - 1) + last / 2) / last)).collect()
            }
            Values::Names(names) => {
                let width = widest(names) + 1;
                (0..names.len())
                    .flat_map(|sample| [None].into_iter().chain(vec![Some(sample); width]))
                    .collect()
            }
        };
        let labels: Vec<String> = match &self.up.values {
            Values::Names(names) => names.clone(),
            Values::Numbers(range, samples) => {
                let label = |row: usize| match (row * 4).is_multiple_of(samples - 1) {
                    true => number(range.at(row as f64 / (samples - 1) as f64)),
                    false => String::new(),
                };
                (0..*samples).map(label).collect()
            }
        };
        let indent = widest(&labels);
        let mut text = self.heading.join("\n") + "\n\n";
        if !self.up.name.is_empty() {
            _ = writeln!(text, "{}", self.up.name);
        }
        for (row, label) in self.legend.cells.chunks(self.across.len()).zip(&labels).rev() {
            let key =
                |sample: &Option<usize>| sample.map_or(' ', |sample| self.legend.classes[row[sample]].key);
            let side = if label.is_empty() { '│' } else { '┤' };
            _ = writeln!(
                text,
                "{} {side}{}",
                align_right(label, indent),
                String::from_iter(columns.iter().map(key))
            );
        }
        text += &self.across.ruler(indent + 1, columns.len());
        text.push('\n');
        self.legend.shown().for_each(|(_, class)| _ = writeln!(text, "{}  {}", class.key, class.name));
        text
    }
}
