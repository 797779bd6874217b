//! What each built-in node becomes, and that it then does what theirs does.

use super::{file, imported, tree};

const MANUAL: &str = include_str!("../../../../docs/migrating.md");

/// Without locals, comments, or what only separates.
fn bare(code: &str) -> String {
    let is_code =
        |line: &&str| !["//", "var ", "keep var "].iter().any(|start| line.trim_start().starts_with(start));
    code.lines().filter(is_code).collect::<String>().replace([' ', ';'], "").replace(",)", ")")
}

/// `…` in `expected` stands for anything.
fn fits(code: &str, expected: &str) -> bool {
    match expected.split_once('…') {
        None => code == expected,
        Some((start, rest)) => code
            .strip_prefix(start)
            .is_some_and(|code| (0..=code.len()).any(|from| fits(&code[from..], rest))),
    }
}

#[test]
fn each_row_of_the_manuals_table_is_what_the_importer_writes() {
    let (mut heading, mut rows) = ("", 0);
    for line in MANUAL.lines() {
        heading = line.strip_prefix("### ").unwrap_or(heading);
        let Some(row) = line.strip_prefix("| `<") else { continue };
        let cells: Vec<&str> = row.split(" |").collect();
        let (node, ours) =
            (format!("<{}", cells[0].split('`').next().unwrap()), cells[1].trim().trim_matches('`'));
        let version = if heading == "Version 3" { "3" } else { "4" };
        let result = imported("a.xml", file(&node, "").replacen('4', version, 1));
        let main = result.text.split("tree main {\n").nth(1).unwrap().split("\n}").next().unwrap();
        assert!(fits(&bare(main), &bare(ours)), "{node} is not `{ours}`, but\n{main}");
        let is_warned =
            result.warnings.iter().any(|it| it.starts_with("not-exact") || it.starts_with("guessed"));
        assert_eq!(is_warned, !cells[2].trim().is_empty(), "{node}: {:?}", result.warnings);
        rows += 1;
    }
    assert!(rows > 60, "{rows}");
}

#[test]
fn the_manual_has_every_node_that_the_importer_knows() {
    let source = include_str!("../../../../src/tools/import/xml/read/builtin.rs");
    let is_node =
        |word: &&str| word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphanumeric);
    let nodes: Vec<&str> = source.split('"').skip(1).step_by(2).filter(is_node).collect();
    assert!(nodes.len() > 60);
    for node in nodes.into_iter().filter(|node| !["Switch3", "Switch4", "Switch5"].contains(node)) {
        assert!(MANUAL.contains(&format!("<{node}")) || MANUAL.contains(&format!("`{node}`")), "{node}");
    }
}

#[test]
fn the_ticks_are_those_that_were_recorded_on_the_library() {
    let cases: Vec<&str> = include_str!("recorded.txt").split("\n<root").skip(1).collect();
    assert!(cases.len() > 80);
    std::thread::scope(|scope| {
        for share in cases.chunks(cases.len().div_ceil(4)) {
            scope.spawn(move || {
                for case in share {
                    let (xml, tests) = case.split_once("</root>").unwrap();
                    imported("a.xml", format!("<root{xml}</root>")).passes(tests);
                }
            });
        }
    });
}

fn version_3(node: &str) -> super::Imported {
    imported("a.xml", format!("<root><BehaviorTree>{node}</BehaviorTree></root>"))
}

#[test]
fn a_sequence_star_keeps_its_place_after_a_failure_but_not_after_a_halt() {
    version_3("<ReactiveSequence><Ok/><SequenceStar><A/><B/></SequenceStar></ReactiveSequence>")
        .warns(&[])
        .ticks(
            "given B = failure, running, success
         tick -> failure [Ok, A, B]
         tick -> running [Ok, start B]
         given Ok = failure, success
         tick -> failure [Ok, halt B]
         tick -> success [Ok, A, B]
         tick -> success [Ok, A, B]",
        );
}

#[test]
fn a_blackboard_check_follows_its_values() {
    for (node, same, other) in
        [("Int", "4", "5"), ("Double", "0.5", "1"), ("Bool", "true", "false"), ("String", "\"a\"", "\"b\"")]
    {
        let case = same.trim_matches('"');
        let check = format!(
            r#"BlackboardCheck{node} value_A="${{x}}" value_B="{case}" return_on_mismatch="RUNNING""#
        );
        version_3(&format!("<{check}><A/></BlackboardCheck{node}>")).ticks(&format!(
            "given A = running; given x = {same}; tick -> running [start A]; given x = {other}; tick -> running [halt A]"
        ));
    }
}

#[test]
fn version_3_compares_as_its_nodes_name_says_and_a_switch_as_text() {
    let set = |value| format!(r#"<SetBlackboard output_key="v" value="{value}"/>"#);
    for (nodes, ticked) in [
        (r#"<BlackboardCheckBool value_A="True" value_B="1"><A/></BlackboardCheckBool>"#.to_owned(), "A"),
        (
            set("True")
                + r#"<BlackboardCheckString value_A="{v}" value_B="true"><A/></BlackboardCheckString>"#,
            "",
        ),
        (set("1.10") + r#"<Switch2 variable="{v}" case_1="1.1" case_2="1.10"><A/><B/><C/></Switch2>"#, "B"),
        (set("0") + r#"<Switch2 variable="{v}" case_1="1" case_2=""><A/><B/><C/></Switch2>"#, "C"),
    ] {
        version_3(&format!("<Sequence>{nodes}</Sequence>")).ticks(&format!("tick [{ticked}]"));
    }
}

#[test]
fn the_oldest_parallel_fails_once_its_threshold_is_out_of_reach() {
    version_3(r#"<Parallel threshold="1"><A/><B/></Parallel>"#).has("parallel 1 {");
}

#[test]
fn a_sleep_of_the_users_own_stays_a_leaf_in_version_3() {
    version_3(r#"<Sleep seconds="2"/>"#).has("Sleep(seconds: 2)");
}

#[test]
fn a_count_too_large_to_write_out_is_paced() {
    tree(r#"<RecoveryNode number_of_retries="999999999"><A/><B/></RecoveryNode>"#, "")
        .warns(&[("not-exact@3", "so many rounds")])
        .ticks("given A = failure, success; tick -> running [A, B]; tick -> success [A]");
    let nested = r#"<Repeat num_cycles="100">"#.repeat(5) + "<A/>" + &"</Repeat>".repeat(5);
    tree(&nested, "").has("eager repeat 100 { A }");
    let side_by_side = r#"<Repeat num_cycles="1000"><Sequence><A/><B/><C/></Sequence></Repeat>"#.repeat(300);
    tree(&format!("<Sequence>{side_by_side}</Sequence>"), "").has("eager repeat many_300");
}

#[test]
fn counts_and_times_from_keys_have_their_special_values() {
    tree(r#"<Repeat num_cycles="{n}"><A/></Repeat>"#, "").ticks("given n = -1; tick times 5 -> running");
    tree(r#"<Timeout msec="{t}"><A/></Timeout>"#, "").ticks("given A = running; tick; tick 99min -> running");
    tree(r#"<Parallel success_count="{n}" failure_count="-1"><A/><B/><C/></Parallel>"#, "")
        .ticks("given n = -2; given A = failure; tick -> success [A, B, C]; given B = failure; tick -> failure [A, B]");
}

#[test]
fn a_loop_takes_from_the_hosts_queue() {
    tree(
        r#"<LoopString queue="{names}" value="{name}" if_empty="FAILURE"><Greet who="{name}"/></LoopString>"#,
        "",
    )
    .ticks(
        "given pop_string = success(value: \"Ann\"), failure
         tick -> running [pop_string, Greet]
         expect name == \"Ann\"
         tick -> failure [pop_string]",
    );
}

#[test]
fn the_nodes_that_wait_for_an_update_see_each_new_value_once() {
    for (node, otherwise) in [("SkipUnlessUpdated", "success"), ("WaitValueUpdate", "running")] {
        tree(&format!(r#"<{node} entry="n"><A/></{node}>"#), "").ticks(&format!(
            "given n = Value(1); given A = running, failure
             tick -> running [start A]
             tick -> failure [resume A]
             tick -> {otherwise} []"
        ));
    }
}

fn in_pipeline(controller: &str, ports: &str) -> super::Imported {
    tree(
        &format!("<PipelineSequence><{controller} {ports}><Plan/></{controller}><Drive/></PipelineSequence>"),
        "",
    )
}

#[test]
fn a_distance_controller_waits_for_the_robot() {
    in_pipeline("DistanceController", r#"distance="2""#).warns(&[]).ticks(
        "given Drive = running; given robot_position = RobotPosition(1); given distance_from(RobotPosition(1)) = 1.9
         tick [Plan, start Drive]
         tick [resume Drive]
         given distance_from(RobotPosition(1)) = 2; given robot_position = RobotPosition(2)
         tick [Plan, resume Drive]
         tick [resume Drive]
         halt [halt Drive]
         tick [Plan, start Drive]",
    );
}

#[test]
fn a_speed_controller_takes_its_next_period_from_the_speed() {
    in_pipeline("SpeedController", r#"min_rate="0.25" max_speed="2""#).warns(&[]).ticks(
        "given Drive = running
         tick [Plan, start Drive]
         tick 999ms [resume Drive]
         tick 1ms [Plan, resume Drive]
         given robot_speed = 5
         tick 3s [resume Drive]
         tick 1s [Plan, resume Drive]
         tick 1s [Plan, resume Drive]
         given goal_changes = 1
         tick [Plan, resume Drive]
         tick [resume Drive]",
    );
}

#[test]
fn a_goal_updated_controller_waits_for_a_new_goal() {
    in_pipeline("GoalUpdatedController", "").warns(&[]).ticks(
        "given Drive = running; given Plan = running, success
         tick [start Plan]
         given goal_changes = 1
         tick [resume Plan, start Drive]
         tick [resume Drive]
         given goal_changes = 2
         tick [Plan, resume Drive]",
    );
}

#[test]
fn a_controller_that_its_parent_always_resets_is_only_a_comment() {
    tree(r#"<Sequence><RateController hz="1"><A/></RateController><B/></Sequence>"#, "")
        .has("to no effect")
        .ticks("tick [A, B]; tick [A, B]");
}

#[test]
fn a_goal_updater_writes_on_every_tick() {
    tree(r#"<GoalUpdater input_goal="{goal}" output_goal="{newest}"><A/></GoalUpdater>"#, "").ticks(
        "given A = running; tick [start A]; given latest_goal = Value(2); tick [resume A]; expect newest == Value(2)",
    );
}

#[test]
fn a_longer_path_runs_the_child_once() {
    tree(r#"<PathLongerOnApproach path="{path}"><Wait/></PathLongerOnApproach>"#, "").ticks(
        "given path = Value(1); given is_longer_on_approach(Value(1), Value(2), 3, 2) = true
         tick -> success []
         given path = Value(2); given Wait = running, failure
         tick -> running [start Wait]
         tick -> failure [resume Wait]
         tick -> success []",
    );
}

#[test]
fn keys_of_other_types_than_a_node_expects_still_give_a_program() {
    let nodes = r#"<Script code="a := 1; b := 'x'"/><PathLongerOnApproach path="{a}"><A/></PathLongerOnApproach>
        <PathLongerOnApproach path="{b}"><A/></PathLongerOnApproach>
        <PersistentSequence current_child_idx="{b}"><A/></PersistentSequence>"#;
    tree(&format!("<Sequence>{nodes}</Sequence>"), "")
        .declares("input is_longer_on_approach_string(old: string,");
}

#[test]
fn a_port_that_is_empty_or_a_case_that_is_missing_counts_for_nothing() {
    tree(r#"<Precondition if="ok" else=""><A/></Precondition>"#, "").ticks("tick -> failure []");
    tree(r#"<Switch2 variable="{n}" case_2="0"><A/><B/><C/></Switch2>"#, "")
        .ticks("tick [B]; given n = 1; tick [C]");
}

#[test]
fn each_known_difference_is_a_warning() {
    let skipped = r#"<A _skipIf="x"/>"#;
    for (node, words) in [
        (format!("<Parallel>{skipped}<B/></Parallel>"), "takes that as a success"),
        (
            format!(r#"<Parallel success_count="1">{skipped}{skipped}</Parallel>"#),
            "all its children are skipped",
        ),
        (format!("<RoundRobin>{skipped}<B/></RoundRobin>"), "takes that as a failure"),
        (format!("<PipelineSequence>{skipped}<B/></PipelineSequence>"), "always tested"),
        (format!(r#"<Timeout msec="5">{skipped}</Timeout>"#), "starts afresh"),
        (format!(r#"<Sequence _onHalted="y := 1">{skipped}</Sequence>"#), "only on a halt"),
        (r#"<PipelineSequence><Sleep msec="5"/><B/></PipelineSequence>"#.into(), "may not reset"),
        (
            r#"<ReactiveSequence><A/><Repeat num_cycles="2"><B/></Repeat></ReactiveSequence>"#.into(),
            "between rounds",
        ),
        ("<Parallel><A/><AsyncSequence><B/><C/></AsyncSequence></Parallel>".into(), "between children"),
        (r#"<Parallel><A/><Timeout msec="5"><B/></Timeout></Parallel>"#.into(), "between ticks"),
        (
            r#"<Timeout msec="5"><Precondition if="x"><A/></Precondition></Timeout>"#.into(),
            "tested on every entry",
        ),
        (
            r#"<TryCatch catch_on_halt="true"><A/><B _onHalted="x := 1"/></TryCatch>"#.into(),
            "not run on a halt",
        ),
        (r#"<Repeat num_cycles="2" _while="x"><A/></Repeat>"#.into(), "between rounds"),
        (r#"<IfThenElse><LoopInt queue="1"><A/></LoopInt><B/></IfThenElse>"#.into(), "may not reset"),
        (r#"<TryCatch catch_on_halt="1"><A/><RunOnce><B/></RunOnce></TryCatch>"#.into(), "kept apart"),
        (r#"<Delay delay_msec="0"><A/></Delay>"#.into(), "does not wait"),
        (r#"<Inverter speed="2"><A/></Inverter>"#.into(), "no port `speed`"),
    ] {
        tree(&node, "").warns(&[("not-exact@3", words)]);
    }
}

#[test]
fn the_checker_points_into_the_xml() {
    tree("<Fallback>\n<AlwaysSuccess/>\n<A/>\n</Fallback>", "").warns(&[("unreachable@5", "never run")]);
}
