//! Halt hooks that write their actions' `out` parameters.

use btlang::trace::Event;
use btlang::{Host, Program, Run, Status, Text};

use crate::{Log, counting_host, link, ticks};

fn digging_host() -> Host<Log> {
    let mut host = Host::<Log>::new();
    host.action("dig(goal, depth, why)", |_: &mut Log, _: u8, _: &mut u8, mut dug: Run<u8>, _: &mut Text| {
        *dug += 1;
        Status::Running
    })
    .on_halt(|log: &mut Log, dug: Run<u8>, depth: &mut u8, why: &mut Text| {
        log.push(format!("halt at {depth} {why:?}"));
        (*depth, *why) = (*depth + *dug, "interrupted".into());
    });
    host.action("report(depth, why)", |log: &mut Log, depth: i64, why: &str| {
        log.push(format!("{depth} {why}"))
    });
    host
}

fn log_of(tree: &str) -> Log {
    let text =
        format!("var depth = 10\nvar why = \"fine\"\ntree main {{ {tree}; report(depth, why); wait }}");
    ticks(&link(&digging_host(), &text), 3).into_iter().flat_map(|(_, log)| log).collect()
}

#[test]
fn a_hook_reads_and_writes_its_variables() {
    assert_eq!(
        log_of("optional { timeout 2s { dig(1, depth, why) } }"),
        ["halt at 10 \"fine\"", "12 interrupted"]
    );
}

#[test]
fn a_cleanup_sees_what_the_hook_wrote() {
    let log = log_of("optional { timeout 1s { do { dig(1, depth, why) } finally { report(depth, why) } } }");
    assert_eq!(log, ["halt at 10 \"fine\"", "11 interrupted", "11 interrupted"]);
}

#[test]
fn an_action_whose_variable_no_longer_fits_still_gets_its_ending() {
    let log = log_of("optional { parallel { dig(1, depth, why); depth = 300 } }");
    assert_eq!(log, ["halt at 0 \"fine\"", "1 interrupted"]);
}

#[test]
fn traces_report_the_change_before_the_halt() {
    let behavior = link(&digging_host(), "var depth = 10\nvar why = \"\"\ntree main { dig(1, depth, why) }");
    let (mut agent, mut seen) = (behavior.spawn(0), Vec::new());
    behavior.tick(&mut agent, &mut Log::new(), Default::default());
    behavior.halt_observed(&mut agent, &mut Log::new(), &mut |event: Event| match event {
        Event::Changed(variable) => seen.push(variable.to_string()),
        Event::Halted(node) => seen.push(format!("halted {}", node.kind())),
        _ => {}
    });
    assert_eq!(seen, ["depth = 11", "why = \"interrupted\"", "halted action", "halted tree"]);
}

#[test]
fn a_hook_takes_all_of_the_out_parameters_or_none() {
    let action = |_: &mut Log, _: &mut u8, _: &mut f32| Status::Running;
    let mut host = Host::<Log>::new();
    host.action("few", action).on_halt(|_: &mut Log, _: &mut u8| {});
    host.action("swapped", action).on_halt(|_: &mut Log, _: &mut f32, _: &mut u8| {});
    host.action("bare", action).on_halt(|_: &mut Log| {});
    let text = host.declarations() + "tree main { few(_, _); swapped(_, _); bare(_, _) }";
    let error = host.link(&Program::parse(&text).unwrap(), "main").unwrap_err().to_string();
    assert_eq!(error.matches("all of its `&mut` parameters in their order").count(), 2, "{error}");
    assert!(!error.contains("`bare`"), "{error}");
}

#[test]
fn a_guard_halts_its_body_before_later_guards_look_even_if_an_earlier_branch_was_tried() {
    let tree = "var done = false
        tree main {
          priority {
            while now > 1s { done; wait }
            while now < 2s { do { count(9) } finally { done = true } }
            while done { count(1) }
          }
        }";
    let log = ticks(&link(&counting_host(), tree), 2).remove(1);
    assert_eq!(log, (Status::Success, vec!["halt 1".to_owned(), "start 1".to_owned()]));
}

#[test]
fn a_branch_that_fails_on_an_assignment_leaves_the_running_action_as_it_was() {
    let mut host = counting_host();
    host.input("guess", |_: &Log| None::<f64>);
    let tree =
        "var kept = 0.0\ntree main { priority { while now > 1s { kept = guess; count(1) }; count(9) } }";
    let log = ticks(&link(&host, tree), 2).remove(1);
    assert_eq!(log, (Status::Running, vec!["resume 2".to_owned()]));
}

#[test]
fn a_priority_that_is_entered_again_in_one_tick_does_not_resume_a_branch_that_it_has_left() {
    let tree = "var entries = 0
        tree main {
          for round in [1, 2] {
            race {
              priority {
                while now < 2s or round == 2 { entries += 1; wait }
                sequence { count(1); count(9) }
              }
              wait until now >= 2s and round == 1
            }
          }
        }";
    let behavior = link(&counting_host(), tree);
    let mut agent = behavior.spawn(0);
    (0..2).for_each(|_| _ = behavior.tick(&mut agent, &mut Log::new(), std::time::Duration::from_secs(1)));
    assert_eq!(behavior.variable::<i64>("entries").unwrap().get(&agent), 2);
}
