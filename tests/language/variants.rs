//! `set` and `override` across files, and as a host meets them.

use std::time::Duration;

use btlang::{Behavior, Diagnostics, Host, MemoryLoader, Program, ProgramBuilder, Reload};

const BASE: &str = "setting pace = 1 in 0 .. 9
action step(pace: int)
let stride = pace
rules choice(x: bool) -> float { if x is true then 1; else 0 }
tree act { step(stride) }
tree main { repeat { act } }";

/// Of `base.bt`, and of `a.bt` and `b.bt`, which import it.
fn programs(a: &str, b: &str) -> ProgramBuilder<'static> {
    let variant = |text| format!("import base\n{text}");
    let files = MemoryLoader::new().file("base.bt", BASE).file("a.bt", variant(a)).file("b.bt", variant(b));
    Program::builder().loader(files)
}

fn link(program: &Program) -> Behavior<Vec<i64>> {
    let mut host = Host::new();
    host.action("step(pace)", |steps: &mut Vec<i64>, pace: i64| steps.push(pace));
    host.link(program, "main").unwrap()
}

fn first_steps(program: Result<Program, Diagnostics>) -> Vec<i64> {
    let (behavior, mut steps) = (link(&program.unwrap()), Vec::new());
    behavior.tick(&mut behavior.spawn(0), &mut steps, Duration::ZERO);
    steps
}

fn codes(program: Result<Program, Diagnostics>) -> Vec<&'static str> {
    let diagnostics = program.as_ref().map_or_else(|errors| errors, Program::warnings);
    diagnostics.iter().map(|diagnostic| diagnostic.code()).collect()
}

#[test]
fn equally_near_sets_must_agree_unless_a_nearer_one_settles_it() {
    let both = "import a\nimport b\n";
    assert_eq!(first_steps(programs("set pace = 4", "set pace = 2 * 2").parse(both)), [4]);
    let differing = programs("set pace = 4", "set pace = 5");
    assert_eq!(codes(differing.parse(both)), ["ambiguous-name"]);
    assert_eq!(first_steps(differing.parse(&format!("{both}set pace = 6"))), [6]);
    assert_eq!(first_steps(differing.set("pace", 7).parse(both)), [7]);
}

#[test]
fn equally_near_overrides_need_a_nearer_one() {
    let (both, rivals) =
        ("import a\nimport b\n", programs("override let stride = 2", "override let stride = 3"));
    assert_eq!(codes(rivals.parse(both)), ["ambiguous-name"]);
    assert_eq!(first_steps(rivals.parse(&format!("{both}override let stride = 4"))), [4]);
}

#[test]
fn the_hosts_last_value_outranks_the_first_files() {
    let programs = programs("set pace = 4", "").set("pace", 5).set("pace", "2 * 3");
    assert_eq!(first_steps(programs.load("a.bt")), [6]);
}

#[test]
fn the_hosts_value_is_checked_like_any_other() {
    for (name, value, code) in [
        ("pace", "10", "range"),
        ("pace", "1.5", "type"),
        ("pase", "1", "unknown-name"),
        ("stride", "1", "not-assignable"),
        ("pace", "", "syntax"),
        ("pace", "(", "syntax"),
        ("pace", "1\ntree main { fail }", "syntax"),
        ("pace", "1; set pace = 2", "syntax"),
        ("pace", "pace + 1", "recursion"),
    ] {
        assert_eq!(codes(programs("", "").set(name, value).load("a.bt")), [code], "{name} = {value}");
    }
}

#[test]
fn a_value_that_is_outranked_is_still_checked() {
    assert_eq!(codes(programs("set pace = 10", "").parse("import a\nset pace = 2")), ["range"]);
    assert_eq!(codes(programs("set pace = true", "").parse("import a\nset pace = 2")), ["type"]);
    assert_eq!(codes(Program::parse("setting n = 0 in 1 .. 2\nset n = 1")), ["range"]);
}

#[test]
fn the_host_gets_the_override_even_if_the_original_is_nearer() {
    let variant = "override tree main { step(8) }
override rules choice(x: bool) -> float { if x is true then 5; else 0 }";
    let program = programs(variant, "import a").parse("import base\nimport b");
    assert_eq!(program.as_ref().unwrap().table::<(bool,), f64>("choice").unwrap().evaluate((true,)), 5.0);
    assert_eq!(first_steps(program), [8]);
}

#[test]
fn files_that_import_each_other_can_override() {
    let circle = programs("import b\noverride let stride = 2", "import a\noverride let stride = 3");
    assert_eq!(first_steps(circle.load("a.bt")), [2]);
    assert_eq!(first_steps(circle.load("b.bt")), [3]);
    let hollow = programs("import b\noverride let other = 2", "import a\noverride let other = 3");
    assert_eq!(codes(hollow.load("a.bt")), ["unknown-name"; 2]);
}

#[test]
fn a_running_agent_takes_a_new_value_or_override_and_keeps_its_place() {
    let load = |more: &str| {
        let text = format!("import base\noverride tree main {{ step(0); repeat {{ act }} }}\n{more}");
        link(&programs(&text, "").load("a.bt").unwrap())
    };
    let (plain, set, overridden) = (load(""), load("set pace = 2"), load("override tree act { step(3) }"));
    let (mut agent, mut steps) = (plain.spawn(0), Vec::new());
    plain.tick(&mut agent, &mut steps, Duration::ZERO);
    Reload::new(&plain, &set).apply(&mut agent, &mut steps);
    set.tick(&mut agent, &mut steps, Duration::ZERO);
    let mut agent = overridden.restore(&set.save(&agent)).unwrap().agent;
    overridden.tick(&mut agent, &mut steps, Duration::ZERO);
    assert_eq!(steps, [0, 1, 2, 3]);
}

#[test]
fn hiding_is_warned_of_only_where_the_imports_use_what_is_hidden() {
    for hider in ["tree act { wait }", "const pace = 2", "setting pace = 2", "let stride = 2"] {
        assert_eq!(codes(programs(hider, "").load("a.bt")), ["only-hides"], "{hider}");
    }
    assert_eq!(
        codes(programs("override tree act { wait }", "").parse("import a\ntree act { fail }")),
        ["only-hides"]
    );
    for harmless in [
        "tree main { act }",
        "rules choice(x: bool) -> bool { if x is true then true; else false }",
        "// allow(only-hides)\ntree act { wait }",
    ] {
        assert_eq!(codes(programs(harmless, "").load("a.bt")), [""; 0], "{harmless}");
    }
}

#[test]
fn a_table_that_is_replaced_need_not_be_complete() {
    let base = "setting top = 10.0\nscale Size 0 .. top { small = falling(10, 11) }
rules f(x: Size) -> bool { if x is small then true }";
    let programs = Program::builder().module("base", base);
    assert_eq!(codes(programs.parse("import base\nset top = 20")), ["table-gap"]);
    let mended = "import base\nset top = 20\noverride rules f(x: Size) -> bool { if x is small then true; else false }";
    assert_eq!(codes(programs.parse(mended)), [""; 0]);
}

#[test]
fn overrides_may_turn_around_what_depends_on_what() {
    let load = |overrides: &str| {
        let files = MemoryLoader::new().file("base.bt", "let a = b + 1\nlet b = 2");
        let text = format!("import base\n{overrides}\ntest \"b\" {{ expect b == 10 }}");
        Program::builder().loader(files.file("main.bt", text)).load("main.bt")
    };
    let (a, b) = ("override let a = 5", "override let b = a * 2");
    for overrides in [format!("{a}\n{b}"), format!("{b}\n{a}")] {
        assert_eq!(load(&overrides).unwrap().run_tests().unwrap(), 1);
    }
    let circle = load(b).unwrap_err().to_string();
    assert!(circle.starts_with("main.bt:2:14: error[recursion]"), "{circle}");
}
