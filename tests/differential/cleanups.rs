//! Every cleanup runs exactly once, whatever edits, saves and reloads come between its `do` and its end.

use std::collections::HashSet;

use btlang::trace::Event;
use btlang::{Behavior, Reload};
use proptest::prelude::*;

use crate::generate::edit::histories_with_cleanups;
use crate::moving::{link, through_bytes};
use crate::objects::all_are_released;
use crate::print::Printed;
use crate::script::{Compiled, Player, scripts};
use crate::seeded;
use crate::world::{AIM, FIND, PLOT, World};

proptest! {
    #![proptest_config(seeded::config(100))]

    #[test]
    fn every_claim_is_released_once(
        history in histories_with_cleanups(),
        script in scripts(),
        moves in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..3), 60),
    ) {
        let version = |(index, program)| link(&Printed::with_claims(program, index / 2).text());
        let versions = history.iter().enumerate().map(version).collect::<Result<Vec<_>, _>>()?;
        let mut world = World::new(script.world_seed);
        let mut player = Compiled { behavior: &versions[0], agent: versions[0].spawn(script.agent_seed) };
        for (step, moves) in script.steps.chunks(1).zip(moves.iter().cycle()) {
            for &choice in moves {
                moved(&mut player, &versions[usize::from(choice / 2) % versions.len()], &mut world, choice % 2 == 1)?;
                claims_add_up(&player, &world)?;
            }
            player.play(&mut world, step);
            claims_add_up(&player, &world)?;
        }
        prop_assert!(world.claims.is_empty(), "never released: {:?}", world.claims);
        drop(player);
        all_are_released()?;
    }
}

/// Goes both ways, which must agree, and keeps one.
fn moved<'a>(
    player: &mut Compiled<'a>,
    new: &'a Behavior<World>,
    world: &mut World,
    by_save: bool,
) -> Result<(), TestCaseError> {
    let (restored, mut restored_world) = (through_bytes(player.behavior, &player.agent, new)?, world.clone());
    for call in restored.cleanup_actions.iter().filter(|call| call.name == "release") {
        restored_world.release(call.argument(0).expect("a seat is no input"));
    }
    // Only a reload can tell how far such a cleanup gets in one tick.
    let mut has_begun_slow_cleanup = false;
    let mut observer = |event: Event| {
        has_begun_slow_cleanup |= matches!(event, Event::Entered(node) if node.kind() == "finally within")
    };
    let reload = Reload::new(player.behavior, new);
    reload.apply_observed(&mut player.agent.clone(), &mut world.clone(), &mut observer);
    let report = reload.apply(&mut player.agent, world);
    player.behavior = new;
    prop_assert!(restored.lost_cleanups == 0 || has_begun_slow_cleanup);
    // Only a reload calls the halt hooks, and these write.
    let has_hook_written =
        restored.dropped_actions.iter().any(|it| [FIND.name, AIM.name, PLOT.name].contains(&&*it.name));
    if restored.skipped_assignments.is_empty() && !has_hook_written && !has_begun_slow_cleanup {
        prop_assert_eq!(new.save(&restored.agent), new.save(&player.agent));
        prop_assert_eq!((restored.restarted, &restored_world.claims), (report.restarted, &world.claims));
        prop_assert_eq!(restored.hurried_cleanups, report.hurried_cleanups);
        prop_assert_eq!(restored.dropped_cooldowns, report.dropped_cooldowns);
        prop_assert_eq!(restored.dropped_memories, report.dropped_memories);
        prop_assert_eq!(restored.dropped_events, report.dropped_events);
    }
    if by_save {
        (player.agent, *world) = (restored.agent, restored_world);
    }
    Ok(())
}

/// The tree's own count, the world's, and the `do` nodes that run.
fn claims_add_up(player: &Compiled, world: &World) -> Result<(), TestCaseError> {
    let claimed = player.behavior.variable::<i64>("claimed")?.get(&player.agent);
    prop_assert_eq!(claimed, world.claims.len() as i64);
    let paths = player.behavior.running_paths(&player.agent).concat();
    let running: HashSet<_> = paths.iter().filter(|node| node.kind() == "do").map(|node| node.id()).collect();
    prop_assert!(
        world.claims.len() <= running.len(),
        "{:?} are claimed by {} nodes",
        world.claims,
        running.len()
    );
    Ok(())
}
