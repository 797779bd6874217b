//! Each form that keeps something of its own runs inside each kind of parent, and is halted, stopped, saved and reloaded there.

use crate::generate::paired::program_with;
use crate::print::Printed;
use crate::script::{Script, Step};
use crate::world::EVENTS;
use crate::{check, moving, objects};

const PARENTS: &str = "sequence, selector, reactive sequence, reactive selector, priority, random sequence, \
    random selector, parallel, race, utility, random, while, if, match, invert, optional, repeat, retry, timeout, \
    cooldown, do, call, block";
/// They are parents too.
const CHILDREN: &str = "on, for, memory for, memory sequence, keep var, restart when, recover, eager repeat, \
    eager retry, pipeline sequence, every, once, slow do";

#[test]
fn each_form_runs_inside_each_other() {
    let children = || CHILDREN.split(", ");
    let pairs_of = |parent| children().chain(["send"]).map(move |child| (parent, child));
    let mut missing: Vec<_> = PARENTS.split(", ").chain(children()).flat_map(pairs_of).collect();
    missing.push(("finally", "send"));
    let forms = || PARENTS.split(", ").chain(children());
    // The parent of a block is always its call.
    let in_cleanup = forms().filter(|form| !["slow do", "block"].contains(form));
    missing.extend(in_cleanup.map(|form| ("finally within", form)));
    let mut never_stopping: Vec<_> = forms().collect();

    let tick = |milliseconds| Step::Tick { milliseconds, changes: 3 };
    let stop = Step::Stop { milliseconds: 100 };
    let round = |end: &[Step]| {
        [&EVENTS.map(Step::Send)[..], &[tick(100), tick(150), tick(0), tick(1000)], end].concat()
    };
    let steps = [round(&[Step::Halt]), round(&[stop, stop]), round(&[stop, Step::Halt])].concat();
    for seed in 0..1000 {
        let to_stop = never_stopping.iter().map(|&form| (form, "slow do"));
        let pairs: Vec<_> = missing.iter().copied().chain(to_stop).take(8).collect();
        let Some(program) = program_with(&pairs, seed) else { continue };
        let script = Script { agent_seed: seed, world_seed: seed, steps: steps.clone() };
        let checked = check(&program, &script).and_then(|record| {
            missing.retain(|pair| !record.nestings.contains(pair));
            never_stopping.retain(|form| !record.stopping.contains(form));
            moving::check_unedited(&Printed::new(&program).text(), &script)?;
            objects::all_are_released()
        });
        checked.unwrap_or_else(|error| panic!("seed {seed}: {error}{program:?}"));
        if missing.is_empty() && never_stopping.is_empty() {
            return;
        }
    }
    panic!(
        "these parents never ran these children: {missing:?}; these were never stopping: {never_stopping:?}"
    );
}
