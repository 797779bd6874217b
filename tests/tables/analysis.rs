//! What the checker says of tables, against trying every input.

use btlang::{Diagnostic, Program};
use proptest::prelude::*;

use crate::inference::compiled;
use crate::model::{Output, Table, crisp_tables, tables};
use crate::naive::{Point, ROUNDING};

fn diagnostics(table: &Table, code: &str) -> Vec<Diagnostic> {
    let all =
        Program::parse(&table.text("")).map_or_else(|errors| errors, |program| program.warnings().clone());
    let expected =
        ["table-gap", "dead-rule", "never-wins", "rule-conflict", "duplicate-rule", "faint-rules", "unused"];
    assert!(all.iter().all(|diagnostic| expected.contains(&diagnostic.code())), "{all}");
    all.iter().filter(|diagnostic| diagnostic.code() == code).cloned().collect()
}

fn rule_of(diagnostic: &Diagnostic) -> usize {
    diagnostic.location().start().line - Table::FIRST_LINE
}

fn other_rule_of(diagnostic: &Diagnostic) -> usize {
    let text = diagnostic.to_string();
    text.lines().nth(1).unwrap().split(':').nth(1).unwrap().parse::<usize>().unwrap() - Table::FIRST_LINE
}

/// Reads "x0 = 2.5, x1 = true, x2 = t1".
pub fn witness(diagnostic: &Diagnostic) -> Point {
    let mut values = diagnostic.message().split(" = ").skip(1).map(|rest| rest.split(',').next().unwrap());
    std::array::from_fn(|_| match values.next().unwrap() {
        "false" => 0.0,
        "true" => 1.0,
        value => value.trim_start_matches('t').parse().unwrap(),
    })
}

/// Each rule's degree at each point of the grid.
struct Truths<'a>(&'a Table, Vec<Vec<f64>>);

impl Truths<'_> {
    fn new(table: &Table) -> Truths<'_> {
        let grid = table.grid();
        let along = |condition| grid.iter().map(|&point| table.truth(condition, point)).collect();
        Truths(table, table.rules.iter().map(|rule| along(&rule.condition)).collect())
    }

    fn pairs(&self, a: usize, b: usize) -> impl Iterator<Item = (f64, f64)> {
        self.1[a].iter().copied().zip(self.1[b].iter().copied())
    }

    fn is_dead(&self, rule: usize) -> bool {
        self.0.rules[rule].weight == 0.0 || self.1[rule].iter().all(|&truth| truth == 0.0)
    }

    fn covers(&self, general: usize, special: usize) -> bool {
        self.pairs(general, special).all(|(general, special)| general + ROUNDING >= special)
    }

    fn outranks(&self, winner: usize, loser: usize) -> bool {
        let [high, low] = [winner, loser].map(|rule| self.0.rules[rule].weight);
        self.covers(winner, loser) && (high > low || high == low && winner < loser)
    }

    fn conflict(&self, a: usize, b: usize) -> bool {
        let (first, second) = (&self.0.rules[a], &self.0.rules[b]);
        (first.weight == second.weight && first.weight > 0.0 && first.outcome != second.outcome)
            && self.pairs(a, b).any(|pair| pair == (1.0, 1.0))
            && !(self.covers(a, b) || self.covers(b, a))
    }
}

/// The grid can refute that one rule covers another, but proves it only of a crisp table.
fn check_warnings(table: &Table, is_crisp: bool) -> Result<(), TestCaseError> {
    let (truths, rules) = (Truths::new(table), 0..table.rules.len());
    let [dead, losing, conflicts] =
        ["dead-rule", "never-wins", "rule-conflict"].map(|code| diagnostics(table, code));
    let is_among = |warnings: &[Diagnostic], rule| warnings.iter().any(|warning| rule_of(warning) == rule);
    for warning in &losing {
        prop_assert!(truths.outranks(other_rule_of(warning), rule_of(warning)), "{}", warning);
    }
    for warning in &conflicts {
        let (earlier, later) = (other_rule_of(warning), rule_of(warning));
        let [first, second] = [earlier, later].map(|rule| &table.rules[rule]);
        prop_assert!(earlier < later && first.weight == second.weight && first.outcome != second.outcome);
        let truths_there = [first, second].map(|rule| table.truth(&rule.condition, witness(warning)));
        prop_assert_eq!(truths_there, [1.0; 2], "{}", warning);
        prop_assert!(!is_crisp || truths.conflict(earlier, later), "{}", warning);
    }
    for rule in rules.clone() {
        prop_assert_eq!(is_among(&dead, rule), truths.is_dead(rule), "is rule {} dead?", rule);
        if is_crisp && !truths.is_dead(rule) && rules.clone().any(|rival| truths.outranks(rival, rule)) {
            prop_assert!(is_among(&losing, rule), "rule {} never wins", rule);
        }
        if (0..rule).any(|earlier| truths.conflict(earlier, rule) && !is_among(&losing, earlier)) {
            prop_assert!(is_among(&conflicts, rule) || is_among(&losing, rule), "rule {} conflicts", rule);
        }
    }
    Ok(())
}

/// The advice must close the gap that is shown, and change no result that some rule fully decided.
fn follow_advice(table: &Table, gap: &Diagnostic) -> Result<(), TestCaseError> {
    let advice = gap.help().unwrap().split('`').nth(1).unwrap();
    let with_else = Table { has_else: true, ..table.clone() };
    let before = compiled(&with_else, "")?;
    if advice == "else …" {
        prop_assert_eq!(before(witness(gap)), 100.0, "{}", gap);
        return Ok(());
    }
    let after = compiled(&with_else, &(advice.replace('…', "-1") + "\n"))?;
    prop_assert_eq!(after(witness(gap)), -1.0, "{}", gap);
    for point in table.grid() {
        if table.rules.iter().any(|rule| rule.weight > 0.0 && table.truth(&rule.condition, point) == 1.0) {
            prop_assert!((after(point) - before(point)).abs() <= ROUNDING, "at {:?}: {}", point, gap);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::seeded::config(150))]

    #[test]
    fn a_gap_is_reported_exactly_if_there_is_one(table in tables()) {
        let table = Table { output: Output::Average, has_else: false, ..table };
        let has_gap = table.grid().into_iter().any(|point| table.fired(point).is_empty());
        let gaps = diagnostics(&table, "table-gap");
        prop_assert_eq!(gaps.len(), usize::from(has_gap));
        for gap in gaps {
            prop_assert_eq!(table.fired(witness(&gap)), [], "{}", gap);
            follow_advice(&table, &gap)?;
        }
    }

    #[test]
    fn repeated_numeric_rules_have_one_degree_everywhere(table in tables(), copied in any::<prop::sample::Index>()) {
        let mut table = Table { output: Output::Average, has_else: true, ..table };
        let copied = copied.index(table.rules.len());
        table.rules.insert(copied + 1, table.rules[copied].clone());
        let truths = Truths::new(&table);
        let duplicates = diagnostics(&table, "duplicate-rule");
        prop_assert_eq!(duplicates.iter().any(|it| rule_of(it) == copied + 1), !truths.is_dead(copied));
        for warning in duplicates.iter().chain(&diagnostics(&table, "rule-conflict")) {
            let (later, earlier) = (rule_of(warning), other_rule_of(warning));
            prop_assert!(truths.covers(later, earlier) && truths.covers(earlier, later), "{}", warning);
            let agree = table.rules[later].outcome == table.rules[earlier].outcome;
            prop_assert_eq!(agree, warning.code() == "duplicate-rule", "{}", warning);
        }
    }

    #[test]
    fn warnings_of_fuzzy_tables_are_true(table in tables()) {
        check_warnings(&Table { output: Output::Strongest, has_else: true, ..table }, false)?;
    }

    #[test]
    fn warnings_of_crisp_tables_are_exact(table in crisp_tables()) {
        check_warnings(&Table { has_else: true, ..table }, true)?;
    }
}

#[test]
fn a_cell_that_lists_every_value_is_any_value() {
    let warnings = |rows: &str| {
        let text = format!("rules r(a: bool, b: bool) -> bool {{\n| a | b | then |\n{rows}\nelse false }}");
        Program::parse(&text).unwrap().warnings().iter().map(Diagnostic::code).collect::<Vec<_>>()
    };
    assert_eq!(warnings("| true or false | - | true |\n| - | true | false |"), ["never-wins"]);
    assert_eq!(warnings("| - | true | false |\n| true or false | - | true |"), [""; 0]);
}

fn never_wins(terms: &str, rules: &str) -> Vec<String> {
    let text = format!("scale S 0 .. 1 {{ {terms} }}\nrules r(x: S, y: S) -> bool {{ {rules}; else false }}");
    let warnings = Program::parse(&text).unwrap().warnings().clone();
    warnings.iter().filter(|own| own.code() == "never-wins").map(|own| own.message().to_owned()).collect()
}

#[test]
fn lines_are_told_apart_however_near_to_0_or_1() {
    for terms in [
        "weak = rising(0, 2e20), strong = rising(0, 1e20)",
        "weak = falling(0, 1e20), strong = falling(0, 2e20)",
    ] {
        assert_eq!(never_wins(terms, "if x is weak then true; if x is strong then false"), [""; 0]);
        assert_eq!(never_wins(terms, "if x is strong then true; if x is weak then false").len(), 1);
    }
}

#[test]
fn a_rule_that_only_a_nan_lets_win_is_said_to() {
    assert_eq!(
        never_wins("low, high", "if x is low or y is low then true; if x is low then false"),
        ["this rule never decides the result, unless `y` is NaN"]
    );
}

#[test]
fn a_rule_is_suggested_only_for_a_missing_cell() {
    for (terms, advice) in [
        ("low, middle, high", "if x is middle then …"),
        ("low = falling(2, 4), middle = trapezoid(2, 4, 6, 8), high = rising(6, 8)", "if x is middle then …"),
        // No term is there.
        ("low = triangle(0, 2, 6), high = rising(4, 8)", "else …"),
        // The one that is there peaks elsewhere, or is everywhere, or leaves some of the gap.
        ("low = triangle(0, 2, 6), middle = triangle(-1, 1, 2), high = rising(4, 8)", "else …"),
        ("low = triangle(0, 2, 6), any = falling(0, 10), high = rising(4, 8)", "else …"),
        ("low = falling(0, 3), middle = triangle(4, 5, 6), high = rising(7, 10)", "else …"),
    ] {
        let rules = "if x is low then 1; if x is high then 2";
        let errors =
            Program::parse(&format!("scale S 0 .. 10 {{ {terms} }}; rules r(x: S) -> float {{ {rules} }}"))
                .unwrap_err();
        assert_eq!(errors.iter().next().unwrap().help().unwrap().split('`').nth(1), Some(advice), "{errors}");
    }
}
