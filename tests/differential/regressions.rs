//! What random programs have found, as plain tests.

use btlang::Program;

#[test]
fn min_max_and_clamp_agree_on_the_sign_of_zero() {
    let text = r#"test "zeros" {
        expect 1 / min(0.0, -0.0) < 0 and 1 / min(-0.0, 0.0) < 0
        expect 1 / max(0.0, -0.0) > 0 and 1 / max(-0.0, 0.0) > 0
        expect 1 / clamp(-0.0, 0, 1) > 0
    }"#;
    assert_eq!(Program::parse(text).unwrap().run_tests().unwrap(), 1);
}

#[test]
fn a_tick_ends_when_the_tree_begins_with_a_jump() {
    let text = r#"action walk; condition hungry
    test "dead code first" {
        run sequence { if false { walk }; while not hungry { wait } }
        tick -> running []
        halt []
    }"#;
    assert_eq!(Program::parse(text).unwrap().run_tests().unwrap(), 1);
}

#[test]
fn a_parallel_that_ends_at_once_does_not_restart_the_action_after_it() {
    let text = r#"action walk; var n = 0
    test "it takes the position while it lasts" {
        run reactive sequence { parallel { n += 1 }; walk }
        given walk = running
        tick -> running [start walk]
        tick -> running [walk]
    }"#;
    assert_eq!(Program::parse(text).unwrap().run_tests().unwrap(), 1);
}
