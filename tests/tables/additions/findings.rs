//! What the checker says of each result of a table, against trying every input.

use btlang::{Diagnostic, Program};
use proptest::prelude::*;

use super::sheet::{Sheet, sheets};
use crate::analysis::witness;
use crate::model::Table;

pub fn findings(text: &str) -> Vec<Diagnostic> {
    let all = Program::parse(text).map_or_else(|errors| errors, |program| program.warnings().clone());
    all.iter().filter(|diagnostic| diagnostic.code() != "unused").cloned().collect()
}

/// The one with that code that names a result.
fn about<'a>(all: &'a [Diagnostic], code: &str, sheet: &Sheet, column: usize) -> Option<&'a Diagnostic> {
    let name = format!("`table{}`", sheet.pick(column));
    let mut found = all.iter().filter(|own| own.code() == code && own.message().contains(&name));
    found.next().inspect(|first| assert!(found.next().is_none(), "{first} is said twice"))
}

proptest! {
    #![proptest_config(crate::seeded::config(120))]

    #[test]
    fn each_result_has_a_gap_exactly_if_one_is_reported(sheet in sheets()) {
        let all = findings(&sheet.text());
        for (column, own) in sheet.columns.iter().enumerate() {
            let gap = about(&all, "table-gap", &sheet, column);
            prop_assert_eq!(gap.is_some(), !own.has_else && sheet.has_gap(column), "r{}: {:?}", column, all);
            if let Some(gap) = gap {
                prop_assert_eq!(sheet.only(column).table.fired(witness(gap)), [], "{}", gap);
            }
        }
    }

    #[test]
    fn a_dead_rule_is_reported_once(mut sheet in sheets()) {
        sheet.columns.iter_mut().for_each(|column| column.has_else = true);
        let (table, grid) = (&sheet.table, sheet.table.grid());
        let is_dead = |&rule: &usize| {
            grid.iter().all(|&point| table.truth(&table.rules[rule].condition, point) * table.rules[rule].weight == 0.0)
        };
        let dead = findings(&sheet.text()).into_iter().filter(|own| own.code() == "dead-rule");
        let reported: Vec<usize> = dead.map(|own| own.location().start().line - Table::FIRST_LINE).collect();
        prop_assert_eq!(reported, (0..table.rules.len()).filter(is_dead).collect::<Vec<_>>());
    }

    #[test]
    fn each_result_is_faint_if_that_is_reported_and_not_otherwise(
        mut sheet in sheets(),
        weight in prop::sample::select(&[0.0013, 0.0023, 0.0047]),
    ) {
        (sheet.table.multiplies, sheet.table.is_probabilistic) = (false, false);
        // A faint rule that always fires leaves no gap.
        let always = crate::model::Condition::All(vec![crate::model::Condition::Any(Vec::new()); 3]);
        sheet.table.rules.iter_mut().for_each(|rule| rule.weight *= weight);
        sheet.table.rules.insert(0, crate::model::Rule { condition: always, is_row: true, outcome: 0, weight: 1e-9 });
        for column in &mut sheet.columns {
            column.outcomes.insert(0, Some(0));
            column.has_else = false;
        }
        let all = findings(&sheet.text());
        for column in 0..sheet.columns.len() {
            let only = sheet.only(column).table;
            let strongest = |point| only.fired(point).iter().map(|own| own.1).fold(0.0, f64::max);
            match about(&all, "faint-rules", &sheet, column) {
                Some(found) => prop_assert!(strongest(witness(found)) < 0.001_000_001, "{}", found),
                None => prop_assert_eq!(only.grid().into_iter().find(|&it| strongest(it) < 0.000_999), None, "r{}", column),
            }
        }
    }
}

#[test]
fn faint_rules_are_reported_where_a_hedge_only_just_falls_short() {
    let text = "scale Level 0 .. 8 { high = bell(7, 3, 0.75) }
        rules table(level: Level) -> float {
          | level                 | then | weight |
          | high or very not high | 1    | 0.0023 |
        }";
    assert_eq!(findings(text).iter().map(Diagnostic::code).collect::<Vec<_>>(), ["faint-rules"]);
}
