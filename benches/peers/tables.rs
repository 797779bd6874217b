//! Two Sugeno tables of four inputs: 18 sparse rules, and a full grid of 81.

use std::fmt::Write;
use std::hint::black_box;

use btlang::{Program, RuleTable};

use crate::npc::{unit, xorshift};
use crate::{Case, fuzzylite};

pub const ROWS: usize = 16_384;

/// A term for each input, or `-`.
type Rule = [u8; 4];

#[rustfmt::skip]
pub const SPARSE: [Rule; 18] = [
    *b"00--", *b"01--", *b"02--", *b"1-0-", *b"1-1-", *b"1-2-", *b"2--0", *b"2--1", *b"2--2",
    *b"-00-", *b"-1-1", *b"--22", *b"-210", *b"0-12", *b"21-0", *b"120-", *b"2222", *b"---0",
];

const fn grid_rule(index: usize) -> Rule {
    [
        b'0' + (index / 27) as u8,
        b'0' + (index / 9 % 3) as u8,
        b'0' + (index / 3 % 3) as u8,
        b'0' + (index % 3) as u8,
    ]
}

const fn outcome(rule: usize) -> f64 {
    (37 * rule % 101) as f64 / 100.0
}

const fn corners(input: usize) -> [f64; 3] {
    [0.10 + 0.02 * input as f64, 0.45 + 0.03 * input as f64, 0.85 + 0.02 * input as f64]
}

/// Straight-line code for these rules, with every constant folded in and no division but the last.
macro_rules! by_hand {
    ($row:ident, $rule:expr, $($index:literal)+) => {
        {
            let row: [f64; 4] = $row;
            let degrees = [degrees(0, row[0]), degrees(1, row[1]), degrees(2, row[2]), degrees(3, row[3])];
            let (mut weighted, mut total) = (0.0, 0.0);
            $(
                let [a, b, c, d] = const { $rule($index) };
                let own = least_of(least_of(least_of(least_of(None, a, degrees[0]), b, degrees[1]), c, degrees[2]), d, degrees[3]);
                let own = own.unwrap_or(1.0);
                weighted += own * const { outcome($index) };
                total += own;
            )+
            weighted / total
        }
    };
}

#[inline(always)]
fn degrees(input: usize, x: f64) -> [f64; 3] {
    let [p, m, q] = corners(input);
    let (up, on) = (unit_range((x - p) * (1.0 / (m - p))), unit_range((x - m) * (1.0 / (q - m))));
    [1.0 - up, up - on, on]
}

#[inline(always)]
fn unit_range(x: f64) -> f64 {
    least(if x > 0.0 { x } else { 0.0 }, 1.0)
}

#[inline(always)]
fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn least_of(so_far: Option<f64>, term: u8, degrees: [f64; 3]) -> Option<f64> {
    match (so_far, term) {
        (_, b'-') => so_far,
        (None, _) => Some(degrees[usize::from(term - b'0')]),
        (Some(so_far), _) => Some(least(so_far, degrees[usize::from(term - b'0')])),
    }
}

#[inline(always)]
pub fn fuzzy18_by_hand(row: [f64; 4]) -> f64 {
    const fn rule(index: usize) -> Rule {
        SPARSE[index]
    }
    by_hand!(row, rule, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17)
}

pub fn fuzzy18() -> Vec<Case<'static>> {
    let mut cases = cases(&SPARSE, fuzzy18_by_hand, 7_158.858_789_479);
    let (rows, mut ours) = (random_rows(ROWS), vec![0.0; ROWS]);
    table(&SPARSE).evaluate_batch(&rows, &mut ours);
    cases.extend(fuzzylite::case(&fuzzylite_model(&SPARSE), &rows, &ours));
    cases
}

pub fn fuzzy81() -> Vec<Case<'static>> {
    let by_hand = |row| {
        by_hand!(row, grid_rule,
        0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26
        27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53
        54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80)
    };
    cases(&std::array::from_fn::<_, 81, _>(grid_rule), by_hand, 8_175.233_543_095)
}

fn table(rules: &[Rule]) -> RuleTable<[f64; 4], f64> {
    Program::parse(&source(rules)).and_then(|program| program.table("table")).expect("no errors")
}

pub fn source(rules: &[Rule]) -> String {
    let mut text = String::new();
    for (input, [p, m, q]) in (0..4).map(corners).enumerate() {
        _ = writeln!(
            text,
            "scale S{input} 0 .. 1 {{ t0 = falling({p}, {m}), t1 = triangle({p}, {m}, {q}), t2 = rising({m}, {q}) }}"
        );
    }
    text += "rules table(a: S0, b: S1, c: S2, d: S3) -> float {\n| a | b | c | d | then |\n";
    for (index, rule) in rules.iter().enumerate() {
        let cells =
            rule.map(|term| if term == b'-' { "-".to_owned() } else { format!("t{}", char::from(term)) });
        _ = writeln!(text, "| {} | {:?} |", cells.join(" | "), outcome(index));
    }
    text + "}"
}

pub fn fuzzylite_model(rules: &[Rule]) -> String {
    let (names, mut text) = (["a", "b", "c", "d"], "Engine: table\n".to_owned());
    for (name, [p, m, q]) in names.iter().zip((0..4).map(corners)) {
        _ = writeln!(text, "InputVariable: {name}\n  enabled: true\n  range: 0 1");
        _ = writeln!(
            text,
            "  term: t0 Ramp {m} {p}\n  term: t1 Triangle {p} {m} {q}\n  term: t2 Ramp {m} {q}"
        );
    }
    text += "OutputVariable: result\n  enabled: true\n  range: 0 1\n  defuzzifier: WeightedAverage TakagiSugeno\n";
    for index in 0..rules.len() {
        _ = writeln!(text, "  term: r{index} Constant {}", outcome(index));
    }
    text += "RuleBlock: all\n  enabled: true\n  conjunction: Minimum\n  activation: General\n";
    for (index, rule) in rules.iter().enumerate() {
        let asked = names.iter().zip(rule).filter(|&(_, &term)| term != b'-');
        let cells: Vec<String> =
            asked.map(|(name, &term)| format!("{name} is t{}", char::from(term))).collect();
        _ = writeln!(text, "  rule: if {} then result is r{index}", cells.join(" and "));
    }
    text
}

/// From 0 to 1, and the same every time.
pub fn random_rows<const N: usize>(count: usize) -> Vec<[f64; N]> {
    let mut random = 2_463_534_242;
    (0..count).map(|_| std::array::from_fn(|_| unit(xorshift(&mut random)).into())).collect()
}

fn cases(rules: &[Rule], by_hand: impl Fn([f64; 4]) -> f64 + 'static, sum: f64) -> Vec<Case<'static>> {
    let (singly, batched) = (table(rules), table(rules));
    vec![
        case("btlang", sum, one_at_a_time(move |row| singly.evaluate(row))),
        case("btlang-batch", sum, move |rows, results| batched.evaluate_batch(rows, results)),
        case("hand-inline", sum, one_at_a_time(by_hand)),
    ]
}

/// As an agent would call it: the compiler cannot merge the rows into a batch of its own.
fn one_at_a_time(evaluate: impl Fn([f64; 4]) -> f64) -> impl Fn(&[[f64; 4]], &mut [f64]) {
    move |rows, results| {
        rows.iter().zip(results).for_each(|(row, result)| *result = evaluate(*black_box(row)))
    }
}

fn case(
    implementation: &'static str,
    sum: f64,
    evaluate: impl Fn(&[[f64; 4]], &mut [f64]) + 'static,
) -> Case<'static> {
    let rows = random_rows(ROWS);
    let mut results = vec![0.0; ROWS];
    evaluate(&rows, &mut results);
    assert!((results.iter().sum::<f64>() - sum).abs() < 1e-8, "{implementation} does other work");
    let work = move || {
        evaluate(&rows, black_box(&mut results));
        ROWS
    };
    Case { agents: 1, implementation, work: Box::new(work) }
}
