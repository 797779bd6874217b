//! `--data`

use crate::Folder;

/// `cells` gets two numbers from 0 to 1, which cover the square evenly.
fn rows(header: &str, count: usize, cells: impl Fn(f64, f64) -> String) -> String {
    let row = |index: usize| {
        cells((index as f64 * 0.754_877_7).fract(), (index as f64 * 0.569_840_3).fract()) + "\n"
    };
    format!("{header}\n{}", (0..count).map(row).collect::<String>())
}

/// The rows that `truth` gives, for parameters `x` and `y`.
fn fit_to(truth: &str, start: &str, arguments: &str) -> (Folder, serde_json::Value) {
    let folder = Folder::with(&[
        ("truth.bt", truth),
        ("a.bt", start),
        ("in.csv", &rows("x,y", 120, |x, y| format!("{x},{y}"))),
    ]);
    let wanted = folder.btc(&["eval", "truth.bt", "--csv", "in.csv"]);
    assert_eq!(wanted.status, 0, "{wanted:?}");
    folder.write("rows.csv", &wanted.out);
    let report = folder.tuned(&format!("a.bt --data rows.csv {arguments}"));
    (folder, report)
}

fn recovers(truth: &str, start: &str) {
    let (folder, report) = fit_to(truth, start, "");
    assert_eq!(folder.read("out.bt"), truth, "{report}");
}

const LINE: &str = "rules line(x: float) -> float {\n  | then      |\n  | 0 * x + 0 |\n}\n";

#[test]
fn linear_outcomes_come_back_exactly_with_their_signs_and_comments() {
    let table = |first: &str, second: &str| {
        format!(
            "scale Unit 0 .. 1 {{ low, high }}\nrules f(x: Unit, y: float) -> float {{\n  if x is low then {first} // calm\n  if x is high then {second}\n}}\n"
        )
    };
    recovers(&table("2.5 * y - 300", "-0.25 * y + 7.0"), &table("0 * y + 0", "1 * y - 0.0"));
    recovers(&table("2e-9 * y + 1e-9", "0"), &table("0 * y + 0", "0"));
}

#[test]
fn shapes_weights_and_numbers_inside_functions_come_back() {
    let table = |mean: f64, rate: f64, weight: f64| {
        format!(
            "const LEVEL = 3\nscale Unit 0 .. 1 {{ peak = gaussian({mean}, 0.3) }}\n\
             rules f(x: Unit, y: float) -> float {{\n  if x is peak then LEVEL * sin({rate} * y)\n  | then | weight |\n  | LEVEL | {weight} |\n}}\n"
        )
    };
    recovers(&table(0.7, 2.5, 0.3), &table(0.5, 2.2, 0.5));

    // So far out, the term would leave its scale uncovered. That must not hold the other numbers back.
    let (_, report) = fit_to(&table(1.2, 2.5, 0.3), &table(0.8, 2.2, 0.5), "");
    assert!(report["changes"][1]["after"] == "LEVEL * sin(2.5 * y)", "{report}");
}

#[test]
fn the_terms_of_a_mamdani_matrix_come_back_and_its_columns_stay_in_line() {
    let table = |cells: [&str; 4]| {
        let [a, b, c, d] = cells.map(|cell| format!("{cell:6}"));
        format!(
            "scale In 0 .. 1 {{ low, high }}\nscale Out 0 .. 10 {{ none_at, some, plenty }}\nrules  f(x: In, y: In) -> Out {{\n  \
             | x \\ y | low    | high   |\n  | low   | {a} | {b} |\n  | high  | {c} | {d} |\n}}\n"
        )
    };
    recovers(&table(["plenty", "some", "some", "plenty"]), &table(["some"; 4]));
}

#[test]
fn an_enum_is_fitted_by_its_outcomes_and_its_thresholds() {
    let table = |terms: &str, outcomes: [&str; 2]| {
        let [low, high] = outcomes;
        format!(
            "enum Gait {{ walk, trot, run }}\nscale Unit 0 .. 1 {{ {terms} }}\nrules f(x: Unit) -> Gait {{\n  if x is low then {low}\n  if x is high then {high}\n}}\n"
        )
    };
    let truth = table("low = falling(0.6, 0.8), high = rising(0.6, 0.8)", ["trot", "run"]);
    let (folder, report) = fit_to(&truth, &table("low, high", ["walk", "walk"]), "--plot fit.svg");
    assert!(report["measures"][0]["before"]["value"] == 0.0 && report["clear_gain"] == true, "{report}");
    assert_eq!(folder.btc(&["eval", "out.bt", "--csv", "in.csv"]).out, folder.read("rows.csv"));
    assert!(folder.read("fit.svg").contains(">trot<"));
}

#[test]
fn durations_keep_their_units_and_settings_their_ranges() {
    let table = |times: [&str; 2]| {
        let [low, high] = times;
        format!(
            "scale Unit 0 .. 1 {{ low, high }}\nrules f(x: Unit) -> duration {{\n  if x is low then {low}\n  if x is high then {high}\n}}\n"
        )
    };
    recovers(&table(["250ms", "1.5min"]), &table(["1ms", "1min"]));

    let table = |gain: &str, steps: &str| {
        format!(
            "setting gain = {gain}\nsetting steps = {steps} in 1 .. 9\nrules f(x: float, y: float) -> float {{\n  | then |\n  | gain * x + 100 * floor(steps * y) |\n}}\n"
        )
    };
    let (folder, _) = fit_to(&table("5.0", "7"), &table("1.0 in 0 .. 4", "2"), "");
    assert_eq!(folder.read("out.bt"), table("4.0 in 0 .. 4", "7"));
}

#[test]
fn what_the_rows_say_nothing_of_is_left_alone() {
    let table = |terms: &str, speed: u32| {
        format!(
            "scale Unit 0 .. 1 {{ {terms} }}\nrules f(x: Unit) -> (speed: float, noise: float) {{\n  \
             if x is low then speed = {speed}, noise = 1\n  if x is high then speed = 2, noise = 3\n}}\n"
        )
    };
    let truth = table("low = falling(0.2, 0.9), high = rising(0.2, 0.9)", 9);
    let (folder, report) = fit_to(&truth, &table("low, high", 1), "--table f.speed");
    let tuned = folder.read("out.bt");
    assert!(
        report["clear_gain"] == true
            && ["{ low, high }", "noise = 1\n", "noise = 3\n"].iter().all(|it| tuned.contains(it)),
        "{tuned}"
    );
    assert!(
        folder.tune("a.bt --force --table f.speed --data rows.csv").err.contains("`f.noise` uses it too")
    );
    let (_, report) = fit_to(&truth, &table("low, high", 1), "");
    assert!(
        report["measures"].as_array().unwrap().iter().all(|it| it["after"]["value"].as_f64().unwrap() < 1e-3),
        "{report}"
    );
}

#[test]
fn rows_give_the_same_file_however_they_are_saved_and_on_any_number_of_threads() {
    let cells =
        |x: f64, y: f64| [(x * 64.0).round() / 16.0, (x * 64.0).round() / 8.0 + (y * 8.0).round() / 16.0];
    let folder = Folder::with(&[("a.bt", LINE)]);
    let saved = [
        rows("x,line", 40, |x, y| cells(x, y).map(|it| it.to_string()).join(",")),
        rows("\u{feff}Line;note;X", 40, |x, y| {
            format!("{1};ok;{0}\r", cells(x, y)[0], cells(x, y)[1]).replace('.', ",")
        }),
        rows("x\tid\twanted", 40, |x, y| cells(x, y).map(|it| it.to_string()).join("\t7\t")),
        rows("", 40, |x, y| cells(x, y).map(|it| it.to_string()).join(" 7 ")),
    ];
    let fit = |(text, jobs): (&String, usize)| {
        folder.write("rows.csv", text);
        folder.tuned(&format!("a.bt --data rows.csv --jobs {jobs}"));
        folder.read("out.bt")
    };
    let files: Vec<String> = saved.iter().zip(1..).map(fit).collect();
    assert!(files[0].contains("2.01 * x + 0.24") && files.iter().all(|file| *file == files[0]), "{files:?}");
}

#[test]
fn rows_that_cannot_be_fitted_are_refused_with_the_cause() {
    let good = |count| rows("x,line", count, |x, _| format!("{x},1"));
    let folder = Folder::with(&[("a.bt", LINE), ("root.bt", &LINE.replace("0 * x", "sqrt(x)"))]);
    for (file, text, words) in [
        ("a.bt", good(15), &["has 15 rows", "at least 16"][..]),
        ("a.bt", good(0), &["has 0 rows"]),
        ("a.bt", good(30) + "1,many\n", &["line 32", "column 2", "`many`"]),
        ("a.bt", good(30) + "1,\n", &["line 32", "empty"]),
        ("a.bt", good(30) + "1,NaN\n", &["line 32", "`NaN`"]),
        ("a.bt", rows("id,x", 30, |x, y| format!("{x},{y}")), &["no column for the wanted `line`"]),
        ("root.bt", good(30) + "-1,1\n", &["line 32", "no finite number"]),
    ] {
        folder.write("rows.csv", &text);
        folder.refuses_to_tune(&format!("{file} --data rows.csv"), 1, words);
    }
    folder.write("rows.csv", &good(16));
    assert_eq!(folder.tuned("a.bt --data rows.csv")["clear_gain"], true);
}

#[test]
fn a_table_that_is_right_already_gains_nothing_from_noisy_rows() {
    let line = LINE.replace("0 * x + 0", "2 * x + 1");
    let folder = Folder::with(&[
        ("a.bt", &line),
        ("rows.csv", &rows("x,line", 100, |x, y| format!("{x},{}", 2.0 * x + 0.5 + y))),
    ]);
    assert_eq!(folder.tuned("a.bt --data rows.csv")["clear_gain"], false);
    assert_eq!(folder.read("out.bt"), line);
}

/// At each whole time, by the fourth-order Runge–Kutta method in steps of 0.1, from 1.2 with nothing before.
fn mackey_glass(length: usize) -> Vec<f64> {
    let slope = |now: f64, past: f64| 0.2 * past / (1.0 + past.powi(10)) - 0.1 * now;
    let (mut series, step) = (vec![1.2], 0.1);
    for time in 0..10 * length {
        let [early, late] = time.checked_sub(170).map_or([0.0; 2], |past| [series[past], series[past + 1]]);
        let (now, middle) = (series[time], f64::midpoint(early, late));
        let a = slope(now, early);
        let b = slope(now + step / 2.0 * a, middle);
        let c = slope(now + step / 2.0 * b, middle);
        series.push(now + step / 6.0 * (a + 2.0 * b + 2.0 * c + slope(now + step * c, late)));
    }
    series.into_iter().step_by(10).collect()
}

#[test]
#[ignore = "slow without optimization: .ci/tuning"]
fn the_anfis_benchmark_is_fitted_as_well_as_in_its_paper() {
    let x = mackey_glass(1_124);
    let rows = |times: std::ops::Range<usize>| {
        times
            .map(|t| format!("{},{},{},{},{}\n", x[t - 18], x[t - 12], x[t - 6], x[t], x[t + 6]))
            .collect::<String>()
    };
    let scale = |name| {
        format!("scale {name} 0.4 .. 1.35 {{ low = bell(0.4, 0.475, 2), high = bell(1.35, 0.475, 2) }}\n")
    };
    let rule = |rule: usize| {
        let terms = [8, 4, 2, 1].map(|bit| if rule & bit == 0 { "low" } else { "high" });
        format!("| {} | 0 * a + 0 * b + 0 * c + 0 * d + 0 |\n", terms.join(" | "))
    };
    let head = "rules next(a: A, b: B, c: C, d: D) -> float with and: product {\n| a | b | c | d | then |\n";
    let table = format!(
        "{}{head}{}}}\n",
        ["A", "B", "C", "D"].map(scale).concat(),
        (0..16).map(rule).collect::<String>()
    );
    let folder =
        Folder::with(&[("a.bt", &table), ("first.csv", &rows(118..618)), ("other.csv", &rows(618..1_118))]);
    for seed in 0..5 {
        let start = std::time::Instant::now();
        folder.tuned(&format!("a.bt --table next --data first.csv --seed {seed}"));
        let (taken, results) = (start.elapsed(), folder.btc(&["eval", "out.bt", "--csv", "other.csv"]).out);
        let results =
            results.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().parse::<f64>().unwrap());
        let error = (results.zip(&x[624..]).map(|(result, wanted)| (result - wanted).powi(2)).sum::<f64>()
            / 500.0)
            .sqrt();
        println!("seed {seed}: RMSE {error:.5} in {taken:.1?}");
        assert!(0.0 < error && error <= 0.0015);
    }
}

#[test]
fn numbers_come_back_from_far_off_and_from_behind_a_hollow() {
    let table = |settings: &str, outcome: &str| {
        format!("{settings}rules f(x: float) -> float {{\n| then |\n| {outcome} |\n}}\n")
    };
    recovers(&table("", "x / 50"), &table("", "x / 2"));
    recovers(&table("", "2 * sin(13 * x)"), &table("", "1 * sin(10 * x)"));
    recovers(&table("", "- /* why */ -7 + x"), &table("", "- /* why */ 1 + x"));
    let settings = |a: u32, b: &str| format!("setting a = {a} in 0 .. 9\nsetting b = {b} in -1e9 .. 1e9\n");
    recovers(&table(&settings(3, "2.0"), "a * x + b"), &table(&settings(1, "0.0"), "a * x + b"));
}

#[test]
fn a_wild_cell_is_named_and_a_gain_is_only_claimed_for_a_change() {
    let wild = rows("x,line", 200, |x, _| format!("{x},{}", 3.0 * x + 2.0)) + "0.5,9999\n";
    let folder = Folder::with(&[("a.bt", LINE), ("rows.csv", &wild)]);
    for seed in 0..6 {
        let report = folder.tuned(&format!("a.bt --data rows.csv --seed {seed}"));
        assert_eq!(report["clear_gain"] == true, folder.read("out.bt") != LINE, "{report}");
    }
    assert!(folder.tune("a.bt --force --data rows.csv").err.contains("line 202 has over half"));
}

#[test]
fn a_duration_stands_under_its_name_with_or_without_its_unit() {
    let folder = Folder::with(&[("a.bt", "rules pause(x: float) -> duration {\n| then |\n| x * 1s |\n}\n")]);
    for name in ["pause", "Pause (s)"] {
        folder.write("rows.csv", &rows(&format!("{name},x"), 20, |x, _| format!("{},{x}", 4.0 * x)));
        folder.tuned("a.bt --data rows.csv");
        assert!(folder.read("out.bt").contains("x * 4s"), "{}", folder.read("out.bt"));
    }
}
