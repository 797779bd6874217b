//! A whole embedding: a cat that eats when it is hungry, and naps otherwise.

use btlang::{Host, Program, Status};
use std::time::Duration;

struct Cat {
    hunger: f32,
}

fn main() -> Result<(), btlang::Diagnostics> {
    let program = Program::parse(
        "input hunger: float; action eat; action nap
         tree main { while hunger > 0.5 { eat } else { nap } }",
    )?;

    let mut host = Host::<Cat>::new();
    host.input("hunger", |cat: &Cat| cat.hunger);
    host.action("eat", |cat: &mut Cat| cat.hunger = 0.0);
    host.action("nap", |_: &mut Cat| Status::Running).on_halt(|_: &mut Cat| println!("wakes up"));
    let behavior = host.link(&program, "main")?;

    let (mut cat, mut agent) = (Cat { hunger: 0.0 }, behavior.spawn(0));
    for _ in 0..4 {
        cat.hunger += 0.2;
        println!("{}", behavior.tick(&mut agent, &mut cat, Duration::from_secs(1)));
    }
    Ok(())
}
