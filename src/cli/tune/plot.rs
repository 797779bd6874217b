//! `btc tune --plot`

use std::path::Path;

use crate::cli::rows::name_of;
use crate::front::ir::{Program, Type};
use crate::tools::draw::{Chart, Mark, Series};
use crate::tools::rows::result_heading;
use crate::tools::tune::fit::Examples;
use crate::tools::tune::judge::Comparison;

/// Of each result, before and after.
const MOST_DOTS: usize = 1_000;

fn series(name: String, mark: Mark, points: Vec<[f64; 2]>) -> Series {
    Series { name, mark, points, band: Vec::new() }
}

pub fn progress(
    file: &str,
    [unit, score]: [&str; 2],
    history: &[[f64; 2]],
    comparison: Option<&Comparison>,
) -> String {
    let mut all = Vec::new();
    let ends = [("before", 0.0), ("after", history.last().map_or(0.0, |[spent, _]| *spent))];
    for ((when, x), measure) in ends.into_iter().zip(comparison.iter().flat_map(|it| it.measures())) {
        let dot = series(format!("{when}, on fresh seeds"), Mark::Dots, vec![[x, measure.value]]);
        all.push(Series { band: vec![measure.interval], ..dot });
    }
    all.push(series("the latest candidates".into(), Mark::Line, history.to_vec()));
    Chart {
        heading: vec![format!("Tuning {file}")],
        x_label: format!("{unit}s"),
        y_label: score.into(),
        series: all,
    }
    .svg()
}

/// Results against what was wanted. If none is a number, the share of each member's rows that is right.
pub fn fit(programs: [&Program; 2], examples: &Examples, path: &Path) -> String {
    let is_numeric = examples.targets.iter().any(|target| !target.is_symbolic);
    let (mut all, mut names) = (Vec::new(), Vec::new());
    for (index, target) in examples.targets.iter().enumerate().filter(|(_, it)| it.is_symbolic != is_numeric)
    {
        let table = &programs[0].tables[target.table];
        let rows =
            if is_numeric { &examples.rows[..examples.rows.len().min(MOST_DOTS)] } else { &examples.rows };
        for (program, when) in programs.into_iter().zip(["before", "after"]) {
            let pairs = rows
                .iter()
                .zip(target.results(program, rows))
                .map(|(row, result)| [row.wanted[index], result]);
            let points =
                if is_numeric { pairs.collect() } else { shares_right(pairs.collect(), names.len()) };
            all.push(series(format!("{}, {when}", result_heading(table)), Mark::Dots, points));
        }
        let members = if let Type::Enum(id) = table.result { programs[0].enums[id].members.len() } else { 2 };
        names.extend((0..members as u64).map(|member| programs[0].show_value(member, table.result)));
    }
    let (heading, x_label) = (vec![format!("The fit to {}", name_of(path))], "wanted".to_owned());
    if !is_numeric {
        return Chart { heading, x_label, y_label: "share that is right".into(), series: all }
            .svg_over(&names);
    }
    let wanted = all.iter().flat_map(|it| &it.points).map(|[wanted, _]| *wanted);
    let ends = [wanted.clone().fold(f64::INFINITY, f64::min), wanted.fold(f64::NEG_INFINITY, f64::max)];
    all.push(series("a perfect fit".into(), Mark::Line, ends.map(|end| [end; 2]).into()));
    Chart { heading, x_label, y_label: "result".into(), series: all }.svg()
}

/// The first member is drawn at `first`.
fn shares_right(mut pairs: Vec<[f64; 2]>, first: usize) -> Vec<[f64; 2]> {
    pairs.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let point = |rows: &[[f64; 2]]| {
        let right = rows.iter().filter(|[wanted, result]| wanted == result).count();
        [first as f64 + rows[0][0], right as f64 / rows.len() as f64]
    };
    pairs.chunk_by(|a, b| a[0] == b[0]).map(point).collect()
}
