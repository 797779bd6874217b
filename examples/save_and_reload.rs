//! One courier, through a rollback, a save, a broken edit and a good one.

use std::error::Error;
use std::time::Duration;

use btlang::{Behavior, Diagnostics, Host, Program, Reload, Run, SavedAgent, Status};

const FIRST: &str = "
    var parcels = 0
    tree main { walk(5); parcels += 1 }";
const BROKEN: &str = "tree main { wolk(5) }";
const EDITED: &str = "
    var parcels = 0
    tree main {
      walk(5)
      parcels += 1
      wait 2s   // a rest
    }";

/// The context: all the steps that have been taken.
type Steps = u32;

fn main() -> Result<(), Box<dyn Error>> {
    let mut host = Host::<Steps>::new();
    host.action("walk(distance)", |steps: &mut Steps, mut walked: Run<u32>, distance: u32| {
        (*steps, *walked) = (*steps + 1, *walked + 1);
        if *walked < distance { Status::Running } else { Status::Success }
    });
    let link = |tree: &str| -> Result<Behavior<Steps>, Diagnostics> {
        host.link(&Program::parse(&(host.declarations() + tree))?, "main")
    };

    let (old, mut steps, second) = (link(FIRST)?, 0, Duration::from_secs(1));
    let mut agent = old.spawn(7);
    old.tick(&mut agent, &mut steps, second);
    old.tick(&mut agent, &mut steps, second);

    // A clone is a complete snapshot, so assigning it rolls the agent back.
    let snapshot = (agent.clone(), steps);
    old.tick(&mut agent, &mut steps, second);
    (agent, steps) = snapshot;

    // A save is bytes, which outlive the process.
    let bytes = old.save(&agent).as_bytes().to_vec();
    agent = old.restore(&SavedAgent::from_bytes(&bytes)?)?.agent;
    println!("restored from {} bytes, running {:?}", bytes.len(), old.running_paths(&agent));

    // A broken edit gives its diagnostics, and the old behavior stays in use.
    if let Err(diagnostics) = link(BROKEN) {
        println!("{diagnostics}");
    }

    // A good one takes over in the middle of the walk.
    let new = link(EDITED)?;
    Reload::new(&old, &new).apply(&mut agent, &mut steps);
    while new.tick(&mut agent, &mut steps, second) == Status::Running {}

    let parcels = new.variable::<u32>("parcels")?.get(&agent);
    println!("{parcels} parcel after {steps} steps and {:?}", agent.now());
    assert_eq!((parcels, steps, agent.now().as_secs()), (1, 5, 7));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
