//! Winners, margins and averages of harsh tables, against exact arithmetic.

use std::time::Duration;

use btlang::{Host, Program, Status};
use dashu_float::ops::Abs;
use proptest::prelude::*;
use proptest::sample::select;

use crate::exact::{self, Real, real, to_f64};
use crate::harsh;
use crate::inference::compiled;
use crate::model::{Condition, Input, Output, Rule, Shape, Table};
use crate::naive::Point;

#[derive(Clone)]
struct Strength {
    exact: Real,
    /// What the last digits of a vote's terms can lose. It counts where their slight parts cancel.
    rounding: Real,
}

/// Of each member.
fn strengths(table: &Table, point: Point) -> [Strength; 3] {
    let mut strengths = [0.0; 3].map(|zero| Strength { exact: real(zero), rounding: real(zero) });
    for (outcome, own) in table.exactly_fired(point) {
        let so_far = &mut strengths[outcome];
        if let Output::Vote = table.output {
            so_far.rounding += remainder(table, &own) * real(1e-14);
            so_far.exact += own;
        } else if own > so_far.exact {
            so_far.exact = own;
        }
    }
    strengths
}

/// What sets a strength apart from a sum of weights.
fn remainder(table: &Table, strength: &Real) -> Real {
    let unit =
        real(table.rules.iter().map(|rule| rule.weight).fold(f64::MIN_POSITIVE * f64::EPSILON, f64::max))
            / real(4.0);
    (strength - (strength / &unit).round() * unit).abs()
}

/// Whether `a` is below `b` by more than the last digits of their second order of magnitude.
fn is_clearly_below(table: &Table, a: &Strength, b: &Strength) -> bool {
    // Where the remainder is 0, only this reference's own rounding is left.
    let own_rounding = &b.exact * real(1e-300).powi(7.into());
    &b.exact - &a.exact > remainder(table, &b.exact) * real(1e-8) + &a.rounding + &b.rounding + own_rounding
}

/// The member that a `match` holds after a tick at each point.
fn held(table: &Table, margin: f64, points: &[Point]) -> Vec<usize> {
    let mut host = Host::<Point>::new();
    host.input("at", |point: &Point, index: usize| point[index]);
    host.action("hold", |point: &mut Point, member: f64| {
        point[0] = member;
        Status::Running
    });
    let arms = "t0 => hold(0), t1 => hold(1), t2 => hold(2)";
    let tree = format!("tree main {{ match table(at(0), at(1), at(2)) margin {margin:?} {{ {arms} }} }}");
    let program = Program::parse(&format!("{}\n{}{tree}", table.text(""), host.declarations())).unwrap();
    let behavior = host.link(&program, "main").unwrap();
    let mut agent = behavior.spawn(0);
    let tick = |mut point: Point| {
        behavior.tick(&mut agent, &mut point, Duration::ZERO);
        point[0] as usize
    };
    points.iter().copied().map(tick).collect()
}

fn symbolic_tables() -> impl Strategy<Value = Table> {
    harsh::tables(select(vec![Output::Strongest, Output::Vote]))
}

proptest! {
    #![proptest_config(crate::seeded::config(100))]

    #[test]
    fn the_strongest_outcome_wins(table in symbolic_tables(), points in harsh::points(4)) {
        let compiled = compiled(&table, "")?;
        for point in points {
            let (winner, strengths) = (compiled(point) as usize, strengths(&table, point));
            let best = strengths.iter().max_by_key(|strength| &strength.exact).unwrap();
            if best.exact == real(0.0) {
                prop_assert_eq!(winner, 2, "`else` answers at {:?}", point);
            } else {
                prop_assert!(strengths[winner].exact > real(0.0), "t{} is silent at {:?}", winner, point);
                prop_assert!(!is_clearly_below(&table, &strengths[winner], best), "t{} at {:?}", winner, point);
            }
        }
    }

    #[test]
    fn a_margin_holds_what_still_fires(
        table in symbolic_tables(),
        points in harsh::points(5),
        margin in select(&[0.0, 1e-250, 0.1, 5.0]),
    ) {
        let (compiled, held) = (compiled(&table, "")?, held(&table, margin, &points));
        for (&point, pair) in points[1..].iter().zip(held.windows(2)) {
            let (winner, strengths) = (compiled(point) as usize, strengths(&table, point));
            let (holding, winning) = (&strengths[pair[0]], &strengths[winner]);
            let needed = Strength { exact: &holding.exact + real(margin), ..holding.clone() };
            if holding.exact == real(0.0) || is_clearly_below(&table, &needed, winning) {
                prop_assert_eq!(pair[1], winner, "at {:?}", point);
            } else if is_clearly_below(&table, winning, &needed) {
                prop_assert_eq!(pair[1], pair[0], "at {:?}", point);
            }
        }
    }

    #[test]
    fn an_average_is_right_and_among_its_outcomes(
        table in harsh::tables(select(vec![
            Output::Average,
            Output::Constants([3.0, 3.0, 0.1]),
            Output::Constants([0.0, 1.0, 1e30]),
            Output::Constants([1.7e308, 1.6e308, -1.7e308]),
            Output::Constants([1e-300, 3e-300, 0.0]),
        ])),
        points in harsh::points(4),
    ) {
        let compiled = compiled(&table, "")?;
        for point in points {
            let (actual, fired, outcomes) = (compiled(point), table.exactly_fired(point), table.numbers(point));
            if fired.is_empty() {
                prop_assert_eq!(actual, 100.0, "at {:?}", point);
                continue;
            }
            let weighted = || fired.iter().map(|(outcome, strength)| (outcomes[*outcome], strength.clone()));
            let (expected, size) = (exact::mean(weighted()), exact::mean(weighted().map(|(x, own)| (x.abs(), own))));
            let error = to_f64(&(real(actual) - real(expected)).abs());
            prop_assert!(error <= 1e-8 * size + 1e-320, "{:e} is not {:e} at {:?}", actual, expected, point);
            let is_among = weighted().any(|(x, _)| x <= actual) && weighted().any(|(x, _)| x >= actual);
            prop_assert!(is_among, "{:?} at {:?}", actual, point);
        }
    }
}

/// `t1` gets (1 − far) + far × near, which is 1 − far × (1 − near). `t2` gets 1 − 10⁻¹⁹⁰ or so.
#[test]
fn a_vote_whose_slight_parts_cancel_is_right_to_their_last_digits() {
    let (steep, far, near) = (0, 1, 2);
    let is = |hedges, term| Condition::Is { input: 0, hedges, term };
    let rule = |condition, outcome| Rule { condition, is_row: false, outcome, weight: 1.0 };
    let terms = vec![
        Shape("sigmoid", vec![5.0, -110.0]),
        Shape("bell", vec![4.0, 0.5, 11.0]),
        Shape("bell", vec![1.0, 0.5, 2.0]),
    ];
    let table = Table {
        inputs: vec![Input::Scale(terms), Input::Even, Input::Even],
        rules: vec![
            rule(is(vec![], steep), 2),
            rule(is(vec!["not"], far), 1),
            rule(Condition::All(vec![is(vec![], near), is(vec![], far)]), 1),
        ],
        output: Output::Vote,
        multiplies: true,
        is_probabilistic: false,
        has_else: true,
    };
    let is_t2_clearly_ahead = |x: f64| {
        let [_, t1, t2] = strengths(&table, [x; 3]);
        assert!(t1.exact < t2.exact);
        is_clearly_below(&table, &t1, &t2)
    };
    // `far` is 10⁻¹⁷. Here `t1` lacks 10⁻³⁰ of 1, which shows in the last digits of that.
    assert!(is_t2_clearly_ahead(0.9997));
    assert_eq!(held(&table, 0.0, &[[8.0; 3], [0.9997; 3]]), [1, 2]);
    // Here it lacks 10⁻⁷⁶, a third order of magnitude, which the manual says is not kept.
    assert!(!is_t2_clearly_ahead(1.0 - 1e-15));
}
