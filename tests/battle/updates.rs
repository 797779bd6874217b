//! The order of an update, the drawing of soldiers, and the ends of a battle.

use std::time::Duration;

use crate::battle::deed::Deed;
use crate::battle::scenario::Scenario;
use crate::battle::soldier::Team::{First, Second};
use crate::battle::soldier::{Class, Soldier, SoldierId};
use crate::battle::tally::{Tally, wilson};
use crate::battle::turn::Turn;
use crate::battle::world::{Battle, Controller, Outcome};
use crate::support::{assert_near, play, soldier};

fn strike(turn: &mut Turn) {
    turn.strike(turn.nearest_enemy().unwrap(), false);
}

#[test]
fn soldiers_are_drawn_across_the_papers_ranges() {
    let scenario = Scenario { teams: [[300; 3]; 2], ..Scenario::default() };
    let battle = Battle::new(&scenario, 1);
    let figures = [(150.0, 100.0, 1.5), (100.0, 80.0, 3.0), (60.0, 60.0, 2.0)];
    for (class, (health, stamina, reach)) in Class::ALL.into_iter().zip(figures) {
        let assert_spans = |value: fn(&Soldier) -> f64, least: f64, most: f64| {
            let values = || battle.soldiers().iter().filter(|soldier| soldier.class == class).map(value);
            let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
            let slack = 0.0..(most - least) / 50.0;
            assert!(slack.contains(&(low - least)) && slack.contains(&(most - high)), "{low} to {high}");
        };
        assert_spans(|soldier| soldier.position.x, 0.0, 20.0);
        assert_spans(|soldier| soldier.position.y, 0.0, 20.0);
        assert_spans(|soldier| soldier.health, 10.0, health);
        assert_spans(|soldier| soldier.stamina, 10.0, stamina);
        assert_spans(|soldier| soldier.agility, 0.5, 2.5);
        assert_spans(|soldier| soldier.aggressiveness, 0.5, 1.0);
        assert_spans(|soldier| soldier.attack_delay.into(), 38.0, 68.0);
        assert_spans(|soldier| soldier.reach, reach, reach + 0.5);
    }
}

#[test]
fn a_seed_draws_the_same_soldiers_in_every_release() {
    let scenario = Scenario::default();
    let battle = Battle::new(&scenario, 0);
    insta::assert_debug_snapshot!([&battle.soldiers()[0], &battle.soldiers()[59]]);
}

#[test]
fn a_delay_is_rounded_up_to_whole_updates() {
    let scenario = Scenario { updates_per_second: 50.0, ..Scenario::default() };
    assert_eq!([0.0, 0.001, 1.1, 1.101].map(|seconds| scenario.updates_in(seconds)), [0, 1, 55, 56]);
}

#[test]
fn a_soldier_is_ready_again_after_its_delay_whatever_it_does() {
    let scenario = Scenario::default();
    let mut battle = Battle::between(&scenario, vec![soldier(First, 5.0), soldier(Second, 6.0)]);
    let deeds = [true, false, true, true].map(|strikes| {
        play(&mut battle, |turn| if strikes { strike(turn) } else { _ = turn.defend() });
        battle.soldiers()[0].deed
    });
    let (target, charge) = (SoldierId(1), false);
    let hit = Deed::Hit { target, charge };
    assert_eq!(deeds, [hit, Deed::Defend, Deed::Stand { target, charge }, hit]);
    assert_eq!(battle.conduct(First), [3, 0, 1, 0, 0, 0]);
}

#[test]
fn everyone_sees_and_moves_by_the_start_of_the_update() {
    let scenario = Scenario::default();
    let leaper = Soldier { agility: 60.0, ..soldier(First, 5.0) };
    let mut battle = Battle::between(&scenario, vec![leaper, soldier(Second, 8.0)]);
    play(&mut battle, |turn| {
        assert_eq!(turn.distance(turn.nearest_enemy()), 3.0);
        turn.approach(turn.nearest_enemy().unwrap(), false);
    });
    assert_eq!([0, 1].map(|index| battle.soldiers()[index].position.x), [7.0, 7.95]);
}

#[test]
fn hits_land_together_and_a_team_with_nobody_left_loses() {
    let scenario = Scenario::default();
    for (healths, outcome) in [
        ([15.0, 15.0], Some(Outcome::Draw)),
        ([15.1, 15.0], Some(Outcome::Won(First))),
        ([15.0, 15.1], Some(Outcome::Won(Second))),
        ([15.1, 15.1], None),
    ] {
        let soldiers =
            [First, Second].map(|team| Soldier { health: healths[team.index()], ..soldier(team, 5.0) });
        let mut battle = Battle::between(&scenario, soldiers.into());
        play(&mut battle, strike);
        assert_eq!(battle.outcome(), outcome);
    }
}

#[test]
fn the_dead_regain_nothing() {
    let scenario = Scenario::default();
    let mut battle = Battle::between(
        &scenario,
        vec![soldier(First, 5.0), Soldier { health: 8.0, ..soldier(Second, 6.0) }],
    );
    play(&mut battle, |turn| if turn.me.team == First { strike(turn) } else { _ = turn.defend() });
    assert_eq!(battle.outcome(), Some(Outcome::Won(First)));
}

#[test]
fn stamina_comes_every_third_update_and_nothing_passes_the_maximum() {
    let scenario = Scenario::default();
    let gains = [[2.5, 5.0, 7.5], [1.25, 2.5, 4.0], [5.0, 10.0, 15.0]];
    for (class, gains) in Class::ALL.into_iter().zip(gains) {
        for (deed, gain) in gains.into_iter().enumerate() {
            let mut battle = Battle::between(
                &scenario,
                vec![Soldier { class, ..soldier(First, 5.0) }, soldier(Second, 9.0)],
            );
            let mut stamina_after_update = || {
                play(&mut battle, |turn| match (turn.me.team, deed) {
                    (First, 0) => _ = turn.defend(),
                    (First, _) => _ = turn.retreat(SoldierId(1), deed == 2),
                    (Second, _) => {}
                });
                battle.soldiers()[0].stamina
            };
            let stamina: Vec<f64> = (0..600).map(|_| stamina_after_update()).collect();
            assert_eq!(stamina[..4], [30.0, 30.0, 30.0 + gain, 30.0 + gain]);
            assert_eq!(stamina[599], scenario.figures(&battle.soldiers()[0]).stamina);
            let (rested, idle) = (&battle.soldiers()[0], &battle.soldiers()[1]);
            assert!(class != Class::Magician || rested.health == 60.0);
            assert_eq!((idle.health, idle.stamina), (50.0, 30.0));
        }
    }
}

/// Strikes, and notes whom it is told to dismiss.
#[derive(Default)]
struct Dismissals(Vec<u32>);

impl Controller for Dismissals {
    fn decide(&mut self, turn: &mut Turn<'_>, _: Duration) {
        strike(turn);
    }

    fn dismiss(&mut self, turn: &mut Turn<'_>) {
        self.0.push(turn.id.0);
    }
}

#[test]
fn each_soldier_is_dismissed_once_when_it_dies_or_at_the_draw_limit() {
    let scenario = Scenario { max_updates: 2, ..Scenario::default() };
    let soldiers =
        vec![soldier(First, 5.0), soldier(Second, 15.0), Soldier { health: 1.0, ..soldier(Second, 6.0) }];
    let (mut battle, mut first, mut second) =
        (Battle::between(&scenario, soldiers), Dismissals::default(), Dismissals::default());
    battle.update([&mut first, &mut second]);
    assert_eq!((&*first.0, &*second.0, battle.outcome()), (&[][..], &[2][..], None));
    battle.update([&mut first, &mut second]);
    assert_eq!((first.0, second.0, battle.outcome()), (vec![0], vec![2, 1], Some(Outcome::Draw)));
}

#[test]
fn a_tally_gives_the_median_length_and_the_wilson_interval() {
    let of_length = |max_updates| {
        let scenario = Scenario { max_updates, ..Scenario::default() };
        let mut battle = Battle::between(&scenario, vec![soldier(First, 5.0), soldier(Second, 9.0)]);
        while battle.outcome().is_none() {
            play(&mut battle, |_| {});
        }
        Tally::default().with(&battle)
    };
    let tally = [9, 2, 7, 2, 4, 8].map(of_length).into_iter().fold(Tally::default(), Tally::merge);
    assert_eq!((tally.lengths(), tally.draws()), ([2, 4, 9], 6));
    assert_eq!(tally.shares(First).last(), Some(("idle", 1.0)));
    assert_eq!(tally.interval(First)[0], 0.0);

    assert_eq!(wilson(43, 50).map(|end| (end * 1e4).round()), [7381.0, 9305.0]);
    assert_near(wilson(50, 50)[0], 50.0 / (50.0 + 3.841_458_820_694));
    assert_eq!(wilson(50, 50)[1], 1.0);
}
