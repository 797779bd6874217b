//! Tables that are too large to try every input of.

use btlang::Program;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

const TERMS: [&str; 3] = ["low", "medium", "high"];

type Row = Vec<&'static str>;

fn codes(rows: &[Row]) -> Vec<&'static str> {
    let names: Vec<String> = (0..rows[0].len()).map(|input| format!("x{input}")).collect();
    let parameters: Vec<String> = names.iter().map(|name| format!("{name}: Level")).collect();
    let row = |(index, row): (usize, &Row)| format!("| {} | {} |\n", row.join(" | "), index % 2 == 0);
    let text = format!(
        "scale Level 0 .. 1 {{ low, medium, high }}\nrules table({}) -> bool {{\n| {} | then |\n{}}}",
        parameters.join(", "),
        names.join(" | "),
        rows.iter().enumerate().map(row).collect::<String>()
    );
    let all = Program::parse(&text).map_or_else(|errors| errors, |program| program.warnings().clone());
    all.iter().map(|diagnostic| diagnostic.code()).collect()
}

fn split(row: &Row, input: usize) -> [Row; 3] {
    TERMS.map(|term| [&row[..input], &[term], &row[input + 1..]].concat())
}

fn assert_complete_and_no_row_is_spare(mut rows: Vec<Row>) {
    assert_eq!(codes(&rows), [""; 0]);
    rows.remove(rows.len() / 3);
    assert_eq!(codes(&rows), ["table-gap"]);
}

#[test]
fn a_decision_tree_of_30_inputs_and_1001_rows_is_proved_complete() {
    let (mut dice, mut rows) = (Pcg32::seed_from_u64(1), vec![vec!["-"; 30]]);
    while rows.len() < 1001 {
        let (row, input) = (dice.next_u32() as usize % rows.len(), dice.next_u32() as usize % 30);
        if rows[row][input] == "-" {
            let parent = rows.swap_remove(row);
            rows.extend(split(&parent, input));
        }
    }
    assert_complete_and_no_row_is_spare(rows);
}

#[test]
fn a_full_grid_of_7_inputs_is_proved_complete() {
    let grow = |rows: Vec<Row>, input| rows.iter().flat_map(|row| split(row, input)).collect();
    assert_complete_and_no_row_is_spare((0..7).fold(vec![vec!["-"; 7]], grow));
}

/// Of 14 pigeons in 13 holes, some two share one. It is true, and no search by cases proves it quickly.
fn pigeonholes(ending: &str) -> Result<Program, btlang::Diagnostics> {
    let list = |count, item: fn(usize) -> String| (0..count).map(item).collect::<Vec<_>>().join(", ");
    let mut text = format!("enum Hole {{ {} }}\n", list(13, |hole| format!("h{hole}")));
    text += &format!("rules shares({}) -> float {{\n", list(14, |pigeon| format!("p{pigeon}: Hole")));
    for (a, b) in (0..14).flat_map(|a| (0..a).map(move |b| (a, b))) {
        text.extend((0..13).map(|hole| format!("if p{a} is h{hole} and p{b} is h{hole} then 1\n")));
    }
    Program::parse(&format!("{text}{ending}\n}}"))
}

#[test]
fn a_table_too_hard_to_prove_needs_an_else() {
    let errors = pigeonholes("").unwrap_err();
    let [error] = errors.iter().as_slice() else { panic!("{errors}") };
    assert_eq!(error.code(), "limit");
    assert!(error.help().unwrap().contains("`else"));
    assert!(pigeonholes("else 0").unwrap().warnings().is_empty());
}
