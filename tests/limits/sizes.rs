//! Limits on how much there is of something.

use crate::{assert_limit, assert_limit_of_files, assert_one_error, each, load, on_small_stack, run};

const MAIN: &str = "tree main { work }\n";
const MIB: usize = 1 << 20;

fn padded(text: &str, bytes: usize) -> String {
    format!("{text}//{}", "x".repeat(bytes - text.len() - 2))
}

#[test]
fn bytes_of_a_file() {
    assert_limit_of_files(4 * MIB, None, |bytes| vec![padded(&format!("action work; {MAIN}"), bytes)]);
}

#[test]
fn bytes_of_a_program() {
    assert_limit_of_files(8 * MIB, None, |bytes| {
        let first = padded(&format!("import \"1.bt\"; import \"2.bt\"; action work; {MAIN}"), 3 * MIB);
        vec![first, padded("", 3 * MIB), padded("", bytes - 6 * MIB)]
    });
}

#[test]
fn tokens() {
    assert_limit_of_files(2_000_000, None, |tokens| {
        let first = format!("import \"1.bt\"; action work; {MAIN}// These are free.\n\n\n");
        vec![first, ";".repeat(tokens - 11)]
    });
}

#[test]
fn expanded_size() {
    assert_limit(1_000_000, Some(1_010_000), |size| {
        let (calls, rest) = ("part; ".repeat(size / 1000), "succeed; ".repeat(size % 1000));
        format!("{MAIN}tree part {{ {} }}; tree whole {{ {calls}{rest} }}", "succeed; ".repeat(999))
    });
}

#[test]
fn doubling_is_refused_without_expanding() {
    let doubled = |line: fn(usize, usize) -> String, last: &str| {
        let text = each(90, |index| line(index, index + 1)) + last;
        on_small_stack(|| assert_one_error(load(vec![text]), "limit"));
    };
    doubled(|own, next| format!("tree t{own} {{ t{next}; t{next} }}\n"), "tree t90 { succeed }");
    doubled(|own, next| format!("let v{own} = v{next} + v{next}\n"), "input v90: float");
    doubled(
        |own, next| format!("tree t{own}(live a: int) {{ t{next}(a + a) }}\n"),
        "tree t90(live a: int) { a > 0 }",
    );
    doubled(
        |own, next| format!("tree t{own}(a: tree) {{ t{next} {{ a; a }} }}\n"),
        "tree t90(a: tree) { a }",
    );
}

#[test]
fn a_table_counts_as_its_work() {
    assert_limit(99, None, |calls| {
        let table = "scale S 0 .. 1 { low, high }; rules r(a: S) -> S with samples: 10000 { if a is low then low; else 1 }";
        format!("{table}; tree main {{ {}work }}", "r(x) > 0; ".repeat(calls))
    });
}

#[test]
fn state_of_an_agent() {
    // Each variable takes 8 bytes, and every agent 32.
    assert_limit((64 * 1024 - 32) / 8, Some(9_000), |count| {
        each(count, |index| format!("var v{index} = 0\n")) + MAIN
    });
}

#[test]
fn state_that_comes_of_expansion() {
    let text = |uses| {
        let part = "cooldown 1s { succeed }; ".repeat(100);
        format!("action work; tree part {{ {part} }}; tree main {{ {}work }}", "part; ".repeat(uses))
    };
    on_small_stack(|| {
        run(&load(vec![text(81)]).unwrap());
        assert_one_error(load(vec![text(82)]), "limit");
    });
}

#[test]
fn characters_of_a_name() {
    assert_limit(255, Some(100_000), |length| format!("{MAIN}const {} = 1", "é".repeat(length)));
}

#[test]
fn parameters() {
    assert_limit(32, Some(1_000), |count| {
        let parameters = each(count, |index| format!("p{index}: int = 1, "));
        format!("tree wide({parameters}) {{ work }}; tree main {{ wide }}")
    });
}

#[test]
fn the_calls_of_what_has_too_many_parameters_are_not_gone_through() {
    let (parameters, calls) =
        (each(20_000, |index| format!("p{index}: int = 1, ")), "wide(p40: 2)\n".repeat(20_000));
    let errors =
        btlang::Program::parse(&format!("action wide({parameters})\ntree main {{\n{calls}}}")).unwrap_err();
    assert_eq!(errors.iter().map(|error| error.code()).collect::<Vec<_>>(), ["limit"]);
}

#[test]
fn terms_of_a_scale_on_every_parameter() {
    assert_limit(64, Some(1_000), |count| {
        let (terms, parameters) =
            (each(count, |index| format!("t{index}, ")), each(32, |index| format!("p{index}: S, ")));
        let table = format!("rules r({parameters}) -> S {{ if p31 is t63 then t63; else 0 }}");
        format!("scale S 0 .. 1 {{ {terms} }}; {table}; tree main {{ r({}) > 0.9; work }}", "x, ".repeat(32))
    });
}

#[test]
fn results_of_a_table() {
    assert_limit(32, Some(1_000), |count| {
        let (results, outcomes) =
            (each(count, |it| format!("r{it}: bool, ")), each(31, |it| format!("r{it} = true, ")));
        let table = format!(
            "rules r({}) -> ({results}) {{ else {outcomes}r31 = true }}",
            each(32, |it| format!("p{it}: float = 0, "))
        );
        format!("{table}; tree main {{ r.r31; strength(r.r0, true) == 0; work }}")
    });
}

#[test]
fn points_of_each_of_many_outcomes() {
    assert_limit(256, Some(100_000), |count| {
        let zigzag =
            |term| each(if term == 0 { count } else { 256 }, |it| format!("{it}.{term}1, {}, ", it % 2));
        let terms = each(8, |term| format!("t{term} = points({}), ", zigzag(term)));
        let rules = each(8, |term| format!("if a is t{term} then not t{term}\n"));
        format!(
            "scale S 0 .. 256 {{ {terms} }}; rules r(a: S) -> S {{ {rules} else 0 }}; tree main {{ r(x) > 100; work }}"
        )
    });
}

#[test]
fn hedged_outcomes() {
    assert_limit(64, Some(150), |count| {
        let rules = each(count, |it| format!("if a is high then {}high\n", "not ".repeat(it + 1)));
        format!(
            "scale S 0 .. 1 {{ low, high }}; rules r(a: S) -> S {{ {rules} else 0 }}; tree main {{ r(x) > 0; work }}"
        )
    });
}

#[test]
fn a_heading_cannot_be_repeated_without_end() {
    let heading = vec!["true"; 50_000].join(" or ");
    let text = format!(
        "rules r(a: bool, b: bool) -> bool {{\n| a \\ b | {heading} |\n{}}}",
        "| - | true |\n".repeat(9_000)
    );
    on_small_stack(|| assert_one_error(load(vec![text]), "limit"));
}

#[test]
fn rules_of_a_table() {
    assert_limit(10_000, None, |count| {
        let rows = "| true | 1 |\n".repeat(count);
        format!(
            "rules r(a: bool) -> float {{\n| a | then |\n{rows}else 0 }}; tree main {{ r(ready) == 1; work }}"
        )
    });
}

#[test]
fn samples() {
    assert_limit(10_000, Some(1 << 40), |count| {
        let table = format!("rules r(a: S) -> S with samples: {count} {{ if a is high then high; else 0 }}");
        format!("scale S 0 .. 1 {{ low, high }}; {table}; tree main {{ r(x) > 0.6; work }}")
    });
}

#[test]
fn tests_that_fit_only_with_their_constants_folded_still_run() {
    let calls = "pass(n); ".repeat(5_000);
    let tests = each(2, |n| format!("test \"{n}\" {{ run wide({n}); tick -> running }}\n"));
    let text = format!(
        "tree pass(n: int) {{ n >= 0; wait }}\ntree wide(n: int) {{ parallel {{ {calls} }} }}\n{tests}"
    );
    assert_eq!(load(vec![text]).unwrap().run_tests().unwrap(), 2);
}

#[test]
fn the_times_of_a_proof() {
    const YEAR: usize = 366 * 24 * 60;
    for line in ["tick #min; always ready", "whenever ready then x > 0 within #min"] {
        let block = |minutes: usize| line.replace('#', &minutes.to_string());
        assert_limit(YEAR, Some(200 * YEAR), |minutes| {
            format!("tree main {{ work }}; prove \"p\" {{ {} }}", block(minutes))
        });
    }
}

#[test]
fn the_conditions_of_a_proof() {
    let text = |lines| {
        let claims = "always wide\n".repeat(lines);
        vec![format!("condition c\nlet wide = c{}\nprove \"p\" {{ {claims} }}", " and c".repeat(9_990))]
    };
    assert!(load(text(100)).is_ok());
    assert_one_error(load(text(101)), "limit");
}
