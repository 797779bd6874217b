//! The warning `faint-rules`.

use btlang::{Diagnostic, Program};
use proptest::prelude::*;

use crate::analysis::witness;
use crate::exact::real;
use crate::harsh;
use crate::model::{Output, Table};

fn warning(text: &str) -> Option<Diagnostic> {
    let all = Program::parse(text).map_or_else(|errors| errors, |program| program.warnings().clone());
    all.iter().find(|diagnostic| diagnostic.code() == "faint-rules").cloned()
}

/// A rule for each combination of two Gaussians but the first `missing`, and then `more`.
fn grid(inputs: usize, sd: f64, and: &str, missing: usize, more: &str) -> String {
    let names: Vec<String> = (0..inputs).map(|input| format!("x{input}")).collect();
    let row = |cell: usize| {
        let terms: Vec<&str> = (0..inputs).map(|input| ["low", "high"][cell >> input & 1]).collect();
        format!("| {} | {cell} |\n", terms.join(" | "))
    };
    format!(
        "scale S 0 .. 10 {{ low = gaussian(0, {sd}), high = gaussian(10, {sd}) }}
         rules table({}: S) -> float with and: {and} {{\n| {} | then |\n{}{more}\n}}",
        names.join(": S, "),
        names.join(" | "),
        (missing..1 << inputs).map(row).collect::<String>()
    )
}

#[test]
fn a_missing_cell_is_found_and_the_advice_fills_it() {
    for (inputs, and) in [(2, "min"), (2, "product"), (7, "min"), (7, "product")] {
        assert!(warning(&grid(inputs, 2.4, and, 0, "")).is_none(), "{inputs} by {and}");
        let found = warning(&grid(inputs, 2.4, and, 1, "")).unwrap();
        assert!(found.message().contains("only 1.7e-4 for x0 = 0, x1 = 0"), "{found}");
        let row = found.help().unwrap().split('`').nth(1).unwrap().replace('…', "0");
        assert!(warning(&grid(inputs, 2.4, and, 1, &row)).is_none(), "{found}");
    }
}

#[test]
fn two_weak_degrees_are_faint_as_a_product() {
    let text = |and| {
        format!(
            "scale S 0 .. 10 {{ low = gaussian(0, 3.5), high = gaussian(10, 3.5) }}
             rules table(a: S, b: S) -> float with and: {and} {{ if a is low and b is low then 1 }}"
        )
    };
    assert!(warning(&text("min")).is_none());
    assert!(warning(&text("product")).unwrap().message().ends_with("a = 10, b = 10"));
}

#[test]
fn terms_that_leave_a_hole_are_blamed_for_it() {
    let found = warning(&grid(1, 0.1, "min", 0, "")).unwrap();
    assert!(found.message().ends_with("only 1.4e-543 for x0 = 5"), "{found}");
    assert!(found.help().unwrap().starts_with("no term of `S` fits"), "{found}");
}

#[test]
fn an_else_or_an_allow_keeps_it_quiet() {
    assert!(warning(&grid(2, 2.4, "min", 1, "else 0")).is_none());
    assert!(
        warning(&grid(2, 2.4, "min", 1, "").replace("rules ", "// allow(faint-rules)\nrules ")).is_none()
    );
}

proptest! {
    #![proptest_config(crate::seeded::config(100))]

    #[test]
    fn it_is_true_and_misses_nothing_under_min_and_max(table in harsh::tables(Just(Output::Average))) {
        let table = Table { has_else: false, ..table };
        if let Some(found) = warning(&table.text("")) {
            let fired = table.exactly_fired(witness(&found));
            prop_assert!(!fired.is_empty() && fired.iter().all(|(_, own)| *own < real(0.001)), "{}", found);
        }
        let table = Table { multiplies: false, is_probabilistic: false, ..table };
        if Program::parse(&table.text("")).is_ok() && warning(&table.text("")).is_none() {
            for point in table.grid() {
                prop_assert!(table.fired(point).iter().any(|&(_, own)| own > 0.000_999), "at {:?}", point);
            }
        }
    }
}
