//! The module `battle`, as trees see it.

use std::time::Duration;

use btlang::Status;

use crate::battle::deed::Deed;
use crate::battle::scenario::Scenario;
use crate::battle::soldier::Team::{First, Second};
use crate::battle::soldier::{Class, Soldier, SoldierId};
use crate::battle::turn::Turn;
use crate::battle::world::Battle;
use crate::battle::{fight, leaves};
use crate::support::{play, soldier, tree};

/// Each node must succeed, for the first soldier.
#[track_caller]
fn assert_all_succeed(battle: &Battle, nodes: &[&str]) {
    for node in nodes {
        let tree = tree(&format!("tree main {{ {node} }}"));
        let status = tree.tick(&mut tree.spawn(0), &mut Turn::new(battle, SoldierId(0)), Duration::ZERO);
        assert_eq!(status, Status::Success, "{node}");
    }
}

#[test]
fn inputs_tell_of_the_soldier_and_of_others() {
    let scenario = Scenario::default();
    let soldiers = vec![
        Soldier { class: Class::Archer, ..soldier(First, 5.0) },
        soldier(First, 5.5),
        Soldier { health: 40.0, reach: 3.0, class: Class::Magician, ..soldier(Second, 6.0) },
        Soldier { health: 30.0, ..soldier(Second, 7.0) },
        Soldier { health: 20.0, ..soldier(Second, 15.0) },
    ];
    let mut battle = Battle::between(&scenario, soldiers);
    play(&mut battle, |turn| {
        if turn.id.0 == 1 {
            turn.approach(SoldierId(4), false);
        }
    });
    assert_all_succeed(
        &battle,
        &[
            "class == archer and health == 50 and max_health == 100 and stamina == 30 and max_stamina == 80",
            "agility == 1.5 and aggressiveness == 0.75 and reach == 2 and ready",
            "allies == 1 and enemies == 3 and distance(nearest_ally) == 5.55 - 5",
            "health_of(nearest_enemy) == 40 and reach_of(nearest_enemy) == 3 and class_of(nearest_enemy) == magician",
            "health_of(weakest_in_reach) == 30 and in_reach(weakest_in_reach)",
            "distance(weakest_enemy) == 10 and alive(weakest_enemy) and not in_reach(weakest_enemy)",
            "target_of(nearest_ally) == weakest_enemy and target_of(nearest_enemy) == none",
            "strike(nearest_enemy); not ready; health_of(nearest_enemy) == 40",
        ],
    );
}

#[test]
fn ties_go_to_the_lowest_index() {
    let scenario = Scenario::default();
    let places = [(First, 5.0), (First, 6.0), (First, 4.0), (Second, 6.0), (Second, 4.0)];
    let battle = Battle::between(&scenario, places.map(|(team, x)| soldier(team, x)).into());
    let turn = Turn::new(&battle, SoldierId(0));
    let found = [turn.nearest_ally(), turn.nearest_enemy(), turn.weakest_enemy(), turn.weakest_in_reach()];
    assert_eq!(found, [1, 3, 3, 3].map(|index| Some(SoldierId(index))));
}

#[test]
fn none_has_no_figures_and_with_the_dead_fails_every_deed() {
    let scenario = Scenario::default();
    let victim = Soldier { health: 1.0, class: Class::Magician, ..soldier(Second, 6.0) };
    let mut battle = Battle::between(&scenario, vec![soldier(First, 5.0), victim, soldier(Second, 15.0)]);
    play(&mut battle, |turn| {
        let target = turn.nearest_enemy().unwrap();
        turn.approach(target, false);
        turn.strike(target, false);
    });
    assert_all_succeed(
        &battle,
        &["nearest_ally == none and weakest_in_reach == none and allies == 0 and enemies == 1"],
    );
    // The far enemy's target is this soldier, whose own is the dead one.
    let dead = "target_of(target_of(nearest_enemy))";
    assert_all_succeed(&battle, &[&format!("{dead} != none")]);
    assert_all_succeed(
        &battle,
        &[
            &format!("health_of({dead}) == 0 and reach_of({dead}) == 0 and class_of({dead}) == magician"),
            "not (health_of(none) < 1 or health_of(none) >= 1 or reach_of(none) == 0 or class_of(none) == swordsman)",
        ],
    );
    for s in ["none", dead] {
        assert_all_succeed(
            &battle,
            &[
                &format!("distance({s}) == 1 / 0"),
                &format!("target_of({s}) == none and not alive({s}) and not in_reach({s})"),
                &format!("invert {{ selector {{ approach({s}); strike({s}); retreat({s}) }} }}"),
            ],
        );
    }
}

#[test]
fn thirty_updates_are_exactly_one_second_on_a_trees_clock() {
    let (scenario, tree) =
        (Scenario { max_updates: 40, ..Scenario::default() }, tree("tree main { wait 1s; defend }"));
    assert_eq!(fight(&scenario, [&tree; 2], 0).conduct(First), [0, 0, 30 * 10, 0, 0, 30 * 30]);
}

#[test]
fn soldiers_make_their_own_random_choices() {
    let tree = tree("tree main { random { 1 => defend, 1 => wait } }");
    let scenario = Scenario { max_updates: 1, ..Scenario::default() };
    let battle = fight(&scenario, [&tree; 2], 0);
    let defenders = battle.soldiers().iter().filter(|soldier| soldier.deed == Deed::Defend).count();
    assert!((15..45).contains(&defenders), "{defenders}");
}

#[test]
fn a_cleanup_that_runs_at_death_sees_the_battle_and_does_no_deed() {
    let attacker = tree("tree main { reactive sequence { approach(nearest_enemy); strike(nearest_enemy) } }");
    let avenger = tree("tree main { do { wait } finally { strike(nearest_enemy, allies == 0) } }");
    let scenario = Scenario { teams: [[1, 0, 0]; 2], ..Scenario::default() };
    let battle = fight(&scenario, [&attacker, &avenger], 0);
    assert!(!battle.soldiers()[1].is_alive());
    assert_eq!(battle.soldiers()[0].health, Battle::new(&scenario, 0).soldiers()[0].health);
}

#[test]
fn the_module_keeps_its_declarations() {
    insta::assert_snapshot!(leaves::host().declarations());
}
