//! Every way through a grid gives the same bits: the definition's, or an outcome's within rounding of those.

use std::sync::Arc;

use proptest::prelude::*;

use super::{Grid, LANES, REGISTERS, SMALLEST};
use crate::base::arithmetic::Word;
use crate::base::fuzzy::{
    And, Condition, Engine, Formula, FormulaStep, Hedge, Input, Or, Output, Rule, RuleBase, Scale, Shape,
    Weighted,
};
use crate::base::seeded;

/// Few enough that points coincide, and not exact in binary.
fn number() -> impl Strategy<Value = f64> {
    (-2..13).prop_map(|tenths| f64::from(tenths) / 10.0)
}

fn scale() -> impl Strategy<Value = Input> {
    let shape = (prop::array::uniform4(number()), 0..4).prop_map(|(mut corners, open_side)| {
        corners.sort_by(f64::total_cmp);
        Shape::Straight(match open_side {
            0 => Shape::rising(corners[0], corners[3] + 0.1),
            1 => Shape::falling(corners[0], corners[3] + 0.1),
            _ => corners,
        })
    });
    prop::collection::vec(shape, 5)
        .prop_map(|terms| Input::Scale(Arc::new(Scale { low: 0.0, high: 1.0, terms })))
}

fn rule() -> impl Strategy<Value = (Rule, f64)> {
    let term = (0..3usize, 0..5usize).prop_map(|(input, term)| Condition::Is { input, term });
    let hedge = prop::sample::select(&[Hedge::Not, Hedge::Very, Hedge::Somewhat]);
    let cell = prop_oneof![
        20 => term.clone(),
        2 => (hedge, term.clone()).prop_map(|(hedge, term)| Condition::Hedged(hedge, Box::new(term))),
        1 => (term.clone(), term.clone(), term).prop_map(|(a, b, c)| Condition::Any(vec![a, Condition::All(vec![b, c])])),
    ];
    (prop::collection::vec(cell, 0..7), prop::sample::select(&[1.0, 1.0, 0.3, 0.0]), number())
        .prop_map(|(cells, weight, outcome)| (Rule { condition: Condition::All(cells), weight }, outcome))
}

fn row() -> impl Strategy<Value = [Word; 3]> {
    let x = || prop_oneof![8 => number(), 8 => 0.0..1.0, 1 => number().prop_map(f64::next_up), 1 => Just(f64::NAN), 1 => Just(-0.0)];
    (x(), x(), 0..5u64).prop_map(|(a, b, member)| [a.to_bits(), b.to_bits(), member])
}

proptest! {
    #![proptest_config(seeded::config(200))]

    #[test]
    fn a_grid_gives_the_definitions_bits(
        scales in [scale(), scale()],
        rules in prop_oneof![prop::collection::vec(rule(), 1..25), prop::collection::vec(rule(), 25..70)],
        [multiplies, is_probabilistic, averages] in any::<[bool; 3]>(),
        rows in prop::collection::vec(row(), LANES + 3),
    ) {
        let (rules, outcomes): (Vec<Rule>, Vec<f64>) = rules.into_iter().unzip();
        let rule_base = RuleBase {
            inputs: scales.into_iter().chain([Input::Choice(5)]).collect(),
            rules,
            and: if multiplies { And::Product } else { And::Min },
            or: if is_probabilistic { Or::Probabilistic } else { Or::Max },
        };
        let constant = |value: f64| Formula { steps: vec![FormulaStep::Constant(value.to_bits())], height: 4 };
        let output = match averages {
            true => Output::Weighted(Weighted { outcomes: outcomes.into_iter().map(constant).collect(), is_sum: false, is_duration: false }),
            false => Output::Strongest(outcomes.into_iter().zip(0..).map(|(it, rule)| (it.to_bits(), vec![rule])).collect()),
        };
        let Some(grid) = Grid::new(&rule_base, &output) else { return Err(TestCaseError::reject("too many degrees")) };
        let engine = Engine::new(rule_base, output, Some(constant(99.0)), None);
        let expected: Vec<Word> = rows.iter().map(|row| engine.infer(row).unwrap()).collect();
        for (row, &found) in rows.iter().zip(&expected) {
            let defined = engine.infer_by_rules(row).unwrap();
            let is_settled = averages && grid.rules.iter().any(|rule| rule.outcome == found);
            prop_assert!(found == defined || is_settled && found.abs_diff(defined) < 150, "at {:?}", row);
        }

        // As the processor's best instructions give them, and as the portable path does.
        let mut batch = vec![0; rows.len()];
        engine.infer_batch(&rows, &mut batch, |&row| row, Option::unwrap);
        prop_assert_eq!(&batch, &expected);
        let columns: [[Word; LANES]; 3] = std::array::from_fn(|input| std::array::from_fn(|lane| rows[lane][input]));
        let (results, strengths) = grid.lanes(&columns, &mut [[1.0; LANES]; REGISTERS]);
        for lane in 0..LANES {
            let in_lane = (strengths[lane] >= SMALLEST).then_some(results[lane]);
            prop_assert_eq!([grid.infer(&rows[lane]), grid.one(&rows[lane])], [in_lane; 2]);
        }
    }
}
