//! What `btc tune` prints.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use super::Tune;
use crate::arena::report::percent;
use crate::base::words::{count, excerpt_of, join, printable, thousands};
use crate::battle::tally::wilson;
use crate::cli::columns::{aligned, words};
use crate::front::ir::show_float;
use crate::tools::tune::knobs::{Role, Values, rounded};
use crate::tools::tune::{Change, Measure, Space};

/// The diff has them all.
const SHOWN_CHANGES: usize = 24;
const CHANGE_WIDTH: usize = 110;

pub struct Report<'a> {
    pub space: &'a Space<'a>,
    pub judge: &'static str,
    /// With what it counts.
    pub spent: (u64, &'static str),
    pub found: Values,
    /// Nothing if it was interrupted before that.
    pub evidence: Option<Evidence>,
    pub is_interrupted: bool,
}

/// Before and after, on what the search never saw.
pub struct Evidence {
    fresh: Fresh,
    lines: Vec<Line>,
    gain: Measure,
    gain_unit: Unit,
}

enum Fresh {
    Seeds(Range<u64>),
    Rows { held_out: usize, all: usize },
}

pub struct Line {
    pub what: &'static str,
    pub name: String,
    pub unit: Unit,
    pub measures: [Measure; 2],
}

#[derive(Clone, Copy)]
pub enum Unit {
    Plain,
    Share,
    /// A difference of shares.
    Points,
    LessError,
}

impl Line {
    pub fn of_counts(what: &'static str, name: String, counts: [usize; 2], of: usize) -> Line {
        let share = |count: usize| Measure {
            value: count as f64 / of as f64,
            interval: wilson(count as u64, of as u64),
        };
        Line { what, name, unit: Unit::Share, measures: counts.map(share) }
    }
}

impl Unit {
    fn show(self, Measure { value, interval: [low, high] }: Measure) -> String {
        match self {
            Unit::Plain => {
                // Two digits of the interval's width, or else six of the value.
                let last = if high > low { (high - low).log10() - 1.0 } else { value.abs().log10() - 5.0 };
                let last = last.max(value.abs().log10() - 14.0).max(-300.0).floor() as i32;
                let [value, low, high] = [value, low, high].map(|it| show_float(rounded(it, -last)));
                if low == high { value } else { format!("{value} ({low} to {high})") }
            }
            Unit::Share => format!("{} ({} to {})", percent(value), percent(low), percent(high)),
            Unit::Points => {
                format!("{:.1} points ({:.1} to {:.1})", 100.0 * value, 100.0 * low, 100.0 * high)
            }
            Unit::LessError => {
                let left = Measure { value: 1.0 - value, interval: [1.0 - high, 1.0 - low] };
                format!("the error is multiplied by {}", Unit::Plain.show(left))
            }
        }
    }
}

impl Evidence {
    pub fn of_seeds(seeds: Range<u64>, lines: Vec<Line>, gain: Measure, gain_unit: Unit) -> Evidence {
        Evidence { fresh: Fresh::Seeds(seeds), lines, gain, gain_unit }
    }

    pub fn of_rows(held_out: usize, all: usize, lines: Vec<Line>, gain: Measure) -> Evidence {
        Evidence { fresh: Fresh::Rows { held_out, all }, lines, gain, gain_unit: Unit::LessError }
    }

    fn text(&self) -> String {
        let fresh = match &self.fresh {
            Fresh::Seeds(seeds) => format!(
                "{} seeds that the search never saw, from {}",
                thousands(seeds.end - seeds.start),
                seeds.start
            ),
            Fresh::Rows { held_out, all } => format!(
                "{} of {} rows, which the fit had not seen",
                thousands(*held_out as u64),
                thousands(*all as u64)
            ),
        };
        let mut rows = vec![words(&["", "before", "after"])];
        for Line { what, name, unit, measures: [before, after] } in &self.lines {
            rows.push(vec![
                format!("{what} {name}").trim_end().to_owned(),
                unit.show(*before),
                unit.show(*after),
            ]);
        }
        let table = aligned(&rows, "  ", &[0, 1, 2]);
        let verdict = if self.gain.is_positive() { "a clear gain" } else { "no clear gain" };
        format!("On {fresh}, with 95% intervals:\n{table}\n\n{verdict}: {}", self.gain_unit.show(self.gain))
    }
}

impl Report<'_> {
    fn has_no_gain(&self) -> bool {
        self.evidence.as_ref().is_some_and(|evidence| !evidence.gain.is_positive())
    }

    /// What is not shown to be better stays out of the file, unless there was no time to look.
    pub fn written(&self) -> &Values {
        if self.has_no_gain() { &self.space.knobs().start } else { &self.found }
    }

    pub fn text(&self, output: &Path) -> String {
        let (spent, unit) = self.spent;
        let verb = if self.is_interrupted { "Interrupted while tuning" } else { "Tuned" };
        let plural = if unit.ends_with('s') { "es" } else { "s" };
        let mut text = format!("{verb} {}, in {} {unit}{plural}.", self.subjects(), thousands(spent));
        let changes = self.space.changes(&self.found);
        if changes.is_empty() {
            text += " Nothing better was found.";
        } else if self.has_no_gain() {
            text += " The best that was found:";
        }
        text.extend(changes.iter().take(SHOWN_CHANGES).map(show_change));
        if changes.len() > SHOWN_CHANGES {
            text += &format!("\n  and {} more", changes.len() - SHOWN_CHANGES);
        }
        text += "\n\n";
        text += &self.evidence.as_ref().map_or_else(
            || "This is the best so far. It is not measured, and may be no better.".to_owned(),
            Evidence::text,
        );
        if self
            .evidence
            .as_ref()
            .is_some_and(|it| matches!(it.fresh, Fresh::Rows { .. }) && it.gain.is_positive())
        {
            text += "\nThose rows then joined a last fit, which is the one above.";
        }
        let broken = self.space.broken_tests(self.written());
        if !broken.is_empty() {
            text += "\n\nThese tests no longer pass. Bring them up to date, or hold the search to them with `--keep-tests`:";
            text.extend(broken.iter().map(|test| format!("\n  {}", printable(test))));
            text += "\n";
        }
        let unchanged =
            if *self.written() == self.space.knobs().start { ", with nothing changed" } else { "" };
        text + &format!("\nwrote {}{unchanged}", printable(&output.to_string_lossy()))
    }

    /// "1 setting, 3 scales and 18 rules"
    fn subjects(&self) -> String {
        let roles = [(Role::Setting, "setting"), (Role::Scale, "scale"), (Role::Rule, "rule")];
        let counts = roles
            .map(|(role, noun)| (self.space.knobs().parts.iter().filter(|it| it.role == role).count(), noun));
        join(
            counts.into_iter().filter(|(parts, _)| *parts > 0).map(|(parts, noun)| count(parts, noun)),
            "and",
        )
    }

    pub fn json(&self, tune: &Tune) -> Value {
        let measure = |it: &Measure| json!({ "value": it.value, "interval": it.interval });
        let change = |Change { name, line, column, before, after }| json!({ "name": name, "line": line, "column": column, "before": before, "after": after });
        let line = |line: &Line| json!({ "name": line.name, "before": measure(&line.measures[0]), "after": measure(&line.measures[1]) });
        let fresh = |evidence: &Evidence| match &evidence.fresh {
            Fresh::Seeds(seeds) => json!({ "first_seed": seeds.start, "seeds": seeds.end - seeds.start }),
            Fresh::Rows { held_out, all } => json!({ "rows": held_out, "of": all }),
        };
        let evidence = self.evidence.as_ref();
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "file": tune.file.name(),
            "output": tune.output.to_string_lossy(),
            "judge": self.judge,
            "seed": tune.seed,
            "spent": self.spent.0,
            "interrupted": self.is_interrupted,
            "changes": Vec::from_iter(self.space.changes(&self.found).into_iter().map(change)),
            "measured_on": evidence.map(fresh),
            "measures": Vec::from_iter(evidence.iter().flat_map(|it| &it.lines).map(line)),
            "gain": evidence.map(|it| measure(&it.gain)),
            "clear_gain": evidence.is_some_and(|it| it.gain.is_positive()),
            "broken_tests": self.space.broken_tests(self.written()),
        })
    }
}

fn show_change(Change { name, line, column, before, after }: &Change) -> String {
    let change = if before.len() + after.len() > CHANGE_WIDTH / 2 {
        format!("now {after}")
    } else {
        format!("{before} -> {after}")
    };
    format!("\n  {:<7} {name}: {}", format!("{line}:{column}"), excerpt_of(&change, CHANGE_WIDTH))
}
