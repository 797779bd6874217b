//! `Tuning`, with closures as judges.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};

use btlang::{MemoryLoader, Program, ProgramBuilder, TuneError, Tuned, Tuning};

fn programs(text: &str) -> ProgramBuilder<'static> {
    Program::builder().loader(MemoryLoader::new().file("a.bt", text))
}

/// From -0.5 to 0.5.
fn luck(of: impl Hash) -> f64 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish() as f64 / u64::MAX as f64 - 0.5
}

fn call(program: &Program, x: f64) -> f64 {
    program.table::<(f64,), f64>("f").unwrap().evaluate((x,))
}

/// A table `f` that gives `score`, for a judge to read.
fn scored(settings: &str, score: &str) -> String {
    format!("{settings}\nrules f(x: float) -> float {{\n  | then |\n  | {score} |\n}}\n")
}

fn best(tuning: Tuning, judge: impl Fn(&Program) -> f64) -> Tuned {
    tuning.run(|program, _| Ok::<_, Infallible>(judge(program))).unwrap()
}

const STEPS: &str = "scale Unit 0 .. 1 { low, mid, high }

rules f(x: Unit) -> float {
  | x    | then |
  | ---- | ---- |
  | low  | 1    | // first
  | mid  | 2    |
  | high | 3    |
}

test \"the start\" { expect f(0) == 1 }
";

#[test]
fn every_kind_of_setting_is_tuned_and_keeps_its_type_and_unit() {
    let text = |values: [&str; 6]| {
        let [gain, count, pause, mood, brave, idle] = values;
        let settings = format!(
            "enum Mood {{ calm, wild, sly }}\nsetting gain = {gain} in -10 .. 10\nsetting count = {count} in 0 .. 50\n\
             setting pause = {pause} in 0s .. 1s\nsetting mood = {mood}\nsetting brave = {brave}\nsetting idle = {idle} in 0 .. 1"
        );
        let choices = "(if mood == sly then 1 else 0) + (if brave then 1 else 0)";
        scored(
            &settings,
            &format!("{choices} - abs(gain + 3) - abs(count - 37) / 5 - abs(pause - 250ms) / 100ms"),
        )
    };
    let programs = programs(&text(["1.5", "3", "900ms", "Mood.calm", "false", "0.123456"]));
    let names = ["gain", "count", "pause", "mood", "brave", "idle"];
    let tuned =
        best(names.into_iter().fold(Tuning::new(&programs, "a.bt"), Tuning::setting), |it| call(it, 0.0));
    assert_eq!(tuned.text, text(["-3.0", "37", "250ms", "Mood.sly", "true", "0.123456"]));
    assert_eq!(
        Vec::from_iter(tuned.changes.iter().map(|it| (&*it.name, it.line)))[..2],
        [("gain", 2), ("count", 3)]
    );
}

#[test]
fn a_rule_is_changed_only_if_that_helps_and_the_file_stays_formatted() {
    let programs = programs(STEPS);
    let judge = |program: &Program| -(call(program, 0.0) + 12.25).abs();
    let tuned = best(Tuning::new(&programs, "a.bt").table("f"), judge);
    let table = "  | x    | then   |\n  | ---- | ------ |\n  | low  | -12.25 | // first\n  | mid  | 2      |\n  | high | 3      |\n";
    assert!(
        tuned.text.starts_with("scale Unit 0 .. 1 { low, mid, high }\n") && tuned.text.contains(table),
        "{}",
        tuned.text
    );
    assert_eq!(tuned.broken_tests, ["the start"]);

    let kept = best(Tuning::new(&programs, "a.bt").table("f").keep_tests().budget(200), judge);
    assert!(kept.text == STEPS && !kept.has_clear_gain() && kept.broken_tests.is_empty());
}

#[test]
fn whatever_the_judge_wants_a_scale_keeps_its_order_and_stays_covered() {
    for terms in [
        "a, b, c",
        "a = triangle(0, 0, 5), b = triangle(0, 5, 10), c = triangle(5, 10, 10)",
        "a = trapezoid(-9, -1, 1, 4), b = triangle(c: 8, b: 5, a: 2), c = smooth_rising(6, EDGE)",
        "a = points(0, 1, 3, 0.5, 5, 0), b = gaussian(5, 1), c = sigmoid(8, 2)",
    ] {
        // With an `else`, the checker would let a gap pass.
        let degrees = ["a", "b", "c"]
            .map(|it| format!("rules {it}(x: float) -> float {{\n| then |\n| degree(S.{it}, x) |\n}}\n"));
        let rules = "rules f(x: S) -> float {\nif x is a or x is b or x is c then 1\nelse 0\n}\n";
        let programs =
            programs(&format!("const EDGE = 9\nscale S 0 .. 10 {{ {terms} }}\n{rules}{}", degrees.concat()));
        let judge = |program: &Program| {
            let tables = ["a", "b", "c"].map(|name| program.table::<(f64,), f64>(name).unwrap());
            let degrees = Vec::from_iter(
                (0..=100).map(|x| tables.each_ref().map(|it| it.evaluate((f64::from(x) / 10.0,)))),
            );
            assert!(degrees.iter().all(|at| at.iter().any(|&degree| degree > 0.001)), "{terms}");
            let peak = |term: usize| {
                (0..=100).max_by(|&a, &b| degrees[a][term].total_cmp(&degrees[b][term])).unwrap()
            };
            assert!(peak(0) <= peak(1) && peak(1) <= peak(2), "{terms}");
            (peak(0) + peak(1)) as f64 - peak(2) as f64 - degrees.as_flattened().iter().sum::<f64>()
        };
        assert!(
            best(Tuning::new(&programs, "a.bt").table("f").budget(300), judge).has_clear_gain(),
            "{terms}"
        );
    }
}

#[test]
fn a_gain_is_found_through_noise_and_measured_on_seeds_of_its_own() {
    let programs = programs(&scored(
        "setting a = 0.1 in 0 .. 1\nsetting b = 0.9 in 0 .. 1",
        "-abs(a - 0.7) - abs(b - 0.4)",
    ));
    let mut seeds = Vec::new();
    let judge = |program: &Program, seed| {
        seeds.push(seed);
        Ok::<_, Infallible>(
            call(program, 0.0) + 100.0 * luck(seed) + luck((seed, call(program, 0.0).to_bits())),
        )
    };
    let tuned = Tuning::new(&programs, "a.bt").run(judge).unwrap();
    let left = call(&Program::parse(&tuned.text).unwrap(), 0.0);
    assert!(left > -0.15 && (tuned.gain.value - (1.1 + left)).abs() < 0.15, "{tuned:?}");
    let measured = 2 * tuned.seeds.clone().count();
    assert!(seeds.len() <= 2_000 && seeds.iter().all(|&seed| seed < 1 << 31));
    assert_eq!(seeds.iter().position(|seed| tuned.seeds.contains(seed)), Some(seeds.len() - measured));
}

#[test]
fn pure_noise_is_seldom_taken_for_a_gain() {
    let programs = programs("setting a = 0.5 in 0 .. 1\nsetting b = 0.5 in 0 .. 1");
    let finds_gain = |&seed: &u64| {
        let judge = |trials: &[btlang::Trial]| {
            Ok::<_, Infallible>(trials.iter().map(|it| luck((it.text, it.seed))).collect())
        };
        Tuning::new(&programs, "a.bt").seed(seed).budget(200).run_batches(judge).unwrap().has_clear_gain()
    };
    assert!((0..100).filter(finds_gain).count() <= 6);
}

#[test]
fn no_budget_is_overspent_and_batches_give_the_same() {
    let programs = programs(STEPS);
    for budget in [50, 51, 77, 130, 400] {
        let (tuning, mut trials) = (Tuning::new(&programs, "a.bt").table("f").budget(budget), 0);
        let score = |program: &Program, seed: u64| call(program, 0.3) + luck(seed);
        let one_by_one =
            tuning.run(|program, seed| Ok::<_, Infallible>((trials += 1, score(program, seed)).1)).unwrap();
        let in_batches = tuning.run_batches(|all| {
            Ok::<_, Infallible>(all.iter().map(|it| score(it.program, it.seed)).collect())
        });
        assert!(trials <= budget && one_by_one.has_clear_gain(), "{trials} of {budget}");
        assert_eq!(one_by_one.text, in_batches.unwrap().text);
    }
}

#[test]
fn each_failure_has_its_error() {
    let programs = programs("setting a = 1 in 0 .. 5");
    let tuning = Tuning::new(&programs, "a.bt");
    assert!(matches!(tuning.run(|_, _| Err("crashed")), Err(TuneError::Judge("crashed"))));
    let said = |outcome: Result<Tuned, TuneError<&str>>| outcome.unwrap_err().to_string();
    assert!(said(tuning.run(|_, _| Ok(f64::NAN))).contains("NaN"));
    assert!(said(tuning.run_batches(|_| Ok(Vec::new()))).contains("0 scores for 1 trial"));
    assert!(said(tuning.clone().budget(49).run(|_, _| Ok(0.0))).contains("from 50"));
    let fixed = programs.set("a", 2);
    assert!(said(Tuning::new(&fixed, "a.bt").setting("a").run(|_, _| Ok(0.0))).contains("the host sets it"));
}

#[test]
fn comments_inside_a_value_stay_and_an_int_can_be_of_any_size() {
    let text = |value: &str| scored(&format!("setting a = {value} in 0 .. 1_000_000_000_000_000_000"), "a");
    let programs = programs(&text("(1 /* why */ + // so\n  2)"));
    let tuned = best(Tuning::new(&programs, "a.bt").budget(300), |it| call(it, 0.0));
    assert_eq!(tuned.text, text("/* why */ // so\n1000000000000000000"));
}

#[test]
fn a_whole_number_is_not_left_short_beside_one_that_matters_more() {
    let programs = programs(&scored(
        "setting a = 1 in 0 .. 9\nsetting b = 0.0 in 0 .. 100",
        "-abs(a - 7) - 10 * abs(b - 60)",
    ));
    for seed in 0..5 {
        let tuned = best(Tuning::new(&programs, "a.bt").seed(seed).budget(200), |it| call(it, 0.0));
        assert!(tuned.text.starts_with("setting a = 7 "), "{}", tuned.text);
    }
}

#[test]
fn a_judge_is_not_taken_to_ignore_seeds_because_all_candidates_score_nothing() {
    let programs = programs(&scored("setting a = 0.0 in 0 .. 1", "a"));
    let mut trials = 0;
    let judge = |program: &Program, seed| {
        trials += 1;
        Ok::<_, Infallible>(if trials < 300 { 0.0 } else { call(program, 0.0) + luck(seed) })
    };
    let tuned = Tuning::new(&programs, "a.bt").run(judge).unwrap();
    assert!(tuned.has_clear_gain() && tuned.seeds.count() > 100);
}

#[test]
fn a_range_may_be_wider_than_the_greatest_float() {
    let programs = programs(&scored("setting a = 1.0 in -1e308 .. 1e308", "a / 1e308"));
    assert!(best(Tuning::new(&programs, "a.bt").budget(100), |it| call(it, 0.0)).after.value > 0.5);
}
