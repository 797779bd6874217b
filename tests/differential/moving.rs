//! Saving and reloading, at any tick and across any edit.

use btlang::{Agent, Behavior, Reload, Restored, SavedAgent};
use proptest::prelude::*;

use crate::ast::{Expr, Layer, Program, Type, Value, Variable};
use crate::generate::{edit::histories, programs};
use crate::objects::all_are_released;
use crate::observing::{hears_halts, open_actions, running_agrees_with_the_world};
use crate::print::Printed;
use crate::script::{Compiled, Player, Script, scripts};
use crate::world::{Phase, World};
use crate::{every_start_has_one_ending, host, seeded};

proptest! {
    #![proptest_config(seeded::config(60))]

    #[test]
    fn a_move_to_the_same_tree_changes_nothing(program in programs(), script in scripts()) {
        check_unedited(&Printed::new(&program).text(), &script)?;
        all_are_released()?;
    }

    #[test]
    fn a_move_to_a_rearranged_program_changes_nothing(program in programs(), script in scripts()) {
        check_rearranged(&program, &script)?;
        all_are_released()?;
    }

    #[test]
    fn every_start_has_one_ending_across_edits(
        history in histories(),
        script in scripts(),
        moves in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..3), 60),
    ) {
        // Every third version has other names for two of its variables.
        let version = |(index, program)| match (Printed::new(program).text(), index % 3) {
            (text, 2) => link(&text.replace("global1", "moved1").replace("local0", "own0")),
            (text, _) => link(&text),
        };
        let versions = history.iter().enumerate().map(version).collect::<Result<Vec<_>, _>>()?;
        check_edited(&versions, &script, &moves)?;
        all_are_released()?;
    }
}

/// Before every step, one agent goes through a save and another through a reload.
pub fn check_unedited(text: &str, script: &Script) -> Result<(), TestCaseError> {
    let restyled = text.replace('\n', " // why\n\n\t").replace('(', "( ").replace(", ", " ,  ");
    let behaviors = [link(text)?, link(text)?, link(&restyled)?];
    let start = || {
        let agent = behaviors[0].spawn(script.agent_seed);
        (Compiled { behavior: &behaviors[0], agent }, World::new(script.world_seed))
    };
    let [(mut left_alone, mut world), mut saved, mut reloaded] = [(); 3].map(|()| start());
    for (step, behavior) in script.steps.chunks(1).zip(behaviors.iter().cycle()) {
        let restored = through_bytes(saved.0.behavior, &saved.0.agent, behavior)?;
        prop_assert!(restored.dropped_actions.is_empty() && restored.dropped_variables.is_empty());
        saved.0 = Compiled { behavior, agent: restored.agent };
        Reload::new(reloaded.0.behavior, behavior).apply(&mut reloaded.0.agent, &mut reloaded.1);
        reloaded.0.behavior = behavior;

        let expected = left_alone.play(&mut world, step);
        for (how, (moved, its_world)) in [("saved", &mut saved), ("reloaded", &mut reloaded)] {
            prop_assert_eq!(&moved.play(its_world, step), &expected, "{}", how);
            prop_assert_eq!(its_world.events.len(), world.events.len(), "{}", how);
            prop_assert_eq!(behavior.save(&moved.agent), behaviors[0].save(&left_alone.agent), "{}", how);
        }
    }
    Ok(())
}

/// Every variable and queue moves, nothing is overridden, and a string that only the host had becomes a literal.
fn check_rearranged(program: &Program, script: &Script) -> Result<(), TestCaseError> {
    let mut other = program.clone();
    let value = Expr::Literal(Value::Text("north"));
    other
        .variables
        .insert(0, Variable { name: "spare".into(), ty: Type::Text, value, is_kept: false, layer: None });
    other.events.reverse();
    other.constants.iter_mut().for_each(|constant| constant.layer = None);
    other.lets.iter_mut().for_each(|named| named.layer = Layer::Base);
    other.trees.iter_mut().for_each(|tree| tree.layer = Layer::Base);

    let behaviors = [link(&Printed::new(program).text())?, link(&Printed::new(&other).text())?];
    let mut left_alone = Compiled { behavior: &behaviors[0], agent: behaviors[0].spawn(script.agent_seed) };
    let (mut moved, mut worlds) = (left_alone.clone(), [(); 2].map(|()| World::new(script.world_seed)));
    for (index, step) in script.steps.chunks(1).enumerate() {
        let new = &behaviors[(index + 1) % 2];
        if index % 3 == 0 {
            moved.agent = through_bytes(moved.behavior, &moved.agent, new)?.agent;
        } else {
            Reload::new(moved.behavior, new).apply(&mut moved.agent, &mut worlds[0]);
        }
        moved.behavior = new;
        prop_assert_eq!(
            moved.play(&mut worlds[0], step),
            left_alone.play(&mut worlds[1], step),
            "step {}",
            index
        );
        prop_assert_eq!(worlds[0].events.len(), worlds[1].events.len(), "step {}", index);
    }
    Ok(())
}

/// Before each step, each of its `moves` picks a version to reload to, and whether a save follows.
fn check_edited(
    versions: &[Behavior<World>],
    script: &Script,
    moves: &[Vec<u8>],
) -> Result<(), TestCaseError> {
    let mut world = World::new(script.world_seed);
    let mut player = Compiled { behavior: &versions[0], agent: versions[0].spawn(script.agent_seed) };
    for (step, moves) in script.steps.chunks(1).zip(moves.iter().cycle()) {
        for &choice in moves {
            let new = &versions[usize::from(choice / 2) % versions.len()];
            reload(&mut player, new, &mut world)?;
            if choice % 2 == 1 {
                let restored = through_bytes(new, &player.agent, new)?;
                prop_assert!(restored.dropped_actions.is_empty() && restored.dropped_variables.is_empty());
                prop_assert_eq!(new.save(&restored.agent), new.save(&player.agent));
                // The reloaded agent must hold no object that its save lacks.
                let held = world.census.alive();
                player.agent = restored.agent;
                prop_assert_eq!(held, world.census.alive());
            }
        }
        player.play(&mut world, step);
        running_agrees_with_the_world(player.behavior, &player.agent, &world)?;
    }
    every_start_has_one_ending(&world.events)
}

/// It must halt just the actions that a save would drop.
fn reload<'a>(
    player: &mut Compiled<'a>,
    new: &'a Behavior<World>,
    world: &mut World,
) -> Result<(), TestCaseError> {
    let dropped = through_bytes(player.behavior, &player.agent, new)?.dropped_actions;
    let mut dropped: Vec<String> = dropped.into_iter().map(|action| action.name).collect();
    dropped.retain(|name| hears_halts(name));
    let (open, before) = (open_actions(world), world.events.len());
    Reload::new(player.behavior, new).apply(&mut player.agent, world);
    player.behavior = new;

    // An action of a cleanup was not open before.
    let halts = world.events[before..].iter().filter(|event| event.phase == Phase::Halt);
    let halted: Vec<&str> = halts.filter_map(|event| open.get(&event.ticket).copied()).collect();
    prop_assert_eq!(dropped, halted);
    running_agrees_with_the_world(new, &player.agent, world)
}

pub fn through_bytes(
    old: &Behavior<World>,
    agent: &Agent,
    new: &Behavior<World>,
) -> Result<Restored, TestCaseError> {
    Ok(new.restore(&SavedAgent::from_bytes(old.save(agent).as_bytes())?)?)
}

pub fn link(text: &str) -> Result<Behavior<World>, TestCaseError> {
    let host = host::host();
    Ok(host.link(&host::load(&host, text)?, "main")?)
}
