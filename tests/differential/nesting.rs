//! The generator does put each kind of node into each other kind, where it runs, is saved and is reloaded.

use std::collections::BTreeSet;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::generate::from_tapes;
use crate::print::Printed;
use crate::reference::Reference;
use crate::script::{Player, Script, Step};
use crate::world::{EVENTS, World};
use crate::{check, moving, objects};

/// As the reference names them. A `block` is what a `tree` parameter stands for.
const PLAIN: &str = "sequence, selector, reactive sequence, reactive selector, priority, random sequence, \
    random selector, parallel, race, utility, random, while, if, match, invert, optional, repeat, retry, timeout, \
    cooldown, do, call, block";
/// Those that have to do with events, lists, memory or rounds. `keep var` is a call of a tree that has one.
const STATEFUL: &str = "on, for, memory for, memory sequence, keep var, restart when, recover, eager repeat, \
    eager retry, pipeline sequence, every, once";

#[test]
fn each_form_runs_inside_each_other() {
    let parents = PLAIN.split(", ").chain(STATEFUL.split(", "));
    let children = || STATEFUL.split(", ").chain(["send"]);
    let nestings = parents.flat_map(|parent| children().map(move |child| (parent, child)));
    let mut missing: BTreeSet<_> = nestings.chain([("finally", "send")]).collect();

    let tick = |milliseconds| Step::Tick { milliseconds, changes: 3 };
    let round = EVENTS.map(Step::Send).into_iter().chain([tick(100), tick(150), tick(1000), Step::Halt]);
    let steps: Vec<Step> = round.cycle().take(14).collect();
    for seed in 0..50_000 {
        let mut dice = Pcg32::seed_from_u64(seed);
        let mut tape = |length| (0..length).map(|_| dice.next_u32() as u8).collect();
        let Some(program) = from_tapes(tape(60), vec![tape(100), tape(100)], tape(400), false) else {
            continue;
        };
        // The reference alone is quick, so it picks the programs that are worth compiling.
        let mut scout = Reference::new(&program, &[], seed);
        scout.play(&mut World::new(seed), &steps);
        if !scout.record.nestings.iter().any(|nesting| missing.contains(nesting)) {
            continue;
        }
        let script = Script { agent_seed: seed, world_seed: seed, steps: steps.clone() };
        let checked = check(&program, &script).and_then(|record| {
            missing.retain(|nesting| !record.nestings.contains(nesting));
            moving::check_unedited(&Printed::new(&program).text(), &script)?;
            objects::all_are_released()
        });
        checked.unwrap_or_else(|error| panic!("seed {seed}: {error}{program:?}"));
        if missing.is_empty() {
            return;
        }
    }
    panic!("these parents never ran these children: {missing:?}");
}
