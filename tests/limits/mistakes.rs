//! A mistake in something large is reported briefly, and once.

use crate::{assert_one_error, each, load};

#[test]
fn a_gap_names_few_members_of_a_large_enum() {
    let members = each(5_000, |index| format!("m{index}, "));
    let text = format!("enum E {{ {members} }}; rules r(e: E) -> bool {{ if e is m1 then true }}");
    let report = load(vec![text]).unwrap_err().to_string();
    assert!(report.contains("table-gap") && report.len() < 2_000, "{report}");
}

#[test]
fn the_search_for_near_names_is_bounded() {
    let long = "a".repeat(240);
    let declarations = each(4_000, |index| format!("action {long}{index}\n"));
    let errors = load(vec![format!("{declarations}tree main {{ {long}x }}")]).unwrap_err();
    assert!(errors.iter().next().unwrap().help().unwrap().starts_with("declare it"));
}

#[test]
fn a_faulty_result_scale_does_not_make_its_terms_unknown() {
    let text = "scale S 1 .. 0 { low, high }; rules r(a: bool) -> S { if a is true then high; else 0 }";
    assert_one_error(load(vec![text.into()]), "invalid-value");
}

#[test]
fn warnings_do_not_multiply_through_calls() {
    let variables = each(1_000, |index| format!("var v{index} = 0\n"));
    let writes = each(1_000, |index| format!("v{index} = 1\n"));
    let trees = each(500, |index| format!("tree t{index} {{ parallel {{ write; write }} }}\n"));
    let program = load(vec![format!("{variables}tree write {{ {writes} }}\n{trees}")]).unwrap();
    assert!((1_000..100_000).contains(&program.warnings().omitted()));
}
