//! What `--sweep` prints and draws.

use std::io::{self, IsTerminal};

use serde_json::{Value, json};

use super::rows::Float;
use super::sweep::{Sweep, Variant};
use super::values::is_number;
use crate::arena::report::{Conditions, bar, percent};
use crate::base::arithmetic::int;
use crate::base::words::thousands;
use crate::battle::soldier::Team;
use crate::battle::tally::Tally;
use crate::cli::columns::{columns, share};
use crate::front::ir::Type;
use crate::tools::draw::{Chart, Mark, Series};
use crate::tools::rows::Writer;

pub struct SweepReport<'a> {
    pub conditions: Conditions<'a>,
    pub sweep: &'a Sweep,
    /// One for each variant.
    pub tallies: Vec<Tally>,
}

impl SweepReport<'_> {
    pub fn text(&self) -> String {
        let row = |(variant, tally): (&Variant, &Tally)| {
            let mark = if variant.shown == self.sweep.current { "*" } else { " " };
            let [low, high] = tally.interval(Team::First).map(percent);
            vec![
                format!("{}{mark}", variant.shown),
                percent(win_rate(tally)),
                format!("{low} to {high:>6}"),
                thousands(tally.draws()),
                format!("│{}", if tally.wins[0] > 0 { bar(win_rate(tally)) } else { String::new() }),
            ]
        };
        let Sweep { name, current, variants, .. } = self.sweep;
        let table = columns(
            &[&format!("{name} "), "won", "95% interval", "draws", ""],
            self.results().map(row).collect(),
        );
        let mark = if variants.iter().any(|variant| variant.shown == *current) { "* " } else { "" };
        let heading = self.heading(self.conditions.names()).join("\n");
        format!("{heading}\n\n{table}\n\n{mark}without the sweep, {name} is {current}")
    }

    pub fn json(&self) -> Value {
        let result = |(variant, tally): (&Variant, &Tally)| {
            json!({
                "value": self.value(variant),
                "wins": tally.wins[0],
                "losses": tally.wins[1],
                "draws": tally.draws(),
                "win_rate": win_rate(tally),
                "interval": tally.interval(Team::First),
                "median_updates": tally.lengths()[1],
            })
        };
        self.conditions.around(json!({
            "battles": self.tallies[0].battles,
            "seed": self.conditions.seed,
            "trees": self.conditions.trees,
            "setting": self.sweep.name,
            "values": Value::from_iter(self.results().map(result)),
        }))
    }

    pub fn csv(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, io::stdout().is_terminal());
        let header = "setting,value,battles,wins,losses,draws,win_rate,low,high,median_updates";
        header.split(',').for_each(|name| writer.text(name.as_bytes()));
        writer.end_row()?;
        for (variant, tally) in self.results() {
            let value = self.value(variant);
            let mut cells =
                vec![self.sweep.name.clone(), value.as_str().map_or_else(|| value.to_string(), String::from)];
            cells.extend(
                [tally.battles, tally.wins[0], tally.wins[1], tally.draws()].map(|it| it.to_string()),
            );
            let [low, high] = tally.interval(Team::First);
            cells.extend([win_rate(tally), low, high].map(|it| Float(it).to_string()));
            cells.push(tally.lengths()[1].to_string());
            cells.iter().for_each(|cell| writer.text(cell.as_bytes()));
            writer.end_row()?;
        }
        writer.flush()?;
        drop(writer);
        Ok(bytes)
    }

    /// `teams` are the trees' names, as a picture that is passed on may show them.
    pub fn svg(&self, teams: [String; 2]) -> String {
        let Sweep { name, ty, variants, .. } = self.sweep;
        let point = |(place, (variant, tally)): (usize, (&Variant, &Tally))| {
            [if is_number(*ty) { ty.number(variant.value) } else { place as f64 }, 100.0 * win_rate(tally)]
        };
        let series = Series {
            name: String::new(),
            mark: if is_number(*ty) { Mark::Line } else { Mark::Dots },
            points: self.results().enumerate().map(point).collect(),
            band: self
                .tallies
                .iter()
                .map(|tally| tally.interval(Team::First).map(|end| 100.0 * end))
                .collect(),
        };
        let chart = Chart {
            heading: self.heading(teams),
            x_label: if *ty == Type::Duration { format!("{name}, in seconds") } else { name.clone() },
            y_label: "% won, with its 95% interval".to_owned(),
            series: vec![series],
        };
        if is_number(*ty) {
            return chart.svg();
        }
        chart.svg_over(&Vec::from_iter(variants.iter().map(|variant| variant.shown.clone())))
    }

    fn heading(&self, [first, second]: [String; 2]) -> Vec<String> {
        let battles = self.conditions.heading(self.tallies[0].battles);
        vec![format!("{first} against {second}, by {}", self.sweep.name), format!("at each value, {battles}")]
    }

    /// A duration is in seconds, and what is no number or `bool` is as a file writes it.
    fn value(&self, variant: &Variant) -> Value {
        match self.sweep.ty {
            Type::Bool => (variant.value != 0).into(),
            Type::Int => int(variant.value).into(),
            ty if is_number(ty) => ty.number(variant.value).into(),
            _ => variant.shown.as_str().into(),
        }
    }

    fn results(&self) -> impl Iterator<Item = (&Variant, &Tally)> {
        self.sweep.variants.iter().zip(&self.tallies)
    }
}

fn win_rate(tally: &Tally) -> f64 {
    share(tally.wins[0], tally.battles)
}
