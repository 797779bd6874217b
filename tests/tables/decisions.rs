//! Winners, margins and averages of harsh tables, against exact arithmetic.

use std::time::Duration;

use btlang::{Host, Program, Status};
use dashu_float::ops::Abs;
use proptest::prelude::*;
use proptest::sample::select;

use crate::exact::{self, Real, real, to_f64};
use crate::harsh;
use crate::inference::compiled;
use crate::model::{Output, Table};
use crate::naive::Point;

/// Of each member.
fn strengths(table: &Table, point: Point) -> [Real; 3] {
    let mut strengths = [0.0; 3].map(real);
    for (outcome, own) in table.exactly_fired(point) {
        let so_far = strengths[outcome].clone();
        strengths[outcome] = if let Output::Vote = table.output { so_far + own } else { so_far.max(own) };
    }
    strengths
}

/// Whether `a` is below `b` by more than the last digits of what sets `b` apart from a sum of weights.
fn is_clearly_below(table: &Table, a: &Real, b: &Real) -> bool {
    let unit =
        real(table.rules.iter().map(|rule| rule.weight).fold(f64::MIN_POSITIVE * f64::EPSILON, f64::max))
            / real(4.0);
    let remainder = (b - (b / &unit).round() * unit).abs();
    // Where that is 0, only this reference's own rounding is left.
    let own_rounding = b * real(1e-300).powi(7.into());
    b - a > remainder * real(1e-8) + own_rounding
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
            let best = strengths.iter().max().unwrap();
            if *best == real(0.0) {
                prop_assert_eq!(winner, 2, "`else` answers at {:?}", point);
            } else {
                prop_assert!(strengths[winner] > real(0.0), "t{} is silent at {:?}", winner, point);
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
            let (needed, winning) = (&strengths[pair[0]] + real(margin), &strengths[winner]);
            if strengths[pair[0]] == real(0.0) || is_clearly_below(&table, &needed, winning) {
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
