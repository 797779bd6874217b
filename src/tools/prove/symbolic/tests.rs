//! No value that really comes out is missing from a range, and no facts that can be met are refuted.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::select;

use super::interval::{self, binary_sorts, unary_sorts};
use super::*;
use crate::base::arithmetic::{Binary, Comparison, Unary, Word};
use crate::base::seeded;
use crate::host::Program;
use crate::runtime::Test;

#[rustfmt::skip]
const UNARY: [Unary; 12] = {
    use Unary::*;
    [IntToFloat, NegateInt, NegateFloat, AbsInt, AbsFloat, Sqrt, Floor, Round, Exp, Ln, Sin, Cos]
};

#[rustfmt::skip]
const BINARY: [Binary; 20] = {
    use Binary::*;
    [
        AddInt, SubtractInt, MultiplyInt, RemainderInt, MinInt, MaxInt, AddFloat, SubtractFloat, MultiplyFloat, DivideFloat,
        RemainderFloat, MinFloat, MaxFloat, DurationTimesFloat, FloatTimesDuration, DurationOverFloat, DurationOverInt, Meet,
        Pow, Atan2,
    ]
};

/// A value at or beside an edge, and how far a set reaches to each side of it.
#[derive(Clone, Copy, Debug)]
struct Sample([usize; 3], i64);

fn sample() -> impl Strategy<Value = Sample> {
    (prop::array::uniform3(0..1000usize), prop_oneof![Just(0), -2..3i64])
        .prop_map(|(picks, nudge)| Sample(picks, nudge))
}

impl Sample {
    /// The value's key, and a set that has it.
    fn of(self, sort: Sort) -> (Key, Set) {
        let floats = [
            0.0,
            5e-324,
            1e-300,
            0.1,
            0.5,
            1.0,
            2.0,
            1.5,
            1.6,
            2.5,
            3.0,
            3.2,
            4.0,
            7.0,
            10.0,
            710.0,
            1e19,
            f64::MAX,
            f64::INFINITY,
        ];
        let edges: Vec<Key> = match sort {
            Sort::Float => {
                floats.into_iter().flat_map(|x| [x, -x]).chain([f64::NAN]).map(set::float_key).collect()
            }
            _ => [0, 1, 2, 3, 7, 100, 1 << 32, 1 << 53, Key::MAX].into_iter().flat_map(|n| [n, -n]).collect(),
        };
        let ([key, a, b], (least, greatest)) =
            (self.0.map(|pick| edges[pick % edges.len()]), sort.all().ends().unwrap());
        let key = key.saturating_add(self.1).clamp(least, greatest);
        (
            key,
            if self.0[1].is_multiple_of(7) { Set::point(key) } else { Set::between(key.min(a), key.max(b)) },
        )
    }
}

/// Some tables of each kind, as their text.
fn tables() -> impl Strategy<Value = String> {
    let shapes = [
        "triangle(0, 2, 4)",
        "triangle(2, 2, 7)",
        "trapezoid(1, 3, 4, 4)",
        "rising(2.5, 7)",
        "falling(1, 10)",
        "triangle(3, 3, 3)",
        "smooth_trapezoid(0, 2, 3, 7)",
        "gaussian(3, 0.1)",
        "bell(4, 2, 3)",
        "sigmoid(2.5, -4)",
        "points(0, 0.3, 2, 1, 2, 0, 7, 0.5)",
        "gaussian_trapezoid(4, 1, 3, 2)",
        "sigmoid_product(2, 3, 7, -1)",
        "sigmoid_difference(2, 3, 4, 1)",
    ];
    let clause = (
        select(&["x", "y"][..]),
        select(&["", "", "not ", "very ", "somewhat not "][..]),
        select(&["a", "b", "c"][..]),
    )
        .prop_map(|(input, hedge, term)| format!("{input} is {hedge}{term}"));
    let condition = (prop::collection::vec(clause, 1..3), select(&[" and ", " or "][..]))
        .prop_map(|(all, word)| all.join(word));
    let rules = prop::collection::vec((condition, 0..3usize, select(&[1.0, 1.0, 0.5][..])), 1..5);
    let results: &[(&str, [&str; 3])] = &[
        ("Side", ["left", "middle", "right"]),
        ("Side with aggregate: sum, and: product", ["left", "middle", "right"]),
        ("float with or: probabilistic", ["-1", "2.5", "x * y - 3"]),
        ("float with defuzzify: sum", ["-1", "2.5", "if x > 2 then y else 0"]),
        ("duration", ["1s", "0s", "x * 1ms"]),
        ("Out", ["low", "high", "very low"]),
        ("Out with defuzzify: first_of_maximum, samples: 50", ["low", "high", "not high"]),
    ];
    (prop::array::uniform3(select(shapes.to_vec())), rules, select(results)).prop_map(
        |([a, b, c], rules, (result, outcomes))| {
            let rules = String::from_iter(rules.iter().map(|(it, outcome, weight)| {
                format!("if {it} then {} weight {weight}\n", outcomes[*outcome])
            }));
            let (otherwise, questions) = match result.split(' ').next() {
                Some("Side") => {
                    ("right", "let s(x: float, y: float) = strength(t(x, y), left) + degree(In.a, x)")
                }
                Some("duration") => ("y * 1s", ""),
                _ => ("4", ""),
            };
            format!(
                "enum Side {{ left, middle, right }}\nscale In 0 .. 10 {{ a = {a}, b = {b}, c = {c} }}
            scale Out 0 .. 10 {{ low = triangle(0, 1, 4), high = rising(6, 9) }}
            rules t(x: In, y: In) -> {result} {{\n{rules}else {otherwise}\n}}\n{questions}"
            )
        },
    )
}

fn unknown(terms: &mut Terms, number: usize, sort: Sort, values: Set) -> Value {
    terms.unknown(Name::Held(number), sort, values)
}

proptest! {
    #![proptest_config(seeded::config(4000))]

    #[test]
    fn a_range_has_every_result_and_a_source_every_cause(
        unary in select(&UNARY[..]), binary in select(&BINARY[..]), a in sample(), b in sample(), wanted in sample(),
    ) {
        let [from, to] = unary_sorts(unary);
        let ((key, operand), (_, wanted_set)) = (a.of(from), wanted.of(to));
        let result = to.key(unary.apply(from.word(key)));
        prop_assert!(interval::unary(unary, &operand).has(result));
        if let Some(source) = interval::unary_source(unary, &operand, &wanted_set) {
            prop_assert_eq!(source.has(key), wanted_set.has(result));
        }

        let [first, second, to] = binary_sorts(binary);
        let (operands, (_, wanted_set)) = ([a.of(first), b.of(second)], wanted.of(to));
        let result = to.key(binary.apply(first.word(operands[0].0), second.word(operands[1].0)));
        prop_assert!(interval::binary(binary, &operands[0].1, &operands[1].1).has(result));
        for (place, (key, operand)) in operands.iter().enumerate() {
            if let Some(source) = interval::binary_source(binary, place, operand, operands[1 - place].0, &wanted_set) {
                prop_assert_eq!(source.has(*key), wanted_set.has(result));
            }
        }
    }

    #[test]
    fn an_order_admits_what_the_interpreter_lets_pass(
        comparison in select(&Comparison::ALL[..]), when: bool, a in sample(), b in sample(),
    ) {
        let test = Test::new(comparison, when);
        let (sort, order) = (Sort::of_test(test), Order::passing(test));
        let [(a, _), (b, others)] = [a, b].map(|it| it.of(sort));
        let passes = test.passes(sort.word(a), sort.word(b));
        prop_assert_eq!(order.admitted(sort, &Set::point(b)).has(a), passes);
        prop_assert_eq!(order.mirrored().admitted(sort, &Set::point(a)).has(b), passes);
        prop_assert!(!passes || order.admitted(sort, &others).has(a));
        prop_assert!(others.has(others.plainest(sort)));
    }
}

proptest! {
    #![proptest_config(seeded::config(300))]

    #[test]
    fn a_table_gives_nothing_outside_its_range(text in tables(), rows in prop::collection::vec([sample(), sample()], 40)) {
        let program = Program::parse(&text).map_err(|errors| TestCaseError::fail(errors.to_string()))?.ir;
        for (id, declared) in program.tables.iter() {
            let table = Table::new(&program, id);
            let asks = [Ask::Lacks, Ask::Result].into_iter().chain(declared.is_symbolic().then_some(Ask::Holding));
            for (ask, row) in asks.flat_map(|ask| rows.iter().map(move |row| (ask, row))) {
                let count = declared.parameters.len() + if ask == Ask::Holding { 2 } else { 0 };
                let (held, margin) = ((row[0].0[2] % 3) as Key, set::float_key(0.2));
                let exact = |key| (key, Set::point(key));
                let operands = [row[0].of(Sort::Float), row[1].of(Sort::Float), exact(held), exact(margin)];
                let words = Vec::from_iter((0..count).map(|place| table.operand_sort(place).word(operands[place].0)));
                let sets = Vec::from_iter(operands[..count].iter().map(|(_, set)| set.clone()));
                if ask == Ask::Lacks || table.at(Ask::Lacks, &words) == 0 {
                    let result = if ask == Ask::Lacks { Sort::Int } else { table.sort }.key(table.at(ask, &words));
                    prop_assert!(table.range(ask, &sets).has(result), "{:?} of {:?} in {:?}", ask, words, sets);
                }
            }
        }
    }

    /// The facts are made to fit three values.
    #[test]
    fn facts_that_can_be_met_are_not_refuted(
        samples in prop::array::uniform3(sample()),
        steps in prop::collection::vec((select(&BINARY[6..13]), 0..100usize, 0..100usize), 0..4),
        asked in prop::collection::vec((0..100usize, 0..100usize, select(&Comparison::ALL[6..])), 1..5),
    ) {
        let (mut terms, mut facts) = (Terms::new(Rc::default()), Facts::default());
        let mut all: Vec<(Value, Word)> = vec![(Value::Known(2f64.to_bits()), 2f64.to_bits())];
        for (number, (key, values)) in samples.map(|it| it.of(Sort::Float)).into_iter().enumerate() {
            all.push((unknown(&mut terms, number, Sort::Float, values), Sort::Float.word(key)));
        }
        for (operation, a, b) in steps {
            let [a, b] = [a, b].map(|place| all[place % all.len()]);
            all.push((terms.binary(operation, a.0, b.0), operation.apply(a.1, b.1)));
        }
        let tests = Vec::from_iter(asked.into_iter().map(|(a, b, comparison)| {
            let [a, b] = [a, b].map(|place| all[place % all.len()]);
            (a.0, Test::new(comparison, comparison.holds(a.1, b.1)), b.0)
        }));
        for &(a, test, b) in &tests {
            let fact = Fact::of_order(a, Order::passing(test), b, Sort::Float);
            prop_assert!(fact.map_or_else(|holds| holds, |fact| facts.add(&terms, &fact)));
        }
        for (_, knot) in facts.knots(&terms) {
            match solve(&terms, &knot, 20_000) {
                Solved::Impossible => prop_assert!(false, "refuted: {:?}", knot),
                Solved::Found(values) => values.into_iter().for_each(|(id, word)| facts.put(id, Set::point(Sort::Float.key(word)))),
                Solved::Unsure => return Ok(()),
            }
        }
        for id in all[1..4].iter().filter_map(|(value, _)| value.term()) {
            facts.put(id, Set::point(facts.range(&terms, id).plainest(Sort::Float)));
        }
        facts.sets.retain(|(id, _)| terms.as_unknown(*id).is_some());
        let word = |value| Sort::Float.word(facts.range_of(&terms, value, Sort::Float).single().unwrap());
        prop_assert!(tests.iter().all(|&(a, test, b)| test.passes(word(a), word(b))), "what was found does not fit");
    }
}

#[test]
fn the_plainest_value_has_few_digits() {
    let plainest = |low: f64, high: f64| {
        set::key_float(Set::between(set::float_key(low) + 1, set::float_key(high) - 1).plainest(Sort::Float))
    };
    assert_eq!(
        [plainest(-5.0, 5.0), plainest(3.0, 1e9), plainest(0.25, 0.6), plainest(-0.02, -0.011)],
        [0.0, 4.0, 0.3, -0.012]
    );
    assert_eq!(Set::between(5_000_000_001, Key::MAX).plainest(Sort::Duration), 6_000_000_000);
}
