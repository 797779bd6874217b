//! A host's `f32` equals the number that it was made from.

use std::time::Duration;

use btlang::{Host, Program, Status};

/// The same number as a sensor and an `f32`, and widened to an `f64`.
fn host() -> Host<[f32; 1]> {
    let mut host = Host::<[f32; 1]>::new();
    host.sensors(["sensed"], |world| world);
    host.input("throttle", |world: &[f32; 1]| world[0]);
    host.input("widened", |world: &[f32; 1]| f64::from(world[0]));
    host.action("set_throttle", |world: &mut [f32; 1], to: f32| world[0] = to);
    host.action("measure", |world: &mut [f32; 1], reading: &mut f32| *reading = world[0]);
    host
}

const PRELUDE: &str = "var kept = 0.0; var goal = 0.7
    let same(x: float) = x
    scale Level 0 .. 1 { low = falling(0.3, 0.7), high = trapezoid(0.7, 0.7, 1, 1) }
    rules is_high(x: Level) -> bool { if x is high then true; else false }
    rules is_low(x: Level) -> bool { if x is low then true; else false }
    tree reached(x: float, live y: float) { x >= 0.7 and y >= 0.7 }\n";

fn holds(body: &str) -> bool {
    let program =
        Program::parse(&format!("{}{PRELUDE}tree main {{ {body} }}", host().declarations())).unwrap();
    let behavior = host().link(&program, "main").unwrap();
    behavior.tick(&mut behavior.spawn(0), &mut [0.0], Duration::ZERO) == Status::Success
}

#[test]
fn it_equals_what_it_was_set_to_however_it_is_handed_on() {
    for claim in [
        "wait until X >= 0.7",
        "X == 0.7 and 0.7 == X and 0.7 <= X",
        "not (X < 0.7 or X != 0.7)",
        "X >= goal and goal <= X",
        "same(X) >= 0.7",
        "-abs(clamp(X, 0, 1)) <= -0.7",
        "(if now > 1s then 0 else X) >= 0.7",
        "kept = X; kept >= 0.7",
        "measure(kept); kept == 0.7",
        "reached(X, X)",
        "is_high(X) and not is_low(same(X))",
        "X > 0.6999999 and X < 0.7000001",
    ] {
        for input in ["throttle", "sensed"] {
            assert!(
                holds(&format!("set_throttle(0.7); {}", claim.replace('X', input))),
                "{claim} of {input}"
            );
        }
    }
    assert!(holds("set_throttle(0.1); throttle <= 0.1 and sensed <= 0.1 and not (sensed > 0.1)"));
}

#[test]
fn an_f64_is_still_compared_exactly() {
    assert!(holds("set_throttle(0.7); widened < 0.7 and is_low(widened)"));
    assert!(holds("kept = throttle; kept = 0.70000000001; kept > 0.7"));
    assert!(holds("throttle < 1e-60 and sensed < 1e-60"));
}

#[test]
fn so_it_is_through_a_handle_and_a_table() {
    let program = Program::parse(&format!("{PRELUDE}tree main {{ kept == 0.7 }}")).unwrap();
    let behavior = host().link(&program, "main").unwrap();
    let (kept, mut agent) = (behavior.variable::<f32>("kept").unwrap(), behavior.spawn(0));
    kept.set(&mut agent, 0.7);
    assert_eq!(
        (behavior.tick(&mut agent, &mut [0.0], Duration::ZERO), kept.get(&agent)),
        (Status::Success, 0.7)
    );

    let is_high = program.table::<[f32; 1], bool>("is_high").unwrap();
    let (rows, mut batch) = ([[0.7], [0.7f32.next_down()]], [false; 2]);
    is_high.evaluate_batch(&rows, &mut batch);
    assert_eq!((rows.map(|row| is_high.evaluate(row)), batch), ([true, false], [true, false]));
}
